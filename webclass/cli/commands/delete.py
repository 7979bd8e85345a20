"""`webclass delete`"""

import click


@click.command()
@click.argument("entity", metavar="ID|URL")
def command(entity: str) -> None:
    """Remove a row for good: later crawls do not bring it back.

    \b
    Example:
      webclass delete https://uni.example/~ana/
    """
    from webclass.knowledge import load_ontology
    from webclass.store import open_database
    from webclass.store.curation import corrections

    with open_database(None, load_ontology(), create=False) as database:
        corrections.delete(database, entity)

"""`webclass merge`"""

import click


@click.command()
@click.argument("entities", nargs=-1, required=True, metavar="ID|URL ID|URL...")
def command(entities: tuple[str, ...]) -> None:
    """Make one row of several, and print its id.

    \b
    Example:
      webclass merge https://uni.example/~ana/ 3f9a1c0e5b7d2468
    """
    from webclass.knowledge import load_ontology
    from webclass.store import open_database
    from webclass.store.curation import corrections

    with open_database(None, load_ontology(), create=False) as database:
        click.echo(corrections.merge(database, entities))

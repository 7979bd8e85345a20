"""`webclass correct`"""

import click


@click.command()
@click.argument("entity", metavar="ID|URL")
@click.argument("attribute")
@click.argument("values", nargs=-1, metavar="[VALUE]...")
@click.option("--empty", is_flag=True, help="Keep the attribute empty.")
@click.option("--undo", is_flag=True, help="Drop the correction, and let the pages decide again.")
def command(entity: str, attribute: str, values: tuple[str, ...], empty: bool, undo: bool) -> None:
    """Set a value, whatever later crawls read.

    \b
    Examples:
      webclass correct https://foo.example/2027/ deadline 2027-02-15
      webclass correct 3f9a1c0e5b7d2468 topics "Web search" "Data mining"
    """
    from webclass.knowledge import load_ontology
    from webclass.store import open_database
    from webclass.store.curation import corrections

    if bool(values) + empty + undo != 1:
        raise click.UsageError("give a value, or --empty, or --undo")
    with open_database(None, load_ontology(), create=False) as database:
        if undo:
            click.echo(corrections.uncorrect(database, entity, attribute))
        else:
            click.echo(corrections.correct(database, entity, attribute, values))

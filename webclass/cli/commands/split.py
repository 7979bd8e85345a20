"""`webclass split`"""

import click

from webclass.cli.corrections import run_correction


@click.command()
@click.argument("entity", metavar="ID|URL")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
def command(entity: str, sources: tuple[str, ...]) -> None:
    """Move some of a row's sources to a row of their own, and print its id.

    \b
    Example:
      webclass split 3f9a1c0e5b7d2468 https://other.example/~wei/
    """
    from webclass.store.curation import corrections

    run_correction(lambda database: corrections.split(database, entity, sources))

"""`webclass split`"""

import click

from webclass.cli.database import run_correction


@click.command()
@click.argument("entity", metavar="ID|URL")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
def command(entity: str, sources: tuple[str, ...]) -> None:
    """Split a row that mixes up two things, and print the new id.

    Each SOURCE is the address of a page that should move to the new row.

    \b
    Example:
      webclass split 3f9a1c0e5b7d2468 https://other.example/~wei/
    """
    from webclass.store.curation import corrections

    run_correction(lambda database: corrections.split(database, entity, sources))

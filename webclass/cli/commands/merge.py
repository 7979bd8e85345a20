"""`webclass merge`"""

import click

from webclass.cli.database import run_correction


@click.command()
@click.argument("entities", nargs=-1, required=True, metavar="ID|URL ID|URL...")
def command(entities: tuple[str, ...]) -> None:
    """Join rows that are the same thing, and print the row's id.

    \b
    Example:
      webclass merge https://uni.example/~ana/ 3f9a1c0e5b7d2468
    """
    from webclass.store.curation import corrections

    run_correction(lambda database: corrections.merge(database, entities))

"""`webclass delete`"""

import click

from webclass.cli.database import opened, run_correction


@click.command()
@click.argument("entity", metavar="ID|URL")
def command(entity: str) -> None:
    """Erase a row for good.

    Its history is erased too, and later crawls do not bring it back. This cannot be undone.

    \b
    Example:
      webclass delete https://uni.example/~ana/
    """
    from webclass.mediator.watches.channels import rewrite_feeds
    from webclass.store.curation import corrections

    run_correction(lambda database: corrections.delete(database, entity))
    with opened() as database:
        rewrite_feeds(database)

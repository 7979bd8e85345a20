"""`webclass explain`"""

import click

from webclass.cli.options import (
    archive_option,
)
from webclass.cli.output import say


@click.command()
@click.argument("page", metavar="URL|FILE")
@archive_option
@click.option("--fetch", is_flag=True, help="Fetch the page, even if the database has it.")
@click.option("--class", "forced", metavar="CLASS", help="Show the values that it would give as a page of this class.")
@click.option("--all", "everything", is_flag=True, help="Also show weak evidence, every candidate and every link.")
def command(page: str, archive: tuple[str, ...], fetch: bool, forced: str | None, everything: bool) -> None:
    """Show why a page got its class and each of its values.

    A URL is read from the database if it is stored there. Otherwise it is fetched, and not stored.

    \b
    Examples:
      webclass explain https://conference.example/2027/
      webclass explain saved-call.pdf --all
    """
    from webclass.cli.explaining.report import Explanation
    from webclass.cli.explaining.sources import obtain
    from webclass.knowledge import load_ontology

    ontology = load_ontology()
    page_class = ontology.page_class(forced) if forced else None
    say(*Explanation(obtain(page, ontology, archive, fetch), ontology, page_class, everything).lines())

"""`webclass explain`"""

import click


@click.command()
@click.argument("page", metavar="URL|FILE")
@click.option("--archive", multiple=True, metavar="WARC", help="Take the page from this archive.")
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
    from webclass.mediator.wording import printable

    ontology = load_ontology()
    page_class = ontology.page_class(forced) if forced else None
    for line in Explanation(obtain(page, ontology, archive, fetch), ontology, page_class, everything).lines():
        click.echo("\n" * line.startswith("\n") + printable(line.removeprefix("\n")))

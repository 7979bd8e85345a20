"""`webclass extract`"""

import gc

import click

from webclass.cli.options import (
    archive_option,
    settings_option,
)
from webclass.crawling.worker.garbage import collect_seldom


@click.command()
@click.argument("source", metavar="URL|FILE|-")
@click.option("--class", "page_class", metavar="CLASS", help="Read it as a page of this class.")
@archive_option
@click.option("--format", "format_", default="jsonl", show_default=True, help="Any format of `export`.")
@click.option("--one-page", is_flag=True, help="Do not fetch any other page.")
@click.option("--evidence", is_flag=True, help="Add each value's source, quoted words and confidence.")
@click.option("--url", metavar="URL", help="The address that a saved page came from.")
@settings_option
def command(
    source: str,
    page_class: str | None,
    archive: tuple[str, ...],
    format_: str,
    one_page: bool,
    evidence: bool,
    url: str | None,
    settings: dict[str, str],
) -> None:
    """Print the row for one page or file, without making a database.

    For an address, a few pages that belong with it are read too, such as its dates and its committee. Give - to read
    standard input. If nothing is found, the command says why and exits with 1.

    \b
    Examples:
      webclass extract https://conference.example/2027/
      webclass extract call.pdf --format ics > call.ics
      webclass extract saved.html --class researcher --evidence
    """
    collect_seldom()
    from webclass.crawling.extraction.records import extraction
    from webclass.mediator.exports import check_format, standard_output

    check_format(format_)
    with (
        extraction(
            source, page_class, url=url, one_page=one_page, with_evidence=evidence, archives=archive, settings=settings
        ) as found,
        standard_output() as out,
    ):
        found.export(out, format_)
    gc.freeze()  # or the last collection, at exit, would take a seventh of the time

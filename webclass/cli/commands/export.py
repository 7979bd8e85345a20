"""`webclass export`"""

import re
from datetime import UTC, datetime, timedelta

import click

from webclass.cli.database import opened
from webclass.errors import UserError

PAGE_COLUMNS = ("url", "kind", "class")
UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        ago = re.fullmatch(r"(\d+)([mhdw])", text)
        moment = datetime.now(UTC) - timedelta(**{UNITS[ago[2]]: int(ago[1])}) if ago else datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise click.BadParameter(f"expected 2027-01-31, 2027-01-31T08:00Z or an age such as 7d, not {text!r}") from None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


@click.command()
@click.argument("name", metavar="CLASS|pages")
@click.option("--format", "format_", default="jsonl", show_default=True, metavar="FORMAT", help="One of those above.")
@click.option(
    "--since",
    callback=_moment,
    metavar="TIME",
    help="Print only what changed since a UTC date or time, or an age such as 7d.",
)
@click.option("--own-page", is_flag=True, help="Leave out the rows that are only mentioned on other pages.")
def command(name: str, format_: str, since: str | None, own_page: bool) -> None:
    """Print all the rows of a class, as JSON, CSV, a calendar and more.

    The formats are jsonl, csv, excel, xlsx, ics, deadlines, atom, bibtex, hotcrp, turtle or jsonld.
    `webclass export pages` lists every visited page with its kind and class.

    \b
    Examples:
      webclass export cfp --format csv > calls.csv
      webclass export researcher --since 7d
    """
    from webclass.mediator.exports import ExportInfo, standard_output, write
    from webclass.mediator.rows import TABULAR_FORMATS
    from webclass.store.entities.entities import iter_entities
    from webclass.store.pages.placements import iter_pages

    is_table = format_.lower() in TABULAR_FORMATS
    with opened() as database, standard_output() as out:
        page_class = None if name.lower() == "pages" else database.ontology.page_class(name)
        if not page_class and (since or own_page or not is_table):
            raise UserError("pages export as jsonl, csv, excel or xlsx, and without --since or --own-page")
        rows = iter_entities(database, page_class.name, since) if page_class else iter_pages(database)
        # A row that went has no values, so only a table can show it.
        shown = (row for row in rows if ((row["url"] or not own_page) if "url" in row else is_table))
        info = ExportInfo(name.lower(), page_class, database, since, None if page_class else PAGE_COLUMNS)
        write(format_, shown, out, info)

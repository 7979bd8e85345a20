"""webclass publish"""

import re
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

import click

from webclass.api import connect
from webclass.cli.options import (
    joined,
)
from webclass.cli.output import say
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.mediator.api import Mediator

USUAL_FOLDERS = ("site", "_site", "public", "docs", "html", "www", "web", "out", "dist", "build")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False))
@click.argument("query", nargs=-1)
@click.option("--class", "page_class", metavar="CLASS", help="Search this class only.")
@click.option("--context", metavar="FILE", help="Publish a context's result, by its groups, instead of a search.")
@click.option("--title", help="The title of the page, the calendar and the feed.  [default: the query]")
@click.option("--limit", type=click.IntRange(1, 2**31), help="Publish at most this many rows.")
@click.option("--personal", is_flag=True, help="Publish e-mail addresses and other personal values too.")
def command(
    folder: str,
    query: tuple[str, ...],
    page_class: str | None,
    context: str | None,
    title: str | None,
    limit: int | None,
    personal: bool,
) -> None:
    """Write a search as a static site, with a calendar and a feed.

    \b
    Example:
      webclass publish site "open workshops in Europe" --title "Workshop deadlines"
    """
    from webclass.mediator.contexts.running import entities_of, run_context
    from webclass.mediator.publishing.site import MAX_ENTITIES, publish
    from webclass.resolve.clock import Present

    if context and (query or page_class):
        raise UserError("give a query or --context, not both")
    most = min(limit or MAX_ENTITIES + 1, MAX_ENTITIES + 1)
    with connect() as mediator:
        if not (query or context) and _reads_as_a_query(folder, mediator):
            raise UserError(
                f"{folder!r} looks like a query: give the folder first, as in `webclass publish site {quote(folder)}`."
                f" If it is the folder, write {quote(f'./{folder}')}"
            )
        if context:
            found = entities_of(mediator, run_context(mediator, context)[-1].rows[:most])
            listed = [(each, entity, row.group) for each, entity, row in found]
            name, now = Path(context).stem, Present.at()
        else:
            results = mediator.search(joined(query), page_class, limit=most)
            listed, name, now = [(*each, "") for each in results.with_classes()], results.name, results.query.now
            say(*results.notes, err=True)
        kept = publish(mediator.database, Path(folder), title or name, listed, now, personal)
    click.echo(f"Wrote {Path(folder, 'index.html')}: {len(listed):,} listed.")
    if kept:
        click.echo(f"Kept your own {', '.join(kept)}.")


def _reads_as_a_query(folder: str, mediator: "Mediator") -> bool:
    """Whether the name of a new folder has a space or an operator, names a class, or is a word that finds rows."""
    if folder in USUAL_FOLDERS or Path(folder).is_dir() or re.match(r"(\w:|[\w.~-]*)[/\\]", folder):
        return False
    if re.search(r'[\s:=<>#*"()]', folder):
        return True
    results = mediator.search(folder, mend_spelling=False)
    return bool(results.total) or len(results.query.classes) < len(mediator.ontology.classes)

"""webclass publish"""

from pathlib import Path

import click

from webclass.cli.queries import joined
from webclass.errors import UserError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("query", nargs=-1)
@click.option("--class", "page_class", metavar="CLASS", help="Search this class only.")
@click.option("--context", metavar="FILE", help="Publish a context's result, by its groups, instead of a search.")
@click.option("--title", help="Of the page, the calendar and the feed.  [default: the query]")
@click.option("--limit", type=click.IntRange(1, 2**31), help="Most entities.")
def command(
    folder: Path,
    query: tuple[str, ...],
    page_class: str | None,
    context: str | None,
    title: str | None,
    limit: int | None,
) -> None:
    """Write a static site of a search, with its calendar and feed.

    \b
    Example:
      webclass publish site "open workshops in Europe" --title "Workshop deadlines"
    """
    from webclass.mediator.api import connect
    from webclass.mediator.contexts.running import entities_of, run_context
    from webclass.mediator.publishing.site import MAX_ENTITIES, publish
    from webclass.resolve.clock import Present

    if context and (query or page_class):
        raise UserError("give a query or --context, not both")
    most = min(limit or MAX_ENTITIES + 1, MAX_ENTITIES + 1)
    with connect() as mediator:
        if context:
            found = entities_of(mediator, run_context(mediator, context)[-1].rows[:most])
            listed = [(each, entity, row.group) for each, entity, row in found]
            name, now = Path(context).stem, Present.at()
        else:
            results = mediator.search(joined(query), page_class, limit=most)
            listed, name, now = [(*each, "") for each in results.with_classes()], results.name, results.query.now
        publish(mediator.database, folder, title or name, listed, now)
    click.echo(f"Wrote {folder / 'index.html'}: {len(listed):,} listed.")

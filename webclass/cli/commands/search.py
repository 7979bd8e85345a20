"""webclass search"""

from typing import TYPE_CHECKING

import click

from webclass.api import connect
from webclass.cli.options import (
    any_format_option,
    joined,
    limit_option,
)
from webclass.cli.output import counted, print_rows, print_table, say

if TYPE_CHECKING:
    from webclass.mediator.results import Results

TABLE_ROWS = 20


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@click.option("--class", "page_class", metavar="CLASS", help="Search this class only.")
@any_format_option
@limit_option
@click.option("--live", is_flag=True, help="Ask the search forms and engines now, instead of the tables.")
@click.option("--crawl", is_flag=True, help="First read the home pages of the matches that are only mentioned.")
def command(
    query: tuple[str, ...], page_class: str | None, format_: str, limit: int | None, live: bool, crawl: bool
) -> None:
    """Search the tables, in plain words or with filters.

    \b
    Examples:
      webclass search "workshops on information retrieval in Europe with a deadline in the next 90 days"
      webclass search 'robot* NOT "deep learning" deadline>today country:PT,ES' --format ics
      webclass search 'Lisbon robotics #email'
      webclass search "researchers on robotics, not at MIT" --limit 100 --crawl --format hotcrp
    """
    from webclass.mediator.exports import standard_output

    if options := [each for each in query if each.startswith("--")]:  # a single - is the query's own NOT
        raise click.NoSuchOption(options[0])
    if live and crawl:
        raise click.UsageError("give --live or --crawl, not both")
    is_table = format_ == "table"
    most = TABLE_ROWS if is_table and limit is None else limit or None
    with connect() as mediator:
        if live:
            hits, problems = mediator.search_live(joined(query), page_class, limit=most)
            say(*(f"Warning: {problem}" for problem in problems), err=True)
            print_rows(hits, format_)
            return
        results = mediator.search(joined(query), page_class, limit=most)
        if crawl:
            _crawl_home_pages(results)
            results = mediator.search(joined(query), page_class, limit=most)
        if is_table:
            _print(results)
        else:
            with standard_output() as out:
                results.export(out, format_)
        say(*results.notes, err=True)


def _crawl_home_pages(results: "Results") -> None:
    from webclass.crawling.home_pages import crawl_home_pages

    unread: dict[str, set[str]] = {}
    for page_class, entity in results.with_classes():
        if not entity["url"] and entity.get("home_page"):
            unread.setdefault(page_class.name, set()).add(entity["home_page"])
    click.echo(f"Home pages to read: {sum(map(len, unread.values())):,}", err=True)
    for name, links in unread.items():
        crawl_home_pages(results.database, name, links)


def _print(results: "Results") -> None:
    cut = results.limit and results.total > results.limit
    count = f"{results.limit} of {results.total:,} matches (--limit 0 shows all)" if cut else f"{results.total:,} found"
    if results.total and results.query.wanted:
        values = results.values()
        rows = [list(row.values()) for row in values]
        print_table(values.columns, rows)
        matches = count if cut else counted(results.total, "match", "matches")
        count = f"{counted(len(rows), 'value')} from {matches}"
    elif results.total:
        _print_entities(results)
    say(f"{count} for: {results.query.reading or 'everything'}", err=True)


def _print_entities(results: "Results") -> None:
    from webclass.mediator.table import columns_of, result_rows
    from webclass.mediator.wording import cell_of, facts_of
    from webclass.resolve.display import is_gone, titles_of

    page_class, now = results.page_class, results.query.now
    columns = columns_of(results.database.ontology, page_class) if page_class else []
    lines, rows = result_rows(results), []
    has_reasons = any(line.reason for line in lines)
    for line in lines:
        kind, entity = line.page_class, line.entity
        if page_class:
            cells = [cell_of(kind, each, entity, now) for each in columns]
        else:
            cells = [entity["class"], ": ".join(titles_of(kind, entity)), ", ".join(facts_of(kind, entity)[:3])]
        url = f"{entity['url']} (gone)" if is_gone(entity) else entity["url"] or entity.get("home_page")
        rows.append([*cells, url, *[line.reason] * has_reasons])
    names = [each.name for each in columns] if page_class else ["class", "name", "about"]
    print_table([*names, "url", *["why"] * has_reasons], rows)

"""webclass search"""

from typing import TYPE_CHECKING, Any

import click

from webclass.cli.queries import joined, print_rows, print_table

if TYPE_CHECKING:
    from webclass.mediator.results import Results

TABLE_ROWS = 20


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@click.option("--class", "page_class", metavar="CLASS", help="Search this class only.")
@click.option(
    "--format",
    "format_",
    type=str.lower,
    metavar="FORMAT",
    default="table",
    show_default=True,
    help="table, or any format of `export`.",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 2**31),
    help=f"Most entities; 0 for all.  [default: {TABLE_ROWS} in a table, else all]",
)
@click.option("--live", is_flag=True, help="Ask the search forms and engines now, instead of the tables.")
def command(query: tuple[str, ...], page_class: str | None, format_: str, limit: int | None, live: bool) -> None:
    """Ask a question of the tables, in plain words or with operators.

    \b
    Examples:
      webclass search "workshops on information retrieval in Europe with a deadline in the next 90 days"
      webclass search 'robot* NOT "deep learning" deadline>today country:PT,ES' --format ics
      webclass search 'Lisbon robotics #email'
    """
    from webclass.mediator.api import connect
    from webclass.mediator.exports import standard_output

    if options := [each for each in query if each.startswith("--")]:  # a single - is the query's own NOT
        raise click.NoSuchOption(options[0])
    is_table = format_ == "table"
    most = TABLE_ROWS if is_table and limit is None else limit or None
    with connect() as mediator:
        if live:
            hits, problems = mediator.search_live(joined(query), page_class, limit=most)
            for problem in problems:
                click.echo(f"Warning: {problem}", err=True)
            print_rows(hits, format_)
            return
        results = mediator.search(joined(query), page_class, limit=most)
        if is_table:
            _print(results)
        else:
            with standard_output() as out:
                results.export(out, format_)


def _print(results: "Results") -> None:
    from webclass.mediator.wording import cell_of, facts_of, printable
    from webclass.resolve.display import is_gone, shown_attributes, titles_of

    def url_of(entity: dict[str, Any]) -> str | None:
        return f"{entity['url']} (gone)" if is_gone(entity) else entity["url"]

    if results.total and results.query.wanted:
        print_rows(results.values(), "table")
    elif results.total and (page_class := results.page_class):
        shown = shown_attributes(page_class)
        rows = (
            [*(cell_of(page_class, each, entity, results.query.now) for each in shown), url_of(entity)]
            for entity in results
        )
        print_table([*(each.name for each in shown), "url"], rows)
    elif results.total:
        rows = (
            [entity["class"], ": ".join(titles_of(each, entity)), ", ".join(facts_of(each, entity)[:3]), url_of(entity)]
            for each, entity in results.with_classes()
        )
        print_table(["class", "name", "about", "url"], rows)
    cut = results.limit and results.total > results.limit
    count = f"{results.limit} of {results.total:,} matches (--limit 0 shows all)" if cut else f"{results.total:,} found"
    near = "".join(f"; {word} also as {', '.join(others)}" for word, others in results.query.spellings.items())
    click.echo(printable(f"{count} for: {results.query.reading or 'everything'}{near}"), err=True)

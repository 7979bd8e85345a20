"""webclass sparql"""

import click

from webclass.cli.queries import print_rows, tabular_format


@click.command()
@click.argument("query")
@tabular_format
def command(query: str, format_: str) -> None:
    """Run a SPARQL query over the rows.

    The triples are those of `webclass export --format turtle`. The prefixes schema:, field: and one for each class
    are declared already. Give - to read the query from standard input.

    \b
    Example:
      webclass sparql "select ?name ?day { ?call schema:name ?name ; cfp:deadline ?day }"
    """
    from webclass.mediator.api import connect
    from webclass.tabular import read_text

    with connect() as mediator:
        print_rows(mediator.sparql(read_text("-") if query == "-" else query), format_)

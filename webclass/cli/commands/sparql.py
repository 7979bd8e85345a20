"""webclass sparql"""

import click

from webclass.api import connect
from webclass.cli.options import (
    table_format_option,
)
from webclass.cli.output import print_rows


@click.command()
@click.argument("query")
@table_format_option
def command(query: str, format_: str) -> None:
    """Run a SPARQL query over the rows.

    The triples are those of `webclass export --format turtle`. The prefixes schema:, field: and one for each class
    are declared already. Give - to read the query from standard input.

    \b
    Example:
      webclass sparql "select ?name ?day { ?call schema:name ?name ; cfp:deadline ?day }"
    """
    from webclass.tabular import read_text

    with connect() as mediator:
        print_rows(mediator.sparql(read_text("-") if query == "-" else query), format_)

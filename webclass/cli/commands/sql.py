"""webclass sql"""

import click

from webclass.api import connect
from webclass.cli.options import (
    table_format_option,
)
from webclass.cli.output import print_rows


@click.command()
@click.argument("statement", required=False)
@table_format_option
def command(statement: str | None, format_: str) -> None:
    """Run a read-only SQL statement.

    With no STATEMENT, it lists the tables and views. Give - to read the statement from standard input.

    \b
    Example:
      webclass sql "select acronym, committee_name, committee_email from cfp_with_committee"
    """
    from webclass.tabular import read_text

    with connect() as mediator:
        if statement is None:
            for name, columns in mediator.tables().items():
                click.echo(f"{name}({', '.join(columns)})")
        else:
            print_rows(mediator.sql(read_text("-") if statement == "-" else statement), format_)

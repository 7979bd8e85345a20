"""`webclass status`"""

import json

import click

from webclass.cli.database import opened
from webclass.cli.output import print_table

MOST_ROWS = 15


@click.command()
@click.option("--all", "everything", is_flag=True, help=f"Show every line, not only {MOST_ROWS} of each table.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
def command(everything: bool, as_json: bool) -> None:
    """Show what the tables hold and how the crawls went.

    It shows what share of each crawl's pages gave a row (the harvest rate), which links the classes passed to each
    other (hints) and how often those were right, what each search found, and why pages were not read.

    \b
    Example:
      webclass status --all
    """
    from webclass.store.frontier.status import status

    with opened() as database, database.read() as connection:
        tables = status(connection, database.ontology)
    if as_json:
        click.echo(json.dumps(tables))
        return
    click.echo(database.name)
    for title, rows in tables.items():
        if rows:
            click.secho(f"\n{title.capitalize()}", bold=True)
            shown = rows if everything else rows[:MOST_ROWS]
            cells = ([f"{cell:.0%}" if isinstance(cell, float) else cell for cell in row.values()] for row in shown)
            print_table([column.replace("_", " ") for column in rows[0]], cells)
            if len(rows) > len(shown):
                click.echo(f"… and {len(rows) - len(shown):,} more (--all)")

"""Joins a query's arguments and prints tables, for the commands that search."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from webclass.mediator.rows import Rows

UNWRAPPED = 100_000  # columns, where output goes to a file or a pipe
LEAST_WRAPPED, GAP = 32, 3  # characters of a column that wraps, and between columns
tabular_format = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "csv", "excel", "xlsx", "jsonl"]),
    default="table",
    show_default=True,
    help="How to print the rows.",
)


def joined(arguments: Sequence[str]) -> str:
    """One query from several arguments, with the quotes that the shell removed from a filter's value put back."""

    def requoted(argument: str) -> str:
        found = re.fullmatch(r"(-|[\w.]+[:=]|)([^\"():<>=#]+ [^\"():<>=#]+)", argument)
        return f'{found[1]}"{found[2]}"' if found and found[1] else argument

    return " ".join(map(requoted, arguments) if len(arguments) > 1 else arguments)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Prints rows as a table, or each as a paragraph if the terminal is too narrow for the columns."""
    from rich import box
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    from webclass.mediator.wording import printable
    from webclass.resolve.display import worded

    names, *cells = ([printable(worded(value)) for value in row] for row in (columns, *rows))
    widths = [max(map(len, column)) for column in zip(names, *cells, strict=True)]
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else UNWRAPPED)
    if sum(min(width, LEAST_WRAPPED) + GAP for width in widths) - GAP > console.width:
        for row in cells:
            (_, first), *others = [(name, cell) for name, cell in zip(names, row, strict=True) if cell] or [("", "")]
            console.print(Text(first, "bold"))
            details = Text("  ").join(Text.assemble((f"{name}: ", "dim"), cell) for name, cell in others)
            console.print(Padding(details, (0, 0, 1, 2), expand=False))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, width in zip(names, widths, strict=True):
        table.add_column(Text(name), no_wrap=width <= LEAST_WRAPPED, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console.print(table)


def print_rows(rows: "Rows", format_: str) -> None:
    from webclass.mediator.exports import standard_output

    if format_ == "table":
        print_table(rows.columns, (list(row.values()) for row in rows))
    else:
        with standard_output() as out:
            rows.export(out, format_)

"""Prints lines and tables."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from webclass.mediator.rows import Rows

UNWRAPPED = 100_000  # columns, where output goes to a file or a pipe
LEAST_WRAPPED, GAP = 32, 3  # characters of a column that wraps, and between columns


def say(*lines: str, err: bool = False) -> None:
    """Prints lines that may hold a page's text, without what would steer the terminal. One may start with a \\n."""
    from webclass.mediator.wording import printable

    for line in lines:
        click.echo("\n" * line.startswith("\n") + printable(line.removeprefix("\n")), err=err)


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "page"), counted(1200, "entry", "entries")
    ('1 page', '1,200 entries')
    """
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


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

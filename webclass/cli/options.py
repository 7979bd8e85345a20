"""The options and arguments that several commands have."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from webclass.errors import UserError


def _assigned(_context: click.Context, _option: click.Parameter, assignments: tuple[str, ...]) -> dict[str, str]:
    if wrong := [each for each in assignments if "=" not in each[1:]]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE", param_hint="-s")
    return dict(each.split("=", 1) for each in assignments)


settings_option = click.option(
    "-s",
    "--set",
    "settings",
    multiple=True,
    callback=_assigned,
    metavar="NAME=VALUE",
    help="Set a Scrapy or webclass setting.",
)
archive_option = click.option("--archive", multiple=True, metavar="WARC", help="Read the pages from this archive.")
mapping_option = click.option(
    "--mapping", metavar="NAME|FILE", help="A built-in field mapping or your own.  [default: detect]"
)
table_format_option = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "csv", "excel", "xlsx", "jsonl"]),
    default="table",
    show_default=True,
    help="How to print the rows.",
)
any_format_option = click.option(
    "--format",
    "format_",
    type=str.lower,
    metavar="FORMAT",
    default="table",
    show_default=True,
    help="table, or any format of `export`.",
)
limit_option = click.option(
    "--limit", type=click.IntRange(0, 2**31), help="Rows to show; 0 for all.  [default: a table's first, else all]"
)


class NewFile(click.ParamType):
    """The path of a file that does not exist yet, so that writing it loses nothing."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if Path(value).exists():
            raise UserError(f"{value} exists: remove it, or name another file")
        return Path(value)


def joined(arguments: Sequence[str]) -> str:
    """One query from several arguments, with the quotes that the shell removed from a filter's value put back."""

    def requoted(argument: str) -> str:
        found = re.fullmatch(r"(-|[\w.]+[:=]|)([^\"():<>=#]+ [^\"():<>=#]+)", argument)
        return f'{found[1]}"{found[2]}"' if found and found[1] else argument

    return " ".join(map(requoted, arguments) if len(arguments) > 1 else arguments)

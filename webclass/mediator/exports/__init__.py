"""The export formats. Each is a module here with `write(rows, out, subject)`."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TextIO

from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.knowledge import PageClass
    from webclass.store.database.database import Database


@dataclass(frozen=True)
class Subject:
    """What the rows are."""

    name: str
    page_class: "PageClass | None"  # None for pages, and for rows of several classes
    database: "Database"
    since: str | None = None  # if they are only the changes from that time on
    columns: Sequence[str] | None = None  # if they are the answers to a question, not entities


def formats() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def write(format_: str, rows: Iterable[dict[str, Any]], out: TextIO, subject: Subject) -> None:
    if format_.lower() not in formats():
        raise UserError(f"there is no format {format_!r}; the formats are {', '.join(formats())}")
    importlib.import_module(f"{__name__}.{format_.lower()}").write(rows, out, subject)


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """In UTF-8 and with line ends left alone, whatever the locale."""
    out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace", newline="")
    try:
        yield out
    finally:
        out.detach()

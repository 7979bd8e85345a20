"""The export formats. Each is a module here with a function `write(rows, out, info)`."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TextIO

from webclass.config import user_path
from webclass.errors import UserError
from webclass.files import replacing

if TYPE_CHECKING:
    from webclass.knowledge import PageClass
    from webclass.store.database.database import Database

Target = IO[Any] | str | Path  # a binary file only for xlsx


@dataclass(frozen=True)
class ExportInfo:
    """What an export format needs to know about its rows."""

    name: str
    page_class: "PageClass | None"  # None for pages, and for rows of several classes
    database: "Database"
    since: str | None = None  # if they are only the changes from that time on
    columns: Sequence[str] | None = None  # if they are the answers to a question, not entities


def formats() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def check_format(format_: str) -> None:
    if format_.lower() not in formats():
        raise UserError(f"there is no format {format_!r}; the formats are {', '.join(formats())}")


def write(format_: str, rows: Iterable[dict[str, Any]], out: Target, info: ExportInfo) -> None:
    """Writes the rows to an open file or to a path. A path is replaced only once the export is complete."""
    check_format(format_)
    module = importlib.import_module(f"{__name__}.{format_.lower()}")
    if not isinstance(out, str | Path):
        module.write(rows, out, info)
        return
    with replacing(user_path(out)) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        module.write(rows, file, info)


def format_for(out: Target) -> str:
    """The format that a path's suffix names, and otherwise jsonl."""
    suffix = Path(out).suffix[1:].lower() if isinstance(out, str | Path) else ""
    return {"bib": "bibtex", "ttl": "turtle"}.get(suffix, suffix if suffix in formats() else "jsonl")


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Standard output as UTF-8 text with line ends unchanged, whatever the locale."""
    out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace", newline="")
    try:
        yield out
    finally:
        out.detach()

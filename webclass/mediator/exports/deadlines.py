"""iCalendar with only the deadlines: no notifications, and not the days of the events themselves."""

from collections.abc import Iterable
from typing import Any, TextIO

from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports.ics import write_calendar


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    write_calendar(rows, out, info, lambda moment: moment.due)

"""iCalendar (RFC 5545): one event for each dated step, which keeps its UID when its date moves."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import Any, TextIO

from icalendar import Calendar, Event

from webclass.knowledge import PageClass
from webclass.mediator.exports import BATCH, ExportInfo, identified
from webclass.mediator.wording import link_of, marked, place_of, printable, when_words
from webclass.resolve.display import titles_of
from webclass.resolve.moments import Moment, moments_of
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import change_counts

END = "END:VCALENDAR\r\n"
# A calendar must hold a component even when it has no event.
FILLER = (
    "BEGIN:VTIMEZONE TZID:UTC BEGIN:STANDARD DTSTART:19700101T000000 TZOFFSETFROM:+0000 TZOFFSETTO:+0000 "
    "END:STANDARD END:VTIMEZONE "
).replace(" ", "\r\n")


def write_deadlines(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    """Only the deadlines: no notifications, and not the days of the events themselves."""
    write(rows, out, info, lambda moment: moment.due)


def write(
    rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo, is_wanted: Callable[[Moment], bool] | None = None
) -> None:
    calendar = Calendar(version="2.0", prodid="-//webclass//webclass//EN")
    calendar.add("x-wr-calname", printable(info.name))
    out.write(calendar.to_ical().decode().removesuffix(END))
    ending = FILLER + END
    for batch in chunks(identified(rows, info), BATCH):
        with info.database.read() as connection:
            changes = change_counts(connection, [entity["id"] for _, entity, _ in batch])
        for page_class, entity, first_id in batch:
            for moment in filter(is_wanted, moments_of(page_class, entity)):
                out.write(_event(moment, page_class, entity, first_id, changes[entity["id"]]).to_ical().decode())
                ending = END
    out.write(ending)


def _event(moment: Moment, page_class: PageClass, entity: dict[str, Any], first_id: str, changes: int) -> Event:
    titles = titles_of(page_class, entity)
    # Some write 9999-12-31 for "never", and a calendar cannot move that to a zone further east.
    instant = moment.closes if moment.zone and moment.date < str(date.max) else None
    first_seen, changed = (datetime.fromisoformat(entity[stamp]) for stamp in ("first_seen", "changed_at"))
    clock = "" if instant else " ".join(filter(None, [moment.time, moment.timezone]))
    summary = ": ".join(filter(None, [titles[0], moment.caption])) + f" ({clock})" * bool(clock)
    address = link_of(entity)
    event = Event()
    event.add("uid", f"{first_id}-{hashlib.sha256(moment.key.encode()).hexdigest()[:12]}@webclass")
    event.add("dtstamp", changed)
    event.add("last-modified", changed)
    # Calendars replace an event only with one of a higher sequence. The history tells apart the changes within a
    # second, and the seconds those of a row's first crawl, which it leaves out.
    event.add("sequence", max(int((changed - first_seen).total_seconds()), 0) + changes)
    event.add("summary", printable(marked(summary, entity)))
    event.add("dtstart", instant or date.fromisoformat(moment.date))
    if not instant and (last_day := date.fromisoformat(moment.last_day or moment.date)) < date.max:
        event.add("dtend", last_day + timedelta(days=1))
    event.add("description", "\n".join(map(printable, filter(None, [titles[-1], when_words(moment), address]))))
    event.add("transp", "TRANSPARENT")
    if not moment.stands:
        event.add("status", "CANCELLED" if moment.cancelled else "TENTATIVE")
    if address:
        event.add("url", printable(address))
    if moment.last_day and (place := place_of(page_class, entity)):
        event.add("location", printable(place))
    return event

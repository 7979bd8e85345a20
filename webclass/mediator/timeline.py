"""The dated steps of a search's matches that are still ahead, in the order in which they pass."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TextIO

from webclass.knowledge import PageClass
from webclass.mediator import exports
from webclass.mediator.exports import ics
from webclass.mediator.results import Results
from webclass.mediator.rows import Rows
from webclass.mediator.wording import place_of
from webclass.resolve.clock import Present
from webclass.resolve.display import listed, titles_of
from webclass.resolve.moments import Moment, moments_of
from webclass.resolve.settling.constraints import rules_of
from webclass.store.entities.entities import load_with_classes
from webclass.store.search.conditions import StepAhead, all_of, minute_key

COLUMNS = ("title", "step", "date", "last_day", "time", "timezone", "instant", "due", "name", "place", "id")


@dataclass(frozen=True)
class TimelineStep:
    """A dated step, with the entity that it belongs to."""

    moment: Moment
    field: str  # as the search index names its attribute
    id: str
    title: str
    name: str
    place: str

    def as_row(self) -> dict[str, Any]:
        """The step as a dict with the keys of COLUMNS. `instant` is None unless the zone is known."""
        moment = self.moment
        instant = moment.closes.isoformat() if moment.zone else None
        dating = moment.caption, moment.date, moment.last_day, moment.time, moment.zone_label, instant, moment.due
        return dict(zip(COLUMNS, (self.title, *dating, self.name, self.place, self.id), strict=True))


def steps_ahead(
    entities: Iterable[tuple[PageClass, dict[str, Any]]], now: Present, deadlines_only: bool
) -> list[TimelineStep]:
    """The entities' steps that are still ahead, soonest first."""
    steps = []
    for page_class, entity in entities:
        titles, place = titles_of(page_class, entity), place_of(page_class, entity)
        moments = (each for each in moments_of(page_class, entity) if each.is_ahead(now, deadlines_only))
        steps += [
            TimelineStep(each, f"{page_class.name}.{each.attribute}", entity["id"], titles[0], titles[-1], place)
            for each in moments
        ]
    return sorted(steps, key=lambda step: (step.moment.closes, step.id))


def timeline_of(
    results: Results, limit: int, deadlines_only: bool, fields: tuple[str, ...] = ()
) -> tuple[list[TimelineStep], bool]:
    """The first `limit` steps ahead, of the `fields` if any are given, and whether more follow."""
    ontology, now = results.database.ontology, results.query.now
    wanted = StepAhead(minute_key(now.minute), fields, due_only=deadlines_only)
    with results.database.read() as connection:
        ids = list(dict.fromkeys(results.within(connection).next_steps(wanted, limit + 1)))
        steps = steps_ahead(load_with_classes(connection, ontology, ids), now, deadlines_only)
    steps = [step for step in steps if not fields or step.field in fields]
    return steps[:limit], len(steps) > limit


def next_deadlines(results: Results, limit: int) -> list[TimelineStep]:
    """The first deadlines ahead for someone who has not taken part yet, so none that follows a wc:openUntil date."""
    classes = results.database.ontology.classes.values()
    fields = tuple(f"{each.name}.{name}" for each in classes for name in _first_deadlines(each))
    return timeline_of(results, limit, deadlines_only=True, fields=fields)[0]


def _first_deadlines(page_class: PageClass) -> Iterable[str]:
    for closing in listed(page_class, "wc:openUntil"):
        return closing.name, *rules_of(page_class)[closing.name].not_before
    return page_class.attributes


def export_timeline(results: Results, deadlines_only: bool, out: TextIO, format_: str) -> None:
    """The steps that the timeline shows, as a calendar or as a table with a row for each."""
    now, database = results.query.now, results.database
    condition = all_of(results.query.condition, StepAhead(minute_key(now.minute), due_only=deadlines_only))
    ahead = Results(database, results.name, replace(results.query, condition=condition))
    if format_ == "ics":
        info = exports.ExportInfo(results.name, ahead.page_class, database)
        ics.write(ahead, out, info, lambda moment: moment.is_ahead(now, deadlines_only))
    else:
        steps = steps_ahead(ahead.with_classes(), now, deadlines_only)
        Rows(database, COLUMNS, (list(step.as_row().values()) for step in steps)).export(out, format_)

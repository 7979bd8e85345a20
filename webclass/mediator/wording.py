"""Values and entities as short lines of plain text, for terminals, pages, feeds, calendars and mail."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from babel import Locale

from webclass.knowledge import Attribute, PageClass
from webclass.mediator.query.glossary import holds_country
from webclass.resolve.clock import Present
from webclass.resolve.correcting.items import main_track
from webclass.resolve.correcting.typed import choices_of
from webclass.resolve.display import is_gone, shown_attributes, title_attributes, worded
from webclass.resolve.moments import Moment, current_round, rounds_of

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
PLACE_TYPES = ("City", "Country")
HOURS_COUNTED = timedelta(hours=48)
NAMES_IN_A_CELL, STEPS_IN_A_CELL = 4, 2


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal, a header or XML would act on."""
    return UNPRINTABLE.sub(" ", text)


def link_of(entity: Mapping[str, Any]) -> str | None:
    """The entity's own URL, or else a source's.

    None if its page is gone, since someone else may own that address now.
    """
    pages = (each for each in (entity["url"], *entity["sources"]) if each and each.startswith("http"))
    return None if is_gone(entity) else next(pages, None)


def marked(title: str, entity: Mapping[str, Any]) -> str:
    return f"{title} (its page is gone)" if is_gone(entity) else title


def place_of(page_class: PageClass, entity: Mapping[str, Any]) -> str:
    parts = (entity.get(name) for name, each in page_class.attributes.items() if each.value_type in PLACE_TYPES)
    return ", ".join(map(worded, filter(None, parts)))


def clock_words(moment: Moment) -> str:
    """The stated hour and zone as text. A deadline with no zone says "zone not stated"."""
    zone = moment.zone_label or ("zone not stated" if moment.due else None)
    return (" " if moment.timezone else ", ").join(filter(None, [moment.time, zone]))


def when_words(moment: Moment) -> str:
    """As `Moment.when`, but a deadline says so if it has no zone."""
    return moment.when + ", zone not stated" * (moment.due and not moment.timezone)


def time_left(moment: Moment, now: Present) -> str:
    """The time until the step, such as "in 3 days". It is in hours only if the step is near and its zone is known."""
    left, days = moment.closes - now.minute, (date.fromisoformat(moment.date) - now.day).days
    if left < timedelta(0):
        return "passed"
    if moment.zone and now.is_live and left < HOURS_COUNTED:
        return "in {} h {} min".format(*divmod(left // timedelta(minutes=1), 60))
    return "today somewhere" if days < 0 else "today" if days == 0 else "tomorrow" if days == 1 else f"in {days} days"


def cell_of(page_class: PageClass, attribute: Attribute, entity: Mapping[str, Any], now: Present | None = None) -> str:
    """The text of a table's cell. With `now`, a date shows its current round first and omits those that have passed."""
    value = entity.get(attribute.name)
    if steps := rounds_of(page_class, attribute, entity):
        current = current_round(steps, now) if now else None
        if now and current:
            steps = [current, *(each for each in steps if each != current and each.is_ahead(now))]
        main = [each for each in steps if not each.track or each.date == value or each == current]
        shown = steps if len(steps) <= STEPS_IN_A_CELL else main
        words = "; ".join(_step_words(step, now) for step in shown)
        return f"{words} and {len(steps) - len(shown)} more".removeprefix(" and ") if shown != steps else words
    if isinstance(value, list) and len(value) > NAMES_IN_A_CELL:
        return f"{worded(value[: NAMES_IN_A_CELL - 1])} and {len(value) - NAMES_IN_A_CELL + 1} more"
    return choices_of(attribute).get(worded(value)) or worded(value)


def _step_words(step: Moment, now: Present | None) -> str:
    lacks_zone = bool(now and step.is_ahead(now, deadlines_only=True) and not step.timezone)
    notes = ", ".join(filter(None, [step.track, "zone not stated" * lacks_zone, "cancelled" * step.cancelled]))
    return f"{step.when} ({notes})" if notes else step.when


def facts_of(page_class: PageClass, entity: Mapping[str, Any]) -> list[str]:
    """The main values, each as "label: value"."""
    attributes = [each for each in shown_attributes(page_class) if each not in title_attributes(page_class)]
    return [f"{each.label}: {cell}" for each in attributes if (cell := cell_of(page_class, each, entity))]


def value_words(attribute: Attribute, value: Any) -> str:
    """The value as text: a country's name, the label of a code such as phd_student, or all fields of a record."""
    if not isinstance(value, dict):
        names = Locale("en").territories if holds_country(attribute) else choices_of(attribute)
        return str(names.get(worded(value), worded(value)))
    if attribute.node.all("wc:steps"):
        return _milestone_words(attribute, value)
    details = ", ".join(filter(None, (worded(value.get(name)) for name in attribute.fields)))
    if attribute.related:
        return f"{value['name']} ({details})" if details else value["name"]
    return worded(value)


def _milestone_words(schedule: Attribute, step: dict[str, Any]) -> str:
    track = step.get("track") if step.get("track") != main_track(schedule) else None
    round_ = step.get("round") and f"round {step['round']}"
    caption = ", ".join(filter(None, [choices_of(schedule, "kind").get(step["kind"], step["kind"]), track, round_]))
    return " ".join(filter(None, [caption and f"{caption}:", *map(step.get, ("date", "time", "timezone"))]))

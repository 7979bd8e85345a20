"""Small functions for the templates."""

import re
import shlex
from collections.abc import Sequence
from datetime import date
from typing import Any

from flask import current_app, request, url_for

from webclass.knowledge import Attribute, PageClass
from webclass.mediator.changes import differences
from webclass.mediator.exports.hotcrp import hotcrp_attributes
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.table import ResultRow, columns_of, result_rows
from webclass.mediator.timeline import TimelineStep
from webclass.mediator.web.arguments import SEARCH, export_purpose, mediator, text
from webclass.mediator.wording import cell_of, clock_words, facts_of, time_left, value_words
from webclass.resolve.clock import Present, zone_label, zone_named
from webclass.resolve.display import shown_attributes, title_attributes, titles_of, worded
from webclass.resolve.moments import Moment, current_round, moments_of, rounds_of, values_of


def link(endpoint: str = "", **changes: Any) -> str:
    """The present search with some of its arguments changed, on this page or another."""
    arguments: dict[str, Any] = {name: text(name) for name in (*SEARCH, "all")} | changes
    return url_for(endpoint or str(request.endpoint), **{name: value for name, value in arguments.items() if value})


def export_link(format_: str, steps: str = "") -> str:
    access = current_app.config["ACCESS"]
    return link(
        "api.export", format=format_, all=None, steps=steps, key=access.token and access.key(export_purpose(format_))
    )


def toggled(term: str) -> tuple[bool, str]:
    """Whether the query holds a facet's term, and the address of the search without it, or else with it."""
    without, found = re.subn(rf"(?:^|\s){re.escape(term)}(?!\S)", "", text("q"))
    return bool(found), link("pages.search", q=(without if found else f"{without} {term}").strip())


def crawl_command(lines: Sequence[ResultRow]) -> str | None:
    """The command that reads the home pages of the present search, if one that is shown is still unread."""
    if not any(line.entity.get("home_page") and not line.entity["url"] for line in lines):
        return None
    scope = ["--class", text("class")] if text("class") else []
    return shlex.join(["webclass", "search", *scope, "--limit", str(len(lines)), "--crawl", text("q")])


def web_address(url: str | None) -> str | None:
    """The URL if it is http(s), and so safe to make a link of. Otherwise None."""
    return url if url and url.lower().startswith(("http://", "https://")) else None


def short_address(url: str) -> str:
    return re.sub(r"^https?://(www\.)?", "", url).rstrip("/")


def day_words(day: str) -> str:
    parsed = date.fromisoformat(day[:10])
    return f"{parsed.day} {parsed:%b %Y}"


def urgency(moment: Moment, now: Present) -> str:
    """A countdown's CSS class."""
    days = (moment.closes - now.minute).days
    return "past" if days < 0 else "urgent" if days <= 7 else "soon" if days <= 30 else ""


def by_month(steps: Sequence[TimelineStep]) -> list[tuple[str, list[TimelineStep]]]:
    """The steps under month headings, in their order.

    A step whose own zone puts it in an earlier month stays in place.
    """
    months: dict[str, list[TimelineStep]] = {}
    for step in steps:
        months.setdefault(max(step.moment.date[:7], next(reversed(months), "")), []).append(step)
    return [(f"{date.fromisoformat(month + '-01'):%B %Y}", some) for month, some in months.items()]


def step_words(page_class: PageClass, schedule: Attribute, step: dict[str, Any]) -> str:
    """A step of a schedule as text, with its date in words and its zone's name on that date."""
    zone = step.get("timezone")
    label = zone and zone_label(zone, zone_named(zone, page_class), step["date"])
    return heading_of(value_words(schedule, step | {"date": day_words(step["date"]), "timezone": label}))


def heading_of(label: str) -> str:
    return label[:1].upper() + label[1:].replace("_", " ")


def class_heading(page_class: PageClass) -> str:
    return heading_of(glossary_of(mediator().ontology).plural(page_class.root))


def subclass_label(page_class: PageClass, entity: dict[str, Any]) -> str:
    return heading_of(page_class.subclasses.get(entity["class"], page_class.root).label)


FOR_TEMPLATES = {
    function.__name__: function
    for function in (
        *(link, export_link, toggled, web_address, short_address, day_words, heading_of, subclass_label),
        *(cell_of, facts_of, rounds_of, shown_attributes, title_attributes, titles_of),
        *(class_heading, differences, step_words, value_words, values_of, worded),
        *(columns_of, crawl_command, hotcrp_attributes, result_rows),
        *(by_month, clock_words, current_round, moments_of, time_left, urgency),
    )
}

"""What is there now against what a watch remembers."""

import difflib
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any

from webclass.knowledge import PageClass
from webclass.mediator.watches.notices import Change, Notice
from webclass.mediator.wording import facts_of, time_left, when_words
from webclass.reading import Document
from webclass.resolve.clock import Present
from webclass.resolve.display import titles_of, worded
from webclass.resolve.moments import dating_attributes, moments_of

State = dict[str, Any]
MAX_DIFF_LINES, MAX_COMPARED_LINES, MAX_LINE = 60, 5000, 400
SENTENCE = re.compile(rf".{{1,{MAX_LINE}}}?[.!?] |.{{1,{MAX_LINE}}}")


def compare_entity(
    page_class: PageClass, entity: dict[str, Any], before: State | None, matches: bool
) -> tuple[State, list[Notice]]:
    """One that has just stopped matching is still told of: its deadline may have moved out of the question."""
    if before and not matches and not before["matches"]:
        return before, []
    facts = _facts(page_class, entity)
    state = {"facts": facts, "matches": matches, "reminded": before["reminded"] if before else []}
    if not before:
        return state, [_notice("new", page_class, entity, lines=facts_of(page_class, entity))]
    # An earlier version remembered a summer date with the zone's winter name.
    relabelled = [
        (" ".join(filter(None, [each.days, each.time, each.timezone])), each.when)
        for each in moments_of(page_class, entity)
    ]
    changes = [each for each in _changes(before["facts"], facts) if (each.old, each.new) not in relabelled]
    return state, [_notice("changed", page_class, entity, changes=changes)] if changes else []


def remind(
    page_class: PageClass, entity: dict[str, Any], state: State, days: int, now: datetime
) -> tuple[State, list[Notice]]:
    """Once for each deadline, and again if it moves."""
    present, near = Present.at(now), {}
    horizon = present.day + timedelta(days)
    for moment in moments_of(page_class, entity):
        is_near = moment.date <= str(horizon) or moment.closes <= now + timedelta(days)
        if days and is_near and moment.is_ahead(present, deadlines_only=True):
            when = f"{when_words(moment)}, {time_left(moment, present)}"
            near[f"{moment.key} {moment.date}"] = f"{moment.caption}: {when}"
    lines = [line for key, line in near.items() if key not in state["reminded"]]
    reminded = sorted({*state["reminded"], *near})
    return state | {"reminded": reminded}, [_notice("due", page_class, entity, lines=lines)] if lines else []


def _notice(kind: str, page_class: PageClass, entity: dict[str, Any], **details: Any) -> Notice:
    url = entity["url"] or next(iter(entity["sources"]), None)
    return Notice(kind, ": ".join(titles_of(page_class, entity)), url, entity["id"], **details)


def _facts(page_class: PageClass, entity: dict[str, Any]) -> dict[str, list[Any]]:
    """Each value under a lasting key, with its label. Dates come first, each step once."""
    facts: dict[str, list[Any]] = {
        each.key: [each.caption or "dates", each.when] for each in moments_of(page_class, entity)
    }
    for name, attribute in page_class.attributes.items():
        if name not in dating_attributes(page_class) and (value := entity.get(name)) not in (None, []):
            facts[name] = [attribute.label, sorted(set(map(worded, value))) if attribute.many else worded(value)]
    return facts | {"status": ["status", entity["status"]]}


def _changes(before: dict[str, list[Any]], after: dict[str, list[Any]]) -> Iterator[Change]:
    for key, (label, _) in (after | before | after).items():
        old, new = (facts[key][1] if key in facts else None for facts in (before, after))
        if old != new and list in (type(old), type(new)):
            yield Change(label, _lacking(old, new), _lacking(new, old))
        elif old != new:
            yield Change(label, old, new)


def _lacking(values: Iterable[str] | None, others: Iterable[str] | None) -> list[str]:
    return sorted(set(values or ()) - set(others or ()))


def compare_page(document: Document, before: State | None) -> tuple[State, list[Notice]]:
    """By its text, so that a change of markup or scripts is none. Struck-out words are shown as ~~words~~."""
    text = document.text
    cuts = sorted(offset for span in document.struck for offset in span)
    marked = "~~".join(text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True))
    parts = (SENTENCE.findall(line) if len(line) > MAX_LINE else [line] for line in marked.split("\n"))
    lines = [line.rstrip() for part in parts for line in part][:MAX_COMPARED_LINES]
    diff = list(difflib.unified_diff(before["lines"], lines, n=1, lineterm=""))[3:] if before else []
    shown = ["…" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in diff[:MAX_DIFF_LINES]]
    shown += [f"… and {len(diff) - MAX_DIFF_LINES} more lines"] * (len(diff) > MAX_DIFF_LINES)
    notice = Notice("page", document.title or document.url, document.url, lines=shown)
    return {"lines": lines}, [notice] if shown else []

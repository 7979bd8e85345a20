"""Compares an entity with the state that a watch saved at its last run."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from webclass.knowledge import Ontology, PageClass
from webclass.mediator.watches.notices import Notice, ValueChange
from webclass.mediator.wording import facts_of, link_of, marked, time_left, when_words
from webclass.resolve.clock import Present
from webclass.resolve.display import titles_of, worded
from webclass.resolve.moments import dating_attributes, deadlines_of, moments_of
from webclass.store.curation.watches import Memory

UNCHANGED = "Its pages have not changed, only their reading."
State = dict[str, Any]
Facts = dict[str, list[Any]]  # each value under a lasting key, with its label


def compare_entity(
    page_class: PageClass, entity: dict[str, Any], overruled: dict[str, list[Any]], before: State | None, matches: bool
) -> tuple[State, list[Notice]]:
    """The entity's new state and the notices of its changes. `before` is None for an entity that is new to the watch.

    One that has just stopped matching is reported too, since its deadline may have moved. `overruled` has what the
    pages say of its corrected attributes, and a change there is reported as well.
    """
    if before and not matches and not before["matches"]:
        return before, []
    facts = _facts(page_class, entity)
    stated = _facts(page_class, entity | _as_cells(page_class, overruled)) if overruled else None
    state = {"facts": facts, "stated": stated, "matches": matches, "reminded": before["reminded"] if before else []}
    state["title"] = ": ".join(titles_of(page_class, entity))
    if not before:
        return state, [_notice("new", page_class, entity, lines=facts_of(page_class, entity))]
    # An earlier version remembered a summer date with the zone's winter name.
    relabelled = [
        (" ".join(filter(None, [each.days, each.time, each.timezone])), each.when)
        for each in moments_of(page_class, entity)
    ]
    kept = {key: fact for key, fact in before["facts"].items() if "/" in key or key in entity}  # not if it was dropped
    changes = [each for each in _changes(kept, facts).values() if (each.old, each.new) not in relabelled]
    if stated and "stated" in before:
        for key, change in _changes(before["stated"] or before["facts"], stated).items():
            if facts.get(key) != stated.get(key) and change not in changes:
                changes.append(replace(change, what=f"{change.what} on its page (your correction stands)"))
    return state, [_notice("changed", page_class, entity, changes=changes)] if changes else []


def removal(entity_id: str, before: State) -> list[Notice]:
    """The notice for a row that was removed and not merged, if it matched at the last run."""
    why = "It was removed by hand, or its pages were withdrawn or are no longer taken for one of its class."
    return [Notice("removed", before.get("title", entity_id), None, entity_id, [why])] if before["matches"] else []


def after_rereading(ontology: Ontology, notices: list[Notice], before: Memory, now: datetime) -> Iterator[Notice]:
    """What is still worth telling of a watch's notices, if only our reading of the pages has changed.

    That is a new match, a lost page, another date for a deadline that is ahead, and the loss of a row that had one.
    """
    labels = {each.label for page_class in ontology.classes.values() for each in deadlines_of(page_class)}
    yesterday = str(now.date() - timedelta(1))  # which may still last in a zone to the west

    def is_deadline_ahead(caption: str, *texts: Any) -> bool:
        return caption.partition(",")[0] in labels and any(str(each) >= yesterday for each in texts if each)

    for notice in notices:
        was_open = any(is_deadline_ahead(*fact) for fact in before.get(notice.id or "", {}).get("facts", {}).values())
        changes = [each for each in notice.changes if is_deadline_ahead(each.what, each.old, each.new)]
        changes += [each for each in notice.changes if was_open and each.what == "status"]
        if changes:
            yield replace(notice, kind="reread", changes=changes, lines=[UNCHANGED])
        elif notice.kind in ("new", "lost") or (was_open and notice.kind == "removed"):
            yield notice


def remind(
    page_class: PageClass, entity: dict[str, Any], state: State, days: int, now: datetime
) -> tuple[State, list[Notice]]:
    """The new state and a reminder of the deadlines within `days`. Each is reminded of once, and again if it moves."""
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
    return Notice(
        kind, marked(": ".join(titles_of(page_class, entity)), entity), link_of(entity), entity["id"], **details
    )


def _as_cells(page_class: PageClass, values: dict[str, list[Any]]) -> dict[str, Any]:
    """The values in the shape of an exported entity. Related entities are left out, since their ids are unknown."""
    own = [each for name, each in page_class.attributes.items() if name in values and not each.related]
    return {each.name: values[each.name] if each.many else next(iter(values[each.name]), None) for each in own}


def _facts(page_class: PageClass, entity: dict[str, Any]) -> Facts:
    """The label and text of each value that is watched, by a stable key. Dates come first."""
    facts: Facts = {each.key: [each.caption or "dates", each.when] for each in moments_of(page_class, entity)}
    for name, attribute in page_class.attributes.items():
        if name not in dating_attributes(page_class) and (value := entity.get(name)) not in (None, []):
            facts[name] = [attribute.label, sorted(set(map(worded, value))) if attribute.many else worded(value)]
    return facts | {"status": ["status", entity["status"]]}


def _changes(before: Facts, after: Facts) -> dict[str, ValueChange]:
    changes = {}
    for key, (label, _) in (after | before | after).items():
        old, new = (facts[key][1] if key in facts else None for facts in (before, after))
        if list in (type(old), type(new)):  # the other is a single value if the attribute's type has changed
            was, now = ({each} if isinstance(each, str) else set(each or ()) for each in (old, new))
            old, new = sorted(was - now), sorted(now - was)
        if old != new:
            changes[key] = ValueChange(label, old, new)
    return changes

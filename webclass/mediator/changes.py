"""Describes what a correction or a label did to the rows, for the shell, the API and the web page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from webclass.knowledge import Attribute, Ontology
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.wording import value_words
from webclass.resolve.correcting.items import filled, key_of
from webclass.store.curation.effects import Effect, RowEvent

MOST_LINES = 12
EVENTS = ("removed", "merged", "added", "changed")


def report(ontology: Ontology, effect: Effect) -> dict[str, Any]:
    """The effect as JSON: `rows` has counts by event, `summary` a sentence, and `changes` the first details."""
    rows = {(each.event, each.page_class, each.id) for each in effect.events}
    counts = Counter((event, page_class) for event, page_class, _ in rows)
    sentences = []
    for event in EVENTS:
        if parts := [_counted(ontology, name, counts[event, name]) for name in ontology.classes if counts[event, name]]:
            sentences.append(f"{event.capitalize()}: {', '.join(parts)}.")
    lines = list(_lines(ontology, effect.events))
    return {
        "correction": effect.correction,
        "rows": {event: sum(each == event for each, _, _ in rows) for event in EVENTS},
        "summary": " ".join(sentences) or "No row changed.",
        "changes": lines[:MOST_LINES] + [f"and {len(lines) - MOST_LINES:,} more"] * (len(lines) > MOST_LINES),
    }


def differences(attribute: Attribute, old: Any, new: Any) -> list[tuple[str, str]]:
    """The old and new text of each value that changed. One of them is "" for an item that was added or removed."""
    if not attribute.many:
        return [(value_words(attribute, old), value_words(attribute, new))]
    before, after = ({repr(filled(each)): each for each in side or ()} for side in (old, new))
    added = defaultdict(list)
    for item in (each for text, each in after.items() if text not in before):
        added[key_of(attribute, item)].append(item)
    gone = (each for text, each in before.items() if text not in after)
    pairs = [(each, (added[key_of(attribute, each)] or [None]).pop(0)) for each in gone]
    pairs += [(None, each) for items in added.values() for each in items]
    return [(value_words(attribute, one), value_words(attribute, other)) for one, other in pairs]


def _counted(ontology: Ontology, name: str, count: int) -> str:
    root = ontology.classes[name].root
    return f"{count:,} {root.label if count == 1 else glossary_of(ontology).plural(root)}"


def _lines(ontology: Ontology, events: Sequence[RowEvent]) -> Iterator[str]:
    classes = list(ontology.classes)
    known = [each for each in events if each.page_class in classes]
    for event in sorted(known, key=lambda each: (classes.index(each.page_class), EVENTS.index(each.event))):
        if event.event != "changed":
            yield f"{event.title}: {event.event}"
        elif attribute := ontology.classes[event.page_class].attributes.get(event.attribute or ""):
            for old, new in differences(attribute, event.old, event.new):
                caption = old[: old.find(": ") + 2] if attribute.fields and ": " in old else ""
                change = f"{old or 'empty'} → {new.removeprefix(caption) or 'empty'}"
                if attribute.many and not (old and new):
                    change = f"{old} removed" if old else f"{new} added"
                yield f"{event.title}, {attribute.label}: {change}"
        else:
            yield f"{event.title}, {event.attribute}: {event.old or 'empty'} → {event.new or 'empty'}"

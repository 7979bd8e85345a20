"""Formats a stored value for a reader."""

from typing import Any

from babel import Locale

from webclass.knowledge import Attribute
from webclass.mediator.query.glossary import holds_country
from webclass.resolve.correcting.items import main_track
from webclass.resolve.correcting.typed import choices_of
from webclass.resolve.display import worded


def value_words(attribute: Attribute, value: Any) -> str:
    """The value as text: a country's name, the label of a code such as phd_student, or all fields of a record."""
    if not isinstance(value, dict):
        names = Locale("en").territories if holds_country(attribute) else choices_of(attribute)
        return str(names.get(worded(value), worded(value)))
    if attribute.node.all("wc:steps"):
        return _step_words(attribute, value)
    details = ", ".join(filter(None, (worded(value.get(name)) for name in attribute.fields)))
    if attribute.related:
        return f"{value['name']} ({details})" if details else value["name"]
    return worded(value)


def _step_words(schedule: Attribute, step: dict[str, Any]) -> str:
    track = step.get("track") if step.get("track") != main_track(schedule) else None
    round_ = step.get("round") and f"round {step['round']}"
    caption = ", ".join(filter(None, [choices_of(schedule, "kind").get(step["kind"], step["kind"]), track, round_]))
    return " ".join(filter(None, [caption and f"{caption}:", *map(step.get, ("date", "time", "timezone"))]))

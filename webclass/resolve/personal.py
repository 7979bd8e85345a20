"""Finds personal values, such as e-mail addresses, and removes them from what is published."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from webclass.knowledge import Attribute, PageClass

# Not inside a web address, where a mailing list's name may stand.
EMAIL = re.compile(r"(?<![\w.+'/=-])[\w.+'-]{1,64}@(?:[\w-]+\.)+[^\W\d_]{2,}")


@cache
def personal_attributes(page_class: PageClass) -> frozenset[str]:
    """The attributes that the ontology marks with wc:personal, themselves or by their value type."""
    return frozenset(name for name, each in page_class.attributes.items() if _is_personal(each))


def _is_personal(attribute: Attribute) -> bool:
    value_type = attribute.node.named.get(f"wc:{attribute.value_type}")
    return bool(attribute.node.one("wc:personal", value_type and value_type.one("wc:personal")))


def without_personal(page_class: PageClass, entity: Mapping[str, Any]) -> dict[str, Any]:
    """The entity with its personal attributes empty, and no e-mail address in the text of any other."""
    attributes = page_class.attributes
    empty: dict[str, Any] = {name: [] if attributes[name].many else None for name in personal_attributes(page_class)}
    return map_texts(dict(entity) | empty, lambda text: EMAIL.sub("[address]", text) if "@" in text else text)


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with each text in it changed."""
    if isinstance(value, dict):
        return {name: map_texts(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [map_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value

"""The titles, shown attributes and plain text of entities."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from webclass.knowledge import Attribute, PageClass

SHOWN_BY_DEFAULT = 6


@cache
def listed(page_class: PageClass, term: str) -> tuple[Attribute, ...]:
    """The attributes that a term of the class names, in its order."""
    by_ref = {each.node.ref: each for each in page_class.attributes.values()}
    return tuple(by_ref[ref] for ref in dict.fromkeys(page_class.node.all(term)) if ref in by_ref)


@cache
def title_attributes(page_class: PageClass) -> tuple[Attribute, ...]:
    return listed(page_class, "wc:titledBy") or tuple(page_class.likely_name)


def shown_attributes(page_class: PageClass) -> tuple[Attribute, ...]:
    titles = title_attributes(page_class)
    others = [each for each in page_class.attributes.values() if each not in titles]
    others.sort(key=lambda each: each.many)
    return listed(page_class, "wc:shows") or (*titles, *others)[:SHOWN_BY_DEFAULT]


@cache
def topical_attributes(page_class: PageClass) -> tuple[Attribute, ...]:
    """The attributes that say what an entity is about, including the tags of imported lists."""
    imported = {name for name, column in page_class.list_columns.items() if column.facet and column.of_series}
    return tuple(
        each for each in page_class.attributes.values() if each.node.one("wc:topical") or each.name in imported
    )


def titles_of(page_class: PageClass, entity: Mapping[str, Any]) -> list[str]:
    """The entity's titles, at least one and the shortest first: ["ECIR 2027", "European Conference on IR"]."""
    titles = [worded(entity[each.name]) for each in title_attributes(page_class) if entity.get(each.name)]
    year = "".join(worded(entity.get(each.name))[:4] for each in listed(page_class, "wc:titleYear"))
    if not year and listed(page_class, "wc:titleYear") and "year" in page_class.list_columns:
        year = worded(entity.get("year"))  # a list knows it before the dates
    titles = list(dict.fromkeys(titles))
    if titles and year and not re.search(r"(19|20)\d\d", titles[0]):
        titles[0] += f" {year}"
    return titles or [entity.get("url") or entity["id"]]


def is_gone(entity: Mapping[str, Any]) -> bool:
    return entity.get("status") == "gone"


def worded(value: Any) -> str:
    """
    >>> worded([{"id": "1f", "name": "Ana Lima", "role": "chair"}, {"label": "student", "amount": 90.0}])
    'Ana Lima; student 90'
    """
    if isinstance(value, list):
        return "; ".join(map(worded, value))
    if isinstance(value, dict):
        return worded(value.get("name")) if "id" in value else " ".join(filter(None, map(worded, value.values())))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)

"""Reads values out of JSON-LD and microdata items."""

from typing import Any

from webclass.values.locating import plain


def nodes_at(item: dict[str, Any], path: str) -> list[Any]:
    """What a dotted path leads to. Text where an item was expected stands for that item's name."""
    found: list[Any] = [item]
    for step in path.split("."):
        reached = (each.get(step) if isinstance(each, dict) else each if step == "name" else None for each in found)
        found = _flat(list(reached))
    return found


def values_at(item: dict[str, Any], path: str) -> list[str]:
    """
    >>> values_at({"author": [{"name": "Ana"}, "Rui"]}, "author.name")
    ['Ana', 'Rui']
    """
    return [text for node in nodes_at(item, path) if (text := text_of(node))]


def text_of(node: Any) -> str:
    if isinstance(node, dict):
        node = next((node[key] for key in ("@value", "text", "name", "value", "url") if node.get(key)), "")
    return plain(str(node)) if isinstance(node, str | int | float) else ""


def _flat(values: list[Any]) -> list[Any]:
    """Lists within lists, and schema.org's own lists, as one."""
    flat: list[Any] = []
    pending = values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and "itemListElement" in value:
            pending.append(value["itemListElement"])
        elif isinstance(value, list):
            pending += reversed(value)
        elif value is not None and value != "":
            flat.append(value)
    return flat

"""Finds the search forms of a page."""

from typing import Any, NamedTuple

from webclass.forms.classifier import form_classifier
from webclass.forms.parsing import read_forms
from webclass.knowledge import Ontology
from webclass.reading import Document
from webclass.urls import host_of

MAX_REMEMBERED = 5000


class FoundForm(NamedTuple):
    id: str
    action: str
    description: dict[str, Any]


_seen: dict[int, list[FoundForm]] = {}


def searchable_forms(document: Document, ontology: Ontology) -> list[FoundForm]:
    """The page's search forms. A form that its site repeats is parsed only once."""
    elements = document.tree.tags("form") if document.tree else []
    if not elements:
        return []
    sources = [each.html for each in elements]
    placeless = all((each.attributes.get("action") or "").startswith(("/", "http")) for each in elements)
    key = hash((host_of(document.url) if placeless else document.url, ontology.fingerprint, *sources))
    if key not in _seen:
        if len(_seen) >= MAX_REMEMBERED:
            _seen.clear()
        forms = filter(form_classifier(ontology).is_search, read_forms(document.tree, document.url))
        _seen[key] = [FoundForm(form.id, form.action, form.to_json()) for form in forms if form.action]
    return _seen[key]

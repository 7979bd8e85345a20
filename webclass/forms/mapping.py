"""Maps a form's fields to a class's attributes, and decides whether the form may be submitted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from webclass.fetch.posts import AllowedPosts
from webclass.forms.classifier import form_classifier
from webclass.forms.matching import FieldMatcher
from webclass.forms.model import TYPED, Form, FormField
from webclass.forms.profiles import profiler_of
from webclass.knowledge import Datatype, Ontology, PageClass
from webclass.store import Database
from webclass.store.entities.entities import iter_entities
from webclass.urls import domain_of

SAMPLE_ROWS = 200
CLEAR_LEAD = 0.3  # attributes have no place on a form that could settle a near tie
Values = Mapping[str, Sequence[str]]


def table_values(database: Database, page_class: PageClass) -> Values:
    """Some of the values that the class's table holds, by attribute."""
    values: dict[str, list[str]] = defaultdict(list)
    for entity in islice(iter_entities(database, page_class.name), SAMPLE_ROWS):
        for name, attribute in page_class.attributes.items():
            if attribute.datatype in (Datatype.TEXT, Datatype.INTEGER, Datatype.ENTITY):
                cells = entity.get(name) if attribute.many else [entity.get(name)]
                values[name] += [str(cell["name"] if isinstance(cell, dict) else cell) for cell in cells or () if cell]
    return values


def matcher_for(forms: Iterable[Form], ontology: Ontology) -> FieldMatcher:
    profiler = profiler_of(ontology)
    return FieldMatcher((profiler.of_fields(form.inputs) for form in forms), profiler.opposed)


def field_mapping(
    form: Form, page_class: PageClass, values: Values, matcher: FieldMatcher, ontology: Ontology
) -> dict[str, str]:
    """From field name to attribute name, for the fields that clearly match one. The free-text box is left out."""
    profiler = profiler_of(ontology)
    attributes = [
        profile
        for name, attribute in page_class.attributes.items()
        for profile in profiler.of_attribute(attribute, values.get(name, ()))
    ]
    free = _free_box(form, ontology)
    fields = [each for each in profiler.of_fields(form.inputs) if not free or each.name != free.name]
    return {match.left: match.right for match in matcher.match(fields, attributes, CLEAR_LEAD)}


def main_box(form: Form, ontology: Ontology) -> FormField | None:
    """The field into which a query's words go, if the form has a text field."""
    return _free_box(form, ontology) or next((each for each in form.inputs if each.type in TYPED), None)


def why_not_submitted(form: Form, page_url: str, posts: AllowedPosts, ontology: Ontology) -> str | None:
    """Why the form is not submitted, or None."""
    if not form_classifier(ontology).is_safe(form):
        return "it may do more than search, or needs a script"
    if form.method == "POST":
        return None if form.action in posts else f"to allow it, set WEBCLASS_POST_FORMS={form.action}"
    return None if domain_of(form.action) == domain_of(page_url) else "it sends its query to another site"


def form_of(row: Any) -> Form:
    return Form.from_json(row.description)


def _free_box(form: Form, ontology: Ontology) -> FormField | None:
    return next(filter(form_classifier(ontology).takes_any_words, form.inputs), None)

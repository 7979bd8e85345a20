"""Lists the stored forms, each with the class that it finds and the attributes that its fields ask for."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.fetch.posts import AllowedPosts
from webclass.fetch.setting_reader import SettingReader
from webclass.forms.harvest import USEFUL, HarvestStage
from webclass.forms.mapping import Values, field_mapping, form_of, matcher_for, table_values, why_not_submitted
from webclass.forms.model import Form
from webclass.store import Database
from webclass.store.frontier import forms
from webclass.urls import address


@dataclass(frozen=True)
class FormSource:
    form: Form
    page_url: str
    page_class: str | None  # that it was found to serve
    status: str  # the stage of its harvest, or why it is not submitted
    mapping: dict[str, str]  # field → attribute; if it serves no class, "class.attribute" of the class that fits best
    requests: int
    results: int


def list_sources(database: Database) -> list[FormSource]:
    """Every stored form, once for each class that it finds, or once if it finds none.

    The most productive come first.
    """
    ontology, posts = database.ontology, AllowedPosts(SettingReader({}).items("WEBCLASS_POST_FORMS"))
    harvests = defaultdict(list)
    with database.read() as connection:
        stored = [(form_of(row), row.page_url) for row in forms.all_forms(connection)]
        for row in forms.harvest_summaries(connection):
            harvests[row.form_id].append(row)
    matcher = matcher_for((form for form, _ in stored), ontology)

    @cache
    def values(name: str) -> Values:
        return table_values(database, ontology.classes[name])

    def mapping(form: Form, name: str) -> dict[str, str]:
        return field_mapping(form, ontology.classes[name], values(name), matcher, ontology)

    sources = []
    for form, page_url in stored:
        problem, tried = why_not_submitted(form, page_url, posts, ontology), harvests[form.id]
        serving = [row for row in tried if row.stage in USEFUL and row.page_class in ontology.classes]
        for row in sorted(serving, key=lambda row: row.page_class):
            status, fields = problem or row.stage, mapping(form, row.page_class)
            sources.append(FormSource(form, page_url, row.page_class, status, fields, row.requests, row.found))
        if not serving:
            guesses = (
                {field: f"{name}.{to}" for field, to in mapping(form, name).items()} for name in ontology.classes
            )
            stage = min((row.stage for row in tried), key=list(HarvestStage).index, default="not tried")
            requests = max((row.requests for row in tried), default=0)
            sources.append(FormSource(form, page_url, None, problem or stage, max(guesses, key=len), requests, 0))
    return sorted(sources, key=lambda each: (each.page_class is None, -each.results))


def named_form(sources: list[FormSource], name: str) -> Form:
    """The form with this id, action or page. Raises UserError unless there is exactly one."""
    where = address(typed_url(name) or "")
    found = {
        each.form.id: each.form
        for each in sources
        if each.form.id == name.lower() or where in (address(each.form.action), address(each.page_url))
    }
    if len(found) != 1:
        problem = (
            f"has several forms, {', '.join(found)}: give one's id"
            if found
            else "is not a form that `webclass forms` lists"
        )
        raise UserError(f"{name} {problem}")
    return found.popitem()[1]

"""Writes the page, the calendar, the feed and the data, in the look of `webclass serve`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment, FileSystemLoader

from webclass.errors import UserError
from webclass.knowledge import PageClass
from webclass.knowledge.list_columns import LISTED_IN
from webclass.mediator import exports
from webclass.mediator.publishing.folder import install
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.timeline import steps_ahead
from webclass.mediator.web.helpers import FOR_TEMPLATES
from webclass.resolve.clock import Present
from webclass.resolve.display import worded
from webclass.resolve.personal import personal_attributes, without_personal
from webclass.seeds.catalogues import catalogues
from webclass.store import Database
from webclass.store.entities.ontology_changes import require_whole_ontology

HERE = Path(__file__).parent
WEB = HERE.parent / "web"
ASSETS = (WEB / "static/style.css", WEB / "static/logo.svg", WEB / "static/page.js", HERE / "site.js")
EXPORTS = {
    "calendar.ics": "ics",
    "deadlines.ics": "deadlines",
    "feed.atom": "atom",
    "data.csv": "csv",
    "data.jsonl": "jsonl",
}
MAX_ENTITIES = 5000  # on one page

Listed = tuple[PageClass, dict[str, Any], str]  # with the label of its group


def publish(
    database: Database, folder: Path, title: str, listed: Sequence[Listed], now: Present, personal: bool = False
) -> list[str]:
    """Writes the site, with personal values only if `personal`. Returns the names of the user's own assets."""
    require_whole_ontology(database)
    if len(listed) > MAX_ENTITIES:
        raise UserError(f"a site holds at most {MAX_ENTITIES:,} entities: narrow the query, or give --limit")
    if not personal:
        listed = [(each, without_personal(each, entity), group) for each, entity, group in listed]
    classes = {page_class for page_class, _, _ in listed}
    info = exports.ExportInfo(title, classes.pop() if len(classes) == 1 else None, database)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as name:
        draft = Path(name)
        (draft / "index.html").write_text(_page(database, title, listed, now, personal), "utf-8", errors="replace")
        for file, format_ in EXPORTS.items():
            exports.write(format_, (entity for _, entity, _ in listed), draft / file, info)
        for asset in ASSETS:
            copyfile(asset, draft / asset.name)
        assets = [asset.name for asset in ASSETS]
        return install([draft / file for file in ("index.html", *EXPORTS, *assets)], folder, replaceable=assets)


def _page(database: Database, title: str, listed: Sequence[Listed], now: Present, personal: bool) -> str:
    sections: dict[tuple[str, PageClass], list[dict[str, Any]]] = defaultdict(list)
    for page_class, entity, group in listed:
        sections[group, page_class].append(entity)
    steps = steps_ahead([(page_class, entity) for page_class, entity, _ in listed], now, deadlines_only=True)
    lists = {name for _, entity, _ in listed for name in entity.get(LISTED_IN.name, ())}
    loader = FileSystemLoader([HERE, WEB / "templates"])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= FOR_TEMPLATES | {
        "url_for": lambda _page, id: f"#{id}",
        "plural": glossary_of(database.ontology).plural,
        "list_facts": _list_facts,
        "catalogues": [each for each in catalogues(database.ontology) if each.name in lists],
        "left_out": lambda page_class: () if personal else personal_attributes(page_class),
    }
    template = environment.get_template("site.html")
    return template.render(
        title=title, count=len(listed), sections=sections, steps=steps, now=replace(now, is_live=True)
    )


def _list_facts(page_class: PageClass, entity: dict[str, Any]) -> list[str]:
    """What the entity has in the columns of imported lists, each as "label: value"."""
    columns = (page_class.attributes[name] for name in page_class.list_columns)
    return [f"{each.label}: {worded(value)}" for each in columns if (value := entity.get(each.name))]

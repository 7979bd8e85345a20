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
from webclass.mediator import exports
from webclass.mediator.query.glossary import glossary_of
from webclass.mediator.timeline import steps_ahead
from webclass.mediator.web.helpers import FOR_TEMPLATES
from webclass.resolve.clock import Present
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
MARK = b'<meta name="generator" content="webclass">'
MAX_ENTITIES = 5000  # on one page

Listed = tuple[PageClass, dict[str, Any], str]  # with the label of its group


def publish(database: Database, folder: Path, title: str, listed: Sequence[Listed], now: Present) -> None:
    """Replaces the files of an earlier publication, each whole, and no others."""
    require_whole_ontology(database)
    if len(listed) > MAX_ENTITIES:
        raise UserError(f"a site holds at most {MAX_ENTITIES:,} entities: narrow the query, or give --limit")
    index, names = folder / "index.html", ["index.html", *EXPORTS, *(asset.name for asset in ASSETS)]
    taken = [folder / name for name in names if (folder / name).exists()]
    if taken and not (index.is_file() and MARK in index.read_bytes()):
        raise UserError(f"{taken[0]} is not from `webclass publish` and would be lost: choose another folder")
    classes = {page_class for page_class, _, _ in listed}
    subject = exports.Subject(title, classes.pop() if len(classes) == 1 else None, database)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as name:
        draft = Path(name)
        (draft / index.name).write_text(_page(database, title, listed, now), "utf-8", errors="replace")
        for file, format_ in EXPORTS.items():
            with (draft / file).open("w", encoding="utf-8", errors="replace", newline="") as out:
                exports.write(format_, (entity for _, entity, _ in listed), out, subject)
        for asset in ASSETS:
            copyfile(asset, draft / asset.name)
        for file in names:
            (draft / file).replace(folder / file)


def _page(database: Database, title: str, listed: Sequence[Listed], now: Present) -> str:
    sections: dict[tuple[str, PageClass], list[dict[str, Any]]] = defaultdict(list)
    for page_class, entity, group in listed:
        sections[group, page_class].append(entity)
    steps = steps_ahead([(page_class, entity) for page_class, entity, _ in listed], now, deadlines_only=True)
    loader = FileSystemLoader([HERE, WEB / "templates"])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= FOR_TEMPLATES | {
        "url_for": lambda _page, id: f"#{id}",
        "plural": glossary_of(database.ontology).plural,
    }
    template = environment.get_template("site.html")
    return template.render(
        title=title, count=len(listed), sections=sections, steps=steps, now=replace(now, is_live=True)
    )

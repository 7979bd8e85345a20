"""The user's labels and trained models."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa

from webclass.classify.model import Models, dump_models, parse_models
from webclass.classify.teaching import LABELLED_KINDS, UNTAUGHT, Label, Teaching
from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology
from webclass.sites.groups import Group
from webclass.store.curation.groups import learned_groups
from webclass.store.database.database import Database
from webclass.store.database.failures import NoDatabase
from webclass.store.database.statements import upsert
from webclass.store.opening import open_database
from webclass.store.pages.pages import page_rows, request_id
from webclass.store.tables.curation import labels, trainings
from webclass.store.tables.observed import pages
from webclass.urls import address


class JudgedPage(NamedTuple):
    url: str
    title: str
    kind: str
    page_class: str | None
    confidence: float


def load_teaching(database: Database) -> Teaching:
    """What an Analyser needs to judge pages as the user has taught."""
    with database.read() as connection:
        stored = connection.scalar(sa.select(trainings.c.models))
        given = {address(label.url): label for label in all_labels(connection)}
        groups: dict[str, list[Group]] = defaultdict(list)
        for (_, site), learned in learned_groups(connection, database.ontology).items():
            groups[site] += learned.groups
    return Teaching(parse_models(stored) if stored else {}, given, dict(groups))


def default_teaching(ontology: Ontology) -> Teaching:
    """What the user has taught in the database of WEBCLASS_DB. It is empty if that database does not exist."""
    with suppress(NoDatabase), open_database(None, ontology, create=False) as database:
        return load_teaching(database)
    return UNTAUGHT


def all_labels(connection: sa.Connection) -> list[Label]:
    return sorted(map(_label, connection.execute(sa.select(labels))), key=lambda label: label.url)


def latest_labels(connection: sa.Connection, limit: int) -> tuple[list[Label], int]:
    """The newest labels, and how many there are in all."""
    rows = connection.execute(sa.select(labels).order_by(labels.c.labelled_at.desc(), labels.c.id).limit(limit))
    return list(map(_label, rows)), connection.execute(sa.select(sa.func.count()).select_from(labels)).scalar_one()


def page_titles(connection: sa.Connection, urls: list[str]) -> dict[str, str]:
    return {row.url: row.title for row in page_rows(connection, map(request_id, urls)).values()}


def label_of(connection: sa.Connection, url: str) -> Label | None:
    row = connection.execute(sa.select(labels).where(labels.c.id == _label_id(url))).first()
    return _label(row) if row else None


def save_labels(connection: sa.Connection, given: Iterable[Label]) -> None:
    """A page's new label replaces its old one."""
    rows = [
        {"id": _label_id(label.url), "url": label.url, "kind": label.kind.value, "page_class": label.page_class}
        | {"subclass": label.subclass, "right_values": dict(label.values), "labelled_at": time.time()}
        for label in given
    ]
    upsert(connection, labels, rows)


def remove_label(connection: sa.Connection, url: str) -> bool:
    return connection.execute(labels.delete().where(labels.c.id == _label_id(url))).rowcount > 0


def save_training(connection: sa.Connection, models: Models, held_out: Mapping[str, str]) -> None:
    row = {"id": 1, "trained_at": time.time(), "models": dump_models(models).decode(), "held_out": dict(held_out)}
    upsert(connection, trainings, [row])


def held_out_answers(connection: sa.Connection) -> dict[str, str]:
    return connection.scalar(sa.select(trainings.c.held_out)) or {}


def forget_training(connection: sa.Connection) -> bool:
    return connection.execute(trainings.delete()).rowcount > 0


def unstored(connection: sa.Connection, urls: list[str]) -> list[str]:
    """Those of the addresses that have no body to learn from."""
    rows = page_rows(connection, map(request_id, urls))
    return [url for url in urls if not getattr(rows.get(request_id(url)), "digest", None)]


def unfetched_labels(connection: sa.Connection, classes: Collection[str]) -> list[Label]:
    """The labels of these classes whose pages have never been visited."""
    given = [label for label in all_labels(connection) if label.page_class in classes]
    rows = page_rows(connection, (request_id(label.url) for label in given))
    return [label for label in given if request_id(label.url) not in rows]


def judged_pages(connection: sa.Connection, limit: int, surest: bool = False) -> list[JudgedPage]:
    """The pages that recognition judged, the least certain first, or the surest."""
    query = sa.select(*(pages.c[name] for name in JudgedPage._fields)).where(pages.c.kind.in_(LABELLED_KINDS))
    # The rounding lets the id, a hash, spread the pages of equal confidence over many sites.
    order = -sa.cast(pages.c.confidence * 10 - 0.5, sa.Integer) if surest else pages.c.confidence
    return [JudgedPage(*row) for row in connection.execute(query.order_by(order, pages.c.id % 9973).limit(limit))]


def _label(row: Any) -> Label:
    return Label(row.url, Kind(row.kind), row.page_class, row.subclass, row.right_values)


def _label_id(url: str) -> int:
    return request_id(f"http://{address(url)}")

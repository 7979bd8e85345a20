"""The groups that were learned of each site, and all that they are learned from."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from webclass.knowledge import Ontology
from webclass.reading import RawPage
from webclass.sites.groups import Group
from webclass.sites.wrappers.selection import Selection
from webclass.sites.wrappers.wrapper import Wrapper
from webclass.store.database.statements import upsert
from webclass.store.pages.pages import final_url, is_on_host, latest_versions, request_id
from webclass.store.tables.curation import groups
from webclass.store.tables.entities import entities
from webclass.store.tables.forms import form_results, forms, harvests
from webclass.store.tables.observed import pages, requests, wants
from webclass.store.tables.search import entries
from webclass.urls import site_of

MOST_VERSIONS = 4
MOST_ROWS = 300  # of one site, to tell which columns are empty

Key = tuple[str, str]  # a class and a site


class Learned(NamedTuple):
    groups: list[Group]
    fingerprint: str  # of what they were learned from; empty until the site's pages have been read with them


class StoredPage(NamedTuple):
    url: str
    digest: str
    kind: str
    page_class: str | None


def learned_groups(connection: sa.Connection, ontology: Ontology) -> dict[Key, Learned]:
    """The stored groups by class and site, without the classes and attributes that the ontology no longer has."""
    return {
        (row.page_class, row.site): Learned(
            [_group(each, ontology) for each in orjson.loads(row.data)], row.fingerprint
        )
        for row in connection.execute(sa.select(groups).order_by(groups.c.page_class, groups.c.site))
        if row.page_class in ontology.classes
    }


def save_groups(connection: sa.Connection, key: Key, learned: Learned) -> None:
    data = orjson.dumps([asdict(each) for each in learned.groups], default=sorted).decode()
    upsert(
        connection, groups, [{"page_class": key[0], "site": key[1], "fingerprint": learned.fingerprint, "data": data}]
    )


def seeds_of(connection: sa.Connection, classes: Collection[str]) -> dict[str, set[str]]:
    """Each seed that one of the classes was given, with all the classes that were. A watched page is no seed."""
    given = sa.select(wants.c.request_id).where(wants.c.seed, wants.c.detour == 0, wants.c.page_class.in_(classes))
    query = sa.select(requests.c.url, wants.c.page_class).join_from(
        wants, requests, wants.c.request_id == requests.c.id
    )
    seeds = defaultdict(set)
    for url, name in connection.execute(query.where(wants.c.seed, wants.c.request_id.in_(given))):
        seeds[final_url(connection, url)].add(name)
    return seeds


def forms_serving(
    connection: sa.Connection, page_class: str, seed: str, stages: Collection[str]
) -> dict[str, list[str]]:
    """The address of each form on a seed whose harvest is at one of the stages, with the results that it gave."""
    harvested = (
        (harvests.c.form_id == forms.c.id) & (harvests.c.page_class == page_class) & harvests.c.stage.in_(stages)
    )
    query = sa.select(forms.c.id, forms.c.action).join(harvests, harvested).where(forms.c.page_id == request_id(seed))
    results = sa.select(form_results.c.url).where(form_results.c.page_class == page_class)
    return {
        row.action: list(connection.scalars(results.where(form_results.c.form_id == row.id)))
        for row in connection.execute(query).all()
    }


def pages_of(connection: sa.Connection, site: str) -> list[StoredPage]:
    """The site's pages that have a stored body, sorted."""
    query = sa.select(*(pages.c[name] for name in StoredPage._fields)).where(pages.c.digest.is_not(None))
    return sorted(StoredPage(*row) for row in connection.execute(query.where(is_on_host(site, f"www.{site}"))))


def versions_of(connection: sa.Connection, url: str) -> Sequence[RawPage]:
    """The latest versions of the page that a URL leads to, the newest first."""
    return latest_versions(connection, request_id(final_url(connection, url)), MOST_VERSIONS)


def rows_from(connection: sa.Connection, page_class: str, site: str) -> list[dict[str, Any]]:
    """Some of the class's rows that have a source on a site, as they are exported."""
    on_site = entries.c.page_class == page_class, entries.c.addresses.contains(site, autoescape=True)
    query = sa.select(entities.c.data).join(entries, entries.c.id == entities.c.id).where(*on_site)
    rows = map(orjson.loads, connection.scalars(query.order_by(entities.c.id).limit(MOST_ROWS)))
    return [row for row in rows if site in map(site_of, row["sources"])]


def _group(data: dict[str, Any], ontology: Ontology) -> Group:
    known = ontology.classes[data["page_class"]].attributes
    wrappers = tuple(
        Wrapper(**each | {"selection": Selection(**each["selection"]), "examples": tuple(each["examples"])})
        for each in data["wrappers"]
        if each["attribute"] in known
    )
    sets = {name: frozenset(data[name]) for name in ("patterns", "lists", "listed")}
    fields: dict[str, Any] = data | sets | {"shapes": tuple(map(tuple, data["shapes"])), "wrappers": wrappers}
    return Group(**fields)

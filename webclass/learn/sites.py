"""Learns a site again whenever its pages, or the user's seeds, labels or corrections for it, have changed."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.forms.harvest import USEFUL
from webclass.knowledge import Ontology, PageClass
from webclass.sites.groups import Group, is_open
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.learner import SiteLearner
from webclass.sites.learning.redesigns import found_attributes, lost_attributes
from webclass.sites.wrappers.wrapper import TAUGHT
from webclass.store import Connection, Database
from webclass.store.curation import groups as stored
from webclass.store.curation.groups import Key, Learned, StoredPage
from webclass.store.curation.teaching import all_labels
from webclass.store.entities.conversion import corrections_of
from webclass.store.frontier import runs
from webclass.store.pages.pages import final_url, page_rows, request_id
from webclass.store.pages.reanalysis import reanalyse
from webclass.store.pages.summaries import fingerprint
from webclass.urls import address, site_of

logger = logging.getLogger(__name__)

FEWEST_PAGES = 2  # of a site, for an example to teach anything
FEWEST_ENTITIES = 4  # where an entity has several pages: on a site that is no directory, like pages are not its like


def learn_sites(database: Database, run_id: str | None = None) -> bool:
    """Learns the sites that have changed and analyses their pages again.

    Returns whether some site was redesigned and had all its slots found again. Sites with the user's examples go first,
    because the labels that they show beside each attribute are then looked for on the other sites. The crawl
    `run_id` then counts the pages that it fetched by their new kinds.
    """
    with database.read() as connection:
        inputs, known = _inputs(connection, database.ontology), stored.learned_groups(connection, database.ontology)
    redesigned = False
    for key in sorted(inputs.keys() | known.keys(), key=lambda key: (not inputs[key].user_examples, key)):
        before = known.get(key, Learned([], "new"))
        known_labels = _known_labels(
            {other: each for other, each in known.items() if other[0] == key[0] and inputs[other].user_examples}
        )
        own = replace(inputs[key], known_labels={} if inputs[key].user_examples else known_labels)
        try:
            known[key], lost = _update(database, key, own, before, run_id)
            redesigned |= lost
        except UserError:
            raise
        except Exception as error:  # one odd site must not cost a crawl its end
            logger.warning("%s cannot be learned, and stays as it was: %.200r", key[1], error)
            logger.debug("The fault", exc_info=True)
    return redesigned


def _update(
    database: Database, key: Key, inputs: SiteInputs, before: Learned, run_id: str | None
) -> tuple[Learned, bool]:
    page_class, site = database.ontology.classes[key[0]], key[1]
    with database.read() as connection:
        rows = stored.pages_of(connection, site)
        state = fingerprint([database.ontology.fingerprint, repr(inputs), *(each.digest for each in rows)])
        if state == before.fingerprint:
            return before, False
        versions = lru_cache(maxsize=64)(partial(stored.versions_of, connection))
        pages = SitePages(database.ontology, site, _members(page_class, rows), versions)
        answers = [url for url in pages.urls if url.startswith(tuple(inputs.answers)) and url not in inputs.seeds]
        is_worth_it = inputs.seeds or len(pages.urls) >= FEWEST_PAGES or is_open(page_class)
        learner = SiteLearner(page_class, pages, replace(inputs, answers=answers, before=before.groups))
        groups = learner.groups() if is_worth_it and pages.urls else []
        lost = {name for group in before.groups for name in lost_attributes(group, pages)}
        still_lost = lost and lost.difference(*(found_attributes(each, pages) for each in groups))
    if lost:
        _warn_of_redesign(key, lost, still_lost)
    if outdated := _outdated(before, groups, rows):
        with database.write() as connection:
            stored.save_groups(connection, key, Learned(groups, ""))
        _analyse_again(database, outdated, run_id)
    with database.write() as connection:
        stored.save_groups(connection, key, learned := Learned(groups, state))
    return learned, bool(lost and not still_lost)


def _analyse_again(database: Database, urls: list[str], run_id: str | None) -> None:
    before = _run_counts(database, urls, run_id) if run_id else Counter()
    reanalyse(database, urls, follow=False)
    if run_id:
        change = _run_counts(database, urls, run_id)
        change.subtract(before)
        with database.write() as connection:
            runs.add_counts(connection, run_id, change)


def _run_counts(database: Database, urls: list[str], run_id: str) -> Counter[str]:
    """What those of the pages that the crawl has visited add to its counts of kinds and classes."""
    with database.read() as connection:
        start = runs.find_run(connection, run_id).started_at
        rows = [row for row in page_rows(connection, map(request_id, urls)).values() if not row.failures]
    visited = [row for row in rows if row.last_checked >= start]
    classes = Counter(f"class/{row.page_class}" for row in visited if row.kind == Kind.CONTENT)
    return classes + Counter(f"kind/{row.kind}" for row in visited)


def _members(page_class: PageClass, rows: list[StoredPage]) -> list[str]:
    if not page_class.node.one("wc:hasSite"):
        return [each.url for each in rows]
    main = [each.url for each in rows if (each.kind, each.page_class) == (Kind.CONTENT, page_class.name)]
    return main if len(main) >= FEWEST_ENTITIES else []


def _outdated(before: Learned, groups: list[Group], rows: list[StoredPage]) -> list[str]:
    """The URLs to analyse again with the new groups. If only the membership changed, they are just those pages."""

    def without_members(own: list[Group]) -> list[Group]:
        return [replace(each, lists=frozenset(), listed=frozenset(), example="") for each in own]

    def members(own: list[Group]) -> set[str]:
        return {url for each in own for url in each.lists | each.listed}

    if not before.fingerprint or without_members(before.groups) != without_members(groups):
        return [each.url for each in rows]
    changed = members(before.groups) ^ members(groups)
    return [each.url for each in rows if address(each.url) in changed]


def _warn_of_redesign(key: Key, lost: set[str], still_lost: set[str]) -> None:
    again = f" Found again: {', '.join(sorted(lost - still_lost))}." if lost - still_lost else ""
    missing = f" Not found: {', '.join(sorted(still_lost))}; `webclass label` teaches the new design." * bool(
        still_lost
    )
    logger.warning("%s has changed the design of its %s pages.%s%s", key[1], key[0], again, missing)


def _known_labels(taught: Mapping[Key, Learned]) -> dict[str, list[str]]:
    """By attribute, the labels beside which the user's example values were found."""
    names = defaultdict(set)
    for wrapper in (each for learned in taught.values() for group in learned.groups for each in group.wrappers):
        if wrapper.evidence == TAUGHT and wrapper.called:
            names[wrapper.attribute].add(wrapper.called)
    return {attribute: sorted(own) for attribute, own in sorted(names.items())}


def _inputs(connection: Connection, ontology: Ontology) -> dict[Key, SiteInputs]:
    inputs: dict[Key, SiteInputs] = defaultdict(SiteInputs)
    taking_lists = [name for name, each in ontology.classes.items() if is_open(each)]
    for seed, classes in sorted(stored.seeds_of(connection, taking_lists).items()) if taking_lists else ():
        for name in classes.intersection(taking_lists):
            own = inputs[name, site_of(seed)]
            own.seeds.append(seed)
            own.shared |= len(classes) > 1
            for action, results in sorted(stored.forms_serving(connection, name, seed, USEFUL).items()):
                own.answers.append(action.partition("?")[0])
                own.results += sorted(results)
    for name, user_example in _user_examples(connection, ontology):
        inputs[name, site_of(user_example.url)].user_examples.append(user_example)
    return inputs


def _user_examples(connection: Connection, ontology: Ontology) -> Iterator[tuple[str, UserExample]]:
    """An example for each labelled page and corrected row, with its class. A correction overrides a label.

    Classes with editions are left out, since similar pages of their sites are not further entities.
    """
    classes = {name: each for name, each in ontology.classes.items() if not each.node.all("wc:editionFrom")}
    values: dict[tuple[str, str, str], dict[str, list[Any]]] = defaultdict(dict)
    for label in all_labels(connection):
        if (page_class := classes.get(label.page_class or "")) and label.kind in (Kind.CONTENT, Kind.LIST):
            for name in label.values.keys() & page_class.attributes.keys():
                values[page_class.name, final_url(connection, label.url), ""][name] = label.values[name]
    for page_class in classes.values():
        for _, entity in corrections_of(connection, ontology, page_class.name, page_class.attributes):
            cells = {name: [each.value for each in entity.values.get(name, ())] for name in page_class.attributes}
            names = [str(each) for attribute in page_class.likely_name for each in cells[attribute.name]]
            if url := entity.url or next((each for each in entity.sources if each.startswith("http")), None):
                taught = {name: cells[name] for name in entity.corrected if name in cells}
                values[page_class.name, url, "" if entity.url else "".join(names[:1])] |= taught
    for (name, url, record), given in sorted(values.items()):
        yield name, UserExample(url, dict(sorted(given.items())), record)

"""The user's word on rows. Each function takes an entity's id, an earlier id, or the address of a page of its own."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.knowledge import Attribute, Ontology
from webclass.resolve.corrections import Action, Correction, Corrections, anchors, bare_name, traces
from webclass.resolve.engine import resolve
from webclass.resolve.entities import Citation, Entity
from webclass.resolve.hashing import hashed, page_id, shown_id
from webclass.resolve.identity import MAIN_PAGE, identities
from webclass.resolve.intake import Event, News
from webclass.resolve.subjects import Subject, site_subject_id
from webclass.resolve.typed import typed_values
from webclass.sites.profiles import Profile, key
from webclass.store.database.database import Database
from webclass.store.database.schema import storable
from webclass.store.entities.entities import current_id, entities_at
from webclass.store.entities.ontology_changes import require_whole_ontology
from webclass.store.entities.resolution import resolve_pending
from webclass.store.entities.rows import write_rows
from webclass.store.entities.shelf import StoredShelf
from webclass.store.pages.withdrawals import erase_pages
from webclass.store.search.index import keep_texts
from webclass.store.tables.entities import aliases, history
from webclass.urls import address


def correct(database: Database, entity: str, attribute: str, values: Sequence[str]) -> str:
    """Sets an attribute, whatever pages say from now on. No values empty it. Returns the entity's id."""
    with _session(database) as session:
        found = session.find(entity)
        known = session.attribute(found, attribute)
        lead = session.subjects(found)[0]
        typed = typed_values(known, values)
        session.retract(found, known)
        session.add(Action.SET, anchors(lead, lead.edition), attribute=known.name, values=typed)
        return session.finish(found.subjects)


def uncorrect(database: Database, entity: str, attribute: str) -> str:
    """Lets the pages decide again."""
    with _session(database) as session:
        found = session.find(entity)
        if not session.retract(found, session.attribute(found, attribute)):
            raise UserError(f"{attribute} of {entity} has no correction")
        return session.finish(found.subjects)


def merge(database: Database, entities: Sequence[str]) -> str:
    """Makes one row of several. Returns its id."""
    with _session(database) as session:
        found = {each.id: each for each in map(session.find, entities)}.values()
        if len(found) < 2:
            raise UserError(f"{' and '.join(entities)}: a merge needs two different rows")
        if len(classes := sorted({each.page_class for each in found})) > 1:
            raise UserError(f"rows of different classes cannot be merged: {' and '.join(classes)}")
        leads = [session.subjects(each)[0] for each in found]
        session.add(Action.MERGE, [anchor for lead in leads for anchor in anchors(lead, lead.edition)])
        return session.finish([lead.id for lead in leads])


def split(database: Database, entity: str, urls: Sequence[str]) -> str:
    """Moves what some of an entity's sources say to a row of its own. Returns that row's id."""
    with _session(database) as session:
        found = session.find(entity)
        subjects = session.subjects(found)
        leaving, pages = session.speaking_at(subjects, urls)
        staying = [each for each in subjects if each not in leaving]
        if not staying:
            raise UserError(f"nothing of {entity} would stay: name only the sources that are of another entity")
        new = [site_subject_id(page.id, page.edition) for page in pages]
        others = {*new, *(anchor for each in leaving for anchor in anchors(each, each.edition, MAIN_PAGE))}
        for correction in session.corrections.on(Action.MERGE, leaving):
            gone = {anchor for each in leaving for anchor in anchors(each, each.edition)}
            session.shelf.put(
                Correction, {correction.id: replace(correction, anchors=sorted(set(correction.anchors) - gone))}
            )
        kept = {anchor for each in staying for anchor in anchors(each, each.edition, MAIN_PAGE)} - others
        session.add(Action.SPLIT, sorted(kept), others=sorted(others), pages=[page.id for page in pages])
        if len(leaving) + len(new) > 1:
            session.add(Action.MERGE, sorted(others))
        again = [*new, *(each.id for each in (*leaving, *staying))]
        return session.finish(again, [News(page.id, Event.RULED) for page in pages])


def delete(database: Database, entity: str) -> None:
    """Removes a row, its history, its own pages and its place in others' lists. No later crawl brings them back."""
    with _session(database) as session:
        found = session.find(entity)
        subjects, identity = session.subjects(found), identities(database.ontology)[found.page_class]
        known = {each for subject in subjects for each in (*traces(subject, identity), bare_name(subject, identity))}
        session.shelf.put(
            Correction, {correction.id: None for correction in session.corrections.on(Action.SET, subjects)}
        )
        session.add(Action.DELETE, sorted(known))
        sites = [each for each in subjects if each.url]
        if found.edition:  # its addresses may show other editions
            keep_texts(session.connection, [(url, None, "") for each in sites for url, _, _ in each.pages])
        else:
            session.erase(sites)
        session.apply(found.subjects)
        number = shown_id(found.id)
        earlier = session.connection.scalars(sa.select(aliases.c.id).where(aliases.c.entity_id == number))
        for each in [number, *earlier]:
            named = sa.or_(history.c.entity_id == each, history.c.old.contains(each), history.c.new.contains(each))
            session.connection.execute(history.delete().where(history.c.event == "changed", named))
    resolve_pending(database)


@contextmanager
def _session(database: Database) -> Iterator["_Session"]:
    require_whole_ontology(database)
    with database.write() as connection:
        yield _Session(connection, database.ontology)


class _Session:
    def __init__(self, connection: sa.Connection, ontology: Ontology) -> None:
        self.connection = connection
        self.shelf = StoredShelf(connection)
        self.corrections = Corrections(self.shelf, identities(ontology))
        self._ontology = ontology
        self._number = max((correction.number for correction in self.corrections.all), default=0)

    def find(self, name: str) -> Entity:
        number = current_id(self.connection, storable(name).strip().lower())
        url = name if "://" in name else f"https://{name}"
        ids = [number] if number else entities_at(self.connection, self._ontology, url)
        if len(ids) > 1:
            raise UserError(f"{name} is a page of several rows; give one's id: {', '.join(ids)}")
        if not ids:
            raise UserError(f"there is no entity with the id or address {name}")
        (found,) = self.shelf.get(Entity, [int(ids[0], 16)]).values()
        self._ontology.page_class(found.page_class)
        return found

    def subjects(self, entity: Entity) -> list[Subject]:
        return list(self.shelf.get(Subject, entity.subjects).values())

    def attribute(self, entity: Entity, name: str) -> Attribute:
        attributes: Mapping[str, Attribute] = self._ontology.classes[entity.page_class].attributes
        if name.lower() not in attributes:
            raise UserError(f"{entity.page_class} has no attribute {name!r}; it has {', '.join(attributes)}")
        return attributes[name.lower()]

    def speaking_at(self, subjects: list[Subject], urls: Sequence[str]) -> tuple[list[Subject], list[Profile]]:
        """The subjects that speak from these addresses, and the auxiliary pages among the addresses."""
        cited = self.shelf.find(Citation, [each.id for each in subjects])
        speaking: dict[int, Subject] = {}
        auxiliary = set()
        for url in urls:
            at = address(url)
            own = [each for each in subjects if each.pages and address(each.pages[0][0]) == at]
            own += [each for each in subjects if any(address(one.source or "") == at for one in cited.get(each.id, ()))]
            sites = [each for each in subjects if any(address(page) == at for page, _, _ in each.pages[1:])]
            if not own and not sites:
                raise UserError(f"{url} is not among the entity's sources")
            speaking |= {each.id: each for each in own}
            auxiliary |= {(at, each.id) for each in sites}
        pages = self.shelf.find_all(Profile, {key("at", at) for at, site in auxiliary if site not in speaking}, 1)
        return list(speaking.values()), pages

    def add(self, action: Action, held: list[int], **details: Any) -> None:
        self._number += 1
        correction = Correction(hashed("ruling", self._number), self._number, action.value, held, **details)
        self.shelf.put(Correction, {correction.id: correction})

    def retract(self, entity: Entity, attribute: Attribute) -> bool:
        made = self.corrections.on(Action.SET, self.subjects(entity))
        dropped = {correction.id: None for correction in made if correction.attribute == attribute.name}
        self.shelf.put(Correction, dropped)
        return bool(dropped)

    def erase(self, sites: list[Subject]) -> None:
        """Drops their pages. Each leaves its name and keys behind, for later mentions to join and be deleted with."""
        homes = [page_id(each.url) for each in sites if each.url]
        others = self.shelf.find_all(Profile, [key("site", each) for each in homes])
        erase_pages(self.connection, [page.url for page in (*self.shelf.get(Profile, homes).values(), *others)])
        markers = [replace(each, id=hashed("deleted", each.id), entity=0) for each in sites]
        self.shelf.put(Subject, {each.id: each for each in markers})

    def apply(self, subjects: Sequence[int], news: Sequence[News] = ()) -> None:
        outcome = resolve(self.shelf, self._ontology, news, subjects)
        self.shelf.save()
        write_rows(self.connection, self._ontology, replace(outcome, revised=True), time.time())

    def finish(self, subjects: Sequence[int], news: Sequence[News] = ()) -> str:
        """Applies the corrections, and gives the id of the first subject's entity."""
        self.apply(subjects, news)
        if not (first := self.shelf.get(Subject, subjects[:1]).get(subjects[0])):
            raise UserError("that page says too little to be a row of its own")
        return shown_id(first.entity)

"""Corrections of values and rows. An entity is given by its id, an earlier id, or the address of a page of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from webclass.errors import UserError
from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.resolve.correcting.items import Edit
from webclass.resolve.correcting.requests import ValueCorrection, item_edits, setting, version_of, without
from webclass.resolve.corrections import Action, anchors, bare_name, deletion_keys
from webclass.resolve.display import titles_of
from webclass.resolve.entities import Entity, MentionSource
from webclass.resolve.hashing import hashed, page_id, shown_id
from webclass.resolve.identity import MAIN_PAGE, identities
from webclass.resolve.subjects import Subject, site_subject_id, sources_of
from webclass.resolve.updates import PageEvent, PageUpdate
from webclass.sites.profiles import Profile, key
from webclass.store.curation.erasure import Erasure
from webclass.store.curation.session import Session, correcting
from webclass.store.database.database import Database
from webclass.store.entities.entities import load_entities
from webclass.store.entities.resolution import resolve_pending
from webclass.store.entities.rows import write_rows
from webclass.store.pages.withdrawals import erase_pages
from webclass.store.tables.entities import entities as heads
from webclass.urls import address


class Outdated(UserError):
    """The value has changed since the user read it."""


def correct(
    database: Database, entity: str, attribute: str, values: Sequence[Any], round_: str = "", version: str = ""
) -> str:
    """Sets an attribute, whatever pages say from now on. No values empty it. Returns the entity's id.

    A date that is taken from a schedule changes its step, in `round_` if that is given. With a `version` from
    `correction_state`, here and below, the attribute must not have changed since.
    """
    with correcting(database) as session:
        found, page_class, known = _cell(session, entity, attribute, version)
        sources = (source for each in session.subjects(found) for source in sources_of(session.storage, each))
        claims = (claim for source in sources for claim in source.claims if claim.attribute == known.name)
        request = setting(database.ontology, page_class, known, found.values, values, round_, claims)
        return _store(session, found, request)


def edit_items(database: Database, entity: str, attribute: str, edits: Sequence[Edit], version: str = "") -> str:
    """Adds, changes and removes single values of a list or steps of a schedule. Returns the entity's id."""
    with correcting(database) as session:
        found, page_class, known = _cell(session, entity, attribute, version)
        return _store(session, found, item_edits(database.ontology, page_class, known, found.values, edits))


def uncorrect(database: Database, entity: str, attribute: str, version: str = "") -> str:
    """Lets the pages decide an attribute again. Returns the entity's id."""
    with correcting(database) as session:
        found, page_class, known = _cell(session, entity, attribute, version)
        made = session.corrections.on(Action.SET, session.subjects(found))
        kept = [rest for each in made if (rest := without(page_class, each, known))]
        if kept == made and known.name in found.corrected:
            raise UserError(f"{known.name} of {entity} follows a correction of its schedule: undo that one")
        if kept == made:
            raise UserError(f"{known.name} of {entity} has no correction")
        session.drop(made)
        for each in kept:
            session.put(each)
        return session.finish(found.subjects)


def merge(database: Database, entities: Sequence[str]) -> str:
    """Makes one row of several. Returns its id."""
    with correcting(database) as session:
        found = _distinct(session, entities)
        main_subjects = [session.subjects(each)[0] for each in found]
        held = [anchor for main_subject in main_subjects for anchor in anchors(main_subject, main_subject.edition)]
        session.add(
            Action.MERGE,
            held,
            subjects=[main_subject.id for main_subject in main_subjects],
            rows=[_row(session, each) for each in found],
        )
        return session.finish([main_subject.id for main_subject in main_subjects])


def keep_apart(database: Database, entity: str, other: str) -> str:
    """Records that two rows are of different entities, so that no crawl joins them. Returns the first one's id."""
    with correcting(database) as session:
        main_subjects = [session.subjects(each)[0] for each in _distinct(session, [entity, other])]
        one, two = (anchors(main_subject, main_subject.edition, MAIN_PAGE) for main_subject in main_subjects)
        session.add(
            Action.SPLIT,
            one,
            others=[each for each in two if each not in one],
            subjects=[main_subject.id for main_subject in main_subjects],
        )
        return session.finish([main_subject.id for main_subject in main_subjects])


def remove(database: Database, entity: str) -> None:
    """Takes a row out of the tables and of others' lists until `undo`. Unlike `delete`, it erases nothing."""
    with correcting(database) as session:
        found = session.find(entity)
        (exported,) = load_entities(session.connection, database.ontology, [shown_id(found.id)])
        title = titles_of(database.ontology.classes[found.page_class], exported)[0]
        held = [anchor for each in session.subjects(found) for anchor in anchors(each, each.edition, MAIN_PAGE)]
        row = _row(session, found) | {"title": title, "class": found.page_class}
        session.add(Action.REMOVE, held, subjects=found.subjects, rows=[row])
        session.apply(found.subjects)


def undo(database: Database, correction: str) -> str | None:
    """Drops the correction with this id. Returns the id of a row that it was of, if there still is one."""
    with correcting(database) as session:
        made = next((each for each in session.corrections.all if shown_id(each.id) == correction), None)
        if not made or not made.subjects:
            raise UserError(f"there is no correction {correction} that can be undone")
        session.drop([made])
        holders = session.storage.find_all(Subject, [made.id, *(key for row in made.rows for key in row["keys"])])
        subjects = [*session.storage.get(Subject, made.subjects), *(each.id for each in holders)]
        outcome = session.apply(subjects)
        # A row that comes back is no new one to a calendar or a feed.
        for row in made.rows:
            stamps = {"first_id": row["first_id"], "first_seen": row["first_seen"]}
            session.connection.execute(heads.update().where(heads.c.id == row["id"]).values(stamps))
        if made.rows:
            write_rows(session.connection, session.storage, database.ontology, replace(outcome, removed={}))
        standing = (each.entity for each in session.storage.get(Subject, subjects).values() if each.entity)
        return next(map(shown_id, standing), None)


def removed_rows(database: Database) -> list[dict[str, str]]:
    """The `title` and `class` of each row that `remove` took out, newest first, and the `correction` to undo."""
    with database.read() as connection:
        made = Session(connection, database.ontology).corrections.all
    return [
        {"title": each.rows[0]["title"], "class": each.rows[0]["class"], "correction": shown_id(each.id)}
        for each in reversed(made)
        if each.action == Action.REMOVE
    ]


def correction_state(connection: sa.Connection, ontology: Ontology, entity: str) -> dict[str, Any]:
    """An entity's `corrected` attributes, the `versions` of all, and the ids of the user's `merges` that made it."""
    session = Session(connection, ontology)
    found = session.find(entity)
    page_class = ontology.classes[found.page_class]
    merges = [each for one in session.subjects(found) for each in session.corrections.on(Action.MERGE, [one])]
    # After a split, a merge may have only one of its sides left.
    joining = {each.number: each.id for each in merges if each.rows and merges.count(each) > 1}
    return {
        "corrected": found.corrected,
        "versions": {name: version_of(page_class, name, found.values) for name in page_class.attributes},
        "merges": [shown_id(joining[number]) for number in sorted(joining)],
    }


def split(database: Database, entity: str, urls: Sequence[str]) -> str:
    """Moves what some of an entity's sources say to a row of its own. Returns that row's id."""
    with correcting(database) as session:
        found = session.find(entity)
        subjects = session.subjects(found)
        leaving, pages = _speaking_at(session, subjects, urls)
        staying = [each for each in subjects if each not in leaving]
        if not staying:
            raise UserError(f"nothing of {entity} would stay: name only the sources that are of another entity")
        new = [site_subject_id(page.id, page.edition) for page in pages]
        others = {*new, *(anchor for each in leaving for anchor in anchors(each, each.edition, MAIN_PAGE))}
        for correction in session.corrections.on(Action.MERGE, leaving):
            gone = {anchor for each in leaving for anchor in anchors(each, each.edition)}
            session.put(replace(correction, anchors=sorted(set(correction.anchors) - gone)))
        kept = {anchor for each in staying for anchor in anchors(each, each.edition, MAIN_PAGE)} - others
        session.add(Action.SPLIT, sorted(kept), others=sorted(others), pages=[page.id for page in pages])
        if len(leaving) + len(new) > 1:
            session.add(Action.MERGE, sorted(others))
        again = [*new, *(each.id for each in (*leaving, *staying))]
        return session.finish(again, [PageUpdate(page.id, PageEvent.SPLIT_OFF) for page in pages])


def delete(database: Database, entity: str) -> None:
    """Removes a row, its history, its own pages and its place in others' lists. No later crawl brings them back."""
    with correcting(database) as session:
        found = session.find(entity)
        subjects, identity = session.subjects(found), identities(database.ontology)[found.page_class]
        known = {
            each for subject in subjects for each in (*deletion_keys(subject, identity), bare_name(subject, identity))
        }
        left, erased = Erasure(session, found), []
        session.drop(session.corrections.on(Action.SET, subjects))
        session.add(Action.DELETE, sorted(known))
        sites = [each for each in subjects if each.url]
        if not found.edition:  # whose addresses may show other editions
            erased = _erase(session, sites)
        session.apply(found.subjects)
        left.erase(erased)
    resolve_pending(database)


def _cell(session: Session, entity: str, name: str, version: str) -> tuple[Entity, PageClass, Attribute]:
    found = session.find(entity)
    page_class = session.ontology.classes[found.page_class]
    if not (attribute := page_class.attributes.get(name.lower())):
        raise UserError(f"{page_class.name} has no attribute {name!r}; it has {', '.join(page_class.attributes)}")
    if version and version != version_of(page_class, attribute.name, found.values):
        raise Outdated(f"{attribute.name} has changed since you read it, so nothing was saved")
    return found, page_class, attribute


def _store(session: Session, entity: Entity, request: ValueCorrection) -> str:
    main_subject = session.subjects(entity)[0]
    session.add(
        Action.SET, anchors(main_subject, main_subject.edition), subjects=[main_subject.id], **request._asdict()
    )
    return session.finish(entity.subjects)


def _distinct(session: Session, names: Sequence[str]) -> list[Entity]:
    found = list({each.id: each for each in map(session.find, names)}.values())
    if len(found) < 2:
        raise UserError(f"{' and '.join(names)}: this needs two different rows")
    if len(classes := sorted({each.page_class for each in found})) > 1:
        raise UserError(f"these are rows of different classes: {' and '.join(classes)}")
    return found


def _row(session: Session, entity: Entity) -> dict[str, Any]:
    number = shown_id(entity.id)
    head = session.connection.execute(sa.select(heads).where(heads.c.id == number)).one()
    return {"id": number, "first_id": head.first_id, "first_seen": head.first_seen, "keys": entity.keys}


def _speaking_at(session: Session, subjects: list[Subject], urls: Sequence[str]) -> tuple[list[Subject], list[Profile]]:
    """The subjects that speak from these addresses, and the auxiliary pages among the addresses."""
    cited = session.storage.find(MentionSource, [each.id for each in subjects])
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
    pages = session.storage.find_all(Profile, {key("at", at) for at, site in auxiliary if site not in speaking}, 1)
    return list(speaking.values()), pages


def _erase(session: Session, sites: list[Subject]) -> list[str]:
    """Drops and returns their pages. Each site leaves its name and keys, for later mentions to be deleted by."""
    homes = [page_id(each.url) for each in sites if each.url]
    others = session.storage.find_all(Profile, [key("site", each) for each in homes])
    urls = [page.url for page in (*session.storage.get(Profile, homes).values(), *others)]
    erase_pages(session.connection, urls)
    markers = [replace(each, id=hashed("deleted", each.id), entity=0) for each in sites]
    session.storage.put(Subject, {each.id: each for each in markers})
    return urls

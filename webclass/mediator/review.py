"""Finds what the user should review: deadlines that may be wrong, and rows that may be duplicates."""

from datetime import timedelta
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from webclass.knowledge import Attribute, Ontology, PageClass
from webclass.mediator.api import Mediator
from webclass.reading.folding import words
from webclass.resolve.clock import Present
from webclass.resolve.display import listed
from webclass.resolve.identity import AttributeIdentity, identities, text_of
from webclass.resolve.moments import Moment, dating_attributes, deadlines_of, rounds_of
from webclass.store import Connection, Database
from webclass.store.curation.corrections import correction_state
from webclass.store.curation.duplicates import namesakes, undecided
from webclass.store.curation.uncertain import SURE, uncertain_dates
from webclass.store.entities.entities import Exported, disputes, evidence, load_entities, load_with_classes

DAYS_STILL_OPEN = 2  # a day that has passed here may last in a zone to the west
ROWS_PER_DEADLINE = 3  # some turn out to be closed, cancelled or settled
ROWS_COMPARED = 100
WORDS_SEARCHED = 12
LEAST_LIKENESS = 85  # of 100


class UncertainDeadline(NamedTuple):
    page_class: PageClass
    entity: Exported
    attribute: Attribute
    candidates: list[dict[str, Any]]  # as evidence; the value in the table, if there is one, comes first
    round: str | None  # that they are dates of
    soonest: Moment  # of the candidates that are still ahead
    version: str


def uncertain_deadlines(database: Database, now: Present, limit: int) -> list[UncertainDeadline]:
    """The open entities whose deadline is unsure or disputed, and not yet corrected, the soonest first."""
    ontology, since, uncertain = database.ontology, str(now.day - timedelta(DAYS_STILL_OPEN)), []
    with database.read() as connection:
        for page_class in ontology.classes.values():
            deadlines = deadlines_of(page_class)
            for attribute in (
                each for each in listed(page_class, "wc:openUntil") or deadlines[:1] if each in deadlines
            ):
                ids = uncertain_dates(connection, page_class.name, attribute.name, since, limit * ROWS_PER_DEADLINE)
                found = load_entities(connection, ontology, ids)
                uncertain += [
                    _uncertain_deadline(connection, ontology, page_class, each, attribute, now) for each in found
                ]
    return sorted(filter(None, uncertain), key=lambda each: (each.soonest.closes, each.entity["id"]))[:limit]


def _uncertain_deadline(
    connection: Connection,
    ontology: Ontology,
    page_class: PageClass,
    entity: Exported,
    attribute: Attribute,
    now: Present,
) -> UncertainDeadline | None:
    name = attribute.name
    rounds = {each.date: each.round for each in rounds_of(page_class, attribute, entity) if not each.track}
    stated = [*evidence(connection, ontology, entity["id"]), *disputed_values(connection, entity["id"])]
    candidates: dict[str, dict[str, Any]] = {}
    for each in (each for each in stated if each["attribute"] == name):
        is_other_round = each["value"] in rounds and entity[name] not in (None, each["value"])
        if not is_other_round:
            candidates.setdefault(each["value"], each)
    undated = entity | dict.fromkeys(dating_attributes(page_class))  # a rival has not the table's hour
    steps = (
        step
        for day in candidates
        for step in rounds_of(page_class, attribute, entity if day == entity[name] else undated | {name: day})
        if step.date == day and step.is_ahead(now)
    )
    soonest = min(steps, key=lambda step: step.closes, default=None)
    is_sure = entity[name] and len(candidates) == 1 and candidates[entity[name]]["confidence"] >= SURE
    if not soonest or is_sure:
        return None
    state = correction_state(connection, ontology, entity["id"])
    if name in state["corrected"]:
        return None
    round_, version = rounds.get(entity[name]), state["versions"][name]
    return UncertainDeadline(page_class, entity, attribute, list(candidates.values()), round_, soonest, version)


def disputed_values(connection: Connection, entity_id: str) -> list[dict[str, Any]]:
    """The competing values of an entity's cells, in the same shape as its evidence."""
    rows = disputes(connection, [entity_id])
    return [{str(name): value for name, value in row.items() if name != "entity_id"} for row in rows]


def duplicate_pairs(database: Database, limit: int) -> list[tuple[PageClass, Exported, Exported]]:
    """Pairs of rows with the same name that the user has neither merged nor kept apart, each after its class."""
    ontology = database.ontology
    with database.read() as connection:
        pairs = [load_with_classes(connection, ontology, pair) for pair in namesakes(connection, ontology, limit)]
    return [(page_class, one, other) for (page_class, one), (_, other) in pairs]


def duplicates_of(mediator: Mediator, page_class: PageClass, entity: Exported, limit: int) -> list[Exported]:
    """The rows of the class whose names may be spellings of this one's, the likeliest first."""
    identity = identities(mediator.ontology)[page_class.name]
    names = {each: text_of(entity[each.name]) for each in identity.naming if entity.get(each.name)}
    telling = [word for name in names.values() for word in identity.spellings.telling(name) or words(name).split()]
    if not telling:
        return []

    def is_alike(other: Exported) -> bool:
        theirs = [text_of(other[each.name]) for each in identity.naming if other.get(each.name)]
        forms = identity.spellings.forms
        return any(
            set(forms[each.node.read(AttributeIdentity).compared](name))
            & set(forms[each.node.read(AttributeIdentity).compared](their))
            or fuzz.token_sort_ratio(words(name), words(their)) >= LEAST_LIKENESS
            for each, name in names.items()
            for their in theirs
        )

    query = " OR ".join(f'"{word}"' for word in list(dict.fromkeys(telling))[:WORDS_SEARCHED])
    found = mediator.search(query, page_class.name, limit=ROWS_COMPARED, mend_spelling=False)
    others = {(entity["id"], each["id"]): each for each in found if is_alike(each)}
    with mediator.database.read() as connection:
        open_pairs = set(undecided(connection, mediator.ontology, list(others)))
    return [each for pair, each in others.items() if pair in open_pairs][:limit]

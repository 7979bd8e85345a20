"""What most needs the user's eye: deadlines that may be wrong, and rows that may be duplicates."""

from collections.abc import Sequence
from typing import Any

from rapidfuzz import fuzz

from webclass.knowledge import PageClass
from webclass.mediator.api import Mediator
from webclass.reading.folding import words
from webclass.resolve.identity import Options, identities, text_of
from webclass.store import Database
from webclass.store.curation.duplicates import namesakes, undecided
from webclass.store.entities.entities import class_of, load_entities

Entity = dict[str, Any]
ROWS_COMPARED = 100
WORDS_SEARCHED = 12
LEAST_LIKENESS = 85  # of 100


def duplicate_pairs(database: Database, limit: int) -> list[tuple[PageClass, Entity, Entity]]:
    ontology = database.ontology
    with database.read() as connection:
        pairs = namesakes(connection, ontology, limit)
        classes = class_of(connection, [one for one, _ in pairs])
        loaded = [load_entities(connection, ontology, pair) for pair in pairs]
    return [(ontology.classes[classes[one["id"]]], one, other) for one, other in loaded]


def duplicates_of(mediator: Mediator, page_class: PageClass, entity: Entity, limit: int) -> list[Entity]:
    """The rows of the class whose names may be spellings of this one's, the likeliest first."""
    identity = identities(mediator.ontology)[page_class.name]
    names = {each: text_of(entity[each.name]) for each in identity.naming if entity.get(each.name)}
    telling = [word for name in names.values() for word in identity.spellings.telling(name) or words(name).split()]
    if not telling:
        return []

    def is_alike(other: Entity) -> bool:
        theirs = [text_of(other[each.name]) for each in identity.naming if other.get(each.name)]
        forms = identity.spellings.forms
        return any(
            set(forms[each.node.read(Options).compared](name)) & set(forms[each.node.read(Options).compared](their))
            or fuzz.token_sort_ratio(words(name), words(their)) >= LEAST_LIKENESS
            for each, name in names.items()
            for their in theirs
        )

    query = " OR ".join(f'"{word}"' for word in list(dict.fromkeys(telling))[:WORDS_SEARCHED])
    found = mediator.search(query, page_class.name, limit=ROWS_COMPARED, mend_spelling=False)
    return _undecided(mediator.database, entity, list(filter(is_alike, found)))[:limit]


def _undecided(database: Database, entity: Entity, others: Sequence[Entity]) -> list[Entity]:
    with database.read() as connection:
        pairs = set(undecided(connection, database.ontology, [(entity["id"], each["id"]) for each in others]))
    return [each for each in others if (entity["id"], each["id"]) in pairs]

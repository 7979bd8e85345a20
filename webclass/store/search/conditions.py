"""What can be asked of the index, and how values are spelled in it."""

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from webclass.knowledge import Datatype
from webclass.reading.folding import words

KEY_LENGTH = 200
LAST = "\U0010ffff"  # sorts after every key that begins with the same characters
UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff])")  # scripts in which each character is searched as a word
ROUNDS = "rounds"  # "cfp.deadline.rounds" holds the other rounds and tracks of "cfp.deadline"
LINK = "@id"  # "cfp.committee.@id" holds the ids of the entities in "cfp.committee"
GRADE = re.compile(r"(?<=\w)[*+#]+$")  # tells the rank A* from A, and C++ from C
STAMPS = ("first_seen", "changed_at")


class Condition:
    """What an entity must meet to be found."""


Kind = TypeVar("Kind", bound=Condition)


@dataclass(frozen=True)
class Words(Condition):
    """Words in a row, anywhere in the entity or its own pages."""

    words: tuple[str, ...]
    prefix: bool = False
    in_title: bool = False


@dataclass(frozen=True)
class Within(Condition):
    """One of the fields ("cfp.deadline") has a key with low <= key < high."""

    fields: tuple[str, ...]
    low: str = ""
    high: str = LAST


@dataclass(frozen=True)
class Among(Condition):
    fields: tuple[str, ...]
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Contains(Condition):
    """One value of the fields meets a condition that is made of Words, with no Not."""

    fields: tuple[str, ...]
    words: Condition


@dataclass(frozen=True)
class NamedBy(Condition):
    """The entity is a value of the relation ("cfp.committee") in one that meets the condition."""

    field: str
    other: Condition


@dataclass(frozen=True)
class Naming(Condition):
    """One of the values of the entity's relation meets the condition."""

    field: str
    other: Condition


@dataclass(frozen=True)
class Evidence:
    """Counts for an entity that meets `source` or, with a field, once for each such entity that names it there."""

    source: Condition
    weight: float
    label: str = ""
    field: str = ""
    is_one_of_many: bool = False  # whether it counts less in a source with many topics


@dataclass(frozen=True)
class Topic(Condition):
    """There is evidence for the entity, which also ranks it. Evidence counts less the further it lies before `year`."""

    evidence: tuple[Evidence, ...]
    year: int


@dataclass(frozen=True)
class StepAhead(Condition):
    """A step of one of the fields, or of any, is still ahead at the minute `since` and is dated `last_day` at most."""

    since: str
    fields: tuple[str, ...] = ()
    last_day: str = LAST
    due_only: bool = False


@dataclass(frozen=True)
class Passed(Condition):
    """A step of one of the fields closed before this minute."""

    fields: tuple[str, ...]
    minute: str


@dataclass(frozen=True)
class Stamped(Condition):
    stamp: str  # one of STAMPS
    low: str
    high: str


@dataclass(frozen=True)
class OfClass(Condition):
    page_class: str
    subclasses: tuple[str, ...] = ()  # none: any


@dataclass(frozen=True)
class OnSite(Condition):
    host: str


@dataclass(frozen=True)
class InAddress(Condition):
    text: str


@dataclass(frozen=True)
class NotBare(Condition):
    """The entity has a page, a link or a value beside its name, or one of the relations ("cfp.committee") names it."""

    fields: tuple[str, ...]


@dataclass(frozen=True)
class Not(Condition):
    part: Condition


@dataclass(frozen=True)
class AllOf(Condition):
    parts: tuple[Condition, ...]


@dataclass(frozen=True)
class AnyOf(Condition):
    parts: tuple[Condition, ...]


EVERYTHING, NOTHING = AllOf(()), AnyOf(())


def all_of(*parts: Condition) -> Condition:
    flat = tuple(dict.fromkeys(each for part in parts for each in conjuncts(part)))
    return flat[0] if len(flat) == 1 else AllOf(flat)


def any_of(*parts: Condition) -> Condition:
    flat = tuple(dict.fromkeys(each for part in parts for each in (part.parts if isinstance(part, AnyOf) else [part])))
    return flat[0] if len(flat) == 1 else AnyOf(flat)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, AllOf) else (condition,)


def wanted(condition: Condition, kind: type[Kind]) -> list[Kind]:
    """Its parts of one kind, other than those that are negated or asked of a related entity."""
    if isinstance(condition, AllOf | AnyOf):
        return [each for part in condition.parts for each in wanted(part, kind)]
    return [condition] if isinstance(condition, kind) else []


def map_words(text: Condition, change: Callable[[Words], Condition]) -> Condition:
    """The same condition, with each of its Words changed."""
    if isinstance(text, AllOf | AnyOf):
        return type(text)(tuple(map_words(part, change) for part in text.parts))
    return change(text) if isinstance(text, Words) else text


def searchable(text: str) -> str:
    """The text as the index holds it. It is folded in Python, so that both databases see the same words."""
    folded = words(text)
    return folded if folded.isascii() else UNSPACED.sub(r" \1 ", folded)


def words_of(text: str) -> tuple[str, ...]:
    """
    >>> words_of("Human-Computer Interação")
    ('human', 'computer', 'interacao')
    """
    return tuple(searchable(text).split())


def minute_key(instant: datetime) -> str:
    """An instant in UTC as the index holds it: ISO 8601, to the minute."""
    return instant.replace(tzinfo=None).isoformat(timespec="minutes")


def key_of(value: Any, datatype: Datatype) -> str:
    """Text that sorts as the value does.

    >>> sorted([10, -2.5, 9], key=lambda number: key_of(number, Datatype.NUMBER))
    [-2.5, 9, 10]
    """
    if datatype in (Datatype.INTEGER, Datatype.NUMBER):
        bits = int.from_bytes(struct.pack(">d", float(value) + 0.0), "big")
        return f"{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"
    return str(value) if datatype == Datatype.DATE else " ".join([*words_of(str(value)), *GRADE.findall(str(value))])

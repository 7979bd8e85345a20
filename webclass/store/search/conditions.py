"""What can be asked of the index, and how values are spelled in it."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from webclass.knowledge import Datatype
from webclass.reading.folding import words

KEY_LENGTH = 200
LAST = "\U0010ffff"  # sorts after every key that begins with the same characters
UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff])")  # scripts in which each character is searched as a word
ROUNDS = "rounds"  # "cfp.deadline.rounds" holds the other rounds and tracks of "cfp.deadline"
STAMPS = ("first_seen", "changed_at")


@dataclass(frozen=True)
class Words:
    """Words in a row, anywhere in the entity or its own pages."""

    words: tuple[str, ...]
    prefix: bool = False
    in_title: bool = False


@dataclass(frozen=True)
class Within:
    """One of the fields ("cfp.deadline") has a key with low <= key < high."""

    fields: tuple[str, ...]
    low: str = ""
    high: str = LAST


@dataclass(frozen=True)
class Among:
    fields: tuple[str, ...]
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Contains:
    fields: tuple[str, ...]
    words: Words


@dataclass(frozen=True)
class Steps:
    """A step of one of the fields, or of any, is still ahead at the minute `since` and is dated `last_day` at most."""

    since: str
    fields: tuple[str, ...] = ()
    last_day: str = LAST
    due_only: bool = False


@dataclass(frozen=True)
class Passed:
    """A step of one of the fields closed before this minute."""

    fields: tuple[str, ...]
    minute: str


@dataclass(frozen=True)
class Stamped:
    stamp: str  # one of STAMPS
    low: str
    high: str


@dataclass(frozen=True)
class OfClass:
    page_class: str
    subclasses: tuple[str, ...] = ()  # none: any


@dataclass(frozen=True)
class OnSite:
    host: str


@dataclass(frozen=True)
class InAddress:
    text: str


@dataclass(frozen=True)
class Not:
    part: Condition


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Condition, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Condition, ...]


Condition = (
    Words | Within | Among | Contains | Steps | Passed | Stamped | OfClass | OnSite | InAddress | Not | AllOf | AnyOf
)
EVERYTHING, NOTHING = AllOf(()), AnyOf(())


def all_of(*parts: Condition) -> Condition:
    flat = tuple(dict.fromkeys(each for part in parts for each in conjuncts(part)))
    return flat[0] if len(flat) == 1 else AllOf(flat)


def any_of(*parts: Condition) -> Condition:
    flat = tuple(dict.fromkeys(each for part in parts for each in (part.parts if isinstance(part, AnyOf) else [part])))
    return flat[0] if len(flat) == 1 else AnyOf(flat)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, AllOf) else (condition,)


def searchable(text: str) -> str:
    """Folded in Python, so that both databases see the same words."""
    folded = words(text)
    return folded if folded.isascii() else UNSPACED.sub(r" \1 ", folded)


def words_of(text: str) -> tuple[str, ...]:
    """
    >>> words_of("Human-Computer Interação")
    ('human', 'computer', 'interacao')
    """
    return tuple(searchable(text).split())


def minute_key(instant: datetime) -> str:
    """Of an instant in UTC."""
    return instant.replace(tzinfo=None).isoformat(timespec="minutes")


def key_of(value: Any, datatype: Datatype) -> str:
    """Text that sorts as the value does.

    >>> sorted([10, -2.5, 9], key=lambda number: key_of(number, Datatype.NUMBER))
    [-2.5, 9, 10]
    """
    if datatype in (Datatype.INTEGER, Datatype.NUMBER):
        bits = int.from_bytes(struct.pack(">d", float(value) + 0.0), "big")
        return f"{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"
    return str(value) if datatype == Datatype.DATE else " ".join(words_of(str(value)))

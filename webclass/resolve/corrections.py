"""The user's corrections as they are stored: of values, and merges, splits and removals of rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from webclass.resolve.hashing import hashed
from webclass.resolve.identity import LINKED, NEARBY, OTHER_PAGE, USER_MERGE, Identity
from webclass.resolve.storage import Posting, RecordStorage, StoredRecord
from webclass.resolve.subjects import Subject
from webclass.urls import site_of

ALL_CORRECTIONS = hashed("rulings")  # stored, so it keeps its spelling


class Action(StrEnum):
    SET = "correct"
    MERGE = "merge"
    SPLIT = "split"
    REMOVE = "remove"  # can be undone, as its pages stay
    DELETE = "delete"


@dataclass
class Correction(StoredRecord):
    """One change by the user. It refers to rows by `anchors`, which unlike ids survive merges and new main pages."""

    number: int  # a later correction outranks an earlier one
    action: str
    anchors: list[int]
    others: list[int] = field(default_factory=list)  # the anchors that a split sets apart
    pages: list[int] = field(default_factory=list)  # that a split takes out of their site
    attribute: str = ""
    values: list[Any] = field(default_factory=list)
    edits: list[list[Any]] = field(default_factory=list)  # of single items: each the old one and the new
    subjects: list[int] = field(default_factory=list)  # that it was made for, and that undoing it builds anew
    rows: list[dict[str, Any]] = field(default_factory=list)  # what undoing a merge or a removal needs of each row

    @property
    def replaces(self) -> bool:
        """Whether `values` take the place of all that the attribute had."""
        return bool(self.values or not self.edits)

    def postings(self) -> set[Posting]:
        return {(ALL_CORRECTIONS, self.number, self.id)}


def anchors(subject: Subject, edition: int | None, least: float = OTHER_PAGE) -> list[int]:
    """The hashes by which a correction finds this subject again: its own id and those of its pages."""
    if subject.record:  # its id tells only its place in a list, which another record may take
        site = site_of(subject.pages[0][0])
        return [hashed("record", subject.page_class, site, *subject.names[:1], subject.link, edition)]
    pages = [key for key, strength in subject.keys if subject.url and least <= strength < USER_MERGE]
    return [*filter(None, (subject.id, subject.same_as)), *(hashed(key, edition) for key in pages)]


def deletion_keys(subject: Subject, identity: Identity) -> Iterator[int]:
    """The hashes that recognise a deleted entity in later crawls: its keys with its name, or its name alone."""
    name = identity.spellings.forms["AsWords"](subject.names[0]) if subject.names else None
    yield from anchors(subject, subject.edition)
    yield from (hashed(key, name) for key, strength in subject.keys if strength >= (LINKED if subject.url else 0.1))
    if all(strength == NEARBY for _, strength in subject.keys):
        yield bare_name(subject, identity)


def bare_name(subject: Subject, identity: Identity) -> int:
    return hashed(subject.page_class, *map(identity.spellings.forms["AsWords"], subject.names[:1]))


class Corrections:
    """All the stored corrections, which are few, indexed by their anchors."""

    def __init__(self, storage: RecordStorage, identities: Mapping[str, Identity]) -> None:
        self.all = storage.find_all(Correction, [ALL_CORRECTIONS])
        self.alone = {page for correction in self.all for page in correction.pages}
        self._identities = identities
        self._anchored: dict[str, dict[int, list[Correction]]] = defaultdict(dict)
        for correction in self.all:
            for anchor in (*correction.anchors, *correction.others):
                self._anchored[correction.action].setdefault(anchor, []).append(correction)

    def on(self, action: Action, subjects: Iterable[Subject]) -> list[Correction]:
        """The corrections of one sort that refer to any of the subjects, oldest first."""
        if not (anchored := self._anchored.get(action)):
            return []
        found = {each.id: each for subject in subjects for at in _held_by(subject) for each in anchored.get(at, ())}
        return sorted(found.values(), key=lambda correction: correction.number)

    def with_merges(self, subject: Subject) -> Subject:
        """The subject with one shared key for each of the user's merges that includes it."""
        if not self.all and all(strength < USER_MERGE for _, strength in subject.keys):
            return subject
        keys = [each for each in subject.keys if each[1] < USER_MERGE]
        return replace(subject, keys=keys + [[each.id, USER_MERGE] for each in self.on(Action.MERGE, [subject])])

    def sides(self, subject: Subject) -> dict[int, bool]:
        """For each of the user's splits that involves the subject, whether it is on the side that was split off."""
        splits = self.on(Action.SPLIT, [subject])
        return {each.id: subject.id not in each.anchors and bool(_held_by(subject) & {*each.others}) for each in splits}

    def deletes(self, subjects: Collection[Subject]) -> bool:
        """Whether the user removed or deleted the row of these subjects."""
        if self.on(Action.REMOVE, subjects):
            return True
        if not (deleted := self._anchored.get(Action.DELETE)):
            return False
        return any(each in deleted for one in subjects for each in deletion_keys(one, self._identities[one.page_class]))


def _held_by(subject: Subject) -> set[int]:
    """The subject's anchors with and without its edition, since a correction may predate the edition being known."""
    return {subject.id, *anchors(subject, subject.edition), *anchors(subject, None)}

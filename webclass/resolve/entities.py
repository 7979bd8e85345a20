"""Builds an entity, with its values, from a cluster of subjects."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from zlib import crc32

import orjson

from webclass.extract.claims import Claim
from webclass.knowledge import Attribute, PageClass
from webclass.resolve.clustering import Cluster
from webclass.resolve.correcting.applying import apply_corrections, fixed_values
from webclass.resolve.corrections import Action, Corrections
from webclass.resolve.hashing import hashed
from webclass.resolve.identity import LINKED, USER_MERGE, Identity, text_of
from webclass.resolve.kept_lists import with_entries
from webclass.resolve.settling.settle import Authority, Settled, Source, settle
from webclass.resolve.storage import Posting, RecordStorage, StoredRecord
from webclass.resolve.subjects import Subject, mention, sources_of
from webclass.resolve.value import Cells, Value
from webclass.urls import site_of

MOST_CITATIONS = 20  # of each spelling are listed among the sources
MOST_SUBJECTS = 12  # subjects with pages whose claims are weighed


@dataclass
class Entity(StoredRecord):
    """One real thing as it is stored: its subjects, its pages and its chosen values."""

    page_class: str
    subclass: str
    url: str | None
    link: str | None
    sources: list[str]
    gone: bool
    edition: int | None
    series: int
    subjects: list[int]
    cited: list[int]  # those of its subjects that are mentions
    keys: list[int]  # by which its successor is found, should all of its subjects go
    corrected: list[str]
    knowledge: str
    values: dict[str, list[Value]] = field(default_factory=dict)
    disputed: dict[str, list[Value]] = field(default_factory=dict)  # the rival values of cells that are in doubt
    # By relation, the values that the entities which it names may inherit, under those entities' attributes.
    inheritable: dict[str, dict[str, list[Any]]] = field(default_factory=dict)

    @classmethod
    def load(cls, number: int, data: bytes) -> Self:
        entity = cls(**orjson.loads(data) | {"id": number})
        cells: list[dict[str, Any]] = [entity.values, entity.disputed]
        for stored in cells:
            stored |= {name: [Value(**each) for each in values] for name, values in stored.items()}
        return entity

    def citations(self) -> dict[int, "MentionSource"]:
        found = (
            MentionSource(
                hashed(each.mention, self.id),
                each.mention,
                self.id,
                each.source,
                each.snippet,
                each.confidence,
                self.inheritable.get(name, {}),
            )
            for name, values in self.values.items()
            for each in reversed(values)
            if each.mention
        )
        return {each.id: each for each in found}


@dataclass
class MentionSource(StoredRecord):
    """Where one entity's value mentions another entity. A mention is removed when it has no source left."""

    mention: int
    referrer: int
    source: str | None
    snippet: str
    confidence: float
    inheritable: dict[str, list[Any]] = field(default_factory=dict)  # each a value, its source, snippet and confidence

    def postings(self) -> set[Posting]:
        return {(self.mention, crc32(self.source.encode()) >> 2 if self.source else 1 << 30, self.id)}


class EntityBuilder:
    def __init__(self, storage: RecordStorage, identities: Mapping[str, Identity], corrections: Corrections) -> None:
        self._storage = storage
        self._identities = identities
        self._corrections = corrections
        self._citations: dict[int, list[MentionSource]] = {}
        self.settled: dict[int, Settled] = {}  # of single subjects, where it is already known
        self.mentions: dict[int, Subject] = {}  # in the values of what was built

    def expect(self, subjects: Iterable[Subject]) -> None:
        """Loads in one query where the mentions among the subjects occur. Call it before building their clusters."""
        self._citations = self._storage.find(
            MentionSource, [each.id for each in subjects if not each.pages], MOST_CITATIONS
        )

    def cache_mentions(self, referrer: Subject, values: Iterable[tuple[str, Any]]) -> None:
        """Fills the caches from which `build` takes the mentions in these named values, and those in theirs."""
        attributes = self._identities[referrer.page_class].page_class.attributes
        for name, value in values:
            related = self._identities.get(attributes[name].related or "") if name in attributes else None
            if related and related.is_name(text_of(value)):
                named = mention(related, attributes[name], value, referrer)
                if referrer.pages:
                    self.cache_mentions(named, named.said.items())

    def build(self, cluster: Cluster, entry: Subject | None = None) -> Entity:
        """The entity of a cluster. `entry` is the latest entry that a kept list has of its series."""
        subjects, best_subject = cluster.subjects, cluster.subjects[0]
        page_class = self._identities[best_subject.page_class].page_class
        # Beside a kept list's entry, what is read from the pages of lists does not count.
        least = Authority.MESSAGE if any(each.kept_in for each in subjects) else Authority.MENTION
        described = [subject for subject in subjects if subject.pages and subject.authority >= least][:MOST_SUBJECTS]
        mentions = [subject for subject in subjects if not subject.pages]
        corrections = self._corrections.on(Action.SET, subjects)
        values, disputed = self._claimed(described, fixed_values(page_class, corrections) if corrections else {})
        values = self._mentioned(mentions, best_subject) | with_entries(
            self._storage, page_class, subjects, values, entry
        )
        values = self._inherited(mentions, best_subject) | values
        values = {name: self._named(page_class.attributes.get(name), found) for name, found in values.items()}
        corrected = apply_corrections(page_class, values, corrections)
        values = {name: values[name] for name in page_class.attributes if values.get(name)}
        for name, found in values.items():
            if related := page_class.attributes[name].related:
                counts = Counter(text_of(each.value) for each in found)
                for each in found:
                    twice = counts[text_of(each.value)] > 1
                    subject = mention(
                        self._identities[related], page_class.attributes[name], each.value, best_subject, twice
                    )
                    each.mention = self.mentions.setdefault(subject.id, subject).id
        cited_at = (each.source for subject in mentions for each in self._citations[subject.id])
        subclasses = [subject.subclass for subject in subjects if subject.subclass in page_class.subclasses]
        return Entity(
            id=cluster.id,
            page_class=page_class.name,
            subclass=next((each for each in subclasses if each and each != page_class.root.name), page_class.root.name),
            url=best_subject.url,
            link=next((subject.link for subject in subjects if subject.link), None),
            sources=sorted({url for subject in subjects for url, _, _ in subject.pages}.union(filter(None, cited_at))),
            gone=best_subject.gone,
            edition=cluster.edition,
            series=cluster.series,
            subjects=[subject.id for subject in subjects],
            cited=[subject.id for subject in mentions],
            keys=[
                key
                for key, strength in best_subject.keys
                if (LINKED if best_subject.url else 0.1) <= strength < USER_MERGE
            ],
            corrected=sorted(corrected),
            knowledge=best_subject.knowledge,
            values=values,
            disputed={name: sides for name, sides in disputed.items() if name not in corrected},
            inheritable=self._inheritable(page_class, values),
        )

    def _inheritable(self, page_class: PageClass, values: Cells) -> dict[str, dict[str, list[Any]]]:
        firsts = {page_class.attributes[name].node.ref: found[0] for name, found in values.items()}
        inheritable: dict[str, dict[str, list[Any]]] = {}
        for relation in values:
            related = self._identities.get(page_class.attributes[relation].related or "")
            for name, origin in related.inherited_from if related else ():
                if first := firsts.get(origin):
                    stated = [first.value, first.source, first.snippet, first.confidence]
                    inheritable.setdefault(relation, {})[name] = stated
        return inheritable

    def _inherited(self, mentions: list[Subject], best_subject: Subject) -> Cells:
        """What an entity with a page may take from those on its site that list it, if the list does not say itself."""
        offered = (
            (name, Value(*stated))
            for subject in reversed(mentions if best_subject.url else ())
            for each in self._citations[subject.id]
            for name, stated in each.inheritable.items()
            if name not in subject.said and site_of(each.source or "") == site_of(best_subject.url or "")
        )
        return {name: [value] for name, value in offered}

    def _named(self, attribute: Attribute | None, values: list[Value]) -> list[Value]:
        """The values, without the mentions whose text cannot be the name of an entity of the related class."""
        identity = self._identities.get(attribute.related or "") if attribute else None
        return [each for each in values if identity.is_name(text_of(each.value))] if identity else values

    def _claimed(self, described: list[Subject], corrected: Mapping[str, Any]) -> tuple[Cells, Cells]:
        """The chosen values of the subjects' claims, and the competing values of the cells in dispute."""
        if not described:
            return {}, {}
        settled = self.settled.get(described[0].id) if len(described) == 1 and not corrected else None
        if settled is None:
            current = (
                [each for each in described if not each.gone]
                if described[0].url and not described[0].gone
                else described
            )
            sources = [source for subject in current for source in sources_of(self._storage, subject)]
            page_class = self._identities[described[0].page_class].page_class
            settled = settle(page_class, [*sources, _as_source(page_class, corrected)])
        return _cells(settled), _cells(settled.disputed)

    def _mentioned(self, mentions: list[Subject], best_subject: Subject) -> dict[str, list[Value]]:
        """The values that mentions give: the fullest name, and the commonest other values if it has no page."""
        identity = self._identities[best_subject.page_class]
        naming = [each.name for each in identity.naming[:1]]
        values = {}
        for name in naming if best_subject.url else {name for subject in mentions for name in subject.said}:
            if saying := [subject for subject in mentions if name in subject.said]:
                best = saying[0]
                if name not in naming and len(saying) > 1:
                    votes = Counter(text_of(subject.said[name]) for subject in saying)
                    best = max(saying, key=lambda subject: votes[text_of(subject.said[name])])
                elif identity.comparison == "AsOrganization":  # the longest spelling may well be a slip
                    best = max(saying, key=lambda each: (" " in each.names[0], len(self._citations[each.id])))
                first = self._citations[best.id][0]
                values[name] = [Value(best.said[name], first.source, first.snippet, first.confidence)]
        return values


def _as_source(page_class: PageClass, corrected: Mapping[str, Any]) -> Source:
    """The corrected values as a source of claims, so that values derived from them, such as years, follow."""
    claims = [Claim(page_class.name, name, value, 1, "") for name, value in corrected.items()]
    return Source("", Authority.CORRECTION, claims)


def _cells(claims: Mapping[str, list[Claim]]) -> Cells:
    return {
        name: [
            Value(each.value, each.url or None, each.snippet, each.confidence, each.start, each.end) for each in some
        ]
        for name, some in claims.items()
    }

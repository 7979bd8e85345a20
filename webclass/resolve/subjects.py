"""Subjects: the descriptions that resolution groups into entities.

A subject is what one source says of one entity. The source is a site, a message, a record of a list, or a mention in
another entity's value.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.extract.records import EDITION, SUBCLASS
from webclass.knowledge import Attribute, PageClass
from webclass.knowledge.list_columns import LISTED_IN
from webclass.resolve.hashing import hashed
from webclass.resolve.identity import LINKED, MAIN_PAGE, NEARBY, OTHER_PAGE, SAME_TEXT, Identity, Values, text_of
from webclass.resolve.settling.constraints import rules_of
from webclass.resolve.settling.settle import Authority, Settled, Source, settle
from webclass.resolve.storage import Posting, RecordStorage, StoredRecord
from webclass.resolve.updates import PageEvent
from webclass.sites.profiles import Profile, Statement, earlier_statement
from webclass.urls import address, site_of

NO_DIGITS = str.maketrans("", "", "0123456789")

Facts = tuple[tuple[str, str], ...]  # what a mention says beside the name, by attribute


@dataclass
class Subject(StoredRecord):
    """What one source says of one entity, with the keys by which it joins other subjects."""

    page_class: str
    authority: int
    names: list[str] = field(default_factory=list)
    edition: int | None = None
    keys: list[list[Any]] = field(default_factory=list)  # each a key and its strength
    marks: dict[str, list[int]] = field(default_factory=dict)
    url: str | None = None  # its main page
    link: str | None = None  # where it says that the entity's own page is
    standing: int = 0  # among subjects of equal authority, the least ranks first
    subclass: str | None = None
    gone: bool = False
    pages: list[list[Any]] = field(default_factory=list)  # each a URL, its authority and the id of its statement
    record: int = 0  # which of a list's records
    said: dict[str, Any] = field(default_factory=dict)  # by a mention, which has no pages
    knowledge: str = ""
    entity: int = 0
    same_as: int = 0  # shared by equal mentions on other sites, so that a correction holds for them all
    kept_in: str = ""  # the name of the imported list or catalogue whose entry it is

    @property
    def rank(self) -> tuple[int, bool, int, int]:
        return -self.authority, self.gone, self.standing, self.id

    def postings(self) -> set[Posting]:
        return {(key, int(not self.pages), self.id) for key, _ in self.keys}


def sources_of(storage: RecordStorage, subject: Subject) -> list[Source]:
    statements = storage.get(Statement, [number for _, _, number in subject.pages])
    claims = {number: statement.claims(subject.page_class, subject.record) for number, statement in statements.items()}
    return [Source(url, Authority(authority), claims.get(number, [])) for url, authority, number in subject.pages]


def site_subject_id(home: int, edition: int | None) -> int:
    return hashed("site", home, edition)


def site_subjects(
    storage: RecordStorage, identity: Identity, home: Profile, pages: Sequence[Profile], aliases: Mapping[str, set[str]]
) -> Iterator[tuple[Subject, Settled]]:
    """A subject, with its values, for the entity of a site and for each edition that the site showed before."""
    editions = [home.edition, *(home.earlier if identity.edition_from else ())]
    for edition in editions:
        current = edition == home.edition
        if not _statement(home, edition, current, editions):
            continue
        stating = [
            (page, number) for page in (home, *pages) if (number := _statement(page, edition, current, editions))
        ]
        name = identity.page_class.name
        subject = Subject(site_subject_id(home.id, edition), name, Authority.CONTENT, url=home.url)
        subject.pages = [
            [page.url, Authority.CONTENT if page is home else Authority.AUXILIARY, number] for page, number in stating
        ]
        subject.subclass = _subclass(identity, [page for page, _ in stating])
        subject.gone = bool(home.gone)
        own = {page.address for page, _ in stating}
        keys = dict.fromkeys(map(identity.page_key, own.union(*(aliases[each] for each in own))), OTHER_PAGE)
        if current:
            keys = {identity.page_key(address(url)): LINKED for url in home.about} | keys
            keys |= {identity.page_key(at): OTHER_PAGE for at in (home.target, *home.frames) if at}
            keys |= {hashed(name, "like", home.likeness): SAME_TEXT} if home.likeness else {}
        keys[identity.page_key(home.address)] = MAIN_PAGE
        values = settle(identity.page_class, sources_of(storage, subject))
        _identify(subject, identity, _plain(values), keys, edition, home.address)
        if subject.names and identity.has_site and not identity.edition_from:
            subject.keys += [[each, NEARBY] for each in identity.nearby_keys(subject.names[0], home.url)]
            subject.marks |= identity.namesake_marks(_plain(values), subject.names[0])
        # A page that points to a site named after its subject, and is no such site itself, is an aggregator's.
        named = any(word in home.address.lower() for word in home.name[:8] if len(word) > 2)
        second_hand = bool(home.about) and not named and not pages
        subject.standing = (
            (second_hand * 4 + (not home.frames) * 2 + (not named)) * 10**6 + home.is_file * 10**5 + home.plainness
        )
        if second_hand:
            subject.pages[0][1] = Authority.MESSAGE
        yield subject, values


def _statement(page: Profile, edition: int | None, current: bool, editions: list[int | None]) -> int | None:
    if edition is not None and edition in page.earlier:
        return None if page.withdrawn == PageEvent.DENIED else earlier_statement(page.id, edition)
    is_of_edition = (
        page.edition == edition or (current and page.edition not in editions) or (current and not page.edition)
    )
    return page.id if is_of_edition and not page.withdrawn else None


def _subclass(identity: Identity, pages: Sequence[Profile]) -> str | None:
    """The subclass with most votes among the pages. The main page weighs twice as much as all others together."""
    votes: dict[str, float] = {}
    for page in pages:
        weight = 2 if page is pages[0] else 1 / max(len(pages) - 1, 2)
        for name, chance in page.subclasses.get(identity.page_class.name, {}).items():
            votes[name] = votes.get(name, 0) + weight * chance
    return max(sorted(votes.keys() & identity.page_class.subclasses.keys()), key=votes.__getitem__, default=None)


def message_and_record_subjects(
    storage: RecordStorage, identities: Mapping[str, Identity], page: Profile
) -> Iterator[tuple[Subject, Settled]]:
    """A subject, with its values, for what a message announces and for each record of a list.

    Nameless ones are left out.
    """
    stating = [(name, record, Authority.MENTION) for name, record in page.records]
    if page.kind == Kind.MESSAGE and page.page_class:
        stating.append((page.page_class, 0, Authority.MESSAGE))
    for name, record, authority in stating:
        if identity := identities.get(name):
            subject = Subject(hashed("notice", page.id, name, record), name, authority, record=record)
            subject.pages = [[page.url, authority, page.id]]
            sources = sources_of(storage, subject)
            said = {claim.attribute: claim.value for claim in sources[0].claims} if record else {}
            subject.subclass = said.get(SUBCLASS) if record else _subclass(identity, [page])
            links = [said["url"]] if "url" in said else [] if record else page.about
            subject.link, subject.kept_in = next(iter(links), None), said.get(LISTED_IN.name, "")
            subject.standing = -bool(subject.kept_in)
            values = (
                Settled(entry_claims(identity.page_class, sources[0].claims))
                if subject.kept_in
                else settle(identity.page_class, sources)
            )
            keys = {identity.page_key(address(url)): LINKED for url in links}
            _identify(
                subject, identity, _plain(values), keys, said.get(EDITION), subject.link and address(subject.link)
            )
            if subject.kept_in and subject.names[1:]:  # both names tell it apart, and its dates may be out of date
                subject.marks = identity.marks(
                    {each.name: _plain(values).get(each.name, []) for each in identity.naming}
                )
            if (subject.names or subject.link) if subject.kept_in else any(map(identity.is_name, subject.names)):
                yield subject, values


def entry_claims(page_class: PageClass, claims: Sequence[Claim]) -> dict[str, list[Claim]]:
    """The claims of a kept list's entry by attribute, with the values that are taken from them, such as an hour."""
    found: dict[str, list[Claim]] = {}
    for claim in claims:
        if claim.attribute in page_class.attributes:
            found.setdefault(claim.attribute, []).append(claim)
    for name, rules in rules_of(page_class).items():
        for whole in (found[each][0] for each in rules.taken_from if each in found and name not in found):
            if value := whole.details.get(rules.detail) if rules.detail else whole.value:
                found[name] = [replace(whole, attribute=name, value=value)]
    return found


def mention(identity: Identity, attribute: Attribute, value: Any, referrer: Subject, twice: bool = False) -> Subject:
    """The subject for a value that names another entity. `twice` says that the referrer lists that name twice.

    Equal mentions get the same id if they say more than a name. Those of people must also be on the same site.
    """
    name, given = text_of(value), value if isinstance(value, dict) else {}
    facts = tuple((each, text_of(given[each])) for each in identity.mentionable if given.get(each))
    edition = referrer.edition if attribute.related == referrer.page_class else None
    at = referrer.url or (referrer.pages[0][0] if referrer.pages else None)
    # The records of a list count as one source: an author of three of its papers is one person.
    origin = referrer.pages[0][2] if referrer.record else referrer.id
    return _mention_at(identity, name, given.get("url") or None, facts, edition, at, origin, twice)


@lru_cache(maxsize=4096)
def _mention_at(
    identity: Identity,
    name: str,
    link: str | None,
    facts: Facts,
    edition: int | None,
    at: str | None,
    origin: int,
    twice: bool,
) -> Subject:
    """`_mention`, with the id and the keys that it gets from the page that it is `at` and the source that it is in."""
    subject = _mention(identity, name, link, facts, edition)
    nearby = [[key, NEARBY] for key in identity.nearby_keys(name, at)] if at and identity.has_site else []
    if not subject.keys:
        return replace(subject, id=hashed(subject.id, origin), keys=nearby)
    if not at or identity.comparison != "AsPerson" or name[1:2] == ".":  # an initial needs its institution to agree
        return subject
    marks = identity.namesake_marks({each: [text] for each, text in facts}, name, twice)
    number = hashed(subject.id, site_of(at), bool(marks))
    return replace(subject, id=number, keys=subject.keys + nearby, marks=subject.marks | marks, same_as=subject.id)


@lru_cache(maxsize=4096)
def _mention(identity: Identity, name: str, link: str | None, facts: Facts, edition: int | None) -> Subject:
    page_class = identity.page_class
    said: dict[str, Any] = {each.name: name for each in identity.naming[:1]}
    values = {each: [text] for each, text in (*said.items(), *facts)}
    said |= {each: value for each, text in facts if (value := identity.value_said(each, text))}
    edition = identity.edition(values) or edition
    number = hashed("mention", page_class.name, name, link, facts, edition)
    # It ranks after the records of lists, and the fullest name first.
    subject = Subject(number, page_class.name, Authority.MENTION, link=link, standing=10**8 - len(name), said=said)
    _identify(subject, identity, values, {identity.page_key(address(link)): LINKED} if link else {}, edition, None)
    return subject


def _plain(values: Settled) -> dict[str, list[Any]]:
    return {name: [claim.value for claim in claims[:3]] for name, claims in values.items()}


def _identify(
    subject: Subject,
    identity: Identity,
    values: Values,
    keys: dict[int, float],
    edition: int | None,
    at: str | None,
) -> None:
    subject.knowledge = identity.knowledge
    subject.names = identity.names(values)
    subject.edition = (edition or identity.edition(values)) if identity.is_yearly(subject.subclass) else None
    values = identity.yearless(values, subject.edition)
    subject.marks = identity.marks(values)
    place = at and at.partition("/")[0].translate(NO_DIGITS)
    keys = identity.series_keys(values, place) | identity.keys(values, subject.edition) | keys
    subject.keys = [[key, strength] for key, strength in sorted(keys.items())]

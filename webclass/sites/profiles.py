"""What resolution remembers of a page."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import orjson

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.resolve.hashing import hashed
from webclass.resolve.storage import Posting, StoredRecord
from webclass.sites.addresses import folders
from webclass.sites.links import TextLink
from webclass.sites.templates import checksum


@lru_cache(maxsize=16384)
def key(relation: str, to: object) -> int:
    """The index key of the pages that are `at` an address, `under` a folder, and so on."""
    return hashed(relation, to)


@dataclass(slots=True)
class Profile(StoredRecord):
    """What resolution keeps of one page: its own verdict, the words that compare it with others, and its place."""

    url: str
    address: str
    kind: str  # this and the next six are the verdict on the page alone
    page_class: str | None = None
    kinds: dict[str, float] = field(default_factory=dict)
    classes: dict[str, float] = field(default_factory=dict)
    subclasses: dict[str, dict[str, float]] = field(default_factory=dict)
    main: dict[str, float] = field(default_factory=dict)  # the classes whose main page it may be, with the chance
    final: bool = False  # whether `main` stands whatever its site says
    site_class: str | None = None  # the likeliest of the classes whose entities have sites, unless none is likely
    joins: bool = False  # whether it can be an auxiliary page
    names: dict[str, list[str]] = field(default_factory=dict)  # by class, the telling words of the name that it claims
    found: dict[str, dict[str, float]] = field(default_factory=dict)  # by class and attribute, how sure its value is
    values: dict[str, dict[str, int]] = field(default_factory=dict)  # checksums of those that tell entities apart
    short: str = ""  # the short name that it claims, if its title has it too
    title: list[str] = field(default_factory=list)  # the telling words of its title
    headings: list[list[str]] = field(default_factory=list)  # and of each of its first headings
    # Checksums, for comparing it with the pages around it:
    title_parts: list[int] = field(default_factory=list)
    menu: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    shape: list[int] = field(default_factory=list)
    menu_links: list[int] = field(default_factory=list)  # the addresses on its host that its menus link to
    text_links: list[int] = field(default_factory=list)  # the `at` keys of those that its text links to
    anchors: list[list[Any]] = field(default_factory=list)  # the `TextLink` of each of those
    lists: dict[str, int] = field(default_factory=dict)  # how many pages of each address pattern its text links to
    labels: list[int] = field(default_factory=list)  # the wording of its title's parts and first headings
    usual_for: list[str] = field(default_factory=list)  # the classes whose pages often have such a path
    about: list[str] = field(default_factory=list)  # links that carry the name that it claims
    frames: list[str] = field(default_factory=list)  # the addresses that it shows as one page
    target: str | None = None  # the address that it only points to
    edition: int | None = None
    is_file: bool = False  # a PDF or plain text, not a web page
    records: list[list[Any]] = field(default_factory=list)  # the class and number of each record that it lists
    likeness: int = 0  # equal for near-identical pages
    text: int = 0  # equal for identical text
    said: int = 0  # equal for identical claims
    knowledge: str = ""
    # The rest is resolution's own.
    gone: str | None = None  # the kind of what stands in its place
    withdrawn: str = ""  # "noindex" or "denied", while it is kept only for the sake of `earlier`
    earlier: list[int] = field(default_factory=list)  # the editions that stood at this address before
    seen: float = 0  # when it last showed its edition
    revised: float = 0  # when its claims last changed, if it is an auxiliary page of an edition and named none
    keeps_place: bool = False  # it was placed in format 1, whose profiles lack what the decisions weigh
    home: int = 0  # the main page of its site, which may be itself
    settled_class: str | None = None  # of the entity whose main page it is
    subjects: list[int] = field(default_factory=list)

    @property
    def best_main(self) -> float:
        return max(self.main.values(), default=0.0)

    @property
    def name(self) -> list[str]:
        """The telling words of its name, in the class that it is likeliest the main page of."""
        return self.names.get(max(self.main, key=self.main.__getitem__, default=self.site_class or ""), [])

    @property
    def reach(self) -> tuple[str, ...]:
        """The folders that bear on its place. Sure junk, which is most of a large host, has only its own."""
        if self.main and not self.final:
            return folders(self.address)
        return folders(self.address)[: 1 if self.kinds.get(Kind.JUNK, 0) >= 0.9 else None] if self.joins else ()

    @property
    def surrounding_folders(self) -> tuple[str, ...]:
        """The folders whose pages it is compared with: its `reach`, and its own if it may be a main page."""
        return (self.address, *self.reach) if self.main else self.reach

    @property
    def plainness(self) -> int:
        """A sort key for the addresses of one page. The least, which is the shallowest and shortest, is shown."""
        return len(folders(self.address)) * 10_000 + min(len(self.address), 4000) * 2 + self.url.startswith("http:")

    def has_in_menu(self, other: "Profile") -> bool:
        return checksum(other.address) in self.menu_links

    def links_in_text(self, other: "Profile") -> bool:
        return key("at", other.address) in self.text_links

    def link_to(self, other: "Profile") -> TextLink:
        """The link in its text that leads to the other."""
        return TextLink(*self.anchors[self.text_links.index(key("at", other.address))])

    def postings(self) -> set[Posting]:
        above = folders(self.address)
        rank = -round(100 * self.best_main)
        ranked = {(key("at", self.address), (self.target is not None) * 10_000 + rank)}
        if self.target:
            ranked.add((key("to", self.target), 0))
        ranked.update((key("under", folder), 0) for folder in self.reach)
        ranked.update((key("lists", pattern), -count) for pattern, count in self.lists.items())
        if self.kinds and above:
            ranked.add((key("in", above[0]), rank))
        if self.home and self.home != self.id:
            worth = round(10 * self.classes.get(self.site_class or "", 0))
            ranked.add((key("site", self.home), (not self.said) * 1000 + len(above) * 20 - worth))
        if self.likeness and not self.gone:
            ranked.add((key("like", self.likeness), self.plainness))
        return {(each, rank, self.id) for each, rank in ranked}


@dataclass(slots=True)
class Statement(StoredRecord):
    """A page's claims, as JSON that is parsed only when they are asked for: they are large, and few steps need them."""

    packed: bytes

    @classmethod
    def of(cls, page: int, claims: list[Claim]) -> Self:
        try:
            return cls(page, orjson.dumps(claims))
        except orjson.JSONEncodeError:
            return cls(page, orjson.dumps(list(filter(_is_json, claims))))

    def claims(self, page_class: str, record: int) -> list[Claim]:
        return _unpack(self.packed).get((page_class, record), [])

    def all_claims(self) -> list[Claim]:
        return [claim for claims in _unpack(self.packed).values() for claim in claims]

    def dump(self) -> bytes:
        return self.packed

    @classmethod
    def load(cls, number: int, data: bytes) -> Self:
        return cls(number, data)


def _is_json(claim: Claim) -> bool:
    """Whether the claim can be written as JSON, which a lone surrogate or a number past 64 bits prevents."""
    try:
        return bool(orjson.dumps(claim))
    except orjson.JSONEncodeError:
        return False


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> dict[tuple[str, int], list[Claim]]:
    claims: dict[tuple[str, int], list[Claim]] = {}
    for each in orjson.loads(packed):
        claims.setdefault((each["page_class"], each["record"]), []).append(Claim(**each))
    return claims


def earlier_statement(page: int, edition: int) -> int:
    """The id of what a page said of an edition that it no longer shows."""
    return hashed("earlier", page, edition)

"""What resolution remembers of a page."""

import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import orjson

from webclass.classify.verdict import Kind
from webclass.extract.claims import Claim
from webclass.resolve.hashing import hashed
from webclass.resolve.shelf import Posting, Record

DEEPEST_FOLDER = 8


@lru_cache(maxsize=16384)
def key(relation: str, to: object) -> int:
    """The index key of the pages that are `at` an address, `under` a folder, and so on."""
    return hashed(relation, to)


@lru_cache(maxsize=4096)
def folders(address: str) -> tuple[str, ...]:
    """The addresses above a page, nearest first.

    >>> folders("a.example/2027/calls.html"), folders("a.example?page=2")
    (('a.example/2027', 'a.example'), ('a.example',))
    """
    path, mark, _ = address.partition("?")
    parts = path.split("/")
    deepest = min(len(parts) - (not mark), DEEPEST_FOLDER)
    return tuple("/".join(parts[:count]) for count in range(deepest, 0, -1))


@dataclass(slots=True)
class Profile(Record):
    url: str
    address: str
    kind: str  # this and the next four are the verdict on the page alone
    page_class: str | None = None
    kinds: dict[str, float] = field(default_factory=dict)
    classes: dict[str, float] = field(default_factory=dict)
    subclasses: dict[str, dict[str, float]] = field(default_factory=dict)
    site_class: str | None = None  # the likeliest of the classes whose entities have sites, unless none is likely
    lead: int = 0  # how much it looks like the main page of a site; 0 if it cannot be one
    joins: bool = False  # whether it can be an auxiliary page
    title: list[str] = field(default_factory=list)  # the telling words of its title and first heading
    name: list[str] = field(default_factory=list)  # the telling words of the name that it claims
    short: str = ""  # the short name that it claims, if its title has it too
    menu: list[int] = field(default_factory=list)  # stands for the words of its navigation
    links: list[int] = field(default_factory=list)  # the `at` keys of the pages of its host that it links to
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
    home: int = 0  # the main page of its site, which may be itself
    settled_class: str | None = None  # of the entity whose main page it is
    subjects: list[int] = field(default_factory=list)

    @property
    def order(self) -> tuple[int, int, int]:
        """Of two pages in one folder, only the later can belong to the other."""
        return len(folders(self.address)), -self.lead, self.id

    @property
    def reach(self) -> tuple[str, ...]:
        """The folders whose site it may belong to. Sure junk, which is most of a large host, has only its own."""
        return folders(self.address)[: 1 if self.kinds.get(Kind.JUNK, 0) >= 0.9 else None] if self.joins else ()

    @property
    def plainness(self) -> int:
        """Of several addresses for one page, the least is the one to show."""
        return len(folders(self.address)) * 10_000 + min(len(self.address), 4000) * 2 + self.url.startswith("http:")

    def postings(self) -> set[Posting]:
        above = folders(self.address)
        ranked = {(key("at", self.address), (self.target is not None) * 10_000 - self.lead)}
        if self.target:
            ranked.add((key("to", self.target), 0))
        ranked.update((key("under", folder), 0) for folder in self.reach)
        if self.lead > 1 and above:
            ranked.add((key("leads", above[0]), -self.lead))
        if self.home and self.home != self.id:
            worth = round(10 * self.classes.get(self.site_class or "", 0))
            ranked.add((key("site", self.home), len(above) * 20 - worth))
        if self.likeness and not self.gone:
            ranked.add((key("like", self.likeness), self.plainness))
        return {(each, rank, self.id) for each, rank in ranked}


@dataclass(slots=True)
class Statement(Record):
    """A page's claims, packed: they are large, and few steps need them."""

    packed: bytes

    @classmethod
    def of(cls, page: int, claims: list[Claim]) -> Self:
        try:
            return cls(page, zlib.compress(orjson.dumps(claims), 1))
        except orjson.JSONEncodeError:
            return cls(page, zlib.compress(orjson.dumps(list(filter(_is_json, claims))), 1))

    def claims(self, page_class: str, record: int) -> list[Claim]:
        return _unpack(self.packed).get((page_class, record), [])

    def dump(self) -> bytes:
        return self.packed

    @classmethod
    def load(cls, number: int, data: bytes) -> Self:
        return cls(number, data)


def _is_json(claim: Claim) -> bool:
    """One with a lone surrogate or a number past 64 bits is not."""
    try:
        return bool(orjson.dumps(claim))
    except orjson.JSONEncodeError:
        return False


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> dict[tuple[str, int], list[Claim]]:
    claims: dict[tuple[str, int], list[Claim]] = {}
    for each in orjson.loads(zlib.decompress(packed)):
        claims.setdefault((each["page_class"], each["record"]), []).append(Claim(**each))
    return claims


def earlier_statement(page: int, edition: int) -> int:
    """The id of what a page said of an edition that it no longer shows."""
    return hashed("earlier", page, edition)

"""What passes between the crawl and the database: offers go in, leases come out, and outcomes end them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from webclass.classify.verdict import Verdict
from webclass.hints.hint import Hint
from webclass.reading import RawPage
from webclass.resolve.digest import Digest

ARCHIVE_RULE = "archive"
NOINDEX = "the page says noindex"  # the reason of such a page
SUSPECT_STRIKES = 2  # workers that died holding a page


class QueueEntry(NamedTuple):
    """A request in one class's queue."""

    request_id: int
    page_class: str
    host: str
    priority: float = 0.0


class HostClock(NamedTuple):
    """When a host may next be asked, and for how many pages at once."""

    ready_at: float
    slots: int = 1


class SiteRules(NamedTuple):
    """A site's robots.txt, or with no text the kind and reason that its pages get for now."""

    text: str | None
    expires_at: float
    kind: str | None = None
    reason: str | None = None


class Cookies(NamedTuple):
    header: str = ""
    needed: bool = False  # the site has refused a page without them, and given it with them


@dataclass(slots=True)
class Offer:
    """A hint on its way into the queue."""

    hint: Hint
    priority: float
    referrer_id: int = 0
    referrer_class: str | None = None
    depth: int = 0
    hops: int = 0  # redirects so far
    parked: bool = False  # outside the crawl's bounds, and kept for a later crawl
    again: bool = False  # its referrer was read before, so it is no new vote


class Want(NamedTuple):
    """How one class reached an address: after how many fruitless pages, and how many links from a seed."""

    detour: int
    depth: int


@dataclass(slots=True, eq=False)
class Lease:
    """A request that one worker holds while it fetches the page, with all that is known of it from earlier visits."""

    entry: QueueEntry
    url: str
    wants: dict[str, Want] = field(default_factory=dict)  # of the classes that this worker runs
    seed: bool = False
    hops: int = 0
    attempts: int = 0
    strikes: int = 0  # how many workers died while they held it
    delay: float | None = None  # its host's
    earlier: Any = None  # its row of wc_page
    stored: RawPage | None = None
    frames: dict[str, RawPage] = field(default_factory=dict)
    rules: SiteRules | None = None
    cookies: Cookies = field(default_factory=Cookies)

    @property
    def sends_cookies(self) -> bool:
        return bool(self.cookies.header and (self.cookies.needed or self.attempts or self.hops))

    @property
    def suspect(self) -> bool:
        return self.strikes >= SUSPECT_STRIKES

    @property
    def depth(self) -> int:
        return min((want.depth for want in self.wants.values()), default=0)

    @property
    def is_seeded(self) -> bool:
        """Whether it is a seed, or goes on with one: a list's further pages are linked, and yet no detour."""
        return any(want.detour == 0 and (self.seed or want.depth > 0) for want in self.wants.values())

    @property
    def detours(self) -> dict[str, int]:
        return {name: want.detour for name, want in self.wants.items()}


@dataclass(slots=True)
class Summary:
    """What is kept of a page's analysis. It can cross from one process to another."""

    verdict: Verdict
    fingerprint: str = ""  # of the text and links; empty if the page is not to be kept
    digest: Digest | None = None
    title: str = ""
    facts: int = 0
    hints: list[Hint] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    forms: list[Any] = field(default_factory=list)
    text_hash: str = ""  # of the values and of the text less its digits, which may be a counter's
    cut: str = ""  # what limits left unread
    values_hash: str = ""  # of the edition and the values that it states; empty if there are none


@dataclass(slots=True, eq=False)
class Outcome:
    """How a lease ended. With no summary the request goes on waiting."""

    lease: Lease
    summary: Summary | None = None
    status: int | None = None
    location: str | None = None
    raw: RawPage | None = None
    replayed: bool = False  # read from the database, for a class that had not yet followed its links
    only_if_new: bool = False  # it had no lease, so another worker may have stored the same
    parked: bool = False
    failed: bool = False  # an attempt that gave no page
    failure: str | None = None  # why, if the host is to blame
    cookies: str = ""  # the Cookie header from now on, if the host replied
    clock: HostClock | None = None  # set when the host was asked for something
    delay: float | None = None
    rules: SiteRules | None = None

    @property
    def fetched(self) -> bool:
        """Whether it counts against the budgets."""
        return bool(self.summary and self.clock)

"""Works out what new hints change in the queue, before the transaction that stores them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from webclass.hints.hint import SEED_RULE, Hint
from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, dialect_insert, select_among, upsert
from webclass.store.frontier.visits import ARCHIVE_RULE, Lease, Offer, QueueEntry
from webclass.store.pages.pages import host_key, page_rows, request_id
from webclass.store.tables.observed import hints, pages, requests, wants
from webclass.urls import without_tracking

REPEAT_GAIN = 0.3  # the most that repeats add to a priority, as a share of it
MAX_REPEATS = 20  # a menu repeats its links on every page, and further ones say nothing
REVISIT_PRIORITY, SEED_PRIORITY = 1.5, 2.0  # above any link's, repeats included
DEPTH_COST = 1e-6  # of equal links, the one nearer a seed goes first

WantRow = dict[str, Any]
WantKey = tuple[int, str]

_WANTS = sa.select(wants).where(among(wants.c.request_id))
_LOCKED_WANTS = _WANTS.order_by(*wants.primary_key).with_for_update()
_WANT_COLUMNS = wants.c.keys()
_EXHAUSTED = sa.select(pages.c.id).where(among(pages.c.id), pages.c.digest.is_(None), pages.c.location.is_(None))


class OfferBatch:
    """The wants that some offers add or improve. Saving never worsens a want, so a stale batch does no harm."""

    def __init__(self, depth_matters: bool) -> None:
        self.changed: dict[WantKey, WantRow] = {}
        self._depth_matters = depth_matters
        self._ids: dict[str, int] = {}  # by URL as linked
        self._wants: dict[WantKey, WantRow] = {}
        self._requested: set[int] = set()
        self._exhausted: set[int] = set()  # stored with nothing to read again
        self._new_requests: list[dict[str, Any]] = []
        self._hints: list[dict[str, Any]] = []

    def load(self, connection: sa.Connection, urls: Iterable[str], closing: Iterable[Lease] = ()) -> None:
        """Reads the wants of these URLs. The transaction that saves the batch ends those of the `closing` leases."""
        ids = {url: request_id(without_tracking(url)) for url in set(urls) - self._ids.keys()}
        self._ids |= ids
        found = read_wants(connection, set(ids.values()) - self._requested)
        self._wants |= found
        self._requested.update(known := {id for id, _ in found})
        idle = known - {id for (id, _), want in found.items() if want["waiting"]}  # the others may yet give a page
        self._exhausted.update(row.id for row in select_among(connection, _EXHAUSTED, idle))
        for key in found.keys() & {(lease.entry.request_id, name) for lease in closing for name in lease.wants}:
            found[key]["waiting"] = False

    def is_settled(self, hint: Hint, depth: int) -> bool:
        """Whether no offer of a loaded link could add anything, as is so for most links of a site's template."""
        want = self._wants.get((self._ids[hint.url], hint.page_class))
        return bool(want and not (want["waiting"] or want["parked"] or self._is_nearer(want, hint, depth)))

    def give_up(self, connection: sa.Connection, hints: Iterable[Hint]) -> list[Lease]:
        """Keeps those of the loaded links that are new from waiting. The caller stores an outcome for each lease."""
        new = {id: hint for hint in hints if (id := self._ids[hint.url]) not in self._requested}
        ids = sorted(new.keys() - page_rows(connection, new).keys())
        self._exhausted.update(ids)
        urls = {id: without_tracking(new[id].url) for id in ids}
        return [Lease(QueueEntry(id, new[id].page_class, host_key(url)), url) for id, url in urls.items()]

    def add(self, connection: sa.Connection, offers: Sequence[Offer]) -> None:
        """Adds the offers. A stored page is queued again if a class can now go further from it than before."""
        self.load(connection, (offer.hint.url for offer in offers))
        for offer in offers:
            id = self._ids[offer.hint.url]
            key = id, offer.hint.page_class
            if id not in self._requested:
                self._requested.add(id)
                self._new_requests.append({"id": id, "url": without_tracking(offer.hint.url), "hops": offer.hops})
            if key not in self._wants:
                self._wants[key] = _new_want(id, offer, id not in self._exhausted)
            elif not self._renew(self._wants[key], offer, id not in self._exhausted):
                continue
            self.changed[key] = want = self._wants[key]
            want["priority"] = priority_of(want)
            if offer.hint.rule != ARCHIVE_RULE and (want["waiting"] or want["parked"]):
                self._hints.append(_hint_row(id, offer))

    def save_requests(self, connection: sa.Connection) -> None:
        """The first part of `save`. It waits for any transaction that has added one of the same."""
        upsert(connection, requests, self._new_requests, update=())
        self._new_requests = []

    def save(self, connection: sa.Connection) -> None:
        self.save_requests(connection)
        execute_many(connection, _merging(connection.dialect.name), [self.changed[key] for key in sorted(self.changed)])
        upsert(connection, hints, self._hints, update=())

    def _is_nearer(self, want: WantRow, hint: Hint, depth: int) -> bool:
        return hint.detour < want["detour"] or (self._depth_matters and depth < want["depth"])

    def _renew(self, want: WantRow, offer: Offer, worth_reading: bool) -> bool:
        """Whether the offer adds anything to a want."""
        hint = offer.hint
        seeded = hint.rule == SEED_RULE and not want["seed"]
        nearer = self._is_nearer(want, hint, offer.depth)
        freed = want["parked"] and not offer.parked
        repeated = want["waiting"] and not offer.again and want["repeats"] < MAX_REPEATS
        if not (seeded or nearer or freed or repeated or (want["waiting"] and offer.priority > want["best"])):
            return False
        if (nearer or freed) and not offer.parked:
            want.update(waiting=want["waiting"] or freed or worth_reading, parked=False)
        want["seed"] |= seeded
        want["repeats"] += repeated
        want["best"] = max(want["best"], offer.priority)
        want["detour"], want["depth"] = min(want["detour"], hint.detour), min(want["depth"], offer.depth)
        return True


def read_wants(connection: sa.Connection, ids: Iterable[int], lock: bool = False) -> dict[WantKey, WantRow]:
    rows = select_among(connection, _LOCKED_WANTS if lock else _WANTS, sorted(ids))
    return {row[:2]: dict(zip(_WANT_COLUMNS, row, strict=True)) for row in rows}


def priority_of(want: WantRow) -> float:
    raised = want["best"] * (1 + REPEAT_GAIN * want["repeats"] / (want["repeats"] + 2))
    return (SEED_PRIORITY if want["seed"] else raised) - DEPTH_COST * want["depth"]


@cache
def _merging(dialect: str) -> sa.Executable:
    """Keeps the better of each column. A want that has ended meanwhile waits again only for a nearer way to it."""
    insert = dialect_insert(dialect, wants)
    old, new = wants.c, insert.excluded
    most = {
        name: sa.case((new[name] > old[name], new[name]), else_=old[name]) for name in ("priority", "best", "repeats")
    }
    least = {name: sa.case((new[name] < old[name], new[name]), else_=old[name]) for name in ("detour", "depth")}
    waiting = old.waiting | (new.waiting & (old.parked | (new.detour < old.detour) | (new.depth < old.depth)))
    flags = {"seed": old.seed | new.seed, "waiting": waiting, "parked": old.parked & new.parked}
    return insert.on_conflict_do_update(index_elements=list(wants.primary_key), set_=most | least | flags)


def _new_want(id: int, offer: Offer, worth_reading: bool) -> WantRow:
    return {
        "request_id": id,
        "page_class": offer.hint.page_class,
        "host": host_key(offer.hint.url),
        "best": offer.priority,
        "repeats": 0,
        "detour": offer.hint.detour,
        "depth": offer.depth,
        "seed": offer.hint.rule == SEED_RULE,
        "waiting": worth_reading and not offer.parked,
        "parked": offer.parked,
    }


def _hint_row(id: int, offer: Offer) -> dict[str, Any]:
    hint = offer.hint
    return {
        "request_id": id,
        "page_class": hint.page_class,
        "referrer_id": offer.referrer_id,
        "rule": hint.rule,
        "referrer_class": offer.referrer_class,
        "priority": hint.priority,
        "detour": hint.detour,
        "features": " ".join(hint.features),
    }

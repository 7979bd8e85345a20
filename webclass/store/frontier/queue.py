"""What waits to be fetched, for which class, and why."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from webclass.hints.hint import SEED_RULE, Hint
from webclass.store.database.statements import among, execute_many, select_among, upsert
from webclass.store.frontier.visits import ARCHIVE_RULE, Lease, Offer, QueueEntry
from webclass.store.pages.pages import host_key, request_id
from webclass.store.tables.frontier import queues
from webclass.store.tables.observed import WAITING, hints, hosts, pages, requests, wants
from webclass.urls import without_tracking

REPEAT_GAIN = 0.3  # the most that repeats add to a priority, as a share of it
MAX_REPEATS = 20  # a menu repeats its links on every page, and further ones say nothing
REVISIT_PRIORITY, SEED_PRIORITY = 1.5, 2.0  # above any link's, repeats included
FAR = 99  # a detour that any hint improves on
DEPTH_COST = 1e-6  # of equal links, the one nearer a seed goes first

ENTRY = (wants.c.request_id, wants.c.page_class, wants.c.host, wants.c.priority)
_WANTS = sa.select(wants).where(among(wants.c.request_id))
_WANT_COLUMNS = wants.c.keys()
_HINTS = sa.select(hints).where(among(hints.c.request_id))
_EXHAUSTED = sa.select(pages.c.id).where(among(pages.c.id), pages.c.digest.is_(None), pages.c.location.is_(None))
_ONE_WANT = (wants.c.request_id == sa.bindparam("id")) & (wants.c.page_class == sa.bindparam("name"))
_CLOSE = (
    wants.update()
    .where(_ONE_WANT, wants.c.detour >= sa.bindparam("least"), wants.c.depth >= sa.bindparam("shallowest"))
    .values(waiting=False, parked=sa.bindparam("park"))
)
_DROP = wants.delete().where(among(wants.c.request_id)).returning(*ENTRY)
_REOPEN = wants.update().where(_ONE_WANT).values(waiting=True, parked=False)
_ONE_QUEUE = (queues.c.page_class == sa.bindparam("name")) & (queues.c.host == sa.bindparam("at"))
_BEST_OF_HOST = sa.select(sa.func.max(wants.c.priority)).where(
    WAITING, wants.c.page_class == sa.bindparam("name"), wants.c.host == sa.bindparam("at")
)
_RANK_QUEUE = queues.update().where(_ONE_QUEUE).values(priority=_BEST_OF_HOST.scalar_subquery())
_DROP_EMPTY = queues.delete().where(among(queues.c.page_class), queues.c.priority.is_(None))
_SOME_WAITING = (
    sa.select(*ENTRY).where(WAITING, wants.c.request_id > sa.bindparam("after")).order_by(wants.c.request_id).limit(300)
)
BEST_OF_QUEUE = (
    sa.select(*ENTRY)
    .where(WAITING, wants.c.page_class == sa.bindparam("name"), wants.c.host == sa.bindparam("at"))
    .order_by(wants.c.priority.desc())
    .limit(sa.bindparam("most"))
)
READY_QUEUES = (
    sa.select(queues.c.host, queues.c.priority, hosts.c.slots)
    .join_from(queues, hosts, queues.c.host == hosts.c.host)
    .where(queues.c.page_class == sa.bindparam("name"), hosts.c.ready_at <= sa.bindparam("by"))
    .order_by(queues.c.priority.desc())
    .limit(sa.bindparam("most"))
)


class Queue:
    """Changes to the queue within one transaction. `finish` ends them."""

    def __init__(self, connection: sa.Connection, depth_matters: bool = False) -> None:
        self.connection = connection
        self.depth_matters = depth_matters
        self.opened: dict[tuple[int, str], QueueEntry] = {}  # newly waiting, or waiting at a new priority
        self.closed: list[QueueEntry] = []

    def offer(self, offers: Sequence[Offer]) -> None:
        """A page that is already stored waits again if a class can now go further from it than before."""
        offers = list(map(_untracked, offers))
        ids = [request_id(offer.hint.url) for offer in offers]
        known = self._wants(set(ids))
        known_ids = {id for id, _ in known}
        exhausted = {row.id for row in select_among(self.connection, _EXHAUSTED, known_ids)}
        new_requests: dict[int, dict[str, Any]] = {}
        changed, hint_rows = {}, []
        for id, offer in zip(ids, offers, strict=True):
            key = id, offer.hint.page_class
            if id not in known_ids and id not in new_requests:
                new_requests[id] = {"id": id, "url": offer.hint.url, "hops": offer.hops}
            if key not in known:
                known[key] = _new_want(id, offer, id not in exhausted)
            elif not self._renew(known[key], offer, id not in exhausted):
                continue
            changed[key] = known[key]
            if offer.hint.rule != ARCHIVE_RULE:
                hint_rows.append(_hint_row(id, offer))
        upsert(self.connection, requests, list(new_requests.values()), update=())
        upsert(self.connection, hints, hint_rows, update=())
        self._save(changed.values())

    def _wants(self, ids: Iterable[int]) -> dict[tuple[int, str], dict[str, Any]]:
        rows = select_among(self.connection, _WANTS, ids)
        return {row[:2]: dict(zip(_WANT_COLUMNS, row, strict=True)) for row in rows}

    def _renew(self, want: dict[str, Any], offer: Offer, worth_reading: bool) -> bool:
        """Whether the offer adds anything to a want."""
        hint = offer.hint
        seeded = hint.rule == SEED_RULE and not want["seed"]
        further = hint.detour < want["detour"] or (self.depth_matters and offer.depth < want["depth"])
        freed = want["parked"] and not offer.parked
        repeated = want["waiting"] and not offer.again and want["repeats"] < MAX_REPEATS
        if not (seeded or further or freed or repeated or (want["waiting"] and offer.priority > want["best"])):
            return False
        if (further or freed) and not offer.parked:
            want.update(waiting=want["waiting"] or freed or worth_reading, parked=False)
        want["seed"] |= seeded
        want["repeats"] += repeated
        want["best"] = max(want["best"], offer.priority)
        want["detour"], want["depth"] = min(want["detour"], hint.detour), min(want["depth"], offer.depth)
        return True

    def _save(self, changed: Collection[dict[str, Any]]) -> None:
        for want in changed:
            raised = want["best"] * (1 + REPEAT_GAIN * want["repeats"] / (want["repeats"] + 2))
            want["priority"] = (SEED_PRIORITY if want["seed"] else raised) - DEPTH_COST * want["depth"]
            if want["waiting"]:
                entry = QueueEntry(want["request_id"], want["page_class"], want["host"], want["priority"])
                self.opened[entry[:2]] = entry
        upsert(self.connection, wants, list(changed))

    def close(self, leases: Iterable[Lease], park: bool = False) -> None:
        """A want that improved while its page was in flight goes on waiting."""
        rows = []
        for lease in leases:
            id, _, host, _ = lease.entry
            for name, want in lease.wants.items():
                depth = want.depth if self.depth_matters else 0
                rows.append({"id": id, "name": name, "least": want.detour, "shallowest": depth, "park": park})
                self.closed.append(QueueEntry(id, name, host))
        execute_many(self.connection, _CLOSE, rows)

    def drop(self, ids: Iterable[int]) -> None:
        """No class wants these requests any more."""
        self.closed += [QueueEntry(*row) for row in select_among(self.connection, _DROP, ids)]

    def adopt(self, entries: Iterable[QueueEntry]) -> None:
        """Lets a class revisit its own pages, though another found them."""
        idle = {"priority": 0.5, "best": 0.5, "detour": FAR, "seed": False, "waiting": False, "parked": False}
        upsert(self.connection, wants, [entry._asdict() | idle for entry in entries], update=())

    def reopen(self, entries: Sequence[QueueEntry]) -> None:
        execute_many(self.connection, _REOPEN, [{"id": each.request_id, "name": each.page_class} for each in entries])
        self.opened.update((entry[:2], entry) for entry in entries)

    def rescore(self, classes: Iterable[str], priority: Callable[[Hint], float]) -> None:
        """Applies what has been learned since they were queued to the best that wait, and to some of the rest."""
        entries = [*self.connection.execute(_SOME_WAITING, {"after": random.getrandbits(63)})]
        for name in classes:
            for row in self.connection.execute(READY_QUEUES, {"name": name, "by": time.time() + 60, "most": 4}).all():
                entries += self.connection.execute(BEST_OF_QUEUE, {"name": name, "at": row.host, "most": 100}).all()
        ids = {id for id, _, _, current in entries if current < REVISIT_PRIORITY}  # nothing learned moves a seed
        best: dict[tuple[int, str], float] = defaultdict(float)
        for id, offers in stored_offers(self.connection, ids).items():
            for offer in offers:
                key = id, offer.hint.page_class
                best[key] = max(best[key], priority(offer.hint) if offer.referrer_id else offer.priority)
        self._save(
            [
                want | {"best": best[key]}
                for key, want in self._wants(ids).items()
                if want["waiting"] and want["best"] < REVISIT_PRIORITY and key in best
            ]
        )

    def put_first(self, ids: Iterable[int]) -> None:
        """Raises revisits above new links, of which the open web never runs out."""
        self._save([want | {"best": REVISIT_PRIORITY} for want in self._wants(ids).values()])

    def finish(self) -> None:
        """Brings the hosts' best priorities up to date."""
        grown = {(entry.page_class, entry.host) for entry in self.opened.values()}
        touched = grown | {(entry.page_class, entry.host) for entry in self.closed}
        upsert(self.connection, hosts, [{"host": host} for host in {host for _, host in grown}], update=())
        upsert(self.connection, queues, [{"page_class": name, "host": host} for name, host in grown], update=())
        execute_many(self.connection, _RANK_QUEUE, [{"name": name, "at": host} for name, host in touched])
        if self.closed:
            self.connection.execute(_DROP_EMPTY, {"among": list({name for name, _ in touched})})


def _untracked(offer: Offer) -> Offer:
    url = without_tracking(offer.hint.url)
    return offer if url == offer.hint.url else replace(offer, hint=replace(offer.hint, url=url))


def _new_want(id: int, offer: Offer, worth_reading: bool) -> dict[str, Any]:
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
        "said": dict(hint.said),
        "features": " ".join(hint.features),
    }


def stored_offers(connection: sa.Connection, ids: Iterable[int]) -> dict[int, list[Offer]]:
    """The hints that lead to each request. Their `url` is left empty."""
    found = defaultdict(list)
    for id, name, referrer_id, rule, sender, priority, detour, said, features in select_among(connection, _HINTS, ids):
        hint = Hint("", name, rule, priority, said, detour, tuple(features.split()))
        found[id].append(Offer(hint, priority, referrer_id, sender))
    return found


def best_waiting(connection: sa.Connection, page_class: str, ready_by: float) -> float | None:
    """The class's best priority, pages in flight included, on hosts that are ready by then."""
    row = connection.execute(READY_QUEUES, {"name": page_class, "by": ready_by, "most": 1}).first()
    return row.priority if row else None


def waiting_after(connection: sa.Connection, after: int, most: int) -> list[QueueEntry]:
    """A stretch of all that waits, by request id. It ends with a whole request, so the next can start after it."""
    ids = sa.select(wants.c.request_id).where(WAITING, wants.c.request_id > after).order_by(wants.c.request_id)
    last = sa.select(sa.func.max(ids.limit(most).subquery().c.request_id)).scalar_subquery()
    stretch = sa.select(*ENTRY).where(WAITING, wants.c.request_id > after, wants.c.request_id <= last)
    return [QueueEntry(*row) for row in connection.execute(stretch.order_by(wants.c.request_id))]


def count_waiting(connection: sa.Connection) -> dict[str, int]:
    """By class."""
    counts = sa.select(wants.c.page_class, sa.func.count()).where(WAITING).group_by(wants.c.page_class)
    return {row[0]: row[1] for row in connection.execute(counts)}

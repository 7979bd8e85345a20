"""Queries on watches, their reports and deliveries."""

import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, upsert
from webclass.store.pages.pages import final_url
from webclass.store.tables.entities import entities
from webclass.store.tables.watches import deliveries, memories, profiles, reports, watches

Memory = dict[str, Any]
HOLD_SECONDS = 600
NEVER = 1e18  # as the end of a hold


@dataclass(frozen=True)
class WatchProfile:
    name: str
    channels: Mapping[str, str] = field(default_factory=dict)
    revision: int = 0


@dataclass(frozen=True)
class Watch:
    profile: str
    name: str
    kind: str  # "search", "context" or "page"
    target: str
    remind_days: int
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Report:
    profile: str
    made_at: float
    notices: Sequence[Mapping[str, Any]]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Delivery:
    report: Report
    channel: str
    error: str | None  # of its last attempt
    attempts: int
    is_given_up: bool


def all_profiles(connection: sa.Connection) -> dict[str, WatchProfile]:
    return {row.name: WatchProfile(**row._mapping) for row in connection.execute(sa.select(profiles).order_by("name"))}


def all_watches(connection: sa.Connection) -> list[Watch]:
    return [Watch(**row._mapping) for row in connection.execute(sa.select(watches).order_by("profile", "name"))]


def save_profile(connection: sa.Connection, profile: WatchProfile) -> None:
    """Stores a profile. Waiting deliveries start afresh if their channel's address changed, or go if it has none."""
    before = all_profiles(connection).get(profile.name, profile).channels
    moved = [channel for channel, address in profile.channels.items() if before.get(channel) != address]
    upsert(connection, profiles, [asdict(profile)], update=["channels"])
    own = deliveries.c.report_id.in_(sa.select(reports.c.id).where(reports.c.profile == profile.name))
    waiting = own & deliveries.c.delivered_at.is_(None)
    connection.execute(deliveries.delete().where(waiting, deliveries.c.channel.not_in(list(profile.channels))))
    afresh = deliveries.update().values(attempts=0, held_until=0, parts_sent=0)
    connection.execute(afresh.where(waiting, deliveries.c.channel.in_(moved)))


def add_watch(connection: sa.Connection, watch: Watch, memory: Memory) -> None:
    connection.execute(watches.insert(), asdict(watch))
    remember(connection, watch, {}, memory)


def remove_watch(connection: sa.Connection, watch: Watch) -> None:
    connection.execute(watches.delete().where(watches.c.id == watch.id))
    connection.execute(
        profiles.update().where(profiles.c.name == watch.profile).values(revision=profiles.c.revision + 1)
    )


def recall(connection: sa.Connection, watch: Watch) -> Memory:
    states = sa.select(memories.c.key, memories.c.state).where(memories.c.watch_id == watch.id)
    return dict(connection.execute(states).all())


def remember(connection: sa.Connection, watch: Watch, before: Memory, after: Memory) -> None:
    forgotten = memories.delete().where(memories.c.watch_id == watch.id, among(memories.c.key))
    connection.execute(forgotten, {"among": before.keys() - after.keys()})
    changed = (key for key in after if before.get(key) != after[key])
    upsert(connection, memories, [{"watch_id": watch.id, "key": key, "state": after[key]} for key in changed])


def rename_remembered(connection: sa.Connection, class_name: str, old: str, new: str) -> None:
    """Renames an attribute in what the watches remember, so that its new name is not reported as a change."""
    of_class = sa.select(entities.c.id).where(entities.c.page_class == class_name)
    rows = [row._asdict() for row in connection.execute(sa.select(memories).where(memories.c.key.in_(of_class)))]
    for row in rows:
        for part in filter(row["state"].get, ("facts", "stated")):
            facts = row["state"][part].items()
            row["state"][part] = {re.sub(f"^{old}(?=/|$)", new, key): fact for key, fact in facts}
    upsert(connection, memories, rows)


def advance(connection: sa.Connection, profile: WatchProfile) -> bool:
    """Marks the profile as checked. Returns False if another process has checked it since it was read."""
    unchanged = profiles.c.name == profile.name, profiles.c.revision == profile.revision
    return connection.execute(profiles.update().where(*unchanged).values(revision=profile.revision + 1)).rowcount == 1


def queue(connection: sa.Connection, report: Report, channels: Sequence[str]) -> None:
    connection.execute(reports.insert(), asdict(report))
    execute_many(connection, deliveries.insert(), [{"report_id": report.id, "channel": each} for each in channels])


def latest_reports(connection: sa.Connection, profile: str, limit: int) -> list[Report]:
    newest = sa.select(reports).where(reports.c.profile == profile).order_by(reports.c.made_at.desc()).limit(limit)
    return [Report(**row._mapping) for row in connection.execute(newest)]


def undelivered(connection: sa.Connection) -> list[Delivery]:
    """The deliveries that have not succeeded yet, oldest first."""
    query = sa.select(reports, deliveries).join(deliveries).where(deliveries.c.delivered_at.is_(None))
    return [
        Delivery(
            Report(row.profile, row.made_at, row.notices, row.id),
            row.channel,
            row.error,
            row.attempts,
            is_given_up=row.held_until == NEVER,
        )
        for row in connection.execute(query.order_by(reports.c.made_at, "channel"))
    ]


def hold(connection: sa.Connection, delivery: Delivery, now: float) -> int | None:
    """Reserves it, and gives the number of its parts sent so far. None if it is not for this process to send."""
    free = _update(delivery).where(deliveries.c.delivered_at.is_(None), deliveries.c.held_until <= now)
    held = free.values(held_until=now + HOLD_SECONDS, attempts=deliveries.c.attempts + 1)
    return connection.scalar(held.returning(deliveries.c.parts_sent))


def release(connection: sa.Connection, delivery: Delivery, now: float, parts_sent: int, error: str | None) -> None:
    done = {"parts_sent": parts_sent, "error": error, "delivered_at": None if error else now}
    connection.execute(_update(delivery).values(held_until=0, **done))


def give_up(connection: sa.Connection, delivery: Delivery) -> None:
    """Stops retrying a delivery, until its channel gets another address."""
    connection.execute(_update(delivery).values(held_until=NEVER))


def is_overtaken(connection: sa.Connection, delivery: Delivery) -> bool:
    """Whether its channel has taken a later report."""
    later = reports.c.profile == delivery.report.profile, reports.c.made_at > delivery.report.made_at
    taken = deliveries.c.channel == delivery.channel, deliveries.c.delivered_at.is_not(None)
    return connection.scalar(sa.select(reports.c.id).join(deliveries).where(*later, *taken).limit(1)) is not None


def _update(delivery: Delivery) -> sa.Update:
    own = deliveries.c.report_id == delivery.report.id, deliveries.c.channel == delivery.channel
    return deliveries.update().where(*own)


def watched_pages(connection: sa.Connection) -> list[str]:
    """The URLs of the watched pages, and those that they redirect to."""
    targets = {watch.target for watch in all_watches(connection) if watch.kind == "page"}
    return sorted(targets | {final_url(connection, url) for url in targets})

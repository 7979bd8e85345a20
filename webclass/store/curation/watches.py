"""Queries on watches, their reports and deliveries."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import sqlalchemy as sa

from webclass.store.database.statements import chunks, execute_many, upsert
from webclass.store.pages.pages import final_url
from webclass.store.tables.watches import deliveries, memories, profiles, reports, watches

Memory = dict[str, Any]
HOLD_SECONDS = 600


@dataclass(frozen=True)
class Profile:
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


def all_profiles(connection: sa.Connection) -> dict[str, Profile]:
    return {row.name: Profile(**row._mapping) for row in connection.execute(sa.select(profiles).order_by("name"))}


def all_watches(connection: sa.Connection) -> list[Watch]:
    return [Watch(**row._mapping) for row in connection.execute(sa.select(watches).order_by("profile", "name"))]


def save_profile(connection: sa.Connection, profile: Profile) -> None:
    """What waits for a channel that the profile no longer has is dropped."""
    upsert(connection, profiles, [asdict(profile)], update=["channels"])
    own = deliveries.c.report_id.in_(sa.select(reports.c.id).where(reports.c.profile == profile.name))
    unwanted = deliveries.c.delivered_at.is_(None), deliveries.c.channel.not_in(list(profile.channels))
    connection.execute(deliveries.delete().where(own, *unwanted))


def add_watch(connection: sa.Connection, watch: Watch, memory: Memory) -> None:
    connection.execute(watches.insert(), asdict(watch))
    remember(connection, watch, {}, memory)


def remove_watch(connection: sa.Connection, watch: Watch) -> None:
    connection.execute(watches.delete().where(watches.c.id == watch.id))
    connection.execute(
        profiles.update().where(profiles.c.name == watch.profile).values(revision=profiles.c.revision + 1)
    )


def recall(connection: sa.Connection, watch: Watch) -> Memory:
    return {
        row.key: row.state for row in connection.execute(sa.select(memories).where(memories.c.watch_id == watch.id))
    }


def remember(connection: sa.Connection, watch: Watch, before: Memory, after: Memory) -> None:
    for keys in chunks(before.keys() - after.keys()):
        connection.execute(memories.delete().where(memories.c.watch_id == watch.id, memories.c.key.in_(keys)))
    changed = (key for key in after if before.get(key) != after[key])
    upsert(connection, memories, [{"watch_id": watch.id, "key": key, "state": after[key]} for key in changed])


def advance(connection: sa.Connection, profile: Profile) -> bool:
    """False if another process has checked the profile since it was read."""
    unchanged = profiles.c.name == profile.name, profiles.c.revision == profile.revision
    return connection.execute(profiles.update().where(*unchanged).values(revision=profile.revision + 1)).rowcount == 1


def queue(connection: sa.Connection, report: Report, channels: Sequence[str]) -> None:
    connection.execute(reports.insert(), asdict(report))
    execute_many(connection, deliveries.insert(), [{"report_id": report.id, "channel": each} for each in channels])


def latest_reports(connection: sa.Connection, profile: str, limit: int) -> list[Report]:
    newest = sa.select(reports).where(reports.c.profile == profile).order_by(reports.c.made_at.desc()).limit(limit)
    return [Report(**row._mapping) for row in connection.execute(newest)]


def undelivered(connection: sa.Connection) -> list[tuple[Report, str, str | None]]:
    """Each with its channel and its last error, oldest first."""
    waiting = sa.select(reports, deliveries.c.channel, deliveries.c.error).join(deliveries)
    rows = connection.execute(waiting.where(deliveries.c.delivered_at.is_(None)).order_by(reports.c.made_at, "channel"))
    return [(Report(row.profile, row.made_at, row.notices, row.id), row.channel, row.error) for row in rows]


def hold(connection: sa.Connection, report: Report, channel: str, now: float) -> bool:
    """False if it has been delivered, or another process is sending it."""
    free = _delivery(report, channel).where(deliveries.c.delivered_at.is_(None), deliveries.c.held_until <= now)
    held = free.values(held_until=now + HOLD_SECONDS, attempts=deliveries.c.attempts + 1)
    return connection.execute(held).rowcount == 1


def release(connection: sa.Connection, report: Report, channel: str, now: float, error: str | None) -> None:
    connection.execute(
        _delivery(report, channel).values(held_until=0, error=error, delivered_at=None if error else now)
    )


def _delivery(report: Report, channel: str) -> sa.Update:
    return deliveries.update().where(deliveries.c.report_id == report.id, deliveries.c.channel == channel)


def watched_pages(connection: sa.Connection) -> list[str]:
    """With the addresses that they redirect to."""
    targets = {watch.target for watch in all_watches(connection) if watch.kind == "page"}
    return sorted(targets | {final_url(connection, url) for url in targets})

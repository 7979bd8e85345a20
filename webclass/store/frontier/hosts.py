"""What is known of each host: its clock, its budget, its robots.txt, and whether the user named it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from webclass.store.database.batches import execute_many
from webclass.store.database.statements import among, select_among, select_by, upsert
from webclass.store.frontier.visits import HostClock, Outcome, SiteRules
from webclass.store.pages.pages import host_key
from webclass.store.tables.frontier import queues
from webclass.store.tables.observed import cookies, hosts, robots, seed_hosts

NEXT_CRAWL = 1e12  # when a host that has spent its budget is ready

_LOCKED_HOSTS = sa.select(hosts).where(among(hosts.c.host)).order_by(hosts.c.host).with_for_update()
_SEED_HOSTS = sa.select(seed_hosts).where(seed_hosts.c.id > sa.bindparam("after")).order_by(seed_hosts.c.id)


def origin_of(url: str) -> str:
    return f"{url.partition(':')[0]}://{host_key(url)}/"


def host_rows(connection: sa.Connection, names: Iterable[str]) -> dict[str, Any]:
    return {row.host: row for row in select_by(connection, hosts.c.host, names)}


def lock(connection: sa.Connection, names: Iterable[str]) -> dict[str, Any]:
    """Locks the hosts and returns their rows. Until the transaction ends, no other worker commits or leases there."""
    return {row.host: row for row in select_among(connection, _LOCKED_HOSTS, names)}


def note_visits(
    connection: sa.Connection, locked: Mapping[str, Any], outcomes: Sequence[Outcome], budget: int
) -> dict[str, HostClock]:
    """Sets the clocks of the hosts that were asked for something, and returns them."""
    asked = {outcome.lease.entry.host for outcome in outcomes if outcome.clock}
    rows = {name: locked[name]._asdict() for name in asked}
    for outcome in outcomes:
        if outcome.clock:
            row = rows[outcome.lease.entry.host]
            row["spent"] += outcome.fetched
            ready_at = NEXT_CRAWL if 0 < budget <= row["spent"] else max(row["ready_at"], outcome.clock.ready_at)
            row.update(ready_at=ready_at, slots=outcome.clock.slots, delay=outcome.delay, failure=outcome.failure)
    upsert(connection, hosts, list(rows.values()))
    answers = {origin_of(outcome.lease.url): outcome.rules for outcome in outcomes if outcome.rules}
    upsert(connection, robots, [{"origin": origin, **rules._asdict()} for origin, rules in answers.items()])
    return {name: HostClock(row["ready_at"], row["slots"]) for name, row in rows.items()}


def postpone(connection: sa.Connection, names: Iterable[str], now: float, least: float) -> dict[str, HostClock]:
    """Makes hosts wait as if they had just been asked: a worker that died may have done so."""
    clocks = {
        name: HostClock(max(row.ready_at, now + max(row.delay or 0, least)), row.slots)
        for name, row in lock(connection, names).items()
    }
    upsert(connection, hosts, [{"host": name, "ready_at": clock.ready_at} for name, clock in clocks.items()])
    return clocks


def reset_budgets(connection: sa.Connection, ready_at: float) -> None:
    """Gives every host a new budget, and lets it show again that it bears several requests at once."""
    spared = sa.case((hosts.c.ready_at == NEXT_CRAWL, ready_at), else_=hosts.c.ready_at)
    connection.execute(cookies.delete())  # of a crawl that was killed
    connection.execute(
        hosts.update().where((hosts.c.spent > 0) | (hosts.c.slots > 1)).values(spent=0, slots=1, ready_at=spared)
    )


def count_spent(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(hosts.c.ready_at == NEXT_CRAWL)) or 0


def resting_hosts(connection: sa.Connection, classes: Iterable[str], after: float) -> Sequence[Any]:
    """The rows of the hosts that have links waiting for these classes, but may not be asked until `after` that."""
    waiting = sa.select(queues.c.host).where(queues.c.page_class.in_(list(classes)))
    resting = hosts.c.ready_at > after, hosts.c.ready_at < NEXT_CRAWL, hosts.c.host.in_(waiting)
    return connection.execute(sa.select(hosts).where(*resting).order_by(hosts.c.host)).all()


def site_rules(connection: sa.Connection, origins: Iterable[str]) -> dict[str, SiteRules]:
    rows = select_by(connection, robots.c.origin, origins)
    return {row.origin: SiteRules(row.text, row.expires_at, row.kind, row.reason) for row in rows}


def forget_rules(connection: sa.Connection, everything: bool) -> None:
    """Has robots.txt asked for again where it could not be had, or everywhere."""
    connection.execute(robots.delete() if everything else robots.delete().where(robots.c.text.is_(None)))


def seed_hosts_after(connection: sa.Connection, after: int) -> Sequence[Any]:
    return connection.execute(_SEED_HOSTS, {"after": after}).all()


def add_seed_hosts(connection: sa.Connection, origins: Iterable[str], given: bool) -> None:
    execute_many(connection, seed_hosts.insert(), [{"origin": origin, "given": given} for origin in origins])

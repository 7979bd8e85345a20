"""Adding, removing and running watches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.mediator.api import Mediator
from webclass.mediator.watches.channels import checked_address, save_feed
from webclass.mediator.watches.checking import check_profile, check_watch
from webclass.mediator.watches.delivery import deliver
from webclass.resolve.clock import current_time
from webclass.store import Connection, Database
from webclass.store.curation import watches as stored
from webclass.store.curation.watches import Watch, WatchProfile
from webclass.store.entities.ontology_changes import require_whole_ontology


class WatchRun(NamedTuple):
    delivered: int
    problems: list[str]


def set_channels(database: Database, name: str, channels: Mapping[str, str]) -> None:
    """Changes the channels given; an empty address turns one off."""
    with database.write() as connection:
        _set_channels(connection, name, channels)


def _set_channels(connection: Connection, name: str, channels: Mapping[str, str]) -> None:
    profile = stored.all_profiles(connection).get(name, WatchProfile(name))
    given = {channel: address and checked_address(channel, address) for channel, address in channels.items()}
    kept = {channel: address for channel, address in {**profile.channels, **given}.items() if address}
    if not kept:
        raise UserError(f"profile {name!r} would hear nothing: give it --email, --webhook or --feed")
    stored.save_profile(connection, replace(profile, channels=kept))
    if given.get("feed") and not Path(given["feed"]).exists():  # so that a reader can subscribe at once
        save_feed(connection, name, given["feed"])


def add_watch(mediator: Mediator, watch: Watch, channels: Mapping[str, str]) -> int:
    """Stores a watch with what it matches now, which is not reported. Returns the number of those matches."""
    if watch.kind == "page":
        if not (url := typed_url(watch.target)):
            raise UserError(f"{watch.target!r} is not the address of a web page")
        watch = replace(watch, target=url)
    memory, _ = check_watch(mediator, replace(watch, remind_days=0), {}, current_time())
    memory.pop("lost", None)  # that is news
    with mediator.database.write() as connection:
        if any((each.profile, each.name) == (watch.profile, watch.name) for each in stored.all_watches(connection)):
            raise UserError(f"profile {watch.profile!r} already has a watch named {watch.name!r}")
        _set_channels(connection, watch.profile, channels)
        stored.add_watch(connection, watch, memory)
    return len(memory)


def remove_watch(database: Database, profile: str, name: str) -> None:
    with database.write() as connection:
        own = {watch.name: watch for watch in stored.all_watches(connection) if watch.profile == profile}
        if name not in own:
            raise UserError(f"profile {profile!r} has no watch named {name!r}; `webclass watch list` shows them")
        stored.remove_watch(connection, own[name])


def run_watches(database: Database, now: datetime | None = None) -> WatchRun:
    """Checks every watch, then sends the queued reports, including those that failed earlier."""
    require_whole_ontology(database)
    with database.read() as connection:
        watches = stored.all_watches(connection)
    problems = _check(database, watches, now)
    delivered, failures = deliver(database)
    return WatchRun(delivered, problems + failures)


@contextmanager
def rereading(database: Database) -> Iterator[None]:
    """Keeps the watches from taking what the block changes for changes of the pages. It sends nothing."""
    require_whole_ontology(database)
    with database.read() as connection:
        watches = [replace(each, remind_days=0) for each in stored.all_watches(connection)]
    # What has really changed since the last run is reported as usual. A page's text is already in the new reading.
    _check(database, [each for each in watches if each.kind != "page"])
    try:
        yield
    finally:
        _check(database, watches, is_reread=True)


def _check(database: Database, watches: list[Watch], now: datetime | None = None, is_reread: bool = False) -> list[str]:
    with database.read() as connection:
        profiles = stored.all_profiles(connection)
    problems = []
    for profile in profiles.values():
        own = [watch for watch in watches if watch.profile == profile.name]
        problems += check_profile(Mediator(database), profile, own, now or current_time(), is_reread)
    return problems

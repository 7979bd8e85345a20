"""Runs the watches, and queues a report for each profile that has notices."""

from dataclasses import asdict, replace
from datetime import datetime

from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.watches.comparing import after_rereading, compare_entity, remind, removal
from webclass.mediator.watches.notices import HEADINGS, Notice
from webclass.mediator.watches.pages import check_page
from webclass.store.curation import watches as stored
from webclass.store.curation.watches import Memory, Report, Watch, WatchProfile
from webclass.store.database.statements import chunks
from webclass.store.entities.entities import current_id, load_with_classes, overruled_values

BATCH = 500


def check_profile(
    mediator: Mediator, profile: WatchProfile, watches: list[Watch], now: datetime, is_reread: bool = False
) -> list[str]:
    """Runs a profile's watches and queues its report. Returns a line for each watch that could not run.

    `is_reread` says that no page has changed since the last run, but that the pages were read again.
    """
    problems, memories = [], []
    notices: dict[str, Notice] = {}
    for watch in watches:
        with mediator.database.read() as connection:
            before = stored.recall(connection, watch)
        try:
            after, found = check_watch(mediator, watch, before, now)
        except UserError as error:
            problems.append(f"watch {watch.name!r} of {profile.name}: {error}")
            continue
        memories.append((watch, before, after))
        if is_reread:
            found = list(after_rereading(mediator.ontology, found, before, now))
        for notice in found:  # two watches that see one change tell it once
            notices.setdefault(repr(notice), replace(notice, watch=watch.name))
    ordered = sorted(notices.values(), key=lambda notice: list(HEADINGS).index(notice.kind))
    with mediator.database.write() as connection:
        if stored.advance(connection, profile):
            for watch, before, after in memories:
                stored.remember(connection, watch, before, after)
            if ordered:
                report = Report(profile.name, now.timestamp(), list(map(asdict, ordered)))
                stored.queue(connection, report, list(profile.channels))
    return problems


def check_watch(mediator: Mediator, watch: Watch, before: Memory, now: datetime) -> tuple[Memory, list[Notice]]:
    """Runs one watch against the state from its last run. Returns its new state and its notices."""
    if watch.kind == "page":
        return check_page(mediator.database, watch.target, before)
    matching = dict.fromkeys(_matching_ids(mediator, watch, now))
    after: Memory = {}
    notices: list[Notice] = []
    with mediator.database.read() as connection:
        followed = {old: old if old in matching else current_id(connection, old) for old in before}
        known = {new: before.get(new) or before[old] for old, new in followed.items() if new}
        notices += [notice for old, new in followed.items() if not new for notice in removal(old, before[old])]
        for ids in chunks(matching | known, BATCH):
            overruled = overruled_values(connection, mediator.ontology, ids)
            for page_class, entity in load_with_classes(connection, mediator.ontology, ids):
                key = entity["id"]
                after[key], found = compare_entity(
                    page_class, entity, overruled.get(key, {}), known.get(key), key in matching
                )
                notices += found
                if key in matching:
                    after[key], found = remind(page_class, entity, after[key], watch.remind_days, now)
                    notices += found
    return after, notices


def _matching_ids(mediator: Mediator, watch: Watch, now: datetime) -> list[str]:
    if watch.kind == "context":
        from webclass.mediator.contexts.running import run_context

        return [row.id for row in run_context(mediator, watch.target, now)[-1].rows]
    # A watch waits for words that may not occur yet, so it must not settle for their like.
    return [match.id for match in mediator.search(watch.target, today=now, mend_spelling=False).matches()]

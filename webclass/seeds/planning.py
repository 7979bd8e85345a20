"""Chooses the next request to a search engine. All classes and workers share rates and caps through the database."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from webclass.seeds.engine_client import TIMEOUT, EngineReply
from webclass.seeds.queries import Search
from webclass.store import Database
from webclass.store.database.database import Lock
from webclass.store.frontier import searches
from webclass.store.frontier.searches import Progress, Spending

QUERY_LIFETIME = 7 * 86400.0  # after which a finished query starts again from its first page
EMPTY_LIFETIME = 3600.0  # an overloaded engine may answer with nothing at all, as SearXNG does
NAME_LIFETIME = 90 * 86400.0
MAX_DRY_PAGES = 2
MAX_WAIT = 30.0  # an engine that is not ready by then sits this crawl out
UNTRIED_YIELD = 5.0  # pages of the class that a request is hoped to bring, so that everything is tried once
UNJUDGED_YIELD = 0.3
PAGE_DECAY = 0.7
NAME_YIELD = 0.5
WORTH_WAITING = 4  # how many times better a search must be to wait for its engine, when another is ready


@dataclass
class Plan:
    search: Search | None = None
    page: int = 0
    wait: float | None = None  # with no search: the seconds until there is one, or None if there never is
    capped: set[str] = field(default_factory=set)


def plan(database: Database, page_class: str, candidates: Sequence[Search]) -> Plan:
    """Reserves the most promising search that is due, and counts its request against the engine's cap."""
    with database.write_shared(Lock.SEARCHES) as connection:
        searches.judge_results(connection, page_class)
        spending = defaultdict(Spending, searches.spending(connection))
        known = searches.progress_of(connection, [each.id for each in candidates])
        now = time.time()
        due = [each for each in candidates if each.id not in known or known[each.id].due_at <= now]
        capped = {each.engine.name for each in due if spending[each.engine.name].spent >= each.engine.monthly_cap}
        waits = {each.engine.name: spending[each.engine.name].ready_at - now for each in due}
        due = [each for each in due if each.engine.name not in capped and waits[each.engine.name] <= MAX_WAIT]
        if not due:
            return Plan(capped=capped)
        worth = _expected_yields(due, known)
        good = [each for each in due if worth[each] * WORTH_WAITING >= max(worth.values())]
        ready = [each for each in good if waits[each.engine.name] <= 0]
        if not ready:
            return Plan(wait=min(waits[each.engine.name] for each in good), capped=capped)
        best = max(ready, key=worth.__getitem__)
        progress = known.get(best.id) or Progress(best.id, "", page_class, None if best.wanted else best.query)
        # Until the answer is in, no other worker takes the search.
        progress.engine, progress.due_at = best.engine.name, now + TIMEOUT
        searches.save_progress(connection, progress)
        searches.spend(connection, best.engine.name, ready_at=now + best.engine.seconds_between)
        return Plan(best, progress.page, capped=capped)


def record_answer(database: Database, search: Search, answer: EngineReply) -> None:
    """Stores a reply's yield, and when its search is next due and for which page."""
    with database.write_shared(Lock.SEARCHES) as connection:
        progress = searches.progress_of(connection, [search.id])[search.id]
        fresh = searches.unknown_urls(connection, [each.url for each in answer.results])
        searches.await_results(connection, search.id, fresh)
        progress.requests += 1
        progress.results += len(answer.results)
        progress.fresh += len(fresh)
        progress.page, progress.dry, progress.due_at = progress.page + 1, 0 if fresh else progress.dry + 1, 0.0
        if search.wanted or answer.last or progress.dry >= MAX_DRY_PAGES:
            usual = QUERY_LIFETIME if answer.results or progress.page > 1 else EMPTY_LIFETIME
            progress.page = progress.dry = 0
            progress.due_at = time.time() + (NAME_LIFETIME if search.wanted and not search.wanted.is_edition else usual)
        searches.save_progress(connection, progress)
        searches.spend(connection, search.engine.name, time.time() + search.engine.seconds_between, count=0)


def record_failure(database: Database, search: Search, wait: float) -> None:
    with database.write_shared(Lock.SEARCHES) as connection:
        progress = searches.progress_of(connection, [search.id])[search.id]
        progress.due_at = 0.0
        searches.save_progress(connection, progress)
        searches.spend(connection, search.engine.name, time.time() + max(wait, search.engine.seconds_between), count=0)


def _expected_yields(candidates: Sequence[Search], known: dict[str, Progress]) -> dict[Search, float]:
    """Pages of the class expected from one request: the query's own record, drawn towards its engine's."""
    gained: dict[str, float] = defaultdict(lambda: UNTRIED_YIELD)
    asked: dict[str, int] = defaultdict(lambda: 1)
    for progress in known.values():
        if progress.query is not None:
            gained[progress.engine] += _gain(progress)
            asked[progress.engine] += progress.requests
    worths = {}
    for search in candidates:
        usual = gained[search.engine.name] / asked[search.engine.name]
        if search.wanted:
            worths[search] = NAME_YIELD / (2 if search.engine.speciality else 1)
        elif own := known.get(search.id):
            worths[search] = (_gain(own) + usual) / (own.requests + 1) * PAGE_DECAY**own.page
        else:
            worths[search] = usual
    return worths


def _gain(progress: Progress) -> float:
    return progress.hits + UNJUDGED_YIELD * max(progress.fresh - progress.judged, 0)

"""Learns from identical pages which query parameters of a host are only tokens, and keeps one address for each page."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from webclass.store.database.statements import select_by, upsert
from webclass.store.frontier.queue import Queue
from webclass.store.frontier.visits import Offer
from webclass.store.pages.pages import current_contents, host_key, ids_of_host, is_on_host, page_rows, request_id
from webclass.store.pages.withdrawals import withdraw_copies
from webclass.store.tables.observed import pages, requests, spellings, token_parameters, wants
from webclass.urls import query_of, url_key, without_parameters

LEAST_COPIES = 3  # pages that only repeat another, before anything is learned
MOST_PAIRS = 8  # of identical pages, whose links are compared

Tokens = dict[str, bool]  # by name: whether the host is known to give a page without it


class TokenLearner:
    """A parameter is a token if its value changes in the links of pages that are otherwise the same, and no two pages
    of its host that differ in nothing else have different content."""

    def __init__(self) -> None:
        self._queries: Counter[str] = Counter()  # pages with a query that were fetched, by host
        self._next_look: dict[str, float] = defaultdict(float)

    def learn(self, queue: Queue, fetched: Iterable[str]) -> None:
        """Takes in the URLs of newly stored pages. Copies of a page leave the queue and the tables."""
        connection, urls = queue.connection, [url for url in fetched if "?" in url]
        self._queries.update(map(host_key, urls))
        hosts = set(map(host_key, urls))
        # Copies may have been in flight when their token was learned.
        with_copies = {host_key(url) for url, kept in _kept_urls(connection, urls).items() if kept != url}
        for host in hosts:
            if self._queries[host] >= self._next_look[host]:
                self._next_look[host] = 1.3 * self._queries[host]
                if found := _find_tokens(connection, host, _tokens(connection, [host])[host]):
                    rows = [{"host": host, "name": name, "optional": optional} for name, optional in found.items()]
                    upsert(connection, token_parameters, rows)
                    with_copies.add(host)
        for host in with_copies:
            _drop_copies(queue, host)


def without_copies(connection: sa.Connection, offers: Sequence[Offer]) -> list[Offer]:
    """The offers, each for the one address under which its page is fetched."""
    kept = _kept_urls(connection, [offer.hint.url for offer in offers if "?" in offer.hint.url])
    return [
        replace(offer, hint=replace(offer.hint, url=kept[offer.hint.url])) if offer.hint.url in kept else offer
        for offer in offers
    ]


def _kept_urls(connection: sa.Connection, urls: Collection[str]) -> dict[str, str]:
    """For each URL with a token: the first address met for its page, or a new one if that has stopped working."""
    tokens = _tokens(connection, set(map(host_key, urls)))
    bare = {url: plain for url in urls if (plain := without_parameters(url, tokens[host_key(url)])) != url}
    kept = {row.id: row.url for row in select_by(connection, spellings.c.id, set(map(request_id, bare.values())))}
    stored = page_rows(connection, map(request_id, {*kept.values(), *bare.values()}))
    broken = {id for id, row in stored.items() if row.failures or row.location}
    changed = []
    for url, plain in bare.items():
        id = request_id(plain)
        if id not in kept or request_id(kept[id]) in broken:
            works = id not in broken and (id in stored or all(tokens[host_key(url)].values()))
            kept[id] = plain if works else url
            changed.append(id)
    upsert(connection, spellings, [{"id": id, "url": kept[id]} for id in set(changed)])
    return {url: kept[request_id(plain)] for url, plain in bare.items()}


def _tokens(connection: sa.Connection, hosts: Iterable[str]) -> dict[str, Tokens]:
    tokens: dict[str, Tokens] = defaultdict(dict)
    for row in select_by(connection, token_parameters.c.host, hosts):
        tokens[row.host][row.name] = row.optional
    return tokens


def _find_tokens(connection: sa.Connection, host: str, known: Tokens) -> Tokens:
    read = sa.select(pages.c.id, pages.c.url, pages.c.text_hash)
    rows = connection.execute(read.where(is_on_host(host), pages.c.digest != "", pages.c.text_hash != "")).all()
    alike = defaultdict(list)
    for row in rows:
        alike[row.url.partition("?")[0], row.text_hash].append(row)
    found = dict(known)
    for one, *_, other in [same for same in alike.values() if len(same) > 1][:MOST_PAIRS]:
        names = _fresh_parameters(connection, one, other) - found.keys()
        copies = [same for same in _by_page(rows, names | found.keys()).values() if len(same) > 1] if names else []
        agree = all(len({row.text_hash for row in same}) == 1 for same in copies)
        if agree and sum(len(same) - 1 for same in copies) >= LEAST_COPIES:
            found |= {name: any(name not in query_of(row.url) for same in copies for row in same) for name in names}
    return found


def _fresh_parameters(connection: sa.Connection, one: Any, other: Any) -> set[str]:
    """The parameters whose values are all that differs between two pages' links, if other links have them too."""
    both = [
        [url for url in content.links if host_key(url) == host_key(one.url)]
        for _, content in current_contents(connection, [one.id, other.id])
    ]
    ones, others = ({pair for url in links for pair in query_of(url).items()} for links in both)
    names = {name for name, _ in ones - others} & {name for name, _ in others - ones}
    ones_bare, others_bare = ({_key(url, names) for url in links} for links in both)
    onward = {name for url in both[0] if _key(url, names) != _key(one.url, names) for name in query_of(url)}
    return names & onward if ones_bare == others_bare else set()


def _drop_copies(queue: Queue, host: str) -> None:
    """Drops all but one address of each of the host's pages, preferring a stored one. The user's seeds stay."""
    connection = queue.connection
    is_seed = sa.exists().where(wants.c.request_id == requests.c.id, wants.c.seed).label("is_seed")
    is_wanted = sa.exists().where(wants.c.request_id == requests.c.id).label("is_wanted")
    known = sa.select(
        requests.c.id, requests.c.url, is_seed, is_wanted, pages.c.digest, pages.c.failures, pages.c.location
    )
    # A copy that was dropped while in flight is stored though nobody wants it.
    known = known.outerjoin(pages, pages.c.id == requests.c.id).where(
        requests.c.id.between(*ids_of_host(host)), sa.or_(is_wanted, pages.c.digest.is_not(None))
    )
    rows = [row for row in connection.execute(known) if host_key(row.url) == host and not row.location]
    names, kept, copies = _tokens(connection, [host])[host], [], []
    for key, same in _by_page(rows, names).items():
        best = min(same, key=_preference)
        if best.failures:  # the others may yet take its place
            continue
        kept += [{"id": request_id(key), "url": best.url}] if url_key(best.url) != key or len(same) > 1 else []
        copies += [row for row in same if row is not best and not row.is_seed]
    upsert(connection, spellings, kept)
    queue.drop(row.id for row in copies)
    withdraw_copies(connection, [row.url for row in copies if row.digest])


def _preference(row: Any) -> tuple[bool, bool, bool, bool, int, int]:
    return not row.digest, bool(row.failures), not row.is_seed, not row.is_wanted, len(row.url), row.id


def _by_page(rows: Iterable[Any], names: Collection[str]) -> dict[str, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[_key(row.url, names)].append(row)
    return grouped


def _key(url: str, names: Collection[str]) -> str:
    return url_key(without_parameters(url, names))

"""One commit: pages, their claims, their hints and what they teach about links."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from webclass.crawling.worker.bounds import Bounds
from webclass.crawling.worker.fetcher import NOT_ARCHIVED, unsent
from webclass.fetch.traps import trap
from webclass.hints.hint import SEED_RULE, Hint
from webclass.store import Connection
from webclass.store.frontier import cookies, forms
from webclass.store.frontier.offers import OfferBatch
from webclass.store.frontier.parameters import TokenLearner, without_copies
from webclass.store.frontier.queue import Queue, stored_offers
from webclass.store.frontier.ranking import Ranking
from webclass.store.frontier.revisits import read_again
from webclass.store.frontier.visits import Cookies, Offer, Outcome
from webclass.store.pages.outcomes import PageBatch


@dataclass
class PreparedCommit:
    pages: PageBatch
    cookies: dict[str, Cookies]
    offers: OfferBatch
    with_queries: list[Offer]  # which the commit may find to be copies of others


class Recorder:
    def __init__(self, bounds: Bounds, classes: Collection[str], max_url_length: int, depth_matters: bool) -> None:
        self.ranking = Ranking()
        self._tokens = TokenLearner()
        self._bounds, self._classes, self._max_url_length = bounds, classes, max_url_length
        self._depth_matters = depth_matters

    def prepare(self, snapshot: Connection, outcomes: Sequence[Outcome]) -> PreparedCommit:
        """Learns from the outcomes, scores their links and compresses their pages, which needs no lock."""
        changed_cookies = cookies.after(outcomes)
        done = {each.lease.entry.request_id: (each, each.summary) for each in outcomes if each.summary}
        new = [id for id, (each, _) in done.items() if each.lease.earlier is None]
        led_here = stored_offers(snapshot, {*new, *(id for id, (each, _) in done.items() if each.location)})
        self.ranking.learn(
            snapshot,
            ((offer.hint, offer.referrer_class or "", done[id][1].verdict) for id in new for offer in led_here[id]),
        )
        batch = OfferBatch(self._depth_matters)
        linked = (hint.url for _, summary in done.values() for hint in summary.hints)
        batch.load(snapshot, linked, closing=[each.lease for each, _ in done.values()])
        offers: list[Offer] = []
        with_queries: list[Offer] = []
        for id, (outcome, _) in done.items():
            for offer in self._redirected(outcome, led_here[id]) if outcome.location else self._linked(outcome, batch):
                # An archive has a page only under the address that it was fetched at.
                (with_queries if "?" in offer.hint.url and not self._bounds.archive else offers).append(offer)
        # Most links lead out of an archive, and are not worth a lease each.
        batch.load(snapshot, (offer.hint.url for offer in offers))
        due = (offer.hint for offer in offers if not offer.parked and offer.hint.page_class in self._classes)
        lacking = batch.give_up(snapshot, (hint for hint in due if not self._bounds.available(hint.url)))
        batch.add(snapshot, offers)
        outcomes = [*outcomes, *(replace(unsent(lease, NOT_ARCHIVED).outcome, only_if_new=True) for lease in lacking)]
        return PreparedCommit(PageBatch(snapshot, outcomes, time.time()), changed_cookies, batch, with_queries)

    def record(self, queue: Queue, prepared: PreparedCommit) -> Counter[str]:
        """Writes a prepared commit in the queue's transaction, and returns the counts to add to the run's."""
        connection, batch, offers = queue.connection, prepared.pages, prepared.offers
        outcomes = batch.outcomes
        done = [each for each in outcomes if each.summary]
        cookies.save(connection, prepared.cookies)
        if self._bounds.archive:
            offers.save_requests(connection)  # so that the batch sees the links that another worker has given up
        batch.save(connection)
        forms.record(connection, outcomes)
        if not self._bounds.archive:
            self._tokens.learn(queue, (each.lease.url for each in done if each.raw))
            offers.add(connection, without_copies(connection, prepared.with_queries))
        queue.lock({each.lease.entry.request_id for each in outcomes} | {id for id, _ in offers.changed})
        queue.close(each.lease for each in done)
        queue.close((each.lease for each in outcomes if each.parked), park=True)
        queue.save(offers)
        queue.add_idle(batch.owned)
        looping = [id for outcome in done for id in cookies.reenter_loop(connection, outcome)]
        read_again(queue, [*batch.stale_framesets(connection), *looping], self._classes)
        return batch.counts

    def _linked(self, outcome: Outcome, batch: OfferBatch) -> Iterator[Offer]:
        lease, summary = outcome.lease, outcome.summary
        assert summary
        referrer = lease.entry.request_id, summary.verdict.page_class
        depth, again = lease.depth + 1, lease.stored is not None
        hints = [hint for hint in summary.hints if not batch.is_settled(hint, depth)]
        traps = {url: trap(url, self._max_url_length) for url in {hint.url for hint in hints}}
        for hint in hints:
            if not traps[hint.url]:
                parked = not self._bounds.admit(hint.url, depth)
                yield Offer(hint, self.ranking.priority(hint), *referrer, depth, parked=parked, again=again)

    def _redirected(self, outcome: Outcome, led_here: list[Offer]) -> Iterator[Offer]:
        """Offers a redirect's target with the hints that led to the redirect, so that they are judged there."""
        lease, target = outcome.lease, outcome.location
        assert target
        for name, want in lease.wants.items():
            parked = not self._bounds.admit(target, want.depth, lease.seed)
            own = [offer for offer in led_here if offer.hint.page_class == name]
            for offer in own or [Offer(Hint("", name, SEED_RULE if lease.seed else "redirect", 0.5), 0.5)]:
                hint = replace(offer.hint, url=target, detour=want.detour)
                priority = self.ranking.priority(hint) if offer.referrer_id else offer.priority
                again = lease.earlier is not None
                yield Offer(
                    hint, priority, offer.referrer_id, offer.referrer_class, want.depth, lease.hops + 1, parked, again
                )

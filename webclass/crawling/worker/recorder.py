"""One commit: pages, their claims, their hints and what they teach about links."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from webclass.crawling.worker.bounds import Bounds
from webclass.fetch.traps import trap
from webclass.hints.hint import SEED_RULE, Hint
from webclass.store.frontier import cookies, forms
from webclass.store.frontier.parameters import TokenLearner, without_copies
from webclass.store.frontier.queue import Queue, stored_offers
from webclass.store.frontier.ranking import Ranking
from webclass.store.frontier.revisits import read_again
from webclass.store.frontier.visits import Offer, Outcome
from webclass.store.pages.outcomes import PageBatch


class Recorder:
    def __init__(self, bounds: Bounds, classes: Collection[str], max_url_length: int) -> None:
        self.ranking = Ranking()
        self._tokens = TokenLearner()
        self._bounds, self._classes, self._max_url_length = bounds, classes, max_url_length

    def record(self, queue: Queue, outcomes: Sequence[Outcome], now: float) -> Counter[str]:
        """Returns what it counted."""
        connection = queue.connection
        cookies.record(connection, outcomes)
        batch = PageBatch(connection, outcomes, now)
        batch.save()
        done = {each.lease.entry.request_id: (each, each.summary) for each in outcomes if each.summary}
        queue.close(each.lease for each, _ in done.values())
        queue.close((each.lease for each in outcomes if each.parked), park=True)
        queue.adopt(batch.owned)
        forms.record(connection, outcomes)
        new = done.keys() - batch.earlier.keys()
        led_here = stored_offers(connection, [id for id, (each, _) in done.items() if id in new or each.location])
        self.ranking.record(
            connection,
            ((offer.hint, offer.referrer_class or "", done[id][1].verdict) for id in new for offer in led_here[id]),
        )
        offers: list[Offer] = []
        for id, (outcome, _) in done.items():
            offers += self._redirected(queue, outcome, led_here[id]) if outcome.location else self._linked(outcome)
        if not self._bounds.archive:  # which has a page only under the address that it was fetched at
            self._tokens.learn(queue, (each.lease.url for each, _ in done.values() if each.raw))
            offers = without_copies(connection, offers)
        queue.offer(offers)
        looping = [id for outcome, _ in done.values() for id in cookies.reenter_loop(connection, outcome)]
        read_again(queue, [*batch.stale_framesets(), *looping], self._classes)
        return batch.counts

    def _linked(self, outcome: Outcome) -> Iterator[Offer]:
        lease, summary = outcome.lease, outcome.summary
        assert summary
        referrer = lease.entry.request_id, summary.verdict.page_class
        depth, again = lease.depth + 1, lease.stored is not None
        traps = {url: trap(url, self._max_url_length) for url in {hint.url for hint in summary.hints}}
        for hint in summary.hints:
            if not traps[hint.url]:
                parked = not self._bounds.admit(hint.url, depth)
                yield Offer(hint, self.ranking.priority(hint), *referrer, depth, parked=parked, again=again)

    def _redirected(self, queue: Queue, outcome: Outcome, led_here: list[Offer]) -> Iterator[Offer]:
        """The hints that led to a redirect go on to its target, to be judged there."""
        lease, target = outcome.lease, outcome.location
        assert target
        if lease.seed:
            self._bounds.add_seeds(queue.connection, [target], given=False)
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

"""Turns a lease into a request, and its reply into a visit."""

import time
from collections.abc import Mapping

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind, Verdict
from webclass.crawling.components.defaults import SLOT
from webclass.crawling.worker.bounds import Bounds
from webclass.crawling.worker.visit import Visit
from webclass.fetch.client import TRUSTED
from webclass.fetch.failures import Failure, failure_of
from webclass.fetch.politeness import FORBIDDEN, Politeness, is_redirect, keep_out
from webclass.fetch.robots import robots_url
from webclass.reading import RawPage
from webclass.resolve.digest import pointer
from webclass.store.frontier.visits import HostClock, Lease, Outcome, Summary
from webclass.store.pages.pages import request_id
from webclass.store.pages.summaries import unread
from webclass.store.pages.withdrawals import ERASED
from webclass.urls import without_tracking

LEASE = "webclass_lease"  # in request.meta
ROBOTS_HOPS = "webclass_robots"  # there on a request for robots.txt: the redirects followed so far
CHALLENGE_STATUSES, MAX_CHALLENGE_BYTES = (403, 429, 503), 256 * 1024
NOT_ARCHIVED = Failure("not in the archive")
SET_ASIDE_STRIKES = 6
FIRST_RETRY_SECONDS = 0.5


class Fetcher:
    """Builds requests and reads their replies. The spider does the sending."""

    def __init__(self, settings: BaseSettings, bounds: Bounds, longest_wait: float) -> None:
        self.politeness = Politeness(settings, bounds.archive)
        self._bounds, self._longest_wait = bounds, longest_wait
        self._follows_redirects = settings.getbool("REDIRECT_ENABLED")

    def plan(self, lease: Lease) -> Request | Visit:
        """The request to send for a lease, or the finished visit if it needs none."""
        now, earlier = time.time(), lease.earlier
        if not self._bounds.admit(lease.url, lease.depth, lease.seed):
            return Visit(Outcome(lease, parked=True))
        if lease.strikes >= SET_ASIDE_STRIKES:
            reason = f"set aside: {lease.strikes} workers died while holding it"
            return unsent(lease, Failure(reason, kind=Kind.INVALID))
        if earlier and (earlier.due_at > now or earlier.reason == ERASED or not self._bounds.available(lease.url)):
            return replay(lease)
        if not self._bounds.available(lease.url):
            return unsent(lease, NOT_ARCHIVED)
        if not (rules := self.politeness.current_rules(lease.url, lease.rules)):
            return self._request(lease, robots_url(lease.url), {ROBOTS_HOPS: 0})
        if failure := self.politeness.refusal(lease.url, rules):
            return unsent(lease, failure)
        cookies = {"Cookie": lease.cookies.header} if lease.sends_cookies else {}
        return self._request(lease, lease.url, {}, _validators(lease) | cookies)

    def replied(self, request: Request, response: Response) -> Request | Visit:
        """The visit that a response gives. If robots.txt redirects, it is the next request, to send after `pause`."""
        if ROBOTS_HOPS in request.meta:
            return self._robots_replied(request, response)
        visit = self._page_replied(request, response)
        visit.outcome.status = response.status
        visit.outcome.cookies = self.politeness.cookies_after(response, visit.outcome.lease.cookies.header)
        return visit

    def failed(self, request: Request, error: BaseException) -> Request | Visit:
        failure = failure_of(error)
        if ROBOTS_HOPS in request.meta:
            return self._robots_replied(request, failure)
        visit = self._failed(request, failure)
        if failure.retry and visit.outcome.summary and (rules := visit.outcome.lease.rules):
            # The host may have gone. Asking for robots.txt again finds that out once for all its pages.
            visit.outcome.rules = rules._replace(expires_at=0.0)
        return visit

    def pause(self, lease: Lease) -> float:
        return self.politeness.pace(lease.url, lease.delay, self.politeness.asked_delay(lease.rules), None)[0] or 0.0

    def delay_from_now(self, outcome: Outcome) -> None:
        """Restarts the host's delay, for a host that has had further requests since its reply."""
        _, outcome.clock = self.politeness.pace(outcome.lease.url, outcome.delay, outcome.delay or 0.0, None)

    def paced(self, request: Request, outcome: Outcome, failure: Failure | None = None) -> Outcome:
        """Gives the outcome its host's new delay and clock."""
        lease = outcome.lease
        asked, latency = self.politeness.asked_delay(outcome.rules or lease.rules), request.meta.get("download_latency")
        outcome.delay, outcome.clock = self.politeness.pace(lease.url, lease.delay, asked, latency, failure)
        if outcome.rules and outcome.clock.ready_at > time.time() + self._longest_wait:
            # A long Crawl-delay is kept between pages. After robots.txt too, no crawl would ever get to a page.
            _, clock = self.politeness.pace(lease.url, None, 0.0, latency, failure)
            outcome.clock = HostClock(clock.ready_at, slots=1)
        return outcome

    def _request(self, lease: Lease, url: str, meta: dict, headers: Mapping[str, str] | None = None) -> Request:
        meta |= {LEASE: lease, "download_slot": SLOT, TRUSTED: url in self._bounds.trusted, "depth": lease.depth}
        return Request(url, headers=headers, meta=meta, dont_filter=True)

    def _robots_replied(self, request: Request, reply: Response | Failure) -> Request | Visit:
        lease, hops = request.meta[LEASE], request.meta[ROBOTS_HOPS]
        answer = self.politeness.read_robots(reply, hops)
        if isinstance(answer, str):
            return self._request(lease, answer, {ROBOTS_HOPS: hops + 1})
        if isinstance(answer, Failure):
            return self._failed(request, answer)
        return Visit(self.paced(request, Outcome(lease, rules=answer)))

    def _page_replied(self, request: Request, response: Response) -> Visit:
        lease, status = request.meta[LEASE], response.status
        if is_redirect(response) and self._follows_redirects:
            return self._redirected(request, response)
        if 200 <= status < 300 or (status == 304 and lease.stored):
            raw = lease.stored if status == 304 else raw_page(lease.url, response)
            return Visit(self.paced(request, Outcome(lease, raw=raw)), Analysis(raw, lease.detours, lease.is_seeded))
        visit = self._failed(request, self.politeness.failure_of(response))
        if status in CHALLENGE_STATUSES and visit.outcome.summary and 0 < len(response.body) <= MAX_CHALLENGE_BYTES:
            visit.page = Analysis(raw_page(lease.url, response))
        return visit

    def _redirected(self, request: Request, response: Response) -> Visit:
        lease = request.meta[LEASE]
        target = self.politeness.redirect_target(response, lease.hops, lease.seed)
        if isinstance(target, Failure):
            return self._failed(request, target)
        if request_id(without_tracking(target)) != lease.entry.request_id:
            target = without_tracking(target)
            summary = Summary(Verdict(Kind.REDIRECT), digest=pointer(lease.url, target))
            return Visit(self.paced(request, Outcome(lease, summary, location=target)))
        # The site hands out a session, in the address or in a cookie, and may answer once it gets that back.
        has_cookie = self.politeness.cookies_after(response, "")
        if (target != lease.url or has_cookie) and lease.attempts < self.politeness.max_redirects:
            return Visit(self.paced(request, Outcome(lease, location=target, failed=True)))
        return self._failed(request, Failure("it redirects to itself"))

    def _failed(self, request: Request, failure: Failure) -> Visit:
        """The visit of a failed request. Its outcome has no summary if the request is to be tried again."""
        outcome = Outcome(request.meta[LEASE], failed=True, failure=failure.reason)
        attempts = outcome.lease.attempts
        if failure.wait:
            outcome.failure = f"{failure.reason}, and its host asked us to come back later"
        if failure.retry and attempts < self.politeness.retries:
            failure = failure._replace(wait=max(failure.wait, FIRST_RETRY_SECONDS * 2 ** min(attempts, 8)))
        elif ROBOTS_HOPS in request.meta:
            outcome.rules = keep_out(failure)
        else:
            outcome.summary = unread(failure.kind, failure.reason)
        return Visit(self.paced(request, outcome, failure))


def replay(lease: Lease) -> Visit:
    """A visit that uses the stored copy of the page and fetches nothing."""
    outcome = Outcome(lease, location=lease.earlier.location, replayed=True)
    if lease.stored and not outcome.location:
        return Visit(outcome, Analysis(lease.stored, lease.detours, lease.is_seeded))
    outcome.summary = unread(Kind(lease.earlier.kind), lease.earlier.reason)
    return Visit(outcome)


def raw_page(url: str, response: Response) -> RawPage:
    headers = {
        name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
        for name, values in response.headers.items()
        if name != b"Set-Cookie"
    }
    return RawPage(url, response.body, headers.get("content-type", "").rpartition("\n")[2], headers)


def unsent(lease: Lease, failure: Failure) -> Visit:
    return Visit(Outcome(lease, unread(failure.kind, failure.reason), failed=failure is not FORBIDDEN))


def _validators(lease: Lease) -> dict[str, str]:
    if not lease.stored:
        return {}
    known = {"If-None-Match": lease.earlier.etag, "If-Modified-Since": lease.earlier.last_modified}
    return {name: value for name, value in known.items() if value and value.isascii() and value.isprintable()}

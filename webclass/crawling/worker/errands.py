"""What to do about a lease, and what a reply means."""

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
from webclass.fetch.addresses import web_url
from webclass.fetch.client import TRUSTED
from webclass.fetch.failures import REDIRECTS, Failure, failure_of, failure_of_status
from webclass.fetch.robots import (
    KEEP_OUT_SECONDS,
    MAX_ROBOTS_REDIRECTS,
    ROBOTS_LIFETIME,
    obeyed_agent,
    parse_robots,
    retry_after,
    robots_text,
    robots_url,
)
from webclass.fetch.traps import trap
from webclass.frontier.pacing import Pacing
from webclass.reading import RawPage
from webclass.resolve.digest import pointer
from webclass.store.frontier.visits import Clock, Lease, Outcome, SiteRules, Summary
from webclass.store.pages.pages import request_id
from webclass.store.pages.summaries import unread
from webclass.store.pages.withdrawals import ERASED
from webclass.urls import MAX_REDIRECTS, host_name, without_tracking

LEASE = "webclass_lease"  # in request.meta
ROBOTS_HOPS = "webclass_robots"  # there on a request for robots.txt: the redirects followed so far
CHALLENGE_STATUSES, MAX_CHALLENGE_BYTES = (403, 429, 503), 256 * 1024
SET_ASIDE_STRIKES = 6
FIRST_RETRY_SECONDS = 0.5


class Errands:
    def __init__(self, settings: BaseSettings, bounds: Bounds) -> None:
        self._bounds = bounds
        self._pacing = Pacing.from_settings(settings)
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._retried_statuses = {str(each).strip() for each in settings.getlist("RETRY_HTTP_CODES")}
        self._follows_redirects = settings.getbool("REDIRECT_ENABLED")
        self._max_url_length = settings.getint("URLLENGTH_LIMIT")
        self._max_redirects = min(settings.getint("REDIRECT_MAX_TIMES"), MAX_REDIRECTS)
        self.agent = obeyed_agent(settings)

    def plan(self, lease: Lease) -> Request | Visit:
        """A request to send, or a visit that needs none."""
        now, earlier, archive = time.time(), lease.earlier, self._bounds.archive
        if not self._bounds.admit(lease.url, lease.depth, lease.seed):
            return Visit(Outcome(lease, parked=True))
        if lease.strikes >= SET_ASIDE_STRIKES:
            return _refused(lease, Kind.INVALID, f"set aside: {lease.strikes} workers died while holding it")
        if earlier and (earlier.due_at > now or earlier.reason == ERASED or not self._bounds.available(lease.url)):
            return replay(lease)
        if not self._bounds.available(lease.url):
            return _refused(lease, Kind.UNREACHABLE, "not in the archive")
        if self.agent:
            if archive:
                lease.rules = SiteRules(archive.robots(lease.url), now + ROBOTS_LIFETIME)
            if lease.rules is None or lease.rules.expires_at < now:
                return self._request(lease, robots_url(lease.url), {ROBOTS_HOPS: 0})
            if lease.rules.text is None:
                return _refused(lease, Kind(lease.rules.kind or Kind.UNREACHABLE), lease.rules.reason or "")
            if lease.rules.text and not parse_robots(lease.rules.text, self.agent).allows(lease.url):
                return Visit(Outcome(lease, unread(Kind.DISALLOWED, "robots.txt")))
        return self._request(lease, lease.url, {}, _validators(lease))

    def _request(self, lease: Lease, url: str, meta: dict, headers: Mapping[str, str] | None = None) -> Request:
        meta |= {LEASE: lease, "download_slot": SLOT, TRUSTED: url in self._bounds.trusted, "depth": lease.depth}
        return Request(url, headers=headers, meta=meta, dont_filter=True)

    def replied(self, request: Request, response: Response) -> Request | Visit:
        """A request in return follows a redirect of robots.txt, and is to be sent after the host's delay."""
        lease, status = request.meta[LEASE], response.status
        location = response.headers.get("Location") if status in REDIRECTS else None
        target = web_url(_location_text(location), response.url) if location else None
        wait = retry_after(response.headers.get("Retry-After")) if status in (429, 503) else None
        if ROBOTS_HOPS in request.meta:
            if target and request.meta[ROBOTS_HOPS] < MAX_ROBOTS_REDIRECTS:
                return self._request(lease, target, {ROBOTS_HOPS: request.meta[ROBOTS_HOPS] + 1})
            if (text := robots_text(status, response.body)) is None:
                return self._failed(request, Failure(f"robots.txt answers HTTP {status}", retry=True), status, wait)
            return self._ruled(request, text)
        if location and self._follows_redirects:
            return self._redirected(request, status, target)
        if status == 304 and lease.stored:
            raw = lease.stored
        elif 200 <= status < 300:
            raw = raw_page(lease.url, response)
        else:
            failure = failure_of_status(status)._replace(retry=str(status) in self._retried_statuses)
            visit = self._failed(request, failure, status, wait)
            if status in CHALLENGE_STATUSES and visit.outcome.summary and 0 < len(response.body) <= MAX_CHALLENGE_BYTES:
                visit.page = Analysis(raw_page(lease.url, response))
            return visit
        return Visit(self.paced(request, Outcome(lease, status=status, raw=raw)), Analysis(raw, lease.detours))

    def failed(self, request: Request, error: BaseException) -> Visit:
        failure = failure_of(error)
        # A robots.txt that is no text, or that redirects to where we do not go, is as good as none.
        if ROBOTS_HOPS in request.meta and (
            failure.kind is Kind.INVALID or (failure.kind is Kind.DISALLOWED and request.meta[ROBOTS_HOPS])
        ):
            return self._ruled(request, "")
        return self._failed(request, failure)

    def pause(self, lease: Lease) -> float:
        return self._pacing.delay(host_name(lease.url), lease.delay, None, True, self._asked_delay(lease.rules))

    def rest_from_now(self, outcome: Outcome) -> None:
        """For a host that has been asked for more since its reply."""
        outcome.clock = self._pacing.clock(host_name(outcome.lease.url), time.time(), outcome.delay or 0.0)

    def _ruled(self, request: Request, text: str) -> Visit:
        outcome = Outcome(request.meta[LEASE], rules=SiteRules(text, time.time() + ROBOTS_LIFETIME))
        return Visit(self.paced(request, outcome))

    def _redirected(self, request: Request, status: int, target: str | None) -> Visit:
        lease = request.meta[LEASE]
        if target is None:
            failure = Failure("it redirects to no http or https address", kind=Kind.DISALLOWED)
        elif request_id(target) == lease.entry.request_id:
            if target != lease.url and lease.attempts < self._max_redirects:  # only a session id differs, say
                return Visit(self.paced(request, Outcome(lease, location=target, failed=True)))
            failure = Failure("it redirects to itself")
        elif lease.hops >= self._max_redirects:
            failure = Failure(f"more than {self._max_redirects} redirects in a row")
        elif not lease.seed and (reason := trap(target, self._max_url_length)):
            failure = Failure(f"it redirects to {reason}", kind=Kind.DISALLOWED)
        else:
            target = without_tracking(target)
            summary = Summary(Verdict(Kind.REDIRECT), digest=pointer(lease.url, target))
            return Visit(self.paced(request, Outcome(lease, summary, status, target)))
        return self._failed(request, failure, status)

    def _failed(
        self, request: Request, failure: Failure, status: int | None = None, wait: float | None = None
    ) -> Visit:
        outcome = Outcome(request.meta[LEASE], status=status, failed=True)
        strained = failure.strained and wait is None  # a host that says how long to wait is taken at its word
        attempts, wait = outcome.lease.attempts, wait or 0.0
        if failure.retry and attempts < self._retries and not self._bounds.archive:
            wait = max(wait, FIRST_RETRY_SECONDS * 2 ** min(attempts, 8))
        elif ROBOTS_HOPS in request.meta:
            outcome.rules = SiteRules(None, time.time() + wait + KEEP_OUT_SECONDS, failure.kind.value, failure.reason)
        else:
            outcome.summary = unread(failure.kind, failure.reason)
            if failure.retry and status is None and (rules := outcome.lease.rules):
                # The host may have gone. Asking for robots.txt again finds that out once for all its pages.
                outcome.rules = rules._replace(expires_at=0.0)
        return Visit(self.paced(request, outcome, wait, strained))

    def paced(self, request: Request, outcome: Outcome, wait: float = 0.0, strained: bool = False) -> Outcome:
        lease = outcome.lease
        if self._bounds.archive:
            outcome.clock, outcome.delay = Clock(0.0), lease.delay
            return outcome
        host, asked = host_name(lease.url), self._asked_delay(outcome.rules or lease.rules)
        latency = request.meta.get("download_latency")
        outcome.delay = self._pacing.delay(host, lease.delay, latency, not outcome.failed, asked)
        if strained:
            outcome.delay = self._pacing.backed_off(outcome.delay, lease.delay)
        outcome.clock = self._pacing.clock(host, time.time(), outcome.delay, wait)
        return outcome

    def _asked_delay(self, rules: SiteRules | None) -> float:
        return parse_robots(rules.text, self.agent).delay if self.agent and rules and rules.text else 0.0


def replay(lease: Lease) -> Visit:
    """A visit to the page as it is stored."""
    outcome = Outcome(lease, location=lease.earlier.location, replayed=True)
    if lease.stored and not outcome.location:
        return Visit(outcome, Analysis(lease.stored, lease.detours))
    outcome.summary = unread(Kind(lease.earlier.kind), lease.earlier.reason)
    return Visit(outcome)


def raw_page(url: str, response: Response) -> RawPage:
    headers = {
        name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
        for name, values in response.headers.items()
        if name != b"Set-Cookie"
    }
    return RawPage(url, response.body, headers.get("content-type", "").rpartition("\n")[2], headers)


def _refused(lease: Lease, kind: Kind, reason: str) -> Visit:
    return Visit(Outcome(lease, unread(kind, reason), failed=True))


def _validators(lease: Lease) -> dict[str, str]:
    if not lease.stored:
        return {}
    known = {"If-None-Match": lease.earlier.etag, "If-Modified-Since": lease.earlier.last_modified}
    return {name: value for name, value in known.items() if value and value.isascii() and value.isprintable()}


def _location_text(header: bytes) -> str:
    try:
        return header.decode()
    except UnicodeDecodeError:
        return header.decode("latin-1")

"""What every request obeys: robots.txt, its host's pace, the limits on redirects, and the site's cookies.

Nothing is kept here. A crawl keeps each site's rules and clock in the database, and a `PoliteClient` in memory.
"""

import math
import time

from scrapy.http import Response
from scrapy.settings import BaseSettings

from webclass.classify.verdict import Kind
from webclass.fetch.addresses import web_url
from webclass.fetch.archive import Archive
from webclass.fetch.failures import REDIRECTS, Failure, failure_of_status
from webclass.fetch.pacing import Pacing
from webclass.fetch.robots import (
    KEEP_OUT_SECONDS,
    MAX_ROBOTS_REDIRECTS,
    ROBOTS_LIFETIME,
    obeyed_agent,
    parse_robots,
    retry_after,
    robots_text,
)
from webclass.fetch.traps import trap
from webclass.store.frontier.visits import HostClock, SiteRules
from webclass.urls import MAX_REDIRECTS, host_name

MAX_COOKIE_LENGTH = 8000  # of the whole header
FORBIDDEN = Failure("robots.txt", kind=Kind.DISALLOWED)


class Politeness:
    """An `archive` has its own robots.txt files, and needs no pauses, retries or cookies."""

    def __init__(self, settings: BaseSettings, archive: Archive | None = None) -> None:
        self._archive = archive
        self.agent = obeyed_agent(settings)
        self.max_redirects = min(settings.getint("REDIRECT_MAX_TIMES"), MAX_REDIRECTS)
        self.retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") and not archive else 0
        self._pacing = Pacing(settings)
        self._keeps_cookies = settings.getbool("COOKIES_ENABLED") and not archive
        self._max_url_length = settings.getint("URLLENGTH_LIMIT")
        self._retried_statuses = {str(each).strip() for each in settings.getlist("RETRY_HTTP_CODES")}

    def current_rules(self, url: str, known: SiteRules | None) -> SiteRules | None:
        """The rules that hold for the URL's site, given those `known`. None if robots.txt must be fetched first."""
        if not self.agent:
            return SiteRules("", math.inf)
        if self._archive:
            return SiteRules(self._archive.robots(url), math.inf)
        return known if known and known.expires_at >= time.time() else None

    def refusal(self, url: str, rules: SiteRules) -> Failure | None:
        """Why the site's rules keep us from the URL, or None."""
        if rules.text is None:
            return Failure(rules.reason or "", kind=Kind(rules.kind or Kind.UNREACHABLE))
        return FORBIDDEN if rules.text and not parse_robots(rules.text, self.agent).allows(url) else None

    def failure_of(self, response: Response) -> Failure:
        """The failure that an error status means, with any wait that Retry-After asks for."""
        failure = failure_of_status(response.status)._replace(retry=str(response.status) in self._retried_statuses)
        wait = retry_after(response.headers.get("Retry-After")) if response.status in (429, 503) else None
        # A host that says how long to wait is taken at its word.
        return failure if wait is None else failure._replace(wait=wait, strained=False)

    def read_robots(self, reply: Response | Failure, hops: int) -> str | SiteRules | Failure:
        """Reads the reply for robots.txt after `hops` redirects.

        Returns the next URL to ask, the rules, or a failure.
        """
        if isinstance(reply, Failure):
            # One that is no text, or that redirects to where we do not go, is as good as none.
            is_absent = reply.kind is Kind.INVALID or (reply.kind is Kind.DISALLOWED and hops)
            return SiteRules("", time.time() + ROBOTS_LIFETIME) if is_absent else reply
        if is_redirect(reply) and hops < MAX_ROBOTS_REDIRECTS and (target := _location(reply)):
            return target
        if (text := robots_text(reply.status, reply.body)) is None:
            return self.failure_of(reply)._replace(reason=f"robots.txt answers HTTP {reply.status}", retry=True)
        return SiteRules(text, time.time() + ROBOTS_LIFETIME)

    def redirect_target(self, response: Response, hops: int, from_seed: bool = False) -> str | Failure:
        """Where a redirect that follows `hops` others leads, or why it is not followed."""
        if (target := _location(response)) is None:
            return Failure("it redirects to no http or https address", kind=Kind.DISALLOWED)
        if hops >= self.max_redirects:
            return Failure(f"more than {self.max_redirects} redirects in a row")
        if not from_seed and (reason := trap(target, self._max_url_length)):
            return Failure(f"it redirects to {reason}", kind=Kind.DISALLOWED)
        return target

    def cookies_after(self, response: Response, header: str) -> str:
        """The site's Cookie header after a reply, given the one before.

        >>> reply = Response("https://a.example/", headers={"Set-Cookie": ["b=3; Path=/; HttpOnly", "no value"]})
        >>> Politeness(BaseSettings({"COOKIES_ENABLED": True})).cookies_after(reply, "a=1; b=2")
        'a=1; b=3'
        """
        given = response.headers.getlist("Set-Cookie") if self._keeps_cookies else []
        pairs = [*header.split("; "), *(each.partition(b";")[0].strip().decode("latin-1") for each in given)]
        named = {
            pair.partition("=")[0]: pair for pair in pairs if "=" in pair and pair.isascii() and pair.isprintable()
        }
        updated = "; ".join(named.values())
        return updated if len(updated) <= MAX_COOKIE_LENGTH else header

    def asked_delay(self, rules: SiteRules | None) -> float:
        return parse_robots(rules.text, self.agent).delay if self.agent and rules and rules.text else 0.0

    def pace(
        self, url: str, earlier: float | None, asked: float, latency: float | None, failure: Failure | None = None
    ) -> tuple[float | None, HostClock]:
        """The host's new delay after a reply, given its `earlier` one, and when it may next be asked."""
        if self._archive:
            return earlier, HostClock(0.0)
        host = host_name(url)
        delay = self._pacing.delay(host, earlier, latency, failure is None, asked)
        if failure and failure.strained:
            delay = self._pacing.backed_off(delay, earlier)
        return delay, self._pacing.clock(host, time.time(), delay, failure.wait if failure else 0.0)


def keep_out(failure: Failure) -> SiteRules:
    """The rules of a site whose robots.txt could not be had."""
    return SiteRules(None, time.time() + failure.wait + KEEP_OUT_SECONDS, failure.kind.value, failure.reason)


def is_redirect(response: Response) -> bool:
    return response.status in REDIRECTS and bool(response.headers.get("Location"))


def _location(response: Response) -> str | None:
    header = response.headers.get("Location") or b""
    try:
        return web_url(header.decode(), response.url)
    except UnicodeDecodeError:
        return web_url(header.decode("latin-1"), response.url)

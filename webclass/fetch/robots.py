"""What a site asks of crawlers: robots.txt (RFC 9309), robots meta tags, X-Robots-Tag and Retry-After."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from protego import Protego

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

AGENT = "webclass"
MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
MAX_ROBOTS_REDIRECTS = 5
ROBOTS_LIFETIME = 24 * 3600.0
KEEP_OUT_SECONDS = 600.0  # before a robots.txt that failed is asked for again
MAX_WAIT = 24 * 3600.0
AGENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*user[- ]?agent[ \t]*[: \t]([^#\r\n]*)", re.IGNORECASE)
VALUED_DIRECTIVES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


def robots_url(url: str) -> str:
    return "/".join(url.split("/", 3)[:3]) + "/robots.txt"


def robots_text(status: int, body: bytes) -> str | None:
    """The rules to store for this answer, after redirects. None means keep out for now, and ask again later."""
    if status >= 500 or status == 429:
        return None
    if not 200 <= status < 300:
        return ""
    if len(body) > MAX_ROBOTS_BYTES:
        body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]  # half a rule would forbid or allow too much
    return body.decode("utf-8-sig", "replace").replace("\0", "")


def obeyed_agent(settings: "BaseSettings") -> str | None:
    """The name under which robots.txt and robots meta tags are obeyed, or None if they are not."""
    return (
        (settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or AGENT)
        if settings.getbool("ROBOTSTXT_OBEY")
        else None
    )


def product_token(user_agent: str) -> str:
    """The name by which robots.txt addresses a crawler.

    >>> product_token("webclass/1.0 (focused crawler)"), product_token("Mozilla/5.0 (compatible; LabBot/2)")
    ('webclass', 'labbot')
    """
    name = re.search(r"compatible; *([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return name[1].lower() if name else AGENT


class Robots:
    def __init__(self, text: str, user_agent: str = AGENT) -> None:
        token = product_token(user_agent)

        def rename(line: re.Match[str]) -> str:
            if not re.search(r"\w", line[1]):
                return line[0]
            return f"User-agent: {'ours' if product_token(line[1]) == token else 'other'}"

        # Protego lets "web" name "webclass", so it is given names that cannot be confused.
        self._rules, self._agent = Protego.parse(AGENT_LINE.sub(rename, text)), "ours"

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)

    @property
    def delay(self) -> float:
        """Seconds between requests, by Crawl-delay or Request-rate."""
        rate = self._rules.request_rate(self._agent)
        by_rate = rate and rate.requests and min(rate.seconds, rate.requests * int(MAX_WAIT)) / rate.requests
        asked = [self._rules.crawl_delay(self._agent), by_rate]
        return min(max([each for each in asked if each and math.isfinite(each)] + [0.0]), MAX_WAIT)


parse_robots = lru_cache(maxsize=256)(Robots)  # few, since a file may take megabytes


class Directives(NamedTuple):
    index: bool = True  # type: ignore[assignment]
    follow: bool = True


def page_directives(header: Iterable[str], meta: Mapping[str, list[str]], user_agent: str = AGENT) -> Directives:
    """Whether a page may be indexed and its links followed, from its X-Robots-Tag values and its `meta`.

    >>> page_directives(["otherbot: noindex", "webclass: nofollow"], {})
    Directives(index=True, follow=False)
    """
    if not (header or meta):
        return Directives()
    agent = product_token(user_agent)
    said = [*meta.get("robots", ()), *meta.get(agent, ())]
    for value in header:
        addressed = True
        for part in value.lower().split(","):
            name, colon, rest = (each.strip() for each in part.partition(":"))
            if colon and name not in VALUED_DIRECTIVES and re.fullmatch(r"[a-z][\w-]*|\*", name):
                addressed, part = name in (agent, "*"), rest
            if addressed:
                said.append(part)
    # "max-image-preview: none" is not "none".
    words = set(re.split(r"[\s,;]+", re.sub(r":\s*", ":", ",".join(said).lower())))
    return Directives(words.isdisjoint({"noindex", "none"}), words.isdisjoint({"nofollow", "none"}))


def retry_after(value: str | bytes | None, now: datetime | None = None) -> float | None:
    """The seconds to wait, a day at most.

    >>> retry_after("120"), retry_after("soon")
    (120.0, None)
    """
    text = (value.decode("latin-1") if isinstance(value, bytes) else value or "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return min(float(text), MAX_WAIT)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        wait = moment.replace(tzinfo=moment.tzinfo or UTC) - (now or datetime.now(UTC))
        return min(max(wait.total_seconds(), 0.0), MAX_WAIT)
    return None

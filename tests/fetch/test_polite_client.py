"""The requests of a rendered page or a live search."""

import asyncio

from scrapy.settings import Settings

from support.web import Reply, Site, redirect
from webclass.fetch import polite_client, politeness
from webclass.fetch.direct import DirectClient
from webclass.fetch.failures import Refused
from webclass.fetch.trust import TrustedOrigins


def visit(site, *paths):
    """Each path's status, or why it was refused."""

    async def run():
        settings = Settings({"ROBOTSTXT_OBEY": True})
        guest, answers = polite_client.PoliteClient(DirectClient(settings), settings), []
        for path in paths:
            try:
                answers.append((await guest.get(site.url(path), TrustedOrigins([site.url()]))).status)
            except Refused as refusal:
                answers.append(str(refusal))
        await guest.client.close()
        return answers

    return asyncio.run(run())


def test_a_failing_robots_file_keeps_out_only_for_a_while(monkeypatch):
    monkeypatch.setattr(politeness, "KEEP_OUT_SECONDS", 0)
    replies = iter([Reply("", 500), ""])
    with Site({"/robots.txt": lambda hit: next(replies), "/": "here"}) as site:
        assert visit(site, "/", "/", "/") == ["robots.txt answers HTTP 500", 200, 200]


def test_retry_after_is_heeded():
    with Site({"/a": Reply("", 429, {"Retry-After": "600"}), "/b": "here"}) as site:
        assert visit(site, "/a", "/b") == [429, "its host asked us to come back later"]
        assert site.paths == ["/a"]


def test_a_long_crawl_delay_and_a_test_for_cookies_do_not_keep_out_the_first_page():
    with Site({"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/": "here"}) as site:
        assert visit(site, "/") == [200]
    gives = {"Set-Cookie": "visit=1"}
    refusals = {"/a": redirect("/give", 302), "/b": Reply("", 403, gives), "/c": Reply("Allow cookies", 200, gives)}
    pages = {path: lambda hit: Reply("", 202) if "cookie" in hit.headers else refusals[hit.path] for path in refusals}
    with Site(pages | {"/give": Reply("", 302, {"Location": "/a", **gives})}) as site:
        assert visit(site, *refusals) == [202] * 3

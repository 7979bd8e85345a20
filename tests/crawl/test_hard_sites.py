"""Sites that are slow, want a cookie, put tokens in their links or give no row."""

import json
import random
import re
import time
from urllib.parse import parse_qsl

from support.conferences import YEAR, call, conference_site, listing, page
from support.web import Reply, redirect

GIVES = {"Set-Cookie": "visit=1; Path=/; HttpOnly"}


def test_a_site_with_a_long_crawl_delay_gives_a_new_page_each_night(each_desk, serve):
    desk, site = each_desk, serve({f"/{name}": html for name, html in conference_site(0, []).items()})
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 300"
    said = desk.crawl("cfp", "--seeds", site.url(), "--summary").stdout
    assert site.paths == ["/"] and "links are waiting" in said
    for _ in range(2):
        desk.let_days_pass(1.1)
        desk.crawl("cfp", "--seeds", site.url())
    assert sorted(site.paths) == ["/", "/committee.html", "/dates.html"]


def test_a_site_that_insists_gets_its_own_cookie_back(each_desk, serve):
    def insisting(number, refusal, **more):
        return serve({"/": lambda hit: call(number) if hit.headers.get("cookie") == "visit=1" else refusal, **more})

    sites = [
        insisting(1, Reply("", 302, {"Location": "/", **GIVES})),
        insisting(2, Reply(page("Sorry", "Please allow cookies, and reload."), headers=GIVES)),
        insisting(3, Reply("", 403, GIVES)),
        insisting(4, redirect("/give", 302), **{"/give": Reply("", 302, {"Location": "/", **GIVES})}),
        insisting(5, Reply("", 302, {"Location": "/check", **GIVES}), **{"/check": redirect("/", 302)}),
    ]
    easy = serve({"/": Reply(call(6, more="<a href='dates.html'>Important dates</a>"), headers=GIVES)})
    endless = serve({"/": Reply("", 302, {"Location": "/b", **GIVES}), "/b": redirect("/", 302)})
    seeds = [part for site in (*sites, easy, endless) for part in ("--seeds", site.url())]
    for day in (1, 2):
        each_desk.crawl("cfp", *seeds)
        rows = each_desk.sql("select url from cfp where status = 'active'")
        assert {url for (url,) in rows} == {site.url() for site in (*sites, easy)}
        assert each_desk.sql("select url from wc_page where facts > 0 and failures > 0") == []
        assert len(endless.paths) <= 6 * day
        each_desk.let_days_pass(1.1)
    assert "/dates.html" in easy.paths and not any("cookie" in hit.headers for hit in easy.log)
    assert each_desk.sql("select * from wc_cookie") == []


def test_a_loop_is_entered_again_though_its_last_step_was_leased_before_the_cookie_came(desk, serve):
    def slow_check(hit):
        time.sleep(0.4)  # so that the front page's reply is committed first
        return redirect("/", 302)

    refusal = Reply("", 302, {"Location": "/check", **GIVES})
    site = serve({"/": lambda hit: call(1) if hit.headers.get("cookie") else refusal, "/check": slow_check})
    for _ in range(2):
        desk.crawl("cfp", "--seeds", site.url())
        assert desk.sql("select url, failures from wc_page where facts > 0") == [(site.url(), 0)]
        desk.let_days_pass(1.1)


def test_a_time_out_is_reported_as_one(desk, serve):
    site = serve({"/": lambda _: time.sleep(1) or call()})
    hasty = ("-s", "DOWNLOAD_TIMEOUT=0.3", "-s", "WEBCLASS_LONGEST_WAIT=0.1")
    assert "no whole reply in time" in desk.crawl("cfp", "--seeds", site.url(), *hasty, code=3).stderr


def test_a_crawl_says_why_it_gave_no_row_and_what_a_limit_cut(each_desk, serve):
    shop = page("Shoes", "".join(f"<p>New in: size {each}.<iframe src='/{each}'></iframe>" for each in range(21)))
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /cfp", "/shop": shop})
    seeds = ("--seeds", site.url("/cfp"), "--seeds", site.url("/shop"))
    result = each_desk.crawl("cfp", *seeds, "--allow", "nowhere.example", "--summary")
    assert "1 of the pages passed a limit" in result.stdout
    cut = {"cut": "only the first 20 frames were read", "pages": 1, "example": site.url("/shop")}
    assert json.loads(each_desk.run("status", "--json").stdout)["pages read in part"] == [cut]
    said = result.stderr.splitlines()
    assert said[0] == "The crawl gave no row of cfp."
    assert f"{site.url('/cfp')} is closed to crawlers (robots.txt)" in said[1]
    assert f"{site.url('/shop')} is of kind frame: `webclass explain URL`" in said[2]


def test_a_fresh_token_in_every_link_is_learned_and_a_parameter_that_matters_is_not(each_desk, serve):
    chance = random.Random(0)

    def with_tokens(html):
        html += f"<footer>Visitor {chance.randrange(10**6)}</footer>"
        return re.sub("href='([^']*)'", lambda link: f"href='{link[1]}?zq={chance.getrandbits(40):x}'", html)

    pages = conference_site(0, [])
    site = serve({f"/{name}": lambda _, html=html: with_tokens(html) for name, html in pages.items()})

    def by_number(hit):
        number = int(dict(parse_qsl(hit.path.partition("?")[2]))["id"])
        return call(number) if number > 6 else page("Sorry", "No such event. <a href='/'>Events</a>")

    events = serve({"/": listing((f"/event?id={each}" for each in range(1, 13)), 1), "/event": by_number})
    each_desk.crawl("cfp", "--seeds", site.url(), "--seeds", events.url())
    assert len(site.paths) <= 20 and len(events.paths) == 13
    site.log.clear()
    site.pages["/dates.html"] = lambda _: with_tokens(pages["dates.html"].replace("1 February", "9 February"))
    each_desk.crawl("cfp", "--refresh", "--deny", events.host)
    assert sorted(path.partition("?")[0] for path in site.paths) == ["/", "/committee.html", "/dates.html"]
    ((url, deadline),) = each_desk.sql("select url, deadline from cfp")
    assert (url, str(deadline)) == (site.url(), f"{YEAR}-02-09")


def test_sessions_of_a_programme_are_pages_of_their_own_and_a_dead_seed_is_named_once(desk, serve):
    names = ["session_id=1", "session_id=2", "session=machine-learning-1", "session=machine-learning-2"]
    site = serve({f"/?{name}": call(number) for number, name in enumerate(names)} | {"/old": redirect("/typo")})
    seeds = [part for path in site.pages for part in ("--seeds", site.url(path))]
    assert desk.crawl("cfp", *seeds).stderr == f"The seed {site.url('/typo')} is unreachable: HTTP 404.\n"
    assert desk.crawl("cfp", *seeds).stderr == ""
    assert set(site.pages) <= set(site.paths)


def test_a_page_whose_token_has_expired_is_fetched_with_a_new_one(desk, serve):
    pages, issued = conference_site(0, []), []

    def issue(link):
        issued.append(f"{len(site.log)}x{link.start()}")
        return f"href='{link[1]}?t={issued[-1]}'"

    def answer(hit):
        path, _, token = hit.path.partition("?t=")
        return re.sub("href='([^']*)'", issue, pages[path[1:]]) if token in issued or path == "/" else Reply("", 410)

    site = serve({f"/{name}": answer for name in pages})
    desk.crawl("cfp", "--seeds", site.url())
    issued.clear()
    pages["dates.html"] = pages["dates.html"].replace("1 February", "9 February")
    for _ in range(2):
        desk.crawl("cfp", "--refresh", code=None)
    assert desk.sql("select deadline from cfp") == [(f"{YEAR}-02-09",)]
    assert desk.sql("select count(digest) from wc_page where url like '%dates%'") == [(1,)]

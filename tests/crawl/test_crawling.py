"""What a crawl fetches, and what it makes of each reply."""

import json
from itertools import pairwise

import pytest

from support.conferences import YEAR, call, conference_site, dates, home_page, listing, page
from support.services import free_port
from support.stored import stored_text
from support.web import Reply, redirect, write_warc
from webclass.store import open_database

DEADLINE = f"{YEAR}-02-15"


def gaps(site):
    return [after.time - before.time for before, after in pairwise(site.log)]


def calls(count):
    return {"/": listing(f"/{number}/" for number in range(count))} | {f"/{each}/": call(each) for each in range(count)}


def test_one_conference_leads_to_its_pages_and_its_committee_each_fetched_once(desk, serve):
    site = serve({f"/~p{number}/": home_page(number) for number in range(5)})
    members = [(number, site.url(f"/~p{number}/")) for number in range(5)]
    site.pages |= {f"/event/{name}": html for name, html in conference_site(0, members).items()}
    result = desk.crawl("--seeds", site.url("/event/"))
    assert (result.stdout, result.stderr) == ("", "")
    assert desk.sql("select url, deadline from cfp") == [(site.url("/event/"), f"{YEAR}-02-01")]
    assert desk.sql("select count(*) from researcher where url is not null") == [(5,)]
    assert site.log[0].path == "/robots.txt" and "webclass" in site.log[0].headers["user-agent"]
    assert len(site.paths) == len(set(site.paths))
    site.log.clear()
    desk.crawl("--seeds", site.url("/event/"))
    assert site.paths == []


def test_a_spent_budget_is_exact_and_the_next_crawl_goes_on(desk, serve):
    site = serve(calls(12))
    summary = desk.crawl("cfp", "--seeds", site.url(), "--max-pages", 5, "--summary").stdout
    assert len(site.paths) == 5 and "budget of 5 pages is spent" in summary
    desk.crawl("cfp", "-s", "CLOSESPIDER_PAGECOUNT=3")
    assert len(site.paths) == 8
    assert "default budget of 5,000 pages" in desk.crawl("cfp", "--summary").stdout
    assert sorted(site.paths) == sorted(site.pages)


def test_robots_rules_tags_and_headers_are_obeyed(desk, serve):
    site = serve(calls(8))
    site.pages |= {
        "/robots.txt": redirect("/rules.txt"),
        "/rules.txt": "User-agent: *\nDisallow: /1/\nCrawl-delay: 0.1",
        "/2/": call(2, head="<meta name='robots' content='noindex'>"),
        "/3/": Reply(call(3), headers={"X-Robots-Tag": "noindex"}),
        "/4/": call(4, more="<a href='dates.html'>Important dates</a>", head="<meta name='robots' content='nofollow'>"),
    }
    desk.crawl("cfp", "--seeds", site.url())
    assert not {"/1/", "/4/dates.html"} & set(site.paths)
    kept_out = desk.sql("select url from wc_page where kind = 'disallowed' order by url")
    assert kept_out == [(site.url(f"/{number}/"),) for number in (1, 2, 3)]
    assert desk.sql("select count(*) from wc_version") == [(len(calls(8)) - 3,)]
    assert min(gaps(site)[1:]) >= 0.1


def test_a_failing_robots_file_keeps_the_crawl_out_until_it_answers(desk, serve):
    site = serve({"/robots.txt": Reply("", 503), "/": call()})
    failed = desk.crawl("cfp", "--seeds", site.url(), "-s", "RETRY_TIMES=1", code=3)
    assert site.paths == [] and "robots.txt answers HTTP 503" in failed.stderr
    del site.pages["/robots.txt"]
    desk.crawl("cfp")
    assert desk.sql("select deadline from cfp") == [(DEADLINE,)]


def test_retry_after_holds_back_its_host_and_no_other(desk, serve):
    answers = iter([Reply("", 429, {"Retry-After": "2"}), call(9)])
    busy, other = serve({"/": lambda _: next(answers)}), serve(calls(6))
    desk.crawl("cfp", "--seeds", busy.url(), "--seeds", other.url())
    assert gaps(busy)[1] >= 2 and desk.page(busy.url())[0] == "content"
    assert any(busy.log[1].time < hit.time < busy.log[2].time for hit in other.log)


def test_the_delay_holds_across_classes_and_workers(desk, serve):
    site = serve(calls(8))
    desk.crawl("--seeds", site.url(), "--workers", 2, "-s", "DOWNLOAD_DELAY=0.15")
    assert sorted(site.paths) == sorted(site.pages) and min(gaps(site)) >= 0.15


def test_every_reply_ends_in_a_stored_outcome(desk, serve):
    site = serve(
        {
            "/moved": redirect("/event/"),
            "/event/": call(),
            "/self": redirect("/self"),
            "/ping": redirect("/pong"),
            "/pong": redirect("/ping"),
            "/endless": lambda hit: redirect(f"/endless?n={len(site.log)}"),
            "/session": lambda hit: call(1) if "?" in hit.path else redirect("/session?PHPSESSID=1"),
            "/file": redirect("ftp://127.0.0.1/x"),
            "/broken": Reply("", 500),
            "/zip": Reply(b"PK\3\4\0\0", headers={"Content-Type": "application/zip"}),
            "/bad.pdf": b"%PDF-1.4 and no more",
            "/challenge": Reply(page("Just a moment...", "Checking your browser before accessing the site."), 403),
        }
    )
    (desk.folder / "seeds.txt").write_text("\n".join(site.url(path) for path in [*site.pages, "/absent"]))
    desk.crawl("cfp", "--seeds", "seeds.txt", "-s", "RETRY_TIMES=1")
    kinds = {"moved": "redirect", "event/": "content", "session?PHPSESSID=1": "content", "pong": "redirect"}
    kinds |= {"file": "disallowed", "zip": "invalid", "bad.pdf": "invalid"}
    assert {path: desk.page(site.url(f"/{path}"))[0] for path in kinds} == kinds
    reasons = {"self": "it redirects to itself", "broken": "HTTP 500", "absent": "HTTP 404"}
    assert {path: desk.page(site.url(f"/{path}"))[1] for path in reasons} == reasons
    assert "challenge" in desk.page(site.url("/challenge"))[1]
    assert (site.paths.count("/broken"), sum("endless" in path for path in site.paths)) == (2, 11)
    assert desk.sql("select count(*) from wc_want where waiting and page_class = 'cfp'") == [(0,)]


def test_links_reach_a_private_host_only_with_leave(desk, serve):
    private = serve({f"/{number}/": call(number) for number in range(6)}, "127.0.0.2")
    site = serve({"/": listing(private.url(path) for path in private.pages)})
    desk.crawl("cfp", "--seeds", site.url())
    assert private.log == [] and desk.page(private.url("/0/"))[0] == "disallowed"
    desk.crawl("cfp", "-s", "WEBCLASS_ALLOW_PRIVATE=127.0.0.2/32")
    assert desk.page(private.url("/0/"))[0] == "content"


def test_a_seed_vouches_for_its_own_port_alone(desk, serve):
    del desk.environment["WEBCLASS_ALLOW_PRIVATE"]
    seed, private = serve({"/": call(1)}), serve({"/": call(2)})
    other = serve({"/": redirect(private.url())}, "127.0.0.2")
    desk.crawl("cfp", "--seeds", seed.url(), "--seeds", other.url())
    assert (seed.paths, other.paths, private.log) == (["/"], ["/"], [])


def test_bounds_hold_for_one_crawl_and_denying_withdraws(desk, serve):
    other = serve({f"/{number}/": call(number) for number in range(6)})
    site = serve({"/": listing(other.url(path) for path in other.pages)})
    for bound in (["--stay-on-seeds"], ["--allow", site.host]):
        desk.crawl("cfp", "--seeds", site.url(), *bound)
        assert other.log == []
    rows = []
    for bound in ([], ["--deny", other.host], []):
        desk.crawl("cfp", *bound)
        rows += desk.sql("select count(*) from cfp where deadline is not null")
    assert rows == [(6,), (0,), (6,)]


def test_depth_limit_keeps_its_meaning(desk, serve):
    site = serve(calls(6) | {"/0/": call(more="<a href='dates.html'>Important dates</a>")})
    desk.crawl("cfp", "--seeds", site.url(), "-s", "DEPTH_LIMIT=1")
    assert "/0/" in site.paths and "/0/dates.html" not in site.paths


def test_a_frameset_is_read_as_one_page(desk, serve):
    frameset = "<html><frameset><frame src='/parts/top.html'><frame src='/parts/main.html'></frameset></html>"
    top, main = call(deadline=None), page("", dates(f"15 February {YEAR}"))
    site = serve({"/event/": frameset, "/parts/top.html": top, "/parts/main.html": main})
    desk.crawl("cfp", "--seeds", site.url("/event/"))
    assert desk.sql("select acronym like 'CAAA%', deadline from cfp") == [(1, DEADLINE)]
    assert len(site.paths) == len(set(site.paths))


def test_a_sitemap_is_a_seed(desk, serve):
    site = serve({"/far/away/": call()})
    entries = f"<url><loc>{site.url('/far/away/')}</loc></url>"
    site.pages["/map.xml"] = f"<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{entries}</urlset>"
    desk.crawl("cfp", "--seeds", site.url("/map.xml"))
    assert (desk.page(site.url("/map.xml"))[0], desk.sql("select deadline from cfp")) == ("list", [(DEADLINE,)])


def test_a_page_that_takes_too_long_is_set_aside(desk, serve):
    rows = "<p>Paper submission deadline: <a href='/x'>1 March 2031</a></p>"
    site = serve({"/long": page("Dates", rows * 12_000), "/large": page("Dates", rows * 30_000)})
    desk.crawl("cfp", "--seeds", site.url("/long"), "--seeds", site.url("/large"), "-s", "WEBCLASS_PAGE_TIME=0.005")
    too_slow = ("invalid", "not understood in 0.005 s (WEBCLASS_PAGE_TIME)")
    assert desk.page(site.url("/long")) == desk.page(site.url("/large")) == too_slow


def test_an_archive_in_two_halves_fills_in_what_the_first_lacked(desk):
    pages = {f"https://event.example/{name}": html for name, html in conference_site(0, []).items()}
    dates_url = "https://event.example/dates.html"
    second = write_warc(desk.folder / "second.warc", {dates_url: pages.pop(dates_url)})
    desk.run("crawl", "--archive", write_warc(desk.folder / "first, part.warc.gz", pages))
    assert desk.page(dates_url) == ("unreachable", "not in the archive")
    desk.run("crawl", "--archive", second, "--refresh", "--workers", 2)
    assert desk.sql("select url, deadline from cfp") == [("https://event.example/", f"{YEAR}-02-01")]
    assert desk.page("https://event.example/")[0] == "content"


@pytest.mark.parametrize(
    ("arguments", "cause", "code"),
    [
        (["cpf"], "there is no class 'cpf'", 1),
        (["--seeds", "absent.txt"], "absent.txt", 1),
        (["--archive", "absent.warc"], "absent.warc", 1),
        (["--max-time", "soon"], "length of time", 1),
        (["-s", "DOWNLOAD_DELAY=slow"], "DOWNLOAD_DELAY must be a number", 1),
        (["-s", "CONCURRENT_REQUESTS=-1"], "CONCURRENT_REQUESTS must be a whole number", 1),
        (["-s", "WEBCLASS_DB=absent/x.db"], "folder must exist", 1),
        (["-s", "WEBCLASS_ENGINES=nosuch", "--query", "logic"], "nosuch", 1),
        (["-s", "REDIS_URL=127.0.0.1"], "REDIS_URL cannot be read", 1),
        (["-s", "REDIS_URL=redis://:secret@127.0.0.1:{port}", "--workers", "2"], "cannot use Redis", 1),
        (["--seeds", "http://127.0.0.1:{port}/", "-s", "RETRY_TIMES=0"], "connection refused", 3),
    ],
)
def test_a_crawl_that_cannot_start_says_why_in_one_line(desk, arguments, cause, code):
    message = desk.crawl(*(each.format(port=free_port()) for each in arguments), code=code).stderr
    assert cause in message and message.count("\n") == 1 and "secret" not in message


def test_a_host_that_goes_away_is_not_tried_for_each_of_its_pages(desk, serve):
    def hang_up(_hit):
        site.pages["/robots.txt"] = hang_up
        raise ConnectionResetError

    site = serve({f"/{number}/": hang_up for number in range(9)} | {"/": calls(9)["/"]})
    desk.crawl("cfp", "--seeds", site.url(), "-s", "RETRY_TIMES=0", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1")
    assert len(set(site.paths)) == 2
    assert desk.sql("select count(*) from wc_page where kind = 'unreachable'") == [(9,)]


def test_scrapys_retry_and_redirect_settings_apply_and_open_no_way_round_the_guards(desk, serve):
    private = serve({"/": call()}, "127.0.0.2")
    site = serve({"/away": redirect(private.url()), "/busy": Reply("", 503), "/shy": Reply("", 403)})
    seeds = [part for path in site.pages for part in ("--seeds", site.url(path))]
    desk.crawl("cfp", *seeds, "-s", "REDIRECT_ENABLED=1", "-s", "RETRY_HTTP_CODES=403", "-s", "RETRY_TIMES=1")
    assert (private.log, sorted(site.paths)) == ([], ["/away", "/busy", "/shy", "/shy"])
    site.log.clear()
    desk.crawl("cfp", *seeds, "--refresh", "-s", "REDIRECT_ENABLED=0", "-s", "RETRY_ENABLED=0", code=3)
    assert sorted(site.paths) == ["/away", "/busy", "/shy"]
    assert desk.page(site.url("/away")) == ("unreachable", "HTTP 301")


def test_a_host_that_keeps_saying_too_many_requests_is_left_to_the_next_crawl(desk, serve):
    site = serve(calls(20) | {f"/{number}/": Reply("", 429) for number in range(20)})
    slow = ("-s", "DOWNLOAD_DELAY=0.1", "-s", "WEBCLASS_LONGEST_WAIT=1", "-s", "RETRY_TIMES=0")
    assert "links are waiting" in desk.crawl("cfp", "--seeds", site.url(), *slow, "--summary").stdout
    assert len(site.paths) <= 6


def test_no_setting_makes_an_archive_touch_the_network(desk, serve):
    site = serve({"/": call(1)})
    replay = ("cfp", "--archive", write_warc(desk.folder / "a.warc", {site.url(): call()}))
    assert "TWISTED_REACTOR_ENABLED" in desk.crawl(*replay, "-s", "TWISTED_REACTOR_ENABLED=0", code=1).stderr
    desk.crawl(*replay, "-s", 'DOWNLOAD_HANDLERS={"http": "webclass.fetch.handlers.WebHandler"}')
    assert (site.log, desk.page(site.url())[0]) == ([], "content")


def test_a_charset_given_as_the_content_encoding_is_no_reason_to_write_to_cron(desk, serve):
    site = serve({"/": Reply(call(), headers={"Content-Encoding": "UTF-8"})})
    assert desk.crawl("cfp", "--seeds", site.url()).stderr == ""
    assert desk.page(site.url())[0] == "content"


def test_refresh_asks_the_engines_again(desk, serve):
    site = serve({"/search": '{"results": []}', "/": call()})
    desk.environment |= {"WEBCLASS_ENGINES": f"searxng={site.url()}", "WEBCLASS_SEARXNG_DELAY": "0"}
    desk.crawl("cfp", "--query", "robots")
    site.pages["/search"] = json.dumps({"results": [{"url": site.url()}]})
    desk.crawl("cfp", "--query", "robots", "--refresh")
    assert desk.sql("select deadline from cfp") == [(DEADLINE,)]


def test_better_links_on_a_slow_host_do_not_keep_the_engines_waiting(desk, serve):
    slow = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 120", "/": call(1)})
    site = serve({"/": call()})
    site.pages["/search"] = json.dumps({"results": [{"url": site.url()}]})
    desk.environment |= {"WEBCLASS_ENGINES": f"searxng={site.url()}", "WEBCLASS_SEARXNG_DELAY": "0"}
    desk.crawl("cfp", "--seeds", slow.url(), "--query", "robots", "--max-pages", 1, "--max-time", 30)
    assert desk.sql("select url from cfp") == [(site.url(),)]


def test_a_seeds_password_goes_to_its_site_alone_and_is_not_stored(desk, serve, ontology):
    other = serve({"/": call(7)})
    site = serve(calls(6) | {"/5/": redirect(other.url())})
    desk.crawl("cfp", "--seeds", site.url().replace("//", "//me:s3cret%21@"))
    assert sorted(site.paths) == sorted(site.pages)
    assert {hit.headers.get("authorization") for hit in site.log} == {"Basic bWU6czNjcmV0IQ=="}
    assert [hit.headers.get("authorization") for hit in other.log] == [None, None]
    with open_database(desk.folder / "webclass.db", ontology) as database:
        stored = stored_text(database)
    assert site.host in stored and "s3cret" not in stored and "bWU6czNjcmV0" not in stored

"""robots.txt, page directives, traps, scope and barriers."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.pages import findings
from webclass.classify.barriers import barrier
from webclass.errors import UserError
from webclass.fetch.addresses import web_url
from webclass.fetch.robots import MAX_ROBOTS_BYTES, page_directives, parse_robots, retry_after, robots_text
from webclass.fetch.scope import CrawlScope
from webclass.fetch.settings import user_agent
from webclass.fetch.traps import trap

SITE = "https://a.example"
YEAR = date.today().year


@pytest.mark.parametrize(
    ("status", "text"), [(200, "rules"), (404, ""), (403, ""), (301, ""), (429, None), (503, None)]
)
def test_the_status_of_robots_txt_means_what_rfc_9309_says(status, text):
    assert robots_text(status, b"\xef\xbb\xbfrules") == text


def test_our_own_group_and_the_longest_rule_win():
    text = "User-agent: *\nDisallow: /\n\nUser-agent: WebClass\n"
    text += "Disallow: /a\nAllow: /a/b\nDisallow: /*.pdf$\nCrawl-delay: 2.5"
    robots = parse_robots(text, user_agent())
    assert [robots.allows(SITE + path) for path in ("/", "/a/x", "/a/b/c", "/x.pdf")] == [True, False, True, False]
    assert robots.delay == 2.5
    assert not parse_robots(text, "LabBot/1.0").allows(SITE + "/")


def test_words_in_the_user_agents_comment_name_no_group():
    assert parse_robots("User-agent: crawler\nDisallow: /", user_agent()).allows(SITE + "/")


@pytest.mark.parametrize(
    ("name", "binds"),
    [("web", False), ("webclass-images", False), ("ours", False), ("WEBCLASS # us", True), ("webclass/9", True)],
)
def test_only_the_whole_product_token_names_our_group(name, binds):
    robots = parse_robots(f"User-agent: *\rDisallow: /all\r\ruser-agent : {name}\rDisallow: /named", user_agent())
    assert (robots.allows(SITE + "/named"), robots.allows(SITE + "/all")) == (not binds, binds)


def test_our_name_with_its_version_names_our_group():
    assert not parse_robots("User-agent: webclass/0.1\nDisallow: /", "webclass/0.1.0 (x)").allows(SITE + "/")


def test_an_absurd_request_rate_is_a_day():
    assert parse_robots("User-agent: *\nRequest-rate: 1/" + "9" * 400).delay == 86400


def test_a_huge_robots_txt_is_cut_between_rules():
    body = b"User-agent: *\nDisallow: /early\n".ljust(MAX_ROBOTS_BYTES - 12, b"#") + b"\nDisallow: /late\n"
    robots = parse_robots(robots_text(200, body))
    assert (robots.allows(SITE + "/early"), robots.allows(SITE + "/other")) == (False, True)


@given(st.sampled_from(["Crawl-delay", "Request-rate"]), st.text("0123456789/.-smhdinfae ", max_size=8))
def test_any_delay_is_a_usable_number(name, value):
    assert 0 <= parse_robots(f"User-agent: *\n{name}: {value}").delay <= 86400


@pytest.mark.parametrize(
    ("header", "meta", "expected"),
    [
        (["NOINDEX"], {}, (False, True)),
        ([], {"robots": ["None"]}, (False, False)),
        ([], {"webclass": ["index,nofollow"], "googlebot": ["noindex"]}, (True, False)),
        (["otherbot: noindex, nofollow"], {}, (True, True)),
        (["unavailable_after: 25 Jun 2030 15:00:00 PST, nofollow"], {}, (True, False)),
        ([], {"robots": ["index, max-image-preview: none"]}, (True, True)),
    ],
)
def test_page_directives(header, meta, expected):
    assert page_directives(header, meta) == expected


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        (b"7", 7),
        ("Fri, 01 Jan 2027 00:01:00 GMT", 60),
        ("Thu, 01 Jan 2026 00:00:00 GMT", 0),
        ("9" * 400, 86400),
        ("-1", None),
        (None, None),
    ],
)
def test_retry_after(value, seconds):
    assert retry_after(value, datetime(2027, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(
    "path",
    [
        "/" + "x" * 3000,
        "/a/b/a/b/a/",
        "/" + "/".join("abcdefghijklm"),
        f"/calendar/{YEAR + 2}/01",
        f"/calendar?year={YEAR - 5}&month=3",
        f"/events?date={YEAR + 11}-01-01",
        "/(S(" + "0f" * 12 + "))/view",
        "/wiki?title=X&action=edit",
        "/files/?C=M;O=A",
        "/list?" + "&".join(["page=1"] * 11),
        "/find?webclass-post=x",
    ],
)
def test_traps_are_seen(path):
    assert trap(SITE + path)


@pytest.mark.parametrize(
    "path",
    [
        f"/{YEAR + 2}/cfp",
        f"/calendar/{YEAR + 3}/05/big-conference",
        "/news/2009/03/",
        "/papers?year=1998",
        "/abs/2401/12",
        "/vol/1/1/1",
        "/cfp/cfp/",
        "/search?s=robots",
        "/view?s=" + "0f" * 16,
        "/agenda.html",
    ],
)
def test_ordinary_addresses_are_no_traps(path):
    assert trap(SITE + path) is None


@given(st.text())
def test_any_link_can_be_tested(text):
    if url := web_url(text, SITE):
        trap(url)  # must not raise
        assert CrawlScope(allow=["*"]).refusal(url) is None


@pytest.mark.parametrize(
    ("rule", "inside", "outside"),
    [
        ("a.example", ["a.example/", "x.a.example:8000/y"], ["ba.example/", "a.example.org/", "b.example/a.example/"]),
        ("https://www.A.example/2027/", ["a.example/2027/cfp"], ["a.example/2026/"]),
        ("*.edu, .ac.uk", ["cs.x.edu/", "ox.ac.uk/"], ["edu.example/", "x.education/"]),
        ("127.0.0.1:8000", ["127.0.0.1:8000/"], ["127.0.0.1:80001/", "127.0.0.1/"]),
        ("127.0.0.1", ["127.0.0.1:8000/"], ["127.0.0.10/"]),
        ("/*/private/", ["a.example/x/private/y"], ["a.example/private"]),
        ("bücher.example", ["xn--bcher-kva.example/"], []),
    ],
)
def test_scope_rules(rule, inside, outside):
    for url in inside + outside:
        assert CrawlScope(deny=[rule]).denies(f"http://{url}") == (url in inside)
        assert (CrawlScope(allow=[rule]).refusal(f"http://{url}") is None) == (url in inside)


def test_staying_on_seeds_is_widened_by_allow_and_narrowed_by_deny():
    scope = CrawlScope(["b.example"], ["a.example/x"], stay_on_seeds=True, seeds=["https://www.a.example/start"])
    urls = ["http://a.example/", "https://b.example/", "https://a.example/x", "https://c.example/"]
    assert [scope.refusal(url) is None for url in urls] == [True, True, False, False]


def test_a_regular_expression_is_no_rule():
    with pytest.raises(UserError, match="--deny"):
        CrawlScope(deny=[r"^a\.example$"])


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<title>Just a moment...</title><p>site.example</p>", "a bot challenge"),
        ("<h1>site.example</h1><p>Verify you are human by completing the action below.</p>", "a bot challenge"),
        ("<title>Making sure you're not a bot!</title>", "a bot challenge"),
        ("<div id=app></div><script>window._cf_chl_opt={}</script>", "a bot challenge"),
        ("<title>ICX 2026</title><h1>This domain may be for sale</h1><a href=/a>Loans</a>", "a parked domain"),
        ('<script>window.onload=function(){window.location.href="/lander"}</script>', "a parked domain"),
        ("<title>Just a moment: a workshop on timing</title><p>Papers are due on 1 May 2027.</p>", None),
        ("<h1>Contact</h1><form><textarea name=m></textarea>Verify you are human</form>", None),
        ("<h1>A study of parking</h1><p>Many pages say this domain is for sale. " + "We measure them. " * 150, None),
    ],
)
def test_barriers(ontology, html, reason):
    assert barrier(findings(html, ontology)) == reason

"""What a bad night, or a bad month, does to pages that are stored."""

from support.conferences import YEAR, call, conference, listing, page
from support.web import Reply, redirect
from webclass.store import open_database
from webclass.store.pages.reanalysis import reanalyse

NOINDEX = "<meta name='robots' content='noindex'>"
BACK_SOON = page("Back soon", "We are updating this site.", NOINDEX)
CHALLENGE = page("Just a moment...", "Checking your browser before accessing the site.")
PARKED = page("For sale", "This domain is for sale. Buy this domain today.")


def seeds(site, paths):
    return [part for path in paths for part in ("--seeds", site.url(path))]


def night(desk, days=1):
    desk.let_days_pass(days)
    return desk.crawl("cfp", "-s", "RETRY_TIMES=0", code=None)


def test_only_a_lasting_noindex_withdraws_a_page_and_its_past_editions_stay(each_desk, serve):
    desk, next_call = each_desk, call().replace(str(YEAR), str(YEAR + 1))

    def kept():
        editions = [str(day)[:4] for (day,) in desk.sql("select deadline from cfp order by 1")]
        return list(map(int, editions)), [year for (year,) in desk.sql("select edition from wc_version order by id")]

    both, site = ([YEAR, YEAR + 1],) * 2, serve({"/": call()})
    desk.crawl("cfp", "--seeds", site.url())
    site.pages["/"] = next_call
    night(desk)
    site.pages["/"] = BACK_SOON
    assert (night(desk).stderr, kept()) == ("", both)
    assert f"{site.url()} has said noindex for 30 days" in night(desk, 30).stderr
    assert kept() == ([YEAR], [YEAR])
    site.pages["/"] = next_call
    night(desk, 8)
    assert kept() == both
    assert desk.sql("select distinct status from cfp") == [("active",)]


def test_a_host_that_was_denied_comes_back_with_its_past_editions(desk, serve):
    site = serve({"/": call()})
    desk.crawl("cfp", "--seeds", site.url())
    site.pages["/"] = call().replace(str(YEAR), str(YEAR + 1))
    night(desk)
    desk.crawl("cfp", "--deny", site.host)
    assert desk.sql("select * from cfp") == []
    desk.crawl("cfp")
    assert desk.sql("select deadline from cfp order by 1") == [(f"{YEAR}-02-15",), (f"{YEAR + 1}-02-15",)]


def test_a_refusal_never_makes_a_page_gone_and_a_lasting_failure_does(each_desk, serve, ontology):
    refusals = {
        "/robots/": call(),
        "/challenge/": Reply(CHALLENGE, 403),
        "/to-challenge/": redirect("/check", 301),
        "/to-wall/": redirect("/hop", 302),
        "/to-consent/": redirect("/consent?next=/to-consent/", 302),
    }
    failures = {"/500/": Reply("", 500), "/to-503/": redirect("/down", 302)}
    absences = {"/parked/": PARKED, "/to-front/": redirect("/front", 302)}
    moves = {"/moved/": redirect("/front", 301)}
    later = refusals | failures | absences | moves
    desk, site = each_desk, serve({path: call(number) for number, path in enumerate(later)})

    def gone():
        return {url.removeprefix(site.url("")) for (url,) in desk.sql("select url from cfp where status = 'gone'")}

    desk.crawl("cfp", *seeds(site, later))
    site.pages |= later | {"/check": CHALLENGE, "/hop": redirect("/wall", 302), "/wall": BACK_SOON}
    site.pages |= {"/consent": page("Cookies", "Agree?"), "/down": Reply("", 503), "/front": page("Shop", "Shoes.")}
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /robots/"
    night(desk, 2)
    assert gone() == set(moves)
    night(desk), night(desk)
    assert gone() == {*moves, *absences}
    night(desk, 200)
    assert gone() == {*moves, *absences, *failures}
    assert site.paths.count("/robots/") == 1
    with open_database(desk.environment["WEBCLASS_DB"], ontology) as database:
        assert [(reanalyse(database),)] == desk.sql("select count(digest) from wc_page")
    assert gone() == {*moves, *absences, *failures}
    assert desk.sql("select count(deadline) from cfp") == [(len(later),)]


def test_tracking_parameters_are_neither_sent_nor_stored(desk, serve):
    tracked = "?utm_source=mail&id=7&mc_eid=4f1c&mkt_tok=abc"
    site = serve({"/a/": call(1, more=f"<a href='dates.html{tracked}'>Important dates</a>"), "/b/": call(2)})
    site.pages["/go"] = redirect(f"/b/{tracked}")
    desk.crawl("cfp", *seeds(site, [f"/a/{tracked}", "/go"]))
    assert desk.sql("select url from cfp order by 1") == [(site.url("/a/?id=7"),), (site.url("/b/?id=7"),)]
    assert {path for path in site.paths if "?" in path} == {"/a/?id=7", "/a/dates.html?id=7", "/b/?id=7"}


def test_an_error_page_in_place_of_a_list_takes_none_of_its_rows(desk, serve):
    row = "<li><a href='https://c{}.example/'>{}: {}</a> Deadline: 1 March {}"
    items = "".join(row.format(each, *conference(each), YEAR) for each in range(8))
    site = serve({"/": listing([]).replace("<ul>", f"<ul>{items}")})
    for _ in range(2):
        desk.crawl("cfp", "--seeds", site.url(), "--stay-on-seeds", "--refresh")
        assert desk.sql("select count(deadline) from cfp") == [(8,)]
        site.pages["/"] = page("Oops", "Something went wrong.")

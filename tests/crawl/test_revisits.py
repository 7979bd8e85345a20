"""A crawl that is run again and again."""

import datetime

from support.conferences import YEAR, call, listing, page
from support.pages import PREFIXES
from support.web import Reply


def test_an_unchanged_page_is_asked_for_conditionally_and_ever_more_rarely(desk, serve):
    tags = {"ETag": '"one"', "Last-Modified": "Mon, 05 Jan 2026 10:00:00 GMT"}
    site = serve({"/": lambda hit: Reply("", 304) if "if-none-match" in hit.headers else Reply(call(), headers=tags)})
    desk.crawl("cfp", "--seeds", site.url())
    for _ in range(2):
        desk.let_days_pass(1)
        desk.crawl("cfp")
    assert site.paths == ["/", "/"]
    assert (site.log[-1].headers["if-none-match"], site.log[-1].headers["if-modified-since"]) == tuple(tags.values())
    assert desk.sql("select deadline, status from cfp") == [(f"{YEAR}-02-15", "active")]
    assert desk.sql("select count(*) from wc_version") == [(1,)]


def test_a_near_deadline_is_revisited_sooner_and_its_change_is_kept(desk, serve):
    def closing_in(days):
        day = datetime.date.today() + datetime.timedelta(days)
        return call(1, f"{day.day} {day:%B %Y}").replace(f"April {YEAR}", f"June {YEAR}").replace("10 May", "25 June")

    site = serve({"/near/": closing_in(5), "/far/": call(2, f"15 April {YEAR}")})
    desk.crawl("cfp", "--seeds", site.url("/near/"), "--seeds", site.url("/far/"))
    desk.sql("update wc_page set due_at = due_at + 6 * 86400")  # as if they had been found by links
    site.log.clear()
    site.pages["/near/"] = closing_in(12)
    desk.let_days_pass(1)
    desk.crawl("cfp")
    assert site.paths == ["/near/"]
    assert desk.sql("select count(*) from wc_history where attribute = 'deadline'") == [(1,)]


def test_outages_and_error_pages_erase_nothing_and_a_page_that_stays_gone_is_marked(desk, serve):
    site = serve({"/": call()})
    desk.crawl("cfp", "--seeds", site.url())
    challenge = page("Just a moment...", "Checking your browser before accessing the site.")
    error_page, statuses = page("Oops", "Something went wrong."), []
    for reply in (Reply("", 500), challenge, error_page, Reply("", 404), Reply("", 404), call()):
        site.pages["/"] = reply
        desk.crawl("cfp", "--refresh", "-s", "RETRY_TIMES=0")
        ((deadline, status),) = desk.sql("select deadline, status from cfp")
        assert deadline == f"{YEAR}-02-15"
        statuses.append(status)
    assert statuses == ["active"] * 4 + ["gone", "active"]


def test_a_collapse_has_its_own_exit_code(desk, serve):
    site = serve({f"/{number}/": call(number) for number in range(4)})
    desk.crawl("cfp", *(part for path in site.pages for part in ("--seeds", site.url(path))))
    desk.crawl("cfp", "--refresh")
    site.pages = dict.fromkeys(site.pages, page("Oops", "Something went wrong."))
    assert "only 0 of 4" in desk.crawl("cfp", "--refresh", code=4).stderr


def test_the_next_edition_is_sought_at_the_next_years_address(desk, serve):
    last = YEAR - 2
    site = serve({f"/{year}/": call().replace(str(YEAR), str(year)) for year in (last, last + 1)})
    desk.crawl("cfp", "--seeds", site.url(f"/{last}/"))
    desk.crawl("cfp")
    assert desk.sql("select deadline from cfp order by 1") == [(f"{last}-02-15",), (f"{last + 1}-02-15",)]


def test_a_page_is_revisited_by_its_own_class_though_another_found_it(desk, serve):
    site = serve({"/": call()})
    desk.crawl("paper", "--seeds", site.url())
    site.pages["/"] = call(deadline=f"1 March {YEAR}")
    desk.crawl("cfp", "--refresh")
    assert desk.sql("select deadline from cfp") == [(f"{YEAR}-03-01",)]


def test_reanalyse_applies_a_new_class_to_stored_pages_with_no_fetch(desk, serve):

    site = serve({"/": page("Lentil soup", "<h1>Lentil soup</h1><h2>Ingredients</h2><p>Lentils, water and salt.</p>")})
    desk.crawl("--seeds", site.url())
    site.log.clear()
    (desk.folder / "dish.ttl").write_text(
        PREFIXES + ':Dish a rdfs:Class ; wc:spider "dish" ; wc:evidence [ wc:says "ingredients" ; wc:certainty 0.95 ] .'
    )
    desk.environment["WEBCLASS_ONTOLOGY"] = "dish.ttl"
    assert desk.run("reanalyse").stdout == "Read 1 stored pages again.\n"
    assert (desk.sql("select url from dish"), site.log) == ([(site.url(),)], [])


def test_a_due_entity_goes_before_new_links(desk, serve):
    site = serve({"/": listing(f"/{each}/" for each in range(9))} | {f"/{each}/": call(each) for each in range(9)})
    desk.crawl("cfp", "--seeds", site.url(), "--max-pages", 2)
    known = site.paths[1]
    desk.sql("update wc_want set best = 0.01, priority = 0.01 where not waiting and not seed")  # a poor link led to it
    desk.let_days_pass(8)
    desk.crawl("cfp", "--max-pages", 2)
    assert sorted(site.paths[2:]) == ["/", known]


def test_a_deleted_persons_pages_are_erased_and_never_fetched_again(desk, serve):
    about = "<p>I am a professor at the University of Porto. My research interests are soil and seeds.</p>"
    site = serve({"/~ana/": page("Ana Lima", f"{about}<h2>Publications</h2><h2>Teaching</h2><h2>Students</h2>")})
    desk.crawl("researcher", "--seeds", site.url("/~ana/"))
    desk.run("delete", site.url("/~ana/"))
    desk.crawl("researcher", "--refresh", "--seeds", site.url("/~ana/"))
    assert site.paths.count("/~ana/") == 1
    assert desk.page(site.url("/~ana/")) == ("disallowed", "its row was deleted")
    for table in ("wc_version", "wc_claims", "wc_sample", "wc_search_words", "researcher"):
        assert desk.sql(f"select * from {table}") == []


def test_a_visit_moves_last_checked_and_reading_a_stored_page_does_not(desk, serve):
    first = Reply(call(), headers={"ETag": '"one"'})
    site = serve({"/": lambda hit: Reply("", 304) if "if-none-match" in hit.headers else first})
    desk.crawl("cfp", "--seeds", site.url())
    long_ago = "2020-01-01T00:00:00Z"
    for table in ("cfp", "wc_entities"):
        desk.sql(f"update {table} set last_checked = ?", long_ago)
    desk.run("reanalyse")
    assert desk.sql("select last_checked from cfp") == [(long_ago,)]
    desk.crawl("cfp", "--refresh")
    assert desk.sql("select last_checked > ? from cfp", long_ago) == [(1,)]

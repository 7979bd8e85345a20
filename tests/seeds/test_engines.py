"""Stand-ins that answer as each engine's documentation says."""

import asyncio
import json
import logging
import time
from datetime import date
from urllib.parse import parse_qsl

import pytest
from scrapy.settings import Settings

from support.pages import PREFIXES
from support.stored import stored_text
from support.web import Reply, Site, redirect
from support.zygote import QuickShell
from webclass.errors import UserError
from webclass.fetch.direct import DirectClient
from webclass.fetch.setting_reader import SettingReader
from webclass.seeds.corroboration import likely_results
from webclass.seeds.engine_client import EngineError, SearchResult, ask_engine
from webclass.seeds.engines import chosen_engines
from webclass.seeds.queries import WantedEntity, topic_searches
from webclass.seeds.searching import Searcher
from webclass.store import open_database
from webclass.store.frontier import searches

KEY = "k3y/s3cret"
LINK = "https://found.example/"
RESULT = {"url": LINK, "title": "Found"}
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>'
ROR = {"links": [{"type": "wikipedia", "value": "https://w.example/"}, {"type": "website", "value": LINK}]}
# The path, what the second page's request holds, a reply with a result, and one with none.
ENGINES = {
    "searxng": ("/search", {"q": "a b", "format": "json", "pageno": "2"}, {"results": [RESULT]}, {"results": []}),
    "brave": (
        "/res/v1/web/search",
        {"offset": "1", "x-subscription-token": KEY},
        {"web": {"results": [RESULT]}},
        {"query": {}},
    ),
    "mojeek": (
        "/search",
        {"s": "11", "fmt": "json", "api_key": KEY},
        {"response": {"status": "OK", "results": [RESULT]}},
        {"response": {"status": "OK", "results": []}},
    ),
    "marginalia": (
        "/search",
        {"query": "a b", "page": "2", "api-key": "public"},
        {"results": [RESULT]},
        {"results": []},
    ),
    "crossref": (
        "/works",
        {"offset": "50", "mailto": "me@lab.example"},
        {"status": "ok", "message": {"items": [{"title": ["Found"], "resource": {"primary": {"URL": LINK}}}]}},
        {"status": "ok", "message": {"items": []}},
    ),
    "arxiv": (
        "/api/query",
        {"search_query": "all:a AND all:b", "start": "50"},
        ATOM.format(
            f'<entry><id>http://x.example/</id><title>Found</title><link href="{LINK}" rel="alternate"/></entry>'
        ),
        ATOM.format(""),
    ),
    "ror": (
        "/v2/organizations",
        {"query": "a b", "page": "2"},
        {
            "items": [
                ROR | {"names": [{"types": ["acronym"], "value": "F"}, {"types": ["ror_display"], "value": "Found"}]}
            ]
        },
        {"items": []},
    ),
}


def reply(data, status=200, **headers):
    return Reply(data if isinstance(data, str) else json.dumps(data), status, headers)


def asked(hit):
    return dict(parse_qsl(hit.path.partition("?")[2]))


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("MOJEEK_API_KEY", KEY)
    for name in ("MARGINALIA_API_KEY", "SEARXNG_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def server():
    with Site() as site:
        yield site


@pytest.fixture
def site(server):
    server.log.clear()
    server.pages.clear()
    return server


def with_client(use):
    async def run():
        client = DirectClient(Settings())
        try:
            return await use(client)
        finally:
            await client.close()

    return asyncio.run(run())


def ask(ontology, site, name, answer):
    site.pages[ENGINES[name][0]] = answer
    (engine,) = chosen_engines(ontology, SettingReader({"WEBCLASS_ENGINES": f"{name}={site.url()}"}))
    return with_client(lambda client: ask_engine(client, engine, "a b", 1, "Me <me@lab.example>"))


@pytest.mark.parametrize("name", ENGINES)
def test_each_engine_is_asked_and_read(ontology, site, name):
    _, expected, full, empty = ENGINES[name]
    answer = ask(ontology, site, name, reply(full))
    assert (answer.results, answer.last) == ([SearchResult(LINK, "Found")], False)
    assert expected.items() <= (asked(site.log[0]) | site.log[0].headers).items()
    answer = ask(ontology, site, name, reply(empty))
    assert (answer.results, answer.last) == ([], True)


@pytest.mark.parametrize(
    ("name", "answer", "message", "wait"),
    [
        ("searxng", reply("Forbidden", 403), "HTTP 403; its JSON output is off by default", None),
        ("searxng", reply("<html>"), "not JSON", None),
        (
            "brave",
            reply({"error": {"detail": f"Bad token {KEY}"}}, 422),
            r"Bad token \[key\]; check BRAVE_API_KEY",
            None,
        ),
        ("brave", reply("", 429, **{"Retry-After": "9"}), "HTTP 429", 9),
        ("mojeek", reply({"response": {"status": "ERROR: Daily Limit Reached"}}), "Daily Limit", None),
        ("mojeek", redirect("/elsewhere"), "redirects", None),
        ("marginalia", reply("", 503), "public key is often busy", 0),
        (
            "arxiv",
            reply(ATOM.format("<entry><id>http://arxiv.org/api/errors#x</id><summary>bad</summary></entry>")),
            "bad",
            None,
        ),
        ("arxiv", reply("", 406), "throttling", 0),
        ("ror", reply({"errors": ["page out of range"]}), "page out of range", None),
    ],
)
def test_refusals_are_explained(ontology, site, name, answer, message, wait):
    with pytest.raises(EngineError, match=message) as raised:
        ask(ontology, site, name, answer)
    assert (raised.value.wait, len(site.log)) == (wait, 1)


def test_with_no_set_up_every_class_has_an_engine(ontology, monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY")
    monkeypatch.delenv("MOJEEK_API_KEY")
    engines = chosen_engines(ontology, SettingReader({}))
    assert {each.name for each in engines} == {"marginalia", "crossref", "arxiv", "ror"}
    for page_class in ontology.classes.values():
        queries = [search for engine in engines for search in topic_searches(engine, page_class, 'ro"bots')]
        assert queries
        assert all("bots" in each.query and "{" not in each.query for each in queries)
        assert not any('"' in each.query for each in queries if each.engine.name == "ror")
    with pytest.raises(UserError, match="brave needs BRAVE_API_KEY"):
        chosen_engines(ontology, SettingReader({"WEBCLASS_ENGINES": "Brave"}))
    with pytest.raises(UserError, match="no engine 'bing'"):
        chosen_engines(ontology, SettingReader({"WEBCLASS_ENGINES": "bing"}))


def search_all(database, names, site, **settings):
    options = SettingReader(settings | {"WEBCLASS_ENGINES": [f"{name}={site.url('/' + name)}" for name in names]})
    options.settings.update({f"WEBCLASS_{name.upper()}_DELAY": 0 for name in names})

    async def run(client):
        engines = chosen_engines(database.ontology, options)
        searcher = Searcher(database, client, database.ontology.classes["cfp"], engines, options)
        searcher.add_topic("")
        found = []
        while (hints := await searcher.ask()) is not None:
            found += hints
        return found

    return with_client(run)


def endless(hit):
    return reply({"results": [{"url": f"{LINK}{hash(hit.path)}/{number}", "title": "Kept?"} for number in range(10)]})


def test_paging_goes_on_in_the_next_crawl_up_to_the_monthly_cap(database, site, caplog):
    site.pages["/searxng/search"] = endless
    hints = search_all(database, ["searxng"], site, WEBCLASS_SEARCH_BUDGET=8)
    assert (len(site.log), len(hints)) == (8, 80)
    assert "Kept?" not in repr(hints)
    search_all(database, ["searxng"], site, WEBCLASS_SEARXNG_CAP=12)
    assert len(site.paths) == len(set(site.paths)) == 12
    assert "monthly cap" in caplog.text
    with database.read() as connection:
        assert sum(each.fresh for each in searches.yields(connection)) == 120
        assert len(searches.unqueued_results(connection, "cfp")) == 120


def test_requests_go_to_the_engine_that_yields_and_a_failing_one_is_one_warning(tmp_path, ontology, site, caplog):
    same = reply({"results": [RESULT]})
    site.pages.update({"/searxng/search": endless, "/marginalia/search": same, "/mojeek/search": reply("", 503)})
    with open_database(tmp_path / "a.db", ontology) as database, caplog.at_level(logging.WARNING):
        search_all(database, ["searxng", "marginalia", "mojeek"], site, WEBCLASS_SEARCH_BUDGET=25)
    counts = [sum(path.startswith(f"/{name}") for path in site.paths) for name in ("searxng", "marginalia", "mojeek")]
    assert counts[0] >= 16 and counts[1] >= 1 and counts[2] == 3
    assert [each.message for each in caplog.records] == ["the engine mojeek is left out of this crawl: HTTP 503"]


def test_a_query_that_found_nothing_at_all_is_asked_again_within_hours(database, site, monkeypatch):
    site.pages.update({"/searxng/search": reply({"results": []}), "/marginalia/search": reply({"results": [RESULT]})})
    search_all(database, ["searxng", "marginalia"], site)
    site.log.clear()
    later = time.time() + 2 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    search_all(database, ["searxng", "marginalia"], site)
    assert {path.partition("?")[0] for path in site.paths} == {"/searxng/search"}


def test_an_answer_to_another_class_does_not_shorten_the_wait_that_an_engine_asked_for(database):
    with database.write() as connection:
        searches.spend(connection, "searxng", ready_at=9000.0)
        searches.spend(connection, "searxng", ready_at=10.0)
        assert searches.spending(connection) == {"searxng": (2, 9000.0)}


def test_results_for_a_name_must_bear_it_and_its_affiliation_is_preferred(ontology):
    results = [
        SearchResult("https://a.example/", "Wei Chen", "University of Lakeside"),
        SearchResult("https://b.example/", "Wei Wang", "University of Hilltop"),
        SearchResult("https://lakeside.example/~ww/", "Wang, Wei"),
    ]
    assert likely_results(results, WantedEntity("Wei Wang", "University of Lakeside", ""), ontology) == results[2:]
    assert likely_results(results, WantedEntity("Wei Wang", "", ""), ontology) == results[1:]


YEAR = date.today().year + 1
CALL = f"""<title>ROBO {YEAR}: Call for Papers</title><h1>ROBO {YEAR}: 5th International Conference on Robots</h1>
<p>Lisbon, Portugal, 5-7 October {YEAR}</p><h2>Call for Papers</h2><p>We invite submissions of original papers.</p>
<h2>Important dates</h2><ul><li>Submission deadline: 1 May {YEAR}<li>Notification: 1 July {YEAR}</ul>
<h2>Program Committee</h2><ul><li>Ana Silva, University of Lakeside<li>Bruno Chen, Hilltop University
<li>Carla Novak, University of Riverton</ul>"""
HOME = """<title>Ana Silva</title><h1>Ana Silva</h1><p>I am an Associate Professor at the University of Lakeside.
My research interests include robots. I received my PhD in 2010.</p><p>Email: ana@lakeside.example</p>
<h2>Publications</h2><h2>Teaching</h2>"""


def web_with_engine(site):
    def answer(hit):
        named = "Ana Silva" in asked(hit)["q"]
        found = (
            {"url": site.url("/~ana/"), "title": "Ana Silva"} if named else {"url": site.url("/robo/"), "title": "ROBO"}
        )
        return reply({"response": {"status": "OK", "results": [found]}})

    site.pages.update({"/search": answer, "/robo/": CALL, "/~ana/": HOME})
    return {"WEBCLASS_ENGINES": f"mojeek={site.url()}", "WEBCLASS_MOJEEK_DELAY": 0}


def test_spiders_seed_themselves_look_people_up_and_never_show_the_key(tmp_path, site, ontology):
    shell = QuickShell(tmp_path, **web_with_engine(site))
    options = ["-s", "DOWNLOAD_DELAY=0", "-s", "LOG_LEVEL=DEBUG", "-s", "LOG_FILE=log"]
    shell.run("crawl", "cfp", "researcher", "--query", "robots", *options)
    assert [row["deadline"] for row in shell.export("cfp")] == [f"{YEAR}-05-01"]
    assert [row["name"] for row in shell.export("researcher") if row["url"]] == ["Ana Silva"]
    assert f"robots call for papers {YEAR}" in [asked(hit).get("q") for hit in site.log]
    log = (tmp_path / "log").read_text()
    assert "DEBUG" in log and "s3cret" not in log
    with open_database(tmp_path / "webclass.db", ontology) as database, database.read() as connection:
        assert sum(each.hits for each in searches.yields(connection)) >= 1
        assert "s3cret" not in stored_text(database)
    site.log.clear()
    shell.run("crawl", "cfp", "researcher", "--query", "robots", *options)
    assert site.paths == []


def test_a_file_of_names_asks_for_those_names_alone(tmp_path, site):
    (tmp_path / "people.csv").write_text("Name;Affiliation\nAna Silva;University of Lakeside\n")
    shell = QuickShell(tmp_path, **web_with_engine(site))
    shell.run("crawl", "researcher", "--seeds", "people.csv", "-s", "DOWNLOAD_DELAY=0")
    assert [row["url"] for row in shell.export("researcher")] == [site.url("/~ana/")]
    assert [asked(hit)["q"] for hit in site.log if "q" in asked(hit)] == ['"Ana Silva" University of Lakeside']


def test_with_every_engine_down_the_crawl_fails_unless_a_starting_list_answers(tmp_path, site):
    site.pages.update(
        {"/search": reply("", 403), "/robo/": CALL, "/list": "<h1>Calls for papers</h1><a href=/robo/>ROBO</a>"}
    )
    shell = QuickShell(tmp_path, WEBCLASS_ENGINES=f"searxng={site.url()}")
    assert "JSON output is off" in shell.run("crawl", "cfp", code=3).stderr
    (tmp_path / "mine.ttl").write_text(
        f'{PREFIXES} :Event a rdfs:Class ; wc:spider "event" ; wc:startingList "{site.url("/robo/")}" .'
    )
    shell.environment |= {"WEBCLASS_ENGINES": f"searxng={site.url()},lists", "WEBCLASS_ONTOLOGY": "mine.ttl"}
    shell.run("crawl", "event", "-s", "DOWNLOAD_DELAY=0")
    assert len(shell.export("cfp")) == 1


def test_a_topic_does_not_wait_behind_older_links(tmp_path, site):
    shell = QuickShell(tmp_path, **web_with_engine(site))
    site.pages.update({f"/old/{number}": "<p>Nothing here" for number in range(60)})
    (tmp_path / "old.txt").write_text("\n".join(site.url(f"/old/{number}") for number in range(60)))
    shell.run("crawl", "cfp", "--seeds", "old.txt", "--max-pages", "1", "-s", "DOWNLOAD_DELAY=0")
    shell.run("crawl", "cfp", "--query", "robots", "--max-pages", "20", "-s", "DOWNLOAD_DELAY=0.1")
    assert any("robots" in asked(hit).get("q", "") for hit in site.log)

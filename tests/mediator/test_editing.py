"""Corrections, merges, removals and labels, through the API, the shell and a browser, on a server outside UTC."""

import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from support.api import check_described, client_of, id_of, served
from support.conferences import YEAR, call, page
from support.said import Web, exported, member, store
from support.web import write_warc
from support.zygote import QuickShell
from webclass.mediator.api import Mediator
from webclass.resolve import clock
from webclass.sites.profiles import Statement
from webclass.store.entities.entities import first_ids
from webclass.store.frontier import runs, workers

FOO, TWIN, ANA = "https://foo.example/", "https://twin.example/", "https://uni.example/~ana/"
AOE = {"track": "main", "time": "23:59", "timezone": "AoE"}
STEPS = [
    {"kind": "submission", "round": "1", "date": f"{YEAR}-02-01", **AOE},
    {"kind": "submission", "round": "2", "date": f"{YEAR}-06-01", **AOE},
    {"kind": "camera_ready", "round": "2", "date": f"{YEAR}-07-15", "track": "main"},
]


@pytest.fixture(autouse=True)
def far_from_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Pacific/Auckland")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def mediator(database):
    web, committee = Web(database.ontology), [member(name) for name in ("Rui Costa", "Eva Novak", "Wei Wang")]
    dates = {"deadline": f"{YEAR}-06-01", "deadline_time": "23:59", "deadline_timezone": "AoE"}
    dates |= {"camera_ready_date": f"{YEAR}-07-15", "milestones": STEPS}
    foo = web.call(FOO, f"FOO {YEAR}", country="PT", committee=committee, **dates)
    store(
        database, foo, web.call(TWIN, f"FOO {YEAR}", country="FR"), web.person(ANA, "Ana Lima", position="phd_student")
    )
    return Mediator(database)


@pytest.fixture
def api(mediator):
    """Sends a request, and checks the answer against the API's description."""
    client = client_of(mediator)
    description = client.get("/api/openapi.json").json
    routes = client.application.url_map.bind("localhost")

    def send(method, path, body=None, status=200, **query):
        response = client.open(f"/api{path}", method=method, json=body, query_string=query)
        assert response.status_code == status, response.json
        rule, _ = routes.match(f"/api{path}", method, return_rule=True)
        answers = description["paths"][rule.rule.replace("<", "{").replace(">", "}")][method.lower()]["responses"]
        schema = answers.get(str(status), answers["default"])["content"]["application/json"]["schema"]
        check_described(description, schema, response.json)
        return response.json

    return send


@pytest.fixture
def shell(run, database_url, monkeypatch):
    monkeypatch.setenv("WEBCLASS_DB", database_url)
    return run


@pytest.fixture
def browse(chromium, mediator):
    """Opens a path in a new tab. A script's error fails the test."""
    errors = []
    with served(mediator) as address:
        context = chromium.new_context(base_url=address, timezone_id="America/Sao_Paulo")
        context.on("weberror", lambda each: errors.append(each.error))

        def open_tab(path):
            tab = context.new_page()
            tab.goto(path)
            return tab

        yield open_tab
        context.close()
    assert not errors


def foo(mediator):
    return next(iter(mediator.search("site:foo.example class:cfp")))


def test_a_dry_run_tells_what_else_changes_and_undo_takes_all_of_it_back(mediator, api):
    before = exported(mediator.database, "cfp")
    path, body = f"/entities/{foo(mediator)['id']}/corrections/deadline", {"values": [f"{YEAR}-08-01"]}
    told = api("PUT", path, body, dry_run="true")
    assert told["changes"] == [
        f"FOO {YEAR}, deadline: {YEAR}-06-01 → {YEAR}-08-01",
        f"FOO {YEAR}, camera ready date: {YEAR}-07-15 → empty",
        f"FOO {YEAR}, milestones: submission, round 2: {YEAR}-06-01 23:59 AoE → {YEAR}-08-01 23:59 AoE",
        f"FOO {YEAR}, milestones: camera ready, round 2: {YEAR}-07-15 removed",
    ]
    assert (told["correction"], exported(mediator.database, "cfp")) == (None, before)
    done = api("PUT", path, body)
    assert done["changes"] == told["changes"]
    assert [each["date"] for each in api("GET", "/timeline")["steps"]] == [f"{YEAR}-02-01", f"{YEAR}-08-01"]
    api("DELETE", f"/corrections/{done['correction']}")
    assert exported(mediator.database, "cfp") == before
    assert "no correction" in api("DELETE", f"/corrections/{done['correction']}", status=400)["error"]


def test_undo_returns_to_the_correction_before(mediator, api):
    path = f"/entities/{foo(mediator)['id']}/corrections/country"
    api("PUT", path, {"values": ["Spain"]})
    api("DELETE", f"/corrections/{api('PUT', path, {'values': ['Italy']})['correction']}")
    assert [each["url"] for each in mediator.search("calls in Spain")] == [FOO]


def test_the_shell_and_the_api_refuse_the_same(mediator, api, shell):
    wrong = {"deadline_time": "25:99", "deadline_timezone": "banana", "deadline": "0027-03-01", "page_limit": "-3"}
    before = exported(mediator.database, "cfp")
    for name, text in wrong.items():
        error = api("PUT", f"/entities/{foo(mediator)['id']}/corrections/{name}", {"values": [text]}, 400)["error"]
        assert text in error
        assert error in shell("correct", FOO, name, text, code=1).stderr
    for edits in ([1], [{"new": 1}], [{}], [], [{"old": {"name": ["x"]}}]):
        api("PATCH", f"/entities/{foo(mediator)['id']}/corrections/committee", {"edits": edits}, 400)
    told = shell(
        "correct", FOO, "committee", "--remove", "rui costa", "--add", "name=Ivo Reis; role=chair", "--dry-run"
    )
    assert "committee: Ivo Reis (chair) added" in told.stderr
    assert exported(mediator.database, "cfp") == before


def test_removing_and_merging_are_undone_whole(mediator, api):
    def state():
        rows = [row for name in ("cfp", "researcher") for row in exported(mediator.database, name)]
        with mediator.database.read() as connection:
            return rows, first_ids(connection, [row["id"] for row in rows])

    before, one, other = state(), foo(mediator)["id"], id_of(mediator, "site:twin.example")
    assert api("DELETE", f"/entities/{one}")["summary"] == "Removed: 1 call for papers, 3 researchers."
    store(mediator.database, Web(mediator.ontology).part(FOO + "venue.html", FOO))
    assert [row["url"] for row in exported(mediator.database, "cfp")] == [TWIN]
    (removed,) = api("GET", "/review")["removed"]
    assert (removed["title"], api("DELETE", f"/corrections/{removed['correction']}")["id"]) == (f"FOO {YEAR}", one)
    assert state()[1] == before[1]
    before = state()
    merged = api("POST", f"/entities/{one}/merge", {"other": other})
    assert (merged["rows"]["merged"], api("GET", f"/entities/{other}")["merges"]) == (1, [merged["correction"]])
    api("DELETE", f"/corrections/{merged['correction']}")
    assert state() == before


def test_duplicates_are_suggested_until_the_user_tells_them_apart(mediator, api):
    web, one = Web(mediator.ontology), foo(mediator)["id"]
    store(mediator.database, web.call("https://old.example/", "FOO 2020"), web.person(FOO + "~al/", "A. Lima"))

    def suggested(query):
        return [each["url"] for each in api("GET", f"/entities/{id_of(mediator, query)}/duplicates")["entities"]]

    assert (suggested("site:twin.example"), suggested("site:uni.example")) == ([FOO], [FOO + "~al/"])
    (pair,) = api("GET", "/review")["duplicates"]
    assert {each["url"] for each in pair} == {FOO, TWIN}
    api("POST", f"/entities/{one}/keep-apart", {"other": id_of(mediator, "site:twin.example")})
    assert (api("GET", "/review")["duplicates"], suggested("site:twin.example")) == ([], [])


def dispute(mediator, name, *days, confidence=0.9):
    """Stores a call whose sub-pages each state another deadline, the first with its hour."""
    web, home = Web(mediator.ontology), f"https://{name}.example/"
    parts = [web.part(f"{home}{number}.html", home, deadline=day) for number, day in enumerate(days)]
    (claim,) = parts[0].statement.claims("cfp", 0)
    timed = replace(claim, confidence=confidence, details={"time": "17:00", "timezone": "JST"})
    parts[0] = replace(parts[0], statement=Statement.of(parts[0].statement.id, [timed]))
    store(mediator.database, web.call(home, name.upper(), links=[each.profile.url for each in parts]), *parts)


def test_review_lists_the_open_doubts_soonest_first_until_they_are_settled(mediator, api, monkeypatch):
    monkeypatch.setattr(clock, "current_time", lambda: datetime(YEAR, 1, 11, 3, tzinfo=UTC).astimezone())
    dispute(mediator, "later", f"{YEAR}-03-01", f"{YEAR}-09-08")
    dispute(mediator, "closed", f"{YEAR - 1}-06-02", f"{YEAR}-01-09")
    dispute(mediator, "sooner", f"{YEAR - 1}-06-03", f"{YEAR}-01-10")  # that day lasts in the far west
    dispute(mediator, "unsure", f"{YEAR}-02-01", confidence=0.65)
    dispute(mediator, "sure", f"{YEAR}-02-01")
    *_, later = listed = api("GET", "/review")["deadlines"]
    assert [each["entity"]["acronym"] for each in listed] == ["SOONER", "UNSURE", "LATER"]
    assert sorted(each["quote"][1] for each in later["candidates"]) == [f"{YEAR}-03-01", f"{YEAR}-09-08"]
    api("PUT", f"/entities/{later['entity']['id']}/corrections/deadline", {"values": [f"{YEAR}-03-01"]})
    settled = api("GET", f"/entities/{later['entity']['id']}")
    assert (settled["entity"]["deadline_time"], settled["entity"]["deadline_timezone"]) == ("17:00", "JST")
    assert (settled["disputed"], len(api("GET", "/review")["deadlines"])) == ([], 2)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_steps_and_members_are_edited_in_a_browser(mediator, browse):
    path = f"/entity/{foo(mediator)['id']}"
    tab, older = browse(path), browse(path)
    assert "Camera ready, round 2" in tab.inner_text("#milestones")
    for each in (older, tab):
        each.get_by_label("Correct deadline", exact=True).click()
        each.locator("[data-field=date]").nth(1).fill(f"{YEAR}-08-01" if each is tab else f"{YEAR}-06-02")
    assert "Undo" not in tab.inner_text("#panel")
    tab.locator("[data-field=time]").first.fill("25:99")
    tab.click("#panel .primary")
    tab.locator("#panel [role=alert]", has_text="takes an hour").wait_for()
    tab.locator("[data-field=time]").first.fill("5 pm")
    tab.click("#panel .primary")
    tab.locator("#question li", has_text=f"camera ready date: {YEAR}-07-15 → empty").wait_for()
    assert foo(mediator)["deadline"] == f"{YEAR}-06-01"
    tab.click("#question .primary")
    tab.locator("#deadline", has_text=f"1 Aug {YEAR}").wait_for()
    assert "15 Jul" not in tab.inner_text("aside .side") + tab.inner_text("#milestones")

    older.click("#panel .primary")
    older.locator("#panel [role=alert]", has_text="has changed since").wait_for()
    assert older.locator("[data-field=date]").nth(1).input_value() == f"{YEAR}-08-01"
    assert [(each["date"][5:], each["time"]) for each in foo(mediator)["milestones"]] == [
        ("02-01", "17:00"),
        ("08-01", "23:59"),
    ]

    older.goto("/search?class=cfp")
    older.goto(path)
    older.get_by_label("Correct committee").click()
    older.locator(".row", has=older.locator("[value='Eva Novak']")).locator("[data-field=role]").fill("senior")
    older.click("#panel .primary")
    older.locator("#committee", has_text="senior").wait_for()
    assert older.locator("#committee .quote").count() == 2
    older.get_by_label("Correct country").click()
    older.fill("#editor input", "Spain")
    older.keyboard.press("Enter")
    older.locator("#notice", has_text="Portugal → Spain").wait_for()
    older.go_back()
    older.locator("tbody", has_text="Spain").wait_for()


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_rows_are_merged_removed_and_labelled_in_a_browser(mediator, browse, api, database_url, tmp_path):
    struck = f"<s>1 February {YEAR}</s> 15 February {YEAR}"
    pages = {
        f"https://site{number}.example/": page(f"Notes {number}", "<p>A few plain words.</p>") for number in (1, 2)
    }
    archive = write_warc(tmp_path / "a.warc", pages | {"https://bar.example/": call(1, struck)})
    QuickShell(tmp_path, WEBCLASS_DB=database_url).run("crawl", "--archive", archive)
    tab = browse(f"/entity/{foo(mediator)['id']}")
    tab.get_by_role("button", name="Merge…").click()
    tab.locator("#panel li", has_text="twin.example").get_by_role("button").click()
    tab.click("#question .primary")
    tab.get_by_role("button", name="Undo my merge").wait_for()
    tab.get_by_role("button", name="Remove").click()
    tab.locator("#question", has_text="Removed: 1 call for papers, 3 researchers.").wait_for()
    tab.click("#question .primary")
    tab.wait_for_url("**/search?class=cfp")
    tab.click("#notice button")
    tab.locator("h1", has_text="FOO").wait_for()

    tab.goto(f"/entity/{id_of(mediator, 'site:bar.example')}")
    assert tab.inner_text("#deadline s") == f"1 February {YEAR}"
    tab.get_by_role("button", name="Junk").click()
    tab.locator("#question", has_text="Removed: 1 call for papers.").wait_for()
    assert mediator.search("site:bar.example").total == 1
    tab.click("#question .primary")
    tab.wait_for_url("**/search?class=cfp")
    assert f"CAAB {YEAR}: removed" in tab.locator("#notice:visible").inner_text()

    dispute(mediator, "baz", f"{YEAR}-03-01", f"{YEAR}-09-08")
    tab.goto("/review")
    tab.locator("#deadlines form", has_text=f"8 Sep {YEAR}").get_by_role("button").click()
    tab.get_by_text("No open deadline is doubtful").wait_for()
    assert [each["deadline"] for each in mediator.search("site:baz.example")] == [f"{YEAR}-09-08"]
    lines = tab.locator("[data-steady] li")
    listed = lines.count()
    lines.first.get_by_role("button", name="Junk").dblclick(delay=150)
    lines.first.get_by_text("Labelled junk").wait_for()
    assert (lines.count(), tab.locator("#labels li").count()) == (listed, 2)
    lines.first.get_by_role("button", name="Undo").click()
    lines.first.get_by_role("button", name="Junk").wait_for()
    assert [each["url"] for each in api("GET", "/review")["labels"]] == ["https://bar.example/"]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_the_page_keeps_up_with_the_window_and_the_crawl(mediator, browse):
    def start(name, started_at, is_alive=True):
        with mediator.database.write() as connection:
            runs.start_run(connection, name, ["cfp"], started_at)
            if is_alive:
                workers.report(connection, workers.Registration(["cfp"], "", "", name), time.time())

    tab = browse("/")
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto("/search?q=researchers")
    current = tab.locator(".top [aria-current]")
    assert (current.inner_text(), current.bounding_box()["x"] < 300) == ("Researchers", True)
    tab.set_viewport_size({"width": 1200, "height": 700})
    tab.locator(".facets").get_by_text("PhD student").wait_for()
    assert "phd" not in tab.inner_text("main")
    for query, words in {"Ana": "PhD student", "%23position": "PhD student", "%23milestones": "camera ready"}.items():
        assert words in tab.request.get(f"/search?q={query}").text()

    start("first", 1000, is_alive=False)
    start("second", 2000)
    tab.goto("/crawl")
    tab.get_by_role("link", name="cfp").focus()
    start("third", 3000)
    endings = tab.locator("section:has(h2:text('Runs')) td:last-child")
    endings.nth(2).wait_for()
    assert endings.all_inner_texts() == ["running", "running", "interrupted"]
    assert tab.evaluate("document.activeElement.textContent") == "cfp"

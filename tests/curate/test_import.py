"""Kept lists and catalogues as rows."""

import json
import os
import pty
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from support.said import Web, exported, store
from support.web import Reply, Site, redirect
from support.zygote import QuickShell
from webclass.cli.contact import use_contact
from webclass.mediator.api import Mediator

URL = "https://quarry.example/2027/"
CCF = f"""\
- title: QUARRY
  description: Workshop on Archives of Stone
  sub: DB
  rank: {{ccf: B, core: A*}}
  confs:
    - year: 2027
      id: quarry27
      link: {URL}
      timeline:
        - abstract_deadline: '2026-11-03 23:59:59'
          deadline: '2026-11-10 23:59:59'
          comment: First round
        - deadline: '2027-03-01 17:00:00'
        - deadline: '2027-04-20 23:59:59'
          comment: Posters
      timezone: UTC-12
      date: June 30 - July 2, 2027
      place: LISBON, PORTUGAL
"""
AI = f"""\
- title: QUARRY
  year: 2027
  id: quarry27
  full_name: Workshop on Archives of Stone
  link: {URL}
  deadline: '2027-02-01 23:59:59'
  deadlines:
  - {{type: abstract, label: Abstracts, date: '2026-11-03 23:59:59', timezone: AoE}}
  - {{type: paper, label: Papers (first cycle), date: '2026-11-10 23:59:59', timezone: AoE}}
  - {{type: paper, label: Papers (second cycle), date: '2027-03-01 17:00:00', timezone: AoE}}
  - {{type: submission, label: Sculpture garden deadline, date: '2027-04-20 23:59:59', timezone: AoE}}
  date: June, 30 - July, 2, 2027
  city: Lisbon
  country: Portugal
  tags: [archives, stone]
"""
SEC = f"""\
- name: QUARRY
  description: Workshop on Archives of Stone
  year: 2027
  link: {URL}
  deadline: ["%Y-11-10 23:59", "%y-03-01 17:00"]
  comment: Ask Ana.
  date: June 30 - July 2
  place: Lisbon, Portugal
"""


@pytest.fixture
def load(database, database_url, run, tmp_path, monkeypatch):
    """Imports a text, and gives the calls by acronym. `load.result` is what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBCLASS_DB", database_url)

    def load(text, file="list.yml", code=0):
        Path(file).write_text(text)
        load.result = run("import", "cfp", file, code=code)
        return calls(database)

    return load


def calls(database):
    return {row["acronym"]: row for row in exported(database, "cfp")}


on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@on_sqlite
@pytest.mark.parametrize(
    ("text", "own"),
    [
        (CCF, {"rank_core": "A*", "field": "Database/Data Mining/Information Retrieval", "abstract_deadline": None}),
        (AI, {"tags": ["archives", "stone"], "list_id": "quarry27"}),
        (SEC, {"notes": "Ask Ana."}),
    ],
    ids=["ccf", "ai", "sec"],
)
def test_each_layout_gives_a_row_with_its_rounds(load, text, own):
    [row] = load(text).values()
    expected = {
        **{"name": "Workshop on Archives of Stone", "url": URL, "status": "listed", "listed_in": ["list.yml"]},
        "class": "Workshop",
        **{"deadline": "2027-03-01", "deadline_time": "17:00", "deadline_timezone": "AoE"},
        **{"start_date": "2027-06-30", "end_date": "2027-07-02", "city": "Lisbon", "country": "PT", **own},
    }
    assert {name: row[name] for name in expected} == expected
    rounds = [each for each in row["milestones"] if (each["kind"], each["track"]) == ("submission", "main")]
    assert [(each["round"], each["date"]) for each in rounds] == [("1", "2026-11-10"), ("2", "2027-03-01")]


def test_own_fields_are_columns_and_importing_again_follows_the_file(load, database, run):
    head = "Acronym,URL,Deadline,Rank,Tags,Status,备注\n"
    flint = "FLINT 2027,flint.example,46508,B,stone,,\n"
    rows = load(f'{head}{flint}QUARRY 2027,{URL},"March 1, 2027",A,"stone, <b>",mine,好\n', "list.csv")
    mediator = Mediator(database)  # which was open before the import
    assert [row["acronym"] for row in mediator.search("rank:B tags:stone")] == ["FLINT 2027"]
    found = mediator.sql("select rank, list_status from cfp where deadline < '2027-04-01'")
    assert list(found) == [{"rank": "A", "list_status": "mine"}]
    assert rows["FLINT 2027"]["deadline"] == "2027-05-01"  # as a spreadsheet numbers it
    assert "好" in run("export", "cfp", "--format", "csv").stdout
    run("publish", "site", "cfp")
    assert "rank: A · tags: stone; &lt;b&gt;" in Path("site/index.html").read_text()
    run("correct", rows["QUARRY 2027"]["id"], "city", "Faro")
    [row] = load(f"Acronym,URL,Deadline,Rank\nQUARRY 2027,{URL},2027-03-08,C\n", "list.csv").values()
    assert (row["id"], row["deadline"], row["rank"], row["city"]) == (
        rows["QUARRY 2027"]["id"],
        "2027-03-08",
        "C",
        "Faro",
    )
    assert "tags" not in row
    assert load(head, "list.csv") == {}


def test_the_site_outranks_the_list_and_the_series_keeps_its_columns(load, database, run):
    load(CCF)
    run("watch", "add", "has:list_differs", "--feed", "feed.atom")
    web, name = Web(database.ontology), "Workshop on Archives of Stone"
    store(database, web.call(URL, "QUARRY 2027", name=name, deadline="2027-03-08", country="ES"))
    store(database, web.call("https://next.example/", "QUARRY 2028", name=name))
    now, later = (calls(database)[each] for each in ("QUARRY 2027", "QUARRY 2028"))
    assert [now[key] for key in ("status", "deadline", "deadline_time", "start_date", "city", "rank_ccf")] == [
        "active", "2027-03-08", None, "2027-06-30", None, "B"
    ]  # fmt: skip
    assert now["list_differs"] == ["deadline: list.yml has 2027-03-01 17:00 AoE, the site 2027-03-08"]
    assert (later["rank_ccf"], later["notes"], later["listed_in"]) == ("B", None, [])
    run("watch", "run")
    assert "QUARRY 2027" in Path("feed.atom").read_text()
    rows = load(CCF.replace("2027-03-01", "2027-03-08").replace("ccf: B", "ccf: A"))
    assert (rows["QUARRY 2027"]["list_differs"], rows["QUARRY 2028"]["rank_ccf"]) == ([], "A")


@on_sqlite
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Linköping, SE", ["Linköping", "SE"]),
        ("Merida, Yucatan, Mexico", ["Merida", "MX"]),
        ("Porto de Galinhas, Brazil", ["Porto de Galinhas", "BR"]),
        ("Online", [None, None]),
    ],
)
def test_a_place_in_words(load, text, place):
    row = load(SEC.replace("Lisbon, Portugal", text))["QUARRY"]
    assert [row["city"], row["country"]] == place


@on_sqlite
def test_two_lists_give_one_row_though_they_differ_on_its_link_and_days(load, database):
    load(CCF)
    load(SEC.replace(URL, "https://other.example/").replace("June 30", "July 1"), "other.yml")
    [row] = exported(database, "cfp")
    assert (sorted(row["listed_in"]), row["rank_ccf"]) == (["list.yml", "other.yml"], "B")
    load(SEC.replace(URL, "https://mines.example/").replace("Archives of Stone", "Deep Mines"), "namesake.yml")
    assert len(exported(database, "cfp")) == 2


@on_sqlite
def test_two_entries_stay_two_rows_and_one_needs_no_link(load):
    rows = load("acronym,deadline\nQUARRY 2027,2027-03-01\nQUARRY (2027),2027-04-01\n", "list.csv")
    assert sorted(row["deadline"] for row in rows.values()) == ["2027-03-01", "2027-04-01"]


@on_sqlite
@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        (f"url,deadline\n{URL},03/01/2027\n", 1, "list.csv, line 2: deadline: 03/01/2027 may be day or month first"),
        ("<html>\n<p>Not found</p>\n", 1, "has no entry with a link"),
        (f"url,deadline\n{URL},2027-02-30\n", 0, "list.csv, line 2: deadline: '2027-02-30' is not a date"),
        (f"url,page limit\n{URL},many\n", 0, "list.csv, line 2: page_limit: page_limit takes"),
    ],
)
def test_what_cannot_be_read_is_named(load, text, code, message):
    before = load(f"url,deadline\n{URL},2027-03-01\n", "list.csv")
    after = load(text, "list.csv", code)
    assert message in load.result.stderr
    assert (after == before) if code else [row["deadline"] for row in after.values()] == [None]


def series(title, field, day, url):
    return f"""- title: {title}
  description: Conference on {title.title()}
  sub: {field}
  confs:
    - {{year: {day.year + 1}, id: x, link: "{url}", timeline: [deadline: '{day} 23:59:59'], timezone: AoE}}
"""


def test_a_crawl_starts_from_a_catalogue_and_visits_open_calls_first(tmp_path):
    days = {"OLD": -900, "LATE": 200, "SOON": 20}
    with Site() as site:
        listed = [series(name, "SC", date.today() + timedelta(n), site.url(f"/{name}")) for name, n in days.items()]
        listed.append(series("PIXEL", "CG", date.today(), site.url("/PIXEL")))
        site.pages = {"/moved": redirect("/all"), "/all": lambda _hit: Reply("".join(listed), 200 if listed else 404)}
        shell = QuickShell(tmp_path, WEBCLASS_ENGINES=f"ccf-deadlines={site.url('/moved')}")
        crawl = "crawl", "cfp", "--summary", "-s", "DOWNLOAD_DELAY=0", "-s", "CONCURRENT_REQUESTS=1"
        summary = shell.run(*crawl, "--query", "security").stdout
        assert [path for path in site.paths if path.isupper()] == ["/SOON", "/LATE", "/OLD"]
        assert "ccf-deadlines, by the contributors" in summary
        assert summary.index("Next deadlines") < summary.index("SOON") < summary.index("LATE")
        del listed[0]
        shell.run(*crawl, "--query", "graphics")
        assert {row["acronym"] for row in shell.export("cfp")} == {"LATE", "SOON", "PIXEL"}
        listed.clear()
        assert "HTTP 404" in shell.run(*crawl, "--refresh", code=3).stderr
        assert len(shell.export("cfp")) == 3
        shell.run(*crawl, "--deny", site.host, code=None)
        assert shell.export("cfp") == []


@on_sqlite
def test_a_list_at_an_address(load, database, run, monkeypatch):
    monkeypatch.setattr("webclass.seeds.live.DELAY", 0)
    item = {"name": "Hilltop University", "web_pages": ["http://hill.example/"], "domains": [], "alpha_two_code": "PT"}
    with Site({"/all.json": json.dumps([item | {"domains": ["hill.example"]}])}) as site:
        run("import", "organization", site.url("/all.json"))
        assert "HTTP 404" in run("import", "organization", site.url("/none.json"), code=1).stderr
    [row] = exported(database, "organization")
    assert [row[key] for key in ("name", "url", "country")] == ["Hilltop University", "http://hill.example/", "PT"]


def test_a_contact_is_asked_for_once_and_only_on_a_terminal(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"XDG_CONFIG_HOME": str(tmp_path)})
    use_contact()
    assert "WEBCLASS_CONTACT" not in os.environ
    keyboard, terminal = pty.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(os.dup(terminal), "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(sys, "stderr", stderr)
        os.write(keyboard, b"nobody\nana@lab.example\nother@lab.example\n")
        for _ in range(2):
            use_contact()
            assert os.environ.pop("WEBCLASS_CONTACT") == "ana@lab.example"
    os.close(keyboard)

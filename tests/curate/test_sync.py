import json
import subprocess
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from support.catalogue import step
from support.said import Web, store
from support.web import Site, redirect, write_warc
from support.zygote import QuickShell
from webclass.mediator.lists.files import ListFile
from webclass.sites.profiles import Statement

URL = "https://quarry.example/2027/"
CCF = f"""\
# Kept by the reading group
- title: QUARRY
  rank: {{ccf: B,   core: A}}
  confs:
    - year: 2026
      link: {URL}
      timeline:
        - deadline: '2026-03-01 23:59:59'
      timezone: AoE
    - year: 2027   # confirmed
      id: quarry27
      link: {URL}
      timeline:
        - deadline: '2027-03-01 23:59:59'  # firm?
          comment: "first call"
      timezone: AoE
      date: Jun. 14 - 16, 2027
      place: Lisbon, Somewhere, Portugal
"""


@pytest.fixture
def sync(tables, run):
    """Stores a call, syncs a list with it, and gives the list's new text. `sync.result` is what was printed."""

    def sync(text, *options, file="list.yml", code=0, **values):
        store(tables.database, Web(tables.ontology).call(URL, "QUARRY 2027", **values))
        Path(file).write_bytes(text if isinstance(text, bytes) else text.encode())
        sync.result = run("sync", "cfp", file, "--no-crawl", "--write", *options, code=code)
        return Path(file).read_bytes() if isinstance(text, bytes) else Path(file).read_bytes().decode()

    return sync


def entry(**fields):
    lines = {"year": 2027, "id": "quarry27", "link": URL, **fields}
    return "- title: QUARRY\n" + "".join(f"  {key}: {value}\n" for key, value in lines.items())


def test_only_the_moved_deadline_changes_and_says_why(sync):
    after = sync(
        CCF, deadline="2027-03-08", start_date="2027-06-14", end_date="2027-06-16", city="Lisbon", country="PT"
    )
    assert after == CCF.replace("2027-03-01", "2027-03-08")
    assert "# list.yml:14 deadline: 2027-03-01 23:59:59 → 2027-03-08 23:59:59\n" in sync.result.stdout
    assert f"#     {URL}\n#     “deadline: 2027-03-08”\n" in sync.result.stdout
    assert "is about 2027, not 2026" in sync.result.stderr


def test_what_the_page_does_not_state_overwrites_nothing(sync):
    assert sync(CCF, country="ES") == CCF
    assert sync.result.stdout == ""


def test_a_new_abstract_deadline_period_and_place(sync):
    values = {"start_date": "2027-06-30", "end_date": "2027-07-02", "city": "Évora", "country": "PT"}
    [series] = yaml.safe_load(sync(CCF, deadline="2027-03-01", abstract_deadline="2027-02-20", **values))
    edition = series["confs"][1]
    assert (edition["date"], edition["place"]) == ("June 30 - July 2, 2027", "Évora, Portugal")
    assert edition["timeline"] == [
        {"abstract_deadline": "2027-02-20 23:59:59", "deadline": "2027-03-01 23:59:59", "comment": "first call"}
    ]
    assert "the hour is the mapping's" in sync.result.stdout


@pytest.mark.parametrize(
    ("old", "zone", "page", "new"),
    [
        ("2027-03-02 11:59:59", "UTC", ("2027-03-01", "23:59", "AoE"), None),
        ("2027-03-02 12:00", "UTC+0", ("2027-03-01", "23:59", "AoE"), None),
        ("2027-03-02 11:59:59", "UTC", ("2027-03-01", None, "AoE"), None),
        ("2027-03-02 12:00", "UTC", ("2027-03-01", None, "AoE"), None),
        ("2027-03-02 11:59:59", "UTC", ("2027-03-08", None, "AoE"), "2027-03-09 11:59:59"),
        ("2027-03-02 07:59:59", "UTC", ("2027-03-01", None, None), None),
        ("2027-03-01 23:59:59", "UTC-12", ("2027-03-01", "17:00", "UTC"), "2027-03-01 05:00:00"),
        ("2027-03-01 20:00", "America/Los_Angeles", ("2027-04-01", "23:59", "AoE"), "2027-04-02 04:59"),
        ("2027-03-01 17:00", "UTC-8", ("2027-03-08", None, None), "2027-03-08 17:00"),
        ("2027-03-01 17:00", "UTC-8", ("2027-03-01", "23:59", None), None),
        ("TBD", "UTC+8", ("2027-03-01", "23:59", "AoE"), "2027-03-02 19:59:59"),
        ("TBA", "AoE", ("2027-03-01", "12:00", "AoE"), "2027-03-01 12:00:00"),
    ],
)
def test_a_deadline_stays_in_the_lists_zone(sync, old, zone, page, new):
    stated = dict(zip(("deadline", "deadline_time", "deadline_timezone"), page, strict=True))
    after = sync(entry(deadline=f"'{old}'", timezone=zone), **{key: each for key, each in stated.items() if each})
    assert after == entry(deadline=f"'{new or old}'", timezone=zone)


def test_blank_cells_and_their_zone_are_filled(sync):
    after = sync(
        entry(deadline="", timezone="TBD", start="~", country=""),
        **{"deadline": "2027-03-01", "deadline_time": "23:59", "deadline_timezone": "AoE"},
        **{"start_date": "2027-06-14", "country": "NO"},
    )
    [filled] = yaml.safe_load(after)
    assert [filled[key] for key in ("deadline", "timezone", "start", "country")] == [
        "2027-03-01 23:59:59", "UTC-12", "2027-06-14", "Norway"
    ]  # fmt: skip


def test_typed_deadlines_have_their_own_zones(sync):
    steps = """
  - {type: abstract, date: '2027-02-20 23:59:59', timezone: AoE}
  - type: paper
    date: "2027-03-02 11:59:59"
    timezone: UTC
  - type: supplementary
    date: '2027-03-05 23:59:59'"""
    before = entry(timezone="AoE", deadlines=steps, start="2027-06-14", country="USA")
    values = {"deadline_time": "23:59", "deadline_timezone": "AoE", "start_date": "2027-06-15", "country": "US"}
    after = sync(before, deadline="2027-03-08", abstract_deadline="2027-02-27", **values)
    assert after == before.replace("03-02", "03-09").replace("02-20", "02-27").replace("06-14", "06-15")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (["2027-01-10", "2027-05-17"], ["2027-01-10", "2027-05-17"]),
        (["2027-01-12", "2027-05-17"], ["2027-01-12", "2027-05-17"]),
        (["2027-05-17"], ["2027-01-10", "2027-05-10"]),
        (["2027-01-10", "2027-03-01", "2027-05-17"], ["2027-01-10", "2027-05-10"]),
    ],
)
def test_rounds_are_paired_only_where_that_is_certain(sync, page, expected):
    def listed(days):
        return entry(timeline="".join(f"\n  - deadline: '{day} 23:59:59'" for day in days), timezone="AoE")

    rounds = [step("submission", day, round=str(number)) for number, day in enumerate(page, 1)]
    assert sync(listed(["2027-01-10", "2027-05-10"]), deadline=page[-1], milestones=rounds) == listed(expected)
    assert ("rounds differ" in sync.result.stderr) == (page != expected)


def test_an_anchor_is_left_alone(sync):
    before = entry(deadline="&day '2027-03-01 23:59'", note="*day")
    assert sync(before, deadline="2027-03-08") == before
    assert "anchor" in sync.result.stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("url,deadline,note\n{},2027-03-01,\"a, b\"\n", "url,deadline,note\n{},2027-03-18,\"a, b\"\n"),
        ('Mine\n\nNote;Link;Deadline\n"x\ny";{};01.03.2027', 'Mine\n\nNote;Link;Deadline\n"x\ny";{};18.03.2027'),
        ('url, deadline\n{}, "March 1, 2027"\n', 'url, deadline\n{}, "March 18, 2027"\n'),
        ("url,deadline\n{},3/1/2027\nb.example,3/25/2027\n", "url,deadline\n{},3/18/2027\nb.example,3/25/2027\n"),
        ("url,deadline\n{},03/01/2027\n", "url,deadline\n{},03/01/2027\n"),
        ("url,deadline\n{},01/01/2027\n", "url,deadline\n{},01/01/2027\n"),
        ("name,url\nOur favourite,{}\n", "name,url\nOur favourite,{}\n"),
        ("url,deadline timezone\n{},UTC-12\n", "url,deadline timezone\n{},UTC-12\n"),
        ("url,deadline timezone\n{},UTC+12\n", "url,deadline timezone\n{},AoE\n"),
        ("url\tnote\tcity\tdeadline\n{}\n", "url\tnote\tcity\tdeadline\n{}\t\t'=Porto\t2027-03-18\n"),
    ],
)  # fmt: skip
def test_a_table_keeps_its_spelling(sync, before, after):
    values = {"name": "Archives", "deadline": "2027-03-18", "deadline_timezone": "AoE", "city": "=Porto"}
    assert sync(before.format(URL), file="list.csv", **values) == after.format(URL)


def test_a_mapping_of_ones_own(sync):
    Path("map.yml").write_text(
        "link: Página\ndate_format: '%d/%m/%Y'\nfields:\n  Prazo: deadline\n  Onde: [city, country]"
    )
    before = f"Página,Prazo,Onde\n{URL},01/03/2027,\n"
    after = sync(before, "--mapping", "map.yml", file="a.csv", deadline="2027-03-08", city="Faro", country="PT")
    assert after == f'Página,Prazo,Onde\n{URL},08/03/2027,"Faro, Portugal"\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_line_ends_and_encoding_survive(sync, encoding):
    before = CCF.replace("\n", "\r\n")
    assert sync(before.encode(encoding), deadline="2027-03-08") == before.replace("2027-03-01", "2027-03-08").encode(
        encoding
    )


@pytest.mark.parametrize("before", [CCF, CCF.replace("\n", "\r\n"), "\ufeff" + entry(deadline="2027-03-01").strip()])
def test_git_applies_the_patch_of_a_folder(tables, run, before):
    store(tables.database, Web(tables.ontology).call(URL, "QUARRY 2027", deadline="2027-03-08"))
    (path := Path("lists/D B/quarry.yml")).parent.mkdir(parents=True)
    path.write_bytes(before.encode())
    Path("lists/types.yml").write_text("- {name: Databases, sub: DB}")
    patch = run("sync", "cfp", "lists", "--no-crawl").stdout_bytes
    assert path.read_bytes() == before.encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, check=True)
    assert path.read_bytes() == before.replace("2027-03-01", "2027-03-08").encode()
    assert run("sync", "cfp", "lists", "--no-crawl").stdout == ""


@pytest.mark.parametrize(
    ("text", "mapping", "message"),
    [
        ("- link: [a\n- b: c", None, "list.yml, line 2: not YAML"),
        ("- " * 3000, None, "not YAML"),
        ("- name: x", None, "no entry with a link"),
        (f"- url: {URL}\n  prazo: x", None, "no field that holds an attribute"),
        (CCF, "link: link\nfields: {due: dedline}", "due cannot hold 'dedline'"),
        (CCF, "link: link\nfeilds: {}", "no key 'feilds'"),
        (CCF, "class: paper\nlink: link", "is for the class paper"),
    ],
    ids=range(7),
)
def test_bad_input_is_named(sync, text, mapping, message):
    Path("map.yml").write_text(mapping or "")
    assert sync(text, *["--mapping", "map.yml"] * bool(mapping), code=1) == text
    assert message in sync.result.stderr


@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.just(" "), min_size=1).map(str.strip).filter(bool))
def test_any_text_stays_one_value(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yml"
    path.write_text('- a: old  # note\n  b: "old"\n  c:\n  d: {e: old, f: 1}\n', "utf-8")
    file = ListFile.at(path)
    for record in file.records([]):
        for key in record.cells.keys() - {"f"}:
            record.cells[key].put(text)
    file.write()
    assert yaml.safe_load(path.read_text("utf-8")) == [{"a": text, "b": text, "c": text, "d": {"e": text, "f": 1}}]


def test_sync_crawls_the_links_afresh(tmp_path):
    def call(day):
        return f"""<title>QUARRY 2027</title><h1>QUARRY 2027: Workshop on Archives</h1><h2>Call for Papers</h2>
        <p>June 14-15, 2027, Lisbon, Portugal</p><h2>Important dates</h2><ul><li>Paper submission deadline: {day},
        2027, 23:59 AoE<li>Notification of acceptance: April 20, 2027</ul>"""

    days = ["March 8"]
    with Site({"/cfp": redirect("/2027/"), "/2027/": lambda _hit: call(days[-1])}) as site:
        (tmp_path / "list.yml").write_text(CCF.replace(URL, site.url("/cfp")))
        arguments = "sync", "cfp", "list.yml", "--since", "2027", "-s", "DOWNLOAD_DELAY=0"
        assert (
            "+        - deadline: '2027-03-08 23:59:59'  # firm?"
            in QuickShell(tmp_path, WEBCLASS_ENGINES="none").run(*arguments).stdout
        )
        days.append("March 15")
        assert (
            "Paper submission deadline: March 15"
            in QuickShell(tmp_path, WEBCLASS_ENGINES="none").run(*arguments).stdout
        )


ROUNDS = {
    "deadline": "2027-03-08",
    "abstract_deadline": "2027-03-01",
    "milestones": [
        step(kind, day, round=number, time="23:59", timezone="AoE")
        for kind, day, number in [
            ("submission", "2026-11-10", "1"), ("abstract", "2027-03-01", "2"), ("submission", "2027-03-08", "2")
        ]
    ],
    **{"start_date": "2027-06-14", "end_date": "2027-06-16", "city": "Faro", "country": "PT"},
}  # fmt: skip
SEC = """\
- name: QUARRY
  description: Workshop on Archives
  year: {year}
  link: https://quarry.example/{year}/
  deadline:{deadlines}
  date: {date}
  place: {place}
  tags: [SEC, SHOP]
"""


def sec(*days, year=2027, date="June 14-16", place="Faro, Portugal"):
    return SEC.format(year=year, date=date, place=place, deadlines="".join(f'\n    - "{day}"' for day in days))


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        (["%Y-11-10 23:59", "%y-03-08 23:59"], None, "1 confirmed, 0 changed"),
        (["%Y-11-10 23:59", "%y-03-01 23:59"], ["%Y-11-10 23:59", "2027-03-08 23:59"], "0 confirmed, 1 changed"),
        (["2027-03-01 23:59"], None, "0 confirmed, 0 changed, 0 added, 1 not checked"),
    ],
)
def test_a_deadline_that_lists_its_rounds(sync, before, after, counts):
    assert sync(sec(*before), **ROUNDS) == sec(*(after or before))
    assert f"Entries: {counts}" in sync.result.stderr


def test_equal_rounds_are_confirmed_whatever_else_the_timeline_holds(sync):
    timeline = """
  - {deadline: '2026-11-10 23:59:59', comment: First cycle}
  - {deadline: '2027-03-01 23:59:59', comment: Abstract submission}
  - {deadline: '2027-03-09 11:59:59', comment: Second cycle, timezone: UTC}
  - {deadline: '2027-04-20 23:59:59', comment: Posters}"""
    before = entry(timeline=timeline, timezone="AoE")
    assert sync(before, **ROUNDS) == before
    assert sync.result.stderr == "Entries: 1 confirmed, 0 changed, 0 added, 0 not checked.\n"


@pytest.mark.parametrize(("zone", "stated"), [("PST", "PDT"), ("UTC-8", "PT"), ("PT", "PST"), ("UTC-7", "PST")])
def test_summer_time_moves_no_hour(sync, zone, stated):
    before, clock = entry(deadline="'2026-09-10 23:59:59'", timezone=zone), {"deadline_time": "23:59"}
    assert sync(before, deadline="2026-09-10", deadline_timezone=stated, **clock) == before
    assert sync(before, deadline="2026-09-17", deadline_timezone=stated, **clock) == before.replace("09-10", "09-17")


def test_another_wording_of_a_city_is_no_change(sync):
    assert sync(before := entry(place="New York, USA"), city="New York City", country="US") == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "- title: QUARRY\n  rank: {ccf: B}\n  confs:\n    - year: 2026\n      id: quarry26\n"
            "      link: https://quarry.example/2026/\n      timeline:\n        - deadline: '2026-03-01 23:59:59'\n"
            "          comment: firm\n      timezone: UTC\n      date: May 4, 2026\n      place: Oslo  # at last\n",
            f"    - year: 2027\n      id: quarry27\n      link: {URL}\n      timeline:\n"
            "        - deadline: '2026-11-11 11:59:59'\n        - abstract_deadline: '2027-03-02 11:59:59'\n"
            "          deadline: '2027-03-09 11:59:59'\n      timezone: UTC\n      date: June 14-16, 2027\n"
            "      place: Faro, Portugal\n",
        ),
        (
            "- title: QUARRY\n  year: 2026\n  id: quarry26\n  link: https://quarry.example/2026/\n  deadlines:\n"
            "  - {type: paper, label: Papers, date: '2026-03-01 23:59:59', timezone: AoE}\n"
            "  - {type: rebuttal_end, label: Rebuttal, date: '2026-04-01 23:59:59', timezone: AoE}\n"
            "  date: May 4, 2026\n  city: Oslo\n  country: Norway\n  venue: Town hall\n  tags:\n  - archives\n",
            f"- title: QUARRY\n  year: 2027\n  id: quarry27\n  link: {URL}\n  deadlines:\n"
            "  - {type: paper, label: 'Submission (round 1)', date: '2026-11-10 23:59:59', timezone: AoE}\n"
            "  - {type: 'abstract', label: 'Abstract', date: '2027-03-01 23:59:59', timezone: AoE}\n"
            "  - {type: paper, label: 'Submission (round 2)', date: '2027-03-08 23:59:59', timezone: AoE}\n"
            "  date: June 14-16, 2027\n  city: Faro\n  country: Portugal\n  tags:\n  - archives\n",
        ),
        (
            sec("%y-03-01 23:59", year=2026, date="May 4", place="Oslo") + "  comment: Firm.\n",
            sec("2026-11-10 23:59", "2027-03-08 23:59"),
        ),
        (
            "acronym;url;deadline;contact;rank\nQUARRY 2026;https://quarry.example/2026/;1.3.2026;a@b.example;B\n",
            f"QUARRY 2027;{URL};8.3.2027;;B\n",
        ),
    ],
    ids=["ccf", "ai", "sec", "table"],
)
def test_the_next_edition_is_added_in_the_layout_of_the_last(sync, old, new):
    file = "list.csv" if ";" in old else "list.yml"
    assert sync(old.replace("\n", "\r\n"), file=file, **ROUNDS) == (old + new).replace("\n", "\r\n")
    assert sync(old.rstrip(), file=file, **ROUNDS) == (old + new).rstrip()
    assert f"new edition: 2027, at {URL}\n" in sync.result.stdout
    assert "“deadline: 2027-03-08”" in sync.result.stdout
    assert sync(old + new, file=file, **ROUNDS) == old + new
    assert "1 confirmed, 0 changed, 0 added" in sync.result.stderr


def test_a_namesake_of_another_series_is_not_added(sync):
    before = sec("2026-03-01 23:59", year=2026).replace("quarry.example", "stones.example")
    assert sync(before, name="Symposium on Granite Mining Machines", **ROUNDS) == before


def test_an_imported_list_does_not_confirm_itself(sync, run):
    Path("list.yml").write_text(before := entry(deadline="2027-03-01"))
    run("import", "cfp", "list.yml")
    assert sync(before, city="Faro") == before
    assert f"not checked: {URL} states no deadline" in sync.result.stderr


def edition(name, year, links=""):
    return f"""<title>{name} {year}</title><h1>{name} {year}: Workshop on {name.title()} Archives</h1>
    <h2>Call for Papers</h2><p>June 14-15, {year}, Lisbon, Portugal</p><h2>Important dates</h2><ul>
    <li>Paper submission deadline: March 8, {year}<li>Notification of acceptance: April 20, {year}</ul>{links}"""


def test_next_editions_are_found_by_address_by_link_by_the_series_page_and_by_search(tmp_path):
    with Site() as site, Site() as other, Site() as engine:
        paths = {"BASALT": "/basalt/2021/", "CHALK": "/chalk/", "FLINT": "/flint/2021/", "MARL": "/marl/"}
        moved = {name: other.url(f"/{name.lower()}/") for name in ("CHALK", "FLINT", "MARL")}
        site.pages = {path: edition(name, 2021) for name, path in paths.items()} | {
            "/basalt/2022/": edition("BASALT", 2022),
            "/chalk/": edition("CHALK", 2021, f"<a href={moved['CHALK']}>CHALK 2022</a>"),
            "/flint/": f"<title>Editions</title><a href={moved['FLINT']}>2022</a>",
        }
        other.pages = {f"/{name.lower()}/": edition(name, 2022) for name in moved}
        found = {"results": [{"url": moved["MARL"], "title": f"MARL {date.today().year}"}]}
        engine.pages = {"/search": lambda hit: json.dumps(found if "MARL" in hit.path else {"results": []})}
        rows = [
            f"{name},Workshop on {name} Archives,2021,{site.url(path)},2021-03-08\n" for name, path in paths.items()
        ]
        rows.append(f"SLATE,,2021,{site.url('/slate/')},2021-03-08\n")
        (tmp_path / "list.csv").write_text("acronym,name,year,url,deadline\n" + "".join(rows))
        settings = {"WEBCLASS_ENGINES": f"searxng={engine.url()}", "WEBCLASS_ALLOW_PRIVATE": "127.0.0.1/32"}
        shell = QuickShell(tmp_path, WEBCLASS_SEARXNG_DELAY=0, **settings)
        done = shell.run("sync", "cfp", "list.csv", "--write", "-s", "DOWNLOAD_DELAY=0")
    added = [line.split(",") for line in (tmp_path / "list.csv").read_text().splitlines() if ",2022," in line]
    assert {row[0]: row[3] for row in added} == moved | {"BASALT": site.url("/basalt/2022/")}
    assert {row[4] for row in added} == {"2022-03-08"}
    assert f"list.csv:6 not checked: {site.url('/slate/')} was not reached: HTTP 404" in done.stderr
    assert done.stderr.endswith("Entries: 4 confirmed, 0 changed, 4 added, 1 not checked.\n")


@pytest.mark.parametrize(
    ("before", "page", "after"),
    [
        ({"deadline": "2026-11-03"}, ROUNDS, {"deadline": "2026-11-10"}),
        (
            {"timeline": "[deadline: 2026-11-10]"},
            {"deadline": "2027-03-08", "milestones": ROUNDS["milestones"][2:]},
            None,
        ),
        ({"abstract_deadline": "2027-03-01", "deadline": "2027-03-08"}, {"deadline": "2027-03-01"}, None),
        ({"place": "Online"}, {"city": "Faro"}, None),
        ({"place": "Munich, Germany"}, {"city": "München"}, None),
    ],
    ids=["its own round", "another round", "another step", "no city", "a translation"],
)
def test_a_value_is_replaced_only_by_its_like(sync, before, page, after):
    assert sync(entry(**before), **page) == entry(**after or before)


def test_a_value_that_another_page_of_the_site_gives_is_kept(sync, tables):
    store(tables.database, Web(tables.ontology).part(URL + "dates", URL, acronym="QUARRY 2027", city="Oslo"))
    assert sync(before := entry(city="Oslo"), city="Faro") == before
    assert "not checked: " in sync.result.stderr


def test_a_next_edition_is_found_by_the_year_in_its_host_name(tmp_path):
    pages = {f"https://chalk{year % 100}.example/": edition("CHALK", year) for year in (2021, 2022)}
    (tmp_path / "list.csv").write_text("acronym,url,deadline\nCHALK 2021,https://chalk21.example/,2021-03-08\n")
    patch = QuickShell(tmp_path).run("sync", "cfp", "list.csv", "--archive", write_warc(tmp_path / "a.warc", pages))
    assert "+CHALK 2022,https://chalk22.example/,2022-03-08\n" in patch.stdout


def test_a_doubtful_reading_replaces_no_date(tables, run):
    page = Web(tables.ontology).call(URL, "QUARRY 2027", deadline="2027-03-08")
    claims = [replace(each, confidence=0.7) for each in page.statement.claims("cfp", 0)]
    store(tables.database, replace(page, statement=Statement.of(page.profile.id, claims)))
    Path("list.yml").write_text(entry(deadline="2027-03-01"))
    result = run("sync", "cfp", "list.yml", "--no-crawl")
    assert (result.stdout, "the page may say 2027-03-08" in result.stderr) == ("", True)

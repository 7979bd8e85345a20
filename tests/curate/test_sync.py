import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from support.catalogue import step
from support.said import Web, store
from support.web import Shell, Site, redirect
from webclass.mediator.lists.files import ListFile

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
        assert "+        - deadline: '2027-03-08 23:59:59'  # firm?" in Shell(tmp_path).run(*arguments).stdout
        days.append("March 15")
        assert "Paper submission deadline: March 15" in Shell(tmp_path).run(*arguments).stdout

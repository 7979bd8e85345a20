"""A chair looks for a committee."""

import csv
import io
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from support.catalogue import TODAY
from support.conferences import YEAR, call, home_page, person
from support.said import Web, member, store
from support.web import Site, redirect
from support.zygote import QuickShell
from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.table import result_rows
from webclass.mediator.web.access import Access
from webclass.mediator.web.app import create_app
from webclass.store import open_database

HOMES = {name: f"https://people.example/~{name.split()[0].lower()}/" for name in ("Ana Lima", "Boris Keller")}
HOMES |= {name: f"https://{name.split()[0].lower()}.example/" for name in ("Dara Novak", "Eli Marsh", "Fay Okafor")}


def named(name, affiliation=None):
    return member(name, affiliation, HOMES.get(name))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def people(request, tmp_path_factory, ontology):
    is_file = request.param == "sqlite"
    location = (
        tmp_path_factory.mktemp("people") / "a.db" if is_file else request.getfixturevalue("postgres").new_database()
    )
    web = Web(ontology)

    def event(acronym, name, year, *committee, **more):
        url = f"https://{acronym.lower()}.example/"
        return web.call(url, acronym, name=name, start_date=f"{year}-06-01", committee=list(committee), **more)

    boris, cleo = named("Boris Keller", "Northfield University"), named("Cleo Haas", "Quill Labs")
    topics = ["information retrieval", "storage", "streams", "privacy"]
    with Mediator(open_database(location, ontology)) as mediator:
        store(
            mediator.database,
            event("FINDS", "Conference on Information Retrieval", 2026, boris, cleo),
            event(
                "SEEKS", "Workshop on Information Access and Retrieval", 2008, boris, named("Gus Weber"), city="Faro"
            ),
            event("BASES", "Conference on Data", 2027, named("Hal Rossi", "Northfield University"), topics=topics),
            event("GEARS", "Conference on Robotics", 2026, named("Ivo Berg"), topics=["information", "retrieval arms"]),
            web.person(HOMES["Ana Lima"], "Ana Lima", "Quill Labs", interests=["IR"], email="ana@quill.example"),
            web.person(HOMES["Fay Okafor"], "Fay Okafor", "Porto Tech", position="professor", email="f@tech.example"),
            web.page(
                "https://press.example/1",
                "paper",
                title="Sparse Information Retrieval",
                year=2024,
                authors=[named("Dara Novak"), named("Fay Okafor")],
            ),
            web.page(
                "https://group.example/",
                "organization",
                name="Information Retrieval Group",
                parent={"name": "Northfield University"},
                members=[named("Eli Marsh")],
            ),
        )
        yield mediator


def first_names(people, query, *page_class):
    return " ".join(each["name"].split()[0] for each in people.search(query, *page_class, today=TODAY))


EVERYONE = "Ana Boris Cleo Fay Dara Eli Hal Gus"


@pytest.mark.parametrize(
    "query",
    [
        "researchers on information retrieval",
        "Who works on IR?",
        "information retrieval experts",
        "find people interested in information retrieval",
        "class:researcher about:IR",
    ],
)
def test_a_topic_reaches_people_ranked_by_how_much_and_how_lately(people, query):
    assert first_names(people, query) == EVERYONE


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("who have served on a committee", "Boris Cleo Gus Hal Ivo"),
        ("class:researcher has:committees", "Boris Cleo Gus Hal Ivo"),
        ("researchers on IR who have served on a committee", "Boris Cleo Gus Hal"),
        ("researchers on IR who have never served on a committee", "Ana Dara Eli Fay"),
        ("who is on the FINDS 2026 committee?", "Boris Cleo"),
        ("members of the FINDS program committee", "Boris Cleo"),
        ("list of authors of papers on sparse retrieval", "Dara Fay"),
        ("researchers on IR except those at Quill Labs", "Boris Dara Eli Fay Gus Hal"),
        ("PC members of SEEKS", "Boris Gus"),
        ("who served on a committee before 2020", "Boris Gus"),
        ('researchers on "information retrieval"', "Boris Cleo Dara Eli Fay Hal"),
        ("committees.city:Faro", "Boris Gus"),
        ("researchers with papers on retrieval", "Dara Fay"),
        ("professors working on IR", "Fay"),
        ("researchers on IR with an email address", "Ana Fay"),
        ("researchers on robotics or privacy", "Hal Ivo"),
        ("researchers on Faro", ""),
        ("researchers at Northfield University", "Boris Eli Hal"),
        ("researchers on IR not at Northfield", "Ana Cleo Dara Fay Gus"),
        ("researchers on IR, excluding Northfield University and Quill Labs", "Dara Fay Gus"),
        ("researchers on IR who are not colleagues of Eli Marsh", "Ana Cleo Dara Fay Gus"),
        ("researchers on IR who are not colleagues or co-authors of Ana Lima or Dara Novak", "Boris Eli Gus Hal"),
        ('researchers on IR -conflicts:"Hal Rossi,Fay Okafor" -at:Quill', "Gus"),
        ("Dara Novak's co-authors", "Dara Fay"),
        ("not co-authors of Dara Novak", "Ana Boris Cleo Eli Gus Hal Ivo"),
        ("NOT co-authors of Dara Novak", "Ana Boris Cleo Eli Gus Hal Ivo"),
        ("not a co-author of Dara Novak", "Ana Boris Cleo Eli Gus Hal Ivo"),
        ("excluding co-authors of Dara Novak", "Ana Boris Cleo Eli Gus Hal Ivo"),
    ],
)
def test_people_are_found_and_left_out_by_their_relations(people, query, expected):
    assert sorted(first_names(people, query).split()) == expected.split()
    reading = people.search(query).query.reading
    assert sorted(first_names(people, reading).split()) == expected.split()


def test_the_name_of_a_relation_may_be_part_of_a_topic(people):
    for topic in ("project management", "software projects", "committee voting"):
        assert people.search(f"researchers on {topic}").query.reading == f'class:researcher about:"{topic}"'


def test_leaving_out_somebody_unknown_does_not_pass_in_silence(people):
    with pytest.raises(UserError, match="no researcher is called 'Zed Moor'"):
        people.search("researchers who are not colleagues of Ana Lima or Zed Moor")
    assert people.search("researchers not at Northfeld").notes == ["Nothing is known to be at “Northfeld”."]


def test_the_table_has_the_reason_the_committees_and_the_home_page(people):
    reasons = {
        line.entity["name"]: line.reason for line in result_rows(people.search("researchers on IR", today=TODAY))
    }
    assert reasons["Boris Keller"] == "committees: FINDS 2026, SEEKS 2008"
    assert reasons["Dara Novak"] == "papers: Sparse Information Retrieval"
    assert reasons["Ana Lima"].startswith("interests")
    client = create_app(people, Access()).test_client()
    page = LexborHTMLParser(client.get("/search?class=researcher&q=information retrieval").text)
    boris = next(row for row in page.css("tbody tr") if "Boris" in row.text())
    assert sorted(each.text() for each in boris.css("[data-label=Committees] a")) == ["FINDS 2026", "SEEKS 2008"]
    assert boris.css_first("a.outside").attributes["href"] == HOMES["Boris Keller"]
    assert reasons["Boris Keller"] in boris.text()
    assert "export.hotcrp" in page.html and "export.hotcrp" not in client.get("/search?class=cfp").text
    answer = client.get("/api/search?q=who served on SEEKS").json
    assert answer["reasons"] == ["committees: SEEKS 2008"] * 2
    assert {each["home_page"] for each in answer["entities"]} == {HOMES["Boris Keller"], None}


def test_hotcrp_gets_those_with_an_address(people, caplog):
    people.search("researchers on IR").export(out := io.StringIO(), "hotcrp")
    assert list(csv.reader(io.StringIO(out.getvalue()))) == [
        ["name", "email", "affiliation", "roles"],
        ["Ana Lima", "ana@quill.example", "Quill Labs", "pc"],
        ["Fay Okafor", "f@tech.example", "Porto Tech", "pc"],
    ]
    assert "Left out 6 with no e-mail address" in caplog.text
    with pytest.raises(UserError, match="class researcher"):
        people.search("calls").export(io.StringIO(), "hotcrp")


def test_the_home_pages_of_a_result_are_crawled_for_addresses_and_no_other_page(tmp_path):
    shell = QuickShell(tmp_path, WEBCLASS_ALLOW_PRIVATE="127.0.0.1/32")
    with Site({"/~b/": home_page(1)}) as moved, Site({"/~a/": home_page(0), "/~c/": home_page(2)}) as homes:
        homes.pages["/~b/"] = redirect(moved.url("/~b/"), 301)
        places = {"a": "University of Porto", "b": "University of Porto", "c": "University of Bergen"}
        members = "".join(
            f"<li><a href='{homes.url(f'/~{key}/')}'>{person(n)}</a>, {places[key]}</li>" for n, key in enumerate("abc")
        )
        with Site({"/": call(more=f"<h2>Program committee</h2><ul>{members}</ul>")}) as event:
            shell.run("crawl", "cfp", "--seeds", event.url(), "-s", "DOWNLOAD_DELAY=0")
        query = f"who served on the CAAA {YEAR} committee, not at Bergen"
        found = shell.run("search", query, "--crawl", "--format", "jsonl").stdout
    assert sorted(json.loads(line)["email"] for line in found.splitlines()) == ["p0@porto.example", "p1@porto.example"]
    assert "/~c/" not in homes.paths

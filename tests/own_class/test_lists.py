"""The records of list pages, found with no wrapper."""

import json
from collections import defaultdict

import pytest

from support.pages import findings, raw
from support.understanding import own_ontology, settled, understood
from webclass.classify.verdict import Kind, Verdict
from webclass.extract.records import record_claims
from webclass.hints.location import locate
from webclass.hints.rules import hint
from webclass.sites.listings import main_listing

CALLS = [
    ("REEF", "Conference on Reef Studies", "Jun 7, 2027 - Jun 9, 2027", "Lisbon, Portugal", "Jan 15, 2027"),
    ("TIDE", "Workshop on Tidal Energy", "Jul 1, 2027 - Jul 2, 2027", "Oslo, Norway", "Feb 20, 2027"),
    ("SAND", "Symposium on Sediment Transport", "Aug 3, 2027 - Aug 5, 2027", "Kyoto, Japan", "Mar 25, 2027"),
]
LINK = "<a href='https://{0}.example/'>{0} 2027</a>"
LAYOUTS = {
    "two rows a call": (
        "<table><tr><td>Event<td>When<td>Where<td>Deadline{}</table>",
        "<tr><td rowspan=2>" + LINK + "<td colspan=3>{1}<tr><td>{2}<td>{3}<td>{4}",
    ),
    "table": (
        "<table><thead><tr><th>Conference<th>Name<th>Submission deadline<th>Dates<th>Location<tbody>{}</table>",
        "<tr><td>" + LINK + "<td>{1}<td>{4}<td>{2}<td>{3}",
    ),
    "cards": (
        "<div class=all>{}</div>",
        "<div class='card {0}'><h3>" + LINK + "</h3><p>{1}<p>{2}. {3}<div>Deadline: {4}</div>"
        "<ul><li><a href=/t/1>sea</a><li><a href=/t/2>coast</a><li><a href=/t/3>water</a></ul></div>",
    ),
    "headings": ("{}", "<h3>" + LINK + "</h3><p>{1}<br>{2}, {3}<p>Paper submission: <s>Jan 2, 2027</s> {4}</p>"),
    "items": ("<h2>Spring</h2><ul>{}</ul>", "<li>" + LINK + ": {1}, {2}, {3}. Deadline: {4}"),
}


def rows_of(html, name, ontology):
    by_record = defaultdict(list)
    for claim in record_claims(findings(html, ontology), Verdict(Kind.LIST, name)):
        assert claim.url == "https://site.example/"
        by_record[claim.record].append(claim)
    return [settled(ontology.classes[name], claims) for claims in by_record.values()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_of_calls(ontology, layout):
    frame, record = LAYOUTS[layout]
    rows = rows_of("<h1>Calls</h1>" + frame.format("".join(record.format(*call) for call in CALLS)), "cfp", ontology)
    keys = "acronym", "deadline", "start_date", "city", "url"
    assert [tuple(map(row.get, keys)) for row in rows] == [
        ("REEF", "2027-01-15", "2027-06-07", "Lisbon", "https://reef.example/"),
        ("TIDE", "2027-02-20", "2027-07-01", "Oslo", "https://tide.example/"),
        ("SAND", "2027-03-25", "2027-08-03", "Kyoto", "https://sand.example/"),
    ]
    assert rows[1]["name"] == "Workshop on Tidal Energy"


@pytest.mark.parametrize(
    "frame, is_content",
    [
        ("<h1>Lunch</h1><div class=menu>{}</div>", True),
        ("<div class='page sidebar'><h1>Lunch</h1>{}</div>", True),
        ("<h1>Lunch</h1><div class=sidebar>{}</div>", False),
        ("<h1>Lunch</h1><nav>{}</nav>", False),
    ],
)
def test_a_list_is_content_whatever_its_class_says_if_its_headings_show_it(ontology, frame, is_content):
    dishes = ["fish-soup", "bean-stew", "plum-cake"]
    cards = "".join(
        f"<div><h3><a href=/dish/{each}>{each}</a></h3><p>Our own {each}, made daily.</div>" for each in dishes
    )
    listing = main_listing(findings(frame.format(cards), ontology))
    assert (listing and listing.links) == (
        [f"https://site.example/dish/{each}" for each in dishes] if is_content else None
    )


def test_a_list_that_only_links_gives_no_rows(ontology):
    assert rows_of("".join(f"<li>{LINK.format(call[0])}: {call[1]}" for call in CALLS), "cfp", ontology) == []


@pytest.mark.parametrize(
    "record",
    [
        "<li>Ana Lima and <b>Rui Paz</b>. <a href=/{0}.pdf>{1}</a>. In Proceedings of Coasts, 2021.",
        "<div class=pub><div class=title><a href=/{0}.pdf>{1}</a></div><div>Ana Lima, Rui Paz</div>"
        "<i>Proceedings of Coasts, 2021</i></div>",
        "<li>Ana Lima, Rui Paz. {1}. Proceedings of Coasts, 2021. <a href=/{0}.pdf>see the whole text</a>",
        "<p>Ana Lima, Rui Paz, “{1}”, Proceedings of Coasts, 2021. [<a href=/{0}.pdf>pdf</a>]</p>",
    ],
)
def test_a_list_of_papers(ontology, record):
    titles = ["Sand budgets of small estuaries", "How reefs grow in the dark", "A field guide to tide gauges"]
    rows = rows_of("".join(record.format(*each) for each in enumerate(titles)), "paper", ontology)
    assert [row["title"] for row in rows] == titles
    assert [author["name"] for author in rows[2]["authors"]] == ["Ana Lima", "Rui Paz"]
    assert [rows[2][key] for key in ("year", "venue", "url")] == [
        2021,
        "Proceedings of Coasts",
        "https://site.example/2.pdf",
    ]


def test_embedded_items_are_records(tmp_path):
    ontology = own_ontology(
        tmp_path,
        """:Dish rdfs:subClassOf schema:Recipe ; wc:spider "dish" .
        :name a owl:FunctionalProperty ; rdfs:domain :Dish . :cuisine a owl:FunctionalProperty ; rdfs:domain :Dish .""",
    )
    items = [{"item": {"@type": "Recipe", "name": name, "recipeCuisine": "Thai", "url": f"/{name}"}} for name in "ab"]
    html = f"<script type=application/ld+json>{json.dumps({'@type': 'ItemList', 'itemListElement': items})}</script>"
    assert rows_of(html, "dish", ontology) == [
        {"name": name, "cuisine": "Thai", "url": f"https://site.example/{name}"} for name in "ab"
    ]


def test_an_entry_that_is_repeated_for_each_round_is_one_row(ontology):
    card = "<div class=conf><h2><a href=https://{0}.example/>Euro {0} (Oakland) 2027</a></h2>"
    card += "<p>{1}<p>Oslo, Norway<p>Deadline: {2}</div>"
    days = [("REEF", "2026-11-17"), ("REEF", "2026-06-11"), ("TIDE", "2026-09-01"), ("SAND", "2026-10-01")]
    rows = rows_of("".join(card.format(name, "Symposium on Sea Floors", day) for name, day in days), "cfp", ontology)
    assert [(row["acronym"], row["deadline"]) for row in rows[:2]] == [
        ("Euro REEF", days[0][1]),
        ("Euro TIDE", days[2][1]),
    ]
    assert (rows[0]["city"], rows[0]["country"]) == ("Oslo", "NO")
    assert [(step["round"], step["date"]) for step in rows[0]["milestones"]] == [
        ("1", "2026-06-11"),
        ("2", "2026-11-17"),
    ]


def test_deadlines_written_by_script_stay_empty_and_the_entries_lead_to_their_own_sites(ontology):
    card = """<div class=conf><div><a href=/conference?id={0}>{0} 2027</a> <a href=https://{0}.example/><img>
    </a></div><div>{2}. <a href="https://maps.example/?q={0}">{3}</a></div><div><b>Deadline:</b> <span></span></div>
    <div>Note: Mandatory abstract deadline on {4}.</div></div>"""
    rows = rows_of("".join(card.format(*call) for call in CALLS), "cfp", ontology)
    assert [(row["url"], row.get("deadline"), row["abstract_deadline"]) for row in rows[:2]] == [
        ("https://reef.example/", None, "2027-01-15"),
        ("https://tide.example/", None, "2027-02-20"),
    ]


def test_a_column_headed_like_an_attribute_holds_it(ontology):
    row = "<tr><td><a href=/cfp/{0}>{0} 2027</a><td>{1}<td>{4}<td>Jun 7, 2027"
    head = "<table><tr><th>Acronym<th>Name<th>Submission<br>Deadline<th>Start Date"
    rows = rows_of(head + "".join(row.format(*call) for call in CALLS), "cfp", ontology)
    assert (rows[0]["deadline"], rows[0]["start_date"], len(rows[0]["milestones"])) == ("2027-01-15", "2027-06-07", 1)


def test_only_the_entries_own_links_are_followed(ontology):
    row = "<li>" + LINK + ": {1}, {2}, <a href='https://maps.example/{0}'>{3}</a>. Deadline: {4}"
    page = findings("".join(row.format(*call) for call in CALLS) + "</li><p><a href=/older>Older</a>", ontology)
    verdict = Verdict(Kind.LIST, "cfp")
    hints = hint(page, locate(page.document.url, ontology), verdict, record_claims(page, verdict), {"cfp": 0})
    hosts = ("reef.example/", "tide.example/", "sand.example/", "site.example/older")
    assert {each.url for each in hints} == {f"https://{each}" for each in hosts}


def test_the_sections_of_a_call_that_looks_like_a_list_are_no_calls(ontology):
    editions = "".join(f"<li><a href=/{year}/>Workshop on Tidal Energy {year}</a>" for year in range(2000, 2027))
    photos = " ".join(f"<a href=/photo/{number}>{number}</a>" for number in range(250))
    html = f"""<title>TIDE 2027: Workshop on Tidal Energy</title><h1>TIDE 2027: 4th Workshop on Tidal Energy</h1>
    <p>July 1-2, 2027, Oslo, Norway
    <h2>Call for papers</h2><p>We invite submissions to the Workshop on Tidal Energy. Topics of interest: tides.
    <h2>Important dates</h2><p>Paper submission deadline: February 20, 2027<p>Notification: March 20, 2027
    <h2>Student grants</h2><p>Application deadline: April 2, 2027
    <h2>Earlier editions</h2><ul>{editions}</ul><p>{photos}"""
    verdict, records = understood(ontology, raw(html), "cfp")
    assert verdict.kind is Kind.LIST
    assert {number: row["deadline"] for number, row in records.items()} == {0: "2027-02-20"}

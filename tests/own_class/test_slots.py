"""Which pages a seed's list gives, and which slot each column gets from its name or from one example."""

import random

import pytest

from support.pages import findings, raw
from webclass.analysis import Analyser
from webclass.classify.teaching import Teaching
from webclass.knowledge import load_ontology
from webclass.knowledge.drafting import draft
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.learner import SiteLearner
from webclass.sites.listings import main_listing

SITE = "https://shop.example"
COLUMNS = "title teacher company city price area start_date:date deadline:date topics:list fee:money finish".split()
ITEMS = [
    {"title": "Stone Walls", "who": "Maria Santos", "firm": "Reef Ltd", "city": "Lyon", "n": 3},
    {"title": "Knots", "who": "David Chen", "firm": "Tide GmbH", "city": "Porto", "n": 14},
    {"title": "Bread at Home", "who": "Anna Berg", "firm": "Crumb", "city": "Leeds", "n": 25},
    {"title": "Night Sky", "who": "John Okafor", "firm": "Orbit Inc", "city": "Nantes", "n": 7},
    {"title": "Bees", "who": "Laura Rossi", "firm": "Hive", "city": "Bergen", "n": 9},
]
CARD = "<li><a href=/c/{n}>{title}</a> is open for booking"
TWO_ROWS = "<tr><td rowspan=2><a href=/c/{n}>{title}</a><td>{city}<tr><td>Company: {firm}"


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    path = tmp_path_factory.mktemp("classes") / "course.ttl"
    path.write_text(draft(load_ontology([]), "course", "", [], COLUMNS), encoding="utf-8")
    return load_ontology([path])


def site_of(detail, card=CARD, frame="<ul>{}</ul>", items=ITEMS):
    pages = {f"{SITE}/c/{each['n']}": f"<title>School</title><h1>{each['title']}</h1>" for each in items}
    for each in items:
        pages[f"{SITE}/c/{each['n']}"] += detail(each) if callable(detail) else detail.format(**each)
    return pages | {f"{SITE}/all": frame.format("".join(card.format(**each) for each in items))}


def learned(ontology, pages, seed="/all", examples=(), before=()):
    stored = SitePages.of(ontology, "shop.example", {url: raw(page, url) for url, page in pages.items()})
    return SiteLearner(
        ontology.classes["course"], stored, SiteInputs([SITE + seed], user_examples=list(examples), before=before)
    ).groups()


def cells(ontology, pages, column, example=None):
    """Of each item in turn: what its page says, or else its record."""
    examples = [UserExample(f"{SITE}/c/3", {column: [example]})] if example else []
    analyser = Analyser(ontology, Teaching(groups={"shop.example": learned(ontology, pages, examples=examples)}))
    listed = analyser.analyse(raw(pages[f"{SITE}/all"], f"{SITE}/all")).claims
    found = []
    for number, url in enumerate((f"{SITE}/c/{each['n']}" for each in ITEMS), 1):
        claims = analyser.analyse(raw(pages[url], url)).claims + [each for each in listed if each.record == number]
        values = [each.value for each in claims if each.attribute == column and each.confidence >= 0.5]
        found.append(values if ontology.classes["course"].attributes[column].many else next(iter(values), None))
    return found


def each_item(form):
    return [form and form.format(**each) for each in ITEMS]


@pytest.mark.parametrize(
    ("detail", "column", "form"),
    [
        ("<p><b>Dozentin:</b> {who}<br><b>Raum:</b> 4", "teacher", "{who}"),
        ("<table><tr><th>講師<td>{who}</table>", "teacher", "{who}"),
        ("<p>We start early. The class is taught by {who} and lasts a day.", "teacher", "{who}"),
        ("<p>{firm}</p><p>{who}</p>", "teacher", "{who}"),
        ("<p><i class='fa fa-building'></i> {firm}", "company", "{firm}"),
        ("<p>{firm}</p><p>{who}</p>", "company", "{firm}"),
        ("<p>{who}</p>", "company", None),
        ("<p><b>Company:</b> {firm} <b>Hue:</b> {city}", "company", "{firm}"),
        (lambda each: f"<p>{'Teacher' if each['n'] < 10 else 'Dozentin'}: {each['who']}", "teacher", "{who}"),
        ("<aside><p>Company: {firm}</aside>", "company", "{firm}"),
        ("<aside><p>Call us<p><i class='fa fa-building'></i> Shop Ltd</aside>", "company", None),
        ("<p>Ort: {n} rue de Paris, 69000 {city}", "city", "{city}"),
        ("<p>Location: {n} Oxford Road", "city", None),
        ("<p>Free delivery over 50 €</p><p><del>99 €</del> <b>{n},50 €</b>", "price", "{n},50 €"),
        ("<p>{n} €</p><div>1{n} €</div>", "price", None),
        ("<ul><li>2 Zimmer<li>{n} m²</ul>", "area", "{n} m²"),
        ("<p>Fecha de inicio del curso: {n:02}/06/2027", "start_date", "2027-06-{n:02}"),
        ("<p>Początek: {n} czerwca 2027", "start_date", "2027-06-{n:02}"),
        ("<p>Deadline: {n} June 2027", "start_date", None),
        ("<p>{n} June 2027", "deadline", None),
        (
            '<script type=application/ld+json>{{"@type":"Course","startDate":"2027-06-{n:02}"}}</script>',
            "start_date",
            "2027-06-{n:02}",
        ),
    ],
)
def test_a_column_is_placed_by_its_name_or_stays_empty(courses, detail, column, form):
    assert cells(courses, site_of(detail), column) == each_item(form)


def test_typed_and_many_valued_columns(courses):
    pages = site_of("<dl><dt>Preis<dd>{n} EUR</dl><h2>Topics</h2><ul><li>{city}<li>{firm}</ul>")
    assert [each["amount"] for each in cells(courses, pages, "fee")] == [each["n"] for each in ITEMS]
    assert cells(courses, pages, "topics") == [[each["city"], each["firm"]] for each in ITEMS]


@pytest.mark.parametrize(
    ("frame", "card"),
    [
        ("<ul>{}</ul>", "<li><h3><a href=/c/{n}>{title}</a></h3><span class=card-company>{firm}</span>"),
        ("<table>{}</table>", TWO_ROWS),
        ("{}", "<article><h3>{title}</h3><p>Company: {firm}</p><a class=cover href=/c/{n}></a></article>"),
    ],
)
def test_the_lists_record_fills_what_the_page_lacks(courses, frame, card):
    pages = site_of("<p>Welcome.", card, frame)
    assert cells(courses, pages, "company") == each_item("{firm}")
    assert learned(courses, pages)[0].listed == {f"shop.example/c/{each['n']}" for each in ITEMS}


def test_a_record_ends_before_an_unclosed_tag_that_holds_the_next(courses):
    cards = (f"<span><h3><a href=/c/{each['n']}>{each['title']}</a></h3><p>{each['firm']}</p>" for each in ITEMS)
    listing = main_listing(findings("<span><span>" + "".join(cards), courses))
    assert [each.texts("//p") for each in listing.fragments] == [[each["firm"]] for each in ITEMS]


def test_dates_in_figures_stay_out_until_something_shows_their_order(courses):
    pages = site_of(lambda each: f"<p>Start: 0{each['n'] % 5 + 1}/06/2027")
    assert cells(courses, pages, "start_date") == [None] * 5
    assert cells(courses, pages, "start_date", "2027-06-04")[1] == "2027-06-05"


@pytest.mark.parametrize(
    ("detail", "example", "form"),
    [
        ("<p>{firm} · {city} · {who}", "lyon", "{city}"),
        ("<p>Our partner since May is {firm}. Ask for {who}.", "Reef Ltd", "{firm}"),
        ("<div><div>{who}</div><div>{firm}</div></div>", "REEF LTD", "{firm}"),
    ],
)
def test_one_example_places_a_column_that_nothing_names(courses, detail, example, form):
    assert cells(courses, site_of(detail), "finish", example) == each_item(form)


def test_a_value_is_missing_where_its_label_is(courses):
    def detail(each):
        return "<ul>" + f"<li><b>Hue</b> {each['city']}" * (each["n"] != 14) + f"<li><b>By</b> {each['firm']}</ul>"

    assert cells(courses, site_of(detail), "finish", "Lyon") == ["Lyon", None, "Leeds", "Nantes", "Bergen"]


def test_a_name_is_found_under_its_label_where_it_is_no_link(courses):
    def detail(each):
        name = each["who"] if each["n"] == 14 else f"<a href=https://a.example/>{each['who']}</a>"
        return f"<h3>Teacher</h3><p>{name} June {each['n']}, 2027."

    assert cells(courses, site_of(detail), "teacher", "Maria Santos") == each_item("{who}")


def test_a_taught_slot_is_checked_against_its_type(courses):
    pages = site_of(lambda each: f"<p class=x>{'Harbour Street 5' if each['n'] == 14 else each['city']}")
    assert cells(courses, pages, "city", "Lyon") == ["Lyon", None, "Leeds", "Nantes", "Bergen"]


@pytest.mark.parametrize(
    ("frame", "card"),
    [
        (
            "<table><tr><th>Name<th>Place{}</table>",
            "<tr><td><a href=/c/{n}>{title}</a><td><a href=/in/{city}>{city}</a>",
        ),
        ("<ul>{}</ul><ul><li><a href=?page=2>Onward now</a></ul>", CARD),
        ("<table><tr><td>Menu<tr><td><table>{}</table></table>", TWO_ROWS),
        ("<div>{}</div>", "<a href=/c/{n}><span>{title}</span> <span>{city}</span></a> "),
        ("<dl>{}</dl>", "<dt>{n} June<dd><a href=/c/{n}>{title}</a>"),
        ("{}", "<h2>{title}</h2><p>With {who}. <a href=/tag/craft>craft</a> <a href=/c/{n}>More</a>"),
        (
            "<div>{}</div>",
            "<div><a href=/c/{n}><img src=a.png></a><b>{title}</b> <a href=/cart?add={n}>Book now</a></div>",
        ),
        (
            "<nav><a href=/a>About our school</a><a href=/b>Board</a></nav>{}",
            "<a class=card href=/c/{n}><p>{title}</p></a>",
        ),
    ],
)
def test_a_lists_records_lead_to_their_own_pages(courses, frame, card):
    (group,) = learned(courses, site_of("<p>Welcome.", card, frame))
    assert group.listed == {f"shop.example/c/{each['n']}" for each in ITEMS}


def test_a_home_page_leads_through_its_menu_and_not_to_its_news(courses):
    news = "".join(f"<li><a href=/news/{n}>We have something to tell you, part {n}</a>" for n in range(4))
    pages = site_of("<p>Welcome.") | {f"{SITE}/news/{n}": f"<h1>Part {n}</h1><p>{n + 1} May 2027" for n in range(4)}
    assert learned(courses, pages | {f"{SITE}/": f"<ul>{news}</ul>"}, "/") == []
    (group,) = learned(courses, pages | {f"{SITE}/": f"<nav><a href=/all>Courses</a></nav><ul>{news}</ul>"}, "/")
    assert group.patterns == {"shop.example/c/*"}


def test_an_index_of_categories_gives_the_records_below_them(courses):
    parts = {"craft": ITEMS[:3], "nature": ITEMS[3:]}
    pages = site_of("<p>Welcome.") | {f"{SITE}/all": "".join(f"<p><a href=/kind/{each}>{each}</a>" for each in parts)}
    pages |= {f"{SITE}/kind/{name}": site_of("", items=own)[f"{SITE}/all"] for name, own in parts.items()}
    (group,) = learned(courses, pages)
    assert group.listed == {f"shop.example/c/{each['n']}" for each in ITEMS}


@pytest.mark.parametrize("left", [0, 1])
def test_a_list_that_runs_empty_keeps_its_records(courses, left):
    pages = site_of("<p>Teacher: {who}")
    before = learned(courses, pages)
    (group,) = learned(courses, pages | site_of("<p>Teacher: {who}", items=ITEMS[:left]), before=before)
    assert (group.listed, group.wrappers) == (before[0].listed, before[0].wrappers)


def test_a_line_of_names_is_split_though_the_example_has_one(courses):
    pages = site_of(lambda each: f"<p class=x>{each['city']}{' and Oslo' * (each['n'] == 14)}")
    assert cells(courses, pages, "topics", "Lyon")[:2] == [["Lyon"], ["Porto", "Oslo"]]


def test_the_order_of_pages_changes_nothing(courses):
    pages = site_of("<p>{firm}</p><p>Teacher: {who}<p>{n} June 2027")
    shuffled = dict(random.Random(1).sample(sorted(pages.items()), len(pages)))
    assert learned(courses, shuffled) == learned(courses, pages) != []

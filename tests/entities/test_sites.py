import pytest

from support.pages import raw
from webclass.analysis import Analyser
from webclass.resolve.digest import digest, pointer

HOME = "https://foo.example/"
PROSE = "We invite papers on the growing of tomatoes in small gardens, on balconies and under glass. " * 3


def kinds(resolution):
    return {page["url"]: page["kind"] for page in resolution.pages()}


def test_a_site_is_one_row_with_the_values_of_all_its_pages(web, resolved):
    found = resolved(
        web.call(HOME, city="Porto"),
        web.part(HOME + "submit.html", HOME, page_limit=8),
        web.call(HOME + "cfp/", links=[HOME], topics=["Soil"], final=False),
    )
    (row,) = found.entities("cfp")
    assert (row["url"], row["city"], row["page_limit"], row["topics"]) == (HOME, "Porto", 8, ["Soil"])
    assert row["sources"] == [HOME, HOME + "cfp/", HOME + "submit.html"]
    assert found.pages()[1] == {"url": HOME + "cfp/", "kind": "auxiliary", "class": "cfp"}


def test_a_page_that_looks_like_junk_is_auxiliary_only_if_its_site_vouches_for_it(web, resolved):
    menu = [HOME, HOME + "hotels.html"]
    found = resolved(web.call(HOME, links=menu), web.page(menu[1], links=menu), web.page(HOME + "old/test.html"))
    assert kinds(found) == {HOME: "content", menu[1]: "auxiliary", HOME + "old/test.html": "junk"}


def test_editions_and_workshops_on_one_host_keep_their_own_pages(web, resolved):
    sites = {HOME: "FOO 2027", HOME + "2026/": "FOO 2026", HOME + "workshops/bar/": "BAR 2027"}
    homes = [web.call(url, acronym, links=[HOME]) for url, acronym in sites.items()]
    parts = [web.part(url + "submit.html", url, page_limit=4 + at) for at, url in enumerate(sites)]
    rows = resolved(*homes, *parts).entities("cfp")
    assert {row["acronym"]: row["page_limit"] for row in rows} == {"FOO 2027": 4, "FOO 2026": 5, "BAR 2027": 6}


def test_a_root_that_only_points_elsewhere_leaves_the_row_to_its_target(web, resolved, ontology):
    root = Analyser(ontology).analyse(raw('<meta http-equiv="refresh" content="0; url=news.html">', HOME))
    news = HOME + "news.html"
    found = resolved(digest(root, ontology), web.call(news), web.part(HOME + "submit.html", news, page_limit=8))
    assert [(row["url"], row["page_limit"]) for row in found.entities("cfp")] == [(news, 8)]
    assert kinds(found)[HOME] == "frame"


def test_members_and_papers_of_a_lab_are_not_its_auxiliary_pages(web, resolved):
    pages = [HOME + "ana.html", HOME + "rui.html", HOME + "paper.html"]
    found = resolved(
        web.page(HOME, "organization", name="Tomato Lab", links=pages),
        web.person(pages[0], "Ana Lima", links=[HOME, *pages]),
        web.person(pages[1], "Rui Lima", links=[HOME, *pages]),
        web.page(pages[2], "paper", title="On tomatoes", links=[HOME]),
    )
    assert set(kinds(found).values()) == {"content"}


def test_a_mirror_is_a_duplicate_and_no_second_row(web, resolved):
    mirror = "https://mirror.example/sites/foo/"
    found = resolved(web.call(mirror, text=PROSE + "Visits: 17"), web.call(HOME, text=PROSE + "Visits: 2931"))
    assert kinds(found) == {HOME: "content", mirror: "duplicate"}
    assert [row["url"] for row in found.entities("cfp")] == [HOME]


def test_the_same_words_for_another_year_are_no_duplicate(web, resolved):
    found = resolved(web.call(HOME + "a/", "FOO 2026", text=PROSE), web.call(HOME + "b/", "FOO 2027", text=PROSE))
    assert len(found.entities("cfp")) == 2
    assert set(kinds(found).values()) == {"content"}


def test_the_front_page_of_a_series_is_a_list(web, resolved):
    found = resolved(web.call(HOME, "FOO", links=[HOME + "2026/", HOME + "2027/"]), web.call(HOME + "2027/"))
    assert kinds(found) == {HOME: "list", HOME + "2027/": "content"}


def test_a_redirect_loop_is_harmless(web, resolved):
    found = resolved(pointer(HOME + "a", HOME + "b"), pointer(HOME + "b", HOME + "a"), web.call(HOME))
    assert len(found.entities("cfp")) == 1


MENU = (
    "<nav><a href=/>Home</a> <a href=/people/>People</a> <a href=/research/>Research</a> <a href=/life/>Life</a></nav>"
)
LAB = f"<title>Coastal Robotics Laboratory</title>{MENU}<h1>Coastal Robotics Laboratory</h1><p>Our lab does research."
LAB_IN_PORTUGUESE = """<title>Laboratório de Robótica Costeira</title><h1>Laboratório de Robótica Costeira</h1>
<p>O laboratório da Universidade de Tavira é um grupo de pesquisa em robôs submarinos."""


def lab_page(title):
    return f"<title>{title}</title>{MENU}<h1>{title}</h1><p>Our lab at the University of Tavira does research."


@pytest.mark.parametrize(
    ("pages", "rows"),
    [
        ({"": LAB_IN_PORTUGUESE, "en/": LAB}, 1),
        ({"": LAB_IN_PORTUGUESE, "index_en.html": LAB}, 1),
        ({"pt/": LAB_IN_PORTUGUESE, "en/": LAB}, 1),
        ({"": LAB, "life/": lab_page("Lab Life")}, 1),
        ({"": LAB, "news/moved/": lab_page("Our lab has moved")}, 1),
        ({"": LAB, "research/swarms/": lab_page("Swarm Group")}, 2),
        ({"": LAB, "ml/": lab_page("Machine Learning Group")}, 2),
    ],
    ids=lambda each: "+".join(each) if isinstance(each, dict) else each,
)
def test_translations_and_sections_are_not_rows_of_their_own(ontology, resolved, pages, rows):
    analysed = (Analyser(ontology).analyse(raw(html, HOME + path)) for path, html in pages.items())
    found = resolved(*(digest(page, ontology) for page in analysed))
    assert len([row for row in found.entities("organization") if row["url"]]) == rows

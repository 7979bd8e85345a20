"""Small whole sites, through the whole analyser: which pages earn a row, and whose values it has."""

import random

import pytest

from support.pages import raw
from webclass.analysis import Analyser
from webclass.resolve.digest import digest
from webclass.resolve.memory import Resolution, resolve_all
from webclass.resolve.updates import PageEvent, PageUpdate


def site(root, name, menu, footer, pages):
    """`pages` has the title and the HTML of each path, and they all wear one template."""
    links = "".join(f'<li><a href="{root}{path}">{text}</a></li>' for text, path in menu.items())
    return {
        root + path: f"""<title>{f"{title} | " * bool(title)}{name}</title>
            <header><a class="brand" href="{root}">{name}</a><nav><ul>{links}</ul></nav></header>
            <main><div class="content">{html}</div></main><footer><p>{footer}</p></footer>"""
        for path, (title, html) in pages.items()
    }


def dates(deadline, notification):
    return f"""<h2>Important Dates</h2><ul><li>Paper submission deadline: {deadline}</li>
        <li>Notification of acceptance: {notification}</li></ul>"""


KELP = "https://kelp2031.example/"
CONFERENCE = site(
    KELP,
    "KELP 2031",
    {"Home": "", "Call for Papers": "cfp/", "Committee": "committee/", "Author Guide": "authors/", "Venue": "lieu/"},
    "KELP 2031, 9th International Conference on Kelp Farming, 8–10 September 2031, Bergen, Norway",
    {
        "": ("", """<h1>9th International Conference on Kelp Farming (KELP 2031)</h1>
            <p>8–10 September 2031, Bergen, Norway</p><p>Welcome to KELP 2031. The conference brings together
            researchers from universities and industry who grow, harvest and study kelp.</p>
            <p>See <a href="workshops/spore/">SPORE workshop</a> and the <a href="posters/">posters</a>.</p>"""),
        "cfp/": ("Call for Papers", f"""<h1>Call for Papers</h1><p>We invite original research papers on kelp.
            Topics of interest include breeding and harvest.</p>{dates("3 March 2031", "9 May 2031")}"""),
        "authors/": ("Author Guide", """<h1>Author Guide</h1><p>Papers submitted to the conference must be original
            and in English. Submissions are peer reviewed, and accepted papers appear in the proceedings.</p>"""),
        "reviewers/": ("Review Guidelines", """<h1>Review Guidelines</h1><p>Each submission to the conference is
            read by three members of the program committee. Reviews are double-blind.</p>"""),
        "lieu/": ("Plan du lieu", "<h1>Plan du lieu</h1><p>La conférence a lieu à l'université de Bergen.</p>"),
        "committee/": ("Committee", """<h1>Committee</h1><h2>Program Committee</h2><ul>
            <li>Ana Lima, University of Porto</li><li>Jonas Keller, University of Bonn</li>
            <li>Wei Wang, Fudan University</li></ul>"""),
        "posters/": ("Call for Posters", """<h1>Call for Posters</h1><p>KELP 2031 invites posters on work in
            progress.</p><h2>Important Dates</h2><ul><li>Poster submission deadline: 20 June 2031</li></ul>"""),
        "workshops/spore/": ("SPORE 2031", f"""<h1>2nd International Workshop on Spore Banks (SPORE 2031)</h1>
            <p>7 September 2031, co-located with KELP 2031</p><p>The workshop invites papers on the storage of
            spores. Topics of interest include freezing.</p>{dates("2 June 2031", "1 July 2031")}
            <h2>Organizers</h2><ul><li>Rui Costa, University of Faro</li></ul>"""),
    },
)  # fmt: skip

LAB = "https://reeflab.example/"
PAPERS = {
    "Counting Fish on Reefs with Cheap Cameras": "Ana Lima, Jonas Keller, Maria Costa",
    "A Survey of Sound in Shallow Water": "Maria Costa, Ana Lima",
    "Learning to Steer Small Robots in Surf": "Jonas Keller, Wei Wang, Ana Lima",
}
MEMBERS = {"Ana Lima": "Professor", "Jonas Keller": "PhD student", "Maria Costa": "Postdoctoral researcher"}
LABORATORY = site(
    LAB,
    "Reef Robotics Lab",
    {"Home": "", "People": "people/", "Publications": "publication/", "News": "news/", "Contact": "contact/"},
    "Reef Robotics Lab, Department of Computer Science, University of Tavira",
    {
        "": ("", """<h1>Reef Robotics Lab</h1><p>The Reef Robotics Lab is a research group at the University of
            Tavira. Our lab builds robots that survey reefs. We are looking for PhD students.</p>"""),
        "people/": ("People", "<h1>People</h1><ul>" + "".join(
            f'<li><a href="{name.split()[0].lower()}/">{name}</a>, {post}</li>' for name, post in MEMBERS.items())),
        "publication/": ("Publications", "<h1>Publications</h1><ul>" + "".join(
            f'<li>{names}. <a href="p{at}/">{title}</a>.</li>' for at, (title, names) in enumerate(PAPERS.items()))),
        "news/": ("News", '<h1>News</h1><p><a href="moved/">Our lab has moved</a></p>'),
        "news/moved/": ("Our lab has moved", """<h1>Our lab has moved</h1><p>3 May 2030</p>
            <p>The research group is now on the second floor of the university's marine building.</p>"""),
        "tag/robots/": ("Robots", '<h1>Robots</h1><p><a href="/news/moved/">Our lab has moved</a></p>'),
        "contact/": ("Contact", "<h1>Contact</h1><p>Reef Robotics Lab, University of Tavira, Portugal</p>"),
    }
    | {
        f"people/{name.split()[0].lower()}/": (name, f"""<h1>{name}</h1><p>{post}</p><p>I am a {post} at the
            University of Tavira. My research interests are robots and reefs.</p>""")
        for name, post in MEMBERS.items()
    }
    | {
        f"publication/p{at}/": (title, f"""<h1>{title}</h1><p>{names}</p><p>March 2029</p>
            <p><a href="paper.pdf">PDF</a> <a href="cite.bib">Cite</a></p><p>Journal of Field Robots</p>""")
        for at, (title, names) in enumerate(PAPERS.items())
    },
)  # fmt: skip

TOMATO = "https://tomato.example/"
PROJECT = site(
    TOMATO,
    "TOMATO",
    {"Home": "", "Objectives": "objectives.html", "Consortium": "consortium.html", "Deliverables": "results.html"},
    "© TOMATO",
    {
        "": ("", "<h1>TOMATO</h1><p>Better crops under glass.</p>"),
        "objectives.html": ("Objectives", """<h1>Objectives</h1><p>The TOMATO project aims to halve the water that
            greenhouses use. This research project has received funding from Horizon Europe.</p>"""),
        "consortium.html": ("Consortium", """<h1>Consortium</h1><p>The partners of the project are the University
            of Porto, which is its coordinator, and the University of Bonn.</p>"""),
        "results.html": ("Deliverables", """<h1>Deliverables</h1><p>Each work package of the project reports on
            its research.</p><ul><li>D1.1 Requirements</li><li>D2.1 First prototype</li></ul>"""),
    },
)  # fmt: skip


@pytest.fixture(scope="module")
def digests(ontology):
    analyser = Analyser(ontology)
    pages = CONFERENCE | LABORATORY | PROJECT
    return {url: digest(analyser.analyse(raw(html, url)), ontology) for url, html in pages.items()}


def rows_with_pages(resolution, ontology):
    return {row["url"]: (name, row) for name in ontology.classes for row in resolution.entities(name) if row["url"]}


def test_a_conference_is_one_row_and_its_workshop_another(digests, ontology):
    rows = rows_with_pages(resolve_all([digests[url] for url in CONFERENCE], ontology), ontology)
    assert {url: (row["acronym"], row["start_date"], row["deadline"]) for url, (_, row) in rows.items()} == {
        KELP: ("KELP", "2031-09-08", "2031-03-03"),
        KELP + "workshops/spore/": ("SPORE", "2031-09-07", "2031-06-02"),
    }
    assert len(rows[KELP][1]["committee"]) == 3


def test_a_laboratory_gives_its_people_and_papers_and_no_other_row(digests, ontology):
    rows = rows_with_pages(resolve_all([digests[url] for url in LABORATORY], ontology), ontology)
    assert sorted((name, row.get("title") or row["name"]) for name, row in rows.values()) == [
        ("organization", "Reef Robotics Lab"),
        *(("paper", title) for title in sorted(PAPERS)),
        *(("researcher", name) for name in sorted(MEMBERS)),
    ]


def test_a_front_page_that_says_little_is_what_its_pages_say(digests, ontology):
    rows = rows_with_pages(resolve_all([digests[url] for url in PROJECT], ontology), ontology)
    assert {url: name for url, (name, _) in rows.items()} == {TOMATO: "project"}


@pytest.mark.parametrize("acronyms", [("BAR", "BAZ"), ("TOM12", "TOM13")])
def test_short_pages_of_other_events_lend_the_conference_nothing(digests, ontology, acronyms):
    workshops = {
        f"{KELP}{at}/": f"<title>{each} 2031</title><h1>{each} 2031: Workshop on Reefs and {topic}</h1>"
        + dates(f"2{at} June 2031", "1 July 2031")
        for at, (each, topic) in enumerate(zip(acronyms, ("Tides", "Storms"), strict=True))
    }
    pages = [digest(Analyser(ontology).analyse(raw(html, url)), ontology) for url, html in workshops.items()]
    rows = rows_with_pages(resolve_all([digests[KELP], *pages], ontology), ontology)
    assert {url: row["deadline"] for url, (_, row) in rows.items()} == {
        KELP: None,
        KELP + "0/": "2031-06-20",
        KELP + "1/": "2031-06-21",
    }


@pytest.mark.parametrize("url", [KELP, KELP + "workshops/spore/", LAB, LAB + "people/ana/", LAB + "publication/p0/"])
def test_a_main_page_seen_alone_is_a_row(digests, ontology, url):
    assert list(rows_with_pages(resolve_all([digests[url]], ontology), ontology)) == [url]


@pytest.mark.parametrize("seed", range(3))
def test_page_by_page_in_any_order_equals_all_at_once(digests, ontology, seed):
    resolution, at_once = Resolution(ontology), resolve_all(digests.values(), ontology)
    for each in random.Random(seed).sample(list(digests.values()), len(digests)):
        resolution.update([PageUpdate(each.profile.id, PageEvent.READ, each)])
    assert resolution.pages() == at_once.pages()
    assert rows_with_pages(resolution, ontology) == rows_with_pages(at_once, ontology)


DUNE = "https://dunes.example/"
STUDIES = {
    "marram": ("MARRAM", "We will replant forty dunes over three years and measure how much sand each keeps."),
    "slack": ("SLACK", "The aim is to learn why wet hollows dry out, together with two partner universities."),
    "drift": ("DRIFT", "Three teams will follow tagged sand from the beach to the ridge, with the aim of a new model."),
}


def laboratory_listing(heading):
    """Short pages in a flat site, of which only the heading of their list says what they are."""
    items = "".join(f'<li><a href="{path}.html">{name}</a></li>' for path, (name, _) in STUDIES.items())
    pages = {
        f"{path}.html": (name, f"<h1>{name}</h1><p>{text}<p>Funding: 2030–2033")
        for path, (name, text) in STUDIES.items()
    }
    pages["work.html"] = heading, f"<h1>{heading}</h1><ul>{items}</ul>"
    pages[""] = "", "<h1>Dune Ecology Lab</h1><p>Our research group at the University of Tavira studies dunes.</p>"
    return site(DUNE, "Dune Ecology Lab", {"Home": "", heading: "work.html"}, "University of Tavira", pages)


def digests_of(pages, ontology):
    return {url: digest(Analyser(ontology).analyse(raw(html, url)), ontology) for url, html in pages.items()}


def projects(resolution):
    return sorted(row["name"] for row in resolution.entities("project") if row["url"])


@pytest.mark.parametrize(("heading", "names"), [("Projects", ["DRIFT", "MARRAM", "SLACK"]), ("News", [])])
def test_a_list_says_what_its_pages_are_even_if_it_comes_last(ontology, heading, names):
    pages, resolution = digests_of(laboratory_listing(heading), ontology), Resolution(ontology)
    for page in sorted(pages.values(), key=lambda each: "work" in each.profile.url):
        resolution.update([PageUpdate(page.profile.id, PageEvent.READ, page)])
    assert projects(resolution) == names


def test_pages_follow_a_change_of_their_list(ontology):
    resolution = resolve_all(digests_of(laboratory_listing("Projects"), ontology).values(), ontology)
    assert projects(resolution)
    renamed = digests_of(laboratory_listing("News"), ontology)[DUNE + "work.html"]
    resolution.update([PageUpdate(renamed.profile.id, PageEvent.READ, renamed)])
    assert projects(resolution) == []


def test_an_edition_whose_folder_points_to_a_section_is_a_row(ontology):
    root = "https://brine.example/"
    menu = {"News": "2031/news.html", "Committee": "2031/committee.html"}
    news = """<h1>News</h1><p>The 4th Workshop on Brine Pools (BRINE 2031) meets on 3 June 2031 in Oslo, Norway.
        The call for papers is out.</p>"""
    committee = "<h1>Program Committee</h1><p>Ana Lima, University of Porto</p>"
    sections = {"2031/news.html": ("News", news), "2031/committee.html": ("Committee", committee)}
    pages = site(root, "BRINE Workshop", menu, "BRINE 2031", sections)
    pages[root + "2031/"] = '<meta http-equiv="refresh" content="0; url=news.html">'
    rows = rows_with_pages(resolve_all(digests_of(pages, ontology).values(), ontology), ontology)
    assert {url: row["start_date"] for url, (_, row) in rows.items()} == {root + "2031/news.html": "2031-06-03"}


def test_an_edition_that_links_to_years_below_it_is_no_list_of_editions(ontology):
    url = "https://brine.example/2031/"
    html = """<title>Brine Days</title><nav><a href="2029/">2029</a> <a href="2031/">2031</a></nav><h1>Brine Days</h1>
        <p>3–4 June 2031, Oslo, Norway</p><p>A conference on brine pools. We invite papers.</p>"""
    found = resolve_all(digests_of({url: html + dates("3 March 2031", "9 May 2031")}, ontology).values(), ontology)
    assert [row["url"] for row in found.entities("cfp")] == [url]

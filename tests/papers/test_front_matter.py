"""The values of a paper, from first pages and landing pages laid out as publishers and authors do."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.pages import raw
from support.pdfs import Text, pdf
from support.understanding import settled
from webclass.extract.claims import extract
from webclass.knowledge import load_ontology
from webclass.reading import read
from webclass.values.findings import Findings

TITLE = "Sand Budgets of Small Estuaries"
HEAD = Text(TITLE, 17, bold=True, skip=20)
SENTENCE = "We weigh the sand that tides move in and out of nine small estuaries over two winters."
ABSTRACT = [Text("Abstract", 11, bold=True, skip=15), SENTENCE, SENTENCE]
BODY = [
    Text("1 Introduction", 12, bold=True, skip=10),
    *["As was shown long ago (Berg, 1998), the tides do move most sand."] * 26,
]
PROSE = f"<p>{SENTENCE} {SENTENCE} {SENTENCE} {SENTENCE}</p>"


def values(page):
    ontology = load_ontology([])
    paper = ontology.classes["paper"]
    found = settled(paper, extract(Findings(read(page), ontology), paper))
    return found | {"names": [author["name"] for author in found.get("authors", [])]}


def small(*lines):
    return [Text(line, 7) for line in lines]


def facts(found):
    return found.get("venue"), found.get("year"), found.get("doi")


@pytest.mark.parametrize(
    "byline",
    [
        [Text("Ana Lima^1,2^, Rui Paz^a^ and Ida Berg^*^", 12), Text("^1^Tide Works, Santa Clara", 9)],
        [Text("ANA LIMA, University of Faro, Portugal", 11), Text("RUI PAZ and IDA BERG, Tide Works, USA", 11)],
        [Text("Ana Lima, Member, IEEE, Rui Paz, Senior Member, IEEE, and Ida", 11), Text("Berg", 11)],
        ["Ana Lima", Text("Rui Paz", x=240), "Tide Works", "Santa Clara, CA", "ana@tide.example", "Ida Berg"],
        [Text("Ana Lima", bold=True), Text("Rui Paz", bold=True, x=128), Text("Ida Berg", bold=True), "Santa Clara"],
        ["by", Text("Ana Lima · Rui Paz · Ida Berg", 12), Text("Supervisor:", 12), Text("Oto Kral", 12)],
        [Text("Ana Lima1[0000-0002-1825-0097], Rui Paz2, and Ida Berg1", 12)],
        [Text("Lima, Ana; Paz, Rui; Berg, Ida", 12)],
        [Text("Ana Lima, MD, PhD; Rui Paz, MSc; Ida Berg, MD", 12)],
    ],
)
def test_bylines_of_a_pdf(byline):
    found = values(pdf([HEAD, *byline, *ABSTRACT, *BODY]))
    assert (found["title"], found["names"]) == (TITLE, ["Ana Lima", "Rui Paz", "Ida Berg"])
    assert facts(found) == (None, None, None)
    assert (found["abstract"], found["pdf_url"]) == (f"{SENTENCE} {SENTENCE}", "https://site.example/paper.pdf")


@pytest.mark.parametrize(
    ("above", "below", "wanted"),
    [
        (
            ["Coast Res (2019) 41:100–112", "https://doi.org/10.5555/CR-019-7"],
            ["Received: 3 May 2017 / Accepted: 2 June 2018", "© Shore Press 2018"],
            ("Coast Res", 2019, "10.5555/cr-019-7"),
        ),
        (["Published as a conference paper at ICCS 2021"], [], ("ICCS", 2021, None)),
        (["JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015"], [], (None, None, None)),
        (["Shore Science, Vol. 7, No. 2, March 2004, pp. 1–9"], [], ("Shore Science", 2004, None)),
        (
            [],
            ["SAND ’19, June 3–5, 2019, Faro, Portugal", "© 2019 Copyright held by the authors.", "DOI: 10.5555/33.44"],
            ("SAND", 2019, "10.5555/33.44"),
        ),
        (
            [],
            ["Conference’17, July 2017, Washington, DC, USA", "https://doi.org/10.1145/nnnnnnn.nnnnnnn"],
            (None, None, None),
        ),
        (
            [],
            ["Proceedings of the 12th Workshop on Measuring Coasts and", "Rivers, pages 4–9, Faro, May 2016."],
            ("Proceedings of the 12th Workshop on Measuring Coasts and Rivers", 2016, None),
        ),
        (
            [],
            ["31st Conference on Coastal Systems (CoS 2017), Faro, Portugal."],
            ("31st Conference on Coastal Systems", 2017, None),
        ),
        ([], ["O. Kral et al. (Eds.): SAND 2008, LNCS 5123, pp. 1–9, 2008."], ("SAND", 2008, None)),
        ([], ["Shores 2020, 12, 345; doi:10.5555/sh12010345"], ("Shores", 2020, "10.5555/sh12010345")),
        ([], ["Preprint submitted to Journal of Shores", "March 3, 2022"], (None, 2022, None)),
        (
            [],
            ["Our data is at https://doi.org/10.5555/data.1", "Supported by grant 2011 of the Tide Fund"],
            (None, None, None),
        ),
    ],
)
def test_margins_and_small_print_of_a_pdf(above, below, wanted):
    found = values(pdf([*small(*above), HEAD, Text("Ana Lima", 12), *ABSTRACT, *BODY, *small(*below)]))
    assert (found["title"], facts(found)) == (TITLE, wanted)


def test_a_thesis_title_page():
    page = [
        Text("UNIVERSITY OF FARO", 20),
        Text("Faculty of Marine Science", 14),
        Text("Ana Lima", 14, skip=60),
        Text(TITLE, 18, skip=40),
        Text("Doctoral Thesis", 14, skip=40),
        Text("Supervisor: Prof. Oto Kral", 12, skip=40),
        Text("Faro, 2014", 12, skip=90),
    ]
    found = values(pdf(page, [*ABSTRACT, *BODY]))
    assert (found["title"], found["names"], found["year"]) == (TITLE, ["Ana Lima"], 2014)


def test_affiliations_follow_their_marks_and_keywords_their_label():
    byline = [Text("Ana Lima^2^, Rui Paz^1^", 12), "^1^Dept. of Physics, University of Faro, Portugal", "^2^Tide Works"]
    found = values(pdf([HEAD, *byline, *ABSTRACT, "Keywords: tides; sand transport", *BODY]))
    assert [author["affiliation"] for author in found["authors"]] == ["Tide Works", "University of Faro"]
    assert found["keywords"] == ["tides", "sand transport"]


def tags(**given):
    return "".join(f'<meta name="citation_{name}" content="{each}">' for name, all_ in given.items() for each in all_)


def test_citation_tags():
    head = tags(title=[TITLE], author=["Lima, Ana", "de la Paz, Rui"], date=["05/01/2016"], journal_title=["Shores"])
    head += tags(doi=["doi:10.5555/SH.1"], pdf_url=["/1.pdf"])
    found = values(raw(f"{head}<h1>Shores</h1><h2>{TITLE}</h2>{PROSE}"))
    assert (found["title"], found["names"]) == (TITLE, ["Ana Lima", "Rui de la Paz"])
    assert (facts(found), found["pdf_url"]) == (("Shores", 2016, "10.5555/sh.1"), "https://site.example/1.pdf")


def project_page(bibtex_title, head=""):
    return raw(
        f"<title>SandNet</title>{head}<h1>SandNet:<br>{TITLE}</h1><div class=authors><a href='https://ana.example/'>"
        "Ana Lima</a><sup>1</sup> <span>Rui Paz</span> <span>Ida Berg</span></div><div class=authors>"
        f"<sup>1</sup>Tide Works</div><p>CoastConf 2024 (Oral)<p><a href=a.pdf>Paper</a><h2>Abstract</h2>{PROSE}"
        f"<h2>BibTeX</h2><pre>@inproceedings{{k,\n title={{{bibtex_title}}},\n author={{Lima, Ana and others}},\n"
        "booktitle={Conference on Coasts},\n year={2023}\n}</pre><footer>© 2026</footer>"
    )


def test_a_project_page_with_its_bibtex():
    found = values(project_page(f"{{SandNet}}: {TITLE}"))
    assert (found["title"], found["names"]) == (f"SandNet: {TITLE}", ["Ana Lima", "Rui Paz", "Ida Berg"])
    assert facts(found) == ("Conference on Coasts", 2023, None)
    assert found["authors"][0] == {"name": "Ana Lima", "url": "https://ana.example/", "affiliation": "Tide Works"}


def test_the_leftovers_of_a_copied_template_are_ignored():
    head = tags(title=["Clouds in Motion"], author=["Oto Kral"], publication_date=["2019"])
    found = values(project_page("Clouds in Motion", head))
    assert (found["title"], found["names"]) == (f"SandNet: {TITLE}", ["Ana Lima", "Rui Paz", "Ida Berg"])
    assert (facts(found), found["pdf_url"]) == (("CoastConf", 2024, None), "https://site.example/a.pdf")


@pytest.mark.parametrize(
    "lines",
    [
        f"<p>Ana Lima, Rui Paz</p><p>Published in <i>Shore Letters</i>, 2021</p>{PROSE}",
        f"<div>Ana Lima, Rui Paz</div><div>May 2021</div>{PROSE}<div>Publication</div><div>In Shore Letters",
        "<table><tr><td>Authors:<td>Lima, Ana; Paz, Rui<tr><td>Journal:<td>Shore Letters<tr><td>Year:<td>2021</table>",
        f"<p>Published in Shore Letters, 2021</p>{PROSE}<p>Recommended citation: Ana Lima, Rui Paz. (2021). "
        f'"{TITLE}." <i>Shore Letters</i>. 1(1).',
    ],
)
def test_a_publication_page_of_a_personal_site(lines):
    found = values(raw(f"<title>{TITLE} | Ana Lima</title><h1>Ana Lima</h1><h2>{TITLE}</h2>{lines}"))
    assert (found["title"], found["names"]) == (TITLE, ["Ana Lima", "Rui Paz"])
    assert facts(found) == ("Shore Letters", 2021, None)


PIECES = [
    "<h1>",
    "<p>",
    "<sup>",
    "Ana Lima",
    ", ",
    " and ",
    "by ",
    "Abstract",
    "Keywords:",
    "Journal of ",
    "2020",
    "(",
    "1",
]
PIECES += ["@misc{k,title={", "}", "10.5555/", "Published in", tags(title=["Ana"], author=[",", "a, b"]), " ", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_page_gives_well_formed_values(pieces):
    found = values(raw(f"<h1>{TITLE}</h1><p>Rui Paz, {''.join(pieces)}"))
    assert [text for text in (found.get("title", TITLE), *found["names"]) if not text.strip(" ,")] == []

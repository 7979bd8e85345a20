"""Authors, titles and DOIs as citation records and publishers' addresses spell them."""

import io
from html import escape

import pytest

from support.pages import raw
from support.said import Web, store
from support.understanding import settled
from webclass.extract.claims import extract
from webclass.mediator import exports
from webclass.reading import read
from webclass.store import open_database
from webclass.store.entities.entities import iter_entities
from webclass.values.findings import Findings

TITLE = "Sand Budgets of Small Estuaries"


def paper(ontology, head="", body="", title=TITLE):
    html = f'<meta name="citation_title" content="{escape(title)}">{head}<h1>{TITLE}</h1>{body}'
    page_class = ontology.classes["paper"]
    return settled(page_class, extract(Findings(read(raw(html)), ontology), page_class))


def tagged(*authors):
    return "".join(f'<meta name="citation_author" content="{escape(each)}">' for each in authors)


def parts(found):
    return [(each["name"], each.get("family"), each.get("given")) for each in found["authors"]]


@pytest.mark.parametrize(
    ("stated", "name", "family", "given"),
    [
        ("Ruiz Soler, Ana Belén", "Ana Belén Ruiz Soler", "Ruiz Soler", "Ana Belén"),
        ("MCKAY, IAN", "Ian McKay", "McKay", "Ian"),
        ("VAN DER BERG, LI", "Li van der Berg", "van der Berg", "Li"),
        ("Berg, Eve van der", "Eve van der Berg", "van der Berg", "Eve"),
        ("Ott, Jr., Max", "Max Ott Jr.", "Ott", "Max"),
        ("Ott III, Max", "Max Ott III", "Ott", "Max"),
        ("Ott, Max, Sr", "Max Ott Sr.", "Ott", "Max"),
        ("Lima Filho, Rui", "Rui Lima Filho", "Lima Filho", "Rui"),
        ("Ott, Max, 1901-1977", "Max Ott", "Ott", "Max"),
        ("Ott, Max (1950-)", "Max Ott", "Ott", "Max"),
        ("Ott, Max, Ph.D.", "Max Ott", "Ott", "Max"),
        ("Ott, M.S.", "M.S. Ott", "Ott", "M.S."),
        ("Ott, MD", "MD Ott", "Ott", "MD"),
        ("Ott AE", "AE Ott", "Ott", "AE"),
        ("Bank, Uta", "Uta Bank", "Bank", "Uta"),
        ("王, 小明", "王小明", "王", "小明"),
        ("LI, XU", "Xu Li", "Li", "Xu"),
        ("Goikoa Larra, Itziar Nekane", "Itziar Nekane Goikoa Larra", "Goikoa Larra", "Itziar Nekane"),
        ("Max Ott, Jr.", "Max Ott Jr.", None, None),
        ("Max Ott", "Max Ott", None, None),
    ],
)
@pytest.mark.parametrize("others", [[], ["Chen, Bo"]])
def test_one_tag_is_one_person(ontology, stated, name, family, given, others):
    found = parts(paper(ontology, tagged(stated, *others)))
    assert (found[0], len(found)) == ((name, family, given), 1 + len(others))


@pytest.mark.parametrize(
    "body",
    [
        "SANDS Collaboration",
        "The DUNE Study Group",
        "Centers for Tide Control and Prevention",
        "Food and Water Organization",
        "Ministry of Land, Sea and Air",
        "Lumora, Inc.",
        "SANDS",
    ],
)
def test_a_body_is_one_author_as_spelled(ontology, body):
    assert parts(paper(ontology, tagged(body))) == [(body, body, None)]


@pytest.mark.parametrize(
    "stated",
    [
        "Ana Lima, Bo Chen, Eve Roy",
        "Ana Lima, Bo Chen, and Eve Roy",
        "Ana Lima, Bo Chen and Eve Roy",
        "Lima, Ana; Chen, Bo; Roy, Eve",
        "Lima, Ana and Chen, Bo and Roy, Eve and others",
    ],
)
def test_one_tag_may_hold_the_whole_list(ontology, stated):
    assert [each["name"] for each in paper(ontology, tagged(stated))["authors"]] == ["Ana Lima", "Bo Chen", "Eve Roy"]


@pytest.mark.parametrize(
    ("shown", "names"),
    [
        ("Itziar Nekane Goikoa Larra", ["Itziar Nekane Goikoa Larra"]),
        ("Goikoa Larra, Itziar Nekane", ["Goikoa Larra", "Itziar Nekane"]),
    ],
)
def test_the_page_says_whether_two_halves_are_one_person(ontology, shown, names):
    found = paper(ontology, tagged("Goikoa Larra, Itziar Nekane"), f"<p>{shown}")
    assert [each["name"] for each in found["authors"]] == names


def test_a_tag_for_all_the_authors_holds_two_people(ontology):
    found = paper(ontology, '<meta name="citation_authors" content="Itziar Goikoa, Ana Lima">')
    assert [each["name"] for each in found["authors"]] == ["Itziar Goikoa", "Ana Lima"]


def test_bibtex_and_schema_org_mark_bodies_and_parts(ontology):
    entry = f"<pre>@misc{{k, title = {{{TITLE}}}, author = {{{{Salt and Pepper}} and van Roy, {{\\'E}}ve}}}}</pre>"
    item = f"""<script type="application/ld+json">{{"@type": "ScholarlyArticle", "name": "{TITLE}", "author": [
        {{"@type": "Organization", "name": "Salt and Pepper"}}, {{"givenName": "Éve", "familyName": "van Roy"}}]}}
        </script>"""
    expected = [("Salt and Pepper", "Salt and Pepper", None), ("Éve van Roy", "van Roy", "Éve")]
    assert parts(paper(ontology, body=entry)) == parts(paper(ontology, item)) == expected


def test_a_byline_keeps_generations_and_collaborations(ontology):
    found = paper(ontology, body="<p>Max Ott, Jr., IAN MCKAY and The SANDS Collaboration")
    assert [each["name"] for each in found["authors"]] == ["Max Ott Jr.", "Ian McKay", "The SANDS Collaboration"]


def test_a_company_under_a_name_is_its_affiliation(ontology):
    found = paper(ontology, body="<p>Ana Lima<br>Acme<p>Bo Chen<br>Lund University")
    assert [each["affiliation"] for each in found["authors"]] == ["Acme", "Lund University"]


@pytest.mark.parametrize(
    "title", [r"\textit{Sand} Budgets of {Small} Estuaries", r"{\bf Sand} Budgets of Small Estuaries"]
)
def test_tex_in_a_records_title_is_set(ontology, title):
    assert paper(ontology, title=title)["title"] == TITLE


@pytest.mark.parametrize(
    ("address", "doi"),
    [
        ("doi.org/10.5555/a%3C7%3E;2-x", "10.5555/a<7>;2-x"),
        ("doi.org/10.5555%2Fest.7?via=mail#top", "10.5555/est.7"),
        ("press.test/doi/10.5555/est.7/full", "10.5555/est.7"),
        ("press.test/doi/abs/10.5555/est/7/", "10.5555/est/7"),
        ("press.test/article/10.5555/est.7/meta", "10.5555/est.7"),
        ("press.test/article?id=10.5555/est.7&type=print", "10.5555/est.7"),
        ("press.test/content/10.5555/2031.01.7v2.full.pdf", "10.5555/2031.01.7"),
    ],
)
def test_a_doi_ends_where_the_address_goes_on(ontology, address, doi):
    assert paper(ontology, body=f'<p>Ana Lima<p><a href="https://{address}">https://{address}</a>')["doi"] == doi


def test_bibtex_export_parts_names_and_braces_bodies(ontology, tmp_path):
    authors = [
        {"name": "Ana Ruiz Soler", "family": "Ruiz Soler", "given": "Ana"},
        {"name": "Max Ott Jr.", "family": "Ott", "given": "Max"},
        {"name": "Eve van Roy III"},
        {"name": "Bo Chen"},
        {"name": "SANDS Collaboration", "family": "SANDS Collaboration"},
    ]
    out = io.StringIO()
    with open_database(tmp_path / "papers.db", ontology) as database:
        store(database, Web(ontology).page("https://a.test/", "paper", title=TITLE, authors=authors))
        subject = exports.ExportInfo("paper", ontology.classes["paper"], database)
        exports.write("bibtex", iter_entities(database, "paper"), out, subject)
    expected = "Ruiz Soler, Ana and Ott, Jr., Max and van Roy, III, Eve and Bo Chen and {SANDS Collaboration}"
    assert f"author = {{{expected}}}," in out.getvalue()
    assert out.getvalue().startswith("@misc{soler-")

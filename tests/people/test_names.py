import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.pages import PREFIXES, findings
from support.people import value_of
from webclass.knowledge import load_ontology
from webclass.values.names import names_of
from webclass.values.sources import candidates_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. SILVA, Ana*", "Ana Silva"),
        ("Prof. Dr.-Ing. Hans Müller, Ph.D.", "Hans Müller"),
        ("Dr. rer. nat. Uta Stein", "Uta Stein"),
        ("Phil McKay", "Phil McKay"),
        ("Dominique O'Hara", "Dominique O'Hara"),
        ("Ludwig van der Berg²", "Ludwig van der Berg"),
        ("Wen (Wendy) Tu", "Wen Tu"),
        ("J.-P. Roux", "J.-P. Roux"),
        ("Иван Петров", "Иван Петров"),
        ("田中 花子", "田中 花子"),
        ("Margo 'Mags' Ott", "Margo Ott"),
        ("Eve van 't Veld", "Eve van 't Veld"),
        ("Max Ott, jr", "Max Ott Jr."),
        ("Ott, Max, III", "Max Ott III"),
        ("Rui Neto", "Rui Neto"),
        ("IAN MCKAY", "Ian McKay"),
        ("Machine Learning", None),
        ("Lund University", None),
        ("TU Wien", None),
        ("研究方向", None),
        ("Ana", None),
    ],
)
def test_person(ontology, text, expected):
    assert names_of(ontology).person(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A. Lima1, Bo Chen* and Eve Roy", ["A. Lima", "Bo Chen", "Eve Roy"]),
        ("Lima, A., Chen, B. J. and Roy, E.", ["A. Lima", "B. J. Chen", "E. Roy"]),
        ("Lima, Ana and van Roy, Eve", ["Ana Lima", "Eve van Roy"]),
        ("Luis Mora y Vega", ["Luis Mora y Vega"]),
        ("Max Ott, Jr., Bo Chen", ["Max Ott Jr.", "Bo Chen"]),
    ],
)
def test_split(ontology, text, expected):
    assert names_of(ontology).split(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("José A. da Silva", "J. Silva"),
        ("SILVA, Jose", "José Silva"),
        ("Omar Al Masri", "Omar Almasri"),
        ("Omar Al-Masri", "Omar al Masri"),
        ("Eve van der Berg", "Eve Vanderberg"),
        ("Ana Ruiz Soler", "Ana Belén Ruiz Soler"),
        ("Ana Ruiz Soler", "Ana Ruiz-Soler"),
        ("Ana Ruiz Soler", "Ana Ruiz"),
        ("Ana Belén Ruiz Soler", "Ana Ruiz-Soler"),
        ("Jürgen Weiß", "Juergen Weiss"),
        ("Søren Hågen", "Soeren Haagen"),
        ("Max Ott Jr.", "Max Ott"),
        ("Rui Lima Júnior", "Rui Lima Jr."),
        ("Ron Ott", "Ronald Ott"),
        ("Chris Ott", "Christopher Ott"),
        ("Tessaro Paolo", "Paolo Tessaro"),
        ("Wang Xiao-Ming", "Xiaoming Wang"),
        ("Xiao Ming Wang", "Xiaoming Wang"),
        ("Nora O'Hara", "Nora O’Hara"),
    ],
)
def test_spellings_of_one_name_share_a_key(ontology, one, other):
    names = names_of(ontology)
    assert names.same(one, other)
    assert set(names.keys(one)) & set(names.keys(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("José Silva", "Joana Silva"),
        ("José A. Silva", "José B. Silva"),
        ("Ana Ruiz Soler", "Ana Ruiz Vega"),
        ("Max Ott Jr.", "Max Ott Sr."),
        ("Xiao Wang", "Xiaoming Wang"),
        ("Ming Wang", "Mingzhe Wang"),
        ("Daniel Ott", "Daniela Ott"),
        ("Xue Li", "Xu Li"),
        ("Yu Wang", "Yue Wang"),
    ],
)
def test_other_names_differ(ontology, one, other):
    assert not names_of(ontology).same(one, other)


PIECES = (
    "Ana|Lima|Dr.|van|,| | |(|)|:|@| at |.|王|´|<li>|<h2>|<td>|<b>|University| of |Members|Chair| and |I am a |"
    "professor|©|-|Lab|funded by"
).split("|")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_candidates_inside_the_page(text):
    ontology = load_ontology([])
    page = findings(f"<title>{text}</title><h1>People</h1><p>{text}", ontology)
    assert all(name.strip() for name in names_of(ontology).split(text))
    for class_name in ("researcher", "organization", "project"):
        for attribute in ontology.classes[class_name].attributes.values():
            for candidate in candidates_of(page, attribute):
                assert -1 <= candidate.start <= candidate.end <= len(page.document.text)
                assert 0 <= candidate.score <= 1


@pytest.mark.parametrize(
    "html",
    [
        '<p>Employer: <a href="//acme.test">Acme Tools</a>, since 1990',
        '<table><tr><td>Employer<td><a href="//acme.test">Acme Tools</a></table>',
        '<h2>About the company</h2><p><a href="//acme.test">Acme Tools</a> makes hammers.',
    ],
)
def test_a_users_own_class_mentions_another(tmp_path, html):
    (tmp_path / "job.ttl").write_text(f"""{PREFIXES}
        :Job a rdfs:Class ; wc:spider "job" .
        :employer a owl:FunctionalProperty ; rdfs:domain :Job ; rdfs:range <urn:webclass:organization#Organization> ;
            wc:cue "employer" ; wc:under "about the company" .""")
    found = value_of(load_ontology([tmp_path]), "job", "employer", html)
    assert found == {"name": "Acme Tools", "url": "https://acme.test/"}

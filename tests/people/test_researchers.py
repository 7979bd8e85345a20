import pytest

from support.people import name_of, value_of


@pytest.mark.parametrize(
    "name",
    [
        "Friedrich-Alexander-Universität Erlangen-Nürnberg",
        "University of St. Gallen",
        "Washington University in St. Louis",
        "Universidade Federal do Rio Grande do Sul",
        "University College London",
        "Lawrence Berkeley National Laboratory",
        "Broad Institute of MIT",
    ],
)
def test_the_whole_name_of_an_institution(ontology, name):
    html = f"<h1>Mia Roth</h1><p>I am a researcher in the Vision Lab at the {name} and like to swim."
    assert name_of(ontology, "researcher", "affiliation", html) == name


def test_a_short_name_yields_to_the_full_one(ontology):
    html = "<h1>Mia Roth</h1><p>I am a postdoc at CMU.<footer>Carnegie Mellon University</footer>"
    assert name_of(ontology, "researcher", "affiliation", html) == "Carnegie Mellon University"


def test_the_affiliation_keeps_its_link(ontology):
    html = '<h1>Mia Roth</h1><p>I am a postdoc at <a href="//t.test">Lund University</a>.'
    affiliation = value_of(ontology, "researcher", "affiliation", html)
    assert affiliation["url"] == "https://t.test/"


@pytest.mark.parametrize(
    "written",
    [
        "ana.lima@cs.uni.edu.",
        "ana.lima (at) cs.uni.edu",
        "ana.lima[AT]cs[DOT]uni[DOT]edu",
        "ana dot lima at cs dot uni dot edu",
        "ana.lima -at- cs.uni.edu",
        "ana.lima_at_cs.uni.edu",
        "ana.lima @ cs.uni.edu",
        "ana.lima &lt;at&gt; cs.uni.edu",
        "ana.lima 'at' cs.uni.edu",
        "{first}.{last}@cs.uni.edu",
        "[firstname].[lastname] at cs.uni.edu",
        "ana.lima#cs.uni.edu",
        "ana.lima (at mark) cs.uni.edu",
        "<a href='mailto:ana.lima[at]cs.uni.edu'>write</a>",
        "Ana.Lima@CS.Uni.edu",
    ],
)
def test_written_out_addresses(ontology, written):
    html = f"<h1>Ana Lima</h1><p>Email: {written}<p>Room 4"
    assert value_of(ontology, "researcher", "email", html) == "ana.lima@cs.uni.edu"


@pytest.mark.parametrize(
    ("link", "expected"),
    [("0000-0001-2345-6789", "0000-0001-2345-6789"), ("0000-0001-2345-6780", None), ("0000-0002-1825-0097", None)],
    ids=["valid", "wrong check digit", "the registry's sample"],
)
def test_orcid(ontology, link, expected):
    html = f'<h1>Ana Lima</h1><a href="https://orcid.org/{link}">ORCID</a>'
    assert value_of(ontology, "researcher", "orcid", html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Interests</h2><ul><li>type theory<li>compilers: mostly old ones<li>proof search</ul><h2>Talks</h2><li>One",
        "<p>My research interests include type theory, compilers and proof search. I also cook.",
        "<p>I am interested in type theory, compilers, and proof search, with a focus on speed.",
        "<p><b>Research interests:</b> type theory; compilers; proof search",
    ],
)
def test_interests(ontology, html):
    assert value_of(ontology, "researcher", "interests", html) == ["type theory", "compilers", "proof search"]

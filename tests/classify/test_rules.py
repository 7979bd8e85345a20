"""A user's class, with rules and no examples."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.pages import PREFIXES, findings
from webclass.classify.classifier import Classifier
from webclass.knowledge import OntologyError, load_ontology

BOAT = ':Boat a rdfs:Class ; wc:spider "boat" '


@pytest.fixture
def judge(tmp_path):
    def judge(turtle, html, url="https://site.example/x"):
        (tmp_path / "own.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
        ontology = load_ontology([tmp_path])
        classifier, found = Classifier(ontology), findings(html, ontology, url)
        verdict = classifier.categorise(found)
        classifier.classify(found, verdict)
        return verdict, [each for each in classifier.grounds(found) if each.conclusion == "boat"], found

    return judge


def test_certainties_combine_for_and_against(judge):
    rules = """; wc:evidence [ wc:says "hull" ; wc:certainty 0.4 ], [ wc:says "keel" ; wc:certainty 0.5 ],
        [ wc:says "toy" ; wc:certainty -0.5 ] ."""
    assert judge(BOAT + rules, "<p>A hull.")[0].kind == "junk"
    verdict, grounds, found = judge(BOAT + rules, "<p>A hull and a KEEL.")
    assert (verdict.kind, verdict.page_class, verdict.subclass) == ("content", "boat", "Boat")
    assert [each.wording for each in grounds] == ['says "keel"', 'says "hull"']
    assert Classifier(found.ontology).profile(found).certainty("boat") == pytest.approx(0.7)
    assert judge(BOAT + rules, "<p>A toy hull and keel.")[0].kind == "junk"


FILLER = "<p>" + "Water is wet. " * 60 + "</p>"
CONDITIONS = [
    ('wc:says "sloop" ; wc:in wc:Title', "<title>A sloop</title>", "<title>A</title><p>sloop"),
    ('wc:says "sloop" ; wc:in wc:Heading', f"{FILLER}<h3>Sloop</h3>", f"{FILLER}<p>Sloop"),
    ('wc:says "sloop" ; wc:in wc:Opening', f"<p>Sloop</p>{FILLER}", f"{FILLER}<p>Sloop"),
    ('wc:says "sloop" ; wc:in wc:Menu', '<p><a href="/a">Sloop</a>', "<p>Sloop"),
    ('wc:says "sloop"', "<p>Sloop", "<nav>Sloop</nav><footer>Sloop</footer>"),
    ('wc:says "hull", "keel", "kéel" ; wc:different 2', "<p>hull keel", "<p>keel keel"),
    ('wc:says "hull" ; wc:times 2', "<p>hull, hull", "<p>hull"),
    ('wc:says "hull" ; wc:with [ wc:says "keel" ]', "<p>hull keel", "<p>hull"),
    ('wc:says "hull" ; wc:unless [ wc:says "toy" ]', "<p>hull", "<p>toy hull"),
    ('wc:textMatches "[0-9]+ ft"', "<p>32 ft", "<p>many ft"),
    ('wc:linksTo "registry.example"', '<a href="https://registry.example/1">1</a>', "<p>registry.example"),
    ('wc:hasMeta "og:type=boat"', '<meta property="og:type" content="Boat">', '<meta property="og:type" content="x">'),
    ("wc:measure wc:TextLength ; wc:atLeast 500", FILLER, "<p>Short."),
    ('wc:has :berths ; wc:valueMatches "^4$"', "<p>Berths: 4", "<p>Berths: 5"),
    ("wc:has :berths", "<p>Berths: 4", "<p>Berths are comfortable."),
]


@pytest.mark.parametrize(("condition", "holds", "fails"), CONDITIONS)
def test_a_condition(judge, condition, holds, fails):
    turtle = f"""{BOAT}; wc:evidence [ {condition} ; wc:certainty 0.8 ] .
        :berths a owl:FunctionalProperty ; rdfs:domain :Boat ; rdfs:range xsd:integer ; wc:cue "berths" ."""
    assert [judge(turtle, html)[0].page_class for html in (holds, fails)] == ["boat", None]


def test_a_path_pattern_never_sees_the_host(judge):
    turtle = BOAT + '; wc:evidence [ wc:pathMatches "boats" ; wc:certainty 0.8 ] .'
    assert judge(turtle, "<p>Hi", "https://site.example/Boats/1")[0].page_class == "boat"
    assert judge(turtle, "<p>Hi", "https://boats.example/1")[0].page_class is None


def test_a_schema_parent_needs_no_rule_and_a_dated_address_makes_no_message(judge):
    html = '<script type="application/ld+json">{"@type": ["Thing", "Vehicle"], "name": "Tern"}</script><p>Tern'
    verdict, *_ = judge(BOAT + "; rdfs:subClassOf schema:Vehicle .", html, "https://site.example/blog/2031/04/tern")
    assert (verdict.kind, verdict.page_class) == ("content", "boat")


def test_evidence_is_inherited_from_several_parents_and_chooses_the_subclass(judge):
    turtle = f"""{BOAT}; rdfs:subClassOf :Floating, :ForSale .
        :Floating a rdfs:Class ; wc:evidence [ wc:says "hull" ; wc:certainty 0.4 ] .
        :ForSale a rdfs:Class ; wc:evidence [ wc:says "price" ; wc:certainty 0.4 ] .
        :Sailing rdfs:subClassOf :Boat ; wc:evidence [ wc:says "mast" ; wc:certainty 0.7 ] .
        :Ketch rdfs:subClassOf :Sailing ; wc:evidence [ wc:says "mizzen" ; wc:certainty 0.7 ] ."""
    texts = ("hull price", "hull price mast", "hull price mast mizzen", "mast mizzen")
    assert [judge(turtle, f"<p>{text}")[0].subclass for text in texts] == ["Boat", "Sailing", "Ketch", None]


def test_lists_and_auxiliary_pages(judge):
    turtle = f"""{BOAT}; wc:evidence [ wc:says "hull" ; wc:certainty 0.8 ] ;
        wc:auxiliary [ wc:says "photos" ; wc:in wc:FileName ; wc:certainty 0.8 ] ;
        wc:listing [ wc:says "all boats" ; wc:certainty 0.8 ] ."""
    assert judge(turtle, "<p>hull", "https://site.example/tern/morePhotos.html")[0].kind == "auxiliary"
    verdict, *_ = judge(turtle, "<p>All boats")
    assert (verdict.kind, verdict.page_class) == ("list", "boat")


def test_a_class_below_a_built_in_one_takes_only_its_own_pages(judge):
    turtle = """:Regatta rdfs:subClassOf <urn:webclass:cfp#CallForPapers> ; wc:spider "regatta" ;
        wc:evidence [ wc:says "regatta" ; wc:certainty 0.3 ] ."""
    html = "<h1>TIDE 2031: Conference on Tides</h1><h2>Call for papers</h2><h2>Important dates</h2>"
    assert [judge(turtle, html + more)[0].page_class for more in ("", "<p>regatta")] == ["cfp", "regatta"]


def test_no_model_overrules_a_rule_that_says_certainly_not(judge):
    turtle = '<urn:webclass:cfp#CallForPapers> wc:evidence [ wc:says "regatta" ; wc:certainty -1 ] .'
    html = "<h1>TIDE 2031: Conference on Tides</h1><h2>Call for papers</h2><h2>Important dates</h2>"
    assert [judge(turtle, html + more)[0].page_class for more in ("", "<p>regatta")] == ["cfp", None]


def test_values_are_not_sought_on_a_page_that_cheap_evidence_rejects(judge, monkeypatch):
    turtle = f"""{BOAT}; wc:evidence [ wc:has :berths ; wc:certainty 0.8 ] .
        :berths rdfs:domain :Boat ; rdfs:range xsd:integer ; wc:cue "berths" ."""
    monkeypatch.setattr("webclass.classify.evidence.candidates_of", lambda *_: pytest.fail("extracted"))
    assert judge(turtle, "<p>4 cats")[0].kind == "junk"


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ('wc:says "hull"', "wc:certainty: is missing"),
        ('wc:says "hull" ; wc:atLeast 3 ; wc:certainty 0.5', "own.ttl: :Boat wc:measure: goes with"),
        ('wc:says "hull" ; wc:different 2 ; wc:certainty 0.5', "more than the phrases"),
        ('wc:inFormat "PDF" ; wc:certainty 0.5', "expected html, pdf, text"),
        ('wc:says "hull" ; wc:certainty 80', "at most 1"),
        ('wc:says "hull" ; wc:in wc:Titel ; wc:certainty 0.5', "did you mean wc:Title"),
    ],
)
def test_a_wrong_rule_is_refused(judge, rule, problem):
    with pytest.raises(OntologyError, match=problem):
        judge(f"{BOAT}; wc:evidence [ {rule} ] .", "")


PIECES = [
    "<h1>",
    "</h1>",
    "<nav>",
    "<title>",
    "</title>",
    '<a href="/x">',
    "</a>",
    "<br>",
    "Call for papers",
    "İß研究",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25), st.text("ab/~.%2?=é", max_size=12))
def test_any_page_gets_probabilities(ontology, pieces, path):
    html = "<html><p>x" + "".join(pieces).replace("\0", "")
    verdict = Classifier(ontology).categorise(findings(html, ontology, f"https://site.example/{path}"))
    assert sum(verdict.kinds.values()) == pytest.approx(1, abs=0.01)
    assert sum(verdict.classes.values()) <= 1.01

import pytest

from support.pages import PREFIXES, findings
from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim
from webclass.hints.location import locate
from webclass.hints.rules import hint
from webclass.knowledge import load_ontology

SITE = "https://site.example"


@pytest.fixture
def hints(ontology):
    def hints(html, kind, page_class=None, wanted=None, url=f"{SITE}/2027/", claims=(), ontology=ontology):
        verdict = Verdict(kind, page_class)
        sent = hint(findings(html, ontology, url), locate(url, ontology), verdict, claims, wanted or {"cfp": 0})
        return {(each.url.removeprefix(SITE), each.page_class): each for each in sent}

    return hints


def rules(sent):
    return {key: each.rule for key, each in sent.items()}


def test_an_entity_page_leads_to_its_companions_and_not_to_the_rest_of_the_web(hints):
    html = """<a href="dates.html">Important dates</a> <a href="https://shop.example/">Shoes</a>
    <a href="poster.png">Call</a> <a href="/login">Submission login</a> <a rel="nofollow" href="pc">Committee</a>"""
    assert rules(hints(html, Kind.CONTENT, "cfp")) == {("/2027/dates.html", "cfp"): "auxiliary", ("/", "cfp"): "parent"}


def test_a_link_in_a_value_goes_to_the_class_of_the_value(hints):
    member = {"name": "Ines Prado", "url": "https://u.example/~ines/", "affiliation": "University of Tavira"}
    claims = [Claim("cfp", "committee", member, 0.9, SITE)]
    sent = hints(f"<a href='{member['url']}'>Ines Prado</a>", Kind.AUXILIARY, "cfp", claims=claims)
    sent = sent[member["url"], "researcher"]
    assert sent.rule == "cfp.committee"


def test_an_auxiliary_page_leads_to_its_main_page(hints):
    sent = hints("<p>Dates", Kind.AUXILIARY, "cfp", url=f"{SITE}/2027/dates.html")
    assert sent["/2027/", "cfp"].rule == "main page"


def test_a_home_page_leads_to_the_organization_above_it(hints):
    sent = hints("<p>Hello", Kind.CONTENT, "researcher", {"researcher": 0}, f"{SITE}/~ines/")
    assert sent["/", "organization"].rule == "parent"


def test_a_list_leads_to_its_entries_and_its_next_page(hints):
    html = "<nav><a href='/jobs'>Jobs</a></nav><a href='https://a.example/'>AB 27</a> <a href='?page=2'>Next</a>"
    sent = hints(html, Kind.LIST, "cfp", {"cfp": 1})
    assert {key: each.detour for key, each in sent.items()} == {
        ("https://a.example/", "cfp"): 2,
        ("/2027/?page=2", "cfp"): 1,
    }


def test_a_message_leads_off_its_archive(hints):
    html = "<a href='0002.html'>Reply</a> see <a href='https://a.example/'>https://a.example/</a>"
    assert hints(html, Kind.MESSAGE, "cfp", {"cfp": 1}).keys() == {("https://a.example/", "cfp")}


def test_a_frame_passes_on_to_its_target(hints):
    sent = hints("<meta http-equiv=refresh content='0; url=/2028/'>", Kind.FRAME)
    assert rules(sent) == {("/2028/", "cfp"): "frame"}


def test_junk_is_tunnelled_through_less_and_less(hints):
    html = (
        "<a href='/news'>News</a> <a href='https://a.example/'>Our workshop</a> <a href='https://b.example/'>Bank</a>"
    )
    reached = [{url for url, _ in hints(html, Kind.JUNK, wanted={"cfp": detour})} for detour in range(3)]
    assert reached == [{"/news", "https://a.example/"}, {"https://a.example/"}, set()]


def test_a_new_class_gets_hints_from_the_pages_of_the_others(hints, tmp_path):
    path = tmp_path / "job.ttl"
    path.write_text(PREFIXES + ':Job a rdfs:Class ; wc:spider "job" ; wc:linkedAs "open position" .')
    html = "<a href='https://hr.example/7'>An open position</a>"
    sent = hints(html, Kind.CONTENT, "organization", {"organization": 0}, ontology=load_ontology([path]))
    assert sent["https://hr.example/7", "job"].rule == "anchor"

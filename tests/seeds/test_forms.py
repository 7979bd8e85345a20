"""Reading forms, telling their purpose, and matching their fields."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.pages import raw
from webclass.fetch.posts import AllowedPosts
from webclass.forms.classifier import form_classifier
from webclass.forms.comparing import FormComparer
from webclass.forms.finding import searchable_forms
from webclass.forms.mapping import field_mapping, matcher_for, why_not_submitted
from webclass.forms.matching import Mass
from webclass.forms.model import Form
from webclass.forms.parsing import read_forms
from webclass.forms.result_pages import read_result_page
from webclass.reading import read

URL = "https://site.example/lib/"


def form(html):
    return read_forms(read(raw(html, URL)).tree, URL)[0]


def select(name, options):
    return f"<select name={name}>{''.join(f'<option>{each}' for each in options)}</select>"


def test_labels_are_found_wherever_they_stand():
    found = form("""<table><form action=s>
        <tr><td><b>Title:</b></td><td><input name=a></td></tr>
        <tr><td><input name=b id=x> <label for=x>Author</label> <input name=c placeholder="Year">
        <tr><td><input type=checkbox name=d> Open access
        <tr><td><fieldset><legend>Kind</legend>
            <input type=radio name=e value=1>Book<input type=radio name=e value=2>Thesis</fieldset>
        <tr><td><label>Language <select name=f><option>English</select></label>
        </form></table>""")
    assert [each.label for each in found.inputs] == ["Title", "Author", "Year", "Open access", "Kind", "Language"]
    assert found.inputs[4].options == (("1", "Book"), ("2", "Thesis"))


def test_a_submission_is_what_a_browser_sends():
    found = form("""<base href=/app/><form action="find?old=1" id=f accept-charset=latin1>
        <input type=hidden name=db value="a&b"><input name=q value="Search here"><input name=off disabled>
        <select name=n><option>10<option selected value=20>twenty</select><input type=checkbox name=no>
        <input type=checkbox name=yes checked><input type=submit name=go value=Go><input type=submit name=other>
        </form><input name=outside form=f>""")
    sent = "https://site.example/app/find?db=a%26b&q=%E9+x&n=20&yes=on&go=Go&outside="
    assert found.submission({"q": "é x"}) == Form.from_json(found.to_json()).submission({"q": "é x"}) == sent


@pytest.mark.parametrize(
    "html",
    [
        "<form action=/><input name=s></form>",
        "<form action=/busca><input name=termo><input type=submit value=Pesquisar></form>",
        "<form action=/x><input name=t placeholder=検索></form>",
        f"<form action=/list>Author <input name=author> {select('year', [2020, 2021])}<input type=submit></form>",
    ],
)
def test_search_forms_are_used(ontology, html):
    assert why_not_submitted(form(html), URL, AllowedPosts([]), ontology) is None


@pytest.mark.parametrize(
    "inside",
    [
        "<input name=user><input type=password name=p><button>Search</button>",
        "<input name=q><input type=file name=f><button>Search</button>",
        "<input name=q><input name=n autocomplete=cc-number><button>Search</button>",
        "<input name=email><button>Find my account</button>",
        "<input name=q><button>Subscribe</button>",
        "<input name=q><textarea name=m></textarea><button>Search</button>",
        "<input name=q><input type=hidden name=do value=delete><button>Search</button>",
        "<input name=n><button>Add to cart</button>",
        "Your research area <input name=area><button>OK</button>",
    ],
)
def test_other_forms_are_never_submitted_even_if_the_user_names_them(ontology, inside):
    for method in ("GET", "POST"):
        why = why_not_submitted(form(f"<form method={method}>{inside}</form>"), URL, AllowedPosts([URL]), ontology)
        assert why.startswith("it may do more than search")


def test_a_post_form_needs_naming_and_another_sites_form_is_left_alone(ontology):
    post = form("<form method=post action=/find><input name=q><button>Search</button></form>")
    assert "WEBCLASS_POST_FORMS=https://site.example/find" in why_not_submitted(
        post, URL, AllowedPosts([URL]), ontology
    )
    assert why_not_submitted(post, URL, AllowedPosts(["site.example/find"]), ontology) is None
    elsewhere = form("<form action=https://engine.test/search><input name=q></form>")
    assert "another site" in why_not_submitted(elsewhere, URL, AllowedPosts([]), ontology)


def test_a_form_has_one_id_on_all_its_pages(ontology):
    def found(path, token):
        html = f"<form action=/search><input type=hidden name=t value={token}><input name=q></form>"
        html += "<form><input type=password>"
        return [each.id for each in searchable_forms(read(raw(html, URL + path)), ontology)]

    assert len(found("a", 1)) == 1
    assert found("a", 1) == found("b", 2)


TAGS = "form /form table tr td select option label button textarea fieldset legend input svg template".split()
TAGS += ["input type=radio name", "input form", "input name=q", "label for", "base href", "form action=//[", "p>text<p"]


@given(st.lists(st.sampled_from(TAGS), max_size=20))
def test_any_markup_can_be_read_and_none_makes_a_login_form_safe(ontology, tags):
    markup = "".join(f"<{tag}>" for tag in tags)
    forms = read_forms(read(raw(f"<form action=/search><input type=password name=p>{markup}")).tree, URL)
    assert forms[0] not in list(filter(form_classifier(ontology).is_safe, forms))
    assert [Form.from_json(each.to_json()) for each in forms] == forms


masses = st.tuples(st.floats(0, 0.9), st.floats(0, 1)).map(
    lambda pair: Mass(pair[0] * pair[1], pair[0] * (1 - pair[1]))
)


@given(masses, masses, masses)
def test_evidence_combines_in_any_order(a, b, c):
    assert a.combined(b).combined(c) == pytest.approx(c.combined(a).combined(b))
    assert a.combined(Mass()) == pytest.approx(a)


def test_fields_map_to_attributes_by_words_synonyms_and_values(ontology):
    found = form(f"""<form>Search <input name=q> Título <input name=f1> Writer <input name=f2>
        Published {select("f3", range(2015, 2025))} Where {select("f4", ["Acta A", "Acta B", "Acta C"])}
        Colour <input name=f5></form>""")
    values = {"venue": ["Acta A", "Acta B", "Acta C"]}
    mapping = field_mapping(found, ontology.classes["paper"], values, matcher_for([found], ontology), ontology)
    assert mapping == {"f1": "title", "f2": "authors", "f3": "year", "f4": "venue"}


def test_two_equally_good_fields_are_both_left_unmatched(ontology):
    found = form("<form>Title <input name=f1> Title <input name=f2></form>")
    assert field_mapping(found, ontology.classes["paper"], {}, matcher_for([found], ontology), ontology) == {}


def test_similar_forms_share_a_schema(ontology):
    days = range(1, 32)
    one = form(
        f"<form action=a>City <input name=town> Arrival {select('d1', days)} Departure {select('d2', days)}</form>"
    )
    two = form(
        f"<form action=b>Check-in {select('inday', days)} Check-out {select('outday', days)}"
        " City <input name=c> Pets <input name=p></form>"
    )
    other = form("<form action=c>Title <input name=t> Author <input name=a></form>")
    comparer = FormComparer([one, two, other], ontology)
    assert [each for each, _ in comparer.similar(one)] == [two]
    unified = [list(each.names.values()) for each in comparer.unified([one, two])]
    assert unified == [["town", "c"], ["d1", "inday"], ["d2", "outday"], ["p"]]


def test_results_are_told_from_furniture_paging_and_facets(ontology):
    html = """<nav><a href=/about>About</a></nav><a href=/help>Help</a> <p>10 results</p>
        <a href="/lib/?id=7"><img></a><a href="/lib/?id=7">A paper</a> <a href="/lib/?q=x&sort=date">By date</a>
        <a href="/lib/?q=x&p=2">2</a> <a href="/lib/?q=x&p=3">3</a>"""
    page = read_result_page(
        raw(html, URL + "?q=x"), form("<form><input name=q></form>"), ontology, {"site.example/help"}
    )
    assert [(link.url, link.text) for link in page.results] == [(URL + "?id=7", "A paper")]
    assert (page.next_url, page.says_no_results) == (URL + "?q=x&p=2", False)
    closed = raw(f"<meta name=robots content=nofollow>{html}", URL + "?q=x")
    assert read_result_page(closed, form("<form><input name=q></form>"), ontology).results == []

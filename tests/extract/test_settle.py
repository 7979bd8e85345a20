from hypothesis import given
from hypothesis import strategies as st

from support.extraction import settled, source, values_of
from webclass.extract.claims import Claim
from webclass.resolve.settling.settle import Authority, Source, settle
from webclass.store.entities.format_1 import _upgraded_claim

HOME = """<h1>HUM 2027</h1><p>7-9 July 2027, Tartu, Estonia
<p>Paper submission: 2 February 2027, 17:00 CET<p>Notification: 6 April 2027"""
LISTING = "<h1>HUM 2027</h1><p>Paper submission: 9 February 2027<p>Camera-ready: 4 May 2027"


def correction(attribute, value):
    return Source("", Authority.CORRECTION, [Claim("cfp", attribute, value, 1, "")])


def test_an_editions_own_site_outranks_a_list_which_only_fills_gaps(ontology):
    listing = source(ontology, LISTING, "https://list.example/", Authority.MENTION)
    values = settled(ontology, [listing, source(ontology, HOME)])
    assert (values["deadline"], values["camera_ready_date"]) == ("2027-02-02", "2027-05-04")


def test_a_correction_wins_and_moves_its_milestone(ontology):
    values = settled(ontology, [source(ontology, HOME), correction("deadline", "2027-02-20")])
    assert values["deadline"] == "2027-02-20"
    assert [each["date"] for each in values["milestones"]] == ["2027-02-20", "2027-04-06"]


def test_a_correction_can_empty_a_cell(ontology):
    values = settled(ontology, [source(ontology, HOME), correction("deadline", None)])
    assert (values["deadline"], values["deadline_time"]) == (None, None)
    assert [each["kind"] for each in values["milestones"]] == ["notification"]


def test_a_value_that_contradicts_a_correction_gives_way(ontology):
    values = settled(ontology, [source(ontology, HOME), correction("notification_date", "2027-01-15")])
    assert (values["deadline"], values["notification_date"]) == (None, "2027-01-15")


def test_milestones_keep_every_track_and_round(ontology):
    html = """<h1>HUM 2027</h1><p>7-9 July 2027<h2>Round 1</h2><p>Paper deadline: 1 October (AoE)
    <h2>Round 2</h2><p>Paper deadline: 2 February, 5 pm PST<h2>Posters</h2><p>Submission deadline: 3 May"""
    assert [tuple(each.values()) for each in values_of(ontology, html)["milestones"]] == [
        ("submission", "main", "1", "2026-10-01", None, "AoE"),
        ("submission", "main", "2", "2027-02-02", "17:00", "PT"),
        ("submission", "poster", None, "2027-05-03", None, None),
    ]


def test_one_persons_fields_are_gathered_from_all_pages(ontology):
    def page(url, value):
        return Source(url, Authority.AUXILIARY, [Claim("cfp", "committee", value, 0.9, url)])

    pages = [page("a", {"name": "Ana Reis", "role": None}), page("b", {"name": "ANA REIS", "role": "member"})]
    assert settled(ontology, pages)["committee"] == [{"name": "Ana Reis", "role": "member"}]


LINES = st.tuples(
    st.sampled_from(
        ["Paper deadline", "Abstracts due", "Notification", "Camera-ready", "Conference", "Extended deadline"]
    ),
    st.sampled_from(
        ["2 February", "9 February 2027", "<s>1 May 2027</s>", "7-9 July 2027", "29 February", "3 March 2026"]
    ),
).map("<p>{0[0]}: {0[1]}".format)


@given(st.lists(st.lists(LINES, max_size=4).map("".join), min_size=1, max_size=3), st.randoms())
def test_values_are_in_order_whatever_the_order_of_the_pages(ontology, pages, random):
    sources = [
        source(ontology, html, f"https://site.example/{index}", Authority.AUXILIARY if index else Authority.CONTENT)
        for index, html in enumerate(pages)
    ]
    values = settled(ontology, sources)
    assert settled(ontology, random.sample(sources, len(sources))) == values
    dates = [values[key] for key in ("abstract_deadline", "deadline", "notification_date", "camera_ready_date")]
    known = list(filter(None, dates))
    assert known == sorted(known)
    assert not any(each.startswith("-") for each in known)


def test_claims_stored_in_format_1_settle_as_they_did(ontology):
    def stored(url, attribute, value, **details):
        return Claim("cfp", attribute, value, 0.9, url, details=details)

    pages = {
        "home": [stored("home", "deadline", "2027-02-02")],
        "posters": [stored("posters", "deadline", "2027-03-01", main_page_only="posters", stands_in=1)],
        "session": [stored("session", "deadline", "2027-03-09", headed=["canopies"])],
        "chairs": [stored("chairs", "city", "Leeds", main_page_only=True)],
    }
    upgraded = [list(map(_upgraded_claim, claims)) for claims in pages.values()]
    authority = dict.fromkeys(pages, Authority.AUXILIARY) | {"home": Authority.CONTENT}
    values = settled(ontology, [Source(each[0].url, authority[each[0].url], each) for each in upgraded])
    assert (values["deadline"], values["city"]) == ("2027-02-02", None)


def test_sub_pages_that_disagree_leave_the_cell_empty_and_keep_their_words(ontology):
    lines = {"east": "Paper submission: 2 February 2027", "west": "Paper submission: 9 July 2026"}
    pages = [
        source(ontology, f"<h2>Dates</h2><p>{line}", f"https://site.example/{end}", Authority.AUXILIARY)
        for end, line in lines.items()
    ]
    values = settle(ontology.classes["cfp"], [source(ontology, "<h1>HUM 2027</h1>"), *pages])
    assert "deadline" not in values and "milestones" not in values
    assert {each.snippet for each in values.disputed["deadline"]} == set(lines.values())


def test_a_price_is_no_track(ontology):
    html = """<h1>HUM 2027</h1><p>7-9 July 2027<h2>Registration</h2><table>
    <tr><td>Early bird registration (before 15 March)<td>R1500<tr><td>Late registration (deadline 01 April)<td>R2250
    <tr><td>Student registration (deadline 01 April)<td>R750</table>"""
    tracks = {each["track"] for each in settled(ontology, [source(ontology, html)])["milestones"]}
    assert tracks == {"main"}


def test_a_page_may_say_that_its_event_is_put_off_by_a_whole_year(ontology):
    html = "<h1>Conference on Hums</h1><p>Conference dates: <s>7-9 July 2027</s><br>5-7 July 2028<p>Tartu, Estonia"
    values = values_of(ontology, html)
    assert (values["start_date"], values["end_date"]) == ("2028-07-05", "2028-07-07")


def test_the_days_of_the_event_do_not_replace_a_deadline_struck_out_above_them(ontology):
    html = "<h1>HUM 2027</h1><h2>Important dates</h2><p>Paper deadline: <s>1 May 2027</s><p>7-9 July 2027<p>Conference"
    values = values_of(ontology, html)
    assert (values["deadline"], values["start_date"]) == ("2027-05-01", "2027-07-07")

import pytest

from support.people import name_of, value_of

PEOPLE = ["Ana Lima", "Bo Chen", "Eve van Roy"]
HEADING = "<h2>Program Committee</h2>"
COMMITTEES = {
    "list": f"{HEADING}<ul><li>Ana Lima, Carnegie Mellon<li>Bo Chen (KU Leuven, Belgium)<li>Eve van Roy – Acme</ul>",
    "table": f"""{HEADING}<table><tr><th>Name<th>Affiliation<tr><td>Ana Lima<td>Nova Lisboa<tr><td>Bo Chen
        <td>Lund University<tr><td>Eve van Roy<td>Inria</table>""",
    "grid": f"{HEADING}<table><tr><td>Ana Lima<td>Bo Chen<tr><td>Eve van Roy<td></table>",
    "split cells": f"""{HEADING}<table><tr><th>Last name<th>First name<th>From<tr><td>Lima<td>Ana<td>Nova Lisboa
        <tr><td>Chen<td>Bo<td>MIT<tr><td>van Roy<td>Eve<td>Inria</table>""",
    "surname first": f"{HEADING}<p>Lima, Ana (USP)<br>CHEN Bo, Lund University<br>van Roy, Eve, Inria",
    "cards": f"""{HEADING}<div><div><h4>Ana Lima</h4><p>Nova Lisboa</div><div><h4>Bo Chen</h4><p>Lund University</div>
        <div><h4>Eve van Roy</h4><p>Inria</div><div><h4>Max Ott</h4><p>Program Chair</div></div>""",
    "prose": f"{HEADING}<p>Ana Lima (USP, Brazil), Bo Chen (Lund University) and Eve van Roy (Inria).",
    "bare run": f"{HEADING}<p>Ana Lima, Bo Chen, Eve van Roy",
    "two on a line": f"{HEADING}<p>Ana Lima, Bo Chen<p>Eve van Roy, Nova Lisboa",
    "run after thanks": f"{HEADING}<p>We thank our reviewers: Ana Lima, Bo Chen, and Eve van Roy.",
    "run with dots": f"{HEADING}<p>Ana Lima · Bo Chen · Eve van Roy",
    "one line": "<p><b>Program committee:</b> Ana Lima, USP; Bo Chen, Lund University; Eve van Roy, Inria",
    "chairs mixed in": f"""{HEADING}<li>Max Ott, TU Wien (co-chair)<li>Ana Lima<li>Chair: Li Na<li>Bo
        Chen<li>Eve van Roy""",
    "chairs first": f"{HEADING}<p><b>Chairs</b><p>Max Ott<p><b>Members</b><p>Ana Lima<br>Bo Chen<br>Eve van Roy",
    "plain labels": """<p>PC Chairs<br>Max Ott, TU Wien<p>Program Committee<br>Ana Lima, USP<br>Bo Chen, MIT<br>
        Eve van Roy, Inria<p>Steering Committee<br>Li Na, MIT""",
    "by area": f"""{HEADING}<h3>Theory</h3><li>Ana Lima<li>Bo Chen<h3>Systems</h3><li>Eve van Roy
        <h2>Invited talks</h2><li>Max Ott""",
    "same level": f"{HEADING}<h2>Chairs</h2><p>Max Ott<h2>Members</h2><p>Ana Lima<p>Bo Chen<p>Eve van Roy",
    "no separator": f"""{HEADING}<li><b>Ana Lima</b> Nova Lisboa<li>Bo Chen University of Oslo
        <li><a href="/e">Eve van Roy</a> Inria""",
    "portuguese": "<h3>Comitê de Programa</h3><p>Profa. Dra. Ana Lima (UFPE)<p>Prof. Bo Chen - USP<p>Eve van Roy/UFC",
    "by country": "<h3>Comité scientifique</h3><li>Brésil : Ana Lima et Bo Chen.<li>France : Eve van Roy.",
    "titled page": "<title>Program Committee | ABC 2031</title><li>Ana Lima<li>Bo Chen<li>Eve van Roy",
    "affiliation below": f"""{HEADING}<p>Ana Lima<br>Nova Lisboa<p>Bo Chen<br>Lund University<p>Eve van Roy<br>Inria""",
    "heading in a row": """<table><tr><td colspan=2><b>General Chair</b><tr><td>Max Ott<td>MIT<tr><td colspan=2>
        <b>Program Committee</b><tr><td>Ana Lima<td>USP<tr><td>Bo Chen<td>MIT<tr><td>Eve van Roy<td>Inria</table>""",
    "label in a cell": """<table><tr><td>General Chair<td>Max Ott<tr><td>Program Committee<td>Ana Lima<br>Bo Chen<br>
        Eve van Roy</table>""",
    "a chair as affiliation": f"{HEADING}<li>Ana Lima, Chair of Logic, TU Wien<li>Bo Chen<li>Eve van Roy",
}


@pytest.mark.parametrize("html", COMMITTEES.values(), ids=COMMITTEES)
def test_committee(ontology, html):
    assert name_of(ontology, "cfp", "committee", html) == PEOPLE


def test_plain_text_call(ontology):
    html = """<pre>PROGRAM COMMITTEE

Ana Lima        Nova Lisboa, Portugal
Bo Chen         Lund University, Sweden
Eve van Roy     Inria, France

IMPORTANT DATES
</pre>"""
    assert name_of(ontology, "cfp", "committee", html) == PEOPLE


def test_a_member_has_their_own_link_and_not_their_universitys(ontology):
    html = f"""{HEADING}<li><a href="/~ana">Ana Lima</a>, <a href="//usp.test">USP</a>
        <li>Bo Chen, <a href="//lund.test">Lund University</a>"""
    assert value_of(ontology, "cfp", "committee", html) == [
        {"name": "Ana Lima", "affiliation": "USP", "url": "https://site.example/~ana"},
        {"name": "Bo Chen", "affiliation": "Lund University"},
    ]


def test_namesakes_on_one_list_are_two_people_and_a_repeated_entry_is_one(ontology):
    html = f"""{HEADING}<li>Bo Chen (Lund University, Sweden)<li>Bo Chen (Tsinghua University, China)
        <li>Ana Lima, USP<li>Ana Lima, ICMC USP"""
    assert value_of(ontology, "cfp", "committee", html) == [
        {"name": "Bo Chen", "affiliation": "Lund University"},
        {"name": "Bo Chen", "affiliation": "Tsinghua University"},
        {"name": "Ana Lima", "affiliation": "USP"},
    ]


def test_chairs_keep_their_roles(ontology):
    html = f"<h3>General Chair</h3><p>Li Na, MIT{HEADING}<li>Max Ott, TU Wien (co-chair)<li>Ana Lima, USP"
    assert value_of(ontology, "cfp", "chairs", html) == [
        {"name": "Li Na", "role": "General Chair", "affiliation": "MIT"},
        {"name": "Max Ott", "role": "co-chair", "affiliation": "TU Wien"},
    ]


TEAMS = {
    "alumni below": """<h1>People</h1><h2>Faculty</h2><p>Ana Lima<h2>PhD Students</h2><p>Bo Chen<p>Eve van Roy
        <h2>Alumni</h2><h3>PhD Students</h3><p>Max Ott<h2>Collaborators</h2><p>Li Na""",
    "flat headings": """<h2>Team</h2><h2>Ana Lima</h2><h3>Professor</h3><h2>Bo Chen</h2><h3>PhD student</h3>
        <h2>Eve van Roy</h2><h2>Former members</h2><h2>Postdocs</h2><h2>Max Ott</h2><h2>Students</h2><h2>Li Na</h2>""",
    "names above their section's level": """<h4>Members</h4><h2>Ana Lima</h2><h2>Bo Chen</h2><h2>Eve van Roy</h2>
        <h4>Alumni</h4><h2>Max Ott</h2>""",
    "cards with biographies": """<h1>Our team</h1><div><h3>Ana Lima</h3><p>Principal Investigator<p>Ana was previously
        at MIT.</div><div><h3>Bo Chen</h3><p>Postdoc<p><b>Education</b><p>Nova Lisboa</div><div><h3>Eve van Roy</h3>
        <p>Co-advised with Max Ott</div>""",
    "those who left are marked": """<h2>Members</h2><li>Ana Lima (2021–)<li>Max Ott (2015–2019)<li>Bo Chen
        <li>Li Na, now at Acme<li>Eve van Roy""",
    "board": """<h2>Executive Board</h2><table><tr><td>President<td>Ana Lima<tr><td>Past President<td>Bo Chen
        <tr><td>Treasurer<td>Eve van Roy</table><h2>Past Presidents</h2><p>Max Ott""",
    "spans side by side": """<h2>Team</h2><p><span>Ana Lima</span><span>PhD Student</span>
        <p><span>Bo Chen</span><span>Postdoc</span><p><span>Eve van Roy</span> <span>Research Assistant</span>""",
    "names over two lines": "<h2>Members</h2><h4>Ana<br>Lima</h4><h4>Bo<br>Chen</h4><h4>Eve<br>van Roy</h4>",
    "posts with no heading": "<h3>Ana Lima</h3><p>Professor<h3>Bo Chen</h3><p>Postdoc<h3>Eve van Roy</h3><p>Student",
    "role first": "<h2>Equipe</h2><li>Coordenadora: Ana Lima<li>Doutorando - Bo Chen<li>PhD student Eve van Roy",
    "role after without a mark": "<h2>People</h2><li>Ana Lima Professor<li>Bo Chen PhD Student<li>Eve van Roy Postdoc",
    "biographies": """<h2>People</h2><p>Ana Lima is a professor of physics and leads the group.<p><b>Bo Chen</b> joined
        us in 2021.<p>Dr. Eve van Roy studies ice.""",
    "topics are no people": """<h2>Members</h2><p>We study protein folding.<p>Ana Lima<p>Protein Folding<p>Bo Chen
        <p>Eve van Roy""",
}


@pytest.mark.parametrize("html", TEAMS.values(), ids=TEAMS)
def test_current_members(ontology, html):
    assert name_of(ontology, "organization", "members", html) == PEOPLE


def test_sponsors_by_logo_link_and_sentence(ontology):
    html = """<p>The meeting is sponsored by the Lumen Foundation.<h2>Sponsors</h2>
        <a href="//acme.test"><img alt="Acme logo"></a><ul><li><a href="//b.test">Borealis</a><li><a
        href="/">Home</a></ul>
        <h2>Sponsor Chair</h2><p>Ana Lima"""
    assert sorted(name_of(ontology, "cfp", "sponsors", html)) == ["Acme", "Borealis", "Lumen Foundation"]


def test_the_contact_is_the_address_by_the_cue(ontology):
    html = "<p>Ana Lima, ana@usp.br<p>For questions write to chairs (at) abc2031.org."
    assert value_of(ontology, "cfp", "contact", html) == "chairs@abc2031.org"


@pytest.mark.parametrize("heading", ["<h3>Program committee</h3>", "<h2>Reviewers</h2>"])
def test_a_committee_on_the_organizers_page_is_not_its_chairs(ontology, heading):
    html = f"""<h2>Organizers</h2><h3>2.1 Program chairs: (pc@foo.example)</h3><li>Max Ott</li>
        <p>Please send all your questions to the organizers.</p>{heading}<li>Ana Lima<li>Li Na (co-chair)<li>Bo Chen"""
    chairs = value_of(ontology, "cfp", "chairs", html, "https://foo.example/organizers.html")
    assert chairs == [{"name": "Max Ott", "role": "Program chairs"}, {"name": "Li Na", "role": "co-chair"}]


def test_a_session_with_two_chairs_heads_no_chairs(ontology):
    html = "<h3>Morning session (Chairs: Max Ott and Li Na)</h3><li>Ana Lima<li>Bo Chen"
    assert name_of(ontology, "cfp", "chairs", html) == []


def test_a_town_and_its_state_are_no_person(ontology):
    assert name_of(ontology, "cfp", "committee", f"{HEADING}<li>Boulder, CO<li>Ana Lima") == ["Ana Lima"]


@pytest.mark.parametrize("note", ["Ph.D", "B.Sc, Acme, 1999", "visiting from May", "E-mail", "Portugal"])
def test_degrees_labels_and_remarks_are_no_affiliation(ontology, note):
    assert value_of(ontology, "cfp", "committee", f"{HEADING}<li>Ana Lima, {note}") == [{"name": "Ana Lima"}]


def test_the_pages_own_logo_and_its_buttons_are_no_sponsors(ontology):
    logos = "".join(f'<img alt="{alt}">' for alt in ("Acme", "GitHub", "FOO 2027", "Follow Us On Twitter"))
    html = f"<title>FOO 2027</title><h2>Sponsors</h2>{logos}"
    assert name_of(ontology, "cfp", "sponsors", html) == ["Acme", "GitHub"]


def test_an_affiliation_is_given_without_its_countrys_code(ontology):
    (ana,) = value_of(ontology, "cfp", "committee", f"{HEADING}<li>Ana Lima (Acme, DE)")
    assert ana["affiliation"] == "Acme"


CHAIRS = "<h2>General Chairs</h2><p>Max Ott, Lund University"
PROGRAMMES = {
    "a slot's chair": "<h3>9:00–10:30 Tides</h3><p>Chair: Li Na<p>Ana Lima, Bo Chen and Eve van Roy<p>On Sand",
    "a chair in brackets": "<h2>Schedule</h2><h3>Tides (Chair: Li Na)</h3><p>Ana Lima, Bo Chen and Eve van Roy",
    "a welcome": "<p><b>9.00 Welcome by the Workshop Chairs</b><p>Ana Lima, Bo Chen and Eve van Roy",
    "a row of a timetable": "<table><tr><td>14:00<td>Waves<br>Li Na (chair)</table>",
    "a panel's organizers": "<h2>Accepted Workshops</h2><h3>Waves</h3><p>Organizers: Ana Lima, Bo Chen",
}


@pytest.mark.parametrize("programme", PROGRAMMES.values(), ids=PROGRAMMES)
def test_the_people_of_a_programme_are_not_the_events_chairs(ontology, programme):
    assert name_of(ontology, "cfp", "chairs", programme + CHAIRS) == ["Max Ott"]


@pytest.mark.parametrize(
    ("title", "url"),
    [("Program at a Glance | FOO", "https://site.example/a"), ("FOO", "https://site.example/agenda.php")],
)
def test_a_programme_page_has_chairs_only_under_a_heading_of_their_own(ontology, title, url):
    html = f"<title>{title}</title><p><b>Chair</b><p>Li Na<p>Ana Lima, Bo Chen and Eve van Roy{CHAIRS}"
    assert name_of(ontology, "cfp", "chairs", html, url) == ["Max Ott"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Max Ott, Jr., Lund University", "Max Ott Jr."),
        ("Max Ott, III (Lund University)", "Max Ott III"),
        ("Max Ott, M.Sc., Ph.D., Lund University", "Max Ott"),
        ("Max Ott (Jr.), Lund University", "Max Ott Jr."),
        ("Max Ott, Dr.-Ing., Lund University", "Max Ott"),
        ("Max Jan Bosch, Lund University", "Max Jan Bosch"),
        ("Prof. Dr. habil. Max Ott, Lund University", "Max Ott"),
        ("Max Ott, MA, Lund University", "Max Ott"),
        ("Max ‘Mac’ Ott, Lund University", "Max Ott"),
        ("Max in 't Ott, Lund University", "Max in 't Ott"),
    ],
)
def test_what_goes_with_a_name_stays_out_of_the_affiliation(ontology, line, name):
    (found,) = value_of(ontology, "cfp", "committee", f"{HEADING}<li>{line}")
    assert (found["name"], found["affiliation"]) == (name, "Lund University")


def test_a_long_committee_in_one_paragraph(ontology):
    people = [f"Ana {first}{second}ko" for first in "BDFGHKLMNPRSTVZ" for second in "aeiou"]
    people += [name.replace("Ana", given) for given in ("Eve", "Rui", "Ida") for name in people]
    html = f"{HEADING}<p>" + ", ".join(f"{name} (Lund University)" for name in people)
    assert name_of(ontology, "cfp", "committee", html) == people


@pytest.mark.parametrize("place", ["Palo Alto", "Calgary, Alberta", "RWTH Aachen", "Max Planck Institute for Tides"])
def test_a_place_is_no_person(ontology, place):
    assert name_of(ontology, "cfp", "committee", f"{HEADING}<li>Ana Lima<li>{place}<li>LIMA Rui") == [
        "Ana Lima",
        "Rui Lima",
    ]


def test_a_menu_that_is_not_marked_up_heads_no_list(ontology):
    menu = " ".join(f"<a href=/{each.lower()}>{each}</a>" for each in ("Home", "People", "Publications", "News"))
    html = f"<title>People | Tide Lab</title><p>{menu}<p>Ana Lima, Postdoc<p>Rui Paz, Lab manager"
    assert name_of(ontology, "organization", "members", html) == ["Ana Lima", "Rui Paz"]

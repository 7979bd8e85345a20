import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.said import exported, member, store
from webclass.errors import UserError
from webclass.resolve.correcting.applying import apply_corrections
from webclass.resolve.correcting.items import Edit
from webclass.resolve.correcting.requests import item_edits, setting
from webclass.resolve.correcting.typed import typed_step, typed_values
from webclass.resolve.corrections import Action, Correction, anchors
from webclass.resolve.value import Value
from webclass.store.curation.corrections import Outdated, correct, correction_state, edit_items, uncorrect
from webclass.store.curation.session import correcting
from webclass.store.entities.entities import evidence

FOO = "https://foo.example/"
KINDS = {"abstract": "abstract_deadline", "submission": "deadline", "notification": "notification_date"}
AOE = {"time": "23:59", "timezone": "AoE"}


def step(kind, date, round=None, **more):
    return {"kind": kind, "track": "main", "round": round, "date": date, **more}


def call(web, *steps, **values):
    """Its columns hold the last step of each kind."""
    last = {KINDS[each["kind"]]: each for each in steps}
    clock = {f"deadline_{name}": last["deadline"][name] for name in AOE if name in last.get("deadline", ())}
    return web.call(FOO, milestones=list(steps), **{name: each["date"] for name, each in last.items()} | clock | values)


def two_rounds(web):
    first = step("submission", "2027-02-01", "1", **AOE), step("notification", "2027-03-15", "1")
    return call(web, *first, step("submission", "2027-06-01", "2", **AOE), step("notification", "2027-07-15", "2"))


def row(database):
    return exported(database, "cfp")[0]


def state(database):
    with database.read() as connection:
        return correction_state(connection, database.ontology, FOO)


def dates(database, kind="submission"):
    return [each["date"] for each in row(database)["milestones"] if each["kind"] == kind]


def deadline(database):
    return tuple(map(row(database).get, ("deadline", "deadline_time", "deadline_timezone")))


def test_a_corrected_day_keeps_its_hour_and_zone_and_each_is_undone_alone(web, database):
    store(database, call(web, step("submission", "2027-02-01", **AOE)))
    correct(database, FOO, "deadline", ["20 Feb 2027"])
    assert deadline(database) == ("2027-02-20", "23:59", "AoE")
    correct(database, FOO, "deadline_time", ["5 pm"])
    assert row(database)["milestones"] == [step("submission", "2027-02-20", time="17:00", timezone="AoE")]
    uncorrect(database, FOO, "deadline")
    assert deadline(database) == ("2027-02-01", "17:00", "AoE")
    correct(database, FOO, "deadline", ["2027-02-03 12:00 CEST"])
    uncorrect(database, FOO, "deadline_time")
    assert deadline(database) == ("2027-02-03", "23:59", "CET")
    uncorrect(database, FOO, "milestones")
    assert (deadline(database), state(database)["corrected"]) == (("2027-02-01", "23:59", "AoE"), [])


def test_a_date_corrects_its_own_round(web, database):
    store(database, two_rounds(web))
    correct(database, FOO, "deadline", ["2027-02-08"])
    assert (dates(database), row(database)["deadline"]) == (["2027-02-08", "2027-06-01"], "2027-06-01")
    with pytest.raises(UserError, match=r"round 1 \(2027-02-08\), round 2 \(2027-06-01\): name the round"):
        correct(database, FOO, "deadline", ["2027-04-10"])
    correct(database, FOO, "deadline", ["2027-04-10"], "second")
    assert (dates(database), deadline(database)) == (["2027-02-08", "2027-04-10"], ("2027-04-10", "23:59", "AoE"))
    assert dates(database, "notification") == ["2027-03-15", "2027-07-15"]
    correct(database, FOO, "deadline", [], "2")
    assert (row(database)["deadline"], row(database)["notification_date"]) == ("2027-02-08", "2027-03-15")


def test_a_step_of_an_earlier_round_leaves_the_deadline_alone(web, database):
    store(database, call(web, step("submission", "2027-02-01", "1"), step("submission", "2027-06-01", "2")))
    correct(database, FOO, "notification_date", ["2027-03-15"], "1")
    assert (row(database)["deadline"], dates(database, "notification")) == ("2027-06-01", ["2027-03-15"])


def test_confirming_a_deadline_that_is_an_abstracts_changes_no_step(ontology):
    cfp, steps = ontology.classes["cfp"], [step("abstract", "2027-02-01"), step("submission", "2027-08-15")]
    cells = {"deadline": [Value("2027-02-01", FOO)], "milestones": [Value(each, FOO) for each in steps]}
    request = setting(ontology, cfp, cfp.attributes["deadline"], cells, ["2027-02-01"], "", ())
    apply_corrections(cfp, cells, [Correction(0, 1, Action.SET, [], **request._asdict())])
    assert (cells["deadline"], [each.value for each in cells["milestones"]]) == ([Value("2027-02-01")], steps)


def test_a_round_that_is_announced_later_stands_beside_the_corrected_one(web, database):
    store(database, call(web, step("submission", "2027-02-01")))
    correct(database, FOO, "deadline", ["2027-02-08"])
    store(database, two_rounds(web))
    assert (dates(database), row(database)["deadline"]) == (["2027-02-08", "2027-06-01"], "2027-06-01")


def test_the_columns_follow_the_steps(web, database):
    store(database, call(web, step("submission", "2027-02-01", **AOE), step("notification", "2027-03-15")))
    edits = [Edit({"kind": "submission"}, {"date": "2027-02-10", "time": ""}), Edit({"kind": "notification"}, None)]
    edit_items(database, FOO, "milestones", [*edits, Edit(None, "kind=Camera ready; date=1 May 2027")])
    assert deadline(database) == ("2027-02-10", None, "AoE")
    assert (row(database)["notification_date"], row(database)["camera_ready_date"]) == (None, "2027-05-01")
    correct(database, FOO, "milestones", ['{"kind": "submission", "date": "2027-01-05"}'])
    assert (deadline(database), row(database)["camera_ready_date"]) == (("2027-01-05", None, None), None)


@pytest.mark.parametrize(("attribute", "day"), [("deadline", "2027-04-01"), ("end_date", "2027-03-01")])
def test_a_date_that_a_correction_contradicts_leaves_its_column_and_the_schedule(web, database, attribute, day):
    store(database, call(web, step("submission", "2027-02-01"), step("notification", "2027-03-15")))
    correct(database, FOO, attribute, [day])
    assert (row(database)["notification_date"], dates(database, "notification")) == (None, [])
    assert state(database)["corrected"].count("notification_date") == 0


def test_the_other_members_keep_their_sources_and_follow_the_pages(web, database):
    names = ["Ana Lima", "Rui Costa", "Eva Novak"]
    store(database, web.call(FOO, committee=[member(name, "Old College") for name in names]))
    edits = [Edit("ana lima", {"role": "senior"}), Edit("Rui Costa", None), Edit(None, "Wei Wang")]
    found = edit_items(database, FOO, "committee", edits)
    store(database, web.call(FOO, committee=[member(name, "New College") for name in (*names, "Ivo Reis")]))
    with database.read() as connection:
        listed = [each for each in evidence(connection, database.ontology, found) if each["attribute"] == "committee"]
    assert {each["value"]["name"]: (each["value"]["role"], each["source"]) for each in listed} == {
        "Ana Lima": ("senior", None),
        "Eva Novak": (None, FOO),
        "Ivo Reis": (None, FOO),
        "Wei Wang": (None, None),
    }
    for message, edit in {"already has": Edit(None, "Eva Novak"), "has no 'Rui": Edit("Rui Costa", None)}.items():
        with pytest.raises(UserError, match=message):
            edit_items(database, FOO, "committee", [edit])


def test_a_correction_of_what_has_changed_since_is_refused(web, database):
    store(database, two_rounds(web))
    read = state(database)["versions"]
    correct(database, FOO, "deadline", ["2027-02-08"], version=read["deadline"])
    correct(database, FOO, "city", ["Porto"], version=read["city"])
    with pytest.raises(Outdated):
        correct(database, FOO, "deadline", ["2027-02-03"], version=read["deadline"])
    with pytest.raises(Outdated):
        uncorrect(database, FOO, "city", read["city"])
    assert (dates(database)[0], row(database)["city"]) == ("2027-02-08", "Porto")


def store_as_format_1(database, corrections):
    with correcting(database) as session:
        (subject,) = session.subjects(session.find(FOO))
        for name, values in corrections.items():
            session.add(Action.SET, anchors(subject, subject.edition), attribute=name, values=values)
        session.apply([subject.id])


def test_whole_values_as_format_1_stored_them_keep_their_effect(web, database):
    store(database, two_rounds(web))
    stored = {"deadline": ["2027-01-20"], "deadline_timezone": ["banana"], "page_limit": [-3], "topics": []}
    store_as_format_1(database, stored)
    assert (deadline(database), row(database)["page_limit"]) == (("2027-01-20", "23:59", "banana"), -3)
    for name in stored:
        uncorrect(database, FOO, name)
    assert (dates(database), deadline(database)) == (["2027-02-01", "2027-06-01"], ("2027-06-01", "23:59", "AoE"))


def test_steps_as_format_1_stored_them_move_their_own_columns_only(web, database):
    store(database, call(web, step("submission", "2027-02-01"), step("notification", "2027-03-15")))
    store_as_format_1(database, {"milestones": [{"kind": "submission", "date": "2027-02-08"}, {"label": "no date"}]})
    assert (row(database)["deadline"], row(database)["notification_date"]) == ("2027-02-08", "2027-03-15")


DAYS = st.sampled_from([f"2027-{month:02}-10" for month in range(1, 10)])
REQUESTS = st.tuples(st.booleans(), st.sampled_from(list(KINDS)), st.sampled_from(["", "1", "2"]), DAYS | st.none())


@given(st.lists(REQUESTS, min_size=1, max_size=5))
def test_after_any_corrections_each_date_column_is_a_step(ontology, requests):
    cfp, made = ontology.classes["cfp"], []
    steps = [
        step("abstract", "2027-02-01"),
        step("submission", "2027-03-01", **AOE),
        step("notification", "2027-05-01"),
    ]
    stated = {"milestones": steps, "deadline_time": ["23:59"]} | {KINDS[each["kind"]]: [each["date"]] for each in steps}

    def cells():
        found = {name: [Value(each, FOO) for each in values] for name, values in stated.items()}
        apply_corrections(cfp, found, made)
        return found

    for is_column, kind, round_, day in requests:
        named = {"kind": kind, "round": round_}
        edit = Edit(None, named | {"date": day}) if day else Edit(named, None)
        try:
            if is_column:
                request = setting(ontology, cfp, cfp.attributes[KINDS[kind]], cells(), [day or ""], round_, ())
            else:
                request = item_edits(ontology, cfp, cfp.attributes["milestones"], cells(), [edit])
        except UserError:
            continue
        made.append(Correction(0, len(made), Action.SET, [], **request._asdict()))
        row = {name: [each.value for each in values] for name, values in cells().items()}
        days = {kind: [each["date"] for each in row["milestones"] if each["kind"] == kind] for kind in KINDS}
        assert not day or day in days[kind]
        assert all(set(row[name]) <= set(days[kind]) for kind, name in KINDS.items())
        assert row["deadline"] == days["submission"][-1:]
        assert row["deadline"] or not row["deadline_time"]


def read(ontology, column, text):
    page_class, name = column.split(".")
    return typed_values(ontology, ontology.classes[page_class].attributes[name], [text])[0]


@pytest.mark.parametrize(
    ("column", "texts", "value"),
    [
        ("cfp.country", ["Spain", "españa", " es ", "ES"], "ES"),
        ("cfp.country", ["UK", "United Kingdom"], "GB"),
        ("cfp.start_date", ["2027-03-15", "15 March 2027", "Mar 15, 2027", "15/03/2027", "2027/3/15"], "2027-03-15"),
        ("cfp.deadline_time", ["17:00", "5 PM", "5:00 p.m.", "17h", "17:00:00"], "17:00"),
        ("cfp.deadline_timezone", ["aoe", "Anywhere on Earth", "UTC-12", "-12:00"], "AoE"),
        ("cfp.deadline_timezone", ["cest", "CET", "Central European Time"], "CET"),
        ("cfp.deadline_timezone", ["europe/london", "London time"], "Europe/London"),
        ("cfp.page_limit", ["12", "+12"], 12),
        ("cfp.contact", ["Chairs@Foo.example", "mailto:chairs@foo.example"], "chairs@foo.example"),
        ("cfp.fees", ["student: €90", "label=student; amount=90; currency=eur"], ["student", 90, "EUR"]),
        ("researcher.position", ["PhD student", "phd_student"], "phd_student"),
        ("researcher.orcid", ["https://orcid.org/0000-0002-1694-233x"], "0000-0002-1694-233X"),
        ("paper.doi", ["https://doi.org/10.1000/ABC"], "10.1000/abc"),
    ],
)
def test_what_is_typed_is_read_by_its_value_type(ontology, column, texts, value):
    found = [read(ontology, column, text) for text in texts]
    assert [list(each.values()) if isinstance(each, dict) else each for each in found] == [value] * len(texts)


@pytest.mark.parametrize(
    ("column", "texts", "message"),
    [
        ("cfp.country", ["Spian", "XX"], "a country's name"),
        ("cfp.start_date", ["0027-03-15", "2027-02-30", "03/04/2027", "15 March", "1-3 May 2027"], "a date with its"),
        ("cfp.deadline_time", ["25:99", "25:00", "12:60", "soon"], "an hour"),
        ("cfp.deadline_timezone", ["banana", "UTC+19", "Europe/Atlantis"], "a zone"),
        ("cfp.page_limit", ["-3", "0"], "at least 1"),
        ("cfp.page_limit", ["8.5", "eight"], "a whole number"),
        ("cfp.contact", ["the chairs"], "an email"),
        ("cfp.submission_url", ["javascript:alert(1)", "https://"], "an address"),
        ("cfp.milestones", ["kind=submission; date=2027-03-01; time=25:99"], "the time of milestones"),
        ("cfp.milestones", ["kind=party; date=2027-03-01"], "one of opening, camera ready"),
        ("cfp.milestones", ["kind=submission"], "needs its date"),
        ("cfp.committee", ["name=Ana Lima; age=30"], "no field 'age'"),
        ("researcher.position", ["wizard"], "one of .*professor"),
        ("paper.year", ["27"], "four digits"),
    ],
)
def test_what_is_no_such_value_is_refused(ontology, column, texts, message):
    for text in texts:
        with pytest.raises(UserError, match=message):
            read(ontology, column, text)


def test_a_deadline_may_be_typed_with_its_hour_and_zone(ontology):
    attribute = ontology.classes["cfp"].attributes["deadline"]
    for text in ("1 March 2027, 23:59 AoE", "2027-03-01T23:59:00-12:00", "Monday, March 1, 2027 at 11:59 pm (AoE)"):
        assert typed_step(ontology, attribute, text) == {"date": "2027-03-01", **AOE}
    for text in ("2027-03-01 25:99", "2027-03-01 25:00", "Friday 1 March 2027", "2027-03-01 12:00 banana"):
        with pytest.raises(UserError, match="an hour and a zone"):
            typed_step(ontology, attribute, text)

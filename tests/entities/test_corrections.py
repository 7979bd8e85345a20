import pytest

from support.said import exported, member, store
from webclass.errors import UserError
from webclass.store.curation.corrections import (
    correct,
    correction_state,
    delete,
    merge,
    remove,
    removed_rows,
    split,
    uncorrect,
    undo,
)
from webclass.store.entities.entities import current_id

FOO, BAR, ANA = "https://foo.example/", "https://bar.example/", "https://uni.example/~ana/"


def test_a_correction_outlasts_new_claims_and_a_new_main_page(web, database):
    store(database, web.call(FOO + "cfp.html", city="Braga", topics=["Soil"]))
    first = correct(database, FOO + "cfp.html", "city", ["Porto"])
    correct(database, first, "topics", [])
    correct(database, first, "chairs", ["Ana Lima", '{"name": "Rui Costa", "role": "general"}'])
    store(database, web.call(FOO, city="Faro", topics=["Seeds"], links=[FOO + "cfp.html"]))
    (row,) = exported(database, "cfp")
    assert (row["url"], row["city"], row["topics"]) == (FOO, "Porto", [])
    assert {each["id"] for each in row["chairs"]} == {each["id"] for each in exported(database, "researcher")}
    uncorrect(database, first, "city")
    assert exported(database, "cfp")[0]["city"] == "Faro"


def test_corrections_stay_with_their_records_when_a_list_shifts(web, database):
    def listing(*names):
        records = [{"acronym": f"{name} 2027", "city": "Braga"} for name in names]
        store(database, web.page("https://list.example/", "cfp", "list", records=records))
        return {row["acronym"][:3]: row for row in exported(database, "cfp")}

    rows = listing("FOO", "BAR", "BAZ")
    correct(database, rows["FOO"]["id"], "city", ["Porto"])
    remove(database, rows["BAR"]["id"])
    cities = {name: row["city"] for name, row in listing("NEW", "BAZ", "FOO", "BAR").items()}
    assert cities == {"NEW": "Braga", "BAZ": "Braga", "FOO": "Porto"}
    undo(database, removed_rows(database)[0]["correction"])
    assert len(exported(database, "cfp")) == 4


def test_a_correction_stays_with_its_edition(web, database):
    store(database, web.call(FOO, "FOO 2026"))
    correct(database, FOO, "city", ["Porto"])
    store(database, web.call(FOO, "FOO 2027"))
    assert {row["acronym"]: row["city"] for row in exported(database, "cfp")} == {"FOO 2026": "Porto", "FOO 2027": None}


def test_a_merge_and_then_a_split_survive_later_crawls(web, database):
    store(database, web.person(ANA, "Ana Lima"), web.person(BAR, "Ana Costa", email="ana@bar.example"))
    ids = [row["id"] for row in exported(database, "researcher")]
    merged = merge(database, ids)
    store(database, web.person(ANA, "Ana Lima", position="professor"))
    (row,) = exported(database, "researcher")
    assert (row["id"], row["position"], row["email"]) == (merged, "professor", "ana@bar.example")
    with database.read() as connection:
        assert {current_id(connection, each) for each in ids} == {merged}
    split(database, merged, [BAR])
    store(database, web.person(BAR, "Ana Costa"))
    assert [row["id"] for row in exported(database, "researcher")] == ids


def test_merged_rows_have_the_corrections_of_both_until_the_merge_is_undone(web, database):
    store(database, web.call(FOO, city="Braga", page_limit=8), web.call(BAR, "BAR 2027"))
    correct(database, BAR, "page_limit", ["12"])
    correct(database, BAR, "city", ["Faro"])
    correct(database, FOO, "city", ["Porto"])
    merged = merge(database, [FOO, BAR])
    assert [(row["city"], row["page_limit"]) for row in exported(database, "cfp")] == [("Porto", 12)]
    with database.read() as connection:
        (made,) = correction_state(connection, database.ontology, merged)["merges"]
    undo(database, made)
    rows = {row["url"]: (row["city"], row["page_limit"]) for row in exported(database, "cfp")}
    assert rows == {FOO: ("Porto", 8), BAR: ("Faro", 12)}


def test_a_split_parts_namesakes_and_their_mentions(web, database):
    pages = [web.person(url, "Wei Wang", "Fudan University") for url in (ANA, BAR)]
    store(database, *pages, web.call(FOO, committee=[member("Wei Wang", "Fudan University")]))
    (row,) = exported(database, "researcher")
    new = split(database, row["id"], [BAR, FOO])
    store(database, web.person(BAR, "Wei Wang", "Fudan University", position="postdoc"))
    assert sorted(row["sources"] for row in exported(database, "researcher")) == [[BAR, FOO], [ANA]]
    assert exported(database, "cfp")[0]["committee"][0]["id"] == new


def test_a_split_takes_a_page_out_of_a_site(web, database):
    store(database, web.call(FOO), web.part(FOO + "school.html", FOO, acronym="FOO 2027", city="Faro"))
    split(database, FOO, [FOO + "school.html"])
    assert {row["url"]: row["city"] for row in exported(database, "cfp")} == {FOO: None, FOO + "school.html": "Faro"}


def test_a_page_that_was_split_off_keeps_its_class_when_it_is_read_otherwise(web, database):
    school = FOO + "school.html"
    store(database, web.call(FOO), web.part(school, FOO, acronym="FOO 2027", city="Faro"))
    split(database, FOO, [school])
    reread = web.part(school, FOO, acronym="FOO 2027", city="Porto")
    reread.profile.main = {"paper": 0.1}
    store(database, reread)
    assert {row["url"]: row["city"] for row in exported(database, "cfp")} == {FOO: None, school: "Porto"}


def test_a_deleted_person_does_not_come_back(web, database):
    committee = [member("Ana Lima", "Old College", ANA), member("Rui Costa")]
    store(database, web.person(ANA, "Ana Lima", "Old College"), web.call(FOO, committee=committee[:1]))
    store(database, web.call(FOO, committee=committee))
    delete(database, ANA)
    again = [member("Ana Lima"), member("Ana Lima", "Old College", role="chair")]
    store(database, web.person(ANA, "Ana Lima", "New College"), web.call(BAR, "BAR 2027", committee=again))
    assert [row["name"] for row in exported(database, "researcher")] == ["Rui Costa"]
    assert [each["name"] for row in exported(database, "cfp") for each in row["committee"]] == ["Rui Costa"]
    with database.read() as connection:
        assert "Lima" not in str(connection.exec_driver_sql("select * from wc_history").all())
    store(database, web.person("https://other.example/", "Ana Lima", "Far University"))
    assert len(exported(database, "researcher")) == 2


def test_mistakes_are_named_and_change_nothing(web, database):
    store(database, web.call(FOO), web.person(ANA, "Ana Lima"))
    before = exported(database, "cfp", stamps=True)
    mistakes = {
        "no entity": lambda: delete(database, "nobody"),
        "no attribute 'town'": lambda: correct(database, FOO, "town", ["Porto"]),
        "YYYY-MM-DD": lambda: correct(database, FOO, "deadline", ["2027-02-30"]),
        "takes one value": lambda: correct(database, FOO, "city", ["New", "York"]),
        "a whole number": lambda: correct(database, FOO, "page_limit", ["9" * 30]),
        "JSON object": lambda: correct(database, FOO, "milestones", ["soon"]),
        "no correction": lambda: uncorrect(database, FOO, "city"),
        "two different rows": lambda: merge(database, [FOO, FOO]),
        "different classes": lambda: merge(database, [FOO, ANA]),
        "not among": lambda: split(database, FOO, [BAR]),
        "would stay": lambda: split(database, FOO, [FOO]),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(UserError, match=message):
            mistake()
    assert exported(database, "cfp", stamps=True) == before


def test_new_spellings_of_a_deleted_person_stay_out_though_the_pages_are_gone(web, database):
    store(database, web.person(ANA, "Ana Lima", "Old College"))
    delete(database, ANA)
    store(database, web.call(FOO, committee=[member("A. Lima", url=ANA), member("Ana M. Lima", "Old College")]))
    assert exported(database, "researcher") == []


def test_a_corrected_date_takes_its_milestone_along(web, database):
    step = {"kind": "submission", "track": "main", "date": "2027-02-01"}
    store(database, web.call(FOO, deadline="2027-02-01", milestones=[step]))
    for dates in (["2027-02-20"], []):
        correct(database, FOO, "deadline", dates)
        assert [each["date"] for each in exported(database, "cfp")[0]["milestones"]] == dates

import time
from datetime import date

import pytest

from support.said import exported, member, store, tell
from webclass.resolve.digest import pointer
from webclass.resolve.editions import next_edition
from webclass.store.entities import digests
from webclass.store.entities.entities import current_id, first_ids, history, iter_entities
from webclass.store.entities.rows import stamp
from webclass.store.frontier import follow_ups

FOO, BAR, ANA = "https://foo.example/", "https://bar.example/", "https://uni.example/~ana/"
LATER = time.time() + 86400


def test_a_changed_value_keeps_its_history(web, database):
    store(database, web.call(FOO, deadline="2027-02-01"))
    store(database, web.call(FOO, deadline="2027-02-15"), now=LATER)
    (row,) = exported(database, "cfp", stamps=True)
    with database.read() as connection:
        changes = history(connection, row["id"])
    assert changes == [{"attribute": "deadline", "old": "2027-02-01", "new": "2027-02-15", "seen_at": stamp(LATER)}]
    assert row["first_seen"] < row["changed_at"] == stamp(LATER)


def test_an_unchanged_page_moves_only_last_checked(web, database):
    store(database, web.call(FOO))
    (before,) = exported(database, "cfp", stamps=True)
    store(database, web.call(FOO), now=LATER)
    assert exported(database, "cfp", stamps=True) == [before | {"last_checked": stamp(LATER)}]


def test_a_page_that_is_gone_marks_its_row_and_erases_nothing(web, database):
    store(database, web.call(FOO, city="Porto"))
    (row,) = exported(database, "cfp")
    tell(database, digests.mark_gone, FOO)
    assert exported(database, "cfp") == [row | {"status": "gone"}]
    store(database, web.call(FOO, city="Porto"))
    assert exported(database, "cfp") == [row]
    store(database, web.page(FOO, text="Something went wrong"))
    assert exported(database, "cfp") == [row | {"status": "gone"}]
    store(database, web.call(FOO, city="Porto"))
    assert exported(database, "cfp") == [row]


def test_a_home_page_that_moves_stays_one_row(web, database):
    store(database, web.person(ANA, "Ana Lima", "Old College"))
    (old,) = exported(database, "researcher")
    store(database, pointer(ANA, BAR), web.person(BAR, "Ana Lima", "New College"))
    (new,) = exported(database, "researcher")
    assert (new["url"], new["status"], new["affiliation"]["name"]) == (BAR, "active", "New College")
    with database.read() as connection:
        assert current_id(connection, old["id"]) == new["id"]


@pytest.mark.parametrize("together", [True, False])
def test_next_years_edition_at_the_same_address_is_a_second_row(web, database, together):
    def site(year, name):
        return web.call(FOO, f"FOO {year}"), web.part(FOO + "pc.html", FOO, committee=[member(name)])

    store(database, *site(2026, "Ana Lima"))
    (old,) = exported(database, "cfp")
    for pages in [site(2027, "Rui Costa")] if together else zip(site(2027, "Rui Costa")):
        store(database, *pages)
    kept, new = sorted(exported(database, "cfp"), key=lambda row: row["acronym"])
    assert kept == old
    assert ([each["name"] for each in new["committee"]], new["series_id"]) == (["Rui Costa"], old["series_id"])


def test_a_journal_has_no_editions(web, database):
    for year in (2026, 2027):
        store(database, web.page(FOO, "cfp", subclass="Journal", name=f"Tomato Letters {year}"))
    assert [row["name"] for row in exported(database, "cfp")] == ["Tomato Letters 2027"]


def test_an_old_id_still_resolves_and_calendars_keep_the_first(web, database):
    store(database, web.call(FOO + "cfp.html"))
    (first,) = exported(database, "cfp")
    store(database, web.call(FOO, links=[FOO + "cfp.html"]), now=LATER)
    (row,) = exported(database, "cfp", stamps=True)
    assert row["url"] == FOO and row["id"] != first["id"] and row["first_seen"] < stamp(LATER)
    with database.read() as connection:
        assert current_id(connection, first["id"]) == row["id"]
        assert first_ids(connection, [row["id"]]) == {row["id"]: first["id"]}


def test_calendars_keep_a_rows_id_when_it_takes_in_the_older_row_of_a_sub_page(web, database):
    store(database, web.call(FOO + "awards.html", "AWARDS 2027"))
    store(database, web.call(FOO), now=LATER)
    ids = {row["url"]: row["id"] for row in exported(database, "cfp")}
    store(database, web.part(FOO + "awards.html", FOO, acronym="FOO 2027"), now=LATER)
    with database.read() as connection:
        assert current_id(connection, ids[FOO + "awards.html"]) == ids[FOO]
        assert first_ids(connection, [ids[FOO]]) == {ids[FOO]: ids[FOO]}


def test_since_gives_changes_removals_and_merges(web, database):
    committee = [member("Ana Lima", "Old College"), member("Eva Roy")]
    store(database, web.call(FOO, committee=committee), web.call(BAR, "BAR 2027", committee=[member("Rui Costa")]))
    ids = {row["name"]: row["id"] for row in exported(database, "researcher")}
    store(database, web.person(ANA, "Ana Lima", "Old College"), now=LATER)
    tell(database, digests.withdraw, BAR, now=LATER)
    ana, *went = iter_entities(database, "researcher", stamp(LATER))
    assert ana["url"] == ANA
    assert {row["id"]: (row["status"], row["merged_into"]) for row in went} == {
        ids["Ana Lima"]: ("merged", ana["id"]),
        ids["Rui Costa"]: ("removed", None),
    }


def test_follow_ups(web, database):
    committee = [member("Ana Lima", "Old College"), member("Eva Roy"), member("Rui Costa", "Old College", BAR)]
    store(
        database,
        web.call(FOO + "2026/", "FOO 2026", deadline="2026-02-01"),
        web.call(FOO + "2027/", deadline="2027-02-01", committee=committee),
    )
    assert list(follow_ups.near_dates(database, date(2027, 1, 20))) == [(FOO + "2027/", date(2027, 2, 1))]
    assert list(follow_ups.next_editions(database, "cfp", date(2026, 6, 1))) == []
    assert [each.urls[0] for each in follow_ups.next_editions(database, "cfp", date(2027, 6, 1))] == [FOO + "2028/"]
    assert [each.query for each in follow_ups.unlinked(database, "researcher", 10)] == ['"Ana Lima" Old College']


@pytest.mark.parametrize(
    ("url", "first"),
    [
        ("https://foo2026.example/", "https://foo2027.example/"),
        ("https://2026.foo.example/foo26/a%26b", "https://2027.foo.example/foo27/a%26b"),
        ("http://127.0.0.26:2026/2026/", "http://127.0.0.26:2026/2027/"),
        ("https://foo.example/event/12026/", None),
    ],
)
def test_only_the_year_of_an_address_advances(url, first):
    lead = next_edition("cfp", url, "FOO'26", 2026, 2026)
    assert (next(iter(lead.urls), None), lead.query) == (first, "FOO 2027")


@pytest.mark.parametrize("home_first", [True, False])
@pytest.mark.parametrize("home_first_next_year", [True, False])
def test_an_edition_keeps_its_last_values_whichever_page_turns_first(web, database, home_first, home_first_next_year):
    nights = [(2026, "Eva Roy", True), (2026, "Ana Lima", home_first), (2027, "Rui Costa", home_first_next_year)]
    for night, (year, name, in_order) in enumerate(nights):
        site = [web.call(FOO, f"FOO {year}"), web.part(FOO + "pc.html", FOO, committee=[member(name)])]
        for second, page in enumerate(site if in_order else reversed(site)):
            store(database, page, now=night * 86400 + second)
    committees = {row["acronym"]: [each["name"] for each in row["committee"]] for row in exported(database, "cfp")}
    assert committees == {"FOO 2026": ["Ana Lima"], "FOO 2027": ["Rui Costa"]}

"""The demo, and the commands that look at its database."""

import json
import re
import shutil
from datetime import date, timedelta

from support.web import Site, redirect
from support.zygote import QuickShell

CALL = """<title>GULL 2031</title><h1>GULL 2031: 4th Workshop on Seabird Tracking</h1><h2>Call for papers</h2>
<h2>Important dates</h2><p>Paper submission deadline: 3 March 2031<p>Notification of acceptance: 9 April 2031"""


def test_the_demo_fills_five_linked_tables_and_leaves_the_users_database_alone(demo):
    assert not demo.users_database.exists()
    for words in ("TIDAL", "Harbour Retrieval Lab", "OpenShelf", "Inês Prado", "Behind the Search Box"):
        assert words in demo.output
    shell = QuickShell(demo.database.parent, WEBCLASS_DB=str(demo.database))
    calls = {each["acronym"]: each for each in shell.export("cfp")}
    assert calls.keys() == {"TIDAL", "SmallSearch", "SIRA", "GRAPHS"}
    assert date.fromisoformat(calls["TIDAL"]["deadline"]) - demo.day in (timedelta(45), timedelta(46))
    assert calls["SmallSearch"]["city"] == "Lisbon"
    homes = {each["id"] for each in shell.export("researcher") if each["url"]}
    assert len(homes & {each["id"] for each in calls["TIDAL"]["committee"]}) == 2
    assert [each["name"] for each in shell.export("organization") if each["url"]] == ["Harbour Retrieval Lab"]


def test_status_shows_who_sent_whom_what(demo, tmp_path):
    shutil.copy(demo.database, tmp_path / "webclass.db")
    status = json.loads(QuickShell(tmp_path).run("status", "--json").stdout)
    committee = next(each for each in status["hints"] if each["rule"] == "cfp.committee")
    assert (committee["from"], committee["to"], committee["right"]) == ("cfp", "researcher", 1.0)
    assert 0 < status["runs"][0]["harvest_rate"] < 1
    assert "cfp.committee" in QuickShell(tmp_path).run("status", "--all").stdout


def test_explain_shows_a_stored_page_with_its_row(demo, tmp_path):
    shutil.copy(demo.database, tmp_path / "webclass.db")
    output = QuickShell(tmp_path).run("explain", "http://tidal.example/next/").stdout
    assert "Kind:  content" in output
    assert "city = Lisbon" in output
    assert "for: the only place; city and country; beside the dates" in output
    assert "against: said once" in output
    assert "the chance, by itself, that it is a main page" in output
    assert "has 0 parts in its path" in QuickShell(tmp_path).run("explain", "http://jonaskeller.example/").stdout
    assert "← http://tidal.example/next/dates.html" in output


def test_explain_shows_the_sites_part(demo, tmp_path):
    shutil.copy(demo.database, tmp_path / "webclass.db")
    output = QuickShell(tmp_path).run("explain", "http://tidal.example/next/committee.html", "--all").stdout
    assert re.search(r"It belongs to http://tidal.example/next/: (0\.[5-9]|1)", output)
    assert re.search(r"\+\d\.\d\d  that page (is|has|links) ", output)
    assert "compared with http://tidal.example/next/dates.html" in output


def test_explain_reads_a_file_and_makes_no_database(tmp_path):
    (tmp_path / "call.html").write_text(CALL)
    output = QuickShell(tmp_path).run("explain", "call.html").stdout
    assert "deadline = 2031-03-03" in output
    assert "Paper submission deadline: 3 March 2031" in output
    assert [each.name for each in tmp_path.iterdir()] == ["call.html"]
    assert "no http(s) address, and no file" in QuickShell(tmp_path).run("explain", "cal.html", code=1).stderr


def test_explain_fetches_an_address_through_its_redirects(tmp_path):
    with Site({"/": redirect("/2031/"), "/2031/": CALL}) as site:
        output = QuickShell(tmp_path, WEBCLASS_SEARCH="0").run("explain", site.url()).stdout
        assert site.log[0].path == "/robots.txt"
    assert "/2031/ (fetched now)" in output
    assert "deadline = 2031-03-03" in output

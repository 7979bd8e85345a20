"""Forms in a real crawl."""

import json

import pytest

from support.library import Catalogue
from support.web import Site, redirect
from support.zygote import QuickShell
from webclass.seeds.live import live_search
from webclass.store import open_database


def crawl(shell, site, *more, name="paper"):
    shell.run("crawl", name, "--seeds", site.url(), "-s", "DOWNLOAD_DELAY=0", *more)


def titles(shell):
    return {row["title"] for row in shell.export("paper") if row["url"]}


def sources(shell):
    return [json.loads(line) for line in shell.run("forms", "--format", "jsonl").stdout.splitlines()]


def searches(site):
    return [hit for hit in site.log if hit.path.startswith("/find")]


def test_a_catalogue_is_harvested_in_two_runs_listed_and_searched_live(tmp_path, database_url, ontology, monkeypatch):
    catalogue, shell = Catalogue(40), QuickShell(tmp_path, WEBCLASS_DB=database_url)
    with Site(catalogue.pages) as site:
        crawl(shell, site, "--max-pages", "12")
        crawl(shell, site)
        assert titles(shell) == set(catalogue.papers)
        assert len(site.paths) == len(set(site.paths))
        assert "/find?db=main&page=4" in site.paths
        (source,) = sources(shell)
        assert (source["class"], source["status"], source["results"]) == ("paper", "harvested", 40)
        assert [each["attribute"] for each in source["fields"]] == [None, "authors", "year"]

        monkeypatch.setenv("WEBCLASS_ENGINES", "none")
        monkeypatch.setattr("webclass.seeds.live.DELAY", 0)
        with open_database(database_url, ontology) as database:
            answer = live_search(database, "learning", "paper", {"year": "2020"})
            assert live_search(database, "nothing").hits == []
    wanted = {title for title, paper in catalogue.papers.items() if "Learning" in title and paper[2] == "2020"}
    assert wanted and {hit.title for hit in answer.hits} == wanted
    assert "Year (select: 2016, " in shell.run("forms", "--schema", "paper").stdout


def test_a_post_form_waits_for_the_users_word(tmp_path):
    catalogue, shell = Catalogue(30, strict=True, method="POST"), QuickShell(tmp_path)
    with Site(catalogue.pages) as site:
        crawl(shell, site)
        assert searches(site) == []
        assert f"WEBCLASS_POST_FORMS={site.url('/find')}" in shell.run("forms").stdout
        crawl(shell, site, "-s", f"WEBCLASS_POST_FORMS={site.url('/find')}")
    assert searches(site)[0].method == "POST"
    assert titles(shell) == set(catalogue.papers)


@pytest.mark.parametrize(
    ("robots", "name", "status", "most"), [("Disallow: /find", "paper", "disallowed", 0), ("", "cfp", "unrelated", 17)]
)
def test_a_forbidden_or_unrelated_form_is_left_alone(tmp_path, robots, name, status, most):
    shell = QuickShell(tmp_path)
    with Site(Catalogue(100).pages | {"/robots.txt": f"User-agent: *\n{robots}"}) as site:
        crawl(shell, site, name=name)
    assert len(searches(site)) <= most
    assert len(site.paths) <= 2 + 2 * most
    assert [(each["class"], each["status"]) for each in sources(shell)] == [(None, status)]


def test_a_search_that_redirects_for_ever_ends(tmp_path):
    pages = Catalogue(10).pages | {"/find": redirect("/a"), "/a": redirect("/b"), "/b": redirect("/a")}
    with Site(pages) as site:
        crawl(QuickShell(tmp_path), site)
    assert site.paths.count("/a") == 1

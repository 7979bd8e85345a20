import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.said import Web, store
from support.web import Site, redirect, write_warc
from support.zygote import QuickShell
from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.contexts.running import entities_of, run_context, run_steps
from webclass.mediator.contexts.steps import cheapest_first, read_context
from webclass.mediator.contexts.texts import labels
from webclass.store import open_database

ROBOTS = "soft robots, grippers, actuators, locomotion, tactile sensors, manipulation"
GENES = "genome sequencing, proteins, cell biology, gene expression, molecular pathways"
CALLS = {  # the address, the topics, and what it links to
    "ARM": ("http://arm.cs.uni.ac.uk/2027/", ROBOTS, ["LEG", "GRIP"]),
    "LEG": ("http://leg.lab.pt/", ROBOTS + ", walking", ["GRIP"]),
    "GRIP": ("http://grip.example.edu/events/", ROBOTS + ", hands", []),
    "DNA": ("http://dna.blog.com.br/", GENES, ["RNA"]),
    "RNA": ("http://rna.example.org/2027/", GENES + ", splicing", ["CELL"]),
    "CELL": ("http://cell.example.org/", GENES + ", membranes", ["DNA"]),
}
URL = {name: url for name, (url, _, _) in CALLS.items()}
LINKS = "http://links.example/"


def call(name, topics, links=()):
    anchors = "".join(f'<a href="{link}">related</a> ' for link in links)
    return f"""<title>{name} 2027</title><h1>{name} 2027: Workshop on {name.title()} Studies</h1>
    <h2>Call for Papers</h2><p>We invite papers on {topics}.</p><h2>Important dates</h2>
    <ul><li>Paper submission deadline: March 1, 2027
    <li>Notification of acceptance: April 20, 2027</ul><footer>{anchors}</footer>"""


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, ontology):
    folder = tmp_path_factory.mktemp("contexts")
    pages = {url: call(name, topics, map(URL.get, links)) for name, (url, topics, links) in CALLS.items()}
    pages[URL["LEG"]] += '<a href="https://funder.example/grants/7">funder</a>'
    pages |= {LINKS: '<p>Bookmarks <a href="/go">arm</a>', LINKS + "go": redirect(URL["ARM"])}
    write_warc(folder / "web.warc.gz", pages)
    QuickShell(folder).run("crawl", "cfp", "--archive", "web.warc.gz")
    with Mediator(open_database(folder / "webclass.db", ontology)) as mediator:
        mediator.file = folder / "a.context"
        yield mediator


def result(mediator, text):
    mediator.file.write_text(text.format(**URL), "utf-8")
    rows = run_context(mediator, mediator.file)[-1].rows
    return {entity["acronym"].split()[0]: row for _, entity, row in entities_of(mediator, rows)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("search genome", "CELL DNA RNA"),
        ("search genome\ndrop search splicing", "CELL DNA"),
        ("country uk, Portugal", "ARM LEG"),
        ("\ufeff# mine\r\n\r\nKEEP Country: .BR  # Brazil\r\n", "DNA"),
        ("domain edu", "ARM GRIP"),
        ("domain com.br .org", "CELL DNA RNA"),
        ("drop host blog lab exam*", "ARM"),
        ("path 2027", "ARM RNA"),
        ("path event", ""),
        (r"pattern \.org/\d+/$", "RNA"),
        ("resembles rna.example.org/2026 edits=1", "RNA"),
        ("links-to {GRIP}", "ARM LEG"),
        ("links-to funder.example/*", "LEG"),
        ("linked-from {ARM}", "GRIP LEG"),
        (f"linked-from {LINKS}", "ARM"),
        ("near {GRIP} hops=0", "GRIP"),
        (f"near {LINKS} hops=2", "ARM GRIP LEG"),
        ("like {DNA}", "CELL DNA RNA"),
        ("like {ARM} {LEG} unlike {DNA}", "ARM GRIP LEG"),
        ("search robots\nrank pagerank\ntop 1", "GRIP"),
        ("search robots\nrank authorities\ntop 1", "GRIP"),
        ("search robots\nrank hubs\ntop 1", "ARM"),
        ("boost 5 country br\nboost country pt\ntop 2", "DNA LEG"),
        ("rank search membranes\ntop 1", "CELL"),
        ("rank like {RNA}\ntop 1", "RNA"),
        ("boost host cell\ntop 1\ncountry pt", ""),
        ("group domain\nlabel edu\nboost host grip\ntop 1", "GRIP"),
        ("search nothingatall\nrank hubs\nlike {ARM}\ngroup clusters\ngroup communities", ""),
        ("country pt\ngroup clusters count=4\ngroup communities", "LEG"),
    ],
)
def test_steps(crawled, text, expected):
    assert " ".join(sorted(result(crawled, text))) == expected


@pytest.mark.parametrize("way", ["clusters", "clusters count=2", "communities"])
def test_groups_are_the_topics_and_are_named_by_their_words(crawled, way):
    group = {name: row.group for name, row in result(crawled, f"group {way}").items()}
    assert group["ARM"] == group["LEG"] == group["GRIP"] != group["DNA"] == group["RNA"] == group["CELL"]
    for name, topics in (("ARM", ROBOTS), ("DNA", GENES)):
        assert set(group[name].replace(",", "").split()) <= set(topics.replace(",", "").split())


def test_small_words_of_other_languages_label_nothing(ontology):
    texts = ["a análise de uma das redes", "uma das redes de que", "die Roboter und der", "der und die Roboter"]
    assert labels(texts, [0, 0, 1, 1], ontology) == {0: "redes, análise", 1: "roboter"}


STEPS = [
    "search workshop sort:-name",
    "drop search hands",
    "rank search walking",
    "drop country br",
    "boost 3 path 2027",
]
STEPS += ["near {ARM} hops=1", "rank pagerank", "rank hubs", "top 3", "group domain", "rank like {RNA}"]


@given(st.lists(st.sampled_from(STEPS), min_size=2, max_size=5))
def test_running_cheap_steps_first_changes_no_result(crawled, lines):
    crawled.file.write_text("\n".join(lines).format(**URL))
    steps = read_context(crawled.file)
    written, planned = (run_steps(crawled, each)[-1].rows for each in (steps, cheapest_first(steps)))
    assert [(row.id, row.group, pytest.approx(row.score)) for row in written] == [
        (row.id, row.group, row.score) for row in planned
    ]


def test_cheap_steps_pass_dear_ones_but_no_barrier(tmp_path):
    (path := tmp_path / "a").write_text("like a.example\nnear a.example\ncountry pt\nsearch x\ntop 3\npagerank\npath x")
    assert [step.line for step in cheapest_first(read_context(path))] == [4, 3, 2, 1, 5, 7, 6]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("contry pt", "did you mean country"),
        ("country Atlantis", "is no country"),
        ("drop pagerank", "goes with rank"),
        ("group clusters five", "takes no 'five'"),
        ("near {ARM} hops=two", "hops=NUMBER"),
        ("near nowhere.example", "no stored page"),
        ("like nowhere.example", "no stored page"),
        ("like robots", "not the address"),
        ("pattern (", "not a regular expression"),
        ("top -1", "whole number"),
        ("host", "needs something"),
        ("label x", "needs a group step"),
        ("run 99", "no run 99"),
        ("search deadline>soonish", "soonish"),
    ],
)
def test_a_bad_step_is_named_by_its_line(crawled, line, message):
    with pytest.raises(UserError, match=f"a.context, line 2: .*{message}"):
        result(crawled, f"search robots\n{line}")


def test_runs_are_kept_with_what_each_step_removed(database_url, ontology, run, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBCLASS_DB", str(database_url))
    web, path = Web(ontology), tmp_path / "a.context"

    def acronyms(*arguments):
        lines = run("context", *arguments, "--format", "jsonl").stdout.splitlines()
        return sorted(json.loads(line)["acronym"].split()[0] for line in lines)

    with Mediator(open_database(database_url, ontology)) as mediator:
        store(mediator.database, *(web.call(URL[name], f"{name} 2027") for name in ("ARM", "LEG", "DNA")))
        path.write_text("drop country br\ndrop country pt")
        printed = run("context", "run", path)
        assert "line 2: drop country pt → 1 left, 1 removed (LEG" in printed.stderr
        assert URL["ARM"] in printed.stdout
        store(mediator.database, web.call(URL["RNA"], "RNA 2027"))
    assert acronyms("show", 1) == ["ARM"]
    assert acronyms("show", 1, "--after", 1) == ["ARM", "LEG"]
    assert acronyms("show", 1, "--removed", 1) == ["DNA"]
    path.write_text("drop country br pt\ndrop run 1")
    assert acronyms("run", path) == ["RNA"]
    assert run("context", "history").stdout.count("a.context") == 2


def test_a_watch_reports_what_enters_a_context(tables, run):
    web = Web(tables.ontology)
    Path("pt.context").write_text("country pt")
    run("watch", "add", "--context", "pt.context", "--feed", "news.atom", "--remind", 0)
    store(tables.database, web.call(URL["LEG"], "LEG 2027"), web.call(URL["DNA"], "DNA 2027"))
    run("watch", "run")
    feed = Path("news.atom").read_text("utf-8")
    assert "LEG" in feed and "DNA" not in feed
    Path("pt.context").unlink()
    assert "pt.context" in run("watch", "run", code=1).stderr


def test_a_context_scopes_a_crawl(tmp_path):
    index = "<h1>Calls for papers</h1>" + "".join(
        f'<li><a href="/{path}/">{path} 2027 call for papers</a>' for path in ("robots", "blog", "genes")
    )
    pages = {f"/{path}/": call(path.upper(), ROBOTS) for path in ("robots", "blog", "genes")}
    with Site({"/": index, **pages}) as site:
        (tmp_path / "a.context").write_text(f"linked-from {site.url('/')}\ndrop path blog")
        QuickShell(tmp_path).run("crawl", "cfp", "--context", "a.context", "-s", "DOWNLOAD_DELAY=0")
        assert set(site.paths) - {"/robots.txt"} == {"/", "/robots/", "/genes/"}

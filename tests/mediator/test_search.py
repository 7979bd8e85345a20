import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.catalogue import NOW, TODAY, quarry
from support.pages import PREFIXES
from support.said import Web, store
from webclass.errors import UserError
from webclass.knowledge import load_ontology
from webclass.mediator.api import Mediator
from webclass.mediator.facets import facets_of
from webclass.mediator.web.access import Access
from webclass.mediator.web.app import create_app
from webclass.store import open_database
from webclass.store.curation import corrections
from webclass.store.search import matches

EXAMPLE = "workshops on information retrieval in Europe with a deadline in the next 90 days"
ANSWERS = {
    EXAMPLE: "QUARRY ROUNDS",
    "Workshops about IR in Europe, with deadlines within three months?": "QUARRY ROUNDS",
    "workshops sobre recuperação de informação na Europa com prazo nos próximos 90 dias": "QUARRY ROUNDS",
    "conferences and workshops on IR due before March": "BIG FAR PAST ROUNDS",
    "open workshops in Spain or Portugal": "QUARRY ROBO",
    "open robots workshops": "ROBO",
    "workshops that are still open": "FAR LATE QUARRY ROBO ROUNDS",
    "which workshops on medical retrieval are still accepting papers?": "",
    "conferences whose deadline has not passed": "BIG",
    "when are QUARRY papers due": "QUARRY",
    "sort:deadline class:paper": "Ranking",
    "closed workshops": "PAST",
    "when is the QUARRY deadline": "QUARRY",
    "where does FAR take place?": "FAR",
    "calls in Europe class:Conference": "BIG",
    "class:Conference calls in Europe": "BIG",
    "workshops outside Europe": "FAR",
    "workshops in June 2027": "QUARRY",
    "calls due next month": "FAR ROBO ROUNDS",
    "calls with a deadline between 15 February and March 1, 2027": "FAR QUARRY ROBO",
    "workshops on soft robots or legal information retrieval": "LATE ROBO",
    "papers since 2024": "Ranking",
    "journals": "SPECIAL",
    "journals OR conferences": "BIG SPECIAL",
    "calls NOT workshops": "BIG SPECIAL",
    "journal of search": "Ranking",
    "class:paper journal": "Ranking",
    "people working on robotics at Porto Tech": "João",
    "find calls due within a month": "BIG ROUNDS",
    "papers by Ana Lima published in 2025": "Ranking",
    "calls due since December": "BIG FAR LATE PAST QUARRY ROBO ROUNDS SPECIAL",
    "calls due between December and January": "BIG PAST",
    "country: FR": "LATE",
    "Conference on Information Retrieval deadline<2027-02": "BIG",
    "palimpsest": "QUARRY",
    "robot": "ROBO",
    "robot*": "Ana João ROBO",
    '"soft robots"': "ROBO",
    '"robots soft"': "",
    "neural OR legal": "FAR LATE",
    "neural AND legal OR medical": "PAST",
    "retrieval NOT (neural OR legal OR medical) -soft": "BIG QUARRY",
    "class:cfp NOT retrieval": "ROUNDS SPECIAL",
    "neural OR country:FR": "FAR LATE",
    "retreival neurall": "FAR",
    "class:cfp lisboa": "QUARRY",
    "araujo class:researcher": "João",
    "site:far.example": "FAR",
    "site:ar.example": "",
    "url:/2027/ class:cfp": "QUARRY",
    "https://www.late.example/": "LATE",
    "deadline>today country:ES": "ROBO",
    "deadline > 2027-07-01": "ROUNDS",
    "deadline>=2027-07-01": "LATE ROUNDS",
    "deadline:2027-02": "FAR ROBO ROUNDS",
    "deadline:..today+10d": "BIG PAST",
    "deadline<today today:2027-01-21": "BIG PAST",
    "country:Germany,jp country!=JP": "ROUNDS",
    "page_limit>9": "ROUNDS",
    "page_limit:1..8": "QUARRY",
    "fees.amount<100": "QUARRY",
    "committee:keller": "QUARRY",
    'topics:"digital libraries"': "QUARRY",
    "topics=information": "ROBO",
    "name:retriev* country:Asia": "FAR",
    "has:email": "Ana João",
    "changed_at>2027-01-09": "",
    "first_seen:2027-01-09 class:paper": "Ranking",
    "%": "",
    "url:%": "",
}


@pytest.mark.parametrize("query", ANSWERS)
def test_a_query_finds_exactly(found, query):
    assert sorted(found(query)) == ANSWERS[query].split()


def test_a_question_says_how_it_was_read_in_a_query_that_finds_the_same(tables, found):
    reading = tables.search(EXAMPLE, today=TODAY).query.reading
    assert reading == "class:Workshop information retrieval country:Europe deadline:today..2027-04-10"
    assert found(reading) == found(EXAMPLE)


@pytest.mark.parametrize(
    "query", ["open source", "Theresa May", "march madness", "deadline scheduling", "the who", "Physics Today"]
)
def test_words_that_only_look_like_grammar_stay_words(tables, query):
    assert tables.search(query).query.reading == query


def test_a_months_abbreviation_may_begin_a_topic(tables):
    assert tables.search("workshops in set theory").query.reading == "class:Workshop set theory"


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("workshops in Spian", "Nothing matches “Spian”. Did you mean Spain?"),
        ("neural zzz retrieval", "Nothing matches “zzz”."),
        ("researchers on robotics zzz", "Nothing matches “zzz”."),
        ("researchers has:committee", "no attribute 'committee' in researcher; did you mean committees?"),
        ("workshops on robots in Japan", "Without “country:Japan”, 1 would."),
        ("projects", "No projects are stored yet. Run `webclass crawl project`"),
    ],
)
def test_an_empty_answer_says_why(tables, query, note):
    results = tables.search(query)
    assert results.total == 0 and note in results.notes[-1]


def test_values_are_counted_and_publish_reads_a_query_as_search_does(own, run):
    assert "2 values from 1 match for" in run("search", "evaluation #deadline").stderr
    page = create_app(own, Access()).test_client().get("/search?q=evaluation %23deadline")
    assert "2 values from 1 result" in page.text
    published = run("publish", "site", "medicol")
    assert "1 listed" in published.stdout and "also read as medical" in published.stderr


def test_an_empty_database_says_how_to_fill_it(run, ontology):
    open_database("webclass.db", ontology).close()
    assert "The database is empty. Fill it with `webclass crawl" in run("search", "robots", "--format", "csv").stderr


WORDS = """calls workshops journals journal conference papers researchers people who the in on at not of or OR NOT open
Europe Spain retrieval robotics Lima Lisbon committees deadline due next month 2027 class:cfp has:email #email email:"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=4), st.sampled_from([None, None, "cfp", "researcher"]))
@example(["calls", "in", "Europe"], None)
def test_every_facet_counts_what_its_term_finds(tables, words, page_class):
    query = " ".join(words)
    try:
        facets = facets_of(tables.search(query, page_class, today=TODAY))
    except UserError:
        return
    for value in (value for facet in facets for value in facet["values"][:3]):
        assert tables.search(f"{query} {value['term']}", page_class, today=TODAY).total == value["count"], value


def test_facets_tell_values_apart_by_a_last_sign_and_find_a_long_one(own):
    topics = ["A*", "é, " * 80]
    store(own.database, quarry(Web(own.ontology), topics=topics), now=NOW + 9)
    store(own.database, Web(own.ontology).call("https://c.example/", "CLANG", topics=["A"]), now=NOW + 9)
    [facet] = (each for each in facets_of(own.search("QUARRY OR CLANG", "cfp")) if each["name"] == "topics")
    counts = [(each["count"], own.search(each["term"], "cfp").total) for each in facet["values"]]
    assert counts == [(1, 1)] * 3


def test_a_name_outranks_a_mention(found):
    assert found("Ana Lima")[0] == "Ana"
    assert found("retrieval")[-1] == "ROBO"


@pytest.mark.parametrize("few", [0, 1000])
def test_sorting_and_paging_put_empty_cells_last_however_many_match(found, monkeypatch, few):
    monkeypatch.setattr(matches, "FEW", few)
    whole = found("sort:-page_limit", "cfp")
    assert whole == "ROUNDS QUARRY BIG FAR LATE PAST ROBO SPECIAL".split()
    for size in (1, 3):
        assert [
            each for at in range(0, 9, size) for each in found("sort:-page_limit", "cfp", limit=size, offset=at)
        ] == whole
    assert found("retrieval sort:deadline")[:3] == ["PAST", "BIG", "FAR"]


def test_too_many_matches_to_score_still_put_names_first(found, monkeypatch):
    scored = found("retrieval")
    for many in (0, 5):
        monkeypatch.setattr(matches, "MANY", many)
        whole = found("retrieval")
        assert (sorted(whole), whole[-1]) == (sorted(scored), "ROBO")
        assert [each for at in range(8) for each in found("retrieval", limit=1, offset=at)] == whole


def test_a_date_filter_with_no_words_sorts_by_that_date(found):
    assert found("deadline>today")[:3] == ["BIG", "ROUNDS", "FAR"]


def test_entity_search_gives_values_with_their_pages(tables):
    [email] = tables.search("Lisbon robotics #email").values()
    assert (email["value"], email["entity"], email["source"]) == (
        "ana@uni.example",
        "Ana Lima",
        "https://uni.example/~ana/",
    )
    rounds = [(each["value"], each["attribute"]) for each in tables.search("evaluation #deadline").values()]
    assert rounds == [("2027-02-01", "deadline, round 1"), ("2027-09-01", "deadline, round 2")]


def test_entity_search_follows_a_relation_or_takes_a_field(tables):
    def values(query):
        return [(each["value"], each["entity"], each["source"]) for each in tables.search(query).values()]

    ana = [("ana@uni.example", "Ana Lima", "https://uni.example/~ana/")]
    assert values("QUARRY #committee.email") == ana
    assert values("Lima #committee.email #authors.email").count(*ana) == 1
    assert values("QUARRY #fees.amount") == [(90, "QUARRY 2027", "https://quarry.example/2027/")]
    assert values("QUARRY #committee.role") == [("member", "QUARRY 2027", "https://quarry.example/2027/")]


def test_spelling_is_mended_only_where_wanted(found):
    assert found("medicol", mend_spelling=False) == []
    assert found("medicol~", mend_spelling=False) == ["PAST"]
    assert "PAST" in found("retrieval NOT medicol")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("dedline>today", "did you mean deadline"),
        ("deadline>soon", "'soon' is not a date"),
        ("deadline:2027-02-30", "no such date"),
        ("due 30 February 2027", "no such date"),
        ("country:Atlantis", "no country or region"),
        ("class:party", "no class 'party'"),
        ("page_limit>many", "not a number"),
        ("sort:topics", "several values"),
        ("#colour", "no attribute 'colour'"),
        ("#committee.colour", "no 'colour'; try"),
        ("today:9999-12-31", "years 1000 to 8999"),
        ("(robots", "never closed"),
        ("robots)", "never opened"),
        ('"robots', "never closed"),
        ("robots OR", "need words"),
        ("(" * 50 + "x" + ")" * 50, "nests more than"),
        (" ".join(f"about:w{n}" for n in range(13)), "at most 12 topics"),
        ("parts." * 99 + "city:x", "at most two dots"),
        ("x" * 1001, "limit of 1,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_query_names_its_fault(tables, query, message):
    with pytest.raises(UserError, match=message):
        tables.search(query)


PIECES = """( ) AND OR NOT - " * ~ : , or and in next 90 days May 31 2027 Europe workshops deadline open due
between this year outside researchers who not at colleagues of Lima served committees about: at: excluding
 deadline> today+9999999d year: nan
 country: #email site: has:fees sort:year robots ç 检索 \0 ' \\ <-> & !"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=9), st.sampled_from([" ", " ", ""]))
def test_any_query_is_answered_or_refused(tables, pieces, gap):
    try:
        results = tables.search(gap.join(pieces))
    except UserError:
        return
    assert len(list(results)) == results.total


def test_the_index_follows_changes_corrections_and_deletions(own):
    def count(query):
        return own.search(query, mend_spelling=False).total

    store(own.database, quarry(Web(own.ontology), city="Oslo", text="Now about scrolls."), now=NOW + 9)
    assert (count("city:Oslo scrolls"), count("palimpsests")) == (1, 0)
    corrections.correct(own.database, "https://quarry.example/2027/", "deadline", ["2031-01-01"])
    assert (count("deadline:2031"), count("deadline:2027-03")) == (1, 0)
    corrections.delete(own.database, "https://uni.example/~ana/")
    assert count("class:researcher Lima") == count("committee:Lima") == count("authors:Lima") == 0


def test_a_class_of_ones_own_is_searched_and_exported_unaided(tmp_path):
    (tmp_path / "job.ttl").write_text(
        PREFIXES
        + """:JobOffer a rdfs:Class ; rdfs:subClassOf schema:JobPosting ; wc:spider "job" .
        :Internship rdfs:subClassOf :JobOffer .
        :title a owl:FunctionalProperty ; rdfs:domain :JobOffer .
        :land a owl:FunctionalProperty ; rdfs:domain :JobOffer ; wc:valueType wc:Country .
        :remote a owl:FunctionalProperty ; rdfs:domain :JobOffer ; rdfs:range xsd:boolean .
        :closing_date a owl:FunctionalProperty ; rdfs:domain :JobOffer ; rdfs:range xsd:date ."""
    )
    with Mediator(open_database(tmp_path / "a.db", load_ontology([tmp_path]))) as jobs:
        web, given = Web(jobs.ontology), {"subclass": "Internship", "land": "NO", "remote": False}
        store(
            jobs.database,
            web.page("https://a.example/1", "job", title="Glass blower", closing_date="2027-01-20", **given),
            web.page("https://b.example/2", "job", title="Glass cutter", closing_date="2027-05-20", **given),
        )
        results = jobs.search(
            "internships on glass in Scandinavia with a closing date this month remote:no", today=TODAY
        )
        assert [each["title"] for each in results] == ["Glass blower"]
        for format_, expected in {"ics": "SUMMARY:Glass blower: closing date", "turtle": "schema:JobPosting"}.items():
            results.export(out := io.StringIO(), format_)
            assert expected in out.getvalue()

"""What is stored of a page that is visited again and again."""

import sqlalchemy as sa

from support.conferences import YEAR, call
from support.pages import raw
from webclass.analysis import Analyser
from webclass.classify.verdict import Kind
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import Lease, Outcome, QueueEntry
from webclass.store.pages.format_1 import date_failures, upgrade_addresses
from webclass.store.pages.outcomes import PageBatch
from webclass.store.pages.pages import latest_pages, request_id
from webclass.store.pages.reanalysis import reanalyse
from webclass.store.pages.summaries import summarise, unread

URL = "https://a.example/"


def visit(database, html, url=URL):
    analyser, page = Analyser(database.ontology), raw(html, url)
    lease = Lease(QueueEntry(request_id(url), "cfp", "a.example"), url)
    outcome = Outcome(lease, summarise(analyser.analyse(page), analyser, {}), 200, raw=page)
    with database.write() as connection:
        PageBatch(connection, [outcome], 1.0).save(connection)


def sql(database, statement):
    with database.write() as connection:
        result = connection.execute(sa.text(statement))
        return result.scalars().all() if result.returns_rows else None


def test_an_older_body_is_kept_only_for_its_values(database):
    visit(database, call(more="<p>You are the first visitor.</p>"))
    sql(database, "update wc_version set values_hash = null")  # as format 1 stored it
    counts = []
    for visitors, day in enumerate((15, 15, 15, 22, 22, 15)):
        visit(database, call(deadline=f"{day} February {YEAR}", more=f"<p>You are visitor {40817 + visitors}.</p>"))
        counts += sql(database, "select count(*) from wc_version")
    assert counts == [2, 2, 2, 3, 3, 3]
    assert sql(database, "select count(*) from wc_version where values_hash is null") == [1]


def test_the_latest_pages_of_a_host_leave_out_one_that_keeps_only_past_editions(database):
    for path in ("first", "withdrawn", "last"):
        visit(database, call(), URL + path)
    sql(database, f"update wc_version set past = true where page_id = {request_id(URL + 'withdrawn')}")
    with database.read() as connection:
        assert [page.url for page in latest_pages(connection, "a.example", 5)] == [URL + "last", URL + "first"]


def test_an_upgrade_drops_the_tracking_parameters_that_were_stored(database):
    visit(database, call(), f"{URL}?utm_source=mail&id=7&mc_eid=4f1c")
    with database.write() as connection:
        upgrade_addresses(connection, database.ontology)
    reanalyse(database)
    assert sql(database, "select url from cfp") == [f"{URL}?id=7"]


def test_failures_from_before_an_upgrade_count_towards_gone(database):
    visit(database, call())
    sql(database, "update wc_page set failures = 9")
    lease = Lease(QueueEntry(request_id(URL), "cfp", "a.example"), URL)
    with database.write() as connection:
        date_failures(connection, database.ontology)
        failed = Outcome(lease, unread(Kind.UNREACHABLE, "HTTP 500"), 500, failed=True)
        PageBatch(connection, [failed], 3e6).save(connection)
    resolve_pending(database)
    assert sql(database, "select status from cfp") == ["gone"]

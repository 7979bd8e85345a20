"""A site's pages are compressed with each other, and no page's text outlives it for that."""

import hashlib
import random

import pytest
import sqlalchemy as sa

from support.pages import raw
from webclass.classify.verdict import Kind, Verdict
from webclass.reading import RawPage
from webclass.store.database.compression import DICTIONARIES, zstd
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.visits import NOINDEX, Lease, Outcome, QueueEntry, Summary
from webclass.store.pages.outcomes import PageBatch
from webclass.store.pages.pages import iter_links, request_id, stored_page
from webclass.store.pages.summaries import unread
from webclass.store.pages.withdrawals import erase_pages
from webclass.store.tables.observed import samples, versions

HOST = "a.example"
DAY = 86_400


def noise(seed, size):
    """Text that compresses to half, and no further."""
    return random.Random(seed).randbytes(size // 2).hex()


SITE = {
    f"https://{HOST}/{number}": f"<nav>{noise('menu', 20_000)}</nav>\n<p>{noise(number, 6000)}</p>"
    for number in range(8)
}
FIRST, *OTHERS = SITE


def visit(database, page, summary=None, now=1.0):
    lease = Lease(QueueEntry(request_id(page.url), "cfp", HOST), page.url)
    summary = summary or Summary(Verdict(Kind.JUNK), fingerprint=page.url, links=[f"{page.url}/next"])
    with database.write() as connection:
        PageBatch(connection, [Outcome(lease, summary, 200, raw=page)], now).save()


@pytest.fixture
def stored(database):
    for url, html in SITE.items():
        visit(database, raw(html, url))
    return database


def bodies(database):
    with database.read() as connection:
        return {url: page.body.decode() for url in SITE if (page := stored_page(connection, url))}


def sampled_text(database):
    text = b""
    with database.read() as connection:
        for data in connection.scalars(sa.select(samples.c.data).order_by(samples.c.ordinal)):
            text += zstd.decompress(data, zstd.ZstdDict(text, is_raw=True) if text else None)
    return text.decode()


def test_what_the_pages_of_a_site_share_is_stored_once(stored):
    assert bodies(stored) == SITE
    with stored.read() as connection:
        assert dict(iter_links(connection)) == {url: [f"{url}/next"] for url in SITE}
        blobs = [*connection.scalars(sa.select(versions.c.body)), *connection.scalars(sa.select(samples.c.data))]
    assert sum(map(len, blobs)) < 0.6 * (20_000 + 8 * 6000)


def erase(database):
    with database.write() as connection:
        erase_pages(connection, [FIRST])


def say_noindex(database):
    for day in (1, 60):
        visit(database, raw("", FIRST), unread(Kind.DISALLOWED, NOINDEX), day * DAY)
    resolve_pending(database)  # which is all that a spider in a script, or an observed one, ends with


@pytest.mark.parametrize("remove", [erase, say_noindex])
def test_a_page_that_goes_leaves_no_text_in_the_samples(stored, remove):
    assert noise(0, 6000) in sampled_text(stored)
    remove(stored)
    assert noise(0, 6000)[:40] not in sampled_text(stored)
    assert bodies(stored) == {url: SITE[url] for url in OTHERS}


@pytest.mark.parametrize(
    "body", [b"", b"\n\n\0\xff", b"%PDF-" + noise(1, 9000).encode(), noise(2, 1_200_000).encode()], ids=len
)
def test_any_body_comes_back_as_it_was(database, body):
    visit(database, RawPage(FIRST, body))
    with database.read() as connection:
        assert stored_page(connection, FIRST).body == body


def test_the_dictionaries_of_records_are_those_that_databases_were_written_with():
    content = b"".join(path.read_bytes() for path in sorted(DICTIONARIES.iterdir()))
    assert hashlib.sha256(content).hexdigest()[:16] == "25ac7fd1f66bac5d"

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
from webclass.store.pages.contents import Codec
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


def prepared(database, page, summary=None, now=1.0):
    lease = Lease(QueueEntry(request_id(page.url), "cfp", HOST), page.url)
    summary = summary or Summary(Verdict(Kind.JUNK), fingerprint=page.url, links=[f"{page.url}/next"])
    with database.read() as snapshot:
        return PageBatch(snapshot, [Outcome(lease, summary, 200, raw=page)], now)


def save(database, *batches):
    for batch in batches:
        with database.write() as connection:
            batch.save(connection)


def visit(database, *arguments):
    save(database, prepared(database, *arguments))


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


def erase(database, url=FIRST):
    with database.write() as connection:
        erase_pages(connection, [url])
    resolve_pending(database)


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


def test_workers_that_take_samples_of_one_host_at_once_can_read_each_others_pages(database):
    save(database, *[prepared(database, raw(SITE[url], url)) for url in OTHERS])
    visit(database, raw(SITE[FIRST], FIRST))
    assert bodies(database) == SITE


def test_a_page_is_not_lost_with_a_sample_that_is_purged_before_its_commit(database):
    visit(database, raw(SITE[FIRST], FIRST))
    late = prepared(database, raw(SITE[OTHERS[0]], OTHERS[0]))
    erase(database)
    save(database, late)
    assert bodies(database) == {OTHERS[0]: SITE[OTHERS[0]]}


def test_a_page_that_is_erased_before_its_commit_stays_erased(stored):
    late = prepared(stored, raw("<p>New text</p>", FIRST))
    erase(stored)
    save(stored, late)
    assert FIRST not in bodies(stored)


def test_others_can_write_while_pages_are_compressed(database, monkeypatch):
    compress, compressed = Codec.compress, []

    def compress_beside_a_writer(codec, host, page_id, content):
        with database.write() as connection:  # which would wait in vain for a caller that held the lock
            if len(compressed) == len(SITE):  # the purge has begun
                erase_pages(connection, [OTHERS[0]])
        compressed.append(page_id)
        return compress(codec, host, page_id, content)

    monkeypatch.setattr(Codec, "compress", compress_beside_a_writer)
    for url, html in SITE.items():
        visit(database, raw(html, url))
    erase(database)
    assert bodies(database) == {url: SITE[url] for url in OTHERS[1:]}
    assert not any(noise(number, 6000)[:40] in sampled_text(database) for number in (0, 1))


@pytest.mark.parametrize(
    "body", [b"", b"\n\n\0\xff", b"%PDF-" + noise(1, 9000).encode(), noise(2, 1_200_000).encode()], ids=len
)
def test_any_body_comes_back_as_it_was(database, body):
    visit(database, page := RawPage(FIRST, body, "text/html", {"link": "one\ntwo\0é"}))
    with database.read() as connection:
        stored = stored_page(connection, FIRST)
    assert (stored.body, stored.content_type, stored.headers) == (body, page.content_type, page.headers)


def test_the_dictionaries_of_records_are_those_that_databases_were_written_with():
    content = b"".join(path.read_bytes() for path in sorted(DICTIONARIES.iterdir()))
    assert hashlib.sha256(content).hexdigest()[:16] == "25ac7fd1f66bac5d"

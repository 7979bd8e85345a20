import gzip
import io
import zipfile

import brotli
import pytest
from scrapy import Request
from warcio import ArchiveIterator
from warcio.warcwriter import WARCWriter

from support.web import Reply, redirect, write_warc
from webclass.errors import UserError
from webclass.fetch.archive import Archive
from webclass.fetch.failures import Refused
from webclass.store.database.compression import zstd

PAGES = {f"https://a.example/{number}": f"page {number} " * 20 for number in range(3)}


def test_a_page_is_found_under_any_spelling_of_its_key(tmp_path):
    odd = "https://a.example/café[1]|x^?b=it's&a={2}`"
    archive = Archive([write_warc(tmp_path / "a.warc.gz", {odd: "odd", "https://a.example/robots.txt": ""})])
    (url,) = archive.urls
    assert archive.reply(Request(url).url).body == b"odd"
    assert archive.reply(url.replace("a.example", "A.example:443") + "&utm_source=x#top").body == b"odd"
    assert archive.reply("https://a.example/other") is None


def test_a_page_beats_an_error_or_a_redirect_to_itself_and_the_later_page_wins(tmp_path):
    url = "https://a.example/"
    captures = [{url: "old"}, {url: "new"}, {url: Reply("down", 503)}, {url + "?utm_source=x": redirect(url)}]
    archive = Archive([write_warc(tmp_path / f"{number}.warc", pages) for number, pages in enumerate(captures)])
    assert archive.reply(url).body == b"new"


def cut_zstd(body):
    return zstd.ZstdCompressor().compress(body, zstd.ZstdCompressor.FLUSH_BLOCK)


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [
        ("gzip", gzip.compress),
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("zstd", cut_zstd),
        ("br", bytes),
    ],
)
def test_bodies_come_decoded_and_limited(tmp_path, encoding, encode):
    page = Reply(encode(b"<p>" * 30_000), headers={"Content-Encoding": encoding})
    archive = Archive([write_warc(tmp_path / "a.warc", {"https://a.example/": page})])
    reply = archive.reply("https://a.example/")
    assert (reply.body, [name for name, _ in reply.headers]) == (b"<p>" * 30_000, ["Content-Type"])
    with pytest.raises(Refused, match="larger than 1,000 bytes"):
        archive.reply("https://a.example/", max_size=1000)


def test_a_revisit_gives_the_page_that_it_repeats(tmp_path):
    path = write_warc(tmp_path / "a.warc", {"https://a.example/": "same"})
    digest = next(ArchiveIterator(io.BytesIO(path.read_bytes()))).rec_headers["WARC-Payload-Digest"]
    with path.open("ab") as file:
        writer = WARCWriter(file, gzip=False)
        writer.write_record(writer.create_revisit_record("https://b.example/", digest, "https://a.example/", "2026"))
    assert Archive([path]).reply("https://b.example/").body == b"same"


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_wherever_a_file_is_cut_its_whole_records_remain_and_a_loss_is_reported(tmp_path, capsys, name):
    data = write_warc(tmp_path / name, PAGES).read_bytes()
    records = ArchiveIterator(io.BytesIO(data))
    starts = [records.get_record_offset() for _ in records]
    for size in range(starts[2] + 1, len(data)):
        (tmp_path / name).write_bytes(data[:size])
        archive = Archive([tmp_path / name])
        bodies = [archive.reply(url).body.decode() for url in archive.urls]
        assert bodies == list(PAGES.values())[: len(bodies)]
        if len(bodies) < 3:
            assert archive.problems == [f"{tmp_path / name} is truncated or damaged: using its first 2 whole records"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_wacz_file_gives_the_pages_of_all_its_warc_files(tmp_path, method):
    path = tmp_path / "site.wacz"
    with zipfile.ZipFile(path, "w", method) as package:
        package.writestr("datapackage.json", "{}")
        package.write(write_warc(tmp_path / "a.warc.gz", PAGES), "archive/a.warc.gz")
        package.write(write_warc(tmp_path / "b.warc", {"https://b.example/": "b"}), "archive/b.warc")
    archive = Archive([path])
    assert {url: archive.reply(url).body.decode() for url in archive.urls} == PAGES | {"https://b.example/": "b"}
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(UserError, match=r"site\.wacz is a damaged or truncated WACZ file"):
        Archive([path])


def test_what_is_no_archive_is_refused_by_name(tmp_path):
    whole = gzip.compress(write_warc(tmp_path / "a.warc", PAGES).read_bytes())
    for data, message in [(b"", "not a WARC"), (b"<html>\nhello", "not a WARC"), (whole, "gunzip")]:
        (tmp_path / "bad.warc.gz").write_bytes(data)
        with pytest.raises(UserError, match=f"bad.warc.gz.*{message}"):
            Archive([tmp_path / "bad.warc.gz"])
    with pytest.raises(UserError, match="No such file"):
        Archive([tmp_path / "absent.warc"])

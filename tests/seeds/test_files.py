import csv
import gzip
import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webclass.errors import UserError
from webclass.seeds.feeds import listed_urls
from webclass.seeds.files import Seed, Seeds
from webclass.tabular import parse_table

A, B = "https://a.example/", "https://b.example/x?a=1,2"
SITEMAP = f"""<?xml version="1.0"?><!-- made -->
<urlset xmlns="urn:x"><url><loc> {A} </loc></url><url><loc>{B}</loc></url></urlset>"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "seeds.csv").write_bytes(text.encode(encoding))
        return str(tmp_path / "seeds.csv")

    return save


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeffMy conferences\r\n\r\n  {A}  # the first\r\n# {A}old\r\n{B}#top\r\n{A}\r\n",
        f"a.example\r{B}\r",
        f"- [A]({A})\n- <{B}>",
        f'A,{A},2027\nB,"{B}",2027',
        f"URL\n{A}\n{B}",
        f"Calls to watch;;\n;;\nName;Home Page;Notes\nA;{A};x\n;;\nB;{B};\n",
        f"sep=|\nid|link\n1|a.example\n2|{B}",
        f"Name\tConference page\nA\t{A}\nB\t{B}",
        SITEMAP,
    ],
)
def test_lists_and_tables_as_people_save_them(saved, text):
    assert list(Seeds([saved(text)]).urls()) == [A, B]


def test_what_excel_calls_unicode_text(saved):
    assert Seeds([saved("Name\tUniversity\r\nJosé Núñez\tUFX\r\n", "utf-16")]).names == [
        Seed(None, {"name": "José Núñez", "affiliation": "UFX"})
    ]


def test_names_with_and_without_a_page(saved):
    text = f"First name,Last name,Website,Class\nAna,Silva,n/a,Researcher\nBo,Chen,{A},"
    seeds = Seeds([saved(text)])
    assert (seeds.names, list(seeds.addresses())) == ([Seed(None, {"name": "Ana Silva"}, "researcher")], [(A, None)])


def test_addresses_as_arguments():
    assert list(Seeds([f"{B},{A}", "a.example"]).urls()) == [B, A]


def test_a_long_list_of_seeds_is_not_held_in_memory(saved):
    urls = [f"{A}{number}" for number in range(20_000)]
    path, before = saved("\n".join(urls)), sys.getallocatedblocks()
    seeds = Seeds([path])
    assert sys.getallocatedblocks() - before < len(urls) / 2
    assert list(seeds.urls()) == urls


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        (f"{A}\nhtp:/oops\n", "utf-8", "line 2: 'htp:/oops' is not an http"),
        (f"ftp://a.example/\n{A}", "utf-8", "line 1: "),
        (f"name,url\nA,{A}\nB,soon", "utf-8", "line 3: 'soon' is not an http"),
        (f"name,url\nSilva, Ana,{A}", "utf-8", "line 2: more cells than the header's 2"),
        (f'name,url\n"Ana,{A}\nBo,{A}', "utf-8", "after line 1: a quote is not closed"),
        ("name\nJosé", "cp1252", "line 2: not UTF-8"),
        ("PK\x03\x04", "utf-8", "save it as CSV"),
        ("\n# nothing\n", "utf-8", "holds no seeds"),
    ],
)
def test_mistakes_name_the_file_and_line(saved, text, encoding, message):
    with pytest.raises(UserError, match=f"seeds.csv.*{message}"):
        Seeds([saved(text, encoding)])


@pytest.mark.parametrize(
    ("argument", "message"), [("absent.txt", "cannot read absent.txt"), ("file:///x", "not a valid http")]
)
def test_bad_arguments(argument, message):
    with pytest.raises(UserError, match=message):
        Seeds([argument])


@given(st.sampled_from(",;\t|"), st.lists(st.tuples(*[st.text('xy ,;|\t"\né', max_size=6)] * 2), max_size=5))
def test_what_csv_writes_is_read_back(separator, rows):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([("a", "b"), *rows])
    table = parse_table(text.getvalue(), "t.csv", lambda columns: columns == ["a", "b"])
    stripped = [(a.strip(), b.strip()) for a, b in rows]
    assert [(row["a"], row["b"]) for row in table.rows] == [row for row in stripped if any(row)]


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP.encode(),
        gzip.compress(SITEMAP.encode()),
        f"\n<sitemapindex><sitemap><loc>{A}</loc></sitemap><sitemap><loc>{B}</loc></sitemap></sitemapindex>".encode(),
        f"<rss><channel><link>{A}home</link><image><url>{A}i.png</url></image><item><link>{A}</link></item>"
        f"<item><guid>{B}</guid></item><item><guid isPermaLink='false'>{A}7</guid></item></channel></rss>".encode(),
        f"<feed xmlns='http://www.w3.org/2005/Atom'><entry><link rel='edit' href='/e'/><link href='/'/></entry>"
        f"<entry xml:base='{B}'><link rel='alternate' href='{B}'/></entry>"
        "<entry><link href='mailto:a@b'/></entry>".encode(),
    ],
    ids=["sitemap", "gzipped", "index", "rss", "truncated atom"],
)
def test_sitemaps_and_feeds(body):
    assert listed_urls(body, A + "feed.xml") == [A, B]


def test_a_feed_cannot_read_files(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    feed = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    feed += f"<rss><item><link>{A}&x;</link></item></rss>"
    assert listed_urls(feed.encode(), A) == [A]


@given(st.sampled_from([b"", b"<rss>", b"\x1f\x8b", b"<!DOCTYPE html><html>"]), st.binary())
def test_anything_else_lists_nothing(start, rest):
    assert not listed_urls(start + rest, A)

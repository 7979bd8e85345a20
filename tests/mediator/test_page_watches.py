"""Watches of single pages, through real crawls."""

import feedparser
from hypothesis import given
from hypothesis import strategies as st

from support.pages import raw
from support.web import Reply, Site
from support.zygote import QuickShell
from webclass.mediator.watches.pages import compare_page
from webclass.reading import read


def document(lines):
    return read(raw("".join(f"<p>{line}</p>" for line in lines)))


def test_a_change_at_the_end_of_a_long_page_is_told():
    lines = [f"Rule {number}" for number in range(12_000)]
    state, _ = compare_page(document(lines), None)
    _, (notice,) = compare_page(document([*lines[:-1], "Eight pages"]), state)
    assert notice.lines == ["  Rule 11998", "- Rule 11999", "+ Eight pages"]
    assert compare_page(document(lines), {"lines": lines[:5000]})[1] == []  # as 0.1.0 remembered it


@given(*[st.lists(st.sampled_from(["one", "two", "three"]), min_size=1, max_size=12)] * 2)
def test_a_diff_accounts_for_every_line(old, new):
    _, notices = compare_page(document(new), compare_page(document(old), None)[0])
    lines = [line for notice in notices for line in notice.lines]
    assert bool(lines) == (old != new)
    assert sorted(old + [each[2:] for each in lines if each[0] == "+"]) == sorted(
        new + [each[2:] for each in lines if each[0] == "-"]
    )


def test_a_page_that_dies_or_never_was_is_told_once_and_so_is_its_return(
    database, database_url, run, tmp_path, monkeypatch
):
    monkeypatch.setenv("WEBCLASS_DB", database_url)
    shell = QuickShell(tmp_path)

    def crawl():
        shell.run("crawl", "cfp", "--refresh", "-s", "DOWNLOAD_DELAY=0", "-s", "WEBCLASS_SEARCH=0", code=None)
        return [(each.title, each.content[0].value) for each in feedparser.parse(str(tmp_path / "news.atom")).entries]

    with Site({"/rules": "<p>Eight pages.</p>"}) as site:
        for path in ("/rules", "/typo"):
            run("watch", "add", "--page", site.url(path), "--feed", "news.atom")
        ((title, text),) = crawl()
        assert title == f"Page lost: {site.url('/typo')}" and "404" in text
        site.pages["/rules"] = Reply("", 410)
        assert [len(crawl()) for _ in range(3)] == [1, 1, 2]
        site.pages["/rules"] = "<p>Ten pages.</p>"
        back, lost, _ = crawl()
    assert "410" in lost[1] and back[1] == "It can be read again.\n- Eight pages.\n+ Ten pages."

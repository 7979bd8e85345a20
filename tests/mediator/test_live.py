import json

import pytest

from support.web import Reply, Site
from support.zygote import QuickShell
from webclass.errors import UserError


def test_a_live_search_sends_the_words_and_prints_the_hits(own, tmp_path):
    hits = {"results": [{"url": "https://ice.example/", "title": "ICE \x1b[2J 2027"}]}
    with Site({"/search": Reply(json.dumps(hits), headers={"Content-Type": "application/json"})}) as engine:
        shell = QuickShell(tmp_path, WEBCLASS_ENGINES=f"searxng={engine.url('')}")
        printed = shell.run("search", "--live", "workshops on glaciers NOT mining city:Oslo").stdout
    [asked] = engine.paths
    assert ("glaciers" in asked, "Oslo" in asked, "mining" in asked) == (True, True, False)
    assert printed.splitlines()[-1].split() == ["ICE", "[2J", "2027", "https://ice.example/", "cfp", "searxng"]


@pytest.mark.parametrize(("query", "message"), [("workshops", "needs words"), ("glaciers", "no source serves")])
def test_a_live_search_with_nothing_to_send_or_ask_says_so(own, monkeypatch, query, message):
    monkeypatch.setenv("WEBCLASS_ENGINES", "none")
    with pytest.raises(UserError, match=message):
        own.search_live(query)

"""Reports to webhooks that refuse some, and to stand-ins for chat services."""

import json
import re
from dataclasses import asdict

import pytest

from support.web import Reply, Site
from webclass.mediator.watches import delivery
from webclass.mediator.watches.manage import run_watches, set_channels
from webclass.mediator.watches.notices import Notice, text_of
from webclass.store import open_database
from webclass.store.curation.watches import Report, queue, undelivered

TRICK = "@everyone <!channel> [a](https://other.example/) **b**"


@pytest.fixture
def local(tmp_path, ontology, monkeypatch):
    monkeypatch.setattr(delivery, "PAUSE_SECONDS", 0)
    with open_database(tmp_path / "webclass.db", ontology) as database:
        yield database


def report(database, at, *titles, lines=()):
    notices = [asdict(Notice("new", title, f"https://a_b.example/{at}", lines=lines)) for title in titles]
    with database.write() as connection:
        queue(connection, Report("ana", at, notices), ["webhook"])


def test_a_refused_report_holds_up_no_other_and_is_given_up_in_the_end(database):
    with Site({"/hook": lambda hit: Reply("", 400 if b"BAD" in hit.body else 200), "/new": "thanks"}) as site:
        set_channels(database, "ana", {"webhook": site.url("/hook")})
        report(database, 1, "BAD")
        assert all("tries again" in run_watches(database).problems[0] for _ in range(6))  # it may be the address
        report(database, 2, "GOOD")
        assert run_watches(database).delivered == 1
        assert "given up" in run_watches(database).problems[0]
        assert not run_watches(database).problems
        with database.read() as connection:
            assert [(each.is_given_up, "400" in each.error) for each in undelivered(connection)] == [(True, True)]
        set_channels(database, "ana", {"webhook": site.url("/new")})
        assert run_watches(database).delivered == 1


def test_reports_wait_in_order_while_the_receiver_is_down(local):
    with Site({"/hook": Reply("", 503)}) as site:
        set_channels(local, "ana", {"webhook": site.url("/hook")})
        report(local, 1, "FIRST")
        report(local, 2, "SECOND")
        assert run_watches(local).delivered == 0
        site.pages["/hook"] = "thanks"
        run_watches(local)
    assert [json.loads(hit.body)["notices"][0]["title"] for hit in site.log] == ["FIRST", "FIRST", "SECOND"]


def discord(hit):
    message = json.loads(hit.body)
    assert 0 < len(message["content"].strip()) <= 2000 and message["allowed_mentions"] == {"parse": []}
    assert not re.search(r"(?<!\\)[\[*]", message["content"])
    return re.sub(r"\\(.)", r"\1", message["content"])


def teams(hit):
    message = json.loads(hit.body)
    (attachment,) = message["attachments"]
    assert (message["type"], attachment["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    assert len(hit.body) < 28_000 and attachment["content"]["type"] == "AdaptiveCard"
    return "\n".join(run["text"] for block in attachment["content"]["body"] for run in block["inlines"])


def slack(hit):
    text = json.loads(hit.body)["text"]
    assert "<" not in text and len(text) <= 40_000
    return text.replace("&lt;", "<").replace("&gt;", ">")


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/api/webhooks/123/a-B_c?thread_id=7", discord),
        ("/powerautomate/automations/direct/workflows/0a1b/triggers/manual/paths/invoke?api-version=1&sig=x", teams),
        ("/services/T01/B02/abc", slack),
    ],
)
def test_a_chat_service_gets_a_long_report_whole_and_once_despite_its_rate_limit(local, path, shown):
    titles = [f"Call {number} of {TRICK}" for number in range(30)]
    with Site() as site:
        site.pages[path.partition("?")[0]] = lambda _: Reply("", 429 if len(site.log) == 2 else 202)
        set_channels(local, "ana", {"webhook": site.url(path)})
        report(local, 1, *titles, lines=["語" * 700])
        assert [run_watches(local).delivered for _ in range(2)] == [0, 1]
    text = "\n".join(map(shown, [site.log[0], *site.log[2:]]))
    assert re.findall("New: (.+)", text) == titles
    assert (text.count("語"), text.count("https://a_b.example/1")) == (30 * 700, 30)
    assert all(hit.path.startswith(path) for hit in site.log)


def test_a_long_message_leaves_out_only_new_matches():
    text = text_of([Notice(kind, "A", None) for kind in ("changed", "new") for _ in range(250)])
    assert (text.count("Changed: A"), text.count("New: A")) == (250, 0) and "250 more new" in text

import json
import os
import ssl
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import feedparser
import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from support.catalogue import NOW, fill, quarry
from support.mail import Mailbox
from support.said import Web, member, store
from support.web import Reply, Site, redirect
from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.watches.manage import add_watch, remove_watch, run_watches, set_channels
from webclass.store import open_database
from webclass.store.curation import corrections
from webclass.store.curation.watches import Watch

JANUARY = datetime(2027, 1, 10, tzinfo=UTC)


def watch(mediator, query="QUARRY class:cfp", profile="ana", remind=0, **channels):
    channels = channels or {"email": f"{profile}@uni.example"}
    return add_watch(mediator, Watch(profile, query, "search", query, remind), channels)


def change(mediator, **values):
    store(mediator.database, quarry(Web(mediator.ontology), **values), now=NOW + 100)


def test_a_moved_deadline_is_told_once_to_each_profile_even_by_overlapping_runs(database, mailbox):
    fill(database)
    mediator = Mediator(database)
    assert watch(mediator) == 1
    watch(mediator, "deadline:2027-03")  # which the move takes it out of
    watch(mediator, "deadline:2027-03", "bo")
    assert run_watches(database, JANUARY).delivered == 0
    change(mediator, deadline="2027-04-02", committee=[member("Boris Keller"), member("Cleo Marsh")])
    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(lambda _: run_watches(database, JANUARY), range(3)))
    assert sum(each.delivered for each in (*outcomes, run_watches(database, JANUARY))) == 2
    assert sorted(each["To"] for each in mailbox.messages) == ["ana@uni.example", "bo@uni.example"]
    for message in mailbox.messages:
        assert message.get_content().count("deadline: 2027-03-01 23:59 AoE → 2027-04-02 23:59 AoE") == 1
        assert "committee: added Cleo Marsh, removed Ana Lima" in message.get_content()


def test_a_failed_delivery_is_retried_and_the_delivered_one_is_not(own, mailbox, tmp_path):
    with Site({"/hook": Reply("", 503)}) as site:
        watch(own, email="ana@uni.example", webhook=site.url("/hook"), feed=str(tmp_path / "news.atom"))
        change(own, city="Oslo")
        mailbox.is_full = True
        first = run_watches(own.database, JANUARY)
        assert (first.delivered, len(first.problems)) == (1, 2)
        mailbox.is_full, site.pages["/hook"] = False, redirect("/moved", 302)
        assert run_watches(own.database, JANUARY).delivered == 1
        site.pages["/hook"] = "thanks"
        assert [run_watches(own.database, JANUARY).delivered for _ in range(2)] == [1, 0]
    assert site.paths == ["/hook"] * 3
    assert len({hit.headers["idempotency-key"] for hit in site.log}) == len(mailbox.messages) == 1
    assert json.loads(site.log[-1].body)["notices"][0]["changes"] == [{"what": "city", "old": "Lisbon", "new": "Oslo"}]
    [entry] = feedparser.parse((tmp_path / "news.atom").read_bytes()).entries
    assert entry.content[0].value == "city: Lisbon → Oslo"


def test_a_report_waits_for_a_mail_server_to_be_named(own, mailbox, monkeypatch):
    watch(own)
    change(own, city="Oslo")
    with monkeypatch.context() as unset:
        unset.delenv("WEBCLASS_SMTP")
        assert "WEBCLASS_SMTP" in run_watches(own.database, JANUARY).problems[0]
    assert run_watches(own.database, JANUARY).delivered == 1


def test_a_bad_sender_is_a_problem_and_the_report_waits(own, mailbox, monkeypatch):
    watch(own)
    change(own, city="Oslo")
    monkeypatch.setenv("WEBCLASS_MAIL_FROM", "a@uni.example\nb")
    assert "the email of ana failed" in run_watches(own.database, JANUARY).problems[0]
    monkeypatch.delenv("WEBCLASS_MAIL_FROM")
    assert run_watches(own.database, JANUARY).delivered == 1


def test_a_password_is_not_sent_without_tls(own, mailbox, monkeypatch):
    monkeypatch.setenv("WEBCLASS_SMTP", os.environ["WEBCLASS_SMTP"].replace("//", "//ana:hunter2@"))
    watch(own)
    change(own, city="Oslo")
    [problem] = run_watches(own.database, JANUARY).problems
    assert "STARTTLS" in problem
    assert "hunter2" not in problem


def test_a_new_match_is_told_and_its_name_stays_text(own, mailbox):
    assert watch(own, "glaciers") == 0
    name = "Glaciers\r\nBcc: other@uni.example =?utf-8?q?=0A?="
    store(own.database, Web(own.ontology).call("https://ice.example/", "ICE 2027", name=name, deadline="2027-04-04"))
    run_watches(own.database, JANUARY)
    [message] = mailbox.messages
    assert message["Subject"].strip().startswith("[webclass] New: ICE 2027: Glaciers Bcc:")
    assert message["Bcc"] is None
    assert "deadline: 2027-04-04" in message.get_content()


def test_each_round_is_announced_once_as_it_nears_and_again_if_it_moves(own, mailbox):
    watch(own, "class:cfp QUARRY OR evaluation", remind=7)
    for days in (0, 16, 17, 45, 46):
        run_watches(own.database, JANUARY + timedelta(days))
    change(own, deadline="2027-03-03")
    run_watches(own.database, JANUARY + timedelta(47))
    lines = [line.strip() for each in mailbox.messages for line in each.get_content().splitlines() if ", in " in line]
    assert lines == [
        "deadline, round 1: 2027-02-01, zone not stated, in 6 days",
        "deadline: 2027-03-01 23:59 AoE, in 5 days",
        "deadline: 2027-03-03 23:59 AoE, in 5 days",
    ]


def test_a_merged_entity_is_not_new(own, mailbox):
    queries = ("site:uni.example class:researcher", "site:tech.example class:researcher")
    assert [watch(own, query) for query in queries] == [1, 1]
    corrections.merge(own.database, ["https://uni.example/~ana/", "https://tech.example/~joao/"])
    run_watches(own.database, JANUARY)
    assert [own.search(query).total for query in queries] == [1, 1]  # so one watch's match has a new id
    [message] = mailbox.messages
    assert "Changed:" in message.get_content() and "New:" not in message.get_content()


@pytest.mark.parametrize(
    ("channels", "message"),
    [
        ({"email": "a@b.example\nBcc: c@d.example"}, "not one e-mail address"),
        ({"webhook": "file:///hook"}, "http"),
        ({"webhook": "http://[127.0.0.1/"}, "http"),
        ({"webhook": "http://127.0.0.1:99999/"}, "http"),
        ({"feed": "~no-such-user/news.atom"}, "folder that exists"),
        ({"feed": "no/such/folder/news.atom"}, "folder that exists"),
        ({"email": ""}, "would hear nothing"),
    ],
)
def test_a_bad_channel_is_refused(own, channels, message):
    with pytest.raises(UserError, match=message):
        set_channels(own.database, "ana", channels)


def test_a_removed_watch_is_silent(own, mailbox):
    watch(own)
    with pytest.raises(UserError, match="already has"):
        watch(own)
    remove_watch(own.database, "ana", "QUARRY class:cfp")
    change(own, city="Oslo")
    assert run_watches(own.database, JANUARY).delivered == 0


def test_the_commands_keep_a_feed(own, run, tmp_path):
    assert "1 matching now" in run("watch", "add", "palimpsests", "--feed", "news.atom", "--remind", "0").stdout
    empty = feedparser.parse((tmp_path / "news.atom").read_bytes())
    assert (empty.version, empty.bozo, empty.entries) == ("atom10", False, [])
    change(own, city="Oslo")
    assert run("watch", "run").stdout == ""
    assert "Lisbon → Oslo" in (tmp_path / "news.atom").read_text(encoding="utf-8")
    assert "palimpsests" in run("watch", "list").stdout
    assert "WEBCLASS_SMTP" in run("watch", "add", "glaciers", "--email", "ana@uni.example").stderr


def test_a_new_reading_of_unchanged_pages_tells_only_of_the_deadlines_ahead(run, tmp_path, ontology):
    def call(name, **old_reading):
        text = f"""<title>{name} {year}</title><h1>{name} {year}: Workshop on {name.title()} Archives</h1>
            <h2>Call for Papers</h2><p>June 14-15, {year}, Porto, Portugal</p><h2>Important dates</h2><ul>
            <li>Paper submission deadline: March 8, {year}<li>Notification of acceptance: April 20, {year}</ul>"""
        return Web(ontology).call(f"https://{name.lower()}.example/", f"{name} {year}", **{"text": text} | old_reading)

    year, recipe = date.today().year + 1, "<title>Soup</title><p>Boil the leeks, then add salt.</p>"
    with open_database(tmp_path / "webclass.db", ontology) as database:
        store(database, call("CHALK", deadline=f"{year}-03-08", city="Oslo"), call("FLINT", deadline=f"{year}-03-01"))
        store(
            database,
            call("MARL", deadline="2001-03-01", text=recipe),
            call("SLATE", deadline=f"{year}-05-05", text=recipe),
        )
        run("watch", "add", "class:cfp", "--feed", "news.atom", "--remind", "0")
        corrections.correct(database, "https://chalk.example/", "page_limit", ["9"])
    run("reanalyse")
    run("watch", "run")
    entries = feedparser.parse((tmp_path / "news.atom").read_bytes()).entries
    assert sorted((each.title.split(f" {year}")[0], each.content[0].value.split("\n")[0]) for each in entries) == [
        ("Changed: CHALK", "page limit: (empty) → 9"),
        ("Read again: FLINT", f"deadline: {year}-03-01 → {year}-03-08"),
        ("Read again: SLATE", "status: active → gone"),
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_mail_goes_over_verified_tls_with_a_password(own, monkeypatch, tmp_path, scheme):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    logins = []

    def authenticate(_server, _session, _envelope, _mechanism, given):
        logins.append(tuple(given))
        return AuthResult(success=True)

    tls = {"tls_context": context} if scheme == "smtp" else {"ssl_context": context, "auth_require_tls": False}
    watch(own)
    change(own, city="Oslo")
    with Mailbox(authenticator=authenticate, **tls) as box:
        monkeypatch.setenv("WEBCLASS_SMTP", f"{scheme}://ana%40uni:p%3Ass@127.0.0.1:{box.server.port}")
        assert "CERTIFICATE_VERIFY_FAILED" in run_watches(own.database, JANUARY).problems[0]
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert run_watches(own.database, JANUARY).delivered == 1
    assert (logins, len(box.messages)) == ([(b"ana@uni", b"p:ss")], 1)

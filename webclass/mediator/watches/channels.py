"""Sends a report by e-mail, by webhook or to a feed file."""

import http.client
import re
import smtplib
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Container
from email.message import EmailMessage
from email.utils import formatdate
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from webclass.config import setting, user_path
from webclass.errors import UserError
from webclass.files import replacing
from webclass.mediator.exports.atom import FeedEntry, write_feed
from webclass.mediator.watches.notices import Notice, subject_of, text_of
from webclass.mediator.watches.webhooks import requests_for
from webclass.store import Connection, Database
from webclass.store.curation.watches import Delivery, Report, all_profiles, latest_reports
from webclass.store.database.schema import to_json
from webclass.store.entities.rows import stamp

TIMEOUT_SECONDS = 30
REPORTS_IN_A_FEED = 50
ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", re.ASCII)
WEBHOOK = re.compile(r"https?://[\w.:\[\]-]+([/?][!-~]*)?", re.ASCII)
TRY_LATER = (408, 429, 502, 503, 504)
SMTP_PORTS = {"smtp": 25, "smtps": 465}
FAILURES = (OSError, http.client.HTTPException, ValueError, UserError)  # SMTP's and urllib's errors are OSErrors


def checked_address(channel: str, address: str) -> str:
    """The address to store for a channel. Raises UserError if it is not valid for that channel."""
    if channel == "email" and not ADDRESS.fullmatch(address):
        raise UserError(f"{address!r} is not one e-mail address")
    if channel == "webhook" and not (WEBHOOK.fullmatch(address) and _server(address, ("http", "https"))):
        raise UserError("a webhook must be an http(s) address, with no spaces and no user name")
    if channel == "feed":
        path = user_path(address).absolute()  # cron runs in another folder
        if not path.parent.is_dir() or path.is_dir():
            raise UserError(f"a feed must be a file in a folder that exists, and {path} is not")
        return str(path)
    return address


def _server(address: str, schemes: Container[str]) -> SplitResult | None:
    try:
        server = urlsplit(address)
        return server if server.scheme in schemes and server.hostname and server.port != 0 else None
    except ValueError:  # of its brackets or its port
        return None


def send_email(report: Report, address: str) -> None:
    """Mails a report through the server that WEBCLASS_SMTP names."""
    if not (server := _server(setting("WEBCLASS_SMTP"), SMTP_PORTS)):
        raise UserError("set WEBCLASS_SMTP to smtp://USER:PASSWORD@HOST:587, smtps://USER:PASSWORD@HOST or smtp://HOST")
    notices = list(map(Notice.stored, report.notices))
    message = EmailMessage()
    message["From"] = setting("WEBCLASS_MAIL_FROM", address)
    message["To"] = address
    # "=?" would begin an encoded word, which a mail program decodes into other text.
    message["Subject"] = "[webclass] " + subject_of(notices).replace("=?", "= ?")
    message["Date"] = formatdate(report.made_at, usegmt=True)
    message["Message-ID"] = f"<{report.id}@webclass>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text_of(notices), cte="quoted-printable")
    context = ssl.create_default_context()
    place = str(server.hostname), server.port or SMTP_PORTS[server.scheme]
    is_tls = server.scheme == "smtps"
    # Without a name for this machine, smtplib would wait on the DNS for one.
    options: dict[str, Any] = {"timeout": TIMEOUT_SECONDS, "local_hostname": "[127.0.0.1]"}
    session = smtplib.SMTP_SSL(*place, context=context, **options) if is_tls else smtplib.SMTP(*place, **options)
    try:
        session.ehlo()
        is_local = server.hostname in ("localhost", "127.0.0.1", "::1")
        if not is_tls and (server.username or (session.has_extn("starttls") and not is_local)):
            session.starttls(context=context)  # a password is never sent in the clear
        if server.username:
            session.login(unquote(server.username), unquote(server.password or ""))
        session.send_message(message)
    finally:
        session.close()  # not QUIT, whose failure would make a delivered message look undelivered


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses redirects, which urllib would follow with an empty GET that looks like a delivery."""

    def redirect_request(self, *_arguments: object, **_options: object) -> None:
        return None


def call_webhook(address: str, body: object, key: str) -> None:
    headers = {"Content-Type": "application/json", "Idempotency-Key": key, "User-Agent": "webclass"}
    request = urllib.request.Request(address, to_json(body).encode(), headers)
    urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()


def save_feed(connection: Connection, profile: str, address: str) -> None:
    """Writes an Atom file of the profile's latest reports."""
    reports = latest_reports(connection, profile, REPORTS_IN_A_FEED)
    entries = (
        FeedEntry(f"urn:webclass:report:{report.id}:{at}", each.heading, "\n".join(each.details), each.url, made)
        for report, made in ((report, stamp(report.made_at)) for report in reports)
        for at, each in enumerate(map(Notice.stored, report.notices))
    )
    with replacing(Path(address)) as draft, draft.open("w", encoding="utf-8") as out:
        write_feed(out, f"Watches of {profile}", stamp(reports[0].made_at if reports else time.time()), entries)


def rewrite_feeds(database: Database) -> None:
    """Rewrites each existing feed file from the stored reports. Call it after reports were erased."""
    with database.read() as connection:
        for profile in all_profiles(connection).values():
            if (address := profile.channels.get("feed")) and Path(address).exists():
                save_feed(connection, profile.name, address)


def send_feed(database: Database, report: Report, address: str) -> None:
    with database.read() as connection:
        save_feed(connection, report.profile, address)


def parts_of(database: Database, delivery: Delivery, address: str) -> list[Callable[[], None]]:
    """The calls that send a report, in their order. Each raises one of FAILURES if it fails."""
    report = delivery.report
    if delivery.channel == "email":
        return [partial(send_email, report, address)]
    if delivery.channel == "feed":
        return [partial(send_feed, database, report, address)]
    requests = enumerate(requests_for(report, address))
    return [partial(call_webhook, *request, f"{report.id}-{at}" if at else report.id) for at, request in requests]


def is_refusal(failure: Exception) -> bool:
    """Whether the receiver is working but rejected this report, so that it may still accept others."""
    if isinstance(failure, urllib.error.HTTPError):
        return failure.code not in TRY_LATER
    return isinstance(failure, smtplib.SMTPDataError) and failure.smtp_code >= 500

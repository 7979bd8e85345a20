"""Formats a report for a webhook. Chat services are recognised by the path of their address."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import urlsplit

from w3lib.url import add_or_replace_parameter

from webclass.mediator.watches.notices import Notice, text_of
from webclass.store.curation.watches import Report
from webclass.store.database.schema import to_json
from webclass.store.entities.rows import stamp

Json = dict[str, Any]
LONGEST_LINE = 450  # characters: escaped or in UTF-8, it still fits Discord's message
DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|(?<=^  )-")
DISCORD_NO_PREVIEWS = 1 << 2


def _discord(lines: list[str]) -> Json:
    shown = (
        line if re.fullmatch(r" *https?://[^\s<>()\[\]]+", line) else DISCORD_MARKUP.sub(r"\\\g<0>", line)
        for line in lines
    )
    return {"content": "\n".join(shown), "allowed_mentions": {"parse": []}, "flags": DISCORD_NO_PREVIEWS}


def _teams(lines: list[str]) -> Json:
    """An Adaptive Card. Its TextRuns, unlike TextBlocks, show no Markdown."""
    body = [
        {"type": "RichTextBlock", "spacing": "none" if line[0] == " " else "medium", "inlines": [_text_run(line)]}
        for line in lines
        if line
    ]
    card = {"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2"}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None}
    return {"type": "message", "attachments": [attachment | {"content": card | {"body": body}}]}


def _text_run(line: str) -> Json:
    run: Json = {"type": "TextRun", "text": line.strip(), "weight": "default" if line[0] == " " else "bolder"}
    if re.fullmatch(r" *https?://\S+", line):
        run |= {"color": "accent", "selectAction": {"type": "Action.OpenUrl", "url": line.strip()}}
    return run


def _slack(lines: list[str]) -> Json:
    return {"text": escape("\n".join(lines), quote=False)}


@dataclass(frozen=True)
class Service:
    path: str  # a regular expression
    message: Callable[[list[str]], Json]
    most_bytes: int  # of a message as JSON
    parameters: tuple[tuple[str, str], ...] = ()


SERVICES = (
    # Unless it is told to wait, Discord also accepts a message that it then fails to save.
    Service(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?", _discord, 2000, (("wait", "true"),)),
    Service(r"/webhookb2/.+|.*/workflows/.+/triggers/.+/paths/invoke", _teams, 14_000),  # half of its 28 KB
    Service(r"/services/T\w+/B\w+/\w+", _slack, 40_000),
)


def requests_for(report: Report, address: str) -> list[tuple[str, Json]]:
    """The address and body of each POST. A report that is too long for one chat message becomes several."""
    text = text_of(list(map(Notice.stored, report.notices)))
    service = next((each for each in SERVICES if re.fullmatch(each.path, urlsplit(address).path)), None)
    if service is None:
        about = {"id": report.id, "profile": report.profile, "time": stamp(report.made_at)}
        return [(address, about | {"text": text, "notices": report.notices})]
    for name, value in service.parameters:
        address = add_or_replace_parameter(address, name, value)
    return [(address, service.message(lines)) for lines in _split(text, service)]


def _split(text: str, service: Service) -> Iterator[list[str]]:
    """The lines of each message. A notice is divided only if it is too long by itself."""

    def fits(lines: list[str]) -> bool:
        return len(to_json(service.message(lines)).encode()) <= service.most_bytes

    held: list[str] = []
    for paragraph in text.strip().split("\n\n"):
        lines = [
            part for line in paragraph.split("\n") for part in textwrap.wrap(line, LONGEST_LINE, subsequent_indent="  ")
        ]
        for piece in [lines] if fits(lines) else ([line] for line in lines):
            if held and not fits(held + piece):
                yield held
                held = []
            held += piece
        held.append("")
    yield held

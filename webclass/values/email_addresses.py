"""E-mail addresses, plain, linked or written out as "name at host dot edu"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.urls import host_of
from webclass.values.findings import Findings
from webclass.values.names import word_list

ADDRESS = re.compile(r"[a-z0-9][a-z0-9._+'-]{0,63}@(?:[a-z0-9-]+\.)+[a-z]{2,12}")
OPEN, CLOSE = r"[\[({<*\"'_/-]{1,2}", r"[\])}>*\"'_/-]{1,2}"
AT_SIGN = re.compile(r"@|＠|#|\((a)[)}]|\{(a)[)}]")  # each choice opens with one character, which is quick to seek
SLOT = re.compile(r"[\[{<][a-z]{3,10}[\]}>]\.[\[{<][a-z]{3,10}[\]}>]")  # "{first}.{last}"
NO_BRACKETS = str.maketrans("", "", "[]{}<>")
MOST_ADDRESSES = 300


class Address(NamedTuple):
    text: str
    start: int
    end: int


class _Patterns(NamedTuple):
    dot: re.Pattern[str]
    mailbox: re.Pattern[str]
    host: re.Pattern[str]


@lru_cache(maxsize=8)
def _patterns(ontology: Ontology) -> _Patterns:
    word = "|".join(sorted(word_list(ontology, "DotWord")))
    dot = rf" ?{OPEN} ?(?:{word}|\.) ?{CLOSE} ?| (?:{word}|\.) |\."
    label = "[a-z0-9][a-z0-9-]{0,40}?"
    return _Patterns(
        re.compile(dot),
        re.compile(rf"(?<![a-z0-9+_.-])([a-z0-9][a-z0-9+_-]*?(?:(?:{dot})[a-z0-9+_-]+?){{0,4}}) ?({OPEN})? ?$"),
        re.compile(rf" ?({CLOSE})? ?({label}(?:(?:{dot}){label}){{1,5}})(?![a-z0-9/@]|-[a-z0-9]|(?:{dot})[a-z0-9])"),
    )


def addresses(findings: Findings) -> list[Address]:
    """The page's e-mail addresses in order and in lower case, without the samples that templates leave behind."""
    found = list(_written(findings))
    for link in findings.document.links:
        if link.url.startswith("mailto:"):
            target = unquote(link.url[7:]).partition("?")[0].strip().lower()
            target = _spelled_out(findings.ontology, target)
            shown = any(each.start < link.end and link.start < each.end for each in found[:MOST_ADDRESSES])
            if not shown and ADDRESS.fullmatch(target):
                found.append(Address(target, link.start, link.end))
    return sorted((each for each in found if not _is_sample(findings, each.text)), key=lambda each: each.start)


def _spelled_out(ontology: Ontology, target: str) -> str:
    """The target of a mailto link, with any written-out "at" and "dot" turned into signs."""
    at = "|".join(sorted(ontology.concept("AtWord")))
    return _patterns(ontology).dot.sub(
        ".", re.sub(rf" ?{OPEN}(?:{at}){CLOSE} ?| (?:{at}) ", "@", target) if "@" not in target else target
    )


def _is_sample(findings: Findings, address: str) -> bool:
    mailbox, _, host = address.partition("@")
    if host_of(findings.document.url).endswith(host):
        return False
    return not word_list(findings.ontology, "SampleAddress").isdisjoint([*words(mailbox).split(), host.split(".")[-2]])


def _written(findings: Findings) -> Iterator[Address]:
    document, patterns = findings.document, _patterns(findings.ontology)
    text = SLOT.sub(lambda slot: slot[0].translate(NO_BRACKETS).rjust(len(slot[0])), document.folded)
    signs = [match.span(match.lastindex or 0) for match in AT_SIGN.finditer(text)][:MOST_ADDRESSES]
    signs += [(match.start, match.end) for match in findings.matches("AtWord")[:MOST_ADDRESSES]]
    for start, end in signs:
        host = patterns.host.match(text, end, end + 120)
        mailbox = host and patterns.mailbox.search(text, max(start - 70, document.block_at(start).start), start)
        if not host or not mailbox:
            continue
        plain = end - start == 1 and mailbox.end(1) == start and "/" not in text[mailbox.start() - 1 : start]
        if not (plain or (mailbox[2] and host[1]) or _is_address_line(findings, mailbox, host)):
            continue
        address = f"{patterns.dot.sub('.', mailbox[1])}@{patterns.dot.sub('.', host[2])}"
        if ADDRESS.fullmatch(address) and not address.partition("@")[2].startswith("www."):
            yield Address(address, mailbox.start(), host.end())


def _is_address_line(findings: Findings, mailbox: re.Match[str], host: re.Match[str]) -> bool:
    """Whether the words are an address, as in "ana at uni.edu", and not prose, as in "hosted at uni.edu"."""
    document = findings.document
    line = document.block_at(mailbox.start())
    if " " in host[2] or "." in mailbox[1] or document.text[mailbox.end() : host.start()] in ("AT", "@"):
        return document.text[host.start(2)].islower() or " " in host[2]
    before = document.folded[max(line.start - 10, mailbox.start() - 30, 0) : mailbox.start()]
    return document.text[mailbox.start()].islower() and (
        mailbox.start() == line.start or bool(re.search(r"mail\W*$|: $", before))
    )

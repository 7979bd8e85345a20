"""Matches the names of institutions against the domains of a page's address and of its e-mail addresses."""

import re
from collections.abc import Iterator

from webclass.domains.people.institutions import Institution, Level, initials_of, institutions, proper_name_at
from webclass.reading import Region
from webclass.reading.folding import fold, words
from webclass.urls import domain_of, host_of
from webclass.values.email_addresses import addresses
from webclass.values.findings import Findings
from webclass.values.names import names_of, word_list

MOST_ADDRESSES = 2
FITS, MAY_FIT = "fits the address", "may be short in the address"


def mail_domains(findings: Findings) -> set[str]:
    """The registered domains of the first e-mail addresses above the footer, except public mail services."""
    found = findings.once(addresses)[:MOST_ADDRESSES]
    own = (each for each in found if findings.document.block_at(each.start).region is not Region.FOOTER)
    domains = {domain_of(f"https://{each.text.partition('@')[2]}/") for each in own}
    return {each for each in domains if each.partition(".")[0] not in word_list(findings.ontology, "SharedHost")}


def domain_features(findings: Findings, name: str, link: str | None = None) -> tuple[str, ...]:
    """How well an institution's name, or its link, matches the page's host or an e-mail address on it."""
    domains = findings.once(mail_domains)
    is_linked = link and link.count("/") < 5 and domain_of(link) in domains
    if is_linked or any(_fits(findings, name, each) for each in findings.once(_hosts)):
        return (FITS,)
    return (MAY_FIT,) if any(_abbreviates(each, name) for each in domains) else ()


def named_by_domain(findings: Findings) -> Iterator[Institution]:
    """Institutions whose names lack a head word but match an e-mail domain: "Acme" beside ana@acme.example."""
    document, names = findings.document, names_of(findings.ontology)
    for domain in sorted(findings.once(mail_domains) - {domain_of(document.url)}):
        label = domain.partition(".")[0]
        if any(_fits(findings, each.name, domain) for each in findings.once(institutions)):
            continue
        for written in (label, f"u{label}") if len(label) > 2 and not names.is_common(label) else ():
            at = document.words.find(f" {written} ")
            name = proper_name_at(findings, at) if at >= 0 and document.text[at] == " " else None
            if name and name.start == at + 1:
                end = name.start + len(written)
                yield Institution(document.text[name.start : end], name.start, end, Level.UNKNOWN, name.line)


def _hosts(findings: Findings) -> set[str]:
    mails = (each.text.partition("@")[2] for each in findings.once(addresses)[:MOST_ADDRESSES])
    return {host_of(findings.document.url), *mails}


def _fits(findings: Findings, name: str, host: str) -> bool:
    """Whether a host name holds one of the name's words, or its initials."""
    parts = [word for word in name.split() if not word.islower()]
    initials = fold(initials_of(name))
    labels = set(host.replace("-", ".").split(".")[:-1]) - word_list(findings.ontology, "SharedHost")
    distinct = [word for word in words(" ".join(parts)).split() if not word.startswith(("univ", "inst"))]
    return (len(initials) > 1 and initials in labels) or any(
        word in (label, f"u{label}")
        or (len(word) > 4 and (word in label or (len(label) > 2 and word.startswith(label))))
        for word in distinct
        for label in labels
    )


def _abbreviates(domain: str, name: str) -> bool:
    """Whether a domain's letters stand in the name in order, as "uga" does in "University of Georgia"."""
    label = re.sub("[^a-z]", "", domain.partition(".")[0])
    rest = re.sub(r"\b(?:(u)niv|(i)nst)\w+", r"\1\2", words(name))
    return 1 < len(label) < 7 and bool(re.search(r"\b" + ".*".join(label), rest))

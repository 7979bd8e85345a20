"""The e-mail address of the person whose page it is, and not their assistant's or their lab head's."""

import re
from collections.abc import Iterator

from webclass.domains.people.owner import Tense, owner_name, owner_names, tense_at
from webclass.knowledge import Attribute
from webclass.reading import Region
from webclass.reading.folding import words
from webclass.values.email_addresses import Address, addresses
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings
from webclass.values.names import word_list


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    owner = words(owner_name(findings)).split()
    found = findings.once(addresses)
    alone = len({address.text for address in found}) == 1
    for order, address in enumerate(found[:12]):
        text = _filled_in(findings, address.text, owner)
        mailbox, _, host = text.partition("@")
        is_owners = _is_named_after(mailbox, owner) or (owner and owner[-1] in host and len(owner[-1]) > 3)
        is_sites = findings.document.block_at(address.start).region is Region.FOOTER and not is_owners
        signs = {
            "named after the owner": is_owners,
            "someone else's": not is_owners and _is_anothers(findings, address, mailbox),
            "the only address": alone and not is_sites,
            "the first address": order == 0 and not is_sites,
            "by the owner's name": tense_at(findings, address.start) is Tense.CARD,
            "in the footer": is_sites,
        }
        yield Candidate(text, address.start, address.end, features=holding(signs | {"a later address": order > 0}))


def _filled_in(findings: Findings, address: str, owner: list[str]) -> str:
    """The address, with the owner's names in place of the placeholders in "firstname.lastname@…"."""
    mailbox, _, host = address.partition("@")
    slots = dict.fromkeys(word_list(findings.ontology, "GivenNameSlot"), 0)
    slots |= dict.fromkeys(word_list(findings.ontology, "SurnameSlot"), -1)
    if len(owner) < 2:
        return address
    return re.sub(r"[a-z]+", lambda word: owner[slots[word[0]]] if word[0] in slots else word[0], mailbox) + f"@{host}"


def _is_named_after(mailbox: str, owner: list[str]) -> bool:
    letters = re.sub("[^a-z]", "", mailbox)
    initials = "".join(part[0] for part in owner)
    if len(initials) > 1 and letters in (initials, initials[0] + initials[-1]):
        return True
    return any(
        part[:5] in letters if len(part) > 2 else len(part) == 2 and part in (letters[:2], letters[-2:])
        for part in owner
    )


def _is_anothers(findings: Findings, address: Address, mailbox: str) -> bool:
    ontology = findings.ontology
    parts = words(mailbox).split()
    if not word_list(ontology, "OfficeMailbox").isdisjoint(parts) or mailbox.endswith(("lab", "group")):
        return True
    if findings.matches_in("Deputy", address.start - 70, address.start):
        return True
    if tense_at(findings, address.start) is Tense.OTHER and findings.document.block_at(
        address.start
    ).heading in findings.lines_with("HistoryHeading"):
        return True
    others = (words(person.value).split() for person in findings.once(owner_names)[1:])
    full_name = sum(len(part) > 3 and part.isalpha() for part in parts) > 1
    return (full_name and owner_name(findings).isascii()) or any(_is_named_after(mailbox, other) for other in others)

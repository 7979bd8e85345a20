"""Bot challenges and parked domains: pages that answer in place of the one asked for."""

from webclass.reading import Region
from webclass.values.findings import Findings, Match

CHALLENGE, PARKED = "a bot challenge", "a parked domain"
# A barrier has little to say. A longer page with the same words is about barriers, or merely has a protected form.
MAX_CHARACTERS = 2000
MAX_CHARACTERS_BY_TITLE = 800
MAX_CHARACTERS_BY_MARKUP = 300
MAX_CHALLENGE_LINKS = 12


def barrier(findings: Findings) -> str | None:
    """Why the page is `unreachable` although it answered, or None."""
    document, ontology = findings.document, findings.ontology
    if document.format == "pdf" or len(document.text) > MAX_CHARACTERS:
        return None
    if len(document.links) <= MAX_CHALLENGE_LINKS and _says_challenge(findings):
        return CHALLENGE
    if findings.matches("ParkedText"):
        return PARKED
    if document.tree is not None and len(document.text) <= MAX_CHARACTERS_BY_MARKUP:
        source = document.tree.html or ""
        for reason, marks in ((CHALLENGE, "wc:ChallengeMarks"), (PARKED, "wc:ParkedMarks")):
            if any(mark in source for mark in ontology.nodes[marks].all("wc:markup")):
                return reason
    return None


def _says_challenge(findings: Findings) -> bool:
    document = findings.document
    said = findings.matches("ChallengeText")
    # Beside a field for a message, the words only guard a contact form.
    if said and not (document.tree and document.tree.css_first("form textarea:not([name*=captcha])")):
        return True
    titles = findings.matches("ChallengeTitle")
    short = len(document.text) <= MAX_CHARACTERS_BY_TITLE and not document.refresh
    return short and any(_is_whole_title(findings, match) for match in titles)


def _is_whole_title(findings: Findings, match: Match) -> bool:
    block = findings.document.block_at(match.start)
    whole = len(findings.document.words[block.start : block.end].strip()) <= match.end - match.start
    return whole and (block.region is Region.TITLE or block.level == 1)

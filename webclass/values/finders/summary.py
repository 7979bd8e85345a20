"""The paragraph that says what a page's subject is."""

from collections.abc import Iterator

from webclass.knowledge import Attribute
from webclass.reading.document import Region
from webclass.values.findings import Candidate, Findings, untrained
from webclass.values.nearby import phrases_of

SHORTEST, LONGEST = 100, 1500


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    document, headings = findings.document, findings.lines_with(phrases_of(attribute, "wc:under"))
    unwanted = findings.lines_with("SmallPrint")
    paragraphs = [
        line
        for line in document.blocks[:150]
        if len(line.text) >= SHORTEST and line.region in (Region.MAIN, Region.HEADER) and line.index not in unwanted
        if not line.level and "." in line.text
    ]
    headed = next((line for line in paragraphs if line.heading in headings), None)
    for line, how in ((headed, "under its heading"), (next(iter(paragraphs), None), "the first paragraph")):
        if line:
            text = line.text if len(line.text) <= LONGEST else line.text[: line.text.rfind(". ", 0, LONGEST) + 1]
            if text:
                yield untrained(findings, text, line.start, line.start + len(text), how)
    for text in document.meta.get("description", [])[:1]:
        if SHORTEST / 2 <= len(text) <= LONGEST:
            yield untrained(findings, text, -1, -1, "the description")

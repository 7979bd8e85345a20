"""A publication's keywords."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webclass.domains.papers.front_matter import FrontMatter
from webclass.domains.papers.lines import opens_with, style
from webclass.knowledge import Attribute
from webclass.values.features import holding
from webclass.values.findings import Candidate, Findings

SEPARATOR = re.compile(r"[;,·•|，；、]| [–—] ")
LONGEST, MOST = 80, 20


def find(findings: Findings, attribute: Attribute) -> Iterator[Candidate]:
    front = findings.once(FrontMatter)
    for values, source in front.stated("keywords"):
        if len(values) > MOST:  # an index of the text, or a classification scheme
            continue
        for keyword in _split(";".join(values)):
            candidate = front.candidate(keyword, keyword, source)
            yield replace(candidate, features=candidate.features + _wording(keyword))
        return
    document = findings.document
    for label in findings.matches("KeywordsLabel")[:5]:
        block = document.block_at(label.start)
        has_colon = document.text[label.end : label.end + 1] == ":"
        if opens_with(findings, "KeywordsLabel", block) == label and (has_colon or not block.text[0].islower()):
            end, listed = _extent(findings, block.index, label.end)
            text = document.text[label.end : end].lstrip(" :.—–-：\n").replace("\n", ";" if listed else " ")
            for keyword in _split(text):
                yield Candidate(keyword, label.end, end, features=("after its label", *_wording(keyword)))
            return


def _wording(keyword: str) -> tuple[str, ...]:
    return holding({"a sentence": keyword.count(" ") > 7, "no word": not any(map(str.isalpha, keyword))})


def _extent(findings: Findings, index: int, start: int) -> tuple[int, bool]:
    """Where the keywords end, and whether each has a line of its own."""
    blocks = findings.document.blocks
    index += blocks[index].end - start < 3 and index + 1 < len(blocks)
    first = last = blocks[index]
    listed = first.start > start and not SEPARATOR.search(first.text)
    for block in blocks[index + 1 : index + (MOST if listed else 3)]:
        one, two = last.element.box, block.element.box
        follows = 0 < two.top - one.top < 0.021 if one and two else listed
        if not follows or style(block) != style(first) or block.level > first.level or last.text.endswith("."):
            break
        if ":" in block.text or any(
            opens_with(findings, each, block) for each in ("AbstractLabel", "BodyLabel", "AfterAbstract")
        ):
            break
        last = block
    return last.end, listed


def _split(text: str) -> list[str]:
    keywords = (keyword.strip(" .") for keyword in SEPARATOR.split(text))
    return list(dict.fromkeys(keyword for keyword in keywords if 1 < len(keyword) <= LONGEST))[:MOST]

"""Rescores the candidates of an attribute with what was learned from labelled values."""

from collections.abc import Sequence
from typing import Any

from webclass.classify.model import Chances, Features, Model
from webclass.reading import Document
from webclass.reading.folding import plain_words, words
from webclass.values.findings import Candidate

RIGHT, WRONG = "right", "wrong"
RANKED = "ranked by a model"
LABELLED = "labelled by you"


def ranker_name(page_class: str, attribute: str) -> str:
    return f"value {page_class} {attribute}"


def value_question(candidate: Candidate, document: Document) -> tuple[Chances, Features]:
    """A ranker's input: the finder's score as the prior, and the candidate's features and surroundings."""
    found = {"reason": set(candidate.features)}
    if candidate.start >= 0 and document.blocks:
        block = document.block_at(candidate.start)
        element, heading = block.element, document.blocks[block.heading].text if block.heading >= 0 else ""
        names = f"{element.names} {element.parent.names if element.parent else ''}"
        found["heading"] = set(words(heading[:80]).split())
        found["before"] = set(document.words[max(candidate.start - 40, 0) : candidate.start].split()[-4:])
        found["markup"] = {f"<{element.tag}>", f"in {element.region}", *words(names[:120]).split()}
    score = min(max(candidate.score, 0.0), 1.0)
    return {RIGHT: score, WRONG: 1 - score}, Features(found, {"score": score})


def rank(candidates: Sequence[Candidate], document: Document, model: Model) -> None:
    for candidate in (each for each in candidates if RANKED not in each.features):
        candidate.score = model.refine(*value_question(candidate, document))[RIGHT]
        candidate.features = (*candidate.features, RANKED)


def apply_label(candidates: Sequence[Candidate], right: Sequence[str]) -> None:
    """Gives the candidates with a labelled value the score 1, and all others 0."""
    wanted = set(map(spelling, right))
    for candidate in candidates:
        candidate.score, candidate.learned = float(spelling(candidate.value) in wanted), False
        candidate.features = (*candidate.features, LABELLED)


def spelling(value: Any) -> str:
    """One spelling for a value, however it was typed.

    >>> spelling({"name": "José  Lima"}), spelling(35.0) == spelling("35")
    ('jose lima', True)
    """
    if isinstance(value, dict):
        value = value.get("name") or " ".join(str(part) for part in value.values() if part is not None)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return plain_words(str(value))

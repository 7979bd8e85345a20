"""Learns a wrapper from example values."""

from collections.abc import Sequence
from dataclasses import dataclass

from parsel import Selector

from webclass.sites.wrappers.proposals import proposals
from webclass.sites.wrappers.selection import Selection

PROPOSING = 5  # examples that propose selections; all of them judge
FINALISTS = 25


@dataclass(frozen=True)
class Example:
    page: Selector
    values: Sequence[str]  # as the page shows them


@dataclass(frozen=True)
class Induced:
    selection: Selection
    right: int  # the examples that it reproduces
    examples: int


def induce(examples: Sequence[Example], many: bool, others: Sequence[Selector] = ()) -> Induced | None:
    """The sturdiest selection among those that fit the examples best. `others` are more pages of the template."""
    costs: dict[Selection, float] = {}
    for example in examples[:PROPOSING]:
        for value in example.values[:2]:
            for selection, cost in proposals(example.page, value):
                costs[selection] = min(cost, costs.get(selection, cost))
    ranks = {selection: _rank(selection, cost, examples, many) for selection, cost in costs.items()}
    finalists = sorted((each for each in ranks if ranks[each][0] < 0), key=ranks.__getitem__)[:FINALISTS]
    if not finalists:
        return None
    best = min(finalists, key=lambda each: (ranks[each][0], ranks[each][1] + _doubt(each, others)))
    return Induced(
        best, sum(_fit(best.texts(each.page), each.values, many) >= 0.99 for each in examples), len(examples)
    )


def _rank(selection: Selection, cost: float, examples: Sequence[Example], many: bool) -> tuple[float, float, int]:
    found = [selection.texts(example.page) for example in examples]
    fit = sum(_fit(texts, example.values, many) for texts, example in zip(found, examples, strict=True))
    ambiguous = not many and any(len(set(texts)) > 1 for texts in found)
    return -round(fit, 3), cost + 1.5 * ambiguous, len(selection.xpath)


def _fit(found: Sequence[str], wanted: Sequence[str], many: bool) -> float:
    """F1, except that one or two values of a list may stand for all of it."""
    found = list(dict.fromkeys(found if many else found[:1]))
    hits = sum(any(_same(text, value) for text in found) for value in wanted)
    if not many:
        return min(hits, 1)
    if hits == len(wanted) < len(found) and all(map(_same, found, wanted)):
        return 0.999
    return 2 * hits / (len(found) + len(wanted))


def _same(text: str, value: str) -> bool:
    """An address may be relative in the page."""
    return text == value or (value.startswith("http") and len(text) > 5 and value.endswith(text.lstrip("./")))


def _doubt(selection: Selection, others: Sequence[Selector]) -> float:
    """A good selection finds something on most pages, and not the same on each."""
    if not others:
        return 0.0
    found = [tuple(selection.texts(page)) for page in others]
    return 3 * found.count(()) / len(found) + 2 * (len(found) > 2 and len(set(found) - {()}) == 1)

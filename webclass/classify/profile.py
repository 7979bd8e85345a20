"""All that recognition keeps of a page: the support of each conclusion, and the words that models weigh."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from webclass.classify.layout import runs_of
from webclass.classify.rules import Support, Trial
from webclass.classify.view import TITLE_PIECES, PageView
from webclass.reading.folding import words

BODY_LENGTH = 2500
ARTICLE_LENGTH = 1000
FRAME_TEXT = 400  # a page with more to say than this does more than point elsewhere
FRAME_LINKS = 3
DIGITS = str.maketrans("123456789", "000000000")
LETTERS = re.compile(r"[^\W\d_]+")
NUMBERS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class PageEvidence:
    url: str
    is_frame: bool
    supports: Mapping[str, Support]  # by conclusion
    words: Mapping[str, Collection[str]]  # by the part of the page

    def certainty(self, conclusion: str) -> float:
        return self.supports[conclusion].certainty if conclusion in self.supports else 0.0


def profile_of(trial: Trial) -> PageEvidence:
    view, document = trial.view, trial.view.document
    texts = {
        "headline": "\n".join((document.title[:200], *view.headlines)),
        "own title": next(iter(TITLE_PIECES.split(document.title[:200])), ""),
        "heading": "\n".join(view.headings[:30]),
        "menu": "\n".join(view.menu[:50]),
        "opening": view.opening[:300],
        "body": "\n".join(view.body[:150])[:BODY_LENGTH],
        "path": view.path_words,
        "own heading": "\n".join(block.text[:200] for block in view.article[:1]),
        "article": "\n".join(block.text for block in view.article)[:ARTICLE_LENGTH],
        "folder": " ".join(view.steps[-3:-1]),
        "file": view.file_words,
    }
    # One folding for all the parts: each keeps its length, so it can be cut out again.
    folded, start, found = words("".join(texts.values())).translate(DIGITS), 0, {}
    for part, text in texts.items():
        found[part] = set(folded[start : start + len(text)].split())
        start += len(text)
    found["shape"] = _shape(view, found["headline"], found["file"])
    found["layout"] = runs_of(view.line_shapes)
    found["rule"] = {rule.key for rules in trial.held.values() for rule in rules}
    points_elsewhere = bool(document.refresh or (document.frames and len(document.links) <= FRAME_LINKS))
    return PageEvidence(
        document.url,
        points_elsewhere and view.measures["TextLength"] < FRAME_TEXT,
        {conclusion: Support.of(rules) for conclusion, rules in trial.held.items()},
        found,
    )


def _shape(view: PageView, headline: set[str], file: set[str]) -> set[str]:
    """Traits that hold in any language."""
    document, measures = view.document, view.measures
    *folders, last = view.path.lower().partition("?")[0].split("/")
    steps = [NUMBERS.sub("0", LETTERS.sub("a", step))[:6] for step in view.steps]
    owner = next((place for place, step in enumerate(view.steps) if step[0] == "~"), None)
    return {
        document.format,
        f"depth {min(len(steps), 5)}",
        f"last step {steps[-1] if steps else ''}",
        f"ends {'as a folder' if len(steps) < len(folders) else last.rpartition('.')[2] if '.' in last else 'bare'}",
        f"below owner {owner if owner is None else min(len(steps) - owner - 1, 3)}",
        f"named as its folder {len(steps) > 1 and view.steps[-2].strip('~').lower() == view.file_name.lower()}",
        f"named as its headline {not file.isdisjoint(headline)}",
        f"names a person {measures['NamesPerson']}",
        f"headline words {min(len(headline), 12) // 2}",
        f"link share {int(measures['LinkShare'] * 4)}",
        f"mail {min(view.targets.count('mailto:'), 2)}",
        *(f"{name} {int(measures[name]).bit_length()}" for name in ("TextLength", "LinkCount", "LongLinkCount")),
        *(f"embeds {name}" for name in view.types[:20]),
    }

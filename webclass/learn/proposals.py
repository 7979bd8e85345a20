"""Proposes rules and search queries from labelled pages, as Turtle for the user to review."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webclass.classify.classifier import Classifier
from webclass.knowledge import PageClass
from webclass.knowledge.nodes import PREFIXES
from webclass.learn.training import LabelledPage

PARTS = {"headline": "Headline", "heading": "Heading", "path": "Path", "menu": "Menu", "body": "Body"}
LEAST_SITES = 3
LEAST_SHARE = 0.15  # of the pages that a rule must cover
LEAST_PRECISION = 0.7
MOST_RULES = 6
SURE = 0.8  # the certainty of a rule that is never wrong, since new sites will surprise it
RARE = 2.8  # in the shipped model's terms: on under a sixth of all sites

PartWord = tuple[str, str]  # a part of the page and a word


class Proposal(NamedTuple):
    """A word in one part of a page, with how many pages of the class have it and how many others do."""

    part: str
    word: str
    hits: int
    false_hits: int

    @property
    def precision(self) -> float:
        return self.hits / (self.hits + self.false_hits + 1)


def propose(pages: Sequence[LabelledPage], built_in: Classifier) -> str:
    """The proposed Turtle. It is empty if no word tells the classes apart on enough sites."""
    known = built_in.shipped["class"].stored["words"]["body"]
    common = {word for word, weights in known.items() if weights[-1] < RARE}
    names = sorted({page.label.page_class for page in pages if page.label.page_class})
    parts = [text for name in names if (text := _turtle(built_in.ontology.classes[name], pages, common))]
    head = "# Proposed from your labels. Keep what makes sense, in a file that WEBCLASS_ONTOLOGY names.\n"
    return "\n".join([f"{head}@prefix wc: <{PREFIXES['wc']}> .\n", *parts]) if parts else ""


def _turtle(page_class: PageClass, pages: Sequence[LabelledPage], common: set[str]) -> str:
    own = [page for page in pages if page.label.page_class == page_class.name]
    others = [page for page in pages if page.label.page_class != page_class.name]
    if not others:
        return ""
    subject, lines = f"<{page_class.node.ref.iri}>", []
    pros = list(_covering(own, others, common))
    # Negative rules come only from lookalikes: the other pages that the class's rules accept.
    lookalikes = [page for page in others if page.profile.certainty(page_class.name) >= 0.5]
    for sign, proposals, targets in ((1, pros, own), (-1, _covering(lookalikes, own, common), lookalikes)):
        for each in proposals:
            certainty = sign * SURE * each.precision
            rule = f'[ wc:says "{each.word}" ; wc:in wc:{PARTS[each.part]} ; wc:certainty {certainty:.2f} ]'
            whose, rest = ("pages", "others") if sign > 0 else ("lookalikes", "of the class")
            lines.append(
                f"{subject} wc:evidence {rule} .  # {each.hits} of {len(targets)} {whose}, {each.false_hits} {rest}"
            )
    searchable = [each for each in _proposals(own, others, common) if each.part in ("headline", "body")]
    words = list(dict.fromkeys(each.word for each in searchable))
    lines += [f'{subject} wc:query "{{topic}} {" ".join(words[at : at + 3])}" .' for at in (0, 3) if words[at + 1 :]]
    return "".join(f"{line}\n" for line in lines)


def _covering(pages: Sequence[LabelledPage], others: Sequence[LabelledPage], common: set[str]) -> Iterator[Proposal]:
    """A few rules, chosen greedily: each best covers the pages that the earlier ones leave uncertain."""
    uncertainty, proposals = [1.0] * len(pages), _proposals(pages, others, common)[:200]
    covered = {
        each: [row for row, page in enumerate(pages) if each.word in page.profile.words[each.part]]
        for each in proposals
    }
    for _ in range(MOST_RULES):
        if not proposals:
            return
        best = max(proposals, key=lambda each: each.precision**2 * sum(uncertainty[row] for row in covered[each]))
        yield best
        proposals = [each for each in proposals if each.word != best.word]
        for row in covered[best]:
            uncertainty[row] *= 1 - SURE * best.precision


def _proposals(pages: Sequence[LabelledPage], others: Sequence[LabelledPage], common: set[str]) -> list[Proposal]:
    """The words that are frequent in `pages` and rare in `others`, the most useful first."""
    hits, false_hits = Counter[PartWord](), Counter(sign for page in others for sign in _part_words(page))
    sites = defaultdict(set)
    for page in pages:
        for sign in _part_words(page):
            hits[sign] += 1
            sites[sign].add(page.site)
    found = [
        Proposal(*sign, count, false_hits[sign])
        for sign, count in hits.items()
        if len(sites[sign]) >= LEAST_SITES and count >= LEAST_SHARE * len(pages) and sign[1] not in common
    ]
    useful = (each for each in found if each.precision >= LEAST_PRECISION)
    return sorted(useful, key=lambda each: (-each.hits * each.precision**2, each))


def _part_words(page: LabelledPage) -> Iterator[PartWord]:
    return ((part, word) for part in PARTS for word in page.profile.words[part] if len(word) > 2 and word.isalpha())

"""What a page is, judged from that page alone."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

# The reasons for a verdict that later steps act on.
LABELLED = "labelled"
SERVICE_PAGE = "an error or service page"
IN_GROUP = "one of its site's group"

PLAUSIBLE = 0.2  # the chance of a class from which its values are extracted


class Kind(StrEnum):
    CONTENT = "content"  # an entity's main page
    AUXILIARY = "auxiliary"  # another page of an entity, such as its dates
    LIST = "list"  # of many entities
    MESSAGE = "message"  # an e-mail or a post that announces an entity
    FRAME = "frame"  # only points elsewhere, by frames or a refresh
    JUNK = "junk"
    SHELL = "shell"  # empty until a script runs
    # Pages that were not read:
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    INVALID = "invalid"
    DISALLOWED = "disallowed"
    UNREACHABLE = "unreachable"


@dataclass(slots=True)
class Verdict:
    """A page's kind and class, judged alone. Resolution may still swap content and auxiliary, as it sees the site."""

    kind: Kind
    page_class: str | None = None  # of a list or message too: the class that it is about
    subclass: str | None = None
    confidence: float = 0.0
    reason: str = ""  # why a page was rejected or not read
    kinds: dict[str, float] = field(default_factory=dict)  # the probability of each kind
    classes: dict[str, float] = field(default_factory=dict)  # that it is a page, of any kind, of each class
    subclasses: dict[str, dict[str, float]] = field(default_factory=dict)  # within each plausible class
    main: dict[str, float] = field(default_factory=dict)  # that it is an entity's main page, by likely class
    final: bool = False  # its kind and class stand whatever its site says, as a label's do
    section_of: str | None = None  # a class that it says little of, though it is named like one of its auxiliary pages

    @classmethod
    def settled(cls, kind: Kind, page_class: str | None, confidence: float, reason: str) -> Self:
        """A final verdict, which the comparison with the rest of the site does not change."""
        classes = {page_class: confidence} if page_class else {}
        main = classes if kind is Kind.CONTENT else {}
        return cls(kind, page_class, None, confidence, reason, {kind.value: confidence}, classes, {}, dict(main), True)

    def content_chance(self, page_class: str) -> float:
        """The chance that it is a content page of the class."""
        return self.classes.get(page_class, 0) * self.kinds.get(Kind.CONTENT, 0) / (sum(self.classes.values()) or 1)

    def plausible_classes(self) -> list[str]:
        """The classes worth extracting for: its site may yet show that the page belongs to one of them."""
        likely = [
            name
            for name, chance in self.classes.items()
            if chance >= PLAUSIBLE or name in (self.page_class, self.section_of)
        ]
        return list(dict.fromkeys([*likely, *self.main]))

"""The notices that watches produce, and their text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from webclass.mediator.wording import printable

# In the order of a report. A long message leaves out only what is new, since a search can find that.
HEADINGS = {
    "changed": "Changed",
    "reread": "Read again",
    "due": "Coming up",
    "removed": "Removed",
    "lost": "Page lost",
    "page": "Page changed",
    "new": "New",
}
MOST_IN_A_MESSAGE = 200


@dataclass(frozen=True)
class ValueChange:
    what: str
    old: str | list[str] | None  # of a list, the values that went
    new: str | list[str] | None  # of a list, the values that came

    def __str__(self) -> str:
        if isinstance(self.old, list) and isinstance(self.new, list):
            parts = (
                f"{verb} {'; '.join(values)}" for verb, values in (("added", self.new), ("removed", self.old)) if values
            )
            return f"{self.what}: {', '.join(parts)}"
        return f"{self.what}: {self.old or '(empty)'} → {self.new or '(empty)'}"


@dataclass(frozen=True)
class Notice:
    """One item of a report, about one entity or page."""

    kind: str  # one of HEADINGS
    title: str
    url: str | None
    id: str | None = None
    lines: Sequence[str] = ()  # an entity's main values, a deadline, or a page's diff
    changes: Sequence[ValueChange] = ()
    watch: str = field(default="", compare=False)

    @classmethod
    def stored(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "changes": [ValueChange(**each) for each in data["changes"]]})

    @property
    def heading(self) -> str:
        return printable(f"{HEADINGS[self.kind]}: {self.title}")

    @property
    def details(self) -> list[str]:
        return [printable(str(each)) for each in (*self.changes, *self.lines)]


def subject_of(notices: Sequence[Notice]) -> str:
    first, *others = notices
    detail = f" ({first.details[0]})" if first.kind in ("changed", "reread", "due") else ""
    return (first.heading + detail)[:160] + f" and {len(others)} more" * bool(others)


def text_of(notices: Sequence[Notice]) -> str:
    return "\n\n".join(_paragraphs(notices)) + "\n"


def _paragraphs(notices: Sequence[Notice]) -> Iterator[str]:
    shown = max(MOST_IN_A_MESSAGE, sum(notice.kind != "new" for notice in notices))
    for notice in notices[:shown]:
        lines = [*notice.details, *filter(None, [notice.url]), f"watch: {notice.watch}"]
        yield "\n  ".join([notice.heading, *map(printable, lines)])
    if len(notices) > shown:
        yield f"… and {len(notices) - shown:,} more new ones. `webclass search` lists them all."

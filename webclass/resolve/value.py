"""One value of an entity, with where it came from."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Value:
    value: Any
    source: str | None = None  # None for the user's word
    snippet: str = ""
    confidence: float = 1.0
    start: int = -1
    end: int = -1
    mention: int = 0  # the subject that a class-valued value is


Cells = dict[str, list[Value]]  # an entity's values by attribute

"""What is known of one class on one site before learning: the user's seeds and examples, and earlier groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from webclass.sites.groups import Group


@dataclass(frozen=True)
class UserExample:
    """The values of a label or a correction, for a page or a list's record. An empty list means "has none"."""

    url: str
    values: Mapping[str, Sequence[Any]]
    name: str = ""  # of the record


@dataclass
class SiteInputs:
    seeds: list[str] = field(default_factory=list)
    shared: bool = False  # whether the seeds were given to other classes too
    answers: list[str] = field(default_factory=list)  # the pages with which the seeds' search forms answered
    results: list[str] = field(default_factory=list)  # the pages that those led to
    user_examples: list[UserExample] = field(default_factory=list)
    known_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # what taught sites call each attribute
    before: Sequence[Group] = ()  # what was learned from earlier visits

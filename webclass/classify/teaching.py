"""What a user has taught: labels, the models trained on them, and the groups learned of each site."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from webclass.classify.model import Models
from webclass.classify.verdict import Kind
from webclass.sites.groups import Group, address_pattern

LABELLED_KINDS = (Kind.CONTENT, Kind.AUXILIARY, Kind.LIST, Kind.MESSAGE, Kind.JUNK)


@dataclass(frozen=True, slots=True)
class Label:
    """What a page is. `values` holds, by attribute, all its right values on the page; none means that it has none."""

    url: str
    kind: Kind
    page_class: str | None = None
    subclass: str | None = None
    values: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Teaching:
    models: Models = field(default_factory=dict)
    labels: Mapping[str, Label] = field(default_factory=dict)  # by `address`
    groups: Mapping[str, Sequence[Group]] = field(default_factory=dict)  # by site

    @cached_property
    def patterns(self) -> dict[str, set[str]]:
        """For each class, the address patterns of the pages that were labelled with values and that no list has."""
        listed = {each for own in self.groups.values() for group in own if group.is_listed for each in group.patterns}
        patterns: dict[str, set[str]] = defaultdict(set)
        for label in self.labels.values():
            if label.kind is Kind.CONTENT and label.page_class and label.values:
                patterns[label.page_class] |= {address_pattern(label.url)} - listed
        return patterns


UNTAUGHT = Teaching()

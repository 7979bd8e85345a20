"""A sample of pages, or of a list's records, that share one template."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

from webclass.knowledge import Ontology
from webclass.sites.learning.columns import Column, column_vocabulary, name_key
from webclass.sites.learning.fields import LONGEST_LABEL, PageField, fields_of
from webclass.sites.learning.slots import Slot
from webclass.sites.wrappers.selection import Fragment

Assignment = dict[Column, list[Slot]]  # a later slot fills the pages that the earlier ones miss


class Template:
    def __init__(
        self,
        ontology: Ontology,
        columns: Sequence[Column],
        sample: Sequence[Fragment],
        is_sibling: Callable[[Fragment, str], bool] = lambda fragment, href: False,
    ) -> None:
        """`is_sibling` tells whether a link on a page leads to another page of the group."""
        self.ontology, self.columns, self.sample, self._is_sibling = ontology, columns, sample, is_sibling
        self.vocabulary = column_vocabulary(ontology)
        self.column_names = frozenset(name for column in columns for name in column.names)
        self._fields: dict[Fragment, list[PageField]] = {}

    def within(self, sample: Sequence[Fragment]) -> Self:
        part = copy(self)
        part.sample = sample
        return part

    def fields(self, fragment: Fragment) -> list[PageField]:
        if fragment not in self._fields:
            self._fields[fragment] = fields_of(
                fragment, self.is_name, self.has_name, lambda href: self._is_sibling(fragment, href)
            )
        return self._fields[fragment]

    def is_name(self, text: str) -> bool:
        """Whether a text is the name of one of the columns, or of any column that the ontology knows."""
        key = name_key(text) if len(text) <= LONGEST_LABEL else ""
        return key in self.column_names or self.vocabulary.knows(key)

    def has_name(self, text: str) -> bool:
        """Whether a text is such a name, or contains one and is on at least half of the sample."""
        return self.is_name(text) or (text in self._own_words and bool(self.vocabulary.within(text, self.column_names)))

    @cached_property
    def _own_words(self) -> set[str]:
        texts = Counter(
            text for fragment in self.sample for text in set(fragment.texts("//body//text()[normalize-space()]"))
        )
        return {text for text, count in texts.items() if len(text) <= LONGEST_LABEL and count >= len(self.sample) / 2}

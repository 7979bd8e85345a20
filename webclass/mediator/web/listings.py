"""The facets of a search."""

from webclass.mediator.facets import facets_of
from webclass.mediator.value_words import value_words as shown_value

__all__ = ["facets_of", "shown_value"]

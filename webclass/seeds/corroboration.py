"""Filters a search engine's results for an entity that is known only by name."""

from collections.abc import Sequence
from urllib.parse import unquote

from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.seeds.engine_client import SearchResult
from webclass.seeds.queries import WantedEntity
from webclass.values.names import names_of

MAX_RESULTS = 3
MAX_UNCORROBORATED = 2


def likely_results(results: Sequence[SearchResult], wanted: WantedEntity, ontology: Ontology) -> list[SearchResult]:
    """The first few results that show the name, and the affiliation too if any result does.

    This only saves fetches. Resolution decides from the page itself whether it is that entity's.
    """
    names = names_of(ontology)
    generic = names.institutions | names.units | names.particles
    name = {word for word in words(wanted.name).split() if len(word) > 1}
    context = {word for word in words(wanted.context).split() if len(word) > 2} - generic - name
    named, corroborated = [], []
    for result in results:
        said = set(words(f"{result.title} {result.snippet} {unquote(result.url)}").split())
        if len(name & said) >= min(len(name), max(2, len(name) // 2 + 1)) or not (result.title or result.snippet):
            named.append(result)
            if context and 2 * len(context & said) >= len(context):
                corroborated.append(result)
    return corroborated[:MAX_RESULTS] or named[:MAX_UNCORROBORATED]

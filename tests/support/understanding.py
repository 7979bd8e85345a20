"""One page through the whole analysis, for tests of classes and their values."""

from collections import defaultdict

from support.pages import PREFIXES
from webclass.analysis import Analyser
from webclass.knowledge import load_ontology
from webclass.resolve.settling.settle import Authority, Source, settle


def own_ontology(folder, turtle):
    (folder / "own.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
    return load_ontology([folder / "own.ttl"])


def settled(page_class, claims):
    """The values of one entity, as a table would hold them."""
    chosen = settle(page_class, [Source(claims[0].url, Authority.CONTENT, claims)]) if claims else {}
    values = {name: [claim.value for claim in own] for name, own in chosen.items()}
    link = {claim.attribute: claim.value for claim in claims if claim.attribute == "url"}
    return {name: own if page_class.attributes[name].many else own[0] for name, own in values.items()} | link


def understood(ontology, page, name):
    """The page's verdict, and the values of each of its records. Record 0 is the page's own subject."""
    analysis = Analyser(ontology).analyse(page)
    by_record = defaultdict(list)
    for claim in analysis.claims:
        by_record[claim.record] += [claim] if claim.page_class == name else []
    return analysis.verdict, {number: settled(ontology.classes[name], own) for number, own in by_record.items()}

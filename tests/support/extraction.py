"""From small pages to the values of their entity."""

from support.pages import findings, raw
from webclass.analysis import Analyser
from webclass.extract.claims import extract
from webclass.resolve.digest import digest
from webclass.resolve.memory import resolve_all
from webclass.resolve.settling.settle import Authority, Source, settle


def source(ontology, html, url="https://site.example/", authority=Authority.CONTENT, name="cfp"):
    return Source(url, authority, extract(findings(html, ontology, url), ontology.classes[name]))


def settled(ontology, sources, name="cfp"):
    page_class = ontology.classes[name]
    values = {key: [] if attribute.many else None for key, attribute in page_class.attributes.items()}
    for key, claims in settle(page_class, sources).items():
        values[key] = [claim.value for claim in claims] if page_class.attributes[key].many else claims[0].value
    return values


def values_of(ontology, html, name="cfp", **sub_pages):
    """The values of a main page and its sub-pages, which are given by the last part of their address."""
    sources = [source(ontology, html, name=name)]
    for path, each in sub_pages.items():
        sources.append(source(ontology, each, f"https://site.example/{path}", Authority.AUXILIARY, name))
    return settled(ontology, sources, name)


def rows_of(ontology, pages, name="cfp"):
    """The rows that a crawl makes of some pages, given by their addresses."""
    analyser = Analyser(ontology)
    digests = [digest(analyser.analyse(raw(html, url)), ontology) for url, html in pages.items()]
    return resolve_all(digests, ontology).entities(name)

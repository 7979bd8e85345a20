"""Labelled entities with the candidates on their pages: those of the corpus, and the invented ones of the tests."""

import pickle
import runpy
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import corpus
import invented_sites
from altered_calls import altered

from webclass.extract.claims import claims_of
from webclass.knowledge import PageClass
from webclass.reading import RawPage, Unreadable, read
from webclass.resolve.settling.settle import Authority, Source, settle
from webclass.urls import site_of
from webclass.values.findings import Findings
from webclass.values.sources import candidates_of
from webclass.values.weights import page_score

TESTS = Path(__file__).resolve().parents[1] / "tests"
# A module with CASES, or a TOML file. A case has `html`, perhaps `url` and `pages`, and its values, with "" for none.
INVENTED = {
    "paper": ["papers/papers.toml"],
    "researcher": ["people/researchers.toml"],
    "organization": ["people/organizations.toml"],
    "project": ["people/projects.toml"],
    "cfp": ["support/calls.py", "extract/messages.toml"],
}
PLAIN_LISTS = ("keywords", "funders")  # of which any item is right; the scorer knows only lists of people
INVENTED_SHARE = 0.6  # they are easier than real sites, so together they count for at most this share of those
SITE_WEIGHT = 0.5  # of an entity of an invented site


@dataclass(eq=False)
class Page:
    """Stands in for a Document, of which claims need only the address and the words around each candidate."""

    raw: RawPage
    is_main: bool
    candidates: dict  # by attribute
    snippets: dict  # by span

    @property
    def url(self):
        return self.raw.url

    def snippet(self, *span):
        return self.snippets[span]


@dataclass
class Entity:
    page_class: PageClass
    label: dict
    pages: list
    invented: bool = False
    weight: float = 1
    source: str = "corpus"  # or "invented sites", which are learned from and cross-validated like it
    alteration: str = ""  # how it differs from the entity of the corpus that it was made of
    verdicts: dict = field(default_factory=dict)

    @property
    def site(self):
        return self.label["source"] if self.invented else site_of(self.label["url"])

    @property
    def values(self):
        return self.label.get("values", {})

    def sources(self, many=True):
        """Its pages' claims, as the present weights score them. Without `many`, only those of single values."""
        sources = []
        for page in self.pages:
            claims = []
            for name, candidates in page.candidates.items():
                attribute = self.page_class.attributes[name]
                if attribute.many and not many:
                    continue
                for each in candidates:
                    if each.learned:
                        each.score = page_score(attribute.value_type, each.features)
                claims += claims_of(page, self.page_class, attribute, candidates)
            sources.append(Source(page.url, Authority.CONTENT if page.is_main else Authority.AUXILIARY, claims))
        return sources

    def found_again(self, ontology):
        """With the candidates that the finders give under the present weights, unless it is altered."""
        if self.alteration:
            return self
        return replace(self, pages=_pages(ontology, self.page_class, [each.raw for each in self.pages]))

    def row(self):
        row = {"url": self.label["url"], "sources": [self.label["url"]]}
        for name, claims in settle(self.page_class, self.sources(many=not self.alteration)).items():
            row[name] = [claim.value for claim in claims] if self.page_class.attributes[name].many else claims[0].value
        return row


def entities_of(folder, ontology, name, cache=None):
    page_class, file = ontology.classes[name], cache and cache / f"{name}.pickle"
    if file and file.exists():
        return [replace(each, page_class=page_class) for each in pickle.loads(file.read_bytes())]
    real, invented = (
        [Entity(page_class, label, _pages(ontology, page_class, raws), is_invented) for label, raws in labelled]
        for labelled, is_invented in ((_of_corpus(folder, name), False), (_invented(name), True))
    )
    for each in invented:
        each.weight = min(1, INVENTED_SHARE * len(real) / len(invented))
    entities = real + invented + sites_of(ontology, name)
    if name == "cfp":
        sites = [each for each in real if each.label["kind"] == "content"]
        entities += altered(sites, partial(_page, ontology, page_class), ontology)
    if file:
        cache.mkdir(exist_ok=True)
        file.write_bytes(pickle.dumps([replace(each, page_class=None) for each in entities]))
    return entities


def sites_of(ontology, name):
    """The entities of benchmarks/invented/."""
    page_class, found = ontology.classes[name], [each for site in invented_sites.sites() for each in site]
    labelled = _with_pages({page.url: page for page, _ in found}, [label for _, label in found], name)
    return [
        Entity(page_class, label, _pages(ontology, page_class, raws), weight=SITE_WEIGHT, source="invented sites")
        for label, raws in labelled
        if name != "cfp" or len(label["values"]) > 1  # a call's name alone is only its page's title
    ]


def _pages(ontology, page_class, raws):
    pages = []
    for raw in raws:
        with suppress(Unreadable):
            pages.append(_page(ontology, page_class, raw, read(raw), raw is raws[0]))
    return pages


def _page(ontology, page_class, raw, document, is_main):
    findings = Findings(document, ontology)
    candidates = {name: candidates_of(findings, each) for name, each in page_class.attributes.items()}
    spans = {(each.start, each.end) for some in candidates.values() for each in some}
    return Page(raw, is_main, candidates, {span: document.snippet(*span) for span in spans})


def _with_pages(pages, labels, name):
    for main in (label for label in labels if label.get("top") == name and label["kind"] == "content"):
        urls = [main["url"], *(label["url"] for label in labels if label.get("of") == main["url"])]
        yield main, [pages[url] for url in urls]


def _of_corpus(folder, name):
    pages, labels = corpus.pages(folder / "learn.warc.gz"), corpus.labels(folder / "learn.labels.jsonl")
    for label, raws in _with_pages(pages, labels, name):
        if label.get("values", {}).get("doi", "") is None and b"/doi/pdf/10." in raws[0].body:
            del label["values"]["doi"]  # labelled from the text, though a link's address gives it
        yield label, raws
    for message in (label for label in labels if "about" in label and name == "cfp"):  # all announce calls
        yield message | {"values": message["about"]}, [pages[message["url"]]]


def _invented(name):
    for file in INVENTED.get(name, ()):
        path = TESTS / file
        cases = runpy.run_path(path)["CASES"] if path.suffix == ".py" else tomllib.loads(path.read_text("utf-8"))
        for title, case in cases.items():
            url = case.pop("url", "https://site.example/")
            pages = {url: case.pop("html")} | {url + end: html for end, html in case.pop("pages", {}).items()}
            values = {key: None if value == "" else value for key, value in case.items()}
            values |= {key: {"any": value} for key, value in case.items() if key in PLAIN_LISTS and value}
            raws = [RawPage(at, html.encode(), "text/html; charset=utf-8") for at, html in pages.items()]
            yield {"url": url, "source": title, "values": values}, raws

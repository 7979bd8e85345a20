"""Wrappers from a user's example values, and a check of those that exist."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from parsel import Selector

from webclass.analysis import Analyser
from webclass.classify.teaching import Label
from webclass.errors import UserError
from webclass.extract.wrapped import MISSES_IN_A_ROW, outcomes
from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.reading import RawPage, Unreadable, read
from webclass.sites.wrappers.induction import Example, Induced, induce
from webclass.sites.wrappers.selection import selector_of
from webclass.sites.wrappers.wrapper import Wrapper, wrappers_of
from webclass.urls import address, site_of

MOST_EXAMPLES = 30  # a site
MOST_OTHERS = 20
MOST_CHECKED = 200  # pages a site

PagesOfSite = Callable[[str], Iterable[RawPage]]


@dataclass(frozen=True)
class Learned:
    site: str
    attribute: Attribute
    induced: Induced | None  # None if no example value is in its page
    urls: list[str]  # of the examples


@dataclass
class Health:
    wrapper: Wrapper
    matched: int = 0
    missed: list[str] = field(default_factory=list)
    broken: bool = False


def as_shown(ontology: Ontology, page_class: PageClass) -> Ontology:
    """The ontology for reading examples, which are text as a page shows it whatever the attribute's type."""
    texts = {name: replace(each, datatype=Datatype.TEXT) for name, each in page_class.attributes.items()}
    return replace(ontology, classes={**ontology.classes, page_class.name: replace(page_class, attributes=texts)})


def learn_wrappers(
    page_class: PageClass, labels: Sequence[Label], pages: Mapping[str, RawPage], pages_of: PagesOfSite
) -> Iterator[Learned]:
    """One for each site and attribute of the labels. More pages of the site help to choose among those that fit."""
    by_site = defaultdict(list)
    for label in labels:
        by_site[site_of(label.url)].append(label)
    for site, own in by_site.items():
        trees = {label.url: _example_tree(pages[label.url]) for label in own[:MOST_EXAMPLES]}
        others = list(islice(_alike(pages_of(site), trees), MOST_OTHERS))
        for name, attribute in page_class.attributes.items():
            given = {label.url: label.values[name] for label in own[:MOST_EXAMPLES] if label.values.get(name)}
            examples = [Example(trees[url], [" ".join(each.split()) for each in given[url]]) for url in given]
            if examples:
                induced = induce(examples, attribute.many, others)
                fitting = [url for url in given if induced and induced.selection.texts(trees[url])]
                yield Learned(site, attribute, induced, fitting if induced else list(given))


def check_wrappers(analyser: Analyser, pages_of: PagesOfSite) -> list[Health]:
    """A wrapper is broken if it misses one of its examples, or every one of the latest pages of its class."""
    report = []
    for site, wrappers in sorted(wrappers_of(analyser.ontology).items()):
        results: dict[Wrapper, list[tuple[str, bool]]] = {wrapper: [] for wrapper in wrappers}
        for page in map(analyser.analyse, islice(pages_of(site), MOST_CHECKED)):
            for wrapper, matched in outcomes(page.findings, page.verdict).items() if page.findings else ():
                results[wrapper].append((page.raw.url, matched))
        for wrapper, tried in results.items():
            missed = [url for url, matched in tried if not matched]
            lately = [matched for _, matched in tried[:MISSES_IN_A_ROW]]
            lost = not set(map(address, missed)).isdisjoint(map(address, wrapper.examples))
            report.append(Health(wrapper, len(tried) - len(missed), missed, lost or (bool(lately) and not any(lately))))
    return report


def _example_tree(page: RawPage) -> Selector:
    try:
        document = read(page)
    except Unreadable as error:
        raise UserError(f"cannot read {page.url}: {error}") from None
    if document.tree is None:
        raise UserError(f"{page.url} is not HTML, and wrappers select from HTML")
    return selector_of(document)


def _alike(pages: Iterable[RawPage], examples: Mapping[str, Selector]) -> Iterator[Selector]:
    """The pages that are made from the examples' template, going by the classes and ids that they use."""
    template = set.intersection(*map(_names, examples.values()))
    for page in islice(pages, MOST_CHECKED // 2):
        try:
            tree = _example_tree(page)
        except UserError:
            continue
        if page.url not in examples and len(template & _names(tree)) >= 0.85 * len(template):
            yield tree


def _names(page: Selector) -> set[str]:
    return set(map(str, page.root.xpath("//@class | //@id")))

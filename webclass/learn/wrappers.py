"""Learns wrappers from the user's example values, and checks whether wrappers still match their sites."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from webclass.analysis import Analyser
from webclass.classify.teaching import Label
from webclass.errors import UserError
from webclass.extract.site_reading import MISSES_IN_A_ROW
from webclass.knowledge import Ontology, PageClass
from webclass.reading import RawPage
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.learner import SiteLearner
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper, wrappers_of
from webclass.urls import address, site_of

MOST_CHECKED = 200  # pages a site

PagesOfSite = Callable[[str], Iterable[RawPage]]


@dataclass
class WrapperCheck:
    """How many pages a wrapper matched, and the URLs of those that it missed."""

    wrapper: Wrapper
    matched: int = 0
    missed: list[str] = field(default_factory=list)
    broken: bool = False


def learn_wrappers(
    ontology: Ontology,
    page_class: PageClass,
    labels: Sequence[Label],
    pages: Mapping[str, RawPage],
    pages_of: PagesOfSite,
) -> list[Wrapper]:
    """Wrappers for each site and attribute of the labels. Raises UserError if a value is not on its page.

    `pages` has the labelled pages by URL. `pages_of` gives more pages of a site, on which the wrappers are tried.
    """
    by_site = defaultdict(list)
    for label in labels:
        by_site[site_of(label.url)].append(UserExample(label.url, label.values))
    wrappers = []
    for site, user_examples in by_site.items():
        own = {page.url: page for page in islice(pages_of(site), MOST_CHECKED)}
        stored = SitePages.of(ontology, site, own | {each.url: pages[each.url] for each in user_examples})
        if unread := next((each.url for each in user_examples if not stored.page(each.url)), None):
            raise UserError(f"{unread} is not HTML that can be read, and wrappers select from HTML")
        group = SiteLearner(page_class, stored, SiteInputs()).group_like(user_examples)
        taught = [each for each in group.wrappers if each.evidence == TAUGHT]
        found = {each.attribute for each in taught}
        for example in user_examples:
            if missing := {name for name, given in example.values.items() if given} - found:
                raise UserError(f"the {min(missing)} given for {example.url} is not in its text: copy it from the page")
        wrappers += taught
    return wrappers


def all_wrappers(analyser: Analyser) -> dict[str, list[Wrapper]]:
    """The wrappers of each site: the written ones, then the learned ones."""
    by_site = defaultdict(list, {site: list(own) for site, own in wrappers_of(analyser.ontology).items()})
    for site, groups in analyser.teaching.groups.items():
        by_site[site] += [each for group in groups for each in group.wrappers]
    return {site: own for site, own in sorted(by_site.items()) if own}


def check_wrappers(analyser: Analyser, pages_of: PagesOfSite) -> list[WrapperCheck]:
    """Tries each wrapper on its site's latest pages.

    It is broken if it misses one of its examples, or all the latest pages of its class.
    """
    report = []
    for site, wrappers in all_wrappers(analyser).items():
        results: dict[Wrapper, list[tuple[str, bool]]] = {wrapper: [] for wrapper in wrappers}
        for page in map(analyser.analyse, islice(pages_of(site), MOST_CHECKED)):
            for wrapper, matched in page.site.outcomes(page.verdict).items() if page.site else ():
                results[wrapper].append((page.raw.url, matched))
        for wrapper, tried in results.items():
            missed = [url for url, matched in tried if not matched]
            lately = [matched for _, matched in tried[:MISSES_IN_A_ROW]]
            lost = not set(map(address, missed)).isdisjoint(map(address, wrapper.examples))
            report.append(
                WrapperCheck(wrapper, len(tried) - len(missed), missed, lost or (bool(lately) and not any(lately)))
            )
    return report

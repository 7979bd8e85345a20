"""Learns a class's slots from a single page, for `webclass extract`."""

from webclass.knowledge import Ontology, PageClass
from webclass.reading import RawPage
from webclass.sites.groups import Group, address_pattern, shape
from webclass.sites.learning.inputs import SiteInputs
from webclass.sites.learning.learner import SiteLearner
from webclass.sites.learning.pages import SitePages
from webclass.urls import address, site_of


class LonePageLearner(SiteLearner):
    """Its `groups` treats the page as a list of the class, and its `page_groups` as one entity's page."""

    def __init__(self, ontology: Ontology, page_class: PageClass, raw: RawPage) -> None:
        pages = SitePages(ontology, site_of(raw.url), [raw.url], lambda url: [raw] if url == raw.url else [])
        super().__init__(page_class, pages, SiteInputs(seeds=[raw.url]))
        self._url = raw.url

    def page_groups(self) -> list[Group]:
        if not (page := self._pages.page(self._url)):
            return []
        members, patterns = frozenset([address(page.url)]), frozenset([address_pattern(page.url)])
        wrappers = tuple(self._wrappers(self._page_slots([page], members, ()), ()))
        shapes = (tuple(shape(page.findings.document)),)
        return [Group(self._class.name, self._pages.site, patterns, shapes, frozenset(), members, wrappers, page.url)]

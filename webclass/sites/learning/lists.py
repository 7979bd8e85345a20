"""Collects the lists that a class's seeds lead to, following their paging, categories and search forms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from webclass.knowledge import PageClass
from webclass.sites.groups import Group
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.slots import USUAL, value_key
from webclass.sites.listings import Listing, further_pages, main_listing
from webclass.sites.seed_lists import (
    LEAST_SHARE,
    category_listing,
    is_named,
    links_to_lists,
    seed_listing,
    usual_patterns,
)
from webclass.sites.wrappers.selection import Fragment
from webclass.urls import address, site_of

MOST_PAGES = 5_000  # of one list
MOST_TRIED = 6  # pages, to tell what some pages are


@dataclass
class PagedList:
    """A list that may run over several pages."""

    css: str  # selects its records
    named: bool = True  # whether it has one of the class's words
    doubtful: bool = False  # whether nothing but its values can show that its records are the class's
    urls: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)  # each record's own page, with a page that lists it


def lists_of(page_class: PageClass, pages: SitePages, inputs: SiteInputs) -> list[PagedList]:
    """The class's lists on the site. Pages whose records have the same selector form one list."""
    lists: dict[str, PagedList] = {}
    taught = {each.url: _listing_taught(page_class, pages, inputs, each) for each in inputs.user_examples}
    starts = [(listing, True) for listing in taught.values() if listing]
    examples = {address(url) for url in taught}
    for seed in filter(None, (pages.page(url) for url in sorted(inputs.seeds))):
        if address(seed.url) not in examples:
            starts += [(listing, False) for listing in _listings_from(page_class, pages, seed)]
    for listing, is_taught in starts:
        first = listing.findings.document
        named = is_taught or is_named(listing.findings, page_class, usual_patterns(listing.links))
        doubtful = not named and (inputs.shared or "/" not in address(first.url))
        _walk(pages, lists.setdefault(listing.css, PagedList(listing.css, named, doubtful)), [first.url])
    found = [_below_categories(pages, each) for each in lists.values()]
    return found if any(each.links for each in found) else _behind_forms(page_class, pages, inputs) + found


def list_as_known(pages: SitePages, group: Group) -> PagedList:
    """The list that a group was learned from, with the records that it has had."""
    found = PagedList(group.records)
    lists = [url for url in pages.urls if address(url) in group.lists]
    _walk(pages, found, lists if group.records else ())
    found.urls = sorted({*found.urls, *lists})
    found.links = dict.fromkeys((url for url in pages.urls if address(url) in group.listed), "") | found.links
    return found


def record_taught(page_class: PageClass, user_example: UserExample, records: Iterable[Fragment]) -> Fragment | None:
    """The record on the example's page that has its name and shows most of its other values, or None."""
    name = _name(page_class, user_example)
    keys = [value_key(each) for values in user_example.values.values() for each in values[:1] if isinstance(each, str)]
    own = (each for each in records if address(each.url) == address(user_example.url))
    texts = {record: value_key(" ".join(record.texts("//body//text()"))) for record in own}
    shown = {record: sum(key in text for key in (name, *keys) if key) for record, text in texts.items() if name in text}
    return max(filter(shown.get, shown), key=shown.__getitem__, default=None)


def _name(page_class: PageClass, user_example: UserExample) -> str:
    given = (each for attribute in page_class.likely_name for each in user_example.values.get(attribute.name, ()))
    return value_key(user_example.name or next(given, ""))


def _listing_taught(
    page_class: PageClass, pages: SitePages, inputs: SiteInputs, user_example: UserExample
) -> Listing | None:
    """The list on the example's page, if the example describes one of its records and not the page."""
    page, name = pages.page(user_example.url), _name(page_class, user_example)
    if not page or (not name and user_example.url not in inputs.seeds):
        return None
    if name and any(name in value_key(text) for text in page.texts("//title | (//h1)[1][count(//h1) < 3]")):
        return None
    listing = page.findings.once(main_listing)
    is_list = listing and listing.share >= LEAST_SHARE and len(listing.records) > 2
    return listing if listing and is_list and record_taught(page_class, user_example, listing.fragments) else None


def _listings_from(page_class: PageClass, pages: SitePages, seed: Fragment) -> list[Listing]:
    """The seed's own list, or else the lists of the pages that it links to by the class's name."""
    if listing := seed_listing(seed.findings, page_class):
        return [listing]
    linked = (pages.page(link.url) for link in links_to_lists(seed.findings, page_class)[:MOST_TRIED])
    return [each for page in linked if page and (each := seed_listing(page.findings, page_class))]


def _walk(pages: SitePages, found: PagedList, urls: Iterable[str]) -> None:
    """Adds the pages of a list, following its paging to the end."""
    pending, seen, known = list(urls), set(map(address, found.urls)), set(found.urls)
    for url in pending:
        if address(url) in seen or url in found.links or len(found.urls) >= MOST_PAGES:
            continue
        seen.add(address(url))
        page = pages.page(url, keep=False)
        if page and page.url not in known and (links := Listing(page.findings, found.css).own_links):
            known.add(page.url)
            found.urls.append(page.url)
            for link in (each for each in links if each and site_of(each) == pages.site):
                found.links.setdefault(link, page.url)
            pending += [link.url for link in further_pages(page.findings)]


def _below_categories(pages: SitePages, found: PagedList) -> PagedList:
    """The list of the categories' entries, if `found` is an index of categories. Otherwise `found`."""
    tried = list(islice(pages.shuffled(found.links), MOST_TRIED))
    listings = [listing for page in tried if (listing := category_listing(page.findings))]
    if len(listings) < max(USUAL * len(tried), 2) or len({frozenset(each.links) for each in listings}) < 2:
        return found
    below = PagedList(_commonest(listings), found.named, found.doubtful)
    _walk(pages, below, sorted(found.links))
    return below if next(pages.shuffled(below.links), None) else found


def _behind_forms(page_class: PageClass, pages: SitePages, inputs: SiteInputs) -> list[PagedList]:
    """The list that the result pages of the seeds' search forms make up, if any."""
    answers = islice(pages.shuffled(inputs.answers), 5 * MOST_TRIED)
    listings = [each for page in answers if (each := page.findings.once(main_listing)) and each.share >= LEAST_SHARE]
    seeds = list(filter(None, map(pages.page, inputs.seeds if inputs.answers or inputs.results else ())))
    named = any(is_named(each.findings, page_class, usual_patterns(inputs.results)) for each in seeds)
    doubtful = not named and (inputs.shared or all("/" not in address(each.url) for each in seeds))
    found = PagedList(_commonest(listings), named, doubtful)
    _walk(pages, found, sorted(inputs.answers) if listings else ())
    found.links = found.links or dict.fromkeys(sorted(inputs.results), "")  # answers that say noindex are not stored
    return [found] if found.urls or found.links else []


def _commonest(listings: Sequence[Listing]) -> str:
    selectors = sorted(each.css for each in listings)
    return max(selectors, key=selectors.count, default="")

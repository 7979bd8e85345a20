"""Learns a class's groups on one site from its stored pages, the user's seeds and the user's examples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from webclass.knowledge import PageClass
from webclass.reading.addresses import absolute
from webclass.sites.groups import ALIKE, Group, address_pattern, is_open, likeness, shape
from webclass.sites.learning.from_names import ANY_TEXT
from webclass.sites.learning.lists import PagedList, list_as_known, lists_of, record_taught
from webclass.sites.learning.pages import SitePages
from webclass.sites.learning.placing import carry_over, divide, place_on_pages, place_on_records
from webclass.sites.learning.sources import Lesson, Sources
from webclass.sites.learning.template import Evidence, Placing, Template
from webclass.sites.listings import are_linked, records_of
from webclass.sites.meanings import meanings_of
from webclass.sites.seed_lists import usual_patterns
from webclass.sites.slots import USUAL
from webclass.sites.wrappers.selection import Scope
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper
from webclass.urls import address, site_of

SAMPLE = 20  # pages
MOST_RECORDS = 40  # in a sample
MOST_TRIED = 100  # pages with an example's address pattern, to find those of its template
MOST_LESSONS = 30  # a site
SAME_DESIGN = 0.8
CHECKED_KINDS = ("person", "organization", "place", "email")  # a price may be "free", and a date "soon"


class Learner:
    """What it learns depends only on the pages and the sources, whatever their order."""

    def __init__(self, page_class: PageClass, pages: SitePages, sources: Sources) -> None:
        self._class, self._pages, self._sources = page_class, pages, sources
        meanings = meanings_of(pages.ontology)
        self._columns = [
            meanings.column(page_class, attribute, sources.lent.get(name, ()))
            for name, attribute in page_class.attributes.items()
        ]
        self._naming = next((each for each in self._columns if each.attribute in page_class.likely_name), None)
        self._lessons = sorted(sources.lessons, key=lambda each: (each.url, each.name))[:MOST_LESSONS]

    def groups(self) -> list[Group]:
        """One for each list, and one for each address pattern of the lessons that no list has."""
        lists = lists_of(self._class, self._pages, self._sources) if is_open(self._class) else []
        groups = list(filter(None, map(self._listed_group, lists)))
        # A list that has run empty, or down to one record, takes no rows with it.
        lapsed = [each for each in self._sources.before if self._sources.seeds and _has_lapsed(each, groups)]
        groups += [self._listed_group(list_as_known(self._pages, each)) or each for each in lapsed]
        unlisted = defaultdict(list)
        for lesson in self._lessons:
            pattern = address_pattern(lesson.url)
            if not any(each.has_pattern(lesson.url) or address(lesson.url) in each.lists for each in groups):
                unlisted[pattern].append(lesson)
        return groups + list(filter(None, (self.taught_group(own, pattern) for pattern, own in unlisted.items())))

    def taught_group(self, lessons: Sequence[Lesson], pattern: str | None) -> Group | None:
        """The pages that look like the lessons' and have the address pattern, if one is given."""
        examples = list(filter(None, (self._pages.page(each.url) for each in lessons)))
        alike = [url for url in self._pages.urls if pattern in (None, address_pattern(url))]
        designs = _shapes([*examples, *(old for each in examples for old in self._pages.earlier(each.url))])
        tried = islice(self._pages.shuffled(alike), MOST_TRIED if examples else 0)
        siblings = (page for page in tried if self._was_like(page, designs))
        sample = list(dict.fromkeys([*examples, *islice(siblings, SAMPLE)]))
        members = {address(each.url) for each in sample}
        placing = self._place_on_pages(sample, members, lessons)
        wrappers = tuple(self._wrappers(placing, lessons))
        if not any(each.evidence == TAUGHT for each in wrappers):
            return None
        listed = frozenset(address(each.url) for each in examples)
        patterns = frozenset(map(address_pattern, (each.url for each in sample)))
        return Group(
            self._class.name,
            self._pages.site,
            patterns,
            _shapes(sample),
            frozenset(),
            listed,
            wrappers,
            examples[0].url,
        )

    def _was_like(self, page: Scope, designs: Sequence[Sequence[int]]) -> bool:
        versions = (each for own in ([page], self._pages.earlier(page.url)) for each in own)
        return any(likeness(shape(each.findings.document), design) >= ALIKE for each in versions for design in designs)

    def _listed_group(self, found: PagedList) -> Group | None:
        patterns = usual_patterns(found.links)
        links = [url for url in found.links if address_pattern(url) in patterns]
        lessons = [
            each for each in self._lessons if address_pattern(each.url) in patterns and each.url not in found.urls
        ]
        sample = [
            *filter(None, (self._pages.page(each.url) for each in lessons)),
            *islice(self._pages.shuffled(links), SAMPLE),
        ]
        sample = list(dict.fromkeys(sample))
        records = self._records(found, sample)
        if records and not are_linked(sum(each.link in found.links for each in records), len(records)):
            patterns, links, lessons, sample = frozenset(), [], [], []  # the odd link does not make detail pages
        listed = {address(url) for url in (*links, *(each.url for each in sample))}
        # A record that has left the list is still one.
        listed = listed.union(
            *(each.listed for each in self._sources.before if each.is_listed and each.patterns & patterns)
        )
        on_pages = self._place_on_pages(sample, listed, lessons) if sample else {}
        on_records = self._place_on_records(records, sample, on_pages)
        facts = [column for column in on_pages | on_records if column.kind not in ("title", "prose")]
        if found.doubtful and sum(column.kind != "date" for column in facts) <= self._sources.shared:
            return None
        if not sample and not (self._naming in on_records and (facts or found.named)):
            return None
        return Group(
            self._class.name,
            self._pages.site,
            patterns,
            _shapes(sample),
            frozenset(map(address, found.urls)),
            frozenset(listed),
            (*self._wrappers(on_pages, lessons), *self._wrappers(on_records, (), found.css)),
            (sample or records)[0].url,
            found.css,
            is_listed=True,
        )

    def _records(self, found: PagedList, sample: Sequence[Scope]) -> list[Scope]:
        """Those of the list's first pages, of its pages with a lesson, and of the pages that list the sample."""
        listing = {address(link): url for link, url in found.links.items()}
        urls = [each.url for each in self._lessons if each.url in found.urls]
        urls += [url for page in sample if (url := listing.get(address(page.url)))] + found.urls[:SAMPLE]
        pages = filter(None, map(self._pages.page, list(dict.fromkeys(urls))[: 2 * SAMPLE]))
        return [record for page in pages if found.css for record in records_of(page.findings, found.css)]

    def _place_on_pages(self, sample: Sequence[Scope], members: Collection[str], lessons: Sequence[Lesson]) -> Placing:
        template, patterns = self._template(sample, members), {address_pattern(each.url) for each in sample}
        placing = place_on_pages(template, self._pages, lessons, guessing=is_open(self._class))
        before = [each for group in self._sources.before if group.patterns & patterns for each in group.wrappers]
        carry_over(template, self._pages, placing, [each for each in before if not each.records], lessons)
        return placing

    def _place_on_records(self, records: list[Scope], sample: Sequence[Scope], on_pages: Placing) -> Placing:
        if not records or not self._naming or not self._class.node.one("wc:readsLists", True):
            return {}
        by_page = {address(each.link): each for each in reversed(records) if each.link}
        own = {page: record for page in sample if (record := by_page.get(address(page.url)))}
        taught = {
            record: lesson
            for lesson in self._lessons
            if (record := by_page.get(address(lesson.url)) or record_taught(self._class, lesson, records))
        }
        template = self._template(list(dict.fromkeys([*taught, *own.values(), *records]))[:MOST_RECORDS])
        placing = place_on_records(template, taught)
        if not sample:
            return placing
        # Records with no page of their own need all their slots.
        is_mixed = sum(site_of(each.link or "") != self._pages.site for each in records) > len(records) / 10
        adding = divide(template, on_pages, placing, own, self._naming)
        return placing | adding if is_mixed else adding

    def _template(self, sample: Sequence[Scope], members: Collection[str] = ()) -> Template:
        def is_sibling(page: Scope, href: str) -> bool:
            target = address(absolute(page.url, href) or page.url) if members else ""
            return target in members and target != address(page.url)

        return Template(self._pages.ontology, self._columns, sample, is_sibling)

    def _wrappers(self, placing: Placing, lessons: Sequence[Lesson], css: str = "") -> Iterator[Wrapper]:
        taught = {address(each.url) for each in lessons}
        for column in self._columns:
            filled = {page for _, slot in placing.get(column, ()) for page in slot.held}
            for evidence, slot in placing.get(column, ()):
                examples = [
                    page.url for page in slot.held if address(page.url) in taught and evidence is Evidence.EXAMPLE
                ]
                is_checked = column.kind in CHECKED_KINDS and slot.believable >= USUAL and not slot.selection.finds
                yield Wrapper(
                    self._class.name,
                    column.attribute.name,
                    self._pages.site,
                    replace(slot.selection, holds=column.kind if is_checked else ""),
                    each_record=css,
                    examples=tuple(examples[:2]),
                    evidence=evidence.wording,
                    called=slot.called,
                    is_usual=slot.selection.xpath != ANY_TEXT and len(filled) >= USUAL * len(slot.sample),
                )


def _has_lapsed(before: Group, groups: Sequence[Group]) -> bool:
    successors = (each.patterns & before.patterns if before.patterns else each.lists & before.lists for each in groups)
    return before.is_listed and not any(successors)


def _shapes(pages: Iterable[Scope]) -> tuple[tuple[int, ...], ...]:
    """One of each design."""
    shapes: list[tuple[int, ...]] = []
    for own in (tuple(shape(page.findings.document)) for page in pages):
        if all(likeness(own, each) < SAME_DESIGN for each in shapes):
            shapes.append(own)
    return tuple(shapes)

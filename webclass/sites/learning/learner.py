"""Learns a class's groups on one site from its stored pages, the user's seeds and the user's examples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from webclass.knowledge import PageClass
from webclass.reading.addresses import absolute
from webclass.sites.groups import ALIKE, Group, address_pattern, is_open, likeness, shape
from webclass.sites.learning.assigning import assign_page_slots, assign_record_slots, choose_record_slots
from webclass.sites.learning.columns import column_vocabulary
from webclass.sites.learning.from_examples import ANY_TEXT
from webclass.sites.learning.inputs import SiteInputs, SitePages, UserExample
from webclass.sites.learning.lists import PagedList, list_as_known, lists_of, record_taught
from webclass.sites.learning.slots import USUAL, SlotEvidence
from webclass.sites.learning.template import Assignment, Template
from webclass.sites.listings import Listing, are_linked
from webclass.sites.seed_lists import usual_patterns
from webclass.sites.wrappers.selection import Fragment
from webclass.sites.wrappers.wrapper import TAUGHT, Wrapper
from webclass.urls import address, site_of

SAMPLE = 20  # pages
MOST_RECORDS = 40  # in a sample
MOST_TRIED = 100  # pages with an example's address pattern, to find those of its template
MOST_USER_EXAMPLES = 30  # a site
SAME_DESIGN = 0.8
CHECKED_KINDS = ("person", "organization", "place", "email")  # a price may be "free", and a date "soon"


class SiteLearner:
    """Learns one class on one site. The result does not depend on the order of the pages or the inputs."""

    def __init__(self, page_class: PageClass, pages: SitePages, inputs: SiteInputs) -> None:
        self._class, self._pages, self._inputs = page_class, pages, inputs
        vocabulary = column_vocabulary(pages.ontology)
        self._columns = [
            vocabulary.column(page_class, attribute, inputs.known_labels.get(name, ()))
            for name, attribute in page_class.attributes.items()
        ]
        self._naming = next((each for each in self._columns if each.attribute in page_class.likely_name), None)
        self._user_examples = sorted(inputs.user_examples, key=lambda each: (each.url, each.name))[:MOST_USER_EXAMPLES]

    def groups(self) -> list[Group]:
        """A group for each list, and one for each address pattern of the user's examples that no list covers."""
        lists = lists_of(self._class, self._pages, self._inputs) if is_open(self._class) else []
        groups = list(filter(None, map(self._listed_group, lists)))
        # A list that has run empty, or down to one record, takes no rows with it.
        lapsed = [each for each in self._inputs.before if self._inputs.seeds and _has_no_successor(each, groups)]
        groups += [self._listed_group(list_as_known(self._pages, each)) or each for each in lapsed]
        unlisted = defaultdict(list)
        for user_example in self._user_examples:
            pattern = address_pattern(user_example.url)
            if not any(
                each.has_pattern(user_example.url) or address(user_example.url) in each.lists for each in groups
            ):
                unlisted[pattern].append(user_example)
        alike = (self.group_like(own, pattern) for pattern, own in unlisted.items())
        return groups + [group for group in alike if any(each.evidence == TAUGHT for each in group.wrappers)]

    def group_like(self, user_examples: Sequence[UserExample], pattern: str | None = None) -> Group:
        """The group of pages that look like the examples' and have the address pattern, if one is given."""
        examples = list(filter(None, (self._pages.page(each.url) for each in user_examples)))
        alike = [url for url in self._pages.urls if pattern in (None, address_pattern(url))]
        designs = _shapes([*examples, *(old for each in examples for old in self._pages.earlier(each.url))])
        tried = islice(self._pages.shuffled(alike), MOST_TRIED if examples else 0)
        siblings = (page for page in tried if self._was_like(page, designs))
        sample = list(dict.fromkeys([*examples, *islice(siblings, SAMPLE)]))
        assignment = self._page_slots(sample, {address(each.url) for each in sample}, user_examples)
        return Group(
            self._class.name,
            self._pages.site,
            frozenset(address_pattern(each.url) for each in sample),
            _shapes(sample),
            listed=frozenset(address(each.url) for each in examples),
            wrappers=tuple(self._wrappers(assignment, user_examples)),
            example=examples[0].url if examples else "",
        )

    def _was_like(self, page: Fragment, designs: Sequence[Sequence[int]]) -> bool:
        versions = (each for own in ([page], self._pages.earlier(page.url)) for each in own)
        return any(likeness(shape(each.findings.document), design) >= ALIKE for each in versions for design in designs)

    def _listed_group(self, found: PagedList) -> Group | None:
        patterns = usual_patterns(found.links)
        links = [url for url in found.links if address_pattern(url) in patterns]
        user_examples = [
            each for each in self._user_examples if address_pattern(each.url) in patterns and each.url not in found.urls
        ]
        sample = [
            *filter(None, (self._pages.page(each.url) for each in user_examples)),
            *islice(self._pages.shuffled(links), SAMPLE),
        ]
        sample = list(dict.fromkeys(sample))
        records = self._records(found, sample)
        if records and not are_linked(sum(each.link in found.links for each in records), len(records)):
            patterns, links, user_examples, sample = frozenset(), [], [], []  # the odd link does not make detail pages
        listed = {address(url) for url in (*links, *(each.url for each in sample))}
        # A record that has left the list is still one.
        listed = listed.union(
            *(each.listed for each in self._inputs.before if each.is_listed and each.patterns & patterns)
        )
        on_pages = self._page_slots(sample, listed, user_examples) if sample else {}
        on_records = self._record_slots(records, sample, on_pages)
        facts = [column for column in on_pages | on_records if column.kind not in ("title", "prose")]
        if found.doubtful and sum(column.kind != "date" for column in facts) <= self._inputs.shared:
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
            (*self._wrappers(on_pages, user_examples), *self._wrappers(on_records, (), found.css)),
            (sample or records)[0].url,
            found.css,
            is_listed=True,
        )

    def _records(self, found: PagedList, sample: Sequence[Fragment]) -> list[Fragment]:
        """The records of the list's first pages, and of those that list an example or a sampled page."""
        listing = {address(link): url for link, url in found.links.items()}
        urls = [each.url for each in self._user_examples if each.url in found.urls]
        urls += [url for page in sample if (url := listing.get(address(page.url)))] + found.urls[:SAMPLE]
        pages = filter(None, map(self._pages.page, list(dict.fromkeys(urls))[: 2 * SAMPLE]))
        return [record for page in pages if found.css for record in Listing(page.findings, found.css).fragments]

    def _page_slots(
        self, sample: Sequence[Fragment], members: Collection[str], user_examples: Sequence[UserExample]
    ) -> Assignment:
        template, patterns = self._template(sample, members), {address_pattern(each.url) for each in sample}
        before = (group for group in self._inputs.before if group.patterns & patterns)
        earlier = [each for group in before for each in group.wrappers_for(in_records=False)]
        return assign_page_slots(template, self._pages, user_examples, earlier, guessing=is_open(self._class))

    def _record_slots(self, records: list[Fragment], sample: Sequence[Fragment], on_pages: Assignment) -> Assignment:
        if not records or not self._naming or not self._class.node.one("wc:readsLists", True):
            return {}
        by_page = {address(each.link): each for each in reversed(records) if each.link}
        own = {page: record for page in sample if (record := by_page.get(address(page.url)))}
        taught = {
            record: user_example
            for user_example in self._user_examples
            if (record := by_page.get(address(user_example.url)) or record_taught(self._class, user_example, records))
        }
        template = self._template(list(dict.fromkeys([*taught, *own.values(), *records]))[:MOST_RECORDS])
        assignment = assign_record_slots(template, taught)
        if not sample:
            return assignment
        # Records with no page of their own need all their slots.
        is_mixed = sum(site_of(each.link or "") != self._pages.site for each in records) > len(records) / 10
        adding = choose_record_slots(template, on_pages, assignment, own, self._naming)
        return assignment | adding if is_mixed else adding

    def _template(self, sample: Sequence[Fragment], members: Collection[str] = ()) -> Template:
        def is_sibling(page: Fragment, href: str) -> bool:
            target = address(absolute(page.url, href) or page.url) if members else ""
            return target in members and target != address(page.url)

        return Template(self._pages.ontology, self._columns, sample, is_sibling)

    def _wrappers(
        self, assignment: Assignment, user_examples: Sequence[UserExample], css: str = ""
    ) -> Iterator[Wrapper]:
        taught = {address(each.url) for each in user_examples}
        for column in self._columns:
            filled = {page for slot in assignment.get(column, ()) for page in slot.held}
            for slot in assignment.get(column, ()):
                examples = [page.url for page in slot.held if address(page.url) in taught]
                is_checked = column.kind in CHECKED_KINDS and slot.plausible_share >= USUAL and not slot.selection.finds
                yield Wrapper(
                    self._class.name,
                    column.attribute.name,
                    self._pages.site,
                    replace(slot.selection, holds=column.kind if is_checked else ""),
                    each_record=css,
                    examples=tuple(examples[:2]) if slot.evidence is SlotEvidence.EXAMPLE else (),
                    evidence=slot.evidence.wording,
                    called=slot.called,
                    is_usual=slot.selection.xpath != ANY_TEXT and len(filled) >= USUAL * len(slot.sample),
                )


def _has_no_successor(before: Group, groups: Sequence[Group]) -> bool:
    successors = (each.patterns & before.patterns if before.patterns else each.lists & before.lists for each in groups)
    return before.is_listed and not any(successors)


def _shapes(pages: Iterable[Fragment]) -> tuple[tuple[int, ...], ...]:
    """One shape for each distinct design among the pages."""
    shapes: list[tuple[int, ...]] = []
    for own in (tuple(shape(page.findings.document)) for page in pages):
        if all(likeness(own, each) < SAME_DESIGN for each in shapes):
            shapes.append(own)
    return tuple(shapes)

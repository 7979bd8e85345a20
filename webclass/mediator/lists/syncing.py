"""`webclass sync`: matches a list's entries with their sites and their next editions, and builds the patch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.knowledge import Ontology, PageClass
from webclass.mediator.lists.adding import Addition
from webclass.mediator.lists.dates import UncertainCell
from webclass.mediator.lists.entries import KeptList, ListEntry, files_at, no_entries, read_entries
from webclass.mediator.lists.files import Unwritable
from webclass.mediator.lists.mappings import mappings_for
from webclass.mediator.lists.revising import CellChange, Revision, SiteValues
from webclass.mediator.wording import printable
from webclass.reading import try_read
from webclass.reading.folding import words
from webclass.resolve.clock import current_time
from webclass.resolve.display import titles_of
from webclass.resolve.editions import next_edition
from webclass.resolve.identity import identities
from webclass.resolve.kept_lists import as_row
from webclass.resolve.moments import deadlines_of, moments_of
from webclass.resolve.spellings import NUMBERING, spellings_of, year_in
from webclass.seeds.queries import WantedEntity
from webclass.store import Connection, Database
from webclass.store.curation.contexts import heads
from webclass.store.entities.entities import entities_at
from webclass.store.entities.lists import own_reading
from webclass.store.pages.pages import final_url, page_rows, request_id, stored_page
from webclass.urls import site_of
from webclass.values.places.gazetteer import key

CLAIMED = 0.3  # the confidence from which a page is taken to give a value
MOST_LINKS = 4  # to later editions, from one page
UNREAD = (Kind.UNREACHABLE, Kind.DISALLOWED, Kind.INVALID)


@dataclass
class Series:
    """A list's entries with one name, represented by the latest."""

    latest: ListEntry
    is_newest_first: bool

    @property
    def year(self) -> int:
        return self.latest.year or 0

    @property
    def is_awaited(self) -> bool:
        """Whether a new edition may be out: the latest is this year's or earlier, or its deadlines have passed."""
        today, kept = current_time().date(), self.latest.kept
        due = [each.moment for each in kept.dates(self.latest) if each.attribute in deadlines_of(kept.page_class)]
        return self.year <= today.year or bool(due and all(each and each.date < str(today) for each in due))

    def guesses(self) -> list[str]:
        """Likely addresses of the next edition: the latest one with its year advanced, and the series' own page."""
        url, name, page_class = self.latest.url or "", self.latest.name, self.latest.kept.page_class.name
        years = {self.year, current_time().year} if url else ()
        return [each for year in years for each in next_edition(page_class, url, name, self.year, year).urls]

    def wanted(self) -> WantedEntity:
        """The next edition, as something to ask search engines for."""
        year, (short, *long) = max(self.year + 1, current_time().year), self.latest.names
        name = f"{' '.join(NUMBERING.sub('', short).split())} {year}"
        return WantedEntity(name, " ".join(long), " ".join([name, *long]), is_edition=True)


@dataclass
class FileReport:
    """What `sync` changed, added and could not check in one file."""

    kept: KeptList
    changes: list[CellChange] = field(default_factory=list)
    additions: list[Addition] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)  # with their lines
    confirmed: int = 0
    changed: int = 0
    unchecked: int = 0

    def check(self, entry: ListEntry, finder: "_EntityFinder") -> None:
        """Edits the entry to agree with its site, and counts it as changed, confirmed or not checked."""
        try:
            revision = Revision(entry, finder.site_of(entry))
        except UncertainCell as reason:
            reasons = [(entry.record.line, str(reason))]
        else:
            revision.run()
            if revision.changes:
                self.changed += 1
                self.changes += revision.changes
                self.notes += revision.notes
                return
            reasons = revision.why_unconfirmed
        self.notes += [(line, f"not checked: {text}") for line, text in reasons]
        self.unchecked += bool(reasons)
        self.confirmed += not reasons

    def add(self, series: Series, site: SiteValues) -> None:
        """Adds an entry for a new edition, or a note on why it cannot."""
        addition = Addition(series.latest, site)
        try:
            addition.insert(before=series.is_newest_first)
            self.additions.append(addition)
        except (Unwritable, UncertainCell) as reason:
            note = f"{series.latest.name} has a {site.edition} edition at {site.url}, which is not added: {reason}"
            self.notes.append((series.latest.record.line, note))

    def patch(self) -> bytes:
        """The file's diff, below comment lines with the reasons, which `git apply` and `patch` ignore."""
        name, lines = self.kept.file.name, []
        for change in sorted(self.changes, key=lambda each: each.line):
            lines += [f"{name}:{change.line} {change.field}: {change.old or '(empty)'} → {change.new}", *_why(change)]
        for each in self.additions:
            lines += [f"{name}:{each.previous.record.line} new edition: {each.site.edition}, at {each.site.url}"]
            lines += [line for change in each.changes for line in (f"  {change.field}: {change.new}", *_why(change))]
        return "".join(f"# {printable(line)}\n" for line in lines).encode() + self.kept.file.patch() if lines else b""


def _why(change: CellChange) -> list[str]:
    stated = change.stated
    reasons = stated.source or "your correction", stated.snippet and f"“{stated.snippet}”", change.caveat
    return [f"    {each}" for each in reasons if each]


class Sync:
    def __init__(self, ontology: Ontology, page_class: PageClass, path: Path, mapping: str | None, since: int) -> None:
        """Reads the lists. Entries before the year `since` are not checked, but their series may gain an edition."""
        mappings = mappings_for(page_class, mapping)
        if not (entries := read_entries(ontology, page_class, files_at(path), mappings)):
            raise no_entries(path, mappings)
        self.page_class, self.lists = page_class, list(dict.fromkeys(entry.kept for entry in entries))
        if not any(mapped.holders(entry.record) for entry in entries for mapped in entry.kept.mapping.fields):
            raise UserError(
                f"{path} has no field that holds an attribute of {page_class.name}: give a --mapping, or name a field"
                f" like one of {', '.join(page_class.attributes)}"
            )
        self.entries = [entry for entry in entries if (entry.year or since) >= since]
        is_yearly = identities(ontology)[page_class.name].edition_from
        self.series = [each for each in _series(entries) if is_yearly and each.year >= since - 2]
        if not self.entries and not self.series:
            raise UserError(f"{path} has no entry from {since} on")

    def links(self) -> list[str]:
        """The URLs of the entries to check, and of the latest entries of series that await an edition."""
        entries = self.entries + [each.latest for each in self.series if each.is_awaited]
        return sorted({entry.url for entry in entries if entry.url})

    def guesses(self) -> list[str]:
        return sorted({url for each in self.series if each.is_awaited for url in each.guesses()})

    def further(self, database: Database) -> tuple[list[str], list[WantedEntity]]:
        """For series whose next edition is still unknown: the links that name one, and searches for the others."""
        links, wanted = [], []
        with database.read() as connection:
            finder = _EntityFinder(connection, database.ontology, self.page_class)
            for series in self.series:
                if series.is_awaited and not finder.later_editions(series):
                    links += (found := finder.links_to_later(series))
                    wanted += [] if found else [series.wanted()]
        return links, wanted

    def revise(self, database: Database) -> list[FileReport]:
        """Edits the lists in memory to agree with the tables, and returns a report for each file."""
        reports = {kept: FileReport(kept) for kept in self.lists}
        with database.read() as connection:
            finder = _EntityFinder(connection, database.ontology, self.page_class)
            for entry in self.entries:
                reports[entry.kept].check(entry, finder)
            for series in self.series:
                for site in finder.later_editions(series):
                    reports[series.latest.kept].add(series, site)
        return list(reports.values())


def _series(entries: Iterable[ListEntry]) -> Iterator[Series]:
    """The entries grouped into series. Those with one short name are one series if their full names agree too."""
    groups: dict[str, list[list[ListEntry]]] = defaultdict(list)
    for entry in (each for each in entries if each.year and _stem(each.name)):
        namesakes = groups[_stem(entry.name)]
        if not (group := next((each for each in namesakes if _is_same_series(entry, each[-1])), [])):
            namesakes.append(group)
        group.append(entry)
    for group in (each for namesakes in groups.values() for each in namesakes):
        latest = max(group, key=lambda each: each.year or 0)
        yield Series(latest, len(group) > 1 and group[0] is latest)


def _is_same_series(entry: ListEntry, other: ListEntry) -> bool:
    if entry.record.parent and entry.record.parent is other.record.parent:
        return True
    return spellings_of(entry.kept.ontology).agree("AsTitle", entry.names[-1], other.names[-1], True)


class _EntityFinder:
    """Finds the stored entities for a list's entries, among those that have pages of their own."""

    def __init__(self, connection: Connection, ontology: Ontology, page_class: PageClass) -> None:
        self._connection, self._ontology, self._page_class = connection, ontology, page_class
        self._sites: dict[str, SiteValues] = {}
        self._by_name: dict[str, list[SiteValues]] = defaultdict(list)
        for head in heads(connection, [page_class.name]):
            if head.url and (found := own_reading(connection, head.id)):
                entity, values, claims = found
                claimed = {(each.attribute, key(str(each.value))) for each in claims if each.confidence >= CLAIMED}
                row = as_row(page_class, values) | {"id": head.id, "url": head.url}
                self._sites[head.id] = site = SiteValues(head.url, head.edition, entity.gone, row, values, claimed)
                for stem in {_stem(each) for each in titles_of(page_class, site.row)}:
                    self._by_name[stem].append(site)

    def site_of(self, entry: ListEntry) -> SiteValues:
        """The entity at the entry's link, or else one of its name on that site.

        Raises UncertainCell if there is none.
        """
        if not entry.url:
            raise UncertainCell("it has no address to look at")
        there = self._at(entry.url)
        namesakes = [
            each
            for each in self._by_name.get(_stem(entry.name), ())
            if _series_site(each.url) == _series_site(entry.url)
        ]
        for found in (there, [each for each in namesakes if entry.year and each.edition]):
            fitting = [each for each in found if not entry.year or each.edition in (None, entry.year)]
            if len(fitting) == 1:
                return self._standing(entry, fitting[0])
        if len(there) == 1:
            raise UncertainCell(f"{entry.url} is about {there[0].edition}, not {entry.year}")
        raise UncertainCell(f"several entities are at {entry.url}" if there else self._why_nothing(entry.url))

    def _at(self, url: str) -> list[SiteValues]:
        ids = entities_at(self._connection, self._ontology, final_url(self._connection, url))
        return [self._sites[each] for each in ids if each in self._sites]

    def _why_nothing(self, url: str) -> str:
        number = request_id(final_url(self._connection, url))
        if not (page := page_rows(self._connection, [number]).get(number)):
            return f"{url} was not visited"
        if page.kind in UNREAD or page.kind == Kind.SHELL:
            return f"{url} was not {'reached' if page.kind == Kind.UNREACHABLE else 'read'}: {page.reason}"
        return f"{url} was read, and is no page of a {self._page_class.root.label}"

    def _standing(self, entry: ListEntry, site: SiteValues) -> SiteValues:
        if entry.year and not self._has_dates_of(site, entry.year):
            raise UncertainCell(f"{entry.url} has dates of another year than {entry.year}")
        if site.gone:
            raise UncertainCell(f"{entry.url} is gone")
        return site

    def _has_dates_of(self, site: SiteValues, year: int) -> bool:
        days = (site.row.get(each.name) for each in deadlines_of(self._page_class))
        return all(year - 2 < int(day[:4]) <= year + 1 for day in days if isinstance(day, str))

    def later_editions(self, series: Series) -> list[SiteValues]:
        """The series' editions after its latest entry, one a year, oldest first.

        Each must be on the same site, be linked from it, or have the same full name.
        """
        entry, found = series.latest, defaultdict(list)
        named = [each for each in self._by_name.get(_stem(entry.name), ()) if (each.edition or 0) > series.year]
        linked = [each for url in self.links_to_later(series) for each in self._at(url)] if named else []
        for site in named:
            is_near = site in linked or _series_site(site.url) == _series_site(entry.url or "")
            is_dated = moments_of(self._page_class, site.row) and self._has_dates_of(site, site.edition or 0)
            if is_dated and not site.gone and self._is_named_alike(entry, site, is_near):
                found[site.edition].append(site)
        return [sites[0] for _, sites in sorted(found.items()) if len(sites) == 1]

    def _is_named_alike(self, entry: ListEntry, site: SiteValues, is_near: bool) -> bool:
        spellings, names = spellings_of(self._ontology), (entry.names[-1], titles_of(self._page_class, site.row)[-1])
        is_telling = all(len(spellings.telling(each)) > 1 for each in names)
        return spellings.agree("AsTitle", *names, is_near) if is_telling else is_near

    def links_to_later(self, series: Series) -> list[str]:
        """The links of the entry's page, of its site's main page and of the series' page that name a later edition."""
        entry, found = series.latest, []
        starts = [entry.url, *(each.url for each in self._at(entry.url)), *series.guesses()] if entry.url else []
        years = range(series.year + 1, max(series.year, current_time().year) + 3)
        for url in dict.fromkeys(starts):
            for text, target in self._links_of(url):
                is_named = _stem(entry.name) in _stem(f"{text} {target}") or (text and not _stem(text))
                if is_named and (year_in(text) or year_in(target)) in years:
                    found.append(target)
        return list(dict.fromkeys(found))[:MOST_LINKS]

    def _links_of(self, url: str) -> Sequence[tuple[str, str]]:
        document = try_read(stored_page(self._connection, final_url(self._connection, url)))
        return [(link.text, link.url) for link in document.links if link.url.startswith("http")] if document else []


def _stem(name: str) -> str:
    """
    >>> _stem("S&P (Oakland) 2027"), _stem("foo'27")
    ('sp', 'foo')
    """
    return "".join(NUMBERING.sub("", words(re.sub(r"\(.*\)|['’]\d\d\b", "", name))).split())


def _series_site(url: str) -> str:
    """The URL's site without its year, so that 2026.foo.example and 2027.foo.example are equal."""
    return re.sub(r"(?<![\d:])20\d\d(?!\d)|(?<=[a-z])\d\d(?!\d)", "", site_of(url))

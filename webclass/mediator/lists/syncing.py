"""Reading lists, finding each entry's entity, and wording the patch."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.knowledge import Ontology, PageClass
from webclass.mediator.lists.dates import DateColumn
from webclass.mediator.lists.files import TABLE_SUFFIXES, YAML_SUFFIXES, ListFile, Record
from webclass.mediator.lists.mappings import Field, FieldMapping, mappings_for
from webclass.mediator.lists.revising import Change, Revision
from webclass.mediator.wording import printable
from webclass.reading.folding import words
from webclass.resolve.display import title_attributes, titles_of
from webclass.resolve.moments import deadlines_of
from webclass.resolve.spellings import NUMBERING, year_in
from webclass.store import Connection, Database
from webclass.store.curation.curation import Head, heads
from webclass.store.entities.entities import entities_at, evidence, load_entities
from webclass.store.pages.pages import final_url
from webclass.urls import address


@dataclass(frozen=True)
class Entry:
    record: Record
    url: str | None
    name: str
    year: int | None


@dataclass
class KeptList:
    file: ListFile
    mapping: FieldMapping
    entries: list[Entry]
    changes: list[Change] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)  # with their lines
    matched: int = 0

    def patch(self) -> bytes:
        """The reasons stand above the diff, where `git apply` and `patch` pass over them."""
        lines = []
        for change in sorted(self.changes, key=lambda each: each.line):
            lines += [f"{self.file.path}:{change.line} {change.field}: {change.old or '(empty)'} → {change.new}"]
            reasons = change.source or "your correction", change.snippet and f"“{change.snippet}”", change.caveat
            lines += [f"    {each}" for each in reasons if each]
        return "".join(f"# {printable(line)}\n" for line in lines).encode() + self.file.patch()


def read_lists(page_class: PageClass, path: Path, mapping: str | None = None, since: int = 0) -> list[KeptList]:
    """In a folder, the files that hold no entry are passed over."""
    mappings, found = mappings_for(page_class, mapping), []
    links = list(dict.fromkeys(name for each in mappings for name in each.link))
    for file in map(ListFile, _files(path)):
        records = file.records(links)
        if fitting := next((each for each in mappings if any(map(each.recognises, records))), None):
            entries = [_entry(page_class, fitting, record) for record in records if fitting.link_of(record)]
            found.append(KeptList(file, fitting, [each for each in entries if (each.year or since) >= since]))
    if not found:
        raise UserError(f"{path} has no entry with a link ({', '.join(links)}); name another field in a --mapping")
    if not any(
        mapped.holders(entry.record) for each in found for entry in each.entries for mapped in each.mapping.fields
    ):
        reason = f"no entry from {since} on" if since else f"no field that holds an attribute of {page_class.name}"
        raise UserError(f"{path} has {reason}; see `webclass sync --help`")
    return found


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (each for each in path.rglob("*") if not any(part[0] == "." for part in each.relative_to(path).parts))
    return sorted(each for each in visible if each.suffix.lower() in YAML_SUFFIXES + TABLE_SUFFIXES and each.is_file())


def _entry(page_class: PageClass, mapping: FieldMapping, record: Record) -> Entry:
    naming = [each.key for each in mapping.fields if each.attributes[0] in title_attributes(page_class)]
    year, *names = (
        cell.text if (cell := record.inherited(key)) else "" for key in (mapping.year, mapping.name, *naming)
    )
    link = mapping.link_of(record)
    return Entry(
        record, typed_url(link.text if link else ""), next(filter(None, names), ""), year_in(" ".join([year, *names]))
    )


def revise_lists(database: Database, page_class: PageClass, lists: Sequence[KeptList]) -> None:
    """Gives each list its changes and notes, from the tables as they are."""
    ontology = database.ontology
    with database.read() as connection:
        finder = _Finder(connection, ontology, page_class)
        for kept in lists:
            columns = {mapped: _column(ontology, page_class, kept, mapped) for mapped in kept.mapping.fields}
            for entry in kept.entries:
                head, problem = finder.find(entry)
                kept.notes += [(entry.record.line, problem)] * bool(problem)
                for entity in load_entities(connection, ontology, [head.id] if head else []):
                    kept.matched += 1
                    stated = evidence(connection, ontology, entity["id"])
                    revision = Revision(ontology, page_class, kept.mapping, entry.record, entity, stated)
                    for mapped, column in columns.items():
                        revision.revise(mapped, column)
                    kept.changes += revision.changes
                    kept.notes += revision.notes
            kept.notes += finder.newer_editions(kept.entries)


def _column(ontology: Ontology, page_class: PageClass, kept: KeptList, mapped: Field) -> DateColumn:
    cells = (record.cells.get(mapped.key) for entry in kept.entries for record in mapped.holders(entry.record))
    hour = kept.mapping.hour if mapped.within or mapped.attributes[0] in deadlines_of(page_class) else ""
    return DateColumn.of(ontology, [cell.text for cell in cells if cell], kept.mapping.date_format, hour)


class _Finder:
    def __init__(self, connection: Connection, ontology: Ontology, page_class: PageClass) -> None:
        self._connection, self._ontology, self._page_class = connection, ontology, page_class
        self._heads = {head.id: head for head in heads(connection, [page_class.name]) if head.url}
        self._by_site: dict[str, list[Head]] = defaultdict(list)
        for head in self._heads.values():
            self._by_site[_site(head.url or "")].append(head)

    def find(self, entry: Entry) -> tuple[Head | None, str]:
        """The entity at the entry's link, or else its namesake on that site. Never one of another year."""
        if not entry.url:
            return None, "no address to look at"
        ids = entities_at(self._connection, self._ontology, final_url(self._connection, entry.url))
        there = [self._heads[each] for each in ids if each in self._heads]
        for found in (there, self._namesakes(entry)):
            fitting = [each for each in found if not entry.year or each.edition in (None, entry.year)]
            if len(fitting) == 1:
                return self._standing(entry, fitting[0])
        if len(there) == 1:
            return None, f"{entry.url} is about {there[0].edition}, not {entry.year}"
        return None, f"{'several entities' if there else 'nothing'} of the class {self._page_class.name} at {entry.url}"

    def _standing(self, entry: Entry, head: Head) -> tuple[Head | None, str]:
        [entity] = load_entities(self._connection, self._ontology, [head.id])
        days = [entity[each.name] for each in deadlines_of(self._page_class) if isinstance(entity.get(each.name), str)]
        if entry.year and any(not entry.year - 2 < int(day[:4]) <= entry.year + 1 for day in days):
            return None, f"{entry.url} has dates of another year than {entry.year}"
        return (None, f"{entry.url} is gone") if entity["status"] == "gone" else (head, "")

    def _namesakes(self, entry: Entry) -> Iterator[Head]:
        if entry.url and entry.year and entry.name:
            ids = [head.id for head in self._by_site.get(_site(entry.url), ()) if (head.edition or 0) >= entry.year]
            for entity in load_entities(self._connection, self._ontology, ids):
                if _stem(entry.name) in map(_stem, titles_of(self._page_class, entity)):
                    yield self._heads[entity["id"]]

    def newer_editions(self, entries: Sequence[Entry]) -> Iterator[tuple[int, str]]:
        latest = {_stem(entry.name): entry for entry in sorted(entries, key=lambda each: each.year or 0)}
        for entry in latest.values():
            for head in self._namesakes(entry):
                if head.edition != entry.year:
                    yield entry.record.line, f"{entry.name} has a {head.edition} edition that is not listed: {head.url}"


def _stem(name: str) -> str:
    return "".join(NUMBERING.sub("", words(name)).split())


def _site(url: str) -> str:
    """The same for 2026.foo.example and 2027.foo.example."""
    return re.sub(r"(?<![\d:])20\d\d(?!\d)", "", address(url).partition("/")[0])

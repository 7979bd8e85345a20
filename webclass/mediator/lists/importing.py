"""Imports a kept list as rows, for `webclass import` and for a crawl's catalogues."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, cast
from zlib import crc32

from webclass.domains.events.schedule.wording import Schedule
from webclass.errors import UserError
from webclass.extract.claims import Claim
from webclass.extract.records import EDITION, SUBCLASS
from webclass.hints.hint import Hint
from webclass.knowledge import Datatype, Ontology, PageClass
from webclass.knowledge.classes import RESERVED_COLUMNS, SQL_NAME
from webclass.knowledge.list_columns import LIST_DIFFERS, LISTED_IN
from webclass.knowledge.model import ListColumn
from webclass.mediator.lists.dates import AmbiguousDate
from webclass.mediator.lists.entries import DateCell, KeptList, ListEntry, no_entries, read_entries, split_values
from webclass.mediator.lists.files import ListFile, ListRecord
from webclass.mediator.lists.mappings import mappings_for
from webclass.mediator.query.glossary import glossary_of
from webclass.reading.folding import fold
from webclass.resolve.clock import current_time
from webclass.resolve.display import listed, title_attributes
from webclass.resolve.hashing import hashed
from webclass.resolve.moments import Moment
from webclass.resolve.rows import inverses
from webclass.resolve.settling.constraints import rules_of
from webclass.store import Database
from webclass.store.entities.lists import ListSource, list_sources, save_list
from webclass.store.entities.resolution import resolve_pending
from webclass.store.frontier.queue import Queue
from webclass.store.frontier.visits import Offer
from webclass.store.search.conditions import words_of
from webclass.tabular import column_name
from webclass.values.findings import Details
from webclass.values.names import word_list

MAX_COLUMNS = 100
FACET_VALUES, FACET_LENGTH = 30, 80  # a column with more or longer values is no facet
OPEN_PRIORITY, COMING_PRIORITY, UNDATED_PRIORITY, PAST_PRIORITY = 0.95, 0.8, 0.6, 0.1
ALTERNATIVES = re.compile(r"[,;&]|\b(?:and|or)\b", re.IGNORECASE)


@dataclass
class Imported:
    entries: int = 0
    columns: list[str] = field(default_factory=list)  # the list's own
    hints: list[Hint] = field(default_factory=list)  # to the entries' own sites
    notes: list[str] = field(default_factory=list)  # on cells that could not be read


def import_list(database: Database, source: ListSource, files: Iterable[ListFile]) -> Imported:
    """Replaces what is stored from this list with its present entries.

    Raises UserError, and changes nothing, if it cannot be read.
    """
    ontology = database.ontology
    page_class = ontology.classes[source.page_class]
    mappings = mappings_for(page_class, source.mapping, source.mapping_text)
    files = list(files)
    entries = read_entries(ontology, page_class, files, mappings)
    if not entries and len(files) == 1 and not source.mapping:  # a list with no links, whose entries are known by name
        names = tuple(each.name for each in title_attributes(page_class))
        entries = read_entries(ontology, page_class, files, [replace(mappings[-1], known_by=names)])
    if not entries and not _was_emptied(database, source, files):
        raise no_entries(source.location, mappings)
    picks = _topic_test(ontology, source.topics)
    own_fields = {entry: _own_fields(entry) for entry in entries}
    columns = _columns(page_class, own_fields.values(), source.name)
    imported, claims = Imported(columns=list(columns)), []
    seen: Counter[int] = Counter()
    for entry, own in own_fields.items():
        said = [entry.kept.text(entry.record, each.key) for each in entry.kept.mapping.fields if not each.holds_steps]
        if picks([*entry.names, *said, *(text for each in own.values() for text in each.texts if each.of_series)]):
            # The number outlasts edits of the file, so that a correction stays with its entry.
            seen[identity := hashed(entry.names or entry.url, entry.year)] += 1
            reader = _EntryReader(entry, source, hashed(identity, seen[identity]) >> 11 or 1, imported.notes)
            claims += (stated := reader.claims(own, columns))
            imported.entries += 1
            if entry.url:
                priority = _priority(page_class, stated, entry.year)
                imported.hints.append(Hint(entry.url, page_class.name, "kept list", priority))
    save_list(database, replace(source, checked_at=time.time()), [*columns.values(), LISTED_IN, LIST_DIFFERS], claims)
    resolve_pending(database)
    return imported


def queue_links(database: Database, hints: Iterable[Hint]) -> None:
    """Queues the links for the next crawl."""
    with database.write() as connection:
        queue = Queue(connection)
        queue.offer([Offer(hint, hint.priority, again=True) for hint in hints])
        queue.finish()


def _was_emptied(database: Database, source: ListSource, files: Sequence[ListFile]) -> bool:
    """Whether a local list has lost all its entries: at most a header line is left of each file."""
    with database.read() as connection:
        is_known = source.location in list_sources(connection, source.page_class)
    return is_known and not source.is_remote and all("\n" not in each.text.strip() for each in files)


def _topic_test(ontology: Ontology, topics: Sequence[str]) -> Callable[[list[str]], bool]:
    """A function that tells whether some texts have all the words of a topic or of its synonym.

    "Security and privacy" counts as two topics.
    """
    glossary, small = glossary_of(ontology), word_list(ontology, "FillerWord")
    phrases = [words_of(part) for topic in topics for part in ALTERNATIVES.split(topic) if part.strip() or not topic]
    phrases += [synonym for phrase in phrases for synonym in glossary.synonyms.get(phrase, ())]
    wanted = [[{form for (form,) in glossary.forms((word,))} for word in each if word not in small] for each in phrases]

    def picks(texts: list[str]) -> bool:
        said = set(words_of(" ".join(texts)))
        return any(all(forms & said for forms in topic) for topic in wanted)

    return picks


@dataclass
class _OwnField:
    """The texts of an entry's field that is mapped to no attribute, and so becomes a column."""

    texts: list[str]
    many: bool
    of_series: bool


def _own_fields(entry: ListEntry) -> dict[str, _OwnField]:
    """An entry's unmapped fields by column, with those of the records around it. `rank: {core: A}` is rank_core."""
    kept, mapping = entry.kept, entry.kept.mapping
    found: dict[str, _OwnField] = {}
    read = {mapping.zone, mapping.link_key(entry.record), *(each.within or each.key for each in mapping.fields)}
    read |= {mapping.name} if len(entry.names) == 1 else set()
    for key, texts, is_list in _fields_of(entry.record, read, mapping.columns.keys()):
        texts = [
            mapping.codes.get(column_name(f"{key}={each}"), " ".join(each.split()))
            for each in texts
            if not kept.is_blank(each)
        ]
        texts = split_values(texts, ",;") if key in mapping.several else texts
        name = _column_name(kept, mapping.columns.get(key, key))
        of_series = key not in (mapping.year, "id", *mapping.per_edition)
        found.setdefault(name, _OwnField([], is_list or key in mapping.several, of_series)).texts += texts
    return found


def _fields_of(
    record: ListRecord, read: set[str | None], wanted: Iterable[str], below: ListRecord | None = None
) -> Iterator[tuple[str, list[str], bool]]:
    """Each key with its texts and whether it is a list. Of a list of records, only the `wanted` keys count."""
    if record.parent:
        yield from _fields_of(record.parent, read | record.cells.keys() | record.lists.keys(), wanted, record)
    yield from ((key, [cell.text], False) for key, cell in record.cells.items() if key not in read)
    for key, items in record.lists.items():
        if any(each.sequence is None and key not in each.cells for each in items):  # one mapping
            if key not in read and below not in items:
                yield from ((f"{key}_{part}", [cell.text], False) for part, cell in items[0].cells.items())
        elif all(each.sequence is None for each in items):
            yield from [(key, record.texts(key), True)] * (key not in read)
        elif below is None:
            for part in (each.removeprefix(f"{key}_") for each in wanted if each.startswith(f"{key}_")):
                yield f"{key}_{part}", [text for item in items for text in item.texts(part)], False


def _column_name(kept: KeptList, key: str) -> str:
    """The column name for a key. It gets the prefix list_ if SQL cannot take it or the class already uses it."""
    page_class, name = kept.page_class, fold(key)[:25].rstrip("_")
    is_taken = name in page_class.attributes and name not in page_class.list_columns
    is_taken |= name in RESERVED_COLUMNS or name in ("series_id", "merged_into", LISTED_IN.name, LIST_DIFFERS.name)
    if SQL_NAME.fullmatch(name) and not is_taken and name not in inverses(kept.ontology, page_class.name):
        return name
    return f"list_{name}" if SQL_NAME.fullmatch(f"list_{name}") else f"list_{crc32(key.encode()) % 10_000}"


def _columns(page_class: PageClass, entries: Iterable[dict[str, _OwnField]], name: str) -> dict[str, ListColumn]:
    """The list's own columns. One that another list has made stays single or many-valued, as it is."""
    fields = defaultdict(list)
    for own in entries:
        for column, each in own.items():
            fields[column].append(each)
    if len(fields) > MAX_COLUMNS:
        raise UserError(f"{name} has {len(fields)} fields of its own, and at most {MAX_COLUMNS} become columns")
    columns = {}
    for column, found in fields.items():
        known, texts = page_class.list_columns.get(column), {text for each in found for text in each.texts}
        many = known.many if known else any(each.many for each in found)
        is_short = all(len(each) <= FACET_LENGTH and "://" not in each for each in texts)
        is_facet = found[0].of_series and is_short and (many or len(texts) <= FACET_VALUES)
        columns[column] = ListColumn(column, many, found[0].of_series, is_facet)
    return columns


class _EntryReader:
    def __init__(self, entry: ListEntry, source: ListSource, number: int, notes: list[str]) -> None:
        """`notes` gets a line for each cell that cannot be read."""
        self.kept, self.entry, self.source, self.number, self.notes = entry.kept, entry, source, number, notes
        self._file = Path(entry.kept.file.name).name

    def claims(self, own: dict[str, _OwnField], columns: dict[str, ListColumn]) -> list[Claim]:
        kept, entry = self.kept, self.entry
        by_attribute: dict[str, list[Claim]] = {}
        for mapped in (each for each in kept.mapping.fields if not each.holds_steps):
            said = f"{mapped.key}: {kept.text(entry.record, mapped.key)}"
            try:
                # Of two fields for one attribute, the later counts.
                for attribute, values in kept.values(entry, mapped).items():
                    by_attribute[attribute.name] = [self._claim(attribute.name, each, said) for each in values]
            except UserError as error:
                self.notes.append(self._note(entry.record, mapped.key, error))
        titles = title_attributes(kept.page_class)
        if entry.name and titles and not any(each.name in by_attribute for each in titles):
            by_attribute[titles[-1].name] = [self._claim(titles[-1].name, entry.name, entry.name)]
        by_attribute |= self._dated()
        for name, found in own.items():
            texts = list(dict.fromkeys(found.texts))
            texts = texts if columns[name].many or not texts else ["; ".join(texts)]
            by_attribute[name] = [self._claim(name, each, f"{name}: {each}") for each in texts]
        # Resolution reads these to tell which entity it is.
        marks = {LISTED_IN.name: self.source.name, "url": entry.url, EDITION: entry.year, SUBCLASS: self._subclass()}
        claims = [self._claim(name, value, "") for name, value in marks.items() if value]
        return claims + [claim for some in by_attribute.values() for claim in some]

    def _subclass(self) -> str:
        """The subclass that the entry's full name names, else the mapping's, else one that a word implies."""
        subclasses, classes = self.kept.page_class.subclasses, glossary_of(self.kept.ontology).classes
        said = words_of(" ".join(self.entry.names[-1:]))
        phrases = (said[at : at + length] for at in range(len(said)) for length in (2, 1))
        meant = [each.name for phrase in phrases for each in classes.get(phrase, ()) if each.name in subclasses]
        named = [name for name in meant if name.lower() in said]
        return next(filter(None, [*named, self.kept.mapping.subclass, *meant]), "")

    def _claim(self, attribute: str, value: Any, said: str, line: int = 0, details: Details | None = None) -> Claim:
        snippet = f"{said[:200]} ({self._file}, line {line or self.entry.record.line})".strip()
        return Claim(
            self.source.page_class, attribute, value, 1.0, self.source.url, -1, -1, snippet, details or {}, self.number
        )

    def _note(self, record: ListRecord, key: str, problem: object) -> str:
        return f"{self.kept.file.name}, line {(record.inherited(key) or record).line}: {key}: {problem}"

    def _dated(self) -> dict[str, list[Claim]]:
        """The claims of the entry's dates: a step of the schedule for each, and each attribute's last round."""
        kept, cells = self.kept, self._readable_dates()
        claims: dict[str, list[Claim]] = defaultdict(list)
        rounds = _rounds(cells)
        main = kept.schedule and kept.schedule.node.read(Schedule).main_name
        for cell, moment in sorted(cells.items(), key=lambda pair: pair[1].date):
            clock = {"time": moment.time, "timezone": moment.timezone, "round": rounds.get(cell)}
            said = f"{cell.field.key}: {cell.text} {cell.zone}".strip(), cell.record.cells[cell.field.key].line
            if kept.schedule and (kind := cell.kind or kept.steps.get(cell.attribute)):
                step = {"kind": kind, "track": cell.track or main, "date": moment.date, **clock}
                claims[kept.schedule.name].append(self._claim(kept.schedule.name, step, *said))
            if cell.attribute is not kept.schedule and not cell.track:
                earlier = claims[cell.attribute.name] if cell.attribute.many else []
                details = cast(Details, {name: each for name, each in clock.items() if each})
                claims[cell.attribute.name] = [*earlier, self._claim(cell.attribute.name, moment.date, *said, details)]
        for name, rules in rules_of(kept.page_class).items():
            # The abstracts of the first round do not go with the deadline of the second.
            own, partner = (claims.get(each or "", []) for each in (name, rules.goes_with))
            if own and partner and 0 < int(own[0].details.get("round", 0)) < int(partner[0].details.get("round", 0)):
                del claims[name]
        return claims

    def _readable_dates(self) -> dict[DateCell, Moment]:
        """The entry's dates, by cell. A single field that repeats a date from its list of steps is left out."""
        cells = self.kept.dates(self.entry)
        for cell in (each for each in cells if each.problem):
            note = self._note(cell.record, cell.field.key, cell.problem)
            if isinstance(cell.problem, AmbiguousDate):
                raise UserError(note)
            self.notes.append(note)
        in_steps = {each.attribute for each in cells if each.field.within and each.moment and not each.track}
        return {
            each: each.moment for each in cells if each.moment and (each.field.within or each.attribute not in in_steps)
        }


def _priority(page_class: PageClass, claims: list[Claim], year: int | None) -> float:
    """The crawl priority of an entry's site: open calls first, the soonest highest, and then coming editions."""
    today = current_time().date()
    dated = (each for each in claims if each.attribute in page_class.attributes)
    days = {
        each.attribute: each.value for each in dated if page_class.attributes[each.attribute].datatype is Datatype.DATE
    }
    closes = next((days.get(each.name) for each in listed(page_class, "wc:openUntil")), None)
    if closes and closes >= str(today):
        return OPEN_PRIORITY - min((date.fromisoformat(closes) - today).days, 1000) / 20_000
    if max(days.values(), default="") >= str(today) or (year or 0) > today.year - (not days):
        return COMING_PRIORITY
    return PAST_PRIORITY if days or year else UNDATED_PRIORITY


def _rounds(cells: dict[DateCell, Moment]) -> dict[DateCell, str]:
    """The round number of each date whose step has several in its track. Dates of one record share a round."""
    groups: dict[object, list[DateCell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda each: cells[each].date):
        groups[cell.attribute, cell.kind, cell.track].append(cell)
    rounds: dict[DateCell, str] = {}
    of_record: dict[ListRecord, str] = {}
    for group in sorted(groups.values(), key=len, reverse=True):
        days = list(dict.fromkeys(cells[each].date for each in group))
        for cell in group:
            if cell.field.within and cell.record in of_record:
                rounds[cell] = of_record[cell.record]
            elif len(days) > 1:
                rounds[cell] = of_record[cell.record] = str(days.index(cells[cell].date) + 1)
    return rounds

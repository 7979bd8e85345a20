"""The claims of a list page about the entities that it lists."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby

from webclass.classify.verdict import Kind, Verdict
from webclass.extract.claims import Claim, extract
from webclass.knowledge import Datatype, PageClass
from webclass.reading import Block, Document, Element, Link, Region, Span
from webclass.reading.addresses import absolute
from webclass.reading.builder import TextBuilder
from webclass.reading.folding import plain_words
from webclass.reading.limits import MAX_RECORDS
from webclass.reading.text import read_text
from webclass.urls import site_of
from webclass.values.embedded import nodes_at, values_at
from webclass.values.findings import Findings
from webclass.values.locating import NOWHERE
from webclass.values.names import BRACKETS, names_of
from webclass.values.nearby import within
from webclass.values.repeats import repeated_records
from webclass.values.schema_org import is_of, schema_types
from webclass.values.sources import candidates_of
from webclass.values.typed import typed

EDITION, SUBCLASS = "@edition", "@subclass"  # claimed in place of an attribute, of the entity that a record is
STATED, HEADED = 0.5, 0.9
SURELY_MAIN = 0.8
WORDED = re.compile(r"[^\W\d]{4}|[A-Z]{2}|[\u2e80-\ud7ff]|^\D+$")  # "Vol-12" is a number, not a name
NUMBERED = re.compile(
    r"^\d+\w\w |(?:(?<!\d)20|['’ -]|(?<=[^\W\d]{2}))\d\d$|(?<!\d)20\d\d(?!\d)"
)  # an ordinal or a year
PLACES = ("City", "Country")  # value types
HOPELESS = 12  # records in a row that state nothing: the list only links
QUOTED = re.compile(r'[“"]([^“”"]{12,250})[”"]')
SENTENCE = re.compile(r"[^\s.].*?(?:(?<![A-Z])(?=\. )|$)")  # the stop after an initial ends none
EDGES = ' .,;:"“”-–—|'
LONGEST_HEADING = 40  # of a column


@dataclass(frozen=True)
class _ListedRecord:
    page: Document
    name: str
    url: str | None
    span: Span  # in the list
    cells: Mapping[str, str] = field(default_factory=dict)  # of a table's row, by the words of their headings


@dataclass(frozen=True)
class _ListOptions:
    reads_lists: bool = True
    listed_with: frozenset[str] = frozenset()
    named_by: tuple[str, ...] = ()
    has_site: bool = False


def record_claims(findings: Findings, verdict: Verdict) -> list[Claim]:
    """The claims of a list page's records, from its embedded metadata or else from what repeats on the page."""
    if verdict.kind is not Kind.LIST or not verdict.page_class:
        return []
    page_class = findings.ontology.classes[verdict.page_class]
    if not page_class.node.read(_ListOptions).reads_lists:
        return []
    embedded = _claims(findings, page_class, _embedded_entries(findings, page_class))
    if embedded or max(verdict.main.values(), default=0) >= SURELY_MAIN:
        return embedded
    return _claims(findings, page_class, _repeated_entries(findings, page_class))


def _repeated_entries(findings: Findings, page_class: PageClass) -> Iterator[_ListedRecord]:
    records = repeated_records(findings.document)
    sites = _own_sites(findings.document, records) if page_class.node.read(_ListOptions).has_site else {}
    pages = _RecordPages(findings, page_class)
    for lines in records:
        if record := pages.of(lines):
            is_local = not record.url or site_of(record.url) == site_of(findings.document.url)
            yield replace(record, url=sites.get(lines[0].index, record.url)) if is_local else record


def _own_sites(document: Document, records: list[list[Block]]) -> dict[int, str]:
    """By a record's first line, its one link to a site of its own, if most records have one. It may be just an icon.

    A site that many records link to, such as a map's, is none's own.
    """
    outward = [(link.start, link.url) for link in document.links if link.url.startswith("http")]
    outward = [(start, url) for start, url in outward if site_of(url) != site_of(document.url)]
    links = {each[0].index: {url for _, url in within(outward, each[0].start, each[-1].end + 1)} for each in records}
    shared = Counter(site for urls in links.values() for site in set(map(site_of, urls)))
    own = {at: [url for url in urls if shared[site_of(url)] <= max(len(records) / 3, 2)] for at, urls in links.items()}
    found = {at: urls[0] for at, urls in own.items() if len(urls) == 1}
    return found if 2 * len(found) > len(records) else {}


def _embedded_entries(findings: Findings, page_class: PageClass) -> Iterator[_ListedRecord]:
    types = schema_types(page_class.node.all("rdfs:subClassOf"))
    for outer in findings.document.embedded:
        for item in (outer, *nodes_at(outer, "itemListElement"), *nodes_at(outer, "itemListElement.item")):
            if (
                isinstance(item, dict)
                and is_of(item, types)
                and (names := values_at(item, "name") + values_at(item, "title"))
            ):
                url = absolute(findings.document.url, next(iter(values_at(item, "url")), ""))
                page = read_text(findings.document.url, names[0])
                page.title, page.embedded = names[0], [item]
                yield _ListedRecord(page, names[0], url if url != findings.document.url else None, NOWHERE)


def _claims(findings: Findings, page_class: PageClass, entries: Iterator[_ListedRecord]) -> list[Claim]:
    options = page_class.node.read(_ListOptions)
    names = options.named_by or [each.name for each in page_class.likely_name] or list(page_class.attributes)[:1]
    facts = options.listed_with or page_class.attributes.keys() - set(names)
    entities: dict[object, list[list[Claim]]] = {}
    url = findings.document.url
    for tried, entry in enumerate(findings.document.up_to(MAX_RECORDS, "records", entries)):
        if tried >= HOPELESS and not entities:
            break
        own = _read(Findings(entry.page, findings.ontology), page_class, entry, names, facts)
        stated = {claim.attribute for claim in own if claim.confidence >= STATED}
        if stated.isdisjoint(facts) or (names[0] not in stated and not WORDED.search(entry.name)):
            continue
        if names[0] not in stated:
            own.append(Claim(page_class.name, names[0], entry.name, STATED + 0.05, url, snippet=entry.name))
        if entry.url:
            own.append(Claim(page_class.name, "url", entry.url, 0.9, url))
        placed = [replace(claim, url=url, start=entry.span[0], end=entry.span[1]) for claim in own]
        entities.setdefault((entry.name, entry.url) if entry.url else tried, []).append(placed)
    numbered = enumerate(entities.values(), 1)
    return [replace(claim, record=number) for number, rounds in numbered for claim in _as_rounds(page_class, rounds)]


def _read(
    findings: Findings, page_class: PageClass, record: _ListedRecord, names: Sequence[str], facts: Container[str]
) -> list[Claim]:
    """What the finders read in a record, less what a whole page would allow but so few words do not.

    The `facts` are sought first. If the record states none, it gives nothing and the other finders are spared.
    """
    dates = _date_attributes(page_class)
    headed = [
        Claim(page_class.name, attribute, day, HEADED, "", snippet=f"{heading}: {text}")
        for attribute, headings in dates.items()
        for heading, text in record.cells.items()
        if heading in headings and (day := typed(findings, page_class.attributes[attribute], text))
    ]
    sought = (candidates_of(findings, attribute) for name, attribute in page_class.attributes.items() if name in facts)
    if not headed and not any(each.score >= STATED for candidates in sought for each in candidates):
        return []
    claims = extract(findings, page_class)
    sure = [each for each in claims if each.attribute in dates and each.confidence >= STATED and each.start >= 0]
    head_end = record.page.blocks[:2][-1].end  # a place in the head, as in "S&P (Oakland)", yields to one below

    def is_misread(claim: Claim) -> bool:
        sharing = {each.attribute for each in sure if each.start < claim.end and claim.start < each.end}
        if claim.attribute == names[0]:  # below the head, a short note or a line with a date is no name
            is_note = str(claim.value) not in BRACKETS.sub("", record.name) and bool(
                sharing or str(claim.value).count(" ") < 2
            )
            return is_note or not WORDED.search(str(claim.value))
        if page_class.attributes[claim.attribute].value_type in PLACES and claim.start < head_end:
            return any(each.attribute == claim.attribute and each.start > head_end for each in claims)
        # A note on the abstracts does not stand in for a deadline, which the list may write by script.
        steps = (page_class.attributes[each].node.one("wc:step") for each in sharing)
        stand_in = page_class.attributes[claim.attribute].node.one("wc:otherwise")
        return bool(stand_in) and stand_in in steps

    found = [each for each in claims if not is_misread(each)]
    read = {each.attribute for each in found if each.confidence >= STATED}
    for claim in (each for each in headed if each.attribute not in read):  # nor is that cell a step of a schedule
        found = [each for each in found if not (isinstance(each.value, dict) and each.value.get("date") == claim.value)]
        found.append(claim)
    return _with_short_name(found, page_class, record, names) if names[1:] else found


def _with_short_name(
    claims: list[Claim], page_class: PageClass, record: _ListedRecord, names: Sequence[str]
) -> list[Claim]:
    """The claims, with a short heading such as "Euro S&P 2027" taken as the record's short name and edition."""
    short = " ".join(NUMBERED.sub(" ", BRACKETS.sub(" ", record.name)).split()).strip(EDGES + "'’")
    said = {each.attribute: str(each.value) for each in claims if each.confidence >= STATED}
    is_short = short.count(" ") < 3 and (said.get(names[1], "\n") in short or short not in said.get(names[0], short))
    if short and is_short:
        claims = [each for each in claims if each.attribute != names[1]]
        claims.append(Claim(page_class.name, names[1], short, HEADED, "", snippet=record.name))
    years = re.findall(r"(?<!\d)20\d\d(?!\d)", record.name)
    return claims + [Claim(page_class.name, EDITION, int(year), HEADED, "") for year in years[:1]]


@cache
def _date_attributes(page_class: PageClass) -> dict[str, set[str]]:
    """The class's date attributes, each with the headings of the table columns that hold it."""
    dates = (each for each in page_class.attributes.values() if each.datatype is Datatype.DATE)
    return {each.name: {plain_words(each.name), plain_words(each.label)} for each in dates}


def _as_rounds(page_class: PageClass, records: list[list[Claim]]) -> list[Claim]:
    """Merges the records of one entity that a list repeats for each round: the latest's values, and all steps."""
    if len(records) == 1:
        return records[0]
    schedules = {name for name, each in page_class.attributes.items() if "round" in each.fields}
    by_days = {tuple(sorted(each.value["date"] for each in own if each.attribute in schedules)): own for own in records}
    rounds = [own for _, own in sorted(by_days.items())]
    steps = [
        replace(each, value=each.value | {"round": each.value.get("round") or str(number)}) if len(rounds) > 1 else each
        for number, own in enumerate(rounds, 1)
        for each in own
        if each.attribute in schedules
    ]
    links = [each for own in records for each in own if each.attribute == "url"]  # these mark the records' places
    return [each for each in rounds[-1] if each.attribute not in (*schedules, "url")] + steps + links


class _RecordPages:
    """Makes of each record a small page of its own, from which the finders of the class can read."""

    def __init__(self, findings: Findings, page_class: PageClass) -> None:
        self._findings, self._document = findings, findings.document
        self._names = names_of(findings.ontology)
        self._has_byline = any(each.value_type == "Byline" for each in page_class.attributes.values())
        self._columns = _column_headings(findings)

    def of(self, record: list[Block]) -> _ListedRecord | None:
        document = self._document
        if record[0].index in self._columns.get(record[0].element.table, ({}, ()))[1]:
            return None
        start, end = self._head(record)
        name = document.text[start:end].replace("\n", " ").strip(EDGES)
        if not any(map(str.isalpha, name)):
            return None
        own = self._findings.links_in(start, end) or self._only_link(record)
        url = own[0].url if own and own[0].url != document.url else None
        page = Document(url or document.url, "html", "", [], title=name, language=document.language)
        builder, body = TextBuilder(), Element("body", "", None, Region.MAIN)
        for tag, region, level in (("title", Region.TITLE, 0), ("h1", Region.MAIN, 1)):
            builder.add(name)
            builder.end_line(Element(tag, "", body, region, level))
        for block, after in (lines := list(zip(record, [*record[1:], None], strict=True))):
            is_head = block.start < end and start < block.end
            for span in [(block.start, start), (end, block.end)] if is_head else [(block.start, block.end)]:
                self._copy(builder, page, "" if is_head else self._label(block, after), *span)
                builder.end_line(Element("p", block.element.names, body, Region.MAIN))
        builder.finish(page)
        cells = {plain_words(self._label(block, after)): block.text for block, after in lines}
        return _ListedRecord(page, name, url, (record[0].start, record[-1].end), cells)

    def _head(self, record: list[Block]) -> Span:
        """What names the record: a heading, else its first link, bold or quoted words, else its first words."""
        text = self._document.text
        for block in record[:4]:
            if block.level or "title" in block.element.names:
                return self._without_authors([block], whole=True)
        start, end = record[0].start, record[:3][-1].end
        marked = [(link.start, link.end) for link in self._findings.links_in(start, end)]
        marked += within(self._document.bold, start, end)
        marked += [quoted.span(1) for quoted in QUOTED.finditer(text, start, end)]
        for first, last in sorted(marked):
            said = text[first:last]
            is_name = not said.islower() and not said.endswith(":") and any(map(str.isalpha, said))
            opens = first == self._document.block_at(first).start and not self._has_byline
            if is_name and (opens or said.count(" ") > 2) and not self._is_byline(said):
                return first, last
        return self._without_authors(record[:3], whole=not self._has_byline)

    def _without_authors(self, lines: list[Block], whole: bool) -> Span:
        """The first sentence that is no list of authors, or from there to the end of its line."""
        for line in lines:
            for sentence in SENTENCE.finditer(line.text):
                if any(map(str.isalpha, sentence[0])) and not self._is_byline(sentence[0]):
                    return line.start + sentence.start(), line.end if whole else line.start + sentence.end()
        return lines[0].start, lines[0].start

    def _is_byline(self, text: str) -> bool:
        bare = BRACKETS.sub("", text)
        return self._has_byline and sum(map(len, self._names.split(bare))) > 0.55 * len(bare)

    def _only_link(self, record: list[Block]) -> list[Link]:
        links = self._findings.links_in(record[0].start, record[-1].end)
        return links if len({link.url for link in links}) == 1 and not self._names.is_person(links[0].text) else []

    def _label(self, block: Block, after: Block | None) -> str:
        """The heading of a cell's column, unless the cell spans several."""
        cell = block.element
        headings = self._columns.get(cell.table, ({}, ()))[0]
        ends_row = after is None or after.element.row != cell.row
        spans = ends_row and after is not None and cell.column < max(headings, default=0)
        return "" if spans else headings.get(cell.column, "")

    def _copy(self, builder: TextBuilder, page: Document, label: str, start: int, end: int) -> None:
        text = self._document.text[start:end]
        start += len(text) - len(text.lstrip(EDGES))
        if not (text := text.strip(EDGES)):
            return
        builder.add(f"{label}: {text}" if label else text)
        shift, end = builder.offset - len(text) - start, start + len(text)
        for source, copy in ((self._document.struck, page.struck), (self._document.raised, page.raised)):
            copy += [(first + shift, min(last, end) + shift) for first, last in within(source, start, end)]
        for link in self._findings.links_in(start, end):
            page.links.append(
                Link(link.url, link.text, max(link.start, start) + shift, min(link.end, end) + shift, link.region)
            )


def _column(block: Block) -> int:
    return block.element.column


def _column_headings(findings: Findings) -> dict[int, tuple[dict[int, str], list[int]]]:
    """For each table whose first row of several cells is a header: the headings by column, and that row's lines."""
    rows: dict[int, list[Block]] = {}
    for block in findings.document.blocks:
        if (table := block.element.table) >= 0:
            row = rows.setdefault(table, [])
            if len(row) == 1 and row[0].element.row != block.element.row:
                row.clear()
            if not row or row[0].element.row == block.element.row:
                row.append(block)
    return {
        table: (
            {at: " ".join(each.text for each in lines).rstrip(":") for at, lines in groupby(row, _column)},
            [cell.index for cell in row],
        )
        for table, row in rows.items()
        if all(len(cell.text) < LONGEST_HEADING and not any(map(str.isdigit, cell.text)) for cell in row)
        and (row[-1].element.tag == "th" or not findings.links_in(row[0].start, row[-1].end))
    }

"""Runs the crawl's own stages on one entity's pages, in a scratch database, so that its records are an export's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind
from webclass.crawling.extraction.reading import PageReader
from webclass.crawling.extraction.sources import NOWHERE, GivenPage, source_of
from webclass.errors import NothingFound, UserError
from webclass.knowledge import Ontology, PageClass, load_ontology
from webclass.mediator import exports
from webclass.mediator.rows import TABULAR_FORMATS, Rows
from webclass.resolve.display import worded
from webclass.resolve.personal import map_texts
from webclass.store import Database, open_database
from webclass.store.entities.entities import Exported, class_of, evidence, load_entities

EVIDENCE = ("attribute", "value", "confidence", "snippet", "source")


@dataclass(frozen=True)
class Extraction:
    name: str
    records: list[Exported]
    database: Database
    page_class: PageClass | None  # that all the records have

    def export(self, out: TextIO, format_: str) -> None:
        """Writes the records. With evidence, the format must be jsonl or a table, which has a row for each value."""
        format_ = format_.lower()
        if "evidence" not in self.records[0] or format_ == "jsonl":
            exports.write(format_, self.records, out, exports.ExportInfo(self.name, self.page_class, self.database))
        elif format_ in TABULAR_FORMATS:
            self.evidence().export(out, format_)
        else:
            raise UserError(f"--evidence needs one of the formats {', '.join(TABULAR_FORMATS)}")

    def evidence(self) -> Rows:
        stated = ((record["id"], each) for record in self.records for each in record["evidence"])
        plain = ((number, each | {"value": worded(each["value"])}) for number, each in stated)
        return Rows(self.database, ("id", *EVIDENCE), ((number, *each.values()) for number, each in plain))


@contextmanager
def extraction(
    given: str | Path | bytes,
    page_class: str | None = None,
    *,
    url: str | None = None,
    one_page: bool = False,
    with_evidence: bool = False,
    archives: Sequence[str | Path] = (),
    ontology: str | Iterable[str | Path] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Iterator[Extraction]:
    """As `webclass.extract`, but it raises NothingFound. The scratch database lasts as long as the context."""
    knowledge = load_ontology(ontology)
    wanted = knowledge.page_class(page_class).name if page_class else None
    source = source_of(given, url)
    reader = PageReader(knowledge, wanted)
    if source.raw and archives:
        raise UserError(f"{source.name} is a saved page: an archive needs the address of one of its pages")
    if source.raw:
        pages = [reader.analyse(source.raw)]
    else:
        from webclass.crawling.extraction.fetching import fetch_pages  # Scrapy is slow to load

        pages = fetch_pages(source.url, reader.analyse, one_page, archives, settings or {})
    with TemporaryDirectory() as folder, open_database(Path(folder, "scratch.db"), knowledge) as database:
        if not (ids := reader.resolve(database, pages)):
            raise NothingFound(f"nothing found in {source.name}: {_why(pages[0], knowledge)}")
        with database.read() as connection:
            records = load_entities(connection, knowledge, ids)
            classes = set(class_of(connection, ids).values())
            for record in records if with_evidence else ():
                stated = evidence(connection, knowledge, record["id"])
                record["evidence"] = [{part: each[part] for part in EVIDENCE} for each in stated]
        only = knowledge.classes[classes.pop()] if len(classes) == 1 else None
        yield Extraction(source.name, [_relocated(each, source) for each in records], database, only)


def _why(page: Analysis, ontology: Ontology) -> str:
    verdict = page.verdict
    about = f" of the class {verdict.page_class}" if verdict.page_class else ""
    if verdict.kind is Kind.SHELL:
        return "it is empty until a script runs. Save it from a browser, and extract that file"
    if verdict.kind in (Kind.INVALID, Kind.UNREACHABLE):
        return f"it cannot be read: {verdict.reason}"
    if verdict.kind is Kind.FRAME:
        return "it only frames other pages or forwards to one, and those gave nothing or were not read"
    if verdict.kind is Kind.LIST:
        return f"it is a list{about} that states no record. `webclass crawl --seeds URL` follows its links"
    if verdict.kind is not Kind.JUNK:
        return f"as a page{about} it states no value. `webclass explain` shows its candidates"
    chances = sorted(verdict.classes.items(), key=lambda each: -each[1])[:1]
    hint = "".join(f" (the nearest is {name}, at {chance:.2f})" for name, chance in chances if chance >= 0.05)
    known = f"it is of none of the classes {', '.join(ontology.classes)}{hint}"
    return f"{known}. Name its class with --class, or define one with `webclass new`"


def _relocated(record: Exported, source: GivenPage) -> Exported:
    """The record with the placeholder address of a saved page replaced by the file's own, or by none."""
    if not source.url.startswith(NOWHERE):
        return record
    record = map_texts(record, lambda text: text.replace(NOWHERE, source.folder))
    return record | {"url": record["url"] or None, "sources": list(filter(None, record["sources"]))}

"""The citation records that a page carries, in the formats that publishers and repositories use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from webclass.domains.papers import bibtex
from webclass.reading import Document
from webclass.values.embedded import nodes_at, text_of, values_at
from webclass.values.locating import plain

# For each format, where each part of a record is kept, best first.
CITATION_TAGS = {
    "title": "title",
    "authors": "author authors",
    "affiliations": "author_institution",
    "date": "publication_date date year cover_date online_date",
    "doi": "doi",
    "venue": "journal_title conference_title conference inbook_title book_title journal_abbrev "
    "dissertation_institution technical_report_institution",
    "abstract": "abstract",
    "keywords": "keywords keyword",
    "pdf": "pdf_url",
}
META_FORMATS = {
    "citation tags": {
        part: " ".join(f"{prefix}citation_{name}" for name in names.split() for prefix in ("", "bepress_"))
        for part, names in CITATION_TAGS.items()
    },
    "EPrints tags": {
        "title": "eprints.title",
        "authors": "eprints.creators_name",
        "date": "eprints.date",
        "doi": "eprints.id_number eprints.doi eprints.official_url",
        "venue": "eprints.publication eprints.book_title eprints.event_title",
        "abstract": "eprints.abstract",
        "keywords": "eprints.keywords",
        "pdf": "eprints.document_url",
    },
    "Dublin Core": {
        "title": "dc.title dcterms.title",
        "authors": "dc.creator.personalname dc.creator dc.contributor.author dc.contributor dcterms.creator",
        "date": "prism.publicationdate dc.date.issued dcterms.issued dc.issued dc.date dcterms.date",
        "doi": "prism.doi dc.identifier.doi dc.identifier dcterms.identifier",
        "venue": "prism.publicationname dc.relation.ispartof",
        "abstract": "dcterms.abstract dc.description.abstract dc.description",
        "keywords": "dc.subject dc.keywords",
    },
}
BIBTEX = {
    "title": "title",
    "authors": "author",
    "date": "year date",
    "doi": "doi",
    "venue": "booktitle journal journaltitle school institution",
    "abstract": "abstract",
    "keywords": "keywords",
}
SCHEMA_TYPES = {"ScholarlyArticle", "MedicalScholarlyArticle", "Thesis", "Chapter", "Report"}
SCHEMA = {
    "title": "headline name",
    "authors": "author creator",
    "date": "datePublished",
    "doi": "identifier.value sameAs @id",
    "venue": "isPartOf.isPartOf.isPartOf.name isPartOf.isPartOf.name isPartOf.name",
    "abstract": "abstract",
    "keywords": "keywords",
}
TEX = re.compile(r"""\\[a-zA-Z]+ ?\{|\{\\|\\['`"^~&%]|\$[^$ ]+\$|\{[A-Z]\w*\}""")
TWO_NAMES = re.compile(r"^([^,;]+ [^,;]+), ([^,;]+ [^,;.]{2,})$")
PLACEHOLDER = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+|\{\{.*|(?i:x{3,}|tb[ad]|todo|n/a|none|unknown)")


@dataclass(frozen=True)
class CitationRecord:
    source: str
    parts: dict[str, list[str]] = field(default_factory=dict)
    start: int = -1  # of a record that stands in the text

    @property
    def title(self) -> str:
        return self.parts.get("title", [""])[0]


def records_in(document: Document) -> Iterator[CitationRecord]:
    """The citation records of a document, the most reliable format first."""
    if any(name.startswith(("citation_", "dc", "bepress_", "eprints.", "prism.")) for name in document.meta):
        for source, layout in META_FORMATS.items():
            yield _record(source, layout, document.meta)
    if document.format != "pdf":
        for start, fields in bibtex.entries(document.text):
            yield _record("BibTeX", BIBTEX, {name: [value] for name, value in fields.items()}, start)
    for item in document.embedded[:20]:
        if SCHEMA_TYPES.intersection(values_at(item, "@type")):
            paths = " ".join(SCHEMA.values()).split()
            given = {path: values_at(item, path) for path in paths}
            given |= {path: list(map(_creator, nodes_at(item, path))) for path in SCHEMA["authors"].split()}
            yield _record("schema.org", SCHEMA, given)


def _creator(node: Any) -> str:
    """A schema.org author as BibTeX would have it: "Family, Given", or an organization in braces."""
    if not isinstance(node, dict):
        return text_of(node)
    family, given, name = (text_of(node.get(key)) for key in ("familyName", "givenName", "name"))
    if name and any(each.endswith("Organization") for each in values_at(node, "@type")):
        return f"{{{name}}}"
    return f"{family}, {given}" if family and given else name


def _record(source: str, layout: dict[str, str], given: dict[str, list[str]], start: int = -1) -> CitationRecord:
    parts = {}
    for part, names in layout.items():
        for name in names.split():
            if values := [plain(each) for each in given.get(name, ()) if each and not PLACEHOLDER.fullmatch(each)]:
                # A tag for all the authors holds a list, so two names round a comma there are two people.
                parts[part] = (
                    [TWO_NAMES.sub(r"\1; \2", each) for each in values] if name.endswith("authors") else values
                )
                break
    if "title" in parts and TEX.search(parts["title"][0]):
        parts["title"] = [bibtex.without_tex(parts["title"][0])]
    return CitationRecord(source, parts, start)

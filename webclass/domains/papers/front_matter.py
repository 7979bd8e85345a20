"""A publication's front matter, worked out once for all its attributes."""

import weakref
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from rapidfuzz import fuzz

from webclass.domains.papers.bylines import Author, Bylines
from webclass.domains.papers.citations import CitationLine, own_citation
from webclass.domains.papers.lines import is_prose, label_of, opens_with
from webclass.domains.papers.records import CitationRecord, records_in
from webclass.domains.papers.titles import Title, shown_titles
from webclass.reading import Block, Region, Span
from webclass.values.findings import UNSCORED, Candidate, Findings, Match
from webclass.values.locating import NOWHERE, locate, squashed

IN_A_RECORD = "in a citation record"
RECORD_SCORE = 0.97  # of a value that a record gives, where nothing on the page is weighed against it
MOST_OWN_LINES, MOST_FURTHER_LINES = 120, 200
CONVINCING = 0.6  # the chance of a shown title that overrules a record which the text does not confirm
SPARSE_PAGE = 1_500  # characters: a title page, all of which is front matter


class FrontMatter:
    """A page's title, authors, citation records and notes. Get it with `findings.once(FrontMatter)`."""

    def __init__(self, findings: Findings) -> None:
        findings = weakref.proxy(findings)  # which holds this, and a cycle would keep the page in memory
        self.findings, self.document = findings, findings.document
        self.bylines = Bylines(findings)
        self.records: list[CitationRecord] = []  # those that are about this very page
        self.title: Title | None = None
        if self.document.blocks:
            self._choose_records()

    @cached_property
    def shown(self) -> list[Title]:
        """The lines that look most like a title, the likeliest first."""
        return shown_titles(self.findings, self.bylines) if self.document.blocks else []

    @cached_property
    def citation(self) -> CitationLine | None:
        return own_citation(self.document, self.title) if self.title and self.document.format != "pdf" else None

    def stated(self, part: str) -> Iterator[tuple[list[str], str]]:
        """The values that each citation record gives for a part, such as "doi", with the name of its format."""
        return ((values, record.source) for record in self.records if (values := record.parts.get(part)))

    def candidate(self, value: object, text: str, source: str, score: float = UNSCORED) -> Candidate:
        """A candidate for a record's value, with the span where the page shows `text`, if it does."""
        span = locate(self.document, text, self.title.first.start if self.title else 0)
        return Candidate(value, *(span or NOWHERE), score, (IN_A_RECORD, source, "shown" if span else "not shown"))

    @cached_property
    def abstract_label(self) -> Match | None:
        start = self.title.last.index + 1 if self.title else 0
        blocks = self.document.blocks[start : start + 400]
        for block, after in zip(blocks, blocks[1:] + blocks[-1:], strict=True):
            label = opens_with(self.findings, "AbstractLabel", block)
            if label and block.region is not Region.NAV and max(len(block.text), len(after.text)) > 25:
                runs_in = self.document.text[label.end : label.end + 2].strip()[:1]
                if not runs_in.islower():
                    return label
        return None

    @cached_property
    def byline(self) -> tuple[str, list[Author]]:
        """Where the page shows its authors, as a feature such as "under the title", and those authors."""
        return next(((place, authors) for place, authors in self._bylines() if authors), ("", []))

    @property
    def authors(self) -> list[Author]:
        return self.byline[1]

    @cached_property
    def own_lines(self) -> list[Block]:
        """The lines of a web page from under the title to its references, or to a list of other works."""
        start = self.title.last.index + 1 if self.title else len(self.document.blocks)
        lines = self.document.blocks[start : start + MOST_OWN_LINES]
        return list(takewhile(lambda block: not self._ends_own_lines(block), lines))

    @cached_property
    def notes(self) -> list[Block]:
        """The lines that speak of the publication itself: around its title, in margins and in small print."""
        if self.document.format == "pdf":
            return list(self._pdf_notes())
        if not self.title:
            return []
        blocks, first = self.document.blocks, self.title.first.index
        banner = (
            block for block in blocks[: min(max(first - 6, 0), 3)] if block.region is not Region.MAIN or block.level
        )
        notes = [block for block in (*banner, *blocks[max(first - 6, 0) : first]) if len(block.text) < 200]
        notes += [
            block
            for block in self.own_lines
            if len(block.text) < 400
            and (not is_prose(block) or self.findings.matches_in("VenueLabel", block.start, block.start + 40))
        ]
        notes += [*self._beside_the_title(), *self._further_notes()]
        regions = (Region.MAIN, Region.HEADER, Region.TITLE)
        return list({block.index: block for block in notes if block.region in regions}.values())

    def is_after_abstract(self, block: Block) -> bool:
        return block.start > self._abstract_start

    @cached_property
    def _abstract_start(self) -> int:
        if self.document.format == "pdf":
            return len(self.document.text)
        return next((block.start for block in self.own_lines if is_prose(block)), len(self.document.text))

    def _ends_own_lines(self, block: Block) -> bool:
        return bool(block.level) and bool(
            label_of(self.findings, "ReferencesLabel", block)
            or label_of(self.findings, "BodyLabel", block)
            or opens_with(self.findings, "OtherWorksLabel", block)
        )

    def _beside_the_title(self) -> Iterator[Block]:
        """The line that cites the work, and a heading that holds more than the title."""
        if self.citation:
            yield self.citation.line
        if self.title and self.title.first.level and self.title.first.text.startswith("["):
            yield self.title.first

    def _further_notes(self) -> Iterator[Block]:
        """The notes below `own_lines`: the lines under a repeat of the title, and labelled fields."""
        if not self.title:
            return
        start = self.title.last.index + len(self.own_lines) + 1
        rest, title = self.document.blocks[start : start + MOST_FURTHER_LINES], self.title.text
        for at, block in enumerate(rest):
            if block.text.rstrip(".") == title:
                yield from (each for each in rest[at + 1 : at + 3] if len(each.text) < 250)
            elif block.level and len(block.text) < 20 and label_of(self.findings, "PublishedLabel", block):
                yield from rest[at : at + 2]

    def _bylines(self) -> Iterator[tuple[str, list[Author]]]:
        """Each place where the authors may stand, the usual ones first."""
        if not self.title:
            return
        blocks, first, last = self.document.blocks, self.title.first, self.title.last
        cited = self.bylines.on_line(self.citation.line, self.citation.authors_end) if self.citation else []
        if self.citation and (self.citation.line is first or len(cited) > len(self._under_title) == 1):
            yield "in the page's citation", cited
        yield "under the title", self._under_title
        for block in blocks[: last.index + 120]:
            if label_of(self.findings, "AuthorLabel", block):
                yield "after its label", self.bylines.among(blocks[block.index : block.index + 12])
        yield "in the page's citation", cited
        above = [block for block in blocks[max(first.index - 3, 0) : first.index] if block.region is Region.MAIN]
        yield "above the title", self.bylines.among(above)
        yield "under the title", self._elsewhere(first)
        for block in self.notes[-40:] if self.document.format != "pdf" else ():
            people = self.bylines.on_line(block) if self.is_after_abstract(block) else []
            yield "after the abstract", people if len(people) > 1 else []

    @cached_property
    def _under_title(self) -> list[Author]:
        return self.bylines.among(self._below(self.title.last)) if self.title else []

    def is_near_title(self, block: Block) -> bool:
        if not self.title:
            return False
        is_below = self.authors and self.byline[0] != "after the abstract"
        last = self.document.block_at(self.authors[-1].start) if is_below else self.title.last
        return self.title.first.index - 6 <= block.index <= max(last.index, self.title.last.index) + 6

    def _choose_records(self) -> None:
        """Sets `title`, and the `records` that match it. Others come from a copied template or cite other works."""
        records = [record for record in records_in(self.document) if record.parts]
        for record in records:
            if self.title is None and record.title and (span := self._confirm(record)):
                first, last = self.document.block_at(span[0]), self.document.block_at(span[1] - 1)
                self.title = Title(record.title, first, last, (record.source, "shown"))
        if self.title is None:
            self.title = shown = next(iter(self.shown), None)
            trusted = next((record for record in records if record.title and record.start < 0), None)
            if trusted and (not shown or shown.score < CONVINCING):
                first, last = (shown.first, shown.last) if shown else (self.document.blocks[0],) * 2
                self.title = Title(trusted.title, first, last, (trusted.source, "not shown"))
        wanted = squashed(self.title.text) if self.title else ""
        for record in records:
            own = squashed(record.title)
            if (not own and record.start < 0) or (own and wanted and fuzz.partial_ratio(own, wanted) > 80):
                self.records.append(record)

    def _confirm(self, record: CitationRecord) -> Span | None:
        """The span where the page shows the record's title, preferably as a heading. None if it does not."""
        document, start = self.document, 0
        places: list[Span] = []
        while len(places) < 6 and (
            span := locate(document, record.title, start, None if record.start < 0 else record.start)
        ):
            places.append(span)
            start = span[1]
        lines = [(span, document.block_at(span[0])) for span in places]
        lines = [(span, block) for span, block in lines if "=" not in document.text[max(span[0] - 5, 0) : span[0]]]
        whole = [(span, block) for span, block in lines if len(block.text) < span[1] - span[0] + 12]
        if record.source != "citation tags":
            # Other formats also name a whole site, or a work that the page only lists.
            lines = [(span, block) for span, block in lines if block.level or block.index < 12]
            is_cited = record.source == "BibTeX"  # and so no site's name, as a page's title may be
            is_heading = any(block.level == 1 or (is_cited and block.region is Region.TITLE) for _, block in whole)
            for shown in self.shown[:1] if lines and not is_heading else ():
                if shown.score > CONVINCING and fuzz.partial_ratio(squashed(shown.text), squashed(record.title)) < 80:
                    return None
        ranked = sorted(lines, key=lambda line: (not line[1].level, line[1].region is Region.TITLE, line not in whole))
        return ranked[0][0] if ranked else None

    def _below(self, title: Block) -> list[Block]:
        after = self.document.blocks[title.index + 1 : title.index + 90]
        if box := title.element.box:
            return [block for block in after if (own := block.element.box) and own.page == box.page and own.upright]
        cited = self.citation.line if self.citation else None
        return [block for block in after if block.region not in (Region.NAV, Region.FOOTER) and block is not cited]

    def _elsewhere(self, title: Block) -> list[Author]:
        """The authors placed under the title on a PDF's page, even if they come later in the file's text."""
        box = title.element.box
        if not box:
            return []
        page = [(block, own) for block in self.document.blocks[:200] if (own := block.element.box)]
        near = [block for block, own in page if own.page == box.page and 0 < own.top - box.top < 0.25]
        first = next((block for block in near if self.bylines.on_line(block) and not is_prose(block)), None)
        return self.bylines.among(self.document.blocks[first.index : first.index + 60]) if first else []

    def _pdf_notes(self) -> Iterator[Block]:
        document, title = self.document, self.title
        page = title.first.element.box.page if title and title.first.element.box else 0
        lines = [(block, box) for block in document.blocks[:600] if (box := block.element.box) and box.page <= page + 2]
        lengths = [sum(len(block.text) for block, box in lines if box.page == number) for number in range(page + 3)]
        label = self.abstract_label
        prose = (
            block.start for block, _ in lines if is_prose(block) and block.start > (title.last.end if title else 0)
        )
        body = label.start if label else next(prose, 0)
        begun: set[int] = set()  # the pages whose running text has begun
        for block, box in lines:
            if title and title.first.index <= block.index <= title.last.index:
                continue
            marginal = box.top < 0.09 or box.top > 0.91 or not box.upright
            if box.page > page:
                if is_prose(block):
                    begun.add(box.page)
                elif marginal or (lengths[page] < SPARSE_PAGE and box.page not in begun):
                    yield block
            elif (
                block.start < body
                or lengths[box.page] < SPARSE_PAGE
                or box.size < document.body_size - 0.4
                or (marginal and not is_prose(block))
                or opens_with(self.findings, "VenueLabel", block)
            ):
                yield block

"""Which track a date belongs to: by its label, the headings above it, or the page's title and address."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from webclass.domains.events.schedule.dates import LabelledDate
from webclass.domains.events.schedule.labels import labels_the_next
from webclass.domains.events.schedule.wording import Named, Schedule, Term, Wording, joins_items
from webclass.knowledge import Attribute
from webclass.reading import Block, Region, Span
from webclass.reading.folding import words
from webclass.urls import INDEX_FILE
from webclass.values.findings import Details, Findings, lexicon_of

LONGEST_HEADING = 70


class Tracks:
    def __init__(self, findings: Findings, schedule: Schedule) -> None:
        self.findings, self.document, self.schedule = findings, findings.document, schedule
        self.wording, self.main = Wording(findings, schedule.tracks), schedule.main

    def read(self, labelled: LabelledDate, context: list[Span]) -> tuple[Term | None, list[str]]:
        start, end = labelled.remark
        remarked = [each for each in self.wording.named([(start, min(end, start + 40))]) if each.outright]
        own = self.wording.named(labelled.label) or ([] if labels_the_next(self.findings, labelled) else remarked)
        if side := self._side(own, labelled.label[0][0] if labelled.label else 0):
            return side.term, ["track in its label"]
        listed = any(each.outright for each in own)  # so the main track is among them
        for span in context:
            named = self.wording.named([span])
            if named and named[0].outright and not self.findings.matches_in("EventNameLink", *span):
                side = self._side(named)
                return side.term if side else self.main, ["track in its heading"]
        if own:
            return self.main if listed else own[0].term, []
        # The nearest "Call for …" above may ask for something that the ontology does not know.
        call = next((span for span in context if self.findings.matches_in("CallFor", *span)), None)
        return None, ["under another call"] * (call is not None and not self.wording.named([call]))

    def of_page(self, dates: Sequence[LabelledDate]) -> tuple[Term, str] | None:
        """The side track that the page's own heading, title or address names, with the word that does."""
        document = self.document
        headings = [each for each in document.blocks[:80] if 0 < each.level <= 2 and each.region is Region.MAIN][:2]
        lines: list[Block] = [each for each in headings if all(each in date.context for date in dates)]
        for line in [*lines, *(each for each in document.blocks[:1] if each.region is Region.TITLE)]:
            named = self.wording.named([(line.start, min(line.end, line.start + LONGEST_HEADING))])
            if (
                named
                and named[0].outright
                and not self.findings.matches_in("EventNameLink", line.start, named[0].start)
            ):
                side = self._side(named)
                return (side.term, document.words[side.start : line.end].split()[0]) if side else None
        name = INDEX_FILE.sub("", urlsplit(document.url).path).rstrip("/").rpartition("/")[2]
        phrases = lexicon_of(self.findings.ontology).scan(words(unquote(name))).keys()
        for track in self.schedule.tracks:
            if found := track.says.intersection(phrases):
                return None if track is self.main else (track, words(min(found)).split()[0])
        return None

    def _side(self, named: list[Named], floor: int = 0) -> Named | None:
        """The side track among those named, unless it is listed with the main one: "Full papers and posters"."""
        sides = [each for each in named if each.outright and each.term is not self.main]
        if not sides:
            return None
        first, line = min(each.start for each in sides), self.document.block_at(sides[0].start)
        before = self.findings.matches_in("MainTrackWord", max(line.start, first - 30, min(floor, first)), first)
        if before and self._is_list(before[-1].end, first):
            return None
        after = [each.start for each in named if each.term is self.main and each.start > first]
        return None if after and self._is_list(first, after[0]) else sides[0]

    def _is_list(self, start: int, end: int) -> bool:
        return "," in self.document.text[start:end] or joins_items(self.findings, start, end)


@dataclass(frozen=True)
class _SideTrackOptions:
    of_main_track: Schedule | None = None


def track_details(findings: Findings, attribute: Attribute) -> Details:
    """Marks what a side track's page gives, such as its own submission link, as not the whole event's."""
    schedule = attribute.node.read(_SideTrackOptions).of_main_track
    track = schedule and Tracks(findings, schedule).of_page([])
    return {"about": [track[1]]} if track else {}

"""Finds the fields of one page or record that could hold a column, going by the column's name and kind."""

import re
from collections.abc import Iterator, Sequence

from webclass.knowledge import Datatype
from webclass.reading.folding import words
from webclass.sites.learning.columns import Column, name_key
from webclass.sites.learning.fields import BETWEEN_ENTRIES, COLON, COUNTED, LONGEST_LINE, PageField
from webclass.sites.learning.slots import SlotEvidence, SlotExample, value_key
from webclass.sites.learning.template import Template
from webclass.sites.wrappers.selection import Fragment, text_of
from webclass.values.kinds import FINDERS, found_in
from webclass.values.names import names_of
from webclass.values.typed import typed

OPENING_FIELDS = 60  # a value that nothing names is near the top
FIRST_FIELDS = 6
LONGEST_UNIT = 4  # letters: a longer word after a number is its label, as in "3 rooms"
CUE_REACH = 20  # characters between a name and its value in a sentence

GuessReason = tuple[SlotEvidence, str]  # with what tells apart the slots that have that evidence


def candidate_fields(template: Template, column: Column, fragment: Fragment) -> Iterator[tuple[GuessReason, PageField]]:
    """Each field that could hold the column, after the reason why."""
    wants_address = column.attribute.datatype is Datatype.URL
    for position, field in enumerate(template.fields(fragment)):
        if field.is_address != wants_address and (field.is_shown or field.is_address):
            continue
        if column.kind == "title" and field.is_aside:
            continue
        if column.kind == "title":
            yield from ((reason, field) for reason in _as_title(template, column, fragment, field, position))
        else:
            yield from ((reason, field) for reason in _by_name_or_kind(template, column, field, position))
            yield from _in_sentence(template, column, field)


def guess(
    template: Template, column: Column, evidence: SlotEvidence, fragment: Fragment, fields: list[PageField]
) -> SlotExample | None:
    """An example made from the fields that one page has for one reason, or None if they hold no value."""
    if column.kind != "title":
        fields = [each for each in fields if each.label or not template.is_name(each.value)]
    if fields and column.attribute.many:
        fields = _entries(fields)
    elif fields and evidence is SlotEvidence.KIND:
        tightest = min((each for each in fields if each[:2] == fields[0][:2]), key=lambda each: len(each.value))
        fields = [_cut(template, column, tightest, ("place", "organization"))]
    elif fields:
        fields = [_cut(template, column, fields[0], ("place", "organization", "money", "number", "duration"))]
    values = [value for each in fields if (value := typed(fragment.findings, column.attribute, each.value)) is not None]
    return SlotExample(fragment, values, fields[:2]) if values else None


def _by_name_or_kind(template: Template, column: Column, field: PageField, position: int) -> Iterator[GuessReason]:
    vocabulary, label, place = template.vocabulary, name_key(field.label), field.place
    if label in column.names:
        yield SlotEvidence.LABEL, label if field.element is not None else place
        return
    parts = vocabulary.within(field.label, template.column_names) if label else set()
    if label in column.related:
        yield SlotEvidence.RELATED_LABEL, label
    elif parts & column.names or (column.kind in FINDERS and parts & column.related):
        yield SlotEvidence.PART_OF_LABEL, label
    marks = {vocabulary.ending(each, template.column_names) for each in field.marks} - {""}
    for mark in sorted(marks) if not parts or parts & column.related else ():
        if mark in column.names or mark in column.marks:
            yield (
                SlotEvidence.MARKUP if field.is_shown or field.is_address else SlotEvidence.METADATA,
                f"{mark} {place}",
            )
        elif mark in column.related and (field.is_shown or column.kind in ("date", "year")):
            yield SlotEvidence.RELATED_MARKUP if field.is_shown else SlotEvidence.METADATA, f"{mark} {place}"
    is_unnamed = not parts and not template.is_name(field.label) and marks <= {"title", "name"}
    is_unnamed = is_unnamed and not COLON.search(field.value)  # what follows the colon is a field of its own
    is_prominent = field.is_shown and len(field.value) <= LONGEST_LINE / 2
    is_prominent = is_prominent and (position < OPENING_FIELDS or column.kind == "email")
    if column.unlabelled and is_unnamed and is_prominent and _is_of_kind(template, column.kind, field.value):
        yield SlotEvidence.KIND, f"{place} {label}"


def _is_of_kind(template: Template, kind: str, text: str) -> bool:
    """Whether the text holds a value of the kind. A place must be nearly all of the text."""
    if not (found := found_in(template.ontology, kind, text)):
        return False
    return kind not in ("place", "city", "country") or len(text.replace(found, "").split()) < 3


def _in_sentence(template: Template, column: Column, field: PageField) -> Iterator[tuple[GuessReason, PageField]]:
    """A value of the column's kind right after one of its names, as in "is taught by Ana Lima"."""
    if column.cue is None or not field.is_shown or field.label or field.value != field.text:
        return
    for cue in column.cue.finditer(words(field.text)):
        rest = field.text[cue.end() : cue.end() + LONGEST_LINE].lstrip(" :")
        found = found_in(template.ontology, column.kind, rest)
        if found and 0 <= rest.find(found) <= CUE_REACH:
            label = field.text[cue.start() : cue.end()]
            yield (SlotEvidence.SENTENCE, cue[0]), field._replace(value=found, label=label)


def _as_title(
    template: Template, column: Column, fragment: Fragment, field: PageField, position: int
) -> Iterator[GuessReason]:
    if name_key(field.label) in column.names:
        yield SlotEvidence.HEADING if field.element is None else SlotEvidence.LABEL, f"{field.label} {field.place}"
    elif field.element is None or "@" in field.step or template.is_name(field.label):
        return
    elif field.element.tag == "title":
        yield SlotEvidence.HEADING, "title"
    elif field.value == field.text:
        is_marked = any(template.vocabulary.ending(each, column.names) in column.names for each in field.marks)
        is_set_off = field.element.tag in ("a", "b", "strong") and position < FIRST_FIELDS
        title = "" if fragment.is_record else value_key(fragment.findings.document.title)
        is_titled = 2 * len(key := value_key(field.text)) > len(title) > 0 and key in title
        if (field.level and not field.step) or is_marked or is_set_off or is_titled or not position:
            yield SlotEvidence.HEADING, f"{field.place} {field.level}"
    elif position == 1 and field.text.startswith(field.value):
        yield SlotEvidence.HEADING, "opening"


def _cut(template: Template, column: Column, field: PageField, kept_whole: Sequence[str]) -> PageField:
    """The field cut down to the value of the column's kind in it, unless that kind is among `kept_whole`."""
    if (counted := COUNTED.fullmatch(field.value)) and counted[1] == field.label and len(field.label) > LONGEST_UNIT:
        return field._replace(value=field.value.removesuffix(field.label).strip())
    if column.kind not in FINDERS or column.kind in kept_whole:
        return field
    if column.kind == "person" and len(names_of(template.ontology).split(field.value)) > 1:
        return field
    found = found_in(template.ontology, column.kind, field.value)
    return field._replace(value=found) if found and found in field.value else field


def _entries(fields: list[PageField]) -> list[PageField]:
    """The entries of a list: the items or links inside the first field, its pieces, or else the fields."""
    first = fields[0]
    inside = [] if first.step else first.element.xpath(".//li") or first.element.xpath(".//a")
    if sum(len(text_of(each)) for each in inside) > len(first.value) / 2:
        return [PageField(each, "", text, text, first.label) for each in inside if (text := text_of(each))]
    pieces = list(filter(None, re.split(BETWEEN_ENTRIES, first.value)))
    if len(pieces) > 1 and all(piece.count(" ") < 5 for piece in pieces):
        return [first._replace(value=piece) for piece in pieces]
    if first.label and first.element is not None:
        return [first]
    return [each for each in fields if each.value == each.text]

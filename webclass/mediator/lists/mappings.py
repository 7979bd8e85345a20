"""Field mappings: which of a list's fields holds which attribute. The built-in ones are in ontology/mappings."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from webclass.errors import UserError
from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.lists.files import ListRecord, parse_yaml
from webclass.tabular import column_name, read_text

BUILT_IN = {path.stem: path for path in sorted(Path(str(files("webclass.ontology")), "mappings").glob("*.yaml"))}
FIELD_KEYS = ("name", "year", "zone", "label")
FIELD_LIST_KEYS = ("link", "recognised_by", "per_edition", "several")
TEXT_KEYS = ("hour", "date_format", "default_zone", "blank", "subclass")
TABLE_KEYS = ("fields", "columns", "codes", "years")
KEYS = ("class", "adds", *FIELD_KEYS, *FIELD_LIST_KEYS, *TEXT_KEYS, *TABLE_KEYS)
PATH = re.compile(r"(?:([^.\[]+)(?:\[([^=]+)=([^\]]+)\])?\.(?=\w))?(.+)")


@dataclass(frozen=True)
class MappedField:
    """`timeline[type=paper|full].date` is the `key` date, `within` the items of timeline that fit `selector`."""

    key: str
    attributes: tuple[Attribute, ...]
    in_words: bool = False  # a period or a place, as people write them
    within: str = ""
    selector: tuple[str, ...] = ()  # a key, then the values that it may have
    adds: bool = False  # a record that lacks the key gets it

    @property
    def holds_steps(self) -> bool:
        """Whether each of its cells is one date: a date attribute's, or any step of a schedule."""
        return not self.in_words and self.attributes[0].datatype in (Datatype.DATE, Datatype.RECORD)

    def holders(self, entry: ListRecord) -> list[ListRecord]:
        """The entry's records that have a cell for this field. A key with a list of values has a record for each."""
        records = entry.lists.get(self.within or self.key, [] if self.within else [entry])
        if self.selector:
            key, *wanted = self.selector
            records = [each for each in records if key in each.cells and column_name(each.cells[key].text) in wanted]
        return [
            each
            for each in records
            if self.key in each.cells or (self.adds and each.add and self.key not in each.lists)
        ]


@dataclass(frozen=True, eq=False)
class FieldMapping:
    """A parsed mapping file. The fields are the file's keys."""

    fields: tuple[MappedField, ...]
    columns: Mapping[str, str]
    codes: Mapping[str, str]
    years: Mapping[str, int]
    link: tuple[str, ...]
    recognised_by: tuple[str, ...]
    per_edition: tuple[str, ...]
    several: tuple[str, ...]
    name: str
    year: str
    zone: str
    label: str
    hour: str
    date_format: str
    default_zone: str
    blank: str
    subclass: str
    known_by: tuple[str, ...] = ()  # the keys that make a record an entry, in place of a link

    def recognises(self, record: ListRecord) -> bool:
        has_keys = all(key in record.lists or record.inherited(key) for key in self.recognised_by)
        return has_keys and any(map(record.texts, self.known_by or self.link))

    def link_key(self, record: ListRecord) -> str | None:
        return next((key for key in self.link if record.texts(key)), None)


def mapping_text(given: str) -> str:
    """The text of a mapping that is given by its name or file."""
    if given not in BUILT_IN and not Path(given).is_file():
        raise UserError(f"--mapping takes a file or one of {', '.join(BUILT_IN)}, not {given!r}")
    return read_text(BUILT_IN.get(given, given))


def mappings_for(page_class: PageClass, given: str | None = None, text: str | None = None) -> list[FieldMapping]:
    """The mapping with the `given` name or path, or else the class's built-in ones, the most specific first.

    `text` is the content of a mapping file that was read earlier.
    """
    found = []
    for name in [given] if given else BUILT_IN:
        data = _load(name, text or mapping_text(name))
        if data.get("class", page_class.name).lower() == page_class.name:
            found.append(_mapping(name, data | {"recognised_by": []} if given else data, page_class))
        elif given:
            raise UserError(f"the mapping {given} is for the class {data['class']}, not {page_class.name}")
    return sorted(found, key=lambda mapping: -len(mapping.recognised_by))


def _load(name: str, text: str) -> dict[str, Any]:
    data = next(iter(parse_yaml(name, text, yaml.load_all, yaml.CBaseLoader)[1]), None)
    if not isinstance(data, dict) or not data.get("link"):
        raise UserError(f"{name}: a mapping needs `link: FIELD`, and may have `fields:` with lines `FIELD: ATTRIBUTE`")
    for key, value in data.items():
        if key not in KEYS:
            raise UserError(f"{name}: a mapping has no key {key!r}; the keys are {', '.join(KEYS)}")
        if key in TABLE_KEYS and not isinstance(value, dict):
            raise UserError(f"{name}: {key} takes lines `NAME: VALUE`")
        if key in ("class", *FIELD_KEYS, *TEXT_KEYS) and not isinstance(value, str):
            raise UserError(f"{name}: {key} takes one value")
    if not re.fullmatch(r"(([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?)?", data.get("hour", "")):
        raise UserError(f'{name}: hour must be like "23:59:59"')
    if not all(re.fullmatch(r"[+-]?\d", str(each)) for each in data.get("years", {}).values()):
        raise UserError(f"{name}: years takes lines such as `'%Y': -1`")
    return data


def _mapping(name: str, data: Mapping[str, Any], page_class: PageClass) -> FieldMapping:
    keys: dict[str, Any] = {key: tuple(map(column_name, _texts(data.get(key, [])))) for key in FIELD_LIST_KEYS}
    keys |= {key: column_name(data.get(key, "")) for key in FIELD_KEYS} | {key: data.get(key, "") for key in TEXT_KEYS}
    if keys["subclass"] not in ("", *page_class.subclasses):
        raise UserError(f"{name}: subclass must be one of {', '.join(page_class.subclasses)}")
    own = [each for each in page_class.attributes.values() if each.name not in page_class.list_columns]
    named = {column_name(each.label): each for each in own} | {each.name: each for each in own}
    plain = {key: each for key, each in named.items() if each.datatype != Datatype.RECORD}
    if "fields" in data:
        schedules = {key: each for key, each in named.items() if each.node.all("wc:steps")}
        fields = tuple(_fields(name, data["fields"], plain | schedules, _texts(data.get("adds", []))))
    else:
        fields = tuple(MappedField(key, (each,)) for key, each in plain.items() if key not in keys["link"])
    return FieldMapping(
        fields,
        {column_name(key): column_name(str(value)) for key, value in data.get("columns", {}).items()},
        {column_name(code): str(words) for code, words in data.get("codes", {}).items()},
        {mark: int(shift) for mark, shift in data.get("years", {}).items()},
        **keys,
    )


def _fields(
    name: str, given: Mapping[str, Any], named: Mapping[str, Attribute], adds: list[str]
) -> Iterator[MappedField]:
    for written, value in given.items():
        names, parts = [column_name(each) for each in _texts(value)], PATH.fullmatch(written)
        if not names or not parts or not set(names) <= named.keys():
            known = ", ".join(dict.fromkeys(each.name for each in named.values()))
            raise UserError(f"{name}: {written} cannot hold {value!r}; the attributes are {known}")
        within, key, wanted, own = parts.groups("")
        selector = tuple(map(column_name, [key, *wanted.split("|")])) if key else ()
        attributes = tuple(named[name] for name in names)
        yield MappedField(
            column_name(own), attributes, isinstance(value, list), column_name(within), selector, written in adds
        )


def _texts(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value])]

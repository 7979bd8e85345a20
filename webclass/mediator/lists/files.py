"""Reads a YAML or CSV file as records of cells, and edits it in place. What is not edited stays byte for byte."""

import difflib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path, PurePath
from typing import Any

import yaml
from w3lib.encoding import read_bom
from yaml import MappingNode, ScalarNode, SequenceNode

from webclass.errors import UserError
from webclass.files import replacing
from webclass.mediator.exports.plain import FORMULA
from webclass.tabular import Table, column_name, decode_text, parse_table

YAML_SUFFIXES = (".yml", ".yaml")
TABLE_SUFFIXES = (".csv", ".tsv")
MAX_BYTES = 5_000_000
MAX_DEPTH = 50  # libyaml builds its tree by recursion, in C
LINE = re.compile(r"[^\r\n]*(?:\r+\n|\r|\n|\Z)")  # as `decode_text` counts them
BARE_TEXT = re.compile(r"[^\W\d_][\w ,.()/+'–-]*[\w.)]|https?://[\w./~%?=&+-]+")
COLON = re.compile(r"\s*:")
YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}  # NO is Norway only in quotes

# For a copy of a record, by key: the new text, the copies that are the new items of a list, or None to leave it out.
# New keys that come first here come first in the copy, and the other new ones last.
RecordEdits = Mapping[str, str | list[str] | None]


@dataclass(frozen=True)
class Cell:
    text: str
    line: int
    put: Callable[[str], None] | None  # None where one value stands for several, as with a YAML anchor


@dataclass(eq=False)
class ListRecord:
    """A row, a YAML mapping, or one value of a YAML list, which is then its only cell, under the list's key."""

    line: int
    parent: "ListRecord | None" = None
    cells: dict[str, Cell] = field(default_factory=dict)
    lists: dict[str, list["ListRecord"]] = field(default_factory=dict)
    sequence: int | None = None  # equal for the items of one list
    # Each of these is None where the file cannot be edited so.
    add: Callable[[str, str, bool], None] | None = None  # takes a new key, its text, and whether it goes first
    copy: Callable[[RecordEdits], str] | None = None
    insert: Callable[[str, bool], None] | None = None  # takes a copy, and whether it goes before this record

    def inherited(self, key: str) -> Cell | None:
        return self.cells.get(key) or (self.parent.inherited(key) if self.parent else None)

    def texts(self, key: str) -> list[str]:
        """The value of a key, or the values that it lists."""
        return [each.cells[key].text for each in self.lists.get(key, [self]) if key in each.cells]


class ListFile:
    """A list's text, with the edits made through its records. `patch` and `write` apply them."""

    def __init__(self, name: str, data: bytes) -> None:
        """`name` is a path or an address."""
        if len(data) > MAX_BYTES:
            raise UserError(f"{name} is larger than {MAX_BYTES // 10**6} MB: split it")
        self.name, self.text, self._before = name, decode_text(data, name), data
        self._edits: dict[tuple[int, int, str], str] = {}  # by start, end and key
        self._anchors: set[int] = set()  # the offsets of YAML anchors and aliases

    @classmethod
    def at(cls, path: Path) -> "ListFile":
        with path.open("rb") as file:
            return cls(str(path), file.read(MAX_BYTES + 1))

    def records(self, columns: Collection[str]) -> list[ListRecord]:
        """Every YAML mapping, however deep, or every row below the header that names one of the columns."""
        suffix = PurePath(self.name.partition("?")[0]).suffix.lower()
        if suffix not in (*YAML_SUFFIXES, ".json"):
            table = parse_table(self.text, self.name, lambda names: bool({*names} & {*columns}))
            if table or suffix in TABLE_SUFFIXES:
                return list(self._rows(table)) if table else []
        found: list[ListRecord] = []
        self._anchors, documents = parse_yaml(self.name, self.text, yaml.compose_all)
        for document in documents:
            self._records_in(document, "", None, found, {})
        return found

    def _records_in(
        self, node: Any, key: str, parent: ListRecord | None, found: list[ListRecord], seen: dict[int, list[ListRecord]]
    ) -> list[ListRecord]:
        """The records that a node is or lists. Each mapping joins `found` once, however many aliases it has."""
        if id(node) not in seen:
            seen[id(node)] = []
            if isinstance(node, MappingNode):
                seen[id(node)] = [self._mapping(node, parent, found, seen)]
            for item in node.value if isinstance(node, SequenceNode) else ():
                if isinstance(item, ScalarNode):
                    seen[id(node)].append(self._listed_value(node, item, key, parent))
                    continue
                for record in self._records_in(item, key, parent, found, seen):
                    record.sequence, record.insert = id(node), partial(self._insert_item, node, item)
                    seen[id(node)] += [record] * isinstance(item, MappingNode)
        return seen[id(node)]

    def _mapping(
        self, node: Any, parent: ListRecord | None, found: list[ListRecord], seen: dict[int, list[ListRecord]]
    ) -> ListRecord:
        found.append(record := ListRecord(node.start_mark.line + 1, parent, copy=partial(self._copy_mapping, node)))
        for key, value in node.value:
            name = _key_name(key)
            if isinstance(value, ScalarNode):
                record.cells[name] = self._cell(node, key, value)
            elif key.value == "<<":
                for base in self._records_in(value, name, record, found, seen):
                    record.cells = {each: replace(cell, put=None) for each, cell in base.cells.items()} | record.cells
                    record.lists = base.lists | record.lists
            else:
                record.lists[name] = self._records_in(value, name, record, found, seen)
        if node.value and not node.flow_style and node.start_mark.index not in self._anchors:
            record.add = partial(self._add_scalar, node)
        return record

    def _listed_value(self, sequence: Any, item: Any, key: str, parent: ListRecord | None) -> ListRecord:
        def copy(changes: RecordEdits) -> str:
            return _scalar(str(changes[key]), item.style or "'" * bool(sequence.flow_style), item.value)

        return ListRecord(item.start_mark.line + 1, parent, {key: self._cell(sequence, item, item)}, copy=copy)

    def _cell(self, holder: Any, key: Any, value: Any) -> Cell:
        is_own = value.start_mark.index not in self._anchors and value.style not in ("|", ">")
        put = partial(self._put_scalar, key, value, "'" if holder.flow_style else None) if is_own else None
        return Cell("" if value.tag.endswith(":null") else value.value.strip(), key.start_mark.line + 1, put)

    def _put_scalar(self, key: Any, value: Any, quote: str | None, text: str) -> None:
        scalar = _scalar(text, value.style or quote, value.value)
        if value.value or value.style:
            self._edits[value.start_mark.index, value.end_mark.index, ""] = scalar
        elif key is value:
            self._edits[value.end_mark.index, value.end_mark.index, ""] = f" {scalar}"
        else:
            colon = COLON.match(self.text, key.end_mark.index)
            self._edits[key.end_mark.index, colon.end() if colon else key.end_mark.index, ""] = f": {scalar}"

    def _add_scalar(self, node: Any, key: str, text: str, first: bool) -> None:
        at = node.value[0 if first else -1][0].start_mark
        self._edits[at.index, at.index, key] = f"{key}: {_scalar(text)}\n{' ' * at.column}"

    def _copy_mapping(self, node: Any, changes: RecordEdits) -> str:
        if any(node.start_mark.index <= each < node.end_mark.index for each in self._anchors):
            raise Unwritable("an entry with a YAML anchor is not copied")
        quote, own = "'" * bool(node.flow_style), {_key_name(key) for key, _ in node.value}
        added = {
            name: f"{name}: {_scalar(str(new), quote)}" for name, new in changes.items() if new and name not in own
        }
        pairs = [added.pop(name) for name in takewhile(lambda each: each not in own, changes) if name in added]
        for key, value in node.value:
            start, name = key.start_mark.index, _key_name(key)
            if name not in changes or changes[name] == value.value:
                pairs.append(self.text[start : _end(value)].rstrip())
            elif isinstance(new := changes[name], str):
                style, old = (value.style, value.value) if isinstance(value, ScalarNode) else (None, "")
                pairs.append(f"{self.text[start : key.end_mark.index]}: {_scalar(new, style or quote, old)}")
            elif new and value.flow_style:
                pairs.append(f"{self.text[start : value.start_mark.index]}[{', '.join(new)}]")
            elif new:
                pairs.append(f"{self.text[start : key.end_mark.index]}:" + "".join(_dash(value) + each for each in new))
        pairs += added.values()
        if node.flow_style:
            return "{" + ", ".join(pairs) + "}"
        return f"\n{' ' * node.start_mark.column}".join(pairs)

    def _insert_item(self, sequence: Any, item: Any, copy: str, before: bool) -> None:
        start, end = item.start_mark.index, _end(item)
        joint = ", "
        if not sequence.flow_style:
            end = len(self.text[:end].rstrip())
            end = end + len(self.text[end:].partition("\n")[0])  # past a comment
            is_spaced = self.text.endswith("\n\n", 0, self.text.rfind("\n", 0, start) + 1) or (
                item is not sequence.value[-1] and self.text.startswith("\n\n", end)
            )
            joint = "\n" * is_spaced + _dash(sequence)
        self._insert(start, end, joint, copy, before)

    def _insert(self, start: int, end: int, joint: str, copy: str, before: bool) -> None:
        """Inserts a copy beside the text from `start` to `end`. Of several copies, the latest is farthest from it."""
        at = start if before else end
        earlier = self._edits.get((at, at, ""), "")
        self._edits[at, at, ""] = copy + joint + earlier if before else earlier + joint + copy

    def _rows(self, table: Table) -> Iterator[ListRecord]:
        starts, separator = _line_starts(self.text), table.separator
        one_field = re.compile(rf'(?: *"(?:[^"]|"")*")?[^{re.escape(separator)}\n]*')
        for row in table.rows:
            start = starts[row.line - 1]
            fields, end = [], start - 1
            while end < start or self.text[end : end + 1] == separator:
                fields.append(next(one_field.finditer(self.text, end + 1))[0])
                end += 1 + len(fields[-1])
            put = partial(self._put_field, table, (start, end, ""), fields)
            cells = {name: Cell(text, row.line, partial(put, name)) for name, text in row.cells.items()}
            copy, insert = partial(_changed_row, table, fields), partial(self._insert, start, end, "\n")
            yield ListRecord(row.line, None, cells, sequence=0, copy=copy, insert=insert)

    def _put_field(self, table: Table, row: tuple[int, int, str], fields: list[str], name: str, text: str) -> None:
        _set_field(table, fields, name, text)
        self._edits[row] = table.separator.join(fields)

    def _after(self) -> bytes:
        encoding = read_bom(self._before)[0] or "utf-8"
        raw = self._before.decode(encoding)
        starts = dict(zip(_line_starts(self.text), _line_starts(raw), strict=False))
        line_end = "\r\n" if "\r\n" in raw else "\n" if "\n" in raw else "\r"

        def in_raw(index: int) -> int:
            start = self.text.rfind("\n", 0, index) + 1
            return starts[start] + raw.startswith("\ufeff", starts[start]) + index - start

        parts, done = [], 0
        for (start, end, _), text in sorted(self._edits.items()):
            parts += [raw[done : in_raw(start)], text.replace("\n", line_end)]
            done = in_raw(end)
        return "".join([*parts, raw[done:]]).encode(encoding)

    def patch(self) -> bytes:
        """The edits as a unified diff, for `git apply` or `patch -p1` in the working folder."""
        name = os.fsencode(Path(os.path.relpath(self.name)).as_posix())
        name += b"\t" * (b" " in name)
        old, new = (re.findall(rb"[^\n]*\n|[^\n]+", each) for each in (self._before, self._after()))
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
        return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)

    def write(self) -> None:
        """Saves the edits. Raises UserError if the file has changed since it was read."""
        target = Path(self.name).resolve()
        if target.read_bytes() != self._before:
            raise UserError(f"{self.name} was edited meanwhile and is left as it is; run again")
        with replacing(target) as draft:
            draft.write_bytes(self._after())


class Unwritable(Exception):
    """An entry cannot be added to the file. The message says why."""


def parse_yaml(
    name: str, text: str, parse: Callable[..., Any], loader: Any = yaml.CSafeLoader
) -> tuple[set[int], list]:
    """The offsets of the anchors and aliases, and the documents as `yaml.compose_all` or `yaml.load_all` gives them."""
    anchors, depth = set(), 0
    try:
        event: Any
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise yaml.MarkedYAMLError(problem="it is nested too deeply", problem_mark=event.start_mark)
            if getattr(event, "anchor", None):
                anchors.add(event.start_mark.index)
        return anchors, list(parse(text, loader))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise UserError(f"{name}{where}: not YAML ({problem or str(error).splitlines()[0]})") from None


def _key_name(key: Any) -> str:
    return column_name(key.value) if isinstance(key, ScalarNode) else ""


def _end(node: Any) -> int:
    """Where a node's own text ends. The end mark of a block also takes in the comments below it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return node.end_mark.index
    return _end(node.value[-1] if isinstance(node, SequenceNode) else node.value[-1][1])


def _dash(sequence: Any) -> str:
    """What stands before each item of a block sequence."""
    column = sequence.start_mark.column
    return "\n" + " " * column + "-".ljust(max(sequence.value[0].start_mark.column - column, 2))


def _changed_row(table: Table, fields: list[str], changes: RecordEdits) -> str:
    fields = list(fields)
    for name, text in changes.items():
        _set_field(table, fields, name, str(text or ""))
    return table.separator.join(fields)


def _set_field(table: Table, fields: list[str], name: str, text: str) -> None:
    at = table.columns.index(name)
    fields += [""] * (at + 1 - len(fields))
    old, text = fields[at], FORMULA.sub(r"\1'", text)
    if old.lstrip().startswith('"') or {*text} & {table.separator, '"'}:
        text = '"' + text.replace('"', '""') + '"'
    fields[at] = " " * (len(old) - len(old.lstrip(" "))) + text


def _line_starts(text: str) -> list[int]:
    return list(accumulate(map(len, LINE.findall(text)), initial=0))[:-1]


def _scalar(text: str, style: str | None = None, old: str = "") -> str:
    """The text as a YAML scalar in the old value's quotes.

    It has none if that is safe, or the old value was similar.
    """
    if style == '"':
        return json.dumps(text, ensure_ascii=False)
    alike = re.sub(r"\d+", "0", text) == re.sub(r"\d+", "0", old)
    is_words = BARE_TEXT.fullmatch(text) and text.lower() not in YAML_WORDS
    return text if not style and (alike or is_words) else "'" + text.replace("'", "''") + "'"

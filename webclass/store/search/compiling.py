"""Conditions → SQL over the index."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from webclass.store.search.conditions import (
    AllOf,
    Among,
    AnyOf,
    Condition,
    Contains,
    InAddress,
    Not,
    OfClass,
    OnSite,
    Passed,
    Stamped,
    Steps,
    Within,
    Words,
    all_of,
    any_of,
    conjuncts,
)
from webclass.store.tables.search import entries, full_text, steps, values

Clause = sa.ColumnElement[bool]
FTS_TABLE: sa.ColumnClause[Any] = sa.literal_column(full_text.name)
WEIGHTS = (12.0, 4.0, 1.0)  # of the title, the other values, and the pages' text


@dataclass(frozen=True)
class Compiler:
    dialect: str
    # With few candidates it is cheaper to look each one up than to list all that pass a filter.
    probing: bool = False

    def clause(self, condition: Condition) -> Clause:
        """True of the rows of `entries` that meet the condition."""
        if is_text(condition):
            return entries.c.entry.in_(sa.select(full_text.c.rowid).where(self.matches(condition)).correlate(None))
        match condition:
            case AllOf():
                text, others = split_text(condition)
                return sa.and_(sa.true(), *map(self.clause, [text, *others] if text else others))
            case AnyOf(parts):
                return sa.or_(sa.false(), *map(self.clause, parts))
            case Not(part):
                return sa.not_(self.clause(part))
            case OfClass(name, subclasses):
                is_of_class = entries.c.page_class == name
                return is_of_class & entries.c.subclass.in_(subclasses) if subclasses else is_of_class
            case OnSite(host):
                return entries.c.hosts.contains(f".{host} ", autoescape=True)
            case InAddress(text):
                return entries.c.addresses.contains(text, autoescape=True)
            case Stamped(stamp, low, high):
                return sa.and_(entries.c[stamp] >= low, entries.c[stamp] < high)
            case Steps():
                return self._has_row(step := steps.alias(), is_ahead(condition, step))
            case Passed(fields, minute):
                return self._has_row(step := steps.alias(), step.c.field.in_(fields) & (step.c.closes < minute))
        return self._has_value(condition)

    def _has_value(self, condition: Condition) -> Clause:
        assert isinstance(condition, Within | Among | Contains)
        value = values.alias()
        match condition:
            case Within(_, low, high):
                test = sa.and_(value.c.key >= low, value.c.key < high)
            case Among(_, keys):
                # The "" makes SQLite read a candidate's few values, not seek each of a region's many keys.
                test = (value.c.key.concat("") if self.probing else value.c.key).in_(keys)
            case Contains(_, Words(words, prefix)):
                padded = " " + sa.func.coalesce(value.c.whole, value.c.key, type_=sa.Text) + " "
                test = padded.contains(" " + " ".join(words) + ("" if prefix else " "), autoescape=True)
        return self._has_row(value, value.c.field.in_(condition.fields) & test)

    def _has_row(self, table: sa.FromClause, test: Clause) -> Clause:
        rows = sa.select(table.c.entry).where(test)
        if self.probing:
            return rows.where(table.c.entry == entries.c.entry).correlate(entries).exists()
        return entries.c.entry.in_(rows.correlate(None))

    def matches(self, text: Condition) -> Clause:
        """True of the rows of `full_text` that meet a condition made of words alone."""
        if self.dialect == "sqlite":
            return FTS_TABLE.bool_op("MATCH")(_fts5(text))
        return full_text.c.words.bool_op("@@")(_to_tsquery(text))

    def cost(self, text: Condition) -> sa.ColumnElement[float]:
        """Of a row that `matches`: below zero, and the lower the better."""
        if self.dialect == "sqlite":
            return sa.func.bm25(FTS_TABLE, *WEIGHTS)
        # ts_rank judges a conjunction by the distance of its words, but sums a disjunction by their weights.
        return -sa.func.ts_rank(full_text.c.words, _to_tsquery(any_of(*wanted_words(text))), 1, type_=sa.Float)


def is_ahead(wanted: Steps, step: sa.FromClause = steps) -> Clause:
    """True of the rows of `steps` that meet the condition."""
    tests = [step.c.closes >= wanted.since, step.c.day <= wanted.last_day, ~step.c.cancelled]
    tests += [step.c.field.in_(wanted.fields)] if wanted.fields else []
    return sa.and_(*tests, step.c.due if wanted.due_only else sa.true())


def is_text(condition: Condition) -> bool:
    """Whether the full-text engine can answer it alone. FTS5 can only take away from what it has found."""
    match condition:
        case AnyOf(parts):
            return bool(parts) and all(map(is_text, parts))
        case AllOf(parts):
            return any(map(is_text, parts)) and all(is_text(part) or _is_unwanted_text(part) for part in parts)
    return isinstance(condition, Words)


def _is_unwanted_text(condition: Condition) -> bool:
    return isinstance(condition, Not) and is_text(condition.part)


def split_text(condition: Condition) -> tuple[Condition | None, list[Condition]]:
    """What the full-text engine can answer of a conjunction, and the rest."""
    parts = conjuncts(condition)
    if not any(map(is_text, parts)):
        return None, list(parts)
    text = [part for part in parts if is_text(part) or _is_unwanted_text(part)]
    return all_of(*text), [part for part in parts if part not in text]


def wanted_words(condition: Condition) -> list[Words]:
    if isinstance(condition, AllOf | AnyOf):
        return [words for part in condition.parts for words in wanted_words(part)]
    return [condition] if isinstance(condition, Words) else []


def _fts5(text: Condition) -> str:
    if isinstance(text, Words):  # letters and digits only, so nothing needs escaping
        return "title:" * text.in_title + '"' + " ".join(text.words) + '"' + "*" * text.prefix
    assert isinstance(text, AllOf | AnyOf)
    joiner = " AND " if isinstance(text, AllOf) else " OR "
    wanted = "(" + joiner.join(_fts5(part) for part in text.parts if not isinstance(part, Not)) + ")"
    unwanted = " OR ".join(_fts5(part.part) for part in text.parts if isinstance(part, Not))
    return f"({wanted} NOT ({unwanted}))" if unwanted else wanted


def _to_tsquery(text: Condition) -> sa.ColumnElement[Any]:
    return sa.func.to_tsquery(sa.literal_column("'simple'"), _tsquery(text))


def _tsquery(text: Condition) -> str:
    if isinstance(text, Words):
        marks = "*" * text.prefix + "A" * text.in_title
        return "(" + " <-> ".join(f"'{word}'" for word in text.words) + f":{marks}" * bool(marks) + ")"
    if isinstance(text, Not):
        return "!" + _tsquery(text.part)
    assert isinstance(text, AllOf | AnyOf)
    return "(" + (" & " if isinstance(text, AllOf) else " | ").join(map(_tsquery, text.parts)) + ")"

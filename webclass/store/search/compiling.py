"""Compiles conditions to SQL over the index."""

from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from webclass.store.search.conditions import (
    LINK,
    AllOf,
    Among,
    AnyOf,
    Condition,
    Contains,
    Evidence,
    InAddress,
    NamedBy,
    Naming,
    Not,
    NotBare,
    OfClass,
    OnSite,
    Passed,
    Stamped,
    StepAhead,
    Topic,
    Within,
    Words,
    all_of,
    any_of,
    conjuncts,
    wanted,
)
from webclass.store.tables.search import entries, full_text, steps, values

Clause = sa.ColumnElement[bool]
FTS_TABLE: sa.ColumnClause[Any] = sa.literal_column(full_text.name)
HALF_WEIGHT_AGE = 5.0  # years, after which evidence counts half. What has no date counts as that old.
WEIGHTS = (12.0, 4.0, 1.0)  # of the title, the other values, and the pages' text


@dataclass(frozen=True)
class Compiler:
    dialect: str
    # With few candidates it is cheaper to look each one up than to list all that pass a filter.
    probing: bool = False
    # Each set of related entities is listed once, at the top of a statement: SQLite cannot nest queries deeply.
    lists: dict[Condition, sa.CTE] = field(default_factory=dict)
    topics: dict[Topic, sa.CTE] = field(default_factory=dict)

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
            case NotBare(relations):
                link = values.alias()
                tests = link.c.field.in_([f"{each}.{LINK}" for each in relations]), link.c.key == entries.c.id
                return entries.c.bare.is_not(True) | sa.select(link.c.entry).where(*tests).correlate(entries).exists()
            case Topic():
                return entries.c.id.in_(sa.select(self.evidence(condition).c.id))
            case NamedBy(relation, other):
                link = values.alias()
                is_from_other = link.c.entry.in_(sa.select(self._list(other).c.entry))
                return entries.c.id.in_(
                    sa.select(link.c.key).where(link.c.field == f"{relation}.{LINK}", is_from_other)
                )
            case Naming(relation, other):
                link = values.alias()
                is_to_other = link.c.key.in_(sa.select(self._list(other).c.id))
                return entries.c.entry.in_(
                    sa.select(link.c.entry).where(link.c.field == f"{relation}.{LINK}", is_to_other)
                )
            case StepAhead() | Passed():
                step = steps.alias()
                test = step_test(condition, step)
                return self._has_row(step, unindexed(test) if self.probing else test)
        return self._has_value(condition)

    def evidence(self, topic: Topic) -> sa.CTE:
        """A row for each piece: the `id` that it counts for, its `label`, the `source` entity if any, and `weight`."""
        if topic not in self.topics:
            rows = sa.union_all(*(self._evidence(each, topic.year) for each in topic.evidence))
            self.topics[topic] = rows.cte().prefix_with("MATERIALIZED")
        return self.topics[topic]

    def _evidence(self, evidence: Evidence, year: int) -> sa.Select[*tuple[Any, ...]]:
        source, link = self._list(evidence.source), values.alias()
        label, weight = sa.literal(evidence.label, sa.Text).label("label"), sa.literal(evidence.weight, sa.Float)
        if not evidence.field:
            return sa.select(source.c.id, label, sa.cast(sa.null(), sa.Text).label("source"), weight.label("weight"))
        age = sa.func.coalesce(sa.case((source.c.year > year, 0), else_=year - source.c.year), HALF_WEIGHT_AGE)
        aged = weight * HALF_WEIGHT_AGE / (HALF_WEIGHT_AGE + age) * (source.c.focus if evidence.is_one_of_many else 1)
        rows = sa.select(link.c.key.label("id"), label, source.c.id.label("source"), aged.label("weight"))
        return rows.where(link.c.entry == source.c.entry, link.c.field == f"{evidence.field}.{LINK}")

    def _list(self, condition: Condition) -> sa.CTE:
        """The entries that meet it. If it has words, the few that those find are tested one by one."""
        if condition not in self.lists:
            test = replace(self, probing=split_text(condition)[0] is not None).clause(condition)
            rows = sa.select(entries.c.entry, entries.c.id, entries.c.year, entries.c.focus).where(test)
            self.lists[condition] = rows.cte().prefix_with("MATERIALIZED")
        return self.lists[condition]

    def _has_value(self, condition: Condition) -> Clause:
        assert isinstance(condition, Within | Among | Contains)
        value = values.alias()
        match condition:
            case Within(_, low, high):
                test = sa.and_(value.c.key >= low, value.c.key < high)
            case Among(_, keys):
                # The "" makes SQLite read a candidate's few values, not seek each of a region's many keys.
                test = (value.c.key.concat("") if self.probing else value.c.key).in_(keys)
            case Contains(_, words):
                test = _holds(" " + sa.func.coalesce(value.c.whole, value.c.key, type_=sa.Text) + " ", words)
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
        """The sort key of a row that `matches`: it is below zero, and lower for a better match."""
        if self.dialect == "sqlite":
            return sa.func.bm25(FTS_TABLE, *WEIGHTS)
        # ts_rank judges a conjunction by the distance of its words, but sums a disjunction by their weights.
        return -sa.func.ts_rank(full_text.c.words, _to_tsquery(any_of(*wanted(text, Words))), 1, type_=sa.Float)


def _holds(padded: sa.ColumnElement[str], text: Condition) -> Clause:
    if isinstance(text, Words):
        return padded.contains(" " + " ".join(text.words) + ("" if text.prefix else " "), autoescape=True)
    assert isinstance(text, AllOf | AnyOf)
    return (sa.and_ if isinstance(text, AllOf) else sa.or_)(*(_holds(padded, part) for part in text.parts))


def step_test(asked: StepAhead | Passed, step: sa.FromClause) -> Clause:
    """True of the rows of `steps` that meet the condition."""
    is_of_field = step.c.field.in_(asked.fields) if asked.fields else sa.true()
    if isinstance(asked, Passed):
        return sa.and_(is_of_field, step.c.closes < asked.minute)
    is_due = step.c.due if asked.due_only else sa.true()
    return sa.and_(is_of_field, step.c.closes >= asked.since, step.c.day <= asked.last_day, ~step.c.cancelled, is_due)


def unindexed(test: Clause) -> Clause:
    """Makes SQLite read one entry's few rows, not search all that pass the test for those of the entry."""
    return test.self_group().is_(sa.true())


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


def _fts5(text: Condition) -> str:
    if isinstance(text, Words):  # letters and digits only, so nothing needs escaping
        return "title:" * text.in_title + '"' + " ".join(text.words) + '"' + "*" * text.prefix
    assert isinstance(text, AllOf | AnyOf)
    joiner = " AND " if isinstance(text, AllOf) else " OR "
    found = "(" + joiner.join(_fts5(part) for part in text.parts if not isinstance(part, Not)) + ")"
    unwanted = " OR ".join(_fts5(part.part) for part in text.parts if isinstance(part, Not))
    return f"({found} NOT ({unwanted}))" if unwanted else found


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

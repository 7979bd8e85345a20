"""Questions put to the index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from webclass.store.search.compiling import Compiler, split_text, step_test, unindexed
from webclass.store.search.conditions import (
    LAST,
    STAMPS,
    Condition,
    Not,
    NotBare,
    OfClass,
    StepAhead,
    Topic,
    Words,
    all_of,
    any_of,
    conjuncts,
    wanted,
)
from webclass.store.search.ranking import scores
from webclass.store.tables.search import entries, full_text, spellings, steps, values

Select = sa.Select[*tuple[Any, ...]]
FEW = 4000  # matches that are cheap to look up one by one
MANY = 30_000  # matches that are quick to score
BY_NAME = entries.c.page_class, entries.c.title, entries.c.id
UNSCORED = entries.c.id, entries.c.page_class, sa.literal(0.0)
STREAM = {"yield_per": 1000}


@dataclass(frozen=True)
class Order:
    """By the attribute's fields, or by one of STAMPS."""

    fields: tuple[str, ...]
    descending: bool = False
    minute: str | None = None  # for dates with steps: by the instant of the round that is current at this minute
    all_open: bool = False  # every match has an open round, so the passed ones need not be read


class SearchMatch(NamedTuple):
    id: str
    page_class: str
    score: float


class Extent(NamedTuple):
    total: int
    only_class: str | None  # if all the matches are of one


class Matches:
    """The entities that meet a condition, within one transaction."""

    def __init__(self, connection: sa.Connection, condition: Condition, extent: Extent | None = None) -> None:
        self.connection = connection
        self.condition = condition
        self.text, others = split_text(condition)
        self.others = all_of(*others)
        self.listing = Compiler(connection.dialect.name)
        self.probing = replace(self.listing, probing=True)
        self._extent = extent

    def extent(self) -> Extent:
        if not self._extent:
            ends = sa.func.min(entries.c.page_class), sa.func.max(entries.c.page_class)
            total, first, last = self.connection.execute(self._select(sa.func.count(), *ends)).one()
            self._extent = Extent(total, first if first == last else None)
        return self._extent

    def total(self) -> int:
        return self.extent().total

    def counts(self) -> dict[tuple[str, str], int]:
        """The number of matches by class and subclass."""
        kind = entries.c.page_class, entries.c.subclass
        rows = self.connection.execute(self._select(*kind, sa.func.count()).group_by(*kind))
        return {(name, subclass): count for name, subclass, count in rows}

    def ordered(self, order: Order | None = None, limit: int | None = None, offset: int = 0) -> Iterator[SearchMatch]:
        """The matches, best first or in the given order, in which those that lack its value come last."""
        return self._page(self._parts(order), limit, offset)

    def _parts(self, order: Order | None) -> Iterator[Select]:
        """Statements whose rows, one after the other, are all the matches in order."""
        if not order:
            yield from self._by_rank()
        elif order.fields[0] in STAMPS or len(order.fields) > 1 or self.total() <= FEW:  # an index orders one field
            yield self._select(*UNSCORED).order_by(_sort_key(order), *BY_NAME)
        else:
            table, key, test = _sorted_rows(order)
            yield self._beside(table, *UNSCORED).where(test).order_by(key.desc() if order.descending else key, *BY_NAME)
            has_key = entries.c.entry.in_(sa.select(table.c.entry).where(test))
            yield self._select(*UNSCORED).where(~has_key).order_by(*BY_NAME)

    def _by_rank(self) -> Iterator[Select]:
        if topics := wanted(self.condition, Topic):
            scored = scores(self.listing, topics)
            score = sa.func.coalesce(scored.c.score, 0.0)
            statement = self._select(entries.c.id, entries.c.page_class, score)
            yield statement.outerjoin(scored, scored.c.id == entries.c.id).order_by(score.desc(), *BY_NAME)
        elif not (words := wanted(self.condition, Words)):
            yield self._select(*UNSCORED).order_by(*BY_NAME)
        elif not self.text or self.total() <= MANY:
            cost, statement = self._ranked()
            yield statement.add_columns(entries.c.id, entries.c.page_class, -cost).order_by(cost, *BY_NAME)
        else:
            # Words that so many share tell little apart, except in a name, and scoring every match is slow.
            in_title = any_of(*(replace(each, in_title=True) for each in words))
            named, others = self._narrowed(in_title), self._narrowed(Not(in_title))
            yield from named._by_rank() if named.total() <= MANY else [named._latest_first()]
            yield others._latest_first()

    def _latest_first(self) -> Select:
        return self._select(*UNSCORED).order_by(full_text.c.rowid.desc())

    def _narrowed(self, condition: Condition) -> "Matches":
        return Matches(self.connection, all_of(self.condition, condition))

    def _page(self, parts: Iterable[Select], limit: int | None, offset: int) -> Iterator[SearchMatch]:
        for part in parts:
            given = 0
            with self.connection.execute(part.limit(limit).offset(offset), execution_options=STREAM) as rows:
                for row in rows:
                    given += 1
                    yield SearchMatch(*row)
            if given == limit:
                return
            limit = limit and limit - given
            if offset:
                size = sa.select(sa.func.count()).select_from(part.order_by(None).subquery())
                offset = 0 if given else offset - self.connection.execute(size).scalar_one()

    def commonest(self, field: str, limit: int) -> list[tuple[str, str, int]]:
        """A field's values, each as it is shown, with its key and the number of matches that have it."""
        count = sa.func.count().label("count")
        keys = sa.select(values.c.key, count).where(values.c.field == field)
        # Entities that are bare have no values.
        narrowing = [each for each in conjuncts(self.condition) if not isinstance(each, NotBare)]
        if narrowing not in ([], [OfClass(field.partition(".")[0])]):
            entry = values.c.entry if self.total() <= FEW else values.c.entry + 0  # "+ 0" keeps SQLite on the field
            keys = keys.where(entry.in_(self._select(entries.c.entry)))
        top = keys.group_by(values.c.key).order_by(count.desc(), values.c.key).limit(limit).subquery()
        shown = sa.select(values.c.shown).where(values.c.field == field, values.c.key == top.c.key).limit(1)
        statement = sa.select(sa.func.coalesce(shown.scalar_subquery(), top.c.key), *top.c)
        rows = self.connection.execute(statement.order_by(top.c["count"].desc(), top.c.key))
        return [(value, key, number) for value, key, number in rows]

    def next_steps(self, asked: StepAhead, limit: int) -> Sequence[str]:
        """For each of the first steps to close, the id of its entity."""
        statement = self._beside(steps, entries.c.id).where(step_test(asked, steps))
        return self.connection.scalars(statement.order_by(steps.c.closes, entries.c.id).limit(limit)).all()

    def _select(self, *columns: Any) -> Select:
        if not self.text:
            return sa.select(*columns).select_from(entries).where(self.listing.clause(self.others))
        # "+ 0" stops SQLite from running the full-text query once for each entry.
        found = full_text.join(entries, entries.c.entry == full_text.c.rowid + 0)
        tests = self.listing.matches(self.text), self.probing.clause(self.others)
        return sa.select(*columns).select_from(found).where(*tests)

    def _ranked(self) -> tuple[sa.ColumnElement[float], Select]:
        if self.text:
            return self.listing.cost(self.text), self._select()
        words = any_of(*wanted(self.condition, Words))
        costs = sa.select(full_text.c.rowid, self.listing.cost(words).label("cost")).where(self.listing.matches(words))
        found = costs.cte().prefix_with("MATERIALIZED")
        statement = self._select().outerjoin(found, found.c.rowid == entries.c.entry)
        return sa.func.coalesce(found.c.cost, 0.0), statement

    def _beside(self, table: sa.Table, *columns: Any) -> Select:
        """Driven by the index of values or of steps, so that the first rows in its order come at once."""
        statement = sa.select(*columns).select_from(table.join(entries, entries.c.entry == table.c.entry + 0))
        if self.total() <= FEW:
            return statement.where(table.c.entry.in_(self._select(entries.c.entry).correlate(None)))
        return statement.where(self.probing.clause(self.condition))


def _sorted_rows(order: Order) -> tuple[sa.Table, sa.ColumnElement[Any], sa.ColumnElement[bool]]:
    """The table that holds the order's keys, their column, and the test that picks one row for each entity."""
    if not order.minute:
        return values, values.c.key, values.c.field.in_(order.fields)
    is_next = (steps.c.next_after < order.minute) & (steps.c.closes >= order.minute)
    is_current = is_next if order.all_open else is_next | (steps.c.last_after < order.minute)
    return steps, steps.c.closes, steps.c.field.in_(order.fields) & is_current


def _sort_key(order: Order) -> sa.ColumnElement[Any]:
    key: sa.ColumnElement[Any]
    if order.fields[0] in STAMPS:
        key = entries.c[order.fields[0]]
    else:
        table, column, test = _sorted_rows(order)
        key = sa.select(column).where(table.c.entry == entries.c.entry, unindexed(test)).limit(1).scalar_subquery()
    return (key.desc() if order.descending else key.asc()).nulls_last()


def occurs(connection: sa.Connection, words: Words) -> bool:
    found = sa.select(full_text.c.rowid).where(Compiler(connection.dialect.name).matches(words))
    return connection.scalar(sa.select(found.exists())) or False


def spelled_from(connection: sa.Connection, start: str, lengths: range) -> Sequence[str]:
    """The words of names and values that begin so."""
    word = spellings.c.word
    tests = word >= start, word < start + LAST, sa.func.length(word).between(lengths[0], lengths[-1])
    return connection.scalars(sa.select(word).where(*tests).order_by(word)).all()


def last_change(connection: sa.Connection) -> str:
    return connection.scalar(sa.select(sa.func.max(entries.c.changed_at))) or "1970-01-01T00:00:00Z"

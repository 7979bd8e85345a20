"""The evidence that ties entities to a topic: summed, it ranks them, and listed, it says why each was found."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from webclass.store.search.compiling import Compiler
from webclass.store.search.conditions import Topic

PRECISION = 1000.0  # weights are added as whole thousandths, so that equal evidence ties in any order


class Reason(NamedTuple):
    id: str
    label: str
    source: str | None  # the id of the related entity, unless the evidence is the entity's own


def scores(compiler: Compiler, topics: Sequence[Topic]) -> sa.Subquery:
    """A subquery of each entity's `id` and its `score` for the topics."""
    rows = _evidence(compiler, topics)
    score = sa.cast(sa.func.sum(sa.func.round(rows.c.weight * PRECISION)) / PRECISION, sa.Float)
    return sa.select(rows.c.id, score.label("score")).group_by(rows.c.id).subquery()


def reasons(connection: sa.Connection, topics: Sequence[Topic], ids: Sequence[str]) -> list[Reason]:
    """Why the entities with these ids match the topics, the strongest reason first."""
    rows = _evidence(Compiler(connection.dialect.name), topics)
    reason = rows.c.id, rows.c.label, rows.c.source
    statement = sa.select(*reason).where(rows.c.id.in_(ids), rows.c.label != "").group_by(*reason)
    return [Reason(*row) for row in connection.execute(statement.order_by(sa.func.sum(rows.c.weight).desc(), *reason))]


def _evidence(compiler: Compiler, topics: Sequence[Topic]) -> sa.Subquery:
    return sa.union_all(*(sa.select(compiler.evidence(topic)) for topic in topics)).subquery()

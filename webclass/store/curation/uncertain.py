"""Cells whose value may be wrong: the pages disagree on it, or it was read with little confidence."""

import sqlalchemy as sa

from webclass.store.tables.entities import disputes, entities, evidence

SURE = 0.8


def uncertain_dates(connection: sa.Connection, class_name: str, attribute: str, since: str, limit: int) -> list[str]:
    """The ids of the entities with such a date on or after the day `since`, the soonest first."""
    unsure = sa.select(evidence.c.entity_id, evidence.c.value).where(
        evidence.c.attribute == attribute, evidence.c.confidence < SURE, evidence.c.value >= since
    )
    rivals = sa.select(disputes.c.entity_id, disputes.c.value).where(
        disputes.c.attribute == attribute, disputes.c.value >= since
    )
    days = unsure.union_all(rivals).subquery()
    query = sa.select(entities.c.id).join(days, days.c.entity_id == entities.c.id)
    query = query.where(entities.c.page_class == class_name).group_by(entities.c.id)
    return list(connection.scalars(query.order_by(sa.func.min(days.c.value), entities.c.id).limit(limit)))

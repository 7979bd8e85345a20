"""The link scorer, kept in the database. Workers store only changes, so what they learn adds up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from webclass.classify.verdict import Verdict
from webclass.hints.hint import Hint
from webclass.hints.scoring import READ_KINDS, HitCounts, LinkScorer, is_right
from webclass.store.database.statements import upsert
from webclass.store.tables.frontier import link_weights, rules

RELOAD_EVERY = 10_000  # judged hints; a reload brings in what the other workers learned


def rule_records(connection: sa.Connection) -> Sequence[Any]:
    """Each `sender`, `page_class` and `rule`, with how many hints were `judged` and `right`. The busiest come first."""
    query = sa.select(*rules.primary_key, rules.c.judged, rules.c.hits.label("right"))
    return connection.execute(query.order_by(rules.c.judged.desc(), *rules.primary_key)).all()


class Ranking:
    def __init__(self) -> None:
        self._scorer = LinkScorer()
        self._judged = self._reload_at = self._rescored_at = 0
        self._counts: dict[tuple[str, str, str], HitCounts] = defaultdict(HitCounts)
        self._changes: dict[tuple[str, int], float] = defaultdict(float)

    def priority(self, hint: Hint) -> float:
        return self._scorer.priority(hint)

    def stale(self) -> bool:
        """Whether enough was learned since the last yes to score the waiting URLs again."""
        if self._judged - self._rescored_at < max(4, self._judged // 12):
            return False
        self._rescored_at = self._judged
        return True

    def learn(self, connection: sa.Connection, judged: Iterable[tuple[Hint, str, Verdict]]) -> None:
        """Learn from hints, each with its sender's class and the verdict on the page that it led to. Only reads."""
        if self._judged >= self._reload_at:
            self._load(connection)
        for hint, sender, verdict in judged:
            if verdict.kind in READ_KINDS:
                self._judged += 1
                count = self._counts[sender or "", hint.page_class, hint.rule]
                count.judged += 1
                count.right += is_right(hint, verdict)
                for slot, change in self._scorer.learn(hint, verdict).items():
                    self._changes[hint.page_class, slot] += change

    def save(self, connection: sa.Connection) -> None:
        """Adds what it has learned since the last time. If that is not committed, only the order of links suffers."""
        counts, changes = self._counts, self._changes
        records = [
            {"sender": sender, "page_class": name, "rule": rule, "judged": count.judged, "hits": count.right}
            for (sender, name, rule), count in counts.items()
        ]
        upsert(connection, rules, records, add=("judged", "hits"))
        weights = [{"page_class": name, "slot": slot, "weight": change} for (name, slot), change in changes.items()]
        upsert(connection, link_weights, weights, add=("weight",))
        counts.clear()
        changes.clear()

    def _load(self, connection: sa.Connection) -> None:
        self._scorer = scorer = LinkScorer()
        for stored in rule_records(connection):
            record = scorer.records[stored.page_class, stored.rule]
            record.judged += stored.judged
            record.right += stored.right
        for name, slot, weight in connection.execute(sa.select(link_weights)):
            scorer.weights[name][slot] = weight
        self._reload_at = self._judged + RELOAD_EVERY

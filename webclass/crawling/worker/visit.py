"""The item that passes through the pipelines."""

from dataclasses import dataclass

from webclass.analysis import Analysis
from webclass.store.frontier.visits import Outcome

STAGES = ("read", "locate", "find", "categorise", "classify", "extract", "hint")


@dataclass(eq=False, repr=False)
class Visit:
    """One page on its way through the pipelines. `page` is None if there is nothing to analyse, as for a redirect."""

    outcome: Outcome
    page: Analysis | None = None
    analysed: bool = False  # whether a subprocess has run all the stages already

    def __repr__(self) -> str:
        return f"<Visit {self.outcome.lease.url}>"

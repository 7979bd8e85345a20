"""The item that passes through the pipelines."""

from dataclasses import dataclass

from webclass.analysis import Analysis
from webclass.store.frontier.visits import Outcome

STAGES = ("read", "locate", "find", "categorise", "classify", "extract", "hint")


@dataclass(eq=False, repr=False)
class Visit:
    """`page` is there while the stages have something to do: not for a redirect or a failure, say."""

    outcome: Outcome
    page: Analysis | None = None
    analysed: bool = False  # whether a subprocess has run all the stages already

    def __repr__(self) -> str:
        return f"<Visit {self.outcome.lease.url}>"

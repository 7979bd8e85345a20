"""A link handed to a class's spider."""

from dataclasses import dataclass

# Engines are asked only when nothing above this waits, and their results are queued at it.
SEARCH_PRIORITY = 0.3
AS_GOOD_AS_A_RESULT = SEARCH_PRIORITY - 0.001  # in the queue, where depth costs a little
SEED_RULE = "seed"


@dataclass(slots=True)
class Hint:
    url: str  # as linked
    page_class: str
    rule: str  # such as "cfp.committee", "auxiliary", "parent" or "tunnel"
    priority: float  # from 0 to 1, before the rule's record and repeats are counted in
    detour: int = 0  # how many fruitless pages in a row led here
    features: tuple[str, ...] = ()  # for the link scorer

"""Derives a crawl's link filter, seeds, depth and query from a context."""

from collections.abc import Callable
from dataclasses import dataclass

from webclass.knowledge import Ontology
from webclass.mediator.contexts.addresses import link_filter
from webclass.mediator.contexts.steps import errors_at, read_context
from webclass.mediator.query import parse


@dataclass(frozen=True)
class CrawlContext:
    admits: Callable[[str], bool] | None = None  # a link
    seeds: tuple[str, ...] = ()  # the pages of `near` and `linked-from`
    depth: int = 0  # their hops; 0 for no limit
    query: str = ""  # the words of the first search


def crawl_context(path: str | None, ontology: Ontology) -> CrawlContext:
    """What the context in a file asks of a crawl. With no path, it asks nothing."""
    if not path:
        return CrawlContext()
    steps = read_context(path)
    kept = [step for step in steps if step.verb == "keep"]
    starts = [step for step in kept if step.test in ("near", "linked-from")]
    seeds = tuple(url.rstrip("*") for step in starts for url in step.arguments)
    depth, query = max((int(step.options.get("hops", 1)) or 1 for step in starts), default=0), ""
    if search := next((step for step in kept if step.test == "search"), None):
        with errors_at(search.file, search.line):
            query = parse(search.arguments[0], ontology).words
    return CrawlContext(link_filter(steps, ontology), seeds, depth, query)

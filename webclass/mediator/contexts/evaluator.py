"""Evaluates a context's steps on entities: which pass, how they score, and how they group."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from webclass.errors import UserError
from webclass.mediator.api import Mediator
from webclass.mediator.contexts.addresses import ADDRESS_TESTS, address_test, has_any, part_of
from webclass.mediator.contexts.steps import ContextStep
from webclass.reading import Region, try_read
from webclass.resolve.display import titles_of, worded
from webclass.store import Connection
from webclass.store.curation.contexts import ContextRow, heads, load_run
from webclass.store.entities.entities import current_id, load_entities
from webclass.store.pages.pages import final_url, stored_page
from webclass.store.search.index import own_pages, own_texts

if TYPE_CHECKING:
    from webclass.mediator.contexts.links import LinkGraph

BACKGROUND = 1000  # entities that show `like` what is usual
OTHER = "other"


class StepEvaluator:
    def __init__(
        self, mediator: Mediator, connection: Connection, steps: Sequence[ContextStep], today: date | None
    ) -> None:
        self._mediator, self._connection, self._steps, self._today = mediator, connection, steps, today
        self.heads = {head.id: head for head in heads(connection, mediator.ontology.classes)}

    def search(self, step: ContextStep) -> dict[str, float]:
        """The relevance of each match of a `search` step by id, best first. Spelling is not corrected."""
        found = self._mediator.search(step.arguments[0], today=self._today, mend_spelling=False)
        return {match.id: match.score for match in found.within(self._connection).ordered(found.query.order)}

    def passing(self, step: ContextStep, rows: Sequence[ContextRow]) -> set[str]:
        """The ids that pass the step's test. They may include ids that are not among the rows."""
        ids = [row.id for row in rows]
        if step.test in ADDRESS_TESTS:
            test = address_test(step, self._mediator.ontology)
            return {each for each in ids if (url := self.heads[each].url) and test(url)}
        match step.test:
            case "search":
                return set(self.search(step))
            case "label":
                return {row.id for row in rows if has_any(row.group, step.arguments)}
            case "run":
                earlier = (row.id for run in step.arguments for row in load_run(self._connection, run).stages[-1].rows)
                return {each if each in self.heads else current_id(self._connection, each) or "" for each in earlier}
            case "like":
                from webclass.mediator.contexts.texts import least_likeness

                least = step.options["least"] or least_likeness(len(step.arguments))
                return {each for each, score in self.measures(step, ids).items() if score >= least}
        reached = self._links.reached(step.test, step.arguments, int(step.options.get("hops", 1)))
        return {each for each, nodes in self._nodes(ids).items() if nodes & reached}

    def measures(self, step: ContextStep, ids: Sequence[str]) -> dict[str, float]:
        """The score of each entity under a `rank` or `like` step, from 0 to 1, by id."""
        if step.test == "search":
            scores = self.search(step)
            best = max(scores.values(), default=0)
            return {each: score / best if best else 1.0 for each, score in scores.items()}
        if step.test == "like":
            return self._likeness(step, ids)
        own = self._nodes(ids)
        if step.test == "pagerank":
            scores = self._links.pagerank
        else:
            scores = self._links.hits(set().union(*own.values()))[step.test == "authorities"]
        return {each: max((scores.get(node, 0) for node in nodes), default=0) for each, nodes in own.items()}

    def groups(self, step: ContextStep, ids: Sequence[str]) -> dict[str, str]:
        """The label of each entity's group under a `group` step, by id."""
        if step.test in ADDRESS_TESTS:
            return {each: part_of(step.test, self.heads[each].url or "") or OTHER for each in ids}
        from webclass.mediator.contexts.texts import clusters, have_words, labels

        ids = sorted(ids)
        if not have_words(texts := self._texts(ids)):
            return dict.fromkeys(ids, OTHER)
        if step.test == "clusters":
            numbers = clusters(texts, int(step.options["count"]))
        else:
            own = self._nodes(ids)
            found = self._links.communities(set().union(*own.values()))
            numbers = [min((found[node] for node in own[each]), default=-1) for each in ids]
            sizes = Counter(numbers)
            numbers = [number if sizes[number] > 1 else -1 for number in numbers]
        named = labels(texts, numbers, self._mediator.ontology) | {-1: OTHER}
        return {each: named[number] or OTHER for each, number in zip(ids, numbers, strict=True)}

    def _likeness(self, step: ContextStep, ids: Sequence[str]) -> dict[str, float]:
        from webclass.mediator.contexts.texts import likeness

        like, unlike = (list(map(self._example, urls)) for urls in (step.arguments, step.unlike))
        # Ids are hashes, so the first are a fair sample; it is of the whole database so that other steps have no say.
        background = self._texts([each for each, head in self.heads.items() if head.url][:BACKGROUND])
        if not ids or not (background or unlike):
            return {}
        return dict(zip(ids, likeness(self._texts(ids), like, unlike, background), strict=True))

    def _example(self, url: str) -> str:
        from webclass.mediator.contexts.texts import have_words

        if not (page := stored_page(self._connection, final_url(self._connection, url))):
            raise UserError(f"no stored page is at {url}; crawl it first")
        blocks = document.blocks if (document := try_read(page)) else []
        text = "\n".join(block.text for block in blocks if block.region is Region.MAIN)
        if not have_words([text]):
            raise UserError(f"{url} has no text to compare")
        return text

    @cached_property
    def _links(self) -> "LinkGraph":
        from webclass.mediator.contexts.links import LinkGraph

        named = [url for step in self._steps if step.test in ("links-to", "near") for url in step.arguments]
        return LinkGraph(self._connection, named)

    def _entities(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        return load_entities(self._connection, self._mediator.ontology, ids)

    def _nodes(self, ids: Sequence[str]) -> dict[str, set[str]]:
        return {entity["id"]: self._links.nodes(own_pages(entity)) for entity in self._entities(ids)}

    def _texts(self, ids: Sequence[str]) -> list[str]:
        named = [(self.heads[entity["id"]].page_class, entity) for entity in self._entities(ids)]
        titles = (worded(titles_of(self._mediator.ontology.classes[name], entity)) for name, entity in named)
        return [f"{title}\n{text}" for title, text in zip(titles, own_texts(self._connection, named), strict=True)]

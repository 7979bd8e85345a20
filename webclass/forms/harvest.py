"""Harvests one search form for one class.

A few probe queries show whether the form's results are of the class. If so, more queries follow until they bring
nothing new. Submissions are queued as hints, so robots.txt, delays and budgets apply to them.
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from webclass.classify.verdict import Kind
from webclass.fetch.posts import split_post
from webclass.forms.harvest_state import BLANK, FormQuery, HarvestState
from webclass.forms.model import Form
from webclass.forms.result_pages import ResultPage, count_words, read_result_page
from webclass.hints.hint import Hint
from webclass.knowledge import Ontology
from webclass.store import Connection, Database
from webclass.store.frontier.forms import Answered, StoredHarvest, Submission
from webclass.store.pages.pages import stored_page
from webclass.urls import address

NONSENSE = "zqxvjkwpf"
SUBMISSION_PRIORITY, RESULT_PRIORITY = 0.7, 0.8
SAMPLE = 5  # results fetched to judge a form
MAX_DRY_PAGES = 3
TITLE_WEIGHT = 5  # the words of titles are surely indexed, and those around them perhaps not
MAX_IN_FLIGHT = 3
LIFETIME = 7 * 86400.0


class HarvestStage(StrEnum):
    PROBING = "probing"
    HARVESTING = "harvesting"
    HARVESTED = "harvested"
    UNRELATED = "unrelated"
    DISALLOWED = "disallowed"


USEFUL = (HarvestStage.HARVESTING, HarvestStage.HARVESTED)


@dataclass(frozen=True)
class HarvestTask:
    """A form to harvest for a class, with the words and values to submit and the limits on requests."""

    form: Form
    page_url: str
    page_class: str
    box: str | None
    values: Mapping[str, Sequence[str]]  # from the table, by field
    probe_words: Sequence[Sequence[str]]  # by where they come from
    topic: str
    probes: int
    budget: int
    is_seed: bool = False  # the user gave it as the way to the class's records, so whatever it lists is taken


def submission_hint(url: str, page_class: str) -> Hint:
    return Hint(url, page_class, "form", SUBMISSION_PRIORITY)


def result_hint(url: str, page_class: str) -> Hint:
    return Hint(url, page_class, "form result", RESULT_PRIORITY)


class Harvest:
    """Loads the stored state of one harvest, so that `advance` can take a step. Only `save` writes."""

    def __init__(self, snapshot: Connection, task: HarvestTask, ontology: Ontology) -> None:
        self._snapshot, self._task, self._ontology = snapshot, task, ontology
        self._stored = StoredHarvest(snapshot, (task.form.id, task.page_class))
        self._hints: list[Hint] = []
        self._open = 0
        row = self._stored.row
        if row and time.time() < row.started_at + LIFETIME:
            self.stage, self._requests, self._started_at = HarvestStage(row.stage), row.requests, row.started_at
            self._state = HarvestState(**row.memory)
        else:
            self.stage, self._requests, self._started_at = HarvestStage.PROBING, 0, time.time()
            self._state = HarvestState()
            self._stored.close_all()
            self._submit(Submission(task.form.submission({task.box or task.form.inputs[0].name: NONSENSE}), None))

    def advance(self) -> list[Hint]:
        """Reads the responses that have arrived, and returns the requests to queue."""
        answered = self._stored.answered()
        self._open = self._stored.unread - len(answered)
        answered = [each for each in answered if self._is_final(each)]
        if self.stage is HarvestStage.PROBING:
            self._probe(answered)
        if self.stage in USEFUL:
            for each in answered:
                self._gather(each)
            self._ask_more()
        else:
            self._drop_if_rejected()
        return self._hints

    def save(self, database: Database) -> bool:
        """Stores the step. Returns False if another worker took one meanwhile, and this one's requests are void."""
        state = {"stage": self.stage.value, "requests": self._requests, "started_at": self._started_at}
        return self._stored.save(database, memory=asdict(self._state), **state)

    def _is_final(self, answer: Answered) -> bool:
        """Whether a response is no redirect. A redirect's target is submitted, and counted so that a loop ends."""
        asked, target = answer.submission, answer.location
        if not target or asked.dry >= MAX_DRY_PAGES or split_post(target):
            return True
        self._stored.close(answer.submission)
        self._submit(replace(asked, url=target, dry=asked.dry + 1))
        return False

    def _probe(self, answered: list[Answered]) -> None:
        for answer in answered:
            if answer.forbidden:
                self.stage = HarvestStage.DISALLOWED
                return
            if answer.submission.field is None:
                self._learn_template(answer)
            elif not answer.submission.held:
                self._sample(answer)
        answered[:] = [each for each in answered if each.submission.held]
        sample = self._stored.result_pages(2 * SAMPLE)
        kinds = (Kind.CONTENT, Kind.AUXILIARY)
        right = sum(bool(page) and page.kind in kinds and page.page_class == self._task.page_class for page in sample)
        if right >= 2 or (self._task.is_seed and any(self._read(each).records for each in answered)):
            self.stage = HarvestStage.HARVESTING
        elif not self._open and all(sample):
            task = self._task
            probes = self._state.probes(task.form, task.box, task.values, *task.probe_words)
            if len(sample) >= 2 * SAMPLE or self._requests > task.probes or not self._ask(probes):
                self.stage = HarvestStage.HARVESTING if right and 2 * right >= len(sample) else HarvestStage.UNRELATED

    def _learn_template(self, answer: Answered) -> None:
        """Notes the links and words of the response to a nonsense query, which are no results."""
        self._stored.close(answer.submission)
        form, state = self._task.form, self._state
        nothing = read_result_page(answer.raw, form, self._ontology)
        home = read_result_page(stored_page(self._snapshot, self._task.page_url), form, self._ontology)
        # A form of lists alone may ignore a value that it does not know, and show results all the same.
        if self._task.box or nothing.says_no_results:
            state.furniture = [address(link.url) for link in nothing.results]
            state.stock_words = list(nothing.words)
        state.always_denies = home.says_no_results

    def _sample(self, answer: Answered) -> None:
        """Queues a few of a probe's results, and holds the rest back until the form has proved useful."""
        page = self._read(answer)
        if (results := page.results) or page.records:
            answer.submission.held = True
            self._stored.submit(answer.submission)
            self._send(link.url for link in results[:: max(len(results) // SAMPLE, 1)][:SAMPLE])
        else:
            self._stored.close(answer.submission)

    def _gather(self, answer: Answered) -> None:
        self._stored.close(answer.submission)
        self._stored.revisit_by(answer.submission.url, self._started_at + LIFETIME)
        asked, page = answer.submission, self._read(answer)
        fresh = self._send(link.url for link in page.results) + asked.held
        fresh = fresh or self._state.count_new(page.records)
        if fresh:
            self._state.learn_words(page.words + count_words(link.text for link in page.results * TITLE_WEIGHT))
        onward = Submission(
            page.next_url or "", asked.field, asked.page + 1, 0 if fresh else asked.dry + 1, asked.fresh + fresh
        )
        if (
            (page.results or page.records)
            and onward.url
            and onward.dry < MAX_DRY_PAGES
            and self._requests < self._task.budget
        ):
            self._submit(onward)
        else:
            self._state.note_query(asked.field or BLANK, onward.fresh, onward.page)

    def _ask_more(self) -> None:
        task = self._task
        while self._open < MAX_IN_FLIGHT and self._requests < task.budget:
            topical = iter([(task.box, task.topic)]) if task.box and task.topic else None
            if not self._ask(topical or self._state.queries(task.form, task.box, task.values)):
                break
        self.stage = HarvestStage.HARVESTING if self._open else HarvestStage.HARVESTED

    def _drop_if_rejected(self) -> None:
        if self.stage is not HarvestStage.PROBING:
            self._state = HarvestState()
            self._stored.close_all()

    def _read(self, answer: Answered) -> ResultPage:
        state, task = self._state, self._task
        page = read_result_page(
            answer.raw, task.form, self._ontology, set(state.furniture), answer.submission.page, task.is_seed
        )
        return page if state.has_real_results(page) else ResultPage()

    def _ask(self, queries: Iterator[FormQuery]) -> bool:
        query = self._state.take(queries)
        if query:
            self._submit(Submission(self._task.form.submission(dict([query])), query[0]))
        return bool(query)

    def _submit(self, submission: Submission) -> None:
        self._stored.submit(submission)
        self._hints.append(submission_hint(submission.url, self._task.page_class))
        self._requests += 1
        self._open += 1

    def _send(self, urls: Iterable[str]) -> int:
        fresh = self._stored.add_results(urls)
        self._hints += [result_hint(url, self._task.page_class) for url in fresh]
        return len(fresh)

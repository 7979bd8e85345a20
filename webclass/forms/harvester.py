"""Chooses the forms that a class tries during one crawl, and advances their harvests."""

import re
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from webclass.fetch.posts import AllowedPosts
from webclass.fetch.setting_reader import SettingReader
from webclass.forms.harvest import LIFETIME, USEFUL, Harvest, HarvestStage, HarvestTask, result_hint, submission_hint
from webclass.forms.harvest_state import commonest_words
from webclass.forms.mapping import field_mapping, form_of, main_box, matcher_for, table_values, why_not_submitted
from webclass.forms.model import Form
from webclass.forms.result_pages import main_words, readable
from webclass.hints.hint import Hint
from webclass.knowledge import PageClass
from webclass.seeds.queries import class_queries
from webclass.sites.groups import is_open
from webclass.sites.seed_lists import links_to_lists, seed_listing
from webclass.store import Database
from webclass.store.curation.groups import seeds_of
from webclass.store.frontier import forms
from webclass.store.pages.pages import stored_page
from webclass.values.findings import Findings
from webclass.values.names import word_list

FORM_BUDGET = 500  # requests a week, for one form and class
NEW_FORMS = 10  # for one class in one crawl
PROBES, PROBES_IF_PROMISING = 4, 16
CLOCK_SKEW = 60.0  # another worker's commit may carry an earlier time than the last one seen


@dataclass(frozen=True)
class FormCandidate:
    form: Form
    page_url: str
    promising: bool  # it is on a seed, or asks for the class's attributes


class Harvester:
    """Runs the harvests of one class. Its methods block on the database."""

    def __init__(self, database: Database, page_class: PageClass, topic: str, options: SettingReader) -> None:
        self._database, self._ontology, self._page_class, self._topic = database, database.ontology, page_class, topic
        self._posts = AllowedPosts(options.items("WEBCLASS_POST_FORMS"))
        self._budget = int(options.number("WEBCLASS_FORM_BUDGET", FORM_BUDGET))
        self._allowance = int(options.number("WEBCLASS_NEW_FORMS", NEW_FORMS))
        self._met: set[str] = set()
        self._since = 0.0
        self._untried: list[FormCandidate] = []
        self._resumed: list[FormCandidate] = []
        self._tasks: dict[str, HarvestTask] = {}
        self.busy: set[str] = set()  # forms with a request on its way

    def resume(self) -> list[Hint]:
        """Takes up the harvests of earlier crawls, and returns their requests that are not yet queued."""
        name = self._page_class.name
        with self._database.read() as connection:
            submissions, results = forms.unqueued(connection, name)
            for row in forms.harvest_summaries(connection, name):
                stale = time.time() > row.started_at + LIFETIME
                if row.stage in USEFUL or not stale:
                    self._met.add(row.form_id)
                if row.stage in USEFUL or (row.stage == HarvestStage.PROBING and not stale):
                    self._resumed += self._candidates(forms.form_row(connection, row.form_id), seed=True)
        return [submission_hint(url, name) for url in submissions] + [result_hint(url, name) for url in results]

    def step(self, idle: bool) -> list[Hint]:
        """Starts or advances the harvests that are due, and returns the requests to queue.

        A form that is not promising is started only when the class is `idle`, with nothing else to fetch.
        """
        if not self._budget:
            return []
        with self._database.read() as connection:
            met = forms.forms_met(connection, self._page_class.name, self._since) if self._allowance else []
            due = (
                set(forms.answered_forms(connection, self._page_class.name)) & self._tasks.keys()
                if self.busy
                else set()
            )
        for row in met:
            self._since = max(self._since, row.found_at - CLOCK_SKEW)
            if row.id not in self._met:
                self._met.add(row.id)
                self._untried += self._candidates(row, row.seed)
        for candidate in self._starting(idle):
            self._tasks[candidate.form.id] = self._task(candidate)
            due.add(candidate.form.id)
        return [hint for form_id in sorted(due) for hint in self._advance(form_id)]

    def _starting(self, idle: bool) -> list[FormCandidate]:
        starting, self._resumed = self._resumed, []
        best = max(self._untried, key=lambda each: each.promising, default=None)
        if best and self._allowance and (idle or best.promising):
            self._untried.remove(best)
            self._allowance -= 1
            starting.append(best)
        return starting

    def _advance(self, form_id: str) -> list[Hint]:
        saved = False
        while not saved:
            with self._database.read() as snapshot:
                harvest = Harvest(snapshot, self._tasks[form_id], self._ontology)
                hints = harvest.advance()
            saved = harvest.save(self._database)
        if harvest.stage in (HarvestStage.PROBING, HarvestStage.HARVESTING):
            self.busy.add(form_id)
        else:
            self.busy.discard(form_id)
        return hints

    def _candidates(self, row: Any, seed: bool) -> list[FormCandidate]:
        form, ontology = form_of(row), self._ontology
        if why_not_submitted(form, row.page_url, self._posts, ontology):
            return []
        promising = seed or bool(field_mapping(form, self._page_class, {}, matcher_for([form], ontology), ontology))
        return [FormCandidate(form, row.page_url, promising)]

    def _task(self, candidate: FormCandidate) -> HarvestTask:
        form, ontology, page_class = candidate.form, self._ontology, self._page_class
        values = table_values(self._database, page_class)
        mapping = field_mapping(form, page_class, values, matcher_for([form], ontology), ontology)
        box = main_box(form, ontology)
        probe_words = [
            [self._topic] if self._topic else [],
            commonest_words(values.get(next(iter(page_class.attributes), ""), ())),
            commonest_words([re.sub(r"\{\w+\}", "", each) for each in class_queries(page_class)]),
            sorted(word_list(ontology, "FormProbeWords")),
            _commonest_on_page(self._database, candidate.page_url),
        ]
        return HarvestTask(
            form=form,
            page_url=candidate.page_url,
            page_class=page_class.name,
            box=box.name if box else None,
            values={name: values.get(attribute, ()) for name, attribute in mapping.items()},
            probe_words=probe_words,
            topic=self._topic,
            probes=min(PROBES_IF_PROMISING if candidate.promising else PROBES, self._budget - 1),
            budget=self._budget,
            is_seed=self._is_seed(candidate.page_url),
        )

    def _is_seed(self, url: str) -> bool:
        """Whether the page is a seed of a user's class and has no list, so that its forms are the only way on."""
        if not is_open(page_class := self._page_class):
            return False
        with self._database.read() as connection:
            document = (
                readable(stored_page(connection, url)) if url in seeds_of(connection, [page_class.name]) else None
            )
        if document is None:
            return False
        findings = Findings(document, self._ontology)
        listing = seed_listing(findings, page_class)
        return not (listing and listing.links) and not links_to_lists(findings, page_class)


@lru_cache(maxsize=64)
def _commonest_on_page(database: Database, url: str) -> list[str]:
    """The commonest words of a stored page. It is cached, since every class tries the same forms."""
    with database.read() as connection:
        document = readable(stored_page(connection, url))
    return [word for word, _ in main_words(document).most_common(PROBES_IF_PROMISING)] if document else []

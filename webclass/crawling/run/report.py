"""What a crawl says at its end, and its exit code."""

from collections import Counter
from dataclasses import dataclass

from webclass.classify.verdict import Kind
from webclass.crawling.run.options import CrawlOptions
from webclass.crawling.run.warnings import SeedOutcomes, warnings_on
from webclass.errors import UserError
from webclass.learn.empty_columns import empty_column_lines
from webclass.store import Connection, Database
from webclass.store.entities import entities
from webclass.store.entities.lists import last_read, list_sources
from webclass.store.frontier import hosts, runs
from webclass.store.frontier.queue import count_waiting
from webclass.store.frontier.revisits import DAY
from webclass.store.frontier.runs import Run
from webclass.store.pages.pages import count_stored
from webclass.urls import site_of

NEXT_DEADLINES = 10
LEAST_REVISITED, LEAST_SHARE = 3, 0.05  # of the pages of entities, to judge a run by them


class NoSeedReached(UserError):
    exit_code = 3


class YieldCollapsed(UserError):
    exit_code = 4


@dataclass(frozen=True)
class CrawlReport:
    run: Run
    options: CrawlOptions
    database: Database
    problem: UserError | None
    warnings: list[str]  # what even a quiet crawl says

    def summary(self) -> list[str]:
        run, options, counts = self.run, self.options, self.run.counts
        with self.database.read() as connection:
            rows, spent = entities.counts(connection), hosts.count_spent(connection)
            waiting = sum(count for name, count in count_waiting(connection).items() if name in options.classes)
        kinds = ", ".join(f"{counts[f'kind/{kind}']:,} {kind}" for kind in Kind if counts[f"kind/{kind}"])
        tables = ", ".join(
            f"{own + mentioned:,} {name}" + (f" ({mentioned:,} only mentioned)" if mentioned else "")
            for name, (own, mentioned) in rows.items()
        )
        read = self._catalogues()
        idle = "." if waiting or read else ": nothing was due (--refresh revisits every page)."
        seconds = (run.finished_at or run.started_at) - run.started_at
        lines = [
            f"Fetched {counts['pages']:,} page{'s' * (counts['pages'] != 1)} in {seconds:.0f} s"
            + (f": {kinds}." if kinds else idle),
            f"{self.database.name} holds {tables or 'no entities yet'}.",
        ]
        if options.page_budget and (options.default_budget or run.ending == "page budget"):
            used = "is spent" if run.ending == "page budget" else "was enough"
            usual = "default " if options.default_budget else ""
            lines.append(f"The {usual}budget of {options.page_budget:,} pages {used} (--max-pages).")
        if run.ending == "time budget":
            lines.append("The time budget is spent (--max-time).")
        if spent:
            lines.append(f"{spent:,} hosts used their budget of {options.host_budget:,} pages (WEBCLASS_HOST_BUDGET).")
        if shells := counts[f"kind/{Kind.SHELL}"]:
            from webclass.fetch.browser import advice

            lines.append(f"{shells:,} pages are empty until a script runs: {advice()}")
        if counts["cut"]:
            lines.append(f"{counts['cut']:,} of the pages passed a limit and were read in part: see `webclass status`.")
        if waiting:
            lines.append(f"{waiting:,} links are waiting: run again to go on.")
        lines += empty_column_lines(self.database, options.classes, set(map(site_of, options.seeds.urls())))
        return lines + read + self._next_deadlines()

    def _catalogues(self) -> list[str]:
        from webclass.seeds.catalogues import catalogues

        with self.database.read() as connection:
            sources = [each for name in self.options.classes for each in list_sources(connection, name).values()]
        read = {each.name for each in sources if each.is_catalogue and each.checked_at >= self.run.started_at}
        return [f"Read {each.attribution}." for each in catalogues(self.database.ontology) if each.name in read]

    def _next_deadlines(self) -> list[str]:
        # These are slow to load, and a quiet crawl does without them.
        from webclass.mediator.api import Mediator
        from webclass.mediator.timeline import next_deadlines
        from webclass.mediator.wording import printable, time_left, when_words

        classes = self.options.classes
        results = Mediator(self.database).search("", classes[0] if len(classes) == 1 else None)
        steps, now = next_deadlines(results, NEXT_DEADLINES), results.query.now
        lines = (
            f"  {each.title}, {each.moment.caption}: {when_words(each.moment)} ({time_left(each.moment, now)})"
            for each in steps
        )
        return ["Next deadlines:", *map(printable, lines)] if steps else []


def report_on(
    database: Database, options: CrawlOptions, run_id: str, engine_failures: list[str], relearned: bool
) -> CrawlReport:
    """The report of a finished run.

    `relearned` says that a redesigned site was learned again, so a drop is no problem.
    """
    with database.read() as connection:
        run = runs.find_run(connection, run_id)
        others = [each for each in runs.latest_runs(connection) if each.id != run_id]
        seeds = SeedOutcomes(connection, options.seeds.urls(), run.started_at)
        if options.seeds.has_urls:
            problem = _seeds_unreached(connection, seeds, run.counts)
        else:
            problem = None if options.archives else _nothing_reached(connection, run, others, engine_failures)
        problem = problem or (None if relearned else _collapse(connection, run.counts))
        warnings = [] if problem else list(warnings_on(connection, options, run, seeds))
    return CrawlReport(run, options, database, problem, warnings)


def _nothing_reached(connection: Connection, run: Run, others: list[Run], failures: list[str]) -> UserError | None:
    alongside = [each for each in others if (each.finished_at or each.started_at + DAY) > run.started_at]
    if any(each.counts["reached"] for each in (run, *alongside)) or last_read(connection) >= run.started_at:
        return None
    if failures:
        return NoSeedReached(
            f"no search engine, catalogue or starting list could be reached: {'; '.join(failures[:3])}"
        )
    if run.counts["failed"] and not count_stored(connection)[0]:
        return NoSeedReached("no page could be reached: the table wc_page has the reason for each")
    return None


def _seeds_unreached(connection: Connection, seeds: SeedOutcomes, counts: Counter[str]) -> UserError | None:
    if seeds.any_reached or (seeds.unvisited and (counts["reached"] or not counts["failed"])):
        return None
    failing = [row for row in hosts.host_rows(connection, seeds.unvisited).values() if row.failure]
    reasons = seeds.failures + [f"{seeds.unvisited[row.host]}: {row.failure}" for row in failing]
    usual = "the crawl ended before any answered" if seeds.unvisited else "the redirects go round in a loop"
    return NoSeedReached(f"no seed could be reached: {min(reasons, default=usual)}")


def _collapse(connection: Connection, counts: Counter[str]) -> UserError | None:
    """An error if the revisited pages now give far fewer entities or values than at their last visits, else None."""
    revisited, yielding = counts["revisited"], counts["still yielding"]
    before, now = counts["facts before"], counts["facts now"]
    fallen = revisited >= LEAST_REVISITED and (yielding < revisited / 2 or now < before / 2)
    if fallen and revisited >= LEAST_SHARE * count_stored(connection)[1]:
        if yielding < revisited / 2:
            return YieldCollapsed(
                f"the yield has collapsed: only {yielding:,} of {revisited:,} pages still give an entity"
            )
        return YieldCollapsed(f"the fill rate has collapsed: pages that stated {before:,} values now state {now:,}")
    return None

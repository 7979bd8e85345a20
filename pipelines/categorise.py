"""The page's kind and class."""

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind
from webclass.crawling.worker.visit import STAGES, Visit
from webclass.pipelines.stage import Stage


class Categorise(Stage):
    name = "categorise"

    async def process_item(self, item: Visit) -> Visit:
        super().process_item(item)
        if (
            item.page
            and item.page.verdict.kind is Kind.SHELL
            and not (item.outcome.failed or self.worker.options.archives)
        ):
            await self._render(item, item.page)
        return item

    async def _render(self, visit: Visit, shell: Analysis) -> None:
        """Starts over with what a browser makes of the shell, if one is installed."""
        bounds = self.worker.ledger.bounds
        rendered = await self.spider.renderer.render(shell.raw, shell.raw.url in bounds.trusted, bounds.scope.denies)
        self.worker.errands.rest_from_now(visit.outcome)
        if rendered:
            visit.outcome.raw, visit.page = rendered, Analysis(rendered, shell.wanted)
            await self.worker.examiner.isolate_if_risky(visit)
            for name in STAGES[: STAGES.index(self.name) + 1]:
                self.worker.examiner.stage(name, visit)

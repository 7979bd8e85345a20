"""Sets `page.verdict`: the page's kind and class."""

from webclass.analysis import Analysis
from webclass.classify.verdict import Kind
from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class CategorisePipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.categorise, item)
        if (
            item.page
            and item.page.verdict.kind is Kind.SHELL
            and not (item.outcome.failed or self.worker.options.archives)
        ):
            await self._render(item, item.page)
        return item

    async def _render(self, visit: Visit, shell: Analysis) -> None:
        """Analyses the page again after a browser has run its scripts, if a browser is installed."""
        bounds = self.worker.store.bounds
        rendered = await self.spider.renderer.render(shell.raw, shell.raw.url in bounds.trusted, bounds.scope.denies)
        self.worker.fetcher.delay_from_now(visit.outcome)
        if rendered:
            visit.outcome.raw, visit.page, visit.analysed = rendered, Analysis(rendered, shell.wanted), False
            await self.runner.prepare(visit)
            for stage in (self.analyser.read, self.analyser.locate, self.analyser.find, self.analyser.categorise):
                await self.runner.run(stage, visit)

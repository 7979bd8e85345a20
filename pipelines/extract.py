"""Sets `page.claims`: the values that the page states, each with its place."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class ExtractPipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.extract, item)
        return item

"""Adds the subclass to `page.verdict`."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class ClassifyPipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.classify, item)
        return item

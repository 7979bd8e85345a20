"""Sets `page.location`: what the URL and its prefixes say of the page."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class LocatePipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.locate, item)
        return item

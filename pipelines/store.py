"""The page, its claims and its hints are committed together, and its lease ends."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class StorePipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.conclude(item)
        self.worker.end_lease(item.outcome)
        await self.worker.committed()
        return item

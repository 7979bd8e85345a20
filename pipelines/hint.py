"""Sets `page.hints`: the links to follow, for this class and the others."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class HintPipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.hint, item)
        return item

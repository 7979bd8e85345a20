"""Sets `page.document`: the text, structure and links of the bytes."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class ReadPipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.prepare(item)
        await self.runner.run(self.analyser.read, item)
        return item

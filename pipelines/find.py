"""Sets `page.findings`: the ontology's phrases, for every class, in one pass over the text."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class FindPipeline(StagePipeline):
    async def process_item(self, item: Visit) -> Visit:
        await self.runner.run(self.analyser.find, item)
        return item

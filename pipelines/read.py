"""Bytes become a document."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import Stage


class Read(Stage):
    name = "read"

    async def process_item(self, item: Visit) -> Visit:
        await self.worker.examiner.isolate_if_risky(item)
        if item.page:
            await self.worker.writer.make_way()
        return super().process_item(item)

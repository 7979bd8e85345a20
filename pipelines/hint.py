"""Sets `page.hints`: the links to follow, for this class and the others."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import StagePipeline


class HintPipeline(StagePipeline):
    def process_item(self, item: Visit) -> Visit:
        self.runner.run(self.analyser.hint, item)
        return item

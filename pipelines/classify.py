"""Adds the subclass to `page.verdict`."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import Stage


class Classify(Stage):
    def process_item(self, item: Visit) -> Visit:
        self.runner.run(self.analyser.classify, item)
        return item

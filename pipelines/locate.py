"""Sets `page.location`: what the URL and its prefixes say of the page."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import Stage


class Locate(Stage):
    def process_item(self, item: Visit) -> Visit:
        self.runner.run(self.analyser.locate, item)
        return item

"""Sets `page.findings`: the ontology's phrases, for every class, in one pass over the text."""

from webclass.crawling.worker.visit import Visit
from webclass.pipelines.stage import Stage


class Find(Stage):
    def process_item(self, item: Visit) -> Visit:
        self.runner.run(self.analyser.find, item)
        return item

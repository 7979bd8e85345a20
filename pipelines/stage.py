"""What the stages have in common."""

from typing import Any, ClassVar, Self, cast

from scrapy.crawler import Crawler

from webclass.crawling.worker.visit import Visit
from webclass.spiders.generic import ClassSpider


class Stage:
    """Runs the analyser's stage of that name. No stage drops a page: a rejected one is stored with the reason."""

    name: ClassVar[str]

    def __init__(self, spider: ClassSpider) -> None:
        self.spider, self.worker = spider, spider.worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(ClassSpider, crawler.spider))

    def process_item(self, item: Visit) -> Any:
        self.worker.examiner.stage(self.name, item)
        return item

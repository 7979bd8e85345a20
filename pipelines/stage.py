"""What the stages have in common."""

from typing import Self, cast

from scrapy.crawler import Crawler

from webclass.spiders.generic import ClassSpider


class StagePipeline:
    """An item pipeline whose items are `Visit`s. No stage drops a page: a rejected one is stored with the reason."""

    def __init__(self, spider: ClassSpider) -> None:
        self.spider, self.worker = spider, spider.worker
        self.runner = spider.worker.stages
        self.analyser = self.runner.analyser

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(ClassSpider, crawler.spider))

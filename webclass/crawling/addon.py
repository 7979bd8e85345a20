"""The Scrapy add-on."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from webclass.crawling.components.defaults import configure, merge, read_environment, share_settings
from webclass.spiders.generic import ClassSpider


class Webclass:
    """Sets up a class's spider. Any other spider keeps its scheduler and settings, and has its responses stored."""

    def __init__(self, crawler: Crawler) -> None:
        self._own_spider = issubclass(crawler.spidercls, ClassSpider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        if self._own_spider:
            configure(settings)
        else:
            read_environment(settings)
            share_settings(settings)
            # First in line, so that it sees a response last: after redirects, retries and decompression.
            merge(settings, "DOWNLOADER_MIDDLEWARES", {"webclass.crawling.components.observer.Observer": 1})

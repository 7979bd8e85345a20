"""Two of Scrapy's components, told that the items in the pipelines are pages."""

from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider
from scrapy.logformatter import LogFormatter, LogFormatterResult

from webclass.classify.verdict import Kind
from webclass.crawling.worker.visit import Visit


class PageLogFormatter(LogFormatter):
    def scraped(self, item: Any, response: Any, spider: Spider) -> LogFormatterResult:
        entry = super().scraped(item, response, spider)
        if isinstance(item, Visit) and (summary := item.outcome.summary):
            verdict = summary.verdict
            entry["msg"] = "%(url)s is %(kind)s %(detail)s"
            entry["args"] = {
                "url": item.outcome.lease.url,
                "kind": verdict.kind,
                "detail": verdict.subclass or verdict.reason,
            }
        return entry


class CloseOnLimits(CloseSpider):
    """CLOSESPIDER_ITEMCOUNT counts the class's content pages. The worker keeps the page count, exactly."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.close_on["pagecount"] = 0

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if _is_content(item, spider):
            super().item_scraped(item, spider)

    def item_scraped_no_item(self, item: Any, spider: Spider) -> None:
        if _is_content(item, spider):
            super().item_scraped_no_item(item, spider)


def _is_content(item: Any, spider: Spider) -> bool:
    summary = item.outcome.summary if isinstance(item, Visit) else None
    return summary is not None and (summary.verdict.kind, summary.verdict.page_class) == (Kind.CONTENT, spider.name)

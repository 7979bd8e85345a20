"""The spiders that a user would otherwise write.

python rivals.py bare|assembled|redis SEEDS [NAME=VALUE…]
python rivals.py replaying WARC [NAME=VALUE…]
"""

import pickle
import sys
from pathlib import Path

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from webclass.fetch.archive import open_archive


class Bare(CrawlSpider):
    name = "bare"
    rules = (Rule(LinkExtractor(), callback="parse_start_url", follow=True),)

    async def start(self):
        """All at once and before every link that is found, or links would use up the page count."""
        for url in self.start_urls:
            self.crawler.engine.crawl(Request(url, priority=1))
        return
        yield

    def parse_start_url(self, response):
        yield {"url": response.url, "title": response.xpath("//title/text()").get()}


class Assembled(Bare):
    def parse_start_url(self, response):
        for item in super().parse_start_url(response):
            yield item | {"html": response.text}


class Understanding:
    """A pipeline of trafilatura, extruct and a TF-IDF classifier."""

    def __init__(self, classifier):
        self.classifier = classifier

    @classmethod
    def from_crawler(cls, crawler):
        return cls(pickle.loads(Path(crawler.settings["CLASSIFIER"]).read_bytes()))

    def process_item(self, item):
        import extruct
        import trafilatura

        html = item.pop("html")
        text = trafilatura.extract(html) or ""
        metadata = extruct.extract(html, item["url"], syntaxes=["json-ld", "microdata", "opengraph"], errors="ignore")
        return item | {"class": str(self.classifier.predict([text])[0]), "text": text, "metadata": metadata}


def main():
    name, seeds, *assignments = sys.argv[1:]
    urls = [*open_archive([seeds]).urls] if name == "replaying" else Path(seeds).read_text(encoding="utf-8").split()
    settings = {
        "FEEDS": {"items.jsonl": {"format": "jsonlines"}},
        "CLOSESPIDER_PAGECOUNT": len(urls),
        # The default queue favours idle hosts over priority, and so would fetch other pages than the rest do.
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "LOG_LEVEL": "CRITICAL",
    } | dict(each.split("=", 1) for each in assignments)
    if name == "assembled":
        settings["ITEM_PIPELINES"] = {Understanding: 1}
    if name == "redis":
        settings["SCHEDULER"] = "scrapy_redis.scheduler.Scheduler"
        settings["DUPEFILTER_CLASS"] = "scrapy_redis.dupefilter.RFPDupeFilter"
        settings["SCHEDULER_PERSIST"] = True
    if name == "replaying":
        settings["DOWNLOAD_HANDLERS"] = dict.fromkeys(("http", "https"), "webclass.fetch.handlers.ArchiveHandler")
        settings["WEBCLASS_ARCHIVE"] = [seeds]
    process = AsyncCrawlerProcess(settings)
    process.crawl(Assembled if name == "assembled" else Bare, start_urls=urls)
    process.start()


if __name__ == "__main__":
    main()

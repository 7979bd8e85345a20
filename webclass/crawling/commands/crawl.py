"""`scrapy crawl`, with one-line errors and exit codes that cron can use."""

import argparse
import logging
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from webclass.crawling.worker.garbage import collect_seldom
from webclass.errors import UserError

logger = logging.getLogger("webclass")


class CrawlCommand(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        collect_seldom()
        from webclass.spiders.loader import ClassSpiderLoader

        assert self.crawler_process
        loader = self.crawler_process.spider_loader
        if len(args) != 1 or not isinstance(loader, ClassSpiderLoader) or loader.is_foreign(args[0]):
            super().run(args, opts)
            return
        try:
            self._run_class(args[0], opts)
        except (UserError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            self.exitcode = error.exit_code if isinstance(error, UserError) else 1

    def _run_class(self, name: str, opts: argparse.Namespace) -> None:
        from webclass.crawling.components.defaults import apply_arguments
        from webclass.crawling.run.job import Job

        if not isinstance(self.crawler_process, AsyncCrawlerProcess):
            raise UserError("webclass needs Scrapy's defaults for TWISTED_REACTOR and FORCE_CRAWLER_PROCESS")
        apply_arguments(self.crawler_process.settings, opts.spargs)
        job = Job(self.crawler_process.settings, [name])
        report = job.conclude([job.run(self.crawler_process, job.lone_worker())])
        if logger.isEnabledFor(logging.INFO):
            for line in report.summary():
                logger.info(line)
        if report.problem:
            raise report.problem

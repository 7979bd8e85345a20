import sys
from typing import Any

import click

from webclass.cli.contact import use_contact
from webclass.cli.options import (
    archive_option,
    settings_option,
)
from webclass.cli.output import say
from webclass.crawling.worker.garbage import collect_seldom


@click.command("crawl")
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@click.option("--seeds", multiple=True, metavar="FILE|URL", help="Start from this address, or this file of them.")
@click.option("--query", metavar="WORDS", help="The topic to look for in catalogues and search engines.")
@archive_option
@click.option("--max-pages", type=click.IntRange(0), metavar="N", help="Stop after N pages; 0 for no limit.")
@click.option("--max-time", metavar="TIME", help="Stop after this long, such as 90s, 30m or 2h.")
@click.option("--workers", type=click.IntRange(1, 256), default=1, metavar="N", help="Crawl in N processes.")
@click.option("--refresh", is_flag=True, help="Revisit every page, whether due or not.")
@click.option("--allow", multiple=True, metavar="HOST[/PATH]", help="Follow only links to this host or path.")
@click.option("--deny", multiple=True, metavar="HOST[/PATH]", help="Never fetch from here, and drop its values.")
@click.option("--stay-on-seeds", is_flag=True, help="Follow only links to the seeds' hosts.")
@click.option("--context", metavar="FILE", help="Follow only the links that this context lets through.")
@click.option("--summary/--quiet", default=None, help="Print a summary at the end.  [default: on a terminal]")
@settings_option
def command(
    classes: tuple[str, ...], workers: int, summary: bool | None, settings: dict[str, Any], **options: Any
) -> None:
    """Find the pages of some classes, and fill their tables.

    With no CLASS, all classes are crawled. With no seeds and no archive, the crawl starts from public catalogues and
    search engines. If you run it again, it continues where it stopped and revisits the pages that are due.

    The exit code is 1 if the crawl cannot start or continue, 3 if no seed can be reached, and 4 if most revisited
    pages no longer give their rows or values.

    \b
    Examples:
      webclass crawl cfp --query "information retrieval"
      webclass crawl --seeds conferences.txt --max-pages 500
      webclass crawl --archive pages.warc.gz --workers 2
    """
    collect_seldom()
    from webclass.crawling.launch import crawl

    given = {name: value for name, value in options.items() if value is not False and value not in (None, ())}
    settings |= {f"WEBCLASS_{name.upper()}": value for name, value in given.items()}
    use_contact(may_ask=not ({"WEBCLASS_ARCHIVE", "WEBCLASS_CONTACT"} & settings.keys() or "-" in options["seeds"]))
    on_terminal = sys.stderr.isatty()
    if on_terminal and summary is not False:
        from rich.console import Console
        from rich.live import Live

        with Live("Starting…", console=Console(stderr=True), auto_refresh=False, transient=True) as live:
            report = crawl(classes, settings, workers, lambda job: live.update(job.progress(), refresh=True))
    else:
        report = crawl(classes, settings, workers)
    if summary or (summary is None and on_terminal):
        say(*report.summary(), err=not summary)
    if report.problem:
        raise report.problem

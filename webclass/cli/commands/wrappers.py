"""webclass wrappers"""

import click

from webclass.cli.options import (
    archive_option,
)
from webclass.cli.output import say
from webclass.errors import UserError


@click.command("wrappers")
@archive_option
@click.option("--export", is_flag=True, help="Print the learned ones as Turtle, to keep or edit.")
def command(archive: tuple[str, ...], export: bool) -> None:
    """List the wrappers, and check that they still match their sites.

    A wrapper is a selector for one value on one site. It is broken when it misses one of its example pages, or all of
    the ten latest pages of its class. The exit code is then 1.

    \b
    Examples:
      webclass wrappers
      webclass wrappers --export > ontology/sites.ttl
    """
    from webclass.analysis import Analyser
    from webclass.knowledge import load_ontology
    from webclass.learn.page_sources import open_pages
    from webclass.learn.wrappers import all_wrappers, check_wrappers
    from webclass.sites.wrappers.wrapper import WRITTEN
    from webclass.sites.wrappers.writing import as_turtle
    from webclass.store.curation.teaching import default_teaching

    ontology = load_ontology()
    analyser = Analyser(ontology, default_teaching(ontology))
    wrappers = [each for own in all_wrappers(analyser).values() for each in own]
    if export:
        click.echo(as_turtle(ontology, [each for each in wrappers if each.evidence != WRITTEN]), nl=False)
        return
    if not wrappers:
        click.echo(
            "There are no wrappers yet. A crawl from a list page learns some, and `webclass label` teaches them."
        )
        return
    with open_pages(ontology, archive) as (_, pages_of):
        report = check_wrappers(analyser, pages_of)
    for check in report:
        wrapper, tried = check.wrapper, check.matched + len(check.missed)
        state = "broken" if check.broken else "ok" if tried else "untried"
        missed = f"; missed {check.missed[0]}" if check.missed else ""
        name = f"{wrapper.page_class}.{wrapper.attribute}"
        say(f"{state:<8}{wrapper.site} {name}: matches {check.matched} of {tried} pages{missed}")
        if wrapper.evidence != WRITTEN:
            say(f"{'':<8}learned from its {wrapper.evidence}: {wrapper.shown}")
    if broken := sum(check.broken for check in report):
        raise UserError(f"broken wrappers: {broken}; general extraction stands in until they are taught again")

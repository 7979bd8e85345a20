"""webclass wrappers"""

import click

from webclass.errors import UserError


@click.command("wrappers")
@click.option("--archive", "archives", multiple=True, metavar="WARC", help="Check on these pages, not the database's.")
def command(archives: tuple[str, ...]) -> None:
    """Check each wrapper on its site's latest pages.

    A wrapper is broken when it misses one of its example pages, or all of the ten latest pages of its class.
    The exit code is then 1.

    \b
    Example:
      webclass wrappers
    """
    from webclass.analysis import Analyser
    from webclass.knowledge import load_ontology
    from webclass.learn.page_sources import open_pages
    from webclass.learn.wrapping import check_wrappers
    from webclass.sites.wrappers.wrapper import wrappers_of

    ontology = load_ontology()
    if not wrappers_of(ontology):
        click.echo("The ontology has no wrappers. `webclass wrap` learns some.")
        return
    with open_pages(ontology, archives) as source:
        report = check_wrappers(Analyser(ontology), source.of_site)
    for health in report:
        wrapper, tried = health.wrapper, health.matched + len(health.missed)
        state = "broken" if health.broken else "ok" if tried else "untried"
        missed = f"; missed {health.missed[0]}" if health.missed else ""
        name = f"{wrapper.page_class}.{wrapper.attribute.name}"
        click.echo(f"{state:<8}{wrapper.site} {name}: matches {health.matched} of {tried} pages{missed}")
    if broken := sum(health.broken for health in report):
        raise UserError(
            f"broken wrappers: {broken}; general extraction stands in until `webclass wrap` learns them again"
        )

import click

from webclass.cli.database import opened
from webclass.errors import UserError


@click.command("reanalyse")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option(
    "--rename",
    "renamed",
    nargs=2,
    multiple=True,
    metavar="CLASS.OLD NEW",
    help="First move an attribute's values, corrections and labels to its new name.",
)
@click.option(
    "--drop",
    "dropped",
    multiple=True,
    metavar="CLASS[.ATTRIBUTE]",
    help="First delete what is stored of a class or attribute that the ontology no longer has.",
)
def command(urls: tuple[str, ...], renamed: tuple[tuple[str, str], ...], dropped: tuple[str, ...]) -> None:
    """Read the stored pages again, and update the tables.

    Nothing is fetched. Run it after you add or change a class, train models or upgrade webclass.

    \b
    Examples:
      webclass reanalyse
      webclass reanalyse https://conference.example/2027/
      webclass reanalyse --rename job.pay salary
    """
    from webclass.fetch.addresses import typed_url
    from webclass.learn.sites import learn_sites
    from webclass.mediator.watches.manage import rereading
    from webclass.store.entities.ontology_changes import drop, rename
    from webclass.store.pages.reanalysis import reanalyse

    with opened() as database:
        for old, new in renamed:
            rename(database, old, new)
        for old in dropped:
            drop(database, old)
        with rereading(database):
            done = reanalyse(database, [typed_url(url) or url for url in urls] or None)
            learn_sites(database)
    if urls and not done:
        raise UserError(f"no readable page is stored for {', '.join(urls)}")
    click.echo(f"Read {done:,} stored pages again.")

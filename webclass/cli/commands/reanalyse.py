import click


@click.command("reanalyse")
@click.argument("urls", nargs=-1, metavar="[URL]...")
def command(urls: tuple[str, ...]) -> None:
    """Read the stored pages again with today's ontology and models, and update the tables.

    Nothing is fetched. Run it after adding a class, changing one or training.

    \b
    Examples:
      webclass reanalyse
      webclass reanalyse https://conference.example/2027/
    """
    from webclass.errors import UserError
    from webclass.fetch.addresses import typed_url
    from webclass.knowledge import load_ontology
    from webclass.store import open_database
    from webclass.store.pages.reanalysis import reanalyse

    with open_database(None, load_ontology(), create=False) as database:
        done = reanalyse(database, [typed_url(url) or url for url in urls] or None)
    if urls and not done:
        raise UserError(f"no readable page is stored for {', '.join(urls)}")
    click.echo(f"Read {done:,} stored pages again.")

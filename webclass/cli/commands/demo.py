"""`webclass demo`"""

from pathlib import Path

import click

from webclass.cli.options import (
    NewFile,
)
from webclass.cli.output import print_table


@click.command()
@click.option("--keep", type=NewFile(), help="Leave the database in this new file.")
def command(keep: Path | None) -> None:
    """Crawl a small built-in web, offline, and print its tables.

    The real spiders ask a stand-in search engine, follow links from class to class and fill in a library's search
    form. Your own database and settings are left alone.

    \b
    Examples:
      webclass demo
      webclass demo --keep demo.db
    """
    from tempfile import TemporaryDirectory

    from webclass.demo.run import crawl_demo
    from webclass.knowledge import load_ontology
    from webclass.mediator.wording import cell_of
    from webclass.resolve.display import shown_attributes
    from webclass.store import open_database
    from webclass.store.entities.entities import iter_entities

    ontology = load_ontology([])
    with TemporaryDirectory() as folder:
        path = keep or Path(folder, "demo.db")
        click.echo("Crawling a small web on this machine…", err=True)
        click.echo(crawl_demo(path).partition("\n")[0])
        with open_database(str(path), ontology) as database:
            for name, page_class in ontology.classes.items():
                attributes = shown_attributes(page_class)
                entities = sorted(
                    (each for each in iter_entities(database, name) if each["url"]), key=lambda each: each["url"]
                )
                click.secho(f"\n{name}", bold=True)
                rows = ([cell_of(page_class, attribute, entity) for attribute in attributes] for entity in entities)
                print_table([attribute.name for attribute in attributes], rows)
    if keep:
        click.echo(f"\nLook around: WEBCLASS_DB={keep} webclass serve")
    else:
        click.echo('\nNow the real web: webclass crawl cfp --query "your field"')

"""webclass new"""

import re
import shlex
from pathlib import Path

import click

from webclass.cli.options import (
    NewFile,
)
from webclass.config import paths_in, setting


@click.command("new")
@click.argument("name")
@click.option(
    "--schema",
    default="",
    metavar="TYPE",
    help="Any schema.org type. Book, Course, Event, Hotel, JobPosting, Product and Recipe come with attributes.",
)
@click.option(
    "--says", "phrases", multiple=True, metavar="WORDS", help="Words in such a page's title; NAME by default."
)
@click.option(
    "--attribute",
    "attributes",
    multiple=True,
    metavar="NAME[:TYPE]",
    help="A column: text, list, date, integer, number, flag, url, duration, money, city, country, email or a class.",
)
@click.option(
    "--output",
    "-o",
    type=NewFile(),
    help="The new file. The default is NAME.ttl in the folder of WEBCLASS_ONTOLOGY, or else in this one.",
)
def command(name: str, schema: str, phrases: tuple[str, ...], attributes: tuple[str, ...], output: Path | None) -> None:
    """Define a class of your own by the names of its columns.

    It writes a Turtle file that you can edit. The setting WEBCLASS_ONTOLOGY must name that file or its folder.

    \b
    Examples:
      webclass new recipe --schema Recipe
      webclass new grant --says "call for proposals" --attribute deadline:date --attribute budget:money
    """
    from webclass.knowledge import load_ontology
    from webclass.knowledge.drafting import draft

    name = re.sub(r"[ -]", "_", name.strip()).lower()
    places = paths_in(setting("WEBCLASS_ONTOLOGY"))
    # The variable may already name the file or folder that is about to be made.
    folders = [place for place in places if place.is_dir() or not (place.exists() or place.suffix)]
    turtle = draft(load_ontology([place for place in places if place.exists()]), name, schema, phrases, attributes)
    output = NewFile()(output or next(iter(folders), Path()) / f"{name}.ttl")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(turtle, encoding="utf-8")
    click.echo(f"Wrote {output}. Read it, add what you know, then run:")
    if not any(output.resolve().is_relative_to(place.resolve()) for place in places):
        click.echo(f"  export WEBCLASS_ONTOLOGY={shlex.quote(','.join(map(str, [*places, output.resolve()])))}")
    click.echo(f"  webclass crawl {name} --seeds URL\n  webclass export {name}")

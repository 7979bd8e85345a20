"""webclass wrap"""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webclass.cli.options import (
    NewFile,
    archive_option,
)
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.classify.teaching import Label
    from webclass.knowledge import Ontology

VALUE = re.compile(r"(\w+)=(.*)", re.DOTALL)


@click.command("wrap")
@click.argument("name", metavar="CLASS")
@click.argument("examples", nargs=-1, metavar="[URL ATTRIBUTE=TEXT...]...")
@click.option("--from", "file", metavar="FILE", help="Read examples from CSV or JSONL, as `webclass label` does.")
@archive_option
@click.option("--output", "-o", type=NewFile(), help="Write to this new file.")
def command(
    name: str, examples: tuple[str, ...], file: str | None, archive: tuple[str, ...], output: Path | None
) -> None:
    """Write selectors (wrappers) for a site, from example pages.

    Give one or two stored pages, and each value as the page shows it. The wrappers are printed as Turtle. Save them in
    a file that WEBCLASS_ONTOLOGY covers, and run `webclass reanalyse`. If you do not need a file to edit or share,
    `webclass label` is simpler.

    \b
    Examples:
      webclass wrap book https://shop.example/b/1 "title=Salt and Sand" "author=Ana Lima" -o ontology/shop.ttl
      webclass wrap book --from examples.csv --archive shop.warc.gz
    """
    from webclass.knowledge import load_ontology
    from webclass.learn.label_files import read_labels
    from webclass.learn.page_sources import open_pages
    from webclass.learn.wrappers import learn_wrappers
    from webclass.sites.wrappers.writing import as_turtle

    ontology = load_ontology()
    page_class = ontology.page_class(name)
    labels = _typed_examples(ontology, page_class.name, examples)
    labels += read_labels(file, ontology, page_class.name).labels if file else []
    labels = [label for label in labels if label.page_class == page_class.name and any(label.values.values())]
    if not labels:
        raise UserError(
            f"give a URL and its values, as {next(iter(page_class.attributes), 'name')}=TEXT, or --from FILE"
        )
    with open_pages(ontology, archive) as (page_at, pages_of):
        pages = {label.url: page_at(label.url) for label in labels}
        turtle = as_turtle(ontology, learn_wrappers(ontology, page_class, labels, pages, pages_of))
    if output:
        output.write_text(turtle, encoding="utf-8")
    else:
        click.echo(turtle, nl=False)


def _typed_examples(ontology: Ontology, name: str, arguments: tuple[str, ...]) -> list[Label]:
    from webclass.learn.labelling import make_label

    pages: list[tuple[str, dict[str, list[str]]]] = []
    for argument in arguments:
        if not (value := VALUE.fullmatch(argument)):
            pages.append((argument, {}))
        elif pages:
            pages[-1][1].setdefault(value[1].lower(), []).append(value[2])
        else:
            raise UserError(f"give the page's URL before {argument!r}")
    if bare := next((url for url, values in pages if not values), None):
        raise UserError(f"{bare!r} is followed by no ATTRIBUTE=TEXT; quote a value that has spaces")
    return [make_label(ontology, url, name, "", values) for url, values in pages]

"""webclass wrap"""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.classify.teaching import Label
    from webclass.knowledge import Ontology
    from webclass.learn.wrapping import Learned

VALUE = re.compile(r"(\w+)=(.*)", re.DOTALL)


@click.command("wrap")
@click.argument("name", metavar="CLASS")
@click.argument("examples", nargs=-1, metavar="[URL ATTRIBUTE=TEXT...]...")
@click.option("--from", "file", metavar="FILE", help="Read examples from CSV or JSONL, as `webclass label` does.")
@click.option(
    "--archive", "archives", multiple=True, metavar="WARC", help="Take the pages from here, not the database."
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A new file for the Turtle.")
def command(
    name: str, examples: tuple[str, ...], file: str | None, archives: tuple[str, ...], output: Path | None
) -> None:
    """Learn a site's wrappers from one or two example pages.

    Give each value as the page shows it. The wrappers are printed as Turtle: keep them in a file that
    WEBCLASS_ONTOLOGY covers, and run `webclass reanalyse` or crawl on.

    \b
    Examples:
      webclass wrap book https://shop.example/b/1 "title=Salt and Sand" "author=Ana Lima" -o ontology/shop.ttl
      webclass wrap book --from examples.csv --archive shop.warc.gz
    """
    from webclass.knowledge import load_ontology
    from webclass.learn.label_files import read_labels
    from webclass.learn.page_sources import open_pages
    from webclass.learn.wrapping import as_shown, learn_wrappers
    from webclass.sites.wrappers.writing import HEADER, as_turtle

    ontology = load_ontology()
    page_class = ontology.page_class(name)
    if output and output.exists():
        raise UserError(f"{output} exists: remove it, or name another file")
    textual = as_shown(ontology, page_class)
    labels = _typed_examples(textual, page_class.name, examples)
    labels += read_labels(file, textual, page_class.name).labels if file else []
    labels = [label for label in labels if label.page_class == page_class.name and any(label.values.values())]
    if not labels:
        raise UserError(
            f"give a URL and its values, as {next(iter(page_class.attributes), 'name')}=TEXT, or --from FILE"
        )
    with open_pages(ontology, archives) as source:
        pages = {label.url: source.page(label.url) for label in labels}
        learned = list(learn_wrappers(page_class, labels, pages, source.of_site))
    _report(learned)
    turtle = HEADER + "".join(
        as_turtle(each.attribute, each.site, each.induced.selection, each.urls[:2]) for each in learned if each.induced
    )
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


def _report(learned: list[Learned]) -> None:
    for each in learned:
        if not each.induced:
            raise UserError(
                f"the {each.attribute.name} given for {each.urls[0]} is not in its text: copy it from the page"
            )
    for each in learned:
        if each.induced:
            fits = f"fits {each.induced.right} of {each.induced.examples} examples"
            click.echo(f"{each.site} {each.attribute.name}: {fits}", err=True)

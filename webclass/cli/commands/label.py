"""webclass label"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

import click

from webclass.cli.database import opened
from webclass.cli.output import counted, print_rows, say
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.classify.teaching import Label
    from webclass.store import Database

OFFERED = 200


@click.command("label")
@click.argument("url", required=False)
@click.argument("name", metavar="[CLASS]", required=False)
@click.option("--kind", default="", help="The page's kind: content (the default), auxiliary, list, message or junk.")
@click.option(
    "--value",
    "values",
    multiple=True,
    metavar="ATTRIBUTE=TEXT",
    help="A value as the page shows it. An empty TEXT says that there is none.",
)
@click.option("--from", "file", metavar="FILE", help="Read labels from CSV or JSONL; - is standard input.")
@click.option("--class", "default", default="", metavar="CLASS", help="The class of the file's rows that name none.")
@click.option(
    "--uncertain",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Print the N least certain pages, as CSV to fill in.",
)
@click.option("--list", "listing", is_flag=True, help="Print all labels, as JSONL.")
@click.option("--remove", is_flag=True, help="Remove the label of URL.")
def command(
    url: str | None,
    name: str | None,
    kind: str,
    values: tuple[str, ...],
    file: str | None,
    default: str,
    uncertain: int | None,
    listing: bool,
    remove: bool,
) -> None:
    """Teach webclass a page's class and its right values.

    CLASS is a class, a subclass or junk. With no arguments, the least certain pages are offered one by one.
    A label decides the class of its own page at once. Its values show webclass where to look on the site's other
    pages. `webclass train` learns from all the labels.

    \b
    Examples:
      webclass label
      webclass label https://example.org/soup recipe --value "title=Leek soup"
      webclass label --uncertain 50 > pages.csv
      webclass label --from pages.csv
    """
    from webclass.knowledge import load_ontology
    from webclass.learn import label_files, labelling

    if sum(map(bool, (url, file, uncertain, listing))) > 1:
        raise UserError("give only one of URL, --from, --uncertain and --list")
    if (remove and (name or not url)) or ((kind or values) and not url) or (default and not file):
        raise UserError(
            "--remove takes a URL alone, --kind and --value a URL and a class, and --class goes with --from"
        )
    if url and not (name or kind or remove):
        raise UserError(f"give the class after the address, or read a file with --from {url}")
    ontology, labels = load_ontology(), []
    if file:
        found = label_files.read_labels(file, ontology, default)
        labels = found.labels
        if found.blank:
            click.echo(f"Rows with no label, passed over: {found.blank}", err=True)
        if found.unused:
            click.echo(f"Columns that are no attribute, passed over: {', '.join(sorted(found.unused))}", err=True)
    elif url and not remove:
        labels = [labelling.make_label(ontology, url, name or "", kind, _by_attribute(values))]
    with opened(create=bool(labels)) as database:
        if labels and url:
            _report(database, _label_one(database, labels[0]))
        elif labels:
            _report(database, labelling.keep_labels(database, labels))
        elif url:
            click.echo(f"Removed the label of {labelling.unlabel_page(database, url)}")
        elif uncertain:
            _print_uncertain(database, uncertain)
        elif listing:
            _print_labels(database)
        else:
            _report(database, _interview(database))


def _by_attribute(values: tuple[str, ...]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for value in values:
        attribute, equals, text = value.partition("=")
        if not equals:
            raise UserError(f"--value takes ATTRIBUTE=TEXT, not {value!r}")
        found[attribute.strip().lower()].append(text)
    return found


def _label_one(database: Database, label: Label) -> list[Label]:
    """Stores one label, and says on standard error which rows changed, since one page may be the source of many."""
    from webclass.learn.labelling import keep_labels
    from webclass.mediator.changes import report
    from webclass.store.curation.effects import observe

    effect = observe(database, lambda inner: keep_labels(inner, [label]))
    if effect.events:
        click.echo(report(database.ontology, effect)["summary"], err=True)
    return list(effect.result)


def _report(database: Database, labels: list[Label]) -> None:
    from webclass.learn.empty_columns import empty_column_lines
    from webclass.store.curation.teaching import unstored
    from webclass.urls import site_of

    counts = Counter(label.page_class or label.kind for label in labels)
    shown = ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))
    click.echo(f"Labelled {counted(len(labels), 'page')}{f' ({shown})' if shown else ''}.")
    with database.read() as connection:
        missing = unstored(connection, [label.url for label in labels])
    if missing:
        click.echo(f"Not stored yet: {len(missing)}, such as {missing[0]}. The next crawl fetches them.", err=True)
    taught = [label for label in labels if label.page_class and label.values and label.url not in missing]
    if taught:
        classes, sites = {str(label.page_class) for label in taught}, {site_of(label.url) for label in taught}
        say(*empty_column_lines(database, classes, sites), err=True)


def _print_labels(database: Database) -> None:
    from webclass.store.curation.teaching import all_labels

    with database.read() as connection:
        for label in all_labels(connection):
            row = {"url": label.url, "kind": label.kind, "class": label.page_class, "subclass": label.subclass}
            click.echo(json.dumps(row | {"values": label.values}))


def _print_uncertain(database: Database, count: int) -> None:
    from webclass.learn.labelling import uncertain_pages
    from webclass.mediator.rows import Rows

    pages = uncertain_pages(database, count)
    cells = [(page.url, None, page.page_class or page.kind, page.confidence, page.title) for page in pages]
    print_rows(Rows(database, ("url", "class", "guess", "confidence", "page_title"), cells), "csv")


def _interview(database: Database) -> list[Label]:
    from webclass.learn.labelling import label_page, uncertain_pages

    click.echo(
        f"Answer with a class ({', '.join(database.ontology.classes)}), a subclass or junk, then perhaps a kind."
    )
    click.echo("Enter accepts the guess, s skips, q quits. Each answer is saved at once.")
    labels: list[Label] = []
    for page in uncertain_pages(database, OFFERED):
        say(f"\n{page.url}", f"{page.title[:100] or '(no title)'}  [confidence {page.confidence:.2f}]")
        while True:
            try:
                answer = click.prompt("This is", f"{page.page_class or ''} {page.kind}".strip()).strip()
                if answer.lower() == "q":
                    return labels
                if answer and answer.lower() != "s":
                    name, _, kind = answer.partition(" ")
                    labels.append(label_page(database, page.url, name, kind))
                break
            except UserError as error:
                click.echo(error)
            except click.Abort:
                click.echo()
                return labels
    return labels

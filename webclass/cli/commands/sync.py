"""webclass sync"""

import sys
from pathlib import Path

import click

from webclass.cli.contact import use_contact


@click.command()
@click.argument("class_name", metavar="CLASS")
@click.argument("path", metavar="FILE|DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--mapping", metavar="NAME|FILE", help="A built-in field mapping or your own.  [default: detect]")
@click.option("--write", is_flag=True, help="Apply the patch too.")
@click.option("--since", type=int, default=0, metavar="YEAR", help="Leave the entries of earlier years alone.")
@click.option(
    "--crawl/--no-crawl", "crawls", default=True, help="Visit the links first, or use the tables as they are."
)
@click.option("--archive", multiple=True, metavar="WARC", help="Replay this archive in place of the web.")
@click.option("-s", "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Set a setting of the crawl.")
def command(
    class_name: str,
    path: Path,
    mapping: str | None,
    write: bool,
    since: int,
    crawls: bool,
    archive: tuple[str, ...],
    assignments: tuple[str, ...],
) -> None:
    """Print the patch that brings a YAML or CSV list up to date, with the source of each change.

    The patch corrects entries and adds the next editions of their series. The layouts of ccf-deadlines, ai-deadlines
    and sec-deadlines are known. Any other list needs a url column and columns named like the class's attributes, or a
    mapping. The counts, and the reason for each entry that was not checked, go to standard error.

    \b
    Examples:
      webclass sync cfp conference/ --since 2027 > update.patch
      webclass sync cfp calls.csv --write
    """
    if wrong := [each for each in assignments if "=" not in each[1:]]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE", param_hint="-s")
    from webclass.knowledge import load_ontology
    from webclass.mediator.lists.syncing import Sync
    from webclass.mediator.lists.visiting import NO_SEED_REACHED, visit
    from webclass.mediator.wording import printable
    from webclass.store import open_database

    settings = dict(each.split("=", 1) for each in assignments)
    ontology = load_ontology(settings.get("WEBCLASS_ONTOLOGY"))
    sync = Sync(ontology, ontology.page_class(class_name), path, mapping, since)
    use_contact(may_ask=crawls and not archive and "WEBCLASS_CONTACT" not in settings)
    with open_database(settings.get("WEBCLASS_DB"), ontology, create=crawls) as database:
        if (code := visit(database, sync, settings, archive) if crawls else 0) not in (0, NO_SEED_REACHED):
            sys.exit(code)
        reports = sync.revise(database)
    for report in reports:
        for line, note in sorted(report.notes):
            click.echo(printable(f"{report.kept.file.name}:{line} {note}"), err=True)
        sys.stdout.buffer.write(patch := report.patch())
        if patch and write:
            report.kept.file.write()
    counts = [(each.confirmed, each.changed, len(each.additions), each.unchecked) for each in reports]
    totals = map(sum, zip(*counts, strict=True))
    click.echo("Entries: {:,} confirmed, {:,} changed, {:,} added, {:,} not checked.".format(*totals), err=True)
    sys.exit(code)

"""webclass sync"""

import sys
from pathlib import Path

import click

from webclass.cli.contact import use_contact
from webclass.cli.options import (
    archive_option,
    mapping_option,
    settings_option,
)
from webclass.cli.output import say


@click.command()
@click.argument("class_name", metavar="CLASS")
@click.argument("path", metavar="FILE|DIR", type=click.Path(exists=True, path_type=Path))
@mapping_option
@click.option("--write", is_flag=True, help="Apply the patch too.")
@click.option("--since", type=int, default=0, metavar="YEAR", help="Leave the entries of earlier years alone.")
@click.option(
    "--crawl/--no-crawl", "crawls", default=True, help="Visit the links first, or use the tables as they are."
)
@archive_option
@settings_option
def command(
    class_name: str,
    path: Path,
    mapping: str | None,
    write: bool,
    since: int,
    crawls: bool,
    archive: tuple[str, ...],
    settings: dict[str, str],
) -> None:
    """Check your YAML or CSV list against its sites, and print a patch.

    The patch corrects entries and adds new editions, and it quotes the source of each change. The layouts of
    ccf-deadlines, ai-deadlines and sec-deadlines are known. Any other list needs a url column and columns named like
    the class's attributes, or a mapping. The entries that could not be checked are named on standard error.

    \b
    Examples:
      webclass sync cfp conference/ --since 2027 > update.patch
      webclass sync cfp calls.csv --write
    """
    from webclass.knowledge import load_ontology
    from webclass.mediator.lists.crawls import NO_SEED_REACHED, crawl_entries
    from webclass.mediator.lists.syncing import Sync
    from webclass.store import open_database

    ontology = load_ontology(settings.get("WEBCLASS_ONTOLOGY"))
    sync = Sync(ontology, ontology.page_class(class_name), path, mapping, since)
    use_contact(may_ask=crawls and not archive and "WEBCLASS_CONTACT" not in settings)
    with open_database(settings.get("WEBCLASS_DB"), ontology, create=crawls) as database:
        if (code := crawl_entries(database, sync, settings, archive) if crawls else 0) not in (0, NO_SEED_REACHED):
            sys.exit(code)
        reports = sync.revise(database)
    for report in reports:
        say(*(f"{report.kept.file.name}:{line} {note}" for line, note in sorted(report.notes)), err=True)
        sys.stdout.buffer.write(patch := report.patch())
        if patch and write:
            report.kept.file.write()
    counts = [(each.confirmed, each.changed, len(each.additions), each.unchecked) for each in reports]
    totals = map(sum, zip(*counts, strict=True))
    click.echo("Entries: {:,} confirmed, {:,} changed, {:,} added, {:,} not checked.".format(*totals), err=True)
    sys.exit(code)

"""webclass import"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webclass.cli.contact import use_contact
from webclass.cli.database import opened
from webclass.cli.options import (
    mapping_option,
)
from webclass.cli.output import counted, say
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.mediator.lists.files import ListFile

MOST_NOTES = 20


@click.command("import")
@click.argument("class_name", metavar="CLASS")
@click.argument("location", metavar="FILE|DIR|URL")
@mapping_option
def command(class_name: str, location: str, mapping: str | None) -> None:
    """Turn a list that you keep in YAML or CSV into rows.

    The layouts of ccf-deadlines, ai-deadlines and sec-deadlines are known. In any other list, fields that are named
    like the class's attributes fill them. The list's other fields become extra columns. If you import it again, the
    rows follow its changes and removals. The next crawl visits each entry's own site, whose values take precedence.

    \b
    Examples:
      webclass import cfp conference/
      webclass import cfp https://example.org/deadlines.csv --mapping ours.yml
    """
    from webclass.fetch.addresses import typed_url
    from webclass.knowledge import load_ontology
    from webclass.mediator.lists.entries import files_at
    from webclass.mediator.lists.importing import import_list, queue_links
    from webclass.mediator.lists.mappings import BUILT_IN, mapping_text
    from webclass.store.entities.lists import ListSource
    from webclass.store.entities.ontology_changes import require_whole_ontology
    from webclass.urls import address

    ontology = load_ontology()
    name = ontology.page_class(class_name).name
    text = mapping_text(mapping) if mapping and mapping not in BUILT_IN else None
    if "://" in location:
        if not (url := typed_url(location)) or "@" in url.split("/")[2]:
            raise UserError("a list's address must start with http:// or https://, and hold no password")
        use_contact()
        source, files = ListSource(name, url, address(url).partition("?")[0], mapping, text), [_download(url)]
    else:
        path = Path(location).resolve()
        source, files = ListSource(name, str(path), path.name, mapping, text), list(files_at(Path(location)))
    with opened(create=True) as database:
        require_whole_ontology(database)
        imported = import_list(database, source, files)
        queue_links(database, imported.hints)
    say(*(f"{note}, and is left empty" for note in imported.notes[:MOST_NOTES]), err=True)
    if len(imported.notes) > MOST_NOTES:
        click.echo(f"… and {len(imported.notes) - MOST_NOTES:,} more such cells", err=True)
    columns = f" The list's own columns: {', '.join(imported.columns)}." * bool(imported.columns)
    say(f"Imported {counted(imported.entries, 'entry', 'entries')} into {name}.{columns}")


def _download(url: str) -> "ListFile":
    import asyncio

    from webclass.fetch.direct import DirectClient
    from webclass.fetch.polite_client import PoliteClient
    from webclass.seeds.catalogues import fetch_list
    from webclass.seeds.live import direct_settings

    async def download() -> "ListFile":
        client = DirectClient(settings := direct_settings())
        try:
            return await fetch_list(PoliteClient(client, settings), url, trusted=True)
        finally:
            await client.close()

    return asyncio.run(download())

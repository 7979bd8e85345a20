"""Tells the user which columns a site has left empty, and the command that would teach them."""

import shlex
from collections.abc import Collection, Iterator

from webclass.sites.groups import is_open
from webclass.store import Database
from webclass.store.curation import groups as stored
from webclass.store.curation.teaching import label_of

MOST_SITES = 5


def empty_column_lines(database: Database, classes: Collection[str], sites: Collection[str]) -> list[str]:
    """The lines to print for the user's own classes among `classes`. With no `sites`, all learned sites are covered."""
    gaps = list(_gaps(database, classes, sites))
    more = [f"{len(gaps) - MOST_SITES:,} more sites were learned: see `webclass wrappers`."] * (len(gaps) > MOST_SITES)
    return [line for gap in gaps[:MOST_SITES] for line in gap] + more


def _gaps(database: Database, classes: Collection[str], sites: Collection[str]) -> Iterator[list[str]]:
    ontology = database.ontology
    with database.read() as connection:
        for (name, site), learned in stored.learned_groups(connection, ontology).items():
            page_class = ontology.classes[name]
            if name not in classes or not is_open(page_class) or (sites and site not in sites):
                continue
            rows = stored.rows_from(connection, name, site)
            wanted = [each.name for each in page_class.attributes.values() if not each.node.one("wc:optional")]
            empty = [each for each in wanted if all(row.get(each) in (None, [], "") for row in rows)]
            members = sum(len(each.listed) for each in learned.groups if each.is_listed)
            lines = [f"{site} lists {members:,} pages, which are now read as {name}."] if members else []
            if not empty or not (rows or (len(classes) == 1 and stored.pages_of(connection, site))):
                yield from [lines] if lines else []
                continue
            urls = [each.example for each in learned.groups] + [row["url"] for row in rows if row["url"]]
            url = next(iter(urls), "URL")
            label = label_of(connection, url)
            said = (
                f"On {site}, {name} has nothing in {', '.join(empty)}." if rows else f"No {name} was found on {site}."
            )
            if label and (given := [each for each in empty if label.values.get(each)]):
                said += f" Its label's {', '.join(given)} is not on the page, or is not of that type."
            values = " ".join(f'--value "{each}=…"' for each in empty)
            yield [
                *lines,
                f"{said} To teach it, copy one record's values:",
                f"  webclass label {shlex.quote(url)} {name} {values}",
            ]

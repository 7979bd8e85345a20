"""The CSV that HotCRP takes under "Bulk update", which makes each person a member of the programme committee."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

from webclass.errors import UserError
from webclass.knowledge import PageClass
from webclass.mediator.exports import ExportInfo
from webclass.mediator.exports.plain import write_csv
from webclass.mediator.wording import printable
from webclass.resolve.display import worded

FIELDS = ("name", "email", "affiliation")
COMMENT_MARKS = "#% "  # HotCRP skips a line that begins with # or %


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    names = hotcrp_attributes(info.page_class)
    if "email" not in names:
        classes = [name for name, each in info.database.ontology.classes.items() if hotcrp_attributes(each)]
        raise UserError(f"the format hotcrp is a list of people: keep to the class {' or '.join(classes)}")
    write_csv(_users(rows, names), out, replace(info, columns=[*FIELDS, "roles"]))


def _users(rows: Iterable[dict[str, Any]], names: dict[str, str]) -> Iterator[dict[str, str]]:
    """One HotCRP user for each e-mail address. People with no address are left out, with a warning."""
    written, lacking = set(), 0
    for row in rows:
        cells = {field: printable(worded(row.get(names.get(field, "")))).lstrip(COMMENT_MARKS) for field in FIELDS}
        if not (address := cells["email"].lower()):
            lacking += 1
        elif address not in written:
            written.add(address)
            yield cells | {"roles": "pc"}
    if lacking:
        logging.getLogger(__name__).warning(f"Left out {lacking:,} with no e-mail address, which HotCRP needs.")


def hotcrp_attributes(page_class: PageClass | None) -> dict[str, str]:
    """For each of HotCRP's fields that the class has, the name of its attribute."""
    attributes = page_class.attributes.values() if page_class else ()
    return {field: each.name for each in attributes if (field := each.node.one("wc:hotcrpField"))}

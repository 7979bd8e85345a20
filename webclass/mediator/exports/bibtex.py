"""BibTeX, in UTF-8."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TextIO
from urllib.parse import quote

from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.mediator.exports import ExportInfo, identified
from webclass.mediator.wording import printable
from webclass.reading.folding import fold
from webclass.resolve.display import titles_of, worded
from webclass.resolve.moments import values_of

# BibTeX counts even escaped braces, so a lone one has to be a command.
NAMED = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
ESCAPES = str.maketrans({**{each: f"\\{each}" for each in "&%$#_"}, **{k: f"\\text{v}{{}}" for k, v in NAMED.items()}})
WITH_GENERATION = re.compile(r"(.+?) ((?:[a-z]+ )*\S+) ([JS]r\.|I{2,3}|IV)")
VERBATIM = ("doi",)


@dataclass(frozen=True)
class _BibtexTerms:
    bibtex_type: str = "misc"
    bibtex_venue: str = "howpublished"
    bibtex_field: str = ""


def write(rows: Iterable[dict[str, Any]], out: TextIO, info: ExportInfo) -> None:
    for page_class, entity, first_id in identified(rows, info):
        kind = page_class.subclasses.get(entity["class"], page_class.root).node.read(_BibtexTerms)
        fields = _fields(page_class, entity, kind.bibtex_venue)
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items())
        out.write(f"@{kind.bibtex_type}{{{_key(fields, first_id)},\n{lines}}}\n\n")


def _fields(page_class: PageClass, entity: dict[str, Any], venue: str) -> dict[str, str]:
    fields = {"title": _escaped(titles_of(page_class, entity)[-1])}
    for attribute in page_class.attributes.values():
        name = attribute.node.read(_BibtexTerms).bibtex_field
        if name and (values := values_of(attribute, entity)):
            fields[venue if name == "venue" else name] = _text(attribute, name, values)
    if entity["url"]:
        fields["url"] = _verbatim(entity["url"])
    return fields | {"title": f"{{{fields['title']}}}"}  # the second braces keep its capitals


def _text(attribute: Attribute, name: str, values: list[Any]) -> str:
    if attribute.datatype == Datatype.URL or name in VERBATIM:
        return _verbatim(worded(values[0]))
    if attribute.related:
        return " and ".join(map(_name, values))
    return _escaped(", ".join(map(worded, values)))


def _name(person: dict[str, Any]) -> str:
    """A person as "Last, First" or "Last, Jr., First" if the parts are known. An organization is put in braces."""
    name, family, given = person["name"], person.get("family"), person.get("given")
    if family == name:
        return f"{{{_escaped(name)}}}"
    if family and given and name.startswith((f"{given} {family}", family + given)):
        parts = [family, name[len(f"{given} {family}") :].strip(), given]
    else:  # BibTeX parts it rightly, unless it ends in "Jr."
        parts = [*match.group(2, 3, 1)] if (match := WITH_GENERATION.fullmatch(name)) else [name]
    escaped = (_escaped(part) for part in parts if part)
    return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\sand\s", part) else part for part in escaped)


def _escaped(text: str) -> str:
    return printable(text).translate(ESCAPES).replace("@", "{@}")


def _verbatim(text: str) -> str:
    return quote(text, safe="%/:?#[]@!$&'()*+,;=~<>")


def _key(fields: dict[str, str], first_id: str) -> str:
    first_author = re.findall("[a-z]+", fold(fields.get("author", "").split(" and ")[0].partition(",")[0]))
    title = re.findall("[a-z]{3,}", fold(fields["title"]))
    year = re.sub(r"\D", "", fields.get("year", ""))
    return "".join([*(first_author[-1:] or title[:1]), year, "-", first_id[:8]]).lstrip("-")

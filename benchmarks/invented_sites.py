"""Invented whole sites with labels, to train on. They are model-written and model-labelled; no person in them is real.

    python benchmarks/invented_sites.py FOLDER [SITE ...]    # writes learn.warc.gz and learn.labels.jsonl

Each file of invented/ is a site. It has a `url`, a `name`, a `menu` ("Text=/path|..."), and a Jinja `template` that
is given `title`, `body` and `path`. `pages` maps a path to [label, title, body], the front page first. Each of
`groups` has a `label`, a `layout` for the body, and `rows`, a line for each page, whose cells `fields` names.
A label is "other", "unsure", a subclass, or "Subclass=Name" where the entity's name is not the page's title.
Several fair subclasses are written "Conference/Workshop". `values` maps a path to its entity's values, in the corpus's
keys and form, with `false` for null and `{any = [...]}` for several fair answers; they replace what the label implies.
Every template sees the menu and the groups as lists, which the filter `each` writes out.
"""

import re
import string
import sys
import tomllib
from pathlib import Path
from urllib.parse import urljoin

import jinja2
import lxml.html
from public_sets import write_archive, write_lines

from webclass.reading import RawPage

FOLDER = Path(__file__).with_name("invented")
SUBCLASSES = {
    "cfp": "Conference Workshop LiveEvent SpecialIssue",
    "paper": "Paper JournalArticle ConferencePaper WorkshopPaper Preprint Thesis TechnicalReport BookChapter",
    "researcher": "Researcher",
    "organization": "ResearchGroup Institute Department Society",
    "project": "Project",
}
TOPS = {subclass: top for top, subclasses in SUBCLASSES.items() for subclass in subclasses.split()}


def each(records, pattern='<li><a href="$path">$title</a></li>'):
    return "\n".join(string.Template(pattern).substitute(record) for record in records)


JINJA = jinja2.Environment()
JINJA.filters["each"] = each


def records_of(group):
    fields = group["fields"].split()
    rows = (dict(zip(fields, line.split("|"), strict=True)) for line in group["rows"].strip().splitlines())
    return [{"label": group.get("label"), "layout": group["layout"], **row} for row in rows]


def with_nulls(value):
    """TOML has no null, so the files write false for it."""
    if isinstance(value, dict):
        return {key: with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_nulls(item) for item in value]
    return None if value is False else value


def label_of(url, record, html, stated):
    kind, _, name = record["label"].partition("=")
    if kind in ("other", "unsure"):
        return {"url": url, "kind": kind}
    subclasses = kind.split("/")
    top = TOPS[subclasses[0]]
    values = {"title" if top == "paper" else "name": name or record["title"]}
    if top == "paper":
        authors = record.get("authors", "").split(", ")
        if all(author and author in html for author in authors):
            values["authors"] = authors
        if "year" in record and record["year"] in html:
            values["year"] = int(record["year"])
    return {"url": url, "kind": "content", "top": top, "class": subclasses, "values": values | with_nulls(stated)}


def folder_of(url):
    """What the addresses of the pages below this one begin with."""
    return re.sub(r"/((index\.\w+|home)/?)?$", "", url) + "/"


def read_site(file):
    """A site's pages, each with its label."""
    site = tomllib.loads(file.read_text(encoding="utf-8"))
    groups = {name: records_of(group) for name, group in site.get("groups", {}).items()}
    menu = [dict(zip(("title", "path"), item.split("=", 1), strict=True)) for item in site["menu"].split("|")]
    records = [
        {"path": path, "label": label, "title": title, "layout": body}
        for path, (label, title, body) in site["pages"].items()
    ]
    records += [record for group in groups.values() for record in group]
    template = JINJA.from_string(site["template"])
    found = []
    for record in records:
        context = {"name": site["name"], "menu": menu, "front": record is records[0], **groups, **record}
        body = JINJA.from_string(record["layout"]).render(context)
        # The files leave out quotes and optional end tags, which generators write.
        tree = lxml.html.document_fromstring(template.render(context, body=body))
        html = lxml.html.tostring(tree, encoding="unicode", doctype="<!DOCTYPE html>")
        url = urljoin(site["url"], record["path"])
        stated = site.get("values", {}).get(record["path"], {})
        found.append((RawPage(url, html.encode(), "text/html"), label_of(url, record, html, stated)))
    entities = [label["url"] for _, label in found if label["kind"] == "content"]
    for page, label in found:
        above = [url for url in entities if page.url.startswith(folder_of(url))]
        if label["kind"] == "other" and above:
            label["of"] = max(above, key=len)
    return found


def sites(names=()):
    """Yields a list of (page, label) for each site, or for those named."""
    for file in sorted(FOLDER.glob("*.toml")):
        if not names or file.stem in names:
            yield read_site(file)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    labelled = [pair for site in sites(sys.argv[2:]) for pair in site]
    write_archive(folder / "learn.warc.gz", [page for page, _ in labelled])
    write_lines(folder / "learn.labels.jsonl", [label for _, label in labelled])

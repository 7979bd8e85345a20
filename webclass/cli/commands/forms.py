"""`webclass forms`"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from webclass.cli.database import opened
from webclass.cli.output import say

if TYPE_CHECKING:
    from webclass.forms.sources import FormSource

MAX_OPTIONS_SHOWN = 8


@click.command("forms")
@click.option("--like", metavar="FORM", help="List the forms that are similar to this one: an id or an address.")
@click.option(
    "--schema", metavar="FORM|CLASS", help="Merge the fields of this form and similar ones, or of a class's forms."
)
@click.option("--format", "output", type=click.Choice(["text", "jsonl"]), default="text", show_default=True)
def command(like: str | None, schema: str | None, output: str) -> None:
    """List the search forms that crawls have found.

    Each form is shown with the class that it leads to, and the attribute that each of its fields asks for.

    \b
    Examples:
      webclass forms
      webclass forms --like https://library.example/search
      webclass forms --schema paper
    """
    from webclass.forms.comparing import FormComparer
    from webclass.forms.sources import list_sources, named_form

    if like and schema:
        raise click.UsageError("give --like or --schema, not both")
    with opened() as database:
        ontology, sources = database.ontology, list_sources(database)
    comparer = FormComparer(list({each.form.id: each.form for each in sources}.values()), ontology)
    if schema:
        group = [each.form for each in sources if each.page_class == schema.lower()]
        if schema.lower() not in ontology.classes:
            form = named_form(sources, schema)
            group = [form, *(other for other, _ in comparer.similar(form))]
        rows = [asdict(each) for each in comparer.unified(group)]
    elif like:
        similar = comparer.similar(named_form(sources, like))
        rows = [
            _row(each) | {"similarity": round(score, 2)}
            for form, score in similar
            for each in sources
            if each.form == form
        ]
    else:
        rows = [_row(each) for each in sources]
    for row in rows:
        say(*([json.dumps(row)] if output == "jsonl" else _field_lines(row) if schema else _source_lines(row)))
    if not rows:
        click.echo("No such form has been met." if sources else "No crawl has met a search form yet.", err=True)


def _row(source: "FormSource") -> dict[str, Any]:
    form = source.form
    return {
        "id": form.id,
        "method": form.method,
        "action": form.action,
        "page": source.page_url,
        "class": source.page_class,
        "status": source.status,
        "requests": source.requests,
        "results": source.results,
        "fields": [
            {"name": each.name, "label": each.label, "type": each.type, "attribute": source.mapping.get(each.name)}
            for each in form.inputs
        ],
    }


def _source_lines(row: dict[str, Any]) -> Sequence[str]:
    serves = (
        f"serves {row['class']}, {row['results']:,} results from {row['requests']:,} requests; " if row["class"] else ""
    )
    likeness = f"  (similarity {row['similarity']:.2f})" if "similarity" in row else ""
    fields = [
        f"    {each['name']} ({each['label'] or each['type']})"
        + (f" -> {each['attribute']}" if each["attribute"] else "")
        for each in row["fields"]
    ]
    return [f"{row['id']}  {row['method']} {row['action']}{likeness}", f"  {serves}{row['status']}", *fields]


def _field_lines(row: dict[str, Any]) -> Sequence[str]:
    more = ", ..." if len(row["options"]) > MAX_OPTIONS_SHOWN else ""
    options = f": {', '.join(row['options'][:MAX_OPTIONS_SHOWN])}{more}" if row["options"] else ""
    return [f"{row['label']} ({row['type']}{options})", *(f"    {form}  {name}" for form, name in row["names"].items())]

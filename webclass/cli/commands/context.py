"""webclass context"""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webclass.api import connect
from webclass.cli.database import opened
from webclass.cli.options import any_format_option, limit_option
from webclass.cli.output import print_table, say
from webclass.errors import UserError

if TYPE_CHECKING:
    from webclass.mediator.api import Mediator
    from webclass.store.curation.contexts import ContextRow, StepResult

TABLE_ROWS = 50


@click.group()
def command() -> None:
    """Filter, rank and group rows by steps that are saved in a file.

    The file is called a context, and it has one step on each line. These are the steps:

    \b
    search QUERY                              as `webclass search`
    country pt | domain edu | host WORD | path WORD | pattern REGEX | resembles URL edits=2
    links-to URL | linked-from URL | near URL hops=2 | like URL unlike URL | label WORD | run NUMBER
    drop STEP | boost 3 STEP                  remove or favour what the step would keep
    rank pagerank | hubs | authorities | like URL | search QUERY
    group clusters | communities | country | domain | host
    top 10

    \b
    Example:
      webclass context run nearby.context
    """


@command.command()
@click.argument("file")
@any_format_option
@limit_option
def run(file: str, format_: str, limit: int | None) -> None:
    """Run a context, and print and save its result.

    What each step removed is written to standard error.

    \b
    Example:
      webclass context run nearby.context --format ics
    """
    from webclass.mediator.contexts.running import run_context
    from webclass.store.curation.contexts import ContextRun, save_run

    with connect() as mediator:
        stages = run_context(mediator, file)
        with mediator.database.write() as connection:
            number = save_run(connection, ContextRun(str(Path(file).resolve()), stages))
        _print_stages(stages)
        click.echo(f"Kept as run {number}.", err=True)
        _print_rows(mediator, Path(file).stem, stages[-1].rows, format_, limit)


@command.command()
def history() -> None:
    """List the saved runs.

    \b
    Example:
      webclass context history
    """
    from webclass.store.curation.contexts import list_runs

    with opened() as database, database.read() as connection:
        runs = list_runs(connection)
    rows = [(number, f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}", size, file) for number, file, at, size in runs]
    print_table(("run", "when", "entities", "file"), rows)


@command.command()
@click.argument("number", metavar="RUN")
@click.option("--after", type=int, metavar="LINE", help="Show the result as it stood after the step on this line.")
@click.option("--removed", type=int, metavar="LINE", help="Show what the step on this line removed.")
@any_format_option
@limit_option
def show(number: str, after: int | None, removed: int | None, format_: str, limit: int | None) -> None:
    """Show an earlier result, without running anything.

    \b
    Example:
      webclass context show 1 --removed 2
    """
    from webclass.store.curation.contexts import ContextRow, load_run

    if None not in (after, removed):
        raise UserError("give --after or --removed, not both")
    with connect() as mediator:
        with mediator.database.read() as connection:
            file, stages = load_run(connection, number)
        lines = [stage.line for stage in stages]
        line = next(each for each in (after, removed, lines[-1]) if each is not None)
        if line not in lines:
            raise UserError(f"run {number} has steps on lines {', '.join(map(str, sorted(lines)))}, not on {line}")
        stage = stages[at := lines.index(line)]
        rows = list(map(ContextRow, stage.removed)) if removed else stage.rows
        _print_stages(stages[: at + 1])
        _print_rows(mediator, Path(file).stem, rows, format_, limit)


def _print_stages(stages: Sequence["StepResult"]) -> None:
    for stage in stages:
        names = "; ".join(stage.examples) + "; …" * (len(stage.removed) > len(stage.examples))
        removed = f", {len(stage.removed):,} removed ({names})" * bool(stage.removed)
        say(f"line {stage.line}: {stage.text} → {len(stage.rows):,} left{removed}", err=True)


def _print_rows(mediator: "Mediator", name: str, rows: Sequence["ContextRow"], format_: str, limit: int | None) -> None:
    from webclass.mediator import exports
    from webclass.mediator.contexts.running import entities_of
    from webclass.resolve.display import titles_of
    from webclass.store.entities.entities import class_of

    shown = rows[: TABLE_ROWS if format_ == "table" and limit is None else limit or None]
    found = entities_of(mediator, shown)
    if format_ == "table":
        skip = 0 if any(row.group for row in rows) else 1
        cells = [
            (row.group, f"{row.score:.3f}", entity["class"], ": ".join(titles_of(each, entity)), entity["url"])[skip:]
            for each, entity, row in found
        ]
        print_table(("group", "score", "class", "name", "url")[skip:], cells)
        if len(shown) < len(rows):
            click.echo(f"{len(shown)} of {len(rows):,} (--limit 0 shows all)", err=True)
        return
    with mediator.database.read() as connection:
        names = set(class_of(connection, [row.id for row in shown]).values())
    subject = exports.ExportInfo(
        name, mediator.ontology.classes.get(names.pop()) if len(names) == 1 else None, mediator.database
    )
    entities = (entity | {"context": {"score": row.score, "group": row.group or None}} for _, entity, row in found)
    with exports.standard_output() as out:
        exports.write(format_, entities, out, subject)

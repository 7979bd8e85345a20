"""Runs a correction and reports its effect, for the commands that change rows."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from webclass.store import Database


def run_correction(action: Callable[["Database"], str | None], dry_run: bool = False) -> None:
    """Prints the id that the action returns, and to standard error what it changed."""
    from webclass.knowledge import load_ontology
    from webclass.mediator.changes import report
    from webclass.mediator.wording import printable
    from webclass.store import open_database
    from webclass.store.curation.effects import observe

    with open_database(None, load_ontology(), create=False) as database:
        effect = observe(database, action, dry_run)
        told = report(database.ontology, effect)
    for line in (*told["changes"], told["summary"] + " Nothing was saved." * dry_run):
        click.echo(printable(line), err=True)
    if effect.result:
        click.echo(effect.result)

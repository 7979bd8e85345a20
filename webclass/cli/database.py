"""Opens the user's database for a command, and reports what a correction does to it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from webclass.cli.output import say

if TYPE_CHECKING:
    from webclass.store import Database


def opened(create: bool = False) -> "Database":
    """The database of WEBCLASS_DB, with the classes of WEBCLASS_ONTOLOGY."""
    from webclass.knowledge import load_ontology
    from webclass.store import open_database

    return open_database(None, load_ontology(), create=create)


def run_correction(action: Callable[["Database"], str | None], dry_run: bool = False) -> None:
    """Prints the id that the action returns, and to standard error what it changed."""
    from webclass.mediator.changes import report
    from webclass.store.curation.effects import observe

    with opened() as database:
        effect = observe(database, action, dry_run)
        told = report(database.ontology, effect)
    say(*told["changes"], told["summary"] + " Nothing was saved." * dry_run, err=True)
    if effect.result:
        say(effect.result)

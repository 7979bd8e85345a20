"""`webclass correct`"""

from functools import partial

import click

from webclass.cli.database import run_correction


@click.command(context_settings={"ignore_unknown_options": True})  # so that "-3" is a value
@click.argument("entity", metavar="ID|URL")
@click.argument("attribute")
@click.argument("values", nargs=-1, metavar="[VALUE]...")
@click.option("--round", "round_", default="", metavar="ROUND", help="The round to change, if the date has several.")
@click.option("--add", multiple=True, metavar="VALUE", help="Add this to a list, and leave its other values alone.")
@click.option("--remove", multiple=True, metavar="VALUE", help="Take this out of a list, and leave the others alone.")
@click.option("--empty", is_flag=True, help="Keep the attribute empty.")
@click.option("--undo", is_flag=True, help="Drop the correction, and let the pages decide again.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
def command(
    entity: str,
    attribute: str,
    values: tuple[str, ...],
    round_: str,
    add: tuple[str, ...],
    remove: tuple[str, ...],
    empty: bool,
    undo: bool,
    dry_run: bool,
) -> None:
    """Set a value in a row, so that later crawls do not change it.

    Name the row by its id or by the address of one of its pages. Several values replace a whole list.

    \b
    Examples:
      webclass correct https://foo.example/2027/ deadline 2027-02-15
      webclass correct https://foo.example/2027/ deadline "1 June 2027, 23:59 AoE" --round 2
      webclass correct 3f9a1c0e5b7d2468 topics "Web search" "Data mining"
      webclass correct 3f9a1c0e5b7d2468 committee --remove "Rui Costa" --add "name=Ana Lima; role=senior"
    """
    from webclass.resolve.correcting.items import Edit
    from webclass.store.curation import corrections

    if unknown := [each for each in (entity, attribute, *values) if each.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    if bool(values) + bool(add or remove) + empty + undo != 1:
        raise click.UsageError("give a value, or --add and --remove, or --empty, or --undo")
    if round_ and not (values or empty):
        raise click.UsageError("--round goes with a value or with --empty")
    if undo:
        action = partial(corrections.uncorrect)
    elif edits := [*(Edit(each, None) for each in remove), *(Edit(None, each) for each in add)]:
        action = partial(corrections.edit_items, edits=edits)
    else:
        action = partial(corrections.correct, values=values, round_=round_)
    run_correction(lambda database: action(database, entity, attribute), dry_run)

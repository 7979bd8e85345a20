"""webclass watch"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from webclass.api import connect
from webclass.cli.database import opened
from webclass.cli.options import (
    joined,
)
from webclass.cli.output import print_table, say
from webclass.config import setting
from webclass.errors import UserError

profile_option = click.option(
    "--profile", default="default", show_default=True, help="The person or group whose watch it is."
)


def channel_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--feed", metavar="FILE", help="Keep an Atom feed of the reports in this file."),
        click.option("--webhook", metavar="URL", help="POST each report here as JSON."),
        click.option("--email", metavar="ADDRESS", help="Mail each report here, through WEBCLASS_SMTP."),
    ):
        function = option(function)
    return function


def _given(channels: dict[str, Any]) -> dict[str, str]:
    return {channel: address for channel, address in channels.items() if address is not None}


@click.group()
def command() -> None:
    """Get a report of what is new, changed or nearly due.

    Reports are sent at the end of each crawl, by e-mail, to a webhook or to an Atom file.

    \b
    Example:
      webclass watch add "workshops on robotics" --email me@example.org
    """


@command.command()
@click.argument("query", nargs=-1)
@click.option("--page", metavar="URL", help="Watch one page's text instead of a search.")
@click.option("--context", metavar="FILE", help="Watch what a saved context keeps.")
@click.option("--name", help="What reports call the watch.  [default: what it watches]")
@click.option(
    "--remind",
    metavar="DAYS",
    type=click.IntRange(0, 3650),
    default=7,
    show_default=True,
    help="Remind this many days before a deadline; 0 for never.",
)
@profile_option
@channel_options
def add(
    query: tuple[str, ...],
    page: str | None,
    context: str | None,
    name: str | None,
    remind: int,
    profile: str,
    **channels: Any,
) -> None:
    """Watch a search, a context or a page.

    --email, --webhook and --feed apply to all the watches of the profile.

    \b
    Example:
      webclass watch add "open workshops in Europe" --feed news.atom
    """
    from webclass.mediator.watches.manage import add_watch
    from webclass.store.curation.watches import Watch

    given = {"search": joined(query), "page": page, "context": context and str(Path(context).resolve())}
    targets = [(kind, target) for kind, target in given.items() if target]
    if len(targets) != 1:
        raise UserError("give one thing to watch: a query, --context or --page")
    [(kind, target)] = targets
    with connect() as mediator:
        known = add_watch(mediator, Watch(profile, name or target, kind, target, remind), _given(channels))
    now = f"{known} matching now" if kind != "page" else "stored" if known else "the next crawl fetches it"
    click.echo(f"Watching {name or target!r} for {profile} ({now}).")
    if channels["email"] and not setting("WEBCLASS_SMTP"):
        click.echo("No mail can be sent until WEBCLASS_SMTP names a server, as smtp://USER:PASSWORD@HOST.", err=True)


@command.command("list")
def list_() -> None:
    """List the watches, and any reports that are not delivered yet.

    \b
    Example:
      webclass watch list
    """
    from webclass.store.curation import watches as stored

    with opened() as database, database.read() as connection:
        profiles, waiting = stored.all_profiles(connection), stored.undelivered(connection)
        rows = [
            (
                each.profile,
                each.name,
                each.kind,
                each.target,
                each.remind_days,
                ", ".join(profiles[each.profile].channels),
            )
            for each in stored.all_watches(connection)
        ]
    print_table(("profile", "name", "kind", "target", "remind", "channels"), rows)
    for each in waiting:
        state = "Given up" if each.is_given_up else "Undelivered"
        say(f"{state}: the {each.channel} of {each.report.profile} ({each.error or 'not tried yet'})")


@command.command()
@click.argument("name")
@profile_option
def remove(name: str, profile: str) -> None:
    """Stop a watch.

    \b
    Example:
      webclass watch remove "open workshops in Europe"
    """
    from webclass.mediator.watches.manage import remove_watch

    with opened() as database:
        remove_watch(database, profile, name)


@command.command()
@click.argument("name")
@channel_options
def profile(name: str, **channels: Any) -> None:
    """Set where a profile's reports go.

    An empty value turns that channel off.

    \b
    Example:
      webclass watch profile ana --email ana@example.org --webhook ""
    """
    from webclass.mediator.watches.manage import set_channels

    with opened() as database:
        set_channels(database, name, _given(channels))


@command.command()
def run() -> None:
    """Check the watches and send the reports, without crawling.

    It prints nothing when all is well, and exits with 1 if a watch or a delivery failed.

    \b
    Example:
      webclass watch run
    """
    from webclass.mediator.watches.manage import run_watches

    with opened() as database:
        if problems := run_watches(database).problems:
            raise UserError("; ".join(problems))

"""Options that several commands have."""

import click


def _assigned(_context: click.Context, _option: click.Parameter, assignments: tuple[str, ...]) -> dict[str, str]:
    if wrong := [each for each in assignments if "=" not in each[1:]]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE", param_hint="-s")
    return dict(each.split("=", 1) for each in assignments)


settings_option = click.option(
    "-s",
    "--set",
    "settings",
    multiple=True,
    callback=_assigned,
    metavar="NAME=VALUE",
    help="Set a Scrapy or webclass setting.",
)

"""The `webclass` command."""

import importlib
from typing import Any

import click

from webclass.cli.output import say
from webclass.errors import UserError

COMMANDS_BY_TASK = {
    "Get started": ("demo", "extract", "init"),
    "Fill the tables": ("crawl", "import", "reanalyse"),
    "Read the tables": ("search", "export", "serve", "sql", "sparql", "context"),
    "Keep up to date": ("watch", "sync", "publish"),
    "Correct rows": ("correct", "merge", "split", "delete"),
    "Add and teach classes": ("new", "label", "train", "evaluate", "wrap", "wrappers"),
    "See what happened": ("status", "explain", "forms"),
}


class Commands(click.Group):
    """Loads each command from its module when it is needed, and shows an error as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS_BY_TASK.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for task, names in COMMANDS_BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), _command(name).get_short_help_str(80)) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # `| head` is no error, and Click ends quietly
        except (UserError, OSError) as error:
            say(f"Error: {error}", err=True)
            ctx.exit(error.exit_code if isinstance(error, UserError) else 1)


def _command(name: str) -> click.Command:
    return importlib.import_module(f"webclass.cli.commands.{name}").command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="webclass")
def main() -> None:
    """Name a class of web page and get a live SQL table of it.

    The built-in classes are cfp (calls for papers), paper, researcher, organization and project. Start with
    `webclass demo`. Each command has its own --help, with examples.
    """

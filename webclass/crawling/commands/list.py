"""`scrapy list`, with a mistake in the ontology shown as one line."""

import argparse
import sys

from scrapy.commands import list as scrapy_list

from webclass.errors import UserError


class ListCommand(scrapy_list.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            super().run(args, opts)
        except UserError as error:
            print(f"Error: {error}", file=sys.stderr)
            self.exitcode = error.exit_code

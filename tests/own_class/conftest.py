from subprocess import CompletedProcess

import pytest
from click.testing import CliRunner

from support.web import write_warc
from support.zygote import QuickShell
from webclass.cli import main


class User(QuickShell):
    """Defines a class by its names, and crawls archives."""

    def __init__(self, folder, **environment):
        settings = {"WEBCLASS_ONTOLOGY": folder / "classes", "WEBCLASS_DB": folder / "own.db"}
        super().__init__(folder, **settings | environment)

    def complete(self, arguments, program, timeout):
        """Only a crawl needs a process of its own."""
        if arguments[0] == "crawl":
            return super().complete(arguments, program, timeout)
        result = CliRunner(env=self.environment).invoke(main, list(map(str, arguments)), catch_exceptions=False)
        return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)

    def new(self, name, *columns):
        self.name = name
        self.run("new", name, *(f"--attribute={each}" for each in columns))

    def crawl(self, pages, *options):
        return self.run("crawl", self.name, "--archive", write_warc(self.folder / "site.warc", pages), *options)

    def label(self, url, **values):
        return self.run("label", url, self.name, *(f"--value={name}={text}" for name, text in values.items()))

    def table(self, *columns):
        return sorted((tuple(row[each] for each in columns) for row in self.export(self.name)), key=str)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture
def each_user(tmp_path, database_url):
    """Runs a test on SQLite and on PostgreSQL."""
    return User(tmp_path, WEBCLASS_DB=database_url)

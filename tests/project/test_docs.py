"""The manual stays true to the program."""

import os
import pkgutil
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from webclass.cli import commands, main

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "docs").glob("*.md"))
TEXTS = {path: path.read_text(encoding="utf-8") for path in [*PAGES, *ROOT.glob("*.md")]}
SCRIPT = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = main.list_commands(click.Context(main))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_in_the_manual_and_has_an_example(name):
    used = re.compile(rf"webclass {name}\b")
    assert any(used.search(TEXTS[page]) for page in PAGES)
    assert used.search(main.get_command(click.Context(main), name).help.partition("Example")[2])


def test_the_help_gives_every_command_one_whole_line():
    lines = re.findall(r"^  ([a-z]+)  +(.*)", CliRunner().invoke(main, ["--help"]).output, re.MULTILINE)
    assert sorted(name for name, _ in lines) == [module.name for module in pkgutil.iter_modules(commands.__path__)]
    assert [name for name, summary in lines if not re.search(r"\w\.$", summary)] == []


@pytest.mark.parametrize("page", [page for page in PAGES if SCRIPT.search(TEXTS[page])], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_on_the_demos_database(page, demo, tmp_path):
    shutil.copy(demo.database, tmp_path / "webclass.db")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(SCRIPT.findall(TEXTS[page]))
    done = subprocess.run(["bash", "-exc", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert "DeprecationWarning" not in done.stderr


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for path, text in TEXTS.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in TEXTS[ROOT / "README.md"]] == []


def test_the_vocabulary_page_lists_every_term(ontology):
    vocabulary_reference = runpy.run_path(str(ROOT / "docs/write_vocabulary.py"))["vocabulary_reference"]
    assert TEXTS[ROOT / "docs/ontology.md"].endswith(vocabulary_reference(ontology)), "run `make docs`"

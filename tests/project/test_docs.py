"""The manual stays true to the program."""

import json
import pkgutil
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from support.zygote import QuickShell
from webclass.cli import commands, main
from webclass.knowledge import load_ontology
from webclass.knowledge.drafting import draft

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
MANUAL = [*PAGES, README, ROOT / "CONTRIBUTING.md", ROOT / "models/README.md"]
TEXTS = {path: path.read_text(encoding="utf-8") for path in [*MANUAL, ROOT / "CHANGELOG.md"]}
COMMANDS = main.list_commands(click.Context(main))
SOURCE_FOLDERS = ("webclass", "spiders", "pipelines", "ontology")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXTS[page], re.MULTILINE | re.DOTALL)


def named(pattern):
    """Every match in the manual, of which there must be some."""
    found = {each for page in MANUAL for each in re.findall(pattern, TEXTS[page])}
    assert found
    return found


def follow(page, folder):
    """Runs the commands of a page's `sh` blocks in turn, and returns what the last of webclass's printed."""
    shell, output = QuickShell(folder), None
    for command in re.findall(r"(?m)^(.*<<'END'\n(?s:.*?)^END|.+)$", "".join(blocks(page, "sh"))):
        if command.startswith("webclass "):
            arguments = command.partition(" > ")[0]
            done = shell.run(*shlex.split(arguments)[1:])
            assert "Warning" not in done.stderr
            if arguments.startswith(("webclass search", "webclass export")):
                assert done.stdout, f"{command} finds nothing"
            output = done.stdout
        elif command.startswith("cd "):
            shell.folder /= command.removeprefix("cd ")
        else:
            subprocess.run(["bash", "-ec", command], cwd=shell.folder, check=True)
    return output


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_in_the_manual_and_has_an_example(name):
    used = re.compile(rf"webclass {name}\b")
    assert any(used.search(TEXTS[page]) for page in PAGES)
    assert used.search(main.get_command(click.Context(main), name).help.partition("Example")[2])


def test_the_help_gives_every_command_one_whole_line():
    lines = re.findall(r"^  ([a-z]+)  +(.*)", CliRunner().invoke(main, ["--help"]).output, re.MULTILINE)
    assert sorted(name for name, _ in lines) == [module.name for module in pkgutil.iter_modules(commands.__path__)]
    assert [name for name, summary in lines if not re.search(r"\w\.$", summary)] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_on_the_demos_database(page, demo, tmp_path):
    shutil.copy(demo.database, tmp_path / "webclass.db")
    assert follow(page, tmp_path) is not None


def test_the_readmes_page_gives_the_row_that_it_shows(tmp_path):
    row = json.loads(follow(README, tmp_path))
    names, _, cells = (line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\|.*", TEXTS[README])[:3])
    assert [row[name] for name in names] == cells


def test_the_commands_and_options_that_the_manual_names_exist():
    examples = "".join(block for page in MANUAL for block in blocks(page, "text"))
    for line in {*re.findall(r"(?<![@\w])webclass ([a-z].*)", examples), *named(r"`webclass ([a-z][^`]*)`")}:
        command, words = main, line.split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
        assert command, line
        options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= options, line


def test_the_settings_page_has_the_settings_that_the_program_reads():
    code = "".join(path.read_text("utf-8") for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*.py"))
    for_each_engine = {"WEBCLASS_BRAVE_DELAY", "WEBCLASS_BRAVE_CAP", "WEBCLASS_SEARXNG_DELAY"}
    read = set(re.findall(r"\bWEBCLASS_[A-Z_]+", code)) - for_each_engine
    assert set(re.findall(r"\bWEBCLASS_[A-Z_]+", TEXTS[ROOT / "docs/settings.md"])) - for_each_engine == read
    assert named(r"\bWEBCLASS_[A-Z_]+") - for_each_engine == read


def test_the_tables_page_has_the_columns_and_lists_of_each_class(ontology):
    rows = re.findall(r"(?m)^\| `(\w+)` \| (`.*) \| (`.*) \|$", TEXTS[ROOT / "docs/tables.md"])
    shown = {name: [set(re.findall(r"\w+", cell)) - {"series_id"} for cell in cells] for name, *cells in rows}
    assert shown == {
        name: [{each.name for each in page_class.attributes.values() if each.many == many} for many in (False, True)]
        for name, page_class in ontology.classes.items()
    }


def test_the_paths_that_the_manual_names_exist():
    written_by_the_reader = {"ontology/job.ttl"}
    paths = named(r"`(?:python )?((?:webclass|spiders|pipelines|ontology|models|benchmarks|tests|docs)/[\w./]*)")
    assert [path for path in sorted(paths - written_by_the_reader) if not (ROOT / path).exists()] == []


def test_the_manuals_turtle_loads_and_its_terms_exist(ontology, tmp_path):
    [whole], parts = blocks(ROOT / "docs/ontology.md", "turtle"), named(r"(?ms)^```turtle\n((?!@prefix).*?)^```")
    job = draft(ontology, "job", "", (), ("title", "employer", "location", "posted_date:date"))
    (tmp_path / "seminar.ttl").write_text(whole, encoding="utf-8")
    (tmp_path / "job.ttl").write_text("\n".join(["@prefix cfp: <urn:webclass:cfp#> .", job, *parts]), encoding="utf-8")
    assert load_ontology([tmp_path]).classes.keys() - ontology.classes.keys() == {"seminar", "job", "boat"}
    assert named(r"\bwc:\w+") - ontology.nodes.keys() == set()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = [(path, link) for path, text in TEXTS.items() for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)]
    for path, link in links:
        file, _, anchor = link.partition("#")
        target = (path.parent / (file or path.name)).resolve()
        assert target.exists(), f"{path.name} links to {link}"
        headings = re.findall(r"(?m)^#+ (.*)", TEXTS.get(target, ""))
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert anchor in ("", *anchors), f"{path.name} links to {link}"
    assert {f"docs/{page.name}" for page in PAGES} <= {link for path, link in links if path == README}


def test_the_vocabulary_page_lists_every_term(ontology):
    vocabulary_reference = runpy.run_path(str(ROOT / "docs/write_vocabulary.py"))["vocabulary_reference"]
    assert TEXTS[ROOT / "docs/ontology.md"].endswith(vocabulary_reference(ontology)), "run `make docs`"

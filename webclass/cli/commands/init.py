from pathlib import Path

import click

from webclass.errors import UserError

CONFIGURATION = """\
[settings]
default = webclass_settings
"""

SETTINGS = '''\
"""Settings of `scrapy crawl` and `webclass` in this folder. The environment and -s override them."""

from pathlib import Path

from webclass.crawling.settings import *  # noqa: F403

HERE = Path(__file__).parent

WEBCLASS_DB = str(HERE / "webclass.db")
WEBCLASS_ONTOLOGY = str(HERE / "ontology")  # every .ttl file in it is added to the built-in classes

# An address at which the people whose sites you crawl can reach you. It goes into the user agent.
# WEBCLASS_CONTACT = "you@example.org"

# Scrapy's own settings keep their meaning.
# DOWNLOAD_DELAY = 1
'''


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Make a folder for a crawl's settings, classes and database.

    The folder is a Scrapy project, so both `webclass crawl CLASS` and `scrapy crawl CLASS` work in it.

    \b
    Example:
      webclass init deadlines && cd deadlines && scrapy list
    """
    configuration, settings = folder / "scrapy.cfg", folder / "webclass_settings.py"
    if configuration.exists() and "webclass" not in configuration.read_text(errors="replace"):
        raise UserError(
            f"{folder} is a Scrapy project already: to store what its spiders fetch, add "
            'ADDONS = {"webclass.crawling.addon.Webclass": 100} to its settings'
        )
    (folder / "ontology").mkdir(parents=True, exist_ok=True)
    for file, text in ((configuration, CONFIGURATION), (settings, SETTINGS)):
        if not file.exists():
            file.write_text(text)
    click.echo(
        f"{folder.resolve()} is ready. In it, `scrapy list` names the spiders and {settings.name} holds the settings."
    )

"""Settings that commands share with the crawl."""

import importlib
import os
import re
import sys
from configparser import ConfigParser, Error
from functools import cache
from pathlib import Path
from typing import Any

from webclass.errors import UserError

DEFAULT_DATABASE = "webclass.db"
PLACES = ("WEBCLASS_DB", "WEBCLASS_ONTOLOGY")  # in a project's settings, their paths start from its folder


def setting(name: str, default: str = "") -> str:
    """From the environment, or else from the settings of the Scrapy project."""
    return as_text(os.environ.get(name) or project_settings().get(name) or default)


def as_text(value: object) -> str:
    """A setting as the environment holds it."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def user_path(text: str | Path) -> Path:
    """The path with ~ as the home folder. `Path.expanduser` would raise for a name such as ~old.csv."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def paths_in(text: str) -> list[Path]:
    """The files and folders that a setting such as WEBCLASS_ONTOLOGY names."""
    return [user_path(part.strip()) for part in re.split(f"[,{os.pathsep}]", text) if part.strip()]


def project_folder() -> Path:
    """The nearest folder with a scrapy.cfg, from the working one upwards, or else the working folder.

    A working folder that has its own database is no part of a project above it. A scrapy.cfg above it that has another
    owner does not count, since settings are code.
    """
    return _project_folder(Path.cwd())


@cache
def _project_folder(here: Path) -> Path:
    if (here / DEFAULT_DATABASE).exists():
        return here
    found = next((each for each in (here, *here.parents) if (each / "scrapy.cfg").exists()), here)
    return found if found != here and (found / "scrapy.cfg").stat().st_uid == here.stat().st_uid else here


def from_project_folder(name: str, value: object) -> str:
    """The value that a project gives one of PLACES, with its relative paths made to hold in the working folder."""
    text, folder = as_text(value), project_folder()
    if folder == Path.cwd():
        return text
    if name == "WEBCLASS_ONTOLOGY":
        return as_text([folder / each for each in paths_in(text)])
    scheme = "sqlite:///" if text.startswith("sqlite:///") else ""
    path = text.removeprefix(scheme)
    return text if ":" in path or not path else f"{scheme}{folder / user_path(path)}"


def project_settings() -> dict[str, Any]:
    """The settings of the project in `project_folder`, if there is one."""
    settings = _project_settings(project_folder())
    return settings | {name: from_project_folder(name, settings[name]) for name in PLACES if settings.get(name)}


@cache
def _project_settings(folder: Path) -> dict[str, Any]:
    parser = ConfigParser()
    try:
        parser.read(folder / "scrapy.cfg", encoding="utf-8-sig")
    except (Error, UnicodeError) as error:
        raise UserError(f"scrapy.cfg cannot be read: {str(error).splitlines()[0]}") from None
    name = parser.get("settings", os.environ.get("SCRAPY_PROJECT", "default"), fallback=None)
    if name is None:
        return {}
    sys.path.append(str(folder))  # as Scrapy does
    try:
        module = importlib.import_module(name)
    except Exception as error:
        raise UserError(f"the settings module {name}, which scrapy.cfg names, cannot be loaded: {error}") from None
    return {key: value for key, value in vars(module).items() if key.isupper()}

"""Asks once, on a terminal, for the contact that sites and engines want to see in the user agent."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from webclass.config import setting

QUESTION = """\
Sites and search engines like to know whom to reach about a crawl, and some limit clients that name nobody.
The answer goes in the user agent of every request, and is kept in {}.
Your e-mail address or web page (Enter for none)"""


def use_contact(may_ask: bool = True) -> None:
    """Puts the saved answer in WEBCLASS_CONTACT, unless that is set."""
    if setting("WEBCLASS_CONTACT"):
        return
    file = Path(click.get_app_dir("webclass"), "contact")
    try:
        contact = file.read_text("utf-8", "replace").strip()
    except OSError:
        if not (may_ask and sys.stdin.isatty() and sys.stderr.isatty()):
            return
        contact = click.prompt(QUESTION.format(file), "", show_default=False, value_proc=_checked, err=True)
        with suppress(OSError):  # then it is asked again next time
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{contact}\n", "utf-8")
    os.environ["WEBCLASS_CONTACT"] = contact


def _checked(answer: str) -> str:
    answer = answer.strip()
    if answer and not (answer.isascii() and answer.isprintable() and ("@" in answer or "://" in answer)):
        raise click.BadParameter("give an e-mail address or an address that starts with https://, in ASCII")
    return answer

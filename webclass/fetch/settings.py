"""Scrapy's defaults suit a spider on sites that its author knows. These suit the open web."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from webclass.errors import UserError
from webclass.fetch.archive import open_archive
from webclass.fetch.networks import AddressGuard
from webclass.fetch.posts import AllowedPosts
from webclass.fetch.setting_reader import SettingReader
from webclass.fetch.traps import MAX_BODY_BYTES


def downloader_settings(settings: BaseSettings, archives: Sequence[str | Path] = ()) -> dict[str, Any]:
    """The safe settings to merge into `settings`. A bad archive or setting is refused here, before the crawl starts."""
    options = SettingReader(settings)
    AddressGuard(options.items("WEBCLASS_ALLOW_PRIVATE"))
    AllowedPosts(options.items("WEBCLASS_POST_FORMS"))
    if archives:
        open_archive(archives)
    handler = "webclass.fetch.handlers." + ("ArchiveHandler" if archives else "WebHandler")
    return {
        "DOWNLOAD_HANDLERS": {"http": handler, "https": handler} | dict.fromkeys(("file", "ftp", "s3", "data")),
        "WEBCLASS_ARCHIVE": [str(path) for path in archives],
        "USER_AGENT": user_agent(options.text("WEBCLASS_CONTACT")),
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"},
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
        "DOWNLOAD_WARNSIZE": MAX_BODY_BYTES,
        "DOWNLOAD_TIMEOUT": 60,
        "DNS_TIMEOUT": 15,
        "REACTOR_THREADPOOL_MAXSIZE": 32,  # each DNS look-up holds a thread, and dead names hold it long
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }


def user_agent(contact: str = "") -> str:
    if not (contact.isascii() and contact.isprintable()):
        raise UserError("WEBCLASS_CONTACT must be an e-mail address or URL on one line, in ASCII")
    return f"webclass/{version('webclass')} (focused crawler{f'; +{contact}' if contact else ''})"

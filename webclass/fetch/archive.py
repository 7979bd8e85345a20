"""WARC and WACZ files that stand in for the web."""

import logging
import re
import shutil
import sys
import weakref
import zlib
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, suppress
from functools import cached_property, lru_cache
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile, mkdtemp
from typing import IO, BinaryIO, NamedTuple
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

from webclass.config import user_path
from webclass.errors import UserError
from webclass.fetch.addresses import web_url
from webclass.fetch.failures import Refused, too_large
from webclass.fetch.robots import robots_text, robots_url
from webclass.fetch.traps import MAX_BODY_BYTES
from webclass.spool import Spool
from webclass.urls import url_key, without_tracking

logger = logging.getLogger(__name__)

DAMAGE = (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError, ValueError, zlib.error)
ESCAPED_BY_SCRAPY = re.compile("%(?:27|5[B-E]|60|7[B-D])")  # and left alone by the URL standard
# The body is handed over decoded.
TRANSPORT_HEADERS = frozenset({"content-encoding", "transfer-encoding", "content-length"})


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Capture(NamedTuple):
    """Of two captures of one address, a page beats an error and then the newer wins."""

    is_page: bool
    date: str
    path: Path
    offset: int


class Archive:
    def __init__(self, paths: Sequence[Path]) -> None:
        self.problems: list[str] = []  # one line for each damaged file
        self._captures: dict[int, Capture] = {}  # by `_key`
        self._urls: Spool[tuple[str, int, int]] = Spool()  # of each capture that was kept, its key and its hash too
        self._payloads: dict[str, Capture] = {}
        self._revisits: list[tuple[str, str, str]] = []
        for path in paths:
            for name, file in self._warc_files(path):
                self._index(name, file)
        for url, date, digest in self._revisits:
            if original := self._payloads.get(digest):
                self._keep(url, Capture(True, date, original.path, original.offset))
        self._payloads.clear()
        self._revisits.clear()

    @property
    def urls(self) -> Iterator[str]:
        """Every address but robots.txt, in the order of the files."""
        return (
            url
            for url, key, capture in self._urls
            if hash(self._captures[key]) == capture and not url.endswith("/robots.txt")
        )

    def __contains__(self, url: str) -> bool:
        return _key(url) in self._captures

    def reply(self, url: str, max_size: int = 0) -> Reply | None:
        """A body past `max_size` is refused."""
        capture = self._captures.get(_key(url))
        if capture is None:
            return None
        with capture.path.open("rb") as stream:
            stream.seek(capture.offset)
            record = next(ArchiveIterator(stream))
            body = _body(record, max_size)
        headers = record.http_headers.headers if record.http_headers else [("Content-Type", record.content_type or "")]
        return Reply(_status(record), [each for each in headers if each[0].lower() not in TRANSPORT_HEADERS], body)

    def robots(self, url: str) -> str:
        """The rules of the URL's site. A robots.txt that is missing, failed or cannot be read forbids nothing."""
        with suppress(Refused, *DAMAGE):
            if reply := self.reply(robots_url(url), MAX_BODY_BYTES):
                return robots_text(reply.status, reply.body) or ""
        return ""

    def _warc_files(self, path: Path) -> list[tuple[str, Path]]:
        """The file itself, or those inside a WACZ file, each with its name for messages."""
        try:
            with path.open("rb") as stream:
                if stream.read(4) != b"PK\3\4":
                    return [(str(path), path)]
            with ZipFile(path) as package:
                names = [name for name in package.namelist() if name.endswith((".warc", ".warc.gz"))]
                files = [(f"{name} in {path}", self._unpacked(package.open(name))) for name in names]
        except OSError as error:
            raise UserError(f"cannot read the archive {path}: {error.strerror}") from None
        except (BadZipFile, RuntimeError, *DAMAGE) as error:
            raise UserError(f"{path} is a damaged or truncated WACZ file: {error}") from None
        if not files:
            raise UserError(f"{path} is a ZIP file with no WARC file in it")
        return files

    def _unpacked(self, source: IO[bytes]) -> Path:
        """A temporary copy, in which records can be sought."""
        with source, NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(source, copy)
        return Path(copy.name)

    @cached_property
    def _scratch(self) -> str:
        folder = mkdtemp(prefix="webclass-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _index(self, name: str, path: Path) -> None:
        whole = 0
        try:
            # warcio prints its own complaints about damage, which is reported below in one line.
            with path.open("rb") as stream, redirect_stderr(StringIO()):
                for record, offset in _whole_records(stream):
                    whole += 1
                    self._add(record, path, offset)
        except OSError as error:
            raise UserError(f"cannot read the archive {name}: {error.strerror}") from None
        except DAMAGE as error:
            if "non-chunked gzip" in str(error):
                raise UserError(f"{name} is gzipped as a whole: unpack it with gunzip and give the .warc") from None
            if whole:
                self.problems.append(f"{name} is truncated or damaged: using its first {whole:,} whole records")
        if not whole:
            raise UserError(f"{name} is not a WARC or WACZ file, or is truncated before the end of its first record")

    def _add(self, record: ArcWarcRecord, path: Path, offset: int) -> None:
        url = web_url(record.rec_headers.get("WARC-Target-URI") or "")
        date, digest = record.rec_headers.get("WARC-Date") or "", record.rec_headers.get("WARC-Payload-Digest")
        if url and record.rec_type == "revisit":
            self._revisits.append((url, date, digest))
        elif url and record.rec_type in ("response", "resource") and (status := _status(record)):
            location = record.http_headers.get("Location") if 300 <= status < 400 else None
            circular = location is not None and url_key(web_url(location, url) or "") == url_key(url)
            capture = Capture(status < 400 and status != 304 and not circular, date, path, offset)
            self._keep(url, capture)
            if digest and status == 200:
                self._payloads[digest] = capture

    def _keep(self, url: str, capture: Capture) -> None:
        known = self._captures.get(key := _key(url))
        if known is None or (capture != known and capture[:2] >= known[:2]):
            self._captures[key] = capture
            self._urls.append((url, key, hash(capture)))


def open_archive(paths: Sequence[str | Path]) -> Archive:
    """The index of these files, made once in a process and again if they change. Damage is logged as a warning."""
    files = tuple(map(user_path, paths))
    return _open(files, tuple(file.stat().st_mtime_ns for file in files if file.exists()))


@lru_cache(maxsize=2)
def _open(paths: tuple[Path, ...], _modified: tuple[int, ...]) -> Archive:
    archive = Archive(paths)
    for problem in archive.problems:
        logger.warning(problem)
    return archive


def _whole_records(stream: BinaryIO) -> Iterator[tuple[ArcWarcRecord, int]]:
    records = ArchiveIterator(stream, arc2warc=True)
    end = 0
    for record in records:
        offset = records.get_record_offset()  # reads the record to its end
        if record.raw_stream.limit or record.rec_headers.get("Content-Length") in (None, ""):
            raise EOFError
        end = offset + records.get_record_length()
        yield record, offset
    stream.seek(end)
    if stream.read(64).strip():
        raise EOFError


def _body(record: ArcWarcRecord, max_size: int) -> bytes:
    body, limit = record.content_stream().read(max_size + 1 if max_size else None), max_size or sys.maxsize
    encoding = record.http_headers.get("Content-Encoding", "").lower() if record.http_headers else ""
    if encoding in ("br", "zstd") and len(body) <= limit:  # warcio has undone any other
        reply, decoded = HTTPResponse(BytesIO(body), {"Content-Encoding": encoding}, preload_content=False), bytearray()
        with suppress(DecodeError):
            while len(decoded) <= limit and (chunk := reply.read1(1 << 16)):
                decoded += chunk
        body = bytes(decoded) or body  # some recorders store the body decoded and keep the header
    if len(body) > limit:
        raise too_large(limit)
    return body


def _status(record: ArcWarcRecord) -> int:
    if record.rec_type == "resource":
        return 200
    code = record.http_headers.get_statuscode() if record.http_headers else ""
    return int(code) if code.isdecimal() else 0


@lru_cache(maxsize=1024)  # a request is looked up when it is queued, planned and answered
def _key(url: str) -> int:
    plain = ESCAPED_BY_SCRAPY.sub(lambda escape: unquote(escape[0]), without_tracking(web_url(url) or url))
    return hash(url_key(plain))

"""The HTTP client through which every request goes: pages, engines, forms and the browser's own.

It is built on aiohttp, like one of Scrapy's own handlers, because there the addresses that were checked are the very
ones connected to: a second DNS answer cannot slip in between.
"""

import asyncio
import re
import socket
import time
from collections.abc import Awaitable, Callable
from functools import cached_property
from ssl import SSLContext

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from scrapy.utils.ssl import _make_ssl_context
from scrapy.utils.url import add_http_if_no_scheme
from yarl import URL

from webclass.classify.verdict import Kind
from webclass.fetch.addresses import web_url
from webclass.fetch.archive import Archive, open_archive
from webclass.fetch.failures import Refused, too_large
from webclass.fetch.networks import AddressGuard
from webclass.fetch.posts import AllowedPosts, split_post
from webclass.fetch.setting_reader import SettingReader
from webclass.urls import host_name, is_address

HostLookup = Callable[[str], Awaitable[list[str]]]

TRUSTED = "trusted_host"  # the request.meta key that says: the user gave this origin as a seed or an engine
MAX_HEADER_BYTES = 64 * 1024
KEEP_ALIVE_SECONDS = 4  # any longer, and the idle connections of a broad crawl use up the file descriptors
CODING = re.compile(rb"gzip|deflate|br|zstd", re.IGNORECASE)
NEVER_READ = ("image/", "video/", "audio/", "font/")


async def system_lookup(host: str) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class Client:
    archive: Archive | None = None  # that answers in place of the web

    def __init__(self, settings: BaseSettings, lookup: HostLookup = system_lookup) -> None:
        self._settings = settings
        self._lookup = lookup
        self._guard = AddressGuard(SettingReader(settings).items("WEBCLASS_ALLOW_PRIVATE"))
        self._posts = AllowedPosts(SettingReader(settings).items("WEBCLASS_POST_FORMS"))
        self._max_size = settings.getint("DOWNLOAD_MAXSIZE")
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        # Kept apart, so that a guarded request never reuses a connection that was made without the guard.
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def fetch(self, request: Request) -> Response:
        """One exchange: no redirect is followed and the body stays compressed."""
        url = web_url(request.url)
        if url is None:
            raise Refused("not an http or https address", Kind.DISALLOWED)
        if post := split_post(url):
            return await self._post(request, *post)
        proxy, guarded = request.meta.get("proxy"), not request.meta.get(TRUSTED)
        headers = request.headers.to_tuple_list()
        for_proxy = {name: value for name, value in headers if name == "Proxy-Authorization"}
        # An http request is read by the proxy itself; an https one passes through it to the site.
        for_site = [each for each in headers if each[0] not in for_proxy or (proxy and url.startswith("http:"))]
        started = time.monotonic()
        async with asyncio.timeout(request.meta.get("download_timeout", self._timeout) or None):
            if guarded:
                await self._check_destination(host_name(url), by_proxy=bool(proxy))
            async with self._session(guarded and not proxy).request(
                request.method,
                URL(url, encoded=True),
                data=request.body or None,
                headers=for_site,
                allow_redirects=False,
                ssl=self._tls if url.startswith("https:") else True,
                proxy=add_http_if_no_scheme(proxy) if proxy else None,
                proxy_headers=for_proxy if proxy else None,
            ) as reply:
                request.meta["download_latency"] = time.monotonic() - started
                body = await self._body(reply, request.meta.get("download_maxsize", self._max_size))
        return response_to(request, reply.status, Headers(reply.raw_headers), body)

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    async def _post(self, request: Request, action: str, body: str) -> Response:
        if action not in self._posts:
            raise Refused("a POST form that WEBCLASS_POST_FORMS does not name", Kind.DISALLOWED)
        post = request.replace(url=action, method="POST", body=body)
        post.headers["Content-Type"] = "application/x-www-form-urlencoded"
        for condition in ("If-None-Match", "If-Modified-Since"):
            post.headers.pop(condition, None)
        response = await self.fetch(post)
        request.meta["download_latency"] = post.meta["download_latency"]
        return response.replace(url=request.url, request=request)

    async def _check_destination(self, host: str, by_proxy: bool) -> None:
        """What the resolver will not be asked about: a literal address, or any host behind a proxy."""
        if is_address(host):
            self._guard.check([host])
        elif by_proxy:
            try:
                self._guard.check(await self._lookup(host))
            except OSError:
                self._guard.check_unresolved(host)

    @staticmethod
    async def _body(reply: aiohttp.ClientResponse, limit: int) -> bytes:
        content_type = reply.headers.get("Content-Type", "").lower()
        if reply.status == 200 and content_type.startswith(NEVER_READ):
            raise Refused(f"not a page but {content_type.partition('/')[0]} data", Kind.INVALID)
        if limit and (reply.content_length or 0) > limit:
            raise too_large(limit)
        chunks, size = [], 0
        async for chunk in reply.content.iter_any():
            chunks.append(chunk)
            size += len(chunk)
            if limit and size > limit:
                raise too_large(limit)
        return b"".join(chunks)

    @cached_property
    def _tls(self) -> SSLContext:
        return _make_ssl_context(self._settings)

    def _session(self, guarded: bool) -> aiohttp.ClientSession:
        if guarded not in self._sessions:
            source = self._settings.get("DOWNLOAD_BIND_ADDRESS")
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    resolver=_Resolver(self._lookup, self._guard if guarded else None),
                    limit=0,  # the frontier decides how much is in flight
                    keepalive_timeout=KEEP_ALIVE_SECONDS,
                    local_addr=(source, 0) if isinstance(source, str) else source,
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                skip_auto_headers=("Accept-Encoding", "Content-Type"),
                timeout=aiohttp.ClientTimeout(),
                max_line_size=MAX_HEADER_BYTES,
                max_field_size=MAX_HEADER_BYTES,
            )
        return self._sessions[guarded]


class ArchiveClient(Client):
    """Answers from the files of WEBCLASS_ARCHIVE, and never touches the network."""

    archive: Archive

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self.archive = open_archive(settings.getlist("WEBCLASS_ARCHIVE"))

    async def fetch(self, request: Request) -> Response:
        reply = self.archive.reply(request.url, request.meta.get("download_maxsize", self._max_size))
        if reply is None:
            raise Refused("not in the archive")
        return response_to(request, reply.status, Headers(reply.headers), reply.body)


class _Resolver(AbstractResolver):
    def __init__(self, lookup: HostLookup, guard: AddressGuard | None) -> None:
        self._lookup = lookup
        self._guard = guard

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        addresses = await self._lookup(host)
        if self._guard:
            self._guard.check(addresses)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        pass


def response_to(request: Request, status: int, headers: Headers, body: bytes) -> Response:
    if not CODING.search(headers.get("Content-Encoding") or b""):
        headers.pop("Content-Encoding", None)  # many servers put a charset there, of which Scrapy warns for each page
    kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
    return kind(request.url, status=status, headers=headers, body=body, request=request)

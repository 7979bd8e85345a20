"""Scrapy download handlers: one for the web, one for archives."""

import socket

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError

from webclass.fetch.client import ArchiveClient, Client


class WebHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.client = self.make_client()

    def make_client(self) -> Client:
        return Client(self.crawler.settings, scrapy_lookup)

    async def download_request(self, request: Request) -> Response:
        return await self.client.fetch(request)

    async def close(self) -> None:
        await self.client.close()


class ArchiveHandler(WebHandler):
    def make_client(self) -> Client:
        return ArchiveClient(self.crawler.settings)


async def scrapy_lookup(host: str) -> list[str]:
    """Asks the resolver that Scrapy installed, so that TWISTED_DNS_RESOLVER and the DNS settings keep their meaning."""
    from twisted.internet import reactor

    try:
        return [await maybe_deferred_to_future(reactor.resolve(host))]  # type: ignore
    except DNSLookupError as error:
        raise socket.gaierror(socket.EAI_NONAME, f"{host} does not resolve") from error

"""Requests made outside Scrapy's engine, which would log and count them: to search engines, and for a live search."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.gz import gunzip

from webclass.fetch.client import Client, HostLookup, response_to, system_lookup
from webclass.fetch.failures import too_large


class DirectClient(Client):
    """Does for itself what the downloader middlewares do for a page."""

    def __init__(self, settings: BaseSettings, lookup: HostLookup = system_lookup) -> None:
        super().__init__(settings, lookup)
        self._proxies = HttpProxyMiddleware() if settings.getbool("HTTPPROXY_ENABLED") else None

    async def fetch(self, request: Request) -> Response:
        request.headers.setdefault("User-Agent", self._settings["USER_AGENT"])
        request.headers["Accept-Encoding"] = "gzip"
        if self._proxies:
            self._proxies.process_request(request)
        response = await super().fetch(request)
        if (response.headers.get("Content-Encoding") or b"").lower() != b"gzip":
            return response
        del response.headers["Content-Encoding"]
        try:
            body = gunzip(response.body, max_size=self._max_size)
        except ValueError:
            raise too_large(self._max_size) from None
        return response_to(request, response.status, response.headers, body)

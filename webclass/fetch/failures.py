"""Why a download gave no page, in a user's words."""

import ssl
from typing import NamedTuple

import aiohttp
from scrapy.exceptions import IgnoreRequest, NotSupported

from webclass.classify.verdict import Kind

REDIRECTS = (301, 302, 303, 307, 308)
PASSING_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})


class Failure(NamedTuple):
    reason: str
    retry: bool = False  # whether a little later it may work
    kind: Kind = Kind.UNREACHABLE
    strained: bool = False  # whether the host seems to be asked too much
    wait: float = 0.0  # seconds before the host is asked again


class Refused(Exception):
    """The downloader itself declined to go on."""

    def __init__(self, reason: str, kind: Kind = Kind.UNREACHABLE) -> None:
        super().__init__(reason)
        self.kind = kind


def too_large(limit: int) -> Refused:
    return Refused(f"larger than {limit:,} bytes (DOWNLOAD_MAXSIZE)", Kind.INVALID)


def failure_of(error: BaseException) -> Failure:
    """The failure that an exception means. Its reason never quotes the request, whose address may hold a key."""
    match error:
        case Refused():
            return Failure(str(error), kind=error.kind)
        case IgnoreRequest() if "DOWNLOAD_MAXSIZE" in str(error):
            return Failure("larger than DOWNLOAD_MAXSIZE once decompressed", kind=Kind.INVALID)
        case IgnoreRequest():
            return Failure("dropped by a downloader middleware", kind=Kind.DISALLOWED)
        case NotSupported():
            return Failure("not an http or https address", kind=Kind.DISALLOWED)
        case TimeoutError():
            return Failure("no whole reply in time (DOWNLOAD_TIMEOUT)", retry=True, strained=True)
        case aiohttp.ClientConnectorCertificateError():
            problem = getattr(error.certificate_error, "verify_message", "it cannot be verified")
            return Failure(f"bad TLS certificate: {problem}")
        case aiohttp.ClientSSLError() | ssl.SSLError():
            return Failure("the TLS handshake failed")
        case aiohttp.ClientProxyConnectionError():
            return Failure("the proxy cannot be reached", retry=True)
        case aiohttp.ClientHttpProxyError():
            return Failure(f"the proxy answered HTTP {error.status}", retry=error.status in PASSING_STATUSES)
        case aiohttp.ClientConnectorDNSError():
            return Failure("the host's name does not resolve", retry=True)
        case aiohttp.ClientConnectorError():
            refused = isinstance(error.os_error, ConnectionRefusedError)
            return Failure("connection refused" if refused else "no connection to the host", retry=True)
        case aiohttp.ClientPayloadError():
            return Failure("the reply was cut short", retry=True)
        case aiohttp.ClientResponseError():
            return Failure("the reply is not valid HTTP")
        case aiohttp.InvalidURL():
            return Failure("not a valid address", kind=Kind.INVALID)
        case aiohttp.ClientError() | ConnectionError():
            return Failure("the connection was lost", retry=True)
    return Failure(f"the reply cannot be read ({type(error).__name__})")


def failure_of_status(status: int) -> Failure:
    """The failure that an HTTP error status means."""
    return Failure(f"HTTP {status}", retry=status in PASSING_STATUSES, strained=status == 429)

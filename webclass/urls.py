"""Addresses: the one key under which a page is known, its site, and its prefixes."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from w3lib.url import url_query_cleaner

if TYPE_CHECKING:
    from tldextract import TLDExtract

MAX_REDIRECTS = 10
# Stored ids are made from keys, so a change to this pattern needs a migration.
NOISE_PARAMETER = re.compile(
    r"(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|(php|j|asp)sess(ion)?id\w*|cfid|cftoken)="
    r"|(zenid|oscsid)=.{16}"
    r"|(sid|sess|session|session_?id)=[a-z0-9]{16}",  # another value names a story or a conference's session
    re.IGNORECASE,
)
TRACKING_PARAMETER = re.compile(
    r"utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl|[dy]clid|[gw]braid|igshid|mkt_tok|_hs(enc|mi)|__hs(sc|tc|fp)"
    r"|vero_(id|conv)|oly_(anon|enc)_id|ml_subscriber(_hash)?|ck_subscriber_id",
    re.IGNORECASE,
)
PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
INDEX_FILE = re.compile(r"/(index|default)\.(s?html?|php|aspx?|jsp)$", re.IGNORECASE)


def url_key(url: str) -> str:
    """The key of a request for a normalised URL: no fragment, tracking or session parameters, and a sorted query.

    >>> url_key("https://a.example/x?utm_source=feed&b=2&a=1#top")
    'https://a.example/x?a=1&b=2'
    >>> url_key("https://a.example/x?sid=0f3a9c1e77b24d58&session=3")
    'https://a.example/x?session=3'
    """
    path, _, query = url.partition("#")[0].partition("?")
    if ";" in path:
        path = PATH_SESSION.sub("", path)
    kept = query and "&".join(sorted(part for part in query.split("&") if part and not NOISE_PARAMETER.match(part)))
    return f"{path}?{kept}" if kept else path


def without_tracking(url: str) -> str:
    """A URL with no fragment, less the parameters that tell a site who sent the visitor.

    >>> without_tracking("https://a.example/x?utm_source=mail&b=2&mc_eid=4f1&a=1")
    'https://a.example/x?b=2&a=1'
    """
    tracking = "?" in url and set(filter(TRACKING_PARAMETER.fullmatch, query_of(url)))
    return without_parameters(url, tracking) if tracking else url


def query_of(url: str) -> dict[str, str]:
    """The parameters of a URL with no fragment, as they are spelled."""
    return dict(part.partition("=")[::2] for part in url.partition("?")[2].split("&") if part)


def without_parameters(url: str, names: Iterable[str]) -> str:
    """
    >>> without_parameters("https://a.example/x?t=81f&b=2", {"t"})
    'https://a.example/x?b=2'
    """
    return url_query_cleaner(url, list(names), remove=True, unique=False)


@lru_cache(maxsize=4096)
def address(url: str) -> str:
    """One spelling for the URLs that almost always give the same page. It compares links; it is never fetched.

    >>> address("http://www.a.example/2027/index.html"), address("https://a.example/2027/")
    ('a.example/2027', 'a.example/2027')
    """
    path, mark, query = url_key(url).partition("://")[2].removeprefix("www.").partition("?")
    return INDEX_FILE.sub("", path).replace("%7E", "~").replace("%7e", "~").rstrip("/") + mark + query


@lru_cache(maxsize=4096)
def host_of(url: str) -> str:
    """The host of a normalised URL, with its port if it has one."""
    return url.partition("://")[2].partition("/")[0].rpartition("@")[2]


def host_name(url: str) -> str:
    """The host of a normalised URL, with no port or brackets.

    >>> host_name("http://[::1]:8000/x"), host_name("https://a.example:8443/")
    ('::1', 'a.example')
    """
    host = host_of(url)
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def is_address(host: str) -> bool:
    """Whether the host name of a normalised URL is an IP address: no name ends in a number."""
    return ":" in host or host.rpartition(".")[2].isdecimal()


@lru_cache(maxsize=4096)
def site_of(url: str) -> str:
    """The site of a normalised URL: its host and port, with or without "www.".

    >>> site_of("https://www.cs.ox.ac.uk/people/"), site_of("http://localhost:8000/")
    ('cs.ox.ac.uk', 'localhost:8000')
    """
    return host_of(url).removeprefix("www.")


def domain_of(url: str) -> str:
    """The domain that the site's owner registered, by the public suffix list. Sites that share it have one owner.

    >>> [domain_of(f"https://{host}/") for host in ("www.cs.ox.ac.uk", "ana.github.io", "lib.a.example", "10.0.0.1")]
    ['ox.ac.uk', 'ana.github.io', 'a.example', '10.0.0.1']
    """
    name = host_name(url).rstrip(".")
    if is_address(name):
        return name
    suffix = _public_suffixes()(name).suffix  # empty for a top-level domain that the list lacks
    return ".".join(name.split(".")[-suffix.count(".") - 2 :])


@cache
def _public_suffixes() -> "TLDExtract":
    """The copy of the list that comes with the library: nothing is downloaded or written."""
    from tldextract import TLDExtract  # slow to load

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def parent_prefixes(url: str) -> list[str]:
    """The folders above a page, nearest first.

    >>> parent_prefixes("https://a.example/2027/calls/index.html")
    ['https://a.example/2027/', 'https://a.example/']
    """
    parts = INDEX_FILE.sub("", url.partition("?")[0]).rstrip("/").split("/")
    return ["/".join(parts[:count]) + "/" for count in range(len(parts) - 1, 2, -1)]

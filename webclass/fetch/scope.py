"""The bounds that the user sets on a crawl: --allow, --deny and --stay-on-seeds."""

import re
from collections.abc import Iterable

from webclass.errors import UserError
from webclass.fetch.addresses import web_url
from webclass.urls import host_name, host_of, site_of


class CrawlScope:
    """A rule is a host or domain, which takes in its subdomains, perhaps with a port and a path prefix; * is any text.

    >>> scope = CrawlScope(allow=["edu", "a.example/2027"], deny=["spam.edu"])
    >>> [scope.refusal(url) for url in ("https://cs.mit.edu/", "https://www.spam.edu/", "https://a.example/2026")]
    [None, 'denied by --deny', 'outside --allow']
    """

    def __init__(
        self,
        allow: Iterable[str] = (),
        deny: Iterable[str] = (),
        stay_on_seeds: bool = False,
        seeds: Iterable[str] = (),
    ) -> None:
        self._allowed = _compile(allow, "--allow")
        self._denied = _compile(deny, "--deny")
        self._stay_on_seeds = stay_on_seeds
        self._seed_sites: set[str] = set()
        self.add_seeds(seeds)

    def add_seeds(self, urls: Iterable[str]) -> None:
        """Adds the URLs' sites to those that --stay-on-seeds allows."""
        if self._stay_on_seeds:
            self._seed_sites.update(map(site_of, urls))

    def denies(self, url: str) -> bool:
        """Whether --deny covers the URL."""
        return _matches(self._denied, url)

    def refusal(self, url: str) -> str | None:
        """Why a normalised URL is out of bounds. --allow widens --stay-on-seeds, and --deny beats both."""
        if self.denies(url):
            return "denied by --deny"
        if _matches(self._allowed, url):
            return None
        if self._stay_on_seeds:
            return None if site_of(url) in self._seed_sites else "not on a seed's host (--stay-on-seeds)"
        return "outside --allow" if self._allowed else None


def _matches(rules: re.Pattern[str] | None, url: str) -> bool:
    return bool(rules and rules.match(url.partition("://")[2]))


def _compile(rules: Iterable[str], option: str) -> re.Pattern[str] | None:
    patterns = [_pattern(rule, option) for given in rules for rule in given.replace(",", " ").split()]
    return re.compile("|".join(patterns)) if patterns else None


def _pattern(rule: str, option: str) -> str:
    bare = rule.split("://", 1)[-1].removeprefix("*.").lstrip(".")
    url = web_url(f"http://*{bare}" if bare.startswith("/") else f"http://{bare}")
    if url is None or re.search(r"[\\^$|(){}+]", bare.partition("/")[0]):
        raise UserError(
            f"{option} {rule}: expected a host, a domain or the start of an address, such as a.example/2027"
        )
    name, host = host_name(url), host_of(url)
    port = "" if re.search(r":\d+$", host) else r"\.?(?::\d+)?"
    subdomains = "" if ":" in name or name[-1].isdecimal() else r"(?:[^/]*\.)?"
    host_pattern = re.escape(host.removeprefix("www.")).replace(r"\*", "[^/]*")
    path_pattern = re.escape(url.partition(host)[2]).replace(r"\*", ".*?")
    return f"(?:[^/@]*@)?{subdomains}{host_pattern}{port}{path_pattern}"

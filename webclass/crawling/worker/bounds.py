"""Where a crawl may go: the user's scope and depth, and the origins that are trusted because the user named them."""

from collections.abc import Iterable

from webclass.crawling.run.options import CrawlOptions
from webclass.fetch.archive import open_archive
from webclass.fetch.scope import CrawlScope
from webclass.fetch.trust import TrustedOrigins
from webclass.store import Connection
from webclass.store.frontier.hosts import add_seed_hosts, origin_of, seed_hosts_after


class Bounds:
    def __init__(self, options: CrawlOptions) -> None:
        self.archive = open_archive(options.archives) if options.archives else None
        own = self.archive.urls if self.archive and not options.seeds else ()
        self.scope = CrawlScope(options.allow, options.deny, options.stay_on_seeds, own)
        self.trusted = TrustedOrigins()
        self._logins = {origin_of(url): header for url, header in options.seeds.logins.items()}
        self._depth_limit, self._admits = options.depth_limit, options.admits
        self._known: set[tuple[str, bool]] = set()
        self._read_to = 0

    def admit(self, url: str, depth: int, seed: bool = False) -> bool:
        """Whether the URL may be fetched at this depth. A seed is kept out only by --deny."""
        if seed:
            return not self.scope.denies(url)
        if 0 < self._depth_limit < depth or self.scope.refusal(url):
            return False
        return self._admits is None or self._admits(url)

    def available(self, url: str) -> bool:
        return self.archive is None or url in self.archive

    def login(self, url: str) -> dict[str, bytes]:
        """The Authorization header for the URL, if a seed with the same scheme, host and port had a password."""
        return {"Authorization": header} if (header := self._logins.get(origin_of(url))) else {}

    def add_seeds(self, connection: Connection, urls: Iterable[str], given: bool) -> None:
        """Adds the URLs' origins to the scope.

        They are trusted only if `given` by the user, not reached by a redirect.
        """
        origins = {origin_of(url) for url in urls}
        self.scope.add_seeds(origins)
        add_seed_hosts(connection, sorted(each for each in origins if (each, given) not in self._known), given)

    def catch_up(self, connection: Connection) -> None:
        """Loads the seeds' origins that earlier crawls and other workers have stored."""
        for row in seed_hosts_after(connection, self._read_to):
            self._read_to = row.id
            self._known.add((row.origin, row.given))
            self.scope.add_seeds([row.origin])
            if row.given:
                self.trusted.update([row.origin])

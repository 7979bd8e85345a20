"""How long a host rests between requests. Scrapy's own delays are per spider, so its settings are applied here."""

import random

from scrapy.settings import BaseSettings

from webclass.store.frontier.visits import HostClock

LONGEST_BACK_OFF = 600.0


class Pacing:
    def __init__(self, settings: BaseSettings) -> None:
        self.least = settings.getfloat("DOWNLOAD_DELAY")
        self.jitter = settings.getfloat("DOWNLOAD_DELAY_JITTER") * settings.getbool("RANDOMIZE_DOWNLOAD_DELAY")
        self.slots = max(settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), 1)
        self.adaptive = settings.getbool("AUTOTHROTTLE_ENABLED")
        self.start = settings.getfloat("AUTOTHROTTLE_START_DELAY")
        self.most = settings.getfloat("AUTOTHROTTLE_MAX_DELAY")
        self.concurrency = settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY") or 1.0
        self.by_host = settings.getdict("DOWNLOAD_SLOTS")

    def delay(self, host: str, earlier: float | None, latency: float | None, well: bool, asked: float) -> float:
        """The host's new delay. It follows the latency as AutoThrottle does, and is at least what was `asked`."""
        least = max(self.by_host.get(host, {}).get("delay", self.least), asked)
        if not self.adaptive:
            return least
        current = self.start if earlier is None else earlier
        target = current if latency is None else latency / self.concurrency
        adapted = max(target, (current + target) / 2)
        return max(least, min(adapted if well else max(adapted, current), self.most))

    def backed_off(self, delay: float, earlier: float | None) -> float:
        """The delay doubled after a sign of overload. It may pass AUTOTHROTTLE_MAX_DELAY."""
        return max(delay, min(2 * (earlier or delay), LONGEST_BACK_OFF)) if self.adaptive else delay

    def clock(self, host: str, now: float, delay: float, wait: float = 0.0) -> HostClock:
        """When the host may next be asked, and for how many pages at once: just one if it has a delay or a wait."""
        slots = 1 if delay or wait else int(self.by_host.get(host, {}).get("concurrency", self.slots))
        return HostClock(now + max(delay * (1 + random.random() * self.jitter), wait), slots)

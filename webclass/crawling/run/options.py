"""What the user asked of a crawl, read from the settings."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from scrapy.settings import BaseSettings, default_settings

from webclass.errors import UserError
from webclass.knowledge import Ontology
from webclass.mediator.contexts.crawl_scope import crawl_context
from webclass.seeds.files import Seeds

PAGE_BUDGET = 5000
HOST_BUDGET = 1500
LONGEST_WAIT = 150.0
PAGE_SECONDS = 30.0
UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
FRACTIONAL = ("DELAY", "TIMEOUT", "JITTER", "INTERVAL", "TARGET_CONCURRENCY")


@dataclass(frozen=True)
class CrawlOptions:
    classes: tuple[str, ...]
    seeds: Seeds = field(default_factory=Seeds)
    archives: tuple[str, ...] = ()
    query: str = ""
    search: bool = True  # whether spiders with no seeds may ask engines
    refresh: bool = False
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    stay_on_seeds: bool = False
    depth_limit: int = 0
    admits: Callable[[str], bool] | None = None  # a context's test of a link
    page_budget: int = 0  # 0 is none, here and in the next two
    host_budget: int = 0
    time_budget: float = 0.0
    default_budget: bool = False
    idle_seconds: float = 0.0  # to wait for more when all is done
    longest_wait: float = LONGEST_WAIT  # for a host; what is further off is left to the next crawl
    page_seconds: float = PAGE_SECONDS
    shared: bool = False  # through Redis

    @classmethod
    def from_settings(cls, settings: BaseSettings, ontology: Ontology, classes: Iterable[str]) -> Self:
        archives = tuple(listed(settings, "WEBCLASS_ARCHIVE"))
        idle_seconds = seconds(settings, "WEBCLASS_WAIT", seconds(settings, "MAX_IDLE_TIME_BEFORE_CLOSE", 0))
        given = count(settings, "WEBCLASS_MAX_PAGES")
        if given is None and settings.getpriority("CLOSESPIDER_PAGECOUNT"):
            given = settings.getint("CLOSESPIDER_PAGECOUNT")
        unbounded = bool(archives or idle_seconds or given == 0)
        host_budget = count(settings, "WEBCLASS_HOST_BUDGET")
        if host_budget is None:
            host_budget = 0 if unbounded else max(HOST_BUDGET, (given or 0) // 2)
        context = crawl_context(settings.get("WEBCLASS_CONTEXT"), ontology)
        seeds = Seeds([*listed(settings, "WEBCLASS_SEEDS"), *context.seeds])
        for name in seeds.classes:
            ontology.page_class(name)
        return cls(
            classes=tuple(dict.fromkeys(ontology.page_class(name).name for name in classes)) or tuple(ontology.classes),
            seeds=seeds,
            archives=archives,
            query=settings.get("WEBCLASS_QUERY") or ("" if seeds or archives else context.query),
            search=switch(settings, "WEBCLASS_SEARCH", True),
            refresh=switch(settings, "WEBCLASS_REFRESH"),
            allow=tuple(settings.getlist("WEBCLASS_ALLOW")),
            deny=tuple(settings.getlist("WEBCLASS_DENY")),
            stay_on_seeds=switch(settings, "WEBCLASS_STAY_ON_SEEDS"),
            depth_limit=settings.getint("DEPTH_LIMIT") or context.depth,
            admits=context.admits,
            page_budget=given or (0 if unbounded else PAGE_BUDGET),
            host_budget=0 if archives else host_budget,
            time_budget=seconds(settings, "WEBCLASS_MAX_TIME", 0),
            default_budget=given is None,
            idle_seconds=idle_seconds,
            longest_wait=seconds(settings, "WEBCLASS_LONGEST_WAIT", LONGEST_WAIT),
            page_seconds=seconds(settings, "WEBCLASS_PAGE_TIME", PAGE_SECONDS),
            shared=bool(settings.get("REDIS_URL") or settings.get("REDIS_HOST")),
        )


def listed(settings: BaseSettings, name: str) -> list[str]:
    """A setting as a list. Text is split at commas, unless it is an address or names a file."""
    value = settings.get(name) or []
    if isinstance(value, str | Path):
        whole = "://" in str(value) or (len(str(value)) < 256 and Path(value).exists())
        value = [value] if whole else str(value).split(",")
    return [str(each) for each in value]


def count(settings: BaseSettings, name: str) -> int | None:
    if (value := settings.get(name)) in (None, ""):
        return None
    if not str(value).strip().isdecimal():
        raise UserError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def switch(settings: BaseSettings, name: str, default: bool = False) -> bool:
    try:
        return settings.getbool(name, default)
    except ValueError:
        raise UserError(f"{name} must be 1, 0, true or false, not {settings[name]!r}") from None


def seconds(settings: BaseSettings, name: str, default: float) -> float:
    if (value := settings.get(name)) in (None, ""):
        return default
    if value == "forever":
        return math.inf
    if found := re.fullmatch(r"(\d+(?:\.\d+)?) *([smhd]?)", str(value).strip().lower()):
        return float(found[1]) * UNITS[found[2]]
    raise UserError(f"{name} must be a length of time, such as 90, 30m or 2h, not {value!r}")


def check_numbers(settings: BaseSettings) -> None:
    """Raises UserError for a Scrapy setting that should be a number or a switch and is not."""
    for name, value in settings.items():
        usual = getattr(default_settings, str(name), None) if isinstance(value, str) else None
        if isinstance(usual, bool):
            switch(settings, str(name))
        elif isinstance(usual, int | float) and not str(name).endswith(("_ENABLED", "_ADJUST", "_PRIORITY")):
            if not str(name).endswith(FRACTIONAL):
                count(settings, str(name))
            elif not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-?\d+)?", value.strip()):
                raise UserError(f"{name} must be a number that is not negative, not {value!r}")

"""Reads the seeds that the user gives: addresses, and files of addresses or of names."""

import csv
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote_to_bytes

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.seeds.feeds import listed_urls
from webclass.spool import Spool
from webclass.tabular import SEPARATORS, Table, TableRow, column_name, find_header, lines_of, read_text, rows_of

URL_COLUMNS = "urls link links address website web_site site homepage home_page web_page webpage seed seeds uri web"
ALIASES = {
    "url": URL_COLUMNS.split(),
    "name": ["full_name", "names", "person"],
    "first_name": ["given_name", "first", "firstname", "forename"],
    "last_name": ["family_name", "surname", "last", "lastname"],
    "affiliation": ["institution", "university", "organization", "organisation"],
}
FILE_NAME = re.compile(r"[^/]*\.(txt|csv|tsv|xml|rss|atom|list|lst|xlsx?|jsonl?|ya?ml|gz|md|html?)", re.IGNORECASE)
SPELLED_OUT = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
NEXT_CELL = re.compile(r"[,;|](?=https?://)", re.IGNORECASE)
COMMENT = re.compile(r"(^|\s)#.*")
CREDENTIALS = re.compile(r"(https?://)([^/:@]*):?([^/@]*)@")
NOTHING = frozenset({"", "-", "–", "—", "?", "n/a", "#n/a", "na", "none", "null", "tbd", "tba"})


@dataclass(frozen=True, slots=True)
class Seed:
    """An address, or else only a name to search for."""

    url: str | None
    said: Mapping[str, str] = field(default_factory=dict)  # name and affiliation
    page_class: str | None = None  # as a `class` column gives it


class Seeds:
    """The seeds in the arguments, each a URL or a file, in order and without repeats.

    Raises UserError for a bad one. Addresses may be very many, so they wait on disk.
    """

    def __init__(self, given: Iterable[str] = ()) -> None:
        self.names: list[Seed] = []  # those with no address
        self.classes: set[str] = set()  # that any seed is given for
        self.logins: dict[str, bytes] = {}  # the Authorization header of each address that held a name and password
        self._addresses: Spool[tuple[str, str | None]] = Spool()
        seen: set[int] = set()
        for seed in chain.from_iterable(_from_argument(str(argument).strip()) for argument in given):
            url = seed.url and self._without_password(seed.url)
            if (key := hash((url or tuple(seed.said.values()), seed.page_class))) not in seen:
                seen.add(key)
                self.classes.update(filter(None, [seed.page_class]))
                if url:
                    self._addresses.append((url, seed.page_class))
                else:
                    self.names.append(seed)

    def __bool__(self) -> bool:
        return bool(self.names) or self.has_urls

    @property
    def has_urls(self) -> bool:
        return bool(self._addresses)

    def addresses(self) -> Iterator[tuple[str, str | None]]:
        """Each URL, with its class if it was given one."""
        return iter(self._addresses)

    def urls(self) -> Iterator[str]:
        return (url for url, _ in self._addresses)

    def _without_password(self, url: str) -> str:
        """An address is stored and exported, and its relative links would inherit the password."""
        if found := CREDENTIALS.match(url):
            url = found[1] + url[found.end() :]
            login = unquote_to_bytes(found[2]) + b":" + unquote_to_bytes(found[3])
            self.logins.setdefault(url, b"Basic " + b64encode(login))
        return url


def _from_argument(argument: str) -> Iterable[Seed]:
    if "://" in argument:
        urls = [typed_url(each) for each in NEXT_CELL.split(argument)]
        if not all(urls):
            raise UserError(f"the seed {argument} is not a valid http or https address")
        return [Seed(url) for url in urls]
    url = None if FILE_NAME.fullmatch(argument) else typed_url(argument)
    if url and not Path(argument).exists():
        return [Seed(url)]
    seeds = _from_text(read_text(argument), argument)
    if not (first := next(seeds, None)):
        raise UserError(f"{argument} holds no seeds: give one address a line, or CSV with a url or name column")
    return chain([first], seeds)


def _from_text(text: str, path: str) -> Iterator[Seed]:
    if (listing := listed_urls(text.encode(), "")) is not None:
        return map(Seed, listing)
    table = find_header(text, _is_header, ALIASES)
    if table is None:
        return _from_lines(text, path)
    rows = partial(rows_of, text, path, table)
    column = _url_column(table, rows)
    return (seed for row in rows() for seed in _from_row(row, column))


def _is_header(columns: list[str]) -> bool:
    named = "url" in columns or "name" in columns or {"first_name", "last_name"} <= set(columns)
    return named and not any(column.startswith(("http_", "https_")) for column in columns)


def _url_column(table: Table, rows: Callable[[], Iterable[TableRow]]) -> str:
    if "url" in table.columns:
        return "url"
    holding = (column for column in table.columns for row in rows() if SPELLED_OUT.match(row[column]))
    return next(holding, "url")


def _from_row(row: TableRow, url_column: str) -> Iterator[Seed]:
    name = row["name"] or f"{row['first_name']} {row['last_name']}"
    said = {"name": name, "affiliation": row["affiliation"]}
    said = {key: " ".join(value.split()) for key, value in said.items() if value.strip().lower() not in NOTHING}
    page_class, cell = column_name(row["class"]) or None, row[url_column]
    if cell.lower() not in NOTHING:
        urls = _spelled_out(cell) or [typed_url(cell)]
        if not all(urls):
            raise row.error(f"{cell[:80]!r} is not an http or https address")
        yield from (Seed(url, said, page_class) for url in urls)
    elif any(map(str.isalpha, said.get("name", ""))):
        yield Seed(None, said, page_class)


def _from_lines(text: str, path: str) -> Iterator[Seed]:
    """The seeds of a file with no header. Lines above the first address are skipped, and any later line needs one."""
    separator, started = _separator(text), False
    for number, line in enumerate(_bare_lines(text), 1):
        if not line.strip(SEPARATORS + ' "'):
            continue
        cells = _cells(line, separator) if separator else [line]
        urls = [url for cell in cells for url in _spelled_out(cell)]
        if not urls:
            bare = (cell.strip() for cell in re.split(r"[,;\t|]", line.lstrip("-* ")))
            urls = [url for cell in bare if " " not in cell and (url := typed_url(cell))]
        if (not urls and (started or "://" in line)) or not all(urls):
            raise UserError(f"{path}, line {number}: {line[:80]!r} is not an http or https address")
        started = started or bool(urls)
        yield from map(Seed, urls)


def _bare_lines(text: str) -> Iterator[str]:
    return (COMMENT.sub("", line).replace("\u200b", "").strip() for line in lines_of(text))


def _separator(text: str) -> str | None:
    """The separator of a table with no header, or None. A lone address is never split, as it may hold commas."""

    def lines() -> Iterator[str]:
        return (line for line in _bare_lines(text) if "://" in line)

    if len(first := list(islice(lines(), 2))) == 1 and SPELLED_OUT.fullmatch(first[0]):
        return None
    return next((each for each in SEPARATORS if all(len(_cells(line, each)) > 1 for line in lines())), None)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _spelled_out(text: str) -> list[str | None]:
    found = [each.rstrip(",;|'”’") for part in NEXT_CELL.split(text) for each in SPELLED_OUT.findall(part)]
    return [typed_url(each.removesuffix(")") if "(" not in each else each) for each in found]

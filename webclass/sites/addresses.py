"""What an address says of a page's place in its site."""

import re
from functools import lru_cache

DEEPEST_FOLDER = 8
FILE = re.compile(r"\.\w{2,5}$|\?")
DATED = re.compile(r"(?:19|20)\d\d[/-][01]\d[/-]")
EDITION = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|[A-Za-z][-_]?\d\d$")
# The tags that sites really use for a translation. Others, such as "ml" and "db", are more often a group's initials.
TAG = r"(?:en|eng|english|pt|br|es|fr|de|it|nl|pl|ru|tr|zh|cn|ja|jp|ko|kr)(?:[-_][a-z]{2,4})?"
TRANSLATION = re.compile(rf"(?:/(?:index[-_.])?{TAG}(?:\.\w{{3,4}})?|\?(?:lang|language|locale)={TAG})$", re.I)


@lru_cache(maxsize=4096)
def folders(address: str) -> tuple[str, ...]:
    """The addresses above a page, nearest first.

    >>> folders("a.example/2027/calls.html"), folders("a.example?page=2")
    (('a.example/2027', 'a.example'), ('a.example',))
    """
    path, mark, _ = address.partition("?")
    parts = path.split("/")
    deepest = min(len(parts) - (not mark), DEEPEST_FOLDER)
    return tuple("/".join(parts[:count]) for count in range(deepest, 0, -1))


def is_edition(path: str) -> bool:
    """Whether a path starts with a folder such as /2027/ or /foo27/."""
    folder, slash, _ = path.lstrip("/").partition("/")
    return bool(EDITION.search(folder) and (slash or not FILE.search(folder)))


@lru_cache(maxsize=4096)
def ends_in_edition(address: str) -> bool:
    """Whether the last step of an address names an edition, as a folder or a file.

    >>> [ends_in_edition(each) for each in ("a.example/foo27", "a.example/2027.html", "a.example/2027/venue", "foo27")]
    [True, True, False, False]
    """
    return bool(EDITION.search(FILE.sub("", address.partition("/")[2].rpartition("/")[2])))

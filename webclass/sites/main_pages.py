"""Judgement on a site: which page is the main one, which belong to it, and of what class it is."""

import re
from collections.abc import Sequence

from webclass.classify.verdict import Kind
from webclass.resolve.spellings import year_in
from webclass.sites.profiles import Profile, folders, key

FILE = re.compile(r"\.\w{2,5}$|\?")
DATED = re.compile(r"(?:19|20)\d\d[/-][01]\d[/-]")
POST = re.compile(r"^/(?:news|blog|posts?)/.")
EDITION = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|[A-Za-z][-_]?\d\d$")
# The tags that sites really use for a translation. Others, such as "ml" and "db", are more often a group's initials.
TAG = r"(?:en|eng|english|pt|br|es|fr|de|it|nl|pl|ru|tr|zh|cn|ja|jp|ko|kr)(?:[-_][a-z]{2,4})?"
TRANSLATION = re.compile(rf"/(?:index[-_.])?{TAG}(?:\.\w{{3,4}})?|/?\?(?:lang|language|locale)={TAG}", re.IGNORECASE)
LANGUAGE_FOLDER = re.compile(rf"^/{TAG}(?=/)", re.IGNORECASE)
BELONGS = 1.0


def may_join(page: Profile) -> bool:
    """Whether a page can be an auxiliary one. Most pages of a site look like junk when seen alone."""
    return bool(folders(page.address)) and not (page.is_file and page.kind == Kind.JUNK)


def lead_of(page: Profile) -> int:
    """How much a page looks like the main page of a site: 0 if it cannot be one, 1 if only its other pages can tell."""
    content, auxiliary = page.kinds.get(Kind.CONTENT, 0), page.kinds.get(Kind.AUXILIARY, 0)
    if page.kind == Kind.MESSAGE or not page.classes:
        return 0
    if not page.site_class or (page.kind != Kind.CONTENT and content + auxiliary / 2 < 0.2):
        return int(not FILE.search(page.address.partition("/")[2]))
    return 2 + round(9 * (content + auxiliary / 10) * page.classes[page.site_class]) * (1 if page.is_file else 10)


def is_edition(path: str) -> bool:
    """Whether a path starts with a folder such as /2027/ or /foo27/."""
    folder, slash, _ = path.lstrip("/").partition("/")
    return bool(EDITION.search(folder) and (slash or not FILE.search(folder)))


def bond(page: Profile, home: Profile, folder: str, is_index: bool) -> float:
    """How well `page` fits as an auxiliary page of `home`, which is the index of `folder` or a page in it."""
    below = page.address[len(folder) :]
    if _is_translation(page, home, folder, is_index):
        return 2 * BELONGS
    below = LANGUAGE_FOLDER.sub("", below)
    if _stands_apart(page, home, below, is_index) or (not is_index and is_edition(home.address[len(folder) :])):
        return 0.0
    ties = (
        0.6 * (key("at", home.address) in page.links)
        + 0.7 * (key("at", page.address) in home.links)
        + 0.5 * (_shares(page.title, home.name or home.title) or _shares(page.name, home.title))
        + 0.5 * (_overlap(page.menu, home.menu) >= 0.6)
    )
    depth = max(below.count("/") + ("?" in below) - 1, 0)
    if home.lead == 1:  # any site has a root: it takes only what is sure to be an auxiliary page of something
        return ties - depth - 0.5 if page.site_class and page.kinds.get(Kind.AUXILIARY, 0) >= 0.4 else 0.0
    alike = page.classes.get(home.site_class or "", 0)
    if page.kind == Kind.CONTENT and page.page_class == home.site_class and is_index:
        return BELONGS + ties  # nothing tells it from the entity above it
    looks = (
        page.kinds.get(Kind.AUXILIARY, 0)
        + 0.5 * alike
        - (1.4 if depth else 0.85) * page.kinds.get(Kind.JUNK, 0)
        - 2.5 * page.kinds.get(Kind.MESSAGE, 0)
    )
    if not depth and page.kinds.get(Kind.AUXILIARY, 0) >= 0.15 and alike >= 0.15:
        looks += 0.6  # beside the main page, a hint is enough
    distance = 0.5 * depth + 0.8 * bool(DATED.search(below)) + (0 if is_index else 1 - alike / 2)
    return ties + looks - distance


def _is_translation(page: Profile, home: Profile, folder: str, is_index: bool) -> bool:
    """Whether the page is the main page in another language, and so under another name."""
    is_main = is_index or TRANSLATION.fullmatch(home.address, len(folder))
    same_edition = not (page.edition and home.edition) or page.edition == home.edition
    return bool(is_main and home.lead > 1 and same_edition and TRANSLATION.fullmatch(page.address, len(folder)))


def _is_section(page: Profile, home: Profile, below: str) -> bool:
    """Whether it is a post or a menu's section in the main page's own template, whatever its heading says."""
    is_near = below.count("/") == 1 and key("at", page.address) in home.links and not page.edition
    return not page.short and bool(is_near or POST.search(below)) and _overlap(page.menu, home.menu) >= 0.8


def _stands_apart(page: Profile, home: Profile, below: str, is_index: bool) -> bool:
    """Whether the page is another entity's, however close its ties."""
    year = None if DATED.search(below) else year_in(below)
    if "/~" in below or (year and home.edition and year != home.edition and page.edition in (None, year)):
        return True
    if _is_named_otherwise(page, home):
        return True
    if page.kind != Kind.CONTENT:
        return False
    # A workshop's name may hold its host's, so it is not enough that they share words.
    same_name = 2 * len({*home.name, *home.title}.intersection(page.name)) > len(page.name)
    if page.page_class != home.site_class:
        return bool(page.name) and (not same_name or page.kinds.get(Kind.CONTENT, 0) >= 0.7)
    if is_index and not home.edition and _is_section(page, home, below):
        return False
    if year and (page.edition != home.edition or not FILE.search(below)):
        return True
    if not same_name and (page.name or not is_index):
        return True
    return bool(page.edition and home.edition and page.edition != home.edition and not FILE.search(below))


def _is_named_otherwise(page: Profile, home: Profile) -> bool:
    """Whether its title has a short name of its own. A track's page has its conference's beside that."""
    if not page.short or page.short == home.short or page.kinds.get(Kind.CONTENT, 0) < 0.2:
        return False
    if home.short:
        return page.kind == Kind.CONTENT or home.short not in page.title
    return page.short not in home.title and not _shares(page.name, home.name)


def class_of_site(home: Profile, pages: Sequence[Profile]) -> str | None:
    """The class of the entity whose main page is `home`, if it is one."""
    if not pages:
        if home.kind == Kind.CONTENT:
            return home.page_class
        # An auxiliary page stands in for a main page that was not found.
        own = home.kinds.get(Kind.CONTENT, 0) + home.kinds.get(Kind.AUXILIARY, 0)
        named = home.name and (home.short or home.edition or _shares(home.name, home.title))
        return home.site_class if named and home.classes.get(home.site_class or "", 0) * own >= 0.8 else None
    # A page that says little of any class has little to say against one.
    voices = [sum(page.classes.values()) for page in pages]
    weight = min(sum(voices), 3) / (2 if home.lead > 1 else 1) / (sum(voices) or 1)

    def pooled(name: str) -> float:
        others = sum(voice * page.classes.get(name, 0) for voice, page in zip(voices, pages, strict=True))
        return (home.classes.get(name, 0) + weight * others) / (1 + weight * sum(voices))

    best = max(sorted({page.site_class for page in (home, *pages) if page.site_class}), key=pooled, default=None)
    return best if best and (pooled(best) >= 0.3 or home.kind == Kind.CONTENT) else None


def _overlap(one: Sequence[object], other: Sequence[object]) -> float:
    return len(set(one).intersection(other)) / min(len(one), len(other)) if one and other else 0.0


def _shares(one: Sequence[str], other: Sequence[str]) -> bool:
    return _overlap(one, other) > 0.5

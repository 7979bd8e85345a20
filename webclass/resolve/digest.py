"""Reduces an analysed page to its digest: the little that resolution needs of it."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from webclass.analysis import Analysis
from webclass.classify.verdict import IN_GROUP, Kind, Verdict
from webclass.extract.claims import Claim, threshold_of
from webclass.knowledge import Ontology, PageClass
from webclass.reading.document import Document, Region
from webclass.reading.folding import words
from webclass.resolve.hashing import hashed, page_id
from webclass.resolve.identity import Identity, Values, identities, ontology_version, text_of
from webclass.resolve.spellings import spellings_of, year_in
from webclass.sites.addresses import DATED, ends_in_edition, is_edition
from webclass.sites.decisions import LIKELY
from webclass.sites.groups import address_pattern, shape
from webclass.sites.links import text_links, usual_classes
from webclass.sites.profiles import Profile, Statement, key
from webclass.sites.templates import MENU_REGIONS, checksum, menu, outer_lines, title_parts, wording
from webclass.urls import address, host_of, site_of

LEAST_CLASS = 0.15
SURE_CLAIM = 0.3
MOST_MENU_LINKS = 80
MOST_TEXT_LINKS = 250
MOST_HEADINGS = 3
MOST_LISTS = 6
LONG_LIST = 16  # links; a list that grows past this puts none of its pages in question
MOST_ABOUT = 3
SEARCHED_TEXT = 6000
PARAGRAPH = 60  # shorter lines are where copies differ: counters, dates of printing, breadcrumbs
ISO_DATE = re.compile(r"(\d{4})?-\d\d-\d\d")
DIGITS = b"0123456789"


@dataclass(frozen=True, slots=True)
class Digest:
    profile: Profile
    statement: Statement | None = None
    text: str = ""  # its opening, for search


def pointer(url: str, target: str) -> Digest:
    """The digest of an HTTP redirect."""
    return Digest(Profile(page_id(url), url, address(url), Kind.REDIRECT.value, target=address(target)))


def digest(analysis: Analysis, ontology: Ontology) -> Digest:
    url, verdict, document = analysis.raw.url, analysis.verdict, analysis.document
    page = Profile(page_id(url), url, address(url), verdict.kind.value, verdict.page_class)
    if document is None:
        return Digest(page)
    page.text = zlib.crc32(document.text.encode("utf-8", "replace"))
    if verdict.kind is Kind.FRAME:
        target = document.refresh or next(reversed(document.frames), None)
        page.target = target and address(target)
        return Digest(page)
    lines = [block.text for block in document.blocks if block.element.region is Region.MAIN]
    text = "\n".join(lines)
    if verdict.reason != IN_GROUP:  # two of a list's records may differ only in what the list says of them
        page.likeness = _likeness(document.title, text, lines, analysis.claims)
    page.frames = [address(url) for url in document.frames if site_of(url) == site_of(page.url)]
    page.knowledge = ontology_version(ontology)
    page.is_file = document.format != "html"
    page.records = [*map(list, sorted({(claim.page_class, claim.record) for claim in analysis.claims if claim.record}))]
    _add_classes(page, verdict, ontology)
    _add_headings(page, document, ontology)
    _add_subject(page, document, analysis, _add_values(page, analysis, ontology), ontology)
    _add_links(page, document, ontology)
    statement = Statement.of(page.id, analysis.claims) if analysis.claims else None
    page.said = zlib.crc32(statement.packed) if statement else 0
    return Digest(page, statement, text[:SEARCHED_TEXT] if page.site_class or page.main else "")


def _add_classes(page: Profile, verdict: Verdict, ontology: Ontology) -> None:
    """Sets the kinds and classes that the page has when it is judged alone."""
    # Rounded, so that a small edit of a main page does not put its whole site in question.
    page.kinds = _rounded(verdict.kinds or {page.kind: 1.0})
    page.classes = _rounded(({verdict.page_class: 0.5} if verdict.page_class else {}) | verdict.classes)
    page.subclasses = {name: _rounded(chances) for name, chances in verdict.subclasses.items()}
    if verdict.page_class and verdict.subclass:
        chances = page.subclasses.setdefault(verdict.page_class, {})
        chances[verdict.subclass] = max([0.5, *chances.values()]) + 0.05
    known = identities(ontology)
    likely = [(chance, name) for name, chance in page.classes.items() if known[name].has_site and chance >= LEAST_CLASS]
    page.site_class = max(likely)[1] if likely else None
    page.final = verdict.final
    page.main = {name: round(chance, 2) for name, chance in verdict.main.items()}
    page.joins = not (page.kind == Kind.JUNK and (page.is_file or page.final))


def _add_headings(page: Profile, document: Document, ontology: Ontology) -> None:
    """Its title, headings, outer lines and markup, which are compared with those of the pages around it."""
    telling, parts = spellings_of(ontology).telling, title_parts(document)
    prominent = (each for each in document.blocks[:200] if each.level and each.region in (Region.MAIN, Region.HEADER))
    headings = [each.text[:200] for each in islice(prominent, MOST_HEADINGS)]
    page.title, *page.headings = (sorted(telling(each)) for each in (document.title[:200], *headings))
    page.title_parts = sorted(set(map(wording, parts)))
    page.labels = sorted({*page.title_parts, *map(wording, [document.title, *headings])})
    page.lines, page.shape = outer_lines(document), shape(document)


def _add_values(page: Profile, analysis: Analysis, ontology: Ontology) -> dict[str, Values]:
    """Its name and other values in each plausible class. Returns those values, by class."""
    telling, values = spellings_of(ontology).telling, {}
    for name in analysis.verdict.plausible_classes():
        identity, best = identities(ontology)[name], _best_claims(analysis.claims, ontology.classes[name])
        values[name] = {each: [claim.value] for each, claim in best.items()}
        page.names[name] = sorted(telling(" ".join(identity.names(values[name]))))
        page.found[name] = {each: round(claim.confidence, 1) for each, claim in best.items()}
        telling_apart = (each.name for each in (*identity.naming, *identity.edition_from, *identity.corroborating))
        page.values[name] = {each: checksum(text_of(best[each].value)) for each in telling_apart if each in best}
    return dict(values)


def _add_subject(
    page: Profile, document: Document, analysis: Analysis, values: dict[str, Values], ontology: Ontology
) -> None:
    """The edition, short name and own site of what the page is likeliest about."""
    known, claims, verdict = identities(ontology), analysis.claims, analysis.verdict
    subject = max(page.main, key=page.main.__getitem__) if page.best_main >= LIKELY else None
    if identity := known.get(name := subject or page.page_class or page.site_class or ""):
        found = values.get(name, {})
        names = identity.names(found)
        banner = next((block.text for block in document.blocks[:60] if block.level == 1), "")
        title = f"{document.title[:200]} {banner[:200]}"
        if identity.is_yearly(verdict.subclass):
            stated = year_in(title) or year_in(" ".join(names))
            page.edition = stated or identity.edition(found)
            if not stated and _only_lists_editions(page, document, claims):
                page.kind, page.kinds, page.main, page.edition = Kind.LIST.value, {Kind.LIST.value: 1.0}, {}, None
        for short in identity.short_forms(found, page.edition):
            page.short = short if short in "".join(words(title).split()) else ""
        if page.kind in (Kind.CONTENT, Kind.MESSAGE):
            page.about = _about(document, names, page.edition, identity)


def _add_links(page: Profile, document: Document, ontology: Ontology) -> None:
    """Its menu, and the links from its text to other pages of its host."""
    host = site_of(page.url)
    inside = [link for link in document.links if host in link.url[: len(host) + 12]]
    in_menus = [link for link in inside if link.region in MENU_REGIONS][:MOST_MENU_LINKS]
    in_text = [link for link in inside if link.region not in MENU_REGIONS][:MOST_TEXT_LINKS]
    page.menu_links = sorted({_short_key(url) for url in (*(link.url for link in in_menus), *document.frames)})
    linked = text_links(document, (each for each in in_text if _at(each.url) != _at(page.url)), ontology)
    by_key = dict(sorted((_at(url), link) for url, link in linked.items()))
    page.text_links, page.anchors = list(by_key), [list(each) for each in by_key.values()]
    patterns = Counter(map(address_pattern, linked)).most_common(MOST_LISTS)
    page.lists = {pattern: min(count, LONG_LIST) for pattern, count in patterns}
    page.usual_for = usual_classes(page.address, ontology)
    page.menu = menu(inside)


def _only_lists_editions(page: Profile, document: Document, claims: Sequence[Claim]) -> bool:
    """Whether it is a series' front page, whose only dates are those of the editions that it links to."""
    if page.kind != Kind.CONTENT or ends_in_edition(page.address):
        return False
    links = {address(link.url) for link in document.links if year_in(link.url)}
    below = {each.removeprefix(page.address) for each in links if each.startswith(page.address + "/")}
    linked = {year_in(each) for each in below if is_edition(each) and not DATED.search(each + "/")} - {None}
    dates = [found for claim in claims if (found := ISO_DATE.search(str(claim.value)))]
    years = {int(each[1]) for each in dates if each[1]}
    return len(linked) >= 2 and years <= linked and (bool(years) or not dates)


@lru_cache(maxsize=4096)
def _at(url: str) -> int:
    return key("at", address(url))


@lru_cache(maxsize=4096)
def _short_key(url: str) -> int:
    return checksum(address(url))


def _rounded(chances: dict[str, float]) -> dict[str, float]:
    return {str(name): round(float(chance) * 20) / 20 for name, chance in chances.items() if chance >= 0.025}


def _best_claims(claims: Sequence[Claim], page_class: PageClass) -> dict[str, Claim]:
    """The page's surest claim for each attribute of a class, if it is sure enough."""
    best: dict[str, Claim] = {}
    for claim in sorted(claims, key=lambda claim: -claim.confidence):
        is_own = claim.page_class == page_class.name and not claim.record and claim.attribute not in best
        attribute = page_class.attributes.get(claim.attribute) if is_own else None
        if attribute and claim.confidence >= min(threshold_of(attribute), SURE_CLAIM):
            best[claim.attribute] = claim
    return best


def _about(document: Document, names: list[str], edition: int | None, identity: Identity) -> list[str]:
    """Links to other hosts that spell out the page's subject: its own site, if this page is only a notice."""
    short = [form for name in names for form in identity.spellings.forms["AsTitle"](name) if 2 < len(form) < 30]
    if not short:
        return []
    host = host_of(document.url)
    urls = [link.url for link in document.links[:300] if link.url.startswith("http") and host not in link.url]
    # Compiling a pattern costs more than all the rest, and few pages get that far.
    urls = [url for url in urls if "?" not in url and any(map(words(url).replace(" ", "").__contains__, short))]
    if not urls:
        return []
    named = re.compile("|".join(r"(?<![a-z])" + " ?".join(map(re.escape, form)) + r"(?![a-z])" for form in short))
    found = {url for url in urls if named.search(words(url))}
    years = (None, edition)
    return sorted((url for url in found if year_in(url) in years), key=lambda url: (len(url), url))[:MOST_ABOUT]


def _likeness(title: str, whole: str, lines: list[str], claims: Sequence[Claim]) -> int:
    prose = "\n".join(line for line in lines if len(line) >= PARAGRAPH)
    if len(whole) < 2 * PARAGRAPH:
        return 0
    text = (prose if 2 * len(prose) > len(whole) else whole).encode("utf-8", "replace")
    # Digits are left out, so what the page claims must be equal too. Links differ between mirrors.
    values = [claim.value for claim in claims if not isinstance(claim.value, dict) and "://" not in str(claim.value)]
    names = [claim.value.get("name") or claim.value.get("date") for claim in claims if isinstance(claim.value, dict)]
    return hashed(title, zlib.crc32(text.translate(None, DIGITS)), values, names)

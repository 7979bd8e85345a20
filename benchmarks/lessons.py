"""The pages that the shipped models learn from: the corpus's learn part, and learn parts of the public sets."""

import hashlib
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import corpus
import invented_sites
from disguises import disguises
from transplants import transplant

from webclass.classify.teaching import Label
from webclass.classify.verdict import Kind
from webclass.reading import RawPage, is_pdf
from webclass.urls import host_of, site_of

FOLDS = 5
MOST_ALIKE = 10  # pages of one site, kind and class that the models of single pages learn from
REPEATS = {"corpus": 1, "invented": 2}  # a page of the corpus comes again in its other forms
PLENTY = ("researcher",)  # real main pages; invented ones would teach that a bare name is one
MOST_DISGUISED = 2  # main pages of one site and class
MOST_MOVED = 5  # auxiliary pages of one site and class
# WebKB's "misc" pages lie outside the four universities that its benchmarks hold out.
WEBKB = {"faculty": "researcher", "department": "organization", "course": None, "other": None}
WEBKB_PAGES = 60  # of each label, from as many hosts
# Without academic pages of no class, a model learns that whatever is academic and not a person is an organization.
# Some "other" pages are a lab's or a university's own, so only those that are not a folder's main page are taken.
OTHER_PAGES, INNER_PAGE = 150, re.compile(r"(?i)/(?!index|home|welcome|main)[^/]+\.html?$")
# For each class, the classes on whose sites its pages are met, and the folders that they are met in.
GUESTS = {
    "cfp": (("cfp", "organization", "project"), ("", "workshops/", "events/", "event/")),
    "paper": (("cfp", "organization", "project", "researcher"), ("", "papers/", "publication/", "pubs/", "research/")),
    "researcher": (("organization", "project"), ("", "people/", "members/", "team/", "author/")),
    "organization": (("organization",), ("", "groups/", "labs/", "research/")),
    "project": (("organization", "researcher"), ("", "projects/", "project/", "research/")),
}
OTHER_FOLDERS = ("", "", "about/", "research/", "news/", "events/")


@dataclass
class Page:
    source: str  # the set that it comes from, and how it was changed
    raw: RawPage
    label: Label | None  # None if careful readers would differ on it
    site: str  # that its own text comes from
    repeats: int = 1  # how often the models of single pages are shown it
    row: dict | None = None  # its line of the labels, if it is on a site that was labelled through

    @property
    def fold(self):
        return fold_of(self.site)


def fold_of(site):
    return hashlib.sha256(site.encode()).digest()[1] % FOLDS


def all_pages(folder, public):
    stored = corpus.pages(Path(folder) / "learn.warc.gz")
    pages = list(_site_pages("corpus", corpus.labels(Path(folder) / "learn.labels.jsonl"), stored))
    pages += [*_disguised(pages), *_transplanted(pages)]
    pages += invented_pages()
    for name in ("general", "recipes", "forms", "webkb"):
        labels = _webkb_labels(public) if name == "webkb" else _negative_labels(public, name)
        stored = corpus.pages(Path(public) / f"{name}.warc.gz")
        for label in labels:
            raw, site = stored[label.url], site_of(label.url)
            pages.append(Page(name, raw, label, site))
            if name == "general":
                pages += [Page("general, disguised", each, label, site) for each in disguises(raw, label, True)]
    return pages


def _shuffled(rows):
    return sorted(rows, key=lambda row: hashlib.sha256(row["url"].encode()).digest())


def invented_pages():
    pairs = [pair for site in invented_sites.sites() for pair in site]
    return list(_site_pages("invented", [row for _, row in pairs], {raw.url: raw for raw, _ in pairs}))


def _site_pages(source, rows, stored):
    """Any page of an entity's site is an auxiliary one. Lists and messages name no class, so theirs is None."""
    tops, seen = {row["url"]: row.get("top") for row in rows}, Counter()
    for row in _shuffled(rows):
        url, top = row["url"], tops[row.get("of", row["url"])]
        kind = {"other": "auxiliary" if top else "junk"}.get(row["kind"], row["kind"])
        doubtful = kind in ("unsure", "frame") or (kind in ("junk", "message") and row.get("also"))
        label = None if doubtful else Label(url, Kind(kind), top, row.get("class", [None])[0])
        seen[alike := (site_of(url), row["kind"], top)] += 1
        is_taught = seen[alike] <= MOST_ALIKE and not (source == "invented" and row.get("top") in PLENTY)
        yield Page(source, stored[url], label, site_of(url), REPEATS[source] * is_taught, row=row)


def _some_of_each_site(pages, kind, most=MOST_DISGUISED):
    seen = Counter()
    for page in pages:
        if page.label and page.label.kind is kind and not is_pdf(page.raw):
            seen[alike := (page.site, page.label.page_class)] += 1
            if seen[alike] <= most:
                yield page


def _disguised(pages):
    for page in (*_some_of_each_site(pages, Kind.CONTENT), *_some_of_each_site(pages, Kind.JUNK)):
        for place, raw in enumerate(disguises(page.raw, page.label, False)):
            is_moved = not place and page.label.kind is Kind.CONTENT
            yield Page("corpus, moved" if is_moved else "corpus, disguised", raw, page.label, page.site)


def _sites(pages):
    """By site, its main page and its other pages; and the main pages of the sites that can take guests."""
    main_pages, others = defaultdict(list), defaultdict(list)
    for page in pages:
        if page.label and page.label.page_class and not is_pdf(page.raw):
            (main_pages if page.label.kind is Kind.CONTENT else others)[page.site].append(page)
    homes = {site: min(some, key=lambda page: len(page.raw.url)) for site, some in main_pages.items()}
    hosts = [home for site, home in sorted(homes.items()) if len(others[site]) >= 4 and home.raw.url.endswith("/")]
    return homes, others, hosts


def _transplanted(pages):
    """Main pages, and auxiliary ones so that being transplanted tells nothing. None leaves its fold."""
    homes, others, hosts = _sites(pages)
    for guest in (*_some_of_each_site(pages, Kind.CONTENT), *_some_of_each_site(pages, Kind.AUXILIARY, MOST_MOVED)):
        name, is_main, chance = guest.label.page_class, guest.label.kind is Kind.CONTENT, random.Random(guest.raw.url)
        classes, folders = GUESTS.get(name, ((), ())) if is_main else ((name,), OTHER_FOLDERS)
        fitting = [each for each in hosts if each.fold == guest.fold and each.label.page_class in classes]
        fitting = [each for each in fitting if each.site != guest.site and guest.site in homes]
        # Calls are plenty, and the pages of another edition would bring its name along.
        copies = {"cfp": int(is_main), "organization": 2 - is_main}.get(name, 2)
        for home in chance.sample(fitting, min(len(fitting), copies)):
            if not (under := [each for each in others[home.site] if each.raw.url.startswith(home.raw.url)]):
                continue
            step = guest.site.split(".")[0] if is_main else guest.raw.url.rstrip("/").rpartition("/")[2].split(".")[0]
            url = urljoin(home.raw.url, f"{chance.choice(folders)}{step}{chance.choice(('/', '.html'))}")
            beside = next((each.raw for each in others[guest.site]), None) if is_main else homes[guest.site].raw
            if all(each.raw.url != url for each in under) and (
                raw := transplant(guest.raw, beside, chance.choice(under).raw, home.raw, url)
            ):
                yield Page("corpus, transplanted", raw, guest.label, guest.site)


def _negative_labels(public, name):
    """One page a host."""
    rows = [row for row in corpus.labels(Path(public) / f"{name}.labels.jsonl") if row["part"] == "learn"]
    return [Label(row["url"], Kind.JUNK) for row in {host_of(row["url"]): row for row in rows}.values()]


def _webkb_labels(public):
    rows = _shuffled(row for row in corpus.labels(Path(public) / "webkb.labels.jsonl") if row["university"] == "misc")
    for name, page_class in WEBKB.items():
        urls = [row["url"] for row in rows if row["label"] == name]
        by_host = {host_of(url): url for url in urls if name != "other" or INNER_PAGE.search(url)}
        for url in list(by_host.values())[: OTHER_PAGES if name == "other" else WEBKB_PAGES]:
            yield Label(url, Kind.CONTENT if page_class else Kind.JUNK, page_class)


def with_class(label, profile, rules):
    """A list or message is taken to be about the class that the rules find likeliest."""
    if label.kind is Kind.JUNK or label.page_class:
        return label
    return Label(label.url, label.kind, max(rules.ontology.classes, key=rules.class_question(profile).prior.get))

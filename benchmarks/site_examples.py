"""Examples for the two decisions about a page's place in its site.

A crawl meets a site bit by bit, so each site is shown whole, in random parts and as single pages.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from lessons import PLENTY

from webclass.classify.verdict import Kind
from webclass.resolve.storage import RecordStorage
from webclass.sites.decisions import is_candidate
from webclass.sites.features import entity_features, home_features
from webclass.sites.profiles import Profile
from webclass.sites.surroundings import with_surroundings
from webclass.sites.templates import share_within
from webclass.urls import site_of

PARTS = (0.5, 0.2)  # the shares of a site's pages that a part has
MAIN_PAGE_KEPT = 0.7
SINGLE_PAGES = 5
MOST_ALIKE = {True: 8, False: 20}  # a site with more examples of one class and answer counts as this many
INVENTED = 0.7  # the weight of an invented site, beside a real one
WEIGHTS = {"whole": 1.0, "part": 0.4, "single": 0.3, "changed": 0.12}
WEIGHTS["of no class"] = 4.0  # such pages are most of the web, and few of the examples


@dataclass
class Example:
    question: str
    site: str
    view: str
    url: str
    page_class: str
    features: dict
    answer: bool
    weight: float = 1.0


def examples(pages, pointers, decisions):
    """`pages` are pairs of a lesson's page and its profile."""
    sites, labels = defaultdict(list), {page.raw.url: page.row for page, _ in pages if page.row}
    for profile in (*(profile for page, profile in pages if page.row), *pointers):
        sites[site_of(profile.url)].append(profile)
    main_pages = {each.url: each for some in sites.values() for each in some if labels.get(each.url, {}).get("top")}
    invented = {page.site for page, _ in pages if page.source == "invented"}
    judge = _Judge(labels, main_pages, decisions)
    for site, profiles in sites.items():
        found = judge.examples(site, "whole", profiles)
        if len(profiles) > 1:
            chance = random.Random(site)
            for share in PARTS:
                part = [
                    each for each in profiles if chance.random() < (MAIN_PAGE_KEPT if each.url in main_pages else share)
                ]
                found += judge.examples(site, "part", part)
            for each in chance.sample(profiles, min(SINGLE_PAGES, len(profiles))):
                found += judge.examples(site, "single", [each])
        if site in invented:
            found = [
                each
                for each in found
                if (each.question, each.answer) != ("entity", True) or each.page_class not in PLENTY
            ]
            found = [replace(each, weight=each.weight * INVENTED) for each in found]
        yield from found
    roots = [
        each
        for each in main_pages.values()
        if "/" not in each.address and labels[each.url]["top"] in decisions.with_sites
    ]
    institutions = [each for each in roots if labels[each.url]["top"] == "organization"]
    for page, profile in pages:
        if page.row:
            continue
        label = {"kind": page.label.kind.value, "top": page.label.page_class}
        if page.source != "corpus, moved":
            view = "changed" if "," in page.source else "whole" if label["top"] else "of no class"
            yield from judge.examples(page.site, view, [], (profile, label))
        if "/" in profile.address:
            # A large host has pages of all sorts under a root that has nothing to do with them.
            others = institutions if label["top"] else roots
            root = random.Random(profile.url).choice([each for each in others if site_of(each.url) != page.site])
            root = replace(root, address=profile.address.partition("/")[0])
            yield from judge.examples(page.site, "changed", [root], (profile, label))


class _Judge:
    def __init__(self, labels, main_pages, decisions):
        self.labels, self.main_pages, self.decisions = labels, main_pages, decisions

    def examples(self, site, view, profiles, added=None):
        """With `added`, a profile and its label, only that page gives examples."""
        labels = {each.url: self.labels.get(each.url, {}) for each in profiles}
        profiles = [replace(each, settled_class=labels[each.url].get("top")) for each in profiles]
        storage, asked = RecordStorage(), [added[0]] if added else profiles
        storage.put(Profile, {each.id: each for each in (*profiles, *asked)})
        labels |= {added[0].url: added[1]} if added else {}
        stand_ins, found = self._stand_ins(profiles, labels), []
        for page, around in with_surroundings(storage, asked):
            label = labels[page.url]
            if label.get("kind", "unsure") == "unsure" or (not label.get("top") and "content" in label.get("also", ())):
                continue
            if page.url not in stand_ins or label["kind"] == Kind.AUXILIARY:
                for name in (each for each in page.main if is_candidate(page, each, around)):
                    answer = name in (label.get("top"), stand_ins.get(page.url))
                    found.append(
                        Example("entity", site, view, page.url, name, entity_features(page, name, around), answer)
                    )
            homes = self.decisions.possible_homes(page, around)
            for home in homes if "auxiliary" not in label.get("also", ()) else ():
                answer, name = home.page.url == label.get("of"), home.page.settled_class
                found.append(Example("home", site, view, page.url, name, home_features(page, home, homes), answer))
        alike = Counter((each.question, each.page_class, each.answer) for each in found)
        for each in found:
            most = MOST_ALIKE[each.answer and each.question == "entity"]
            each.weight = WEIGHTS[view] * min(1, most / alike[each.question, each.page_class, each.answer])
        return found

    def _stand_ins(self, profiles, labels):
        """Where a main page is missing, the likeliest of its pages that carry its name takes its place."""
        best = {}
        for page in profiles:
            home = self.main_pages.get(labels[page.url].get("of"))
            name = self.labels[home.url]["top"] if home and home.url not in labels else None
            if name in page.main and share_within(page.names.get(name, []), home.names.get(name, [])) > 0.6:
                best[home.url] = max(best.get(home.url, ()), (page.main[name], page.url, name))
        return {url: name for _, url, name in best.values()}

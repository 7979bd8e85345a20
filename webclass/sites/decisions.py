"""The two learned decisions about a page: whether it earns a row, and if not, to whose row it belongs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import orjson

from webclass.classify.classifier import LEAST_MAIN
from webclass.sites.addresses import TRANSLATION
from webclass.sites.features import class_feature, edition_of, entity_features, home_features
from webclass.sites.model import TreeModel
from webclass.sites.profiles import Profile
from webclass.sites.surroundings import Neighbour, Surroundings

LIKELY = 0.5


@cache
def shipped_site_models() -> dict[str, TreeModel]:
    """The models for the two decisions, under the keys "entity" and "home"."""
    stored = orjson.loads(files("webclass.models").joinpath("sites.json").read_bytes())
    return {name: TreeModel(each) for name, each in stored.items()}


@dataclass(frozen=True)
class Decisions:
    with_sites: Collection[str]  # the classes whose entities have auxiliary pages
    split: Collection[int]  # the pages that the user took out of their sites
    models: Mapping[str, TreeModel]

    def entity_class(self, page: Profile, around: Surroundings) -> str | None:
        """The class of the entity whose main page this is, if it is one."""
        stays = (page.keeps_place or page.earlier) and page.id not in self.split  # its past editions hang on it
        if stays and (page.settled_class or not page.earlier):
            return page.settled_class
        chances = self.entity_chances(page, around)
        best = max(chances, key=chances.__getitem__, default=None)
        if page.id in self.split:
            return page.settled_class or best or page.site_class
        return best if stays or (best and chances[best] >= LIKELY and not original_of(page, around)) else None

    def entity_chances(self, page: Profile, around: Surroundings) -> dict[str, float]:
        model = self.models["entity"]
        return {
            name: model.chance(entity_features(page, name, around)) if self.is_asked(page, name, around) else 1.0
            for name in page.main
            if page.id in self.split or is_candidate(page, name, around)
        }

    def is_asked(self, page: Profile, name: str, around: Surroundings) -> bool:
        """Whether the site model decides on the page. For a user's class, only if a page above may be its home."""
        if page.final:
            return False
        is_rivalled = name in self.with_sites and any(name in each.page.main for each in around.above)
        return is_rivalled or self.models["entity"].knows(class_feature(name))

    def home(self, page: Profile, around: Surroundings) -> int:
        """The main page of the entity that the page belongs to, which may be itself, or 0."""
        if page.settled_class or page.id in self.split:
            return page.id
        if page.keeps_place:
            return page.home
        if (original := original_of(page, around)) and original.settled_class:
            return original.id
        chance, home = max(((chance, each.page.id) for each, chance in self.home_chances(page, around)), default=(0, 0))
        return home if chance >= LIKELY else 0

    def home_chances(self, page: Profile, around: Surroundings) -> list[tuple[Neighbour, float]]:
        homes = self.possible_homes(page, around)
        return [(each, self.models["home"].chance(home_features(page, each, homes))) for each in homes]

    def possible_homes(self, page: Profile, around: Surroundings) -> list[Neighbour]:
        return [each for each in around.above if page.joins and each.page.settled_class in self.with_sites]


def is_candidate(page: Profile, name: str, around: Surroundings) -> bool:
    """Whether the page may be a main page: it looks like one, is an index, or has no likely one above it."""
    if page.main[name] >= LEAST_MAIN or around.is_index:
        return True
    likely = (each.page for each in around.above if each.page.main.get(name, 0) >= LIKELY)
    return all(edition_of(page) not in (None, edition_of(each)) for each in likely)


def original_of(page: Profile, around: Surroundings) -> Profile | None:
    """The likely main page of which this one is a translation, and so the same page under another name."""
    if page.final or not (tag := TRANSLATION.search(page.address)):
        return None
    versions = [
        each.page
        for each in around.above
        if page.address[: tag.start()] == (each.folder if each.is_index else TRANSLATION.sub("", each.page.address))
        and (each.is_index or each.page.address < page.address)
        and each.page.best_main >= LIKELY
        and len({page.edition, each.page.edition} - {None}) < 2
    ]
    return min(versions, key=lambda each: each.address, default=None)

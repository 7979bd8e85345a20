"""Why a page has its place in its site, for `explain`."""

from collections.abc import Iterator
from dataclasses import dataclass

from webclass.resolve.storage import RecordStorage
from webclass.sites.decisions import Decisions, original_of
from webclass.sites.features import entity_features, home_features
from webclass.sites.profiles import Profile
from webclass.sites.surroundings import with_surroundings


@dataclass(frozen=True)
class Answer:
    statement: str
    chance: float
    effects: dict[str, float]  # what each feature adds to its log-odds; empty where no model was asked


@dataclass(frozen=True)
class SiteReasons:
    compared_with: list[str]  # the URLs of the pages around it
    answers: list[Answer]


def site_reasons(storage: RecordStorage, page: Profile, decisions: Decisions) -> SiteReasons:
    ((_, around),) = with_surroundings(storage, [page])

    def answers() -> Iterator[Answer]:
        if page.keeps_place:
            yield Answer("It keeps the place that an earlier version gave it, until it is read again", 1.0, {})
            return
        for name, chance in decisions.entity_chances(page, around).items():
            features = entity_features(page, name, around) if decisions.is_asked(page, name, around) else {}
            yield Answer(f"It is the main page of a {name}", chance, decisions.models["entity"].effects(features))
        if original := original_of(page, around):
            yield Answer(f"It is a translation of {original.url}", 1.0, {})
        homes = [] if page.settled_class else decisions.home_chances(page, around)
        # A page that stands for a folder is met again in the folder above it.
        best = {home.page.id: (home, chance) for home, chance in sorted(homes, key=lambda each: each[1])}
        for home, chance in sorted(best.values(), key=lambda each: -each[1])[:2]:
            features = home_features(page, home, [each for each, _ in homes])
            yield Answer(f"It belongs to {home.page.url}", chance, decisions.models["home"].effects(features))

    compared = (*(each.page for each in around.above), *around.below, *around.lists)
    return SiteReasons(list(dict.fromkeys(each.url for each in compared)), list(answers()))

"""The four questions asked of a page, each with the rules' answer and the features that a model may use."""

from typing import NamedTuple

from webclass.classify.model import Chances, Features
from webclass.classify.profile import PageEvidence
from webclass.classify.rules import Rule, Support
from webclass.classify.verdict import Kind
from webclass.knowledge import Ontology, PageClass

ROOT_SUBCLASS = 0.25  # the certainty that a subclass must beat
STRONGEST = 5.0
RULED_KINDS = (Kind.MESSAGE, Kind.LIST, Kind.AUXILIARY)  # in the order of their say; the rest is content
CERTAINLY_NOT = Rule(-1).weight


class Question(NamedTuple):
    name: str  # of the model that answers it
    prior: Chances
    features: Features
    # The class that the rules say the page lists, and how surely. The shipped model has seen too few lists to differ.
    listed: tuple[str, float] | None = None
    ruled_out: tuple[str, ...] = ()  # the classes with a certainty of -1 against them, which no model overrules


def class_question(profile: PageEvidence, ontology: Ontology, trained: list[str], refining: set[str]) -> Question:
    """Which class, or junk? Classes that no shipped model knows are the user's, and have the first pick."""
    odds = {}
    for name in ontology.classes:
        believed = max(profile.certainty(name), profile.certainty(f"{name} list"))
        # Rules that share words overstate weak evidence; squaring the odds leaves 0.5 where it is.
        odds[name] = _odds(believed) ** 2 if name not in refining or profile.certainty(f"{name} own") else 0.0
    prior: Chances = {}
    room = 1 - profile.certainty("wc:JunkPage")
    for names in ([name for name in odds if name not in trained], [name for name in odds if name in trained]):
        room /= 1 + sum(odds[name] for name in names)
        prior |= {name: odds[name] * room for name in names}
    prior[Kind.JUNK.value] = max(1 - sum(prior.values()), 1e-9)
    conclusions = {each: each for name in odds for each in (name, f"{name} list")}
    conclusions |= {"junk": "wc:JunkPage", "message": "wc:MessagePage"}
    lists = ((name, profile.certainty(f"{name} list")) for name in trained if name in odds)
    listed = max((each for each in lists if each[1] > 0.5), key=lambda each: each[1], default=None)
    ruled_out = tuple(name for name in odds if profile.supports.get(name, Support()).con >= CERTAINLY_NOT)
    return Question("class", prior, Features(profile.words, _numbers(profile, conclusions)), listed, ruled_out)


def kind_question(profile: PageEvidence, name: str) -> Question:
    """If it is a page of that class, of which kind?"""
    conclusions = {kind.value: f"{name} {kind}" for kind in RULED_KINDS}
    numbers = _numbers(profile, conclusions | {"content": name}) | {f"is {name}": 1.0}
    return Question("kind", _kinds_by_rules(profile, name), Features(profile.words, numbers))


def main_page_question(profile: PageEvidence, classes: Question) -> Question:
    """Is it the main page of an entity, and of which class? Any other page counts as junk here."""
    names = [name for name in classes.prior if name != Kind.JUNK]
    prior = {name: classes.prior[name] * _kinds_by_rules(profile, name)[Kind.CONTENT] for name in names}
    numbers = {f"main {name}": chance for name, chance in prior.items()}
    numbers |= {f"auxiliary {name}": profile.certainty(f"{name} auxiliary") for name in names}
    prior[Kind.JUNK.value] = max(1 - sum(prior.values()), 1e-9)
    features = Features(profile.words, {**classes.features.numbers, **numbers})
    return Question("main", prior, features, ruled_out=classes.ruled_out)


def subclass_question(profile: PageEvidence, page_class: PageClass) -> Question:
    conclusions = {each: f"{page_class.name} {each}" for each in page_class.subclasses}
    odds = {each: _odds(profile.certainty(conclusion)) for each, conclusion in conclusions.items()}
    odds[page_class.root.name] = _odds(ROOT_SUBCLASS)
    for each, subclass in page_class.subclasses.items():
        # What a subclass only inherits speaks for its parent, which wins the tie.
        odds[each] *= 0.999 ** len(subclass.ancestors)
    prior = {each: odds[each] / sum(odds.values()) for each in odds}
    return Question(f"subclass {page_class.name}", prior, Features(profile.words, _numbers(profile, conclusions)))


def _kinds_by_rules(profile: PageEvidence, name: str) -> Chances:
    chances, left = {}, 1.0
    for kind in RULED_KINDS:
        chances[kind.value] = left * profile.certainty(f"{name} {kind}")
        left -= chances[kind.value]
    return {Kind.CONTENT.value: left} | chances


def _odds(certainty: float) -> float:
    return certainty / max(1 - certainty, 0.001)


def _numbers(profile: PageEvidence, conclusions: dict[str, str]) -> dict[str, float]:
    numbers = {}
    for name, conclusion in conclusions.items():
        if support := profile.supports.get(conclusion):
            numbers[f"for {name}"] = min(support.pro, STRONGEST) / STRONGEST
            numbers[f"against {name}"] = min(support.con, STRONGEST) / STRONGEST
            numbers[f"certainty {name}"] = support.certainty
    return numbers

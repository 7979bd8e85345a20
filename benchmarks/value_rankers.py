"""Trains a ranker of candidates for each labelled single value, and keeps those that do no harm on unseen sites."""

import copy
from dataclasses import dataclass
from pathlib import Path

import corpus
import numpy as np

from webclass.classify.ranking import RIGHT, WRONG, rank, ranker_name, value_question
from webclass.extract.claims import extract
from webclass.learn.fitting import Example, fit, folds, site_of
from webclass.learn.rankers import RECIPE
from webclass.learn.scoring import Tally
from webclass.reading import read
from webclass.resolve.settling.settle import Authority, Source, settle
from webclass.values.findings import Findings


@dataclass
class Entity:
    site: str
    values: dict
    pages: list  # of Findings, the main page first


def entities_of(folder, ontology, name):
    pages, labels = corpus.pages(folder / "learn.warc.gz"), corpus.labels(folder / "learn.labels.jsonl")
    for main in (label for label in labels if label.get("top") == name):
        urls = [main["url"], *(label["url"] for label in labels if label.get("of") == main["url"])]
        yield Entity(site_of(main["url"]), main["values"], [Findings(read(pages[url]), ontology) for url in urls])


def examples_of(entity, page_class, attribute, score):
    wanted = entity.values[attribute.name]
    for findings in entity.pages:
        for candidate in findings.candidates(attribute):
            right = score.compare(page_class.name, attribute.name, [candidate.value], wanted)[0] > 0
            yield Example(entity.site, *value_question(candidate, findings.document), RIGHT if right else WRONG)


def cells(entity, page_class, attribute, model, score):
    """The scorer's tally of all the entity's cells, since constraints tie one attribute to another."""
    sources = []
    for place, findings in enumerate(entity.pages):
        for each in page_class.attributes.values():
            findings.candidates(each)
        candidates = findings.candidates(attribute)
        untouched = list(candidates)
        if model:
            candidates[:] = map(copy.copy, untouched)
            rank(candidates, findings.document, model)
        authority = Authority.AUXILIARY if place else Authority.CONTENT
        sources.append(Source(findings.document.url, authority, extract(findings, page_class)))
        candidates[:] = untouched
    settled = {key: [claim.value for claim in claims] for key, claims in settle(page_class, sources).items()}
    found = (score.compare(page_class.name, key, settled.get(key), wanted) for key, wanted in entity.values.items())
    return sum((Tally(*each) for each in found), Tally())


def squared_error(example, model):
    chance = (model.refine(example.prior, example.features) if model else example.prior)[RIGHT]
    return (chance - (example.outcome == RIGHT)) ** 2


def ranker_for(entities, page_class, attribute, score):
    """None unless, held out by site, it leaves no entity worse and its confidences are nearer the truth."""
    examples = [list(examples_of(each, page_class, attribute, score)) for each in entities]
    if not any(examples):
        return None  # its values follow from another attribute's
    harmed, errors = 0, []
    for learn, held in folds([each.site for each in entities]):
        model = fit([example for row in learn for example in examples[row]], RECIPE)
        for row in held:
            before, after = (cells(entities[row], page_class, attribute, each, score) for each in (None, model))
            harmed += after.f1 < before.f1
            errors += [(squared_error(example, None), squared_error(example, model)) for example in examples[row]]
    old, new = np.mean(errors, axis=0)
    kept = not harmed and new < old
    outcome = f"{harmed} entities worse; {'kept' if kept else 'not kept'}"
    print(f"{page_class.name} {attribute.name}: Brier {old:.3f}, ranked {new:.3f}; {outcome}")
    return fit([example for each in examples for example in each], RECIPE) if kept else None


def train_value_rankers(folder, ontology):
    score, models = corpus.scorer(folder), {}
    for name, page_class in ontology.classes.items():
        entities = list(entities_of(Path(folder), ontology, name))
        for key, attribute in page_class.attributes.items():
            known = [each for each in entities if key in each.values]
            if known and not attribute.many and (model := ranker_for(known, page_class, attribute, score)):
                models[ranker_name(name, key)] = model
    return models

"""Fits the weights of the value ranker, for every value type whose finder leaves its candidates to it."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from webclass.extract.claims import threshold_of
from webclass.knowledge import Datatype
from webclass.learn.fitting import folds
from webclass.resolve.settling.ranking import EXTENSION_MARGIN
from webclass.resolve.settling.rivals import NAMED
from webclass.resolve.settling.settle import settle
from webclass.values.weights import BIAS, shipped_weights

FILE = Path(__file__).resolve().parents[1] / "models" / "values.json"
PAGE_STRENGTH, ENTITY_STRENGTH = 1, 1  # each regression's C
LEAST_SITES = 5  # that show a word of the pages, for it to be a feature
OWN_FEATURE_SCALE = 0.5  # the page step has weighed a candidate's own features, so the entity step holds them back
MARGIN, MOST_REFITS = 0.08, 10  # by which an invented case must pass or miss its threshold
ROUNDS = 2
SUB_PAGE = "(on a sub-page)"
NEGLIGIBLE = 0.01


class Example(NamedTuple):
    site: str
    features: dict
    right: bool
    weight: float
    own: tuple = ()  # those of its features that the page step has weighed
    cell: tuple | None = None  # of an invented case, which must come out right: its entity, attribute and threshold
    is_extended: bool = False  # by a rival, which then need not be the likelier


def train(entities, score):
    """Replaces the weights of the entities' value types in this process. `score` is the corpus's scorer.

    Messages are only scored: learning from the few that are labelled made the acronyms of sites worse.
    """
    weights, entities = shipped_weights(), [each for each in entities if each.label.get("kind") != "message"]
    by_entity = [list(_page_examples(each, score)) for each in entities]
    for value_type in {value_type for some in by_entity for value_type, _ in some}:
        weights["entity"].pop(value_type, None)
    # The entity step learns from page scores as they come out on sites that the page step has not seen.
    sources = {}
    for learn, held in folds([each.site for each in entities], 4):
        weights["page"] |= _fit_each((example for row in learn for example in by_entity[row]), PAGE_STRENGTH)
        sources |= {row: entities[row].sources(many=False) for row in held if not entities[row].invented}
    weights["page"] |= _fit_each((example for some in by_entity for example in some), PAGE_STRENGTH)
    sources |= {row: each.sources(many=False) for row, each in enumerate(entities) if each.invented}
    # An attribute's features depend on those settled before it, so the second round sees them as they will be.
    for _ in range(ROUNDS):
        examples = [
            each for row, own in sorted(sources.items()) for each in _entity_examples(entities[row], own, score)
        ]
        weights["entity"] |= _fit_each(examples, ENTITY_STRENGTH)


def save():
    FILE.write_text(
        json.dumps(shipped_weights(), indent=0, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8"
    )


def _is_right(entity, name, value, score):
    key, wanted = (name, repr(value)), entity.values[name]
    if key not in entity.verdicts:
        if str(value).startswith("--"):  # a date that has no year yet
            entity.verdicts[key] = any(str(each).endswith(value[1:]) for each in score.choices(wanted))
        else:
            entity.verdicts[key] = score.compare(entity.page_class.name, name, [value], wanted)[0] > 0
    return entity.verdicts[key]


def _page_examples(entity, score):
    """A sub-page may rightly give a name of its own, so but for dates it teaches only where it has the entity's too."""
    for name in sorted(entity.values.keys() & entity.page_class.attributes.keys()):
        attribute = entity.page_class.attributes[name]
        pages = []
        for page in entity.pages:
            judged = [
                (each, _is_right(entity, name, each.value, score)) for each in page.candidates[name] if each.learned
            ]
            if (
                page.is_main
                or attribute.many
                or attribute.datatype is Datatype.DATE
                or any(right for _, right in judged)
            ):
                pages.append((page, judged))
        for page, judged in pages:
            share = (1 if page.is_main else 1 / len(pages)) * entity.weight  # a site's pages repeat each other
            for each, right in judged:
                features = dict.fromkeys((BIAS, *each.features, *[SUB_PAGE] * (not page.is_main)), 1.0)
                yield attribute.value_type, Example(entity.site, features, right, share)


def _entity_examples(entity, sources, score):
    for name, rivals in settle(entity.page_class, sources).rivals.items():
        for rival in rivals if name in entity.values else ():
            if own := rival.claims[0].features:
                right = _is_right(entity, name, rival.value, score)
                attribute = entity.page_class.attributes[name]
                reasons = {each.replaces.get(rival.key) for each in rivals} - {None}
                must_hold = entity.invented and NAMED not in reasons
                cell = (id(entity), name, threshold_of(attribute)) if must_hold else None
                example = Example(entity.site, rival.features, right, entity.weight, own, cell, bool(reasons))
                yield attribute.value_type, example


def _fit_each(examples, strength):
    by_type = defaultdict(list)
    for value_type, example in examples:
        by_type[value_type].append(example)
    return {name: _fit(some, strength) for name, some in by_type.items() if len({each.right for each in some}) == 2}


def _fit(examples, strength):
    sites = Counter(name for _, name in {(each.site, name) for each in examples for name in each.features})
    # A feature's scale sets how far the penalty lets its weight grow.
    scales = {name: 1.0 for name, count in sites.items() if count >= LEAST_SITES or "“" not in name}
    scales |= {name: OWN_FEATURE_SCALE for each in examples for name in each.own if name in scales}
    columns = DictVectorizer()
    rows = [
        {name: amount * scales[name] for name, amount in each.features.items() if name in scales} for each in examples
    ]
    fitted = _regression(columns.fit_transform(rows), examples, strength)
    weights = {
        name: weight * scales[name] for name, weight in zip(columns.feature_names_, fitted.coef_[0], strict=True)
    }
    weights[BIAS] += fitted.intercept_[0]
    weights.pop(SUB_PAGE, None)
    return {name: round(float(weight), 2) for name, weight in weights.items() if abs(weight) >= NEGLIGIBLE}


def _regression(matrix, examples, strength):
    """Fitted again, with more weight on them, while examples that must hold are wrong or nearly so."""
    right, shares = [each.right for each in examples], np.array([each.weight for each in examples], dtype=float)
    fitted = LogisticRegression(C=strength, max_iter=500, warm_start=True)
    for _ in range(MOST_REFITS):
        fitted.fit(matrix, right, sample_weight=shares)
        if not (failing := _failing(examples, fitted.predict_proba(matrix)[:, 1])):
            break
        shares[failing] *= 2
    return fitted


def _failing(examples, chances):
    """In each cell, a right value must pass the threshold, and a wrong one stay under it or under the right one."""
    best = defaultdict(float)
    for each, chance in zip(examples, chances, strict=True):
        best[each.cell] = max(best[each.cell], chance * each.right)
    failing = []
    for row, (each, chance) in enumerate(zip(examples, chances, strict=True)):
        if each.cell:
            threshold, winner = each.cell[-1], best[each.cell]
            ceiling = max(winner + EXTENSION_MARGIN * each.is_extended, threshold) - MARGIN
            failing += [row] if (winner < threshold + MARGIN if each.right else chance > ceiling) else []
    return failing

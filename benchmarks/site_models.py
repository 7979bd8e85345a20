"""Fits a model of webclass/sites/model.py: the mean, in log-odds, of a logistic regression and gradient boosting."""

from collections import Counter

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from webclass.sites.model import TreeModel

DEPTH = 4
TREES = {"entity": 250, "home": 80}
LINEAR_SHARE = 0.4
LEAST_SITES = 5  # that show a feature


def fit_site_models(examples):
    return {name: _fit([each for each in examples if each.question == name], trees) for name, trees in TREES.items()}


def _fit(examples, trees):
    shown = Counter(
        name for _, name in {(each.site, name) for each in examples for name, value in each.features.items() if value}
    )
    columns = DictVectorizer(sparse=False).fit([{name: 1 for name, count in shown.items() if count >= LEAST_SITES}])
    matrix = columns.transform([each.features for each in examples])
    answers, weights = [each.answer for each in examples], [each.weight for each in examples]
    linear = LogisticRegression(C=0.3, max_iter=1000).fit(matrix, answers, sample_weight=weights)
    boosted = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=15 / trees,
        max_depth=DEPTH,
        max_features=0.25,
        max_bins=32,
        l2_regularization=2,
        early_stopping=False,
        random_state=0,
    ).fit(matrix, answers, sample_weight=weights)
    # scikit-learn has no public view of these trees, so the copy is checked against its own answers below.
    bias = LINEAR_SHARE * linear.intercept_[0] + (1 - LINEAR_SHARE) * boosted._baseline_prediction.item()
    model = TreeModel(
        {
            "bias": round(float(bias), 3),
            "weights": dict(
                zip(columns.feature_names_, (LINEAR_SHARE * linear.coef_[0]).round(3).tolist(), strict=True)
            ),
            "trees": [_complete_tree(each.nodes) for (each,) in boosted._predictors],
        }
    )
    some = slice(None, None, 50)
    wanted = LINEAR_SHARE * linear.decision_function(matrix[some]) + (1 - LINEAR_SHARE) * boosted.decision_function(
        matrix[some]
    )
    assert np.median(abs(wanted - [model.log_odds(each.features) for each in examples[some]])) < 0.05
    return model


def _complete_tree(nodes):
    """A leaf above the last level is repeated below itself."""
    features, thresholds, level = [], [], [nodes[0]]
    for _ in range(DEPTH):
        features += [0 if node["is_leaf"] else int(node["feature_idx"]) for node in level]
        thresholds += [0 if node["is_leaf"] else round(float(node["num_threshold"]) + 0.0005, 3) for node in level]
        level = [node if node["is_leaf"] else nodes[node[side]] for node in level for side in ("left", "right")]
    return features, thresholds, [round((1 - LINEAR_SHARE) * float(node["value"]), 3) for node in level]

"""Fits a model of webclass/sites/model.py: the mean, in log-odds, of a logistic regression and gradient boosting."""

from collections import Counter

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from webclass.sites.features import class_feature
from webclass.sites.model import TreeModel

DEPTH = 4
TREES = {"entity": 200, "home": 80}
LINEAR_SHARE = 0.5
CLASS_SCALE = 0.5  # of the copy of each feature that only one class has, which is thus held back more
LEAST_SITES = 5  # that show a feature
# So few sites cannot show every case, so the trees are told which way these features point, though not how far.
FOR_A_ROW = """
alone, is a main page; alone, is of the class; alone, is content; has a name; its own heading has its name;
its own title has its name; stands out from its group; its group have other names; is at the root;
values that are its own; has no page beside or above it; pages below it are of the class;
pages below it carry its name; pages below it link to it; stands for its folder; is of another edition;
has another short name; lies outside this page's edition folder; lies outside this page's user folder;
is less likely one than this page; values that differ; its address starts a user's folder;
editions beside it are main pages; is the likeliest page of its edition; is the only page of its edition;
 alone, is a main page if of no other class; is listed as the class;
its address is usual for the class; is of another subclass; its own heading is in its title;
its own heading is its name; its title is its name; its heading is its name; its address has its name; values found;
its group are main pages; its group are of the class; a link to it has its title or heading;
its list is a list of the class"""
AGAINST_A_ROW = """
alone, is another class's main page; alone, is of another class; alone, is message; alone, is list;
alone, is junk; alone, is auxiliary; has the same name; has the same short name; values that agree; comes first;
its group have the same name; is this page's original; is listed as another class; its name is in the template's title;
its name is in the template's heading;
links here from its menu; menus link to it; has the same menu; has this page's name in its title;
its group are another class's;
its address is usual for another class; lines that are the template's; title parts that are the template's;
its heading is the template's; a likely main page is of its edition"""
DIRECTIONS = {name.strip(): sign for sign, names in ((1, FOR_A_ROW), (-1, AGAINST_A_ROW)) for name in names.split(";")}


def fit_site_models(examples):
    return {name: _fit([each for each in examples if each.question == name], trees) for name, trees in TREES.items()}


def _fit(examples, trees):
    shown = Counter(
        name for _, name in {(each.site, name) for each in examples for name, value in each.features.items() if value}
    )
    columns = DictVectorizer(sparse=False).fit([{name: 1 for name, count in shown.items() if count >= LEAST_SITES}])
    matrix = columns.transform([each.features for each in examples])
    directions = DIRECTIONS if examples[0].question == "entity" else {}
    answers, weights = [each.answer for each in examples], [each.weight for each in examples]
    classes = sorted({class_feature(each.page_class) for each in examples})
    shared = sparse.csr_matrix(matrix)
    copies = (shared.multiply(CLASS_SCALE * matrix[:, [columns.vocabulary_[name]]]) for name in classes)
    crossed = sparse.hstack([shared, *copies], format="csr")
    linear = LogisticRegression(C=0.2, max_iter=1000).fit(crossed, answers, sample_weight=weights)
    for_all, *by_class = LINEAR_SHARE * linear.coef_.reshape(len(classes) + 1, -1)
    boosted = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=15 / trees,
        max_depth=DEPTH,
        max_features=0.15,
        max_bins=32,
        l2_regularization=2,
        monotonic_cst=[directions.get(name.rpartition(": ")[2], 0) for name in columns.feature_names_],
        early_stopping=False,
        random_state=0,
    ).fit(matrix, answers, sample_weight=weights)
    # scikit-learn has no public view of these trees, so the copy is checked against its own answers below.
    bias = LINEAR_SHARE * linear.intercept_[0] + (1 - LINEAR_SHARE) * boosted._baseline_prediction.item()
    model = TreeModel(
        {
            "bias": round(float(bias), 3),
            "weights": dict(zip(columns.feature_names_, for_all.round(3).tolist(), strict=True)),
            "weights_given": {
                name: (CLASS_SCALE * each).round(3).tolist() for name, each in zip(classes, by_class, strict=True)
            },
            "trees": [_complete_tree(each.nodes) for (each,) in boosted._predictors],
        }
    )
    some = slice(None, None, 50)
    wanted = LINEAR_SHARE * linear.decision_function(crossed[some]) + (1 - LINEAR_SHARE) * boosted.decision_function(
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

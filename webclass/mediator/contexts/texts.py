"""Categorising, clustering and labelling texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from webclass.knowledge import Ontology

WORD = r"\b[^\W\d_]{2,}\b"
MOST_CLUSTERS = 12
DIMENSIONS = 100
TERMS_IN_A_LABEL = 3


@dataclass(frozen=True)
class _StopWords:
    known_as: tuple[str, ...]


class Categoriser:
    """A linear SVM over TF-IDF. It learns from the texts it is built with, one category at a time."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._words = TfidfVectorizer(sublinear_tf=True, strip_accents="unicode", stop_words="english")
        self.known = self._words.fit_transform(texts)

    def vectors(self, texts: Sequence[str]) -> Any:
        return self._words.transform(texts)

    def learn(self, members: Sequence[int], others: Sequence[int]) -> LinearSVC:
        """A classifier trained on the known texts with these indexes, as members of a category and as non-members."""
        labels = [True] * len(members) + [False] * len(others)
        return LinearSVC(class_weight="balanced", dual=False).fit(self.known[[*members, *others]], labels)


def have_words(texts: Sequence[str]) -> bool:
    """Whether any text has a word that is no stop word, which the other functions here need."""
    return any(word[0].lower() not in ENGLISH_STOP_WORDS for text in texts for word in re.finditer(WORD, text))


def likeness(
    texts: Sequence[str], like: Sequence[str], unlike: Sequence[str], background: Sequence[str]
) -> list[float]:
    """Each text's similarity to the `like` examples: about 0 for an average text, and 1 for an example."""
    categoriser, given = Categoriser([*like, *unlike, *background]), len(like) + len(unlike)
    examples = categoriser.known[: len(like)]
    # The background holds members too, so only its less similar half is taken as evidence against.
    similarity = np.asarray(categoriser.known[given:] @ examples.mean(axis=0).T).ravel()
    far = given + np.argsort(similarity, kind="stable")[: (len(background) + 1) // 2]
    others = [*range(len(like), given), *far]
    margin = categoriser.learn(range(len(like)), others).decision_function
    low, high = np.median(margin(categoriser.known[others])), margin(examples).mean()
    return np.clip((margin(categoriser.vectors(texts)) - low) / max(high - low, 1e-9), 0, 1).tolist()


def least_likeness(examples: int) -> float:
    """The default threshold on `likeness`, which rises with the number of examples."""
    return float(min(0.08 * examples**0.5, 0.3))


def clusters(texts: Sequence[str], count: int = 0) -> list[int]:
    """Each text's cluster number, by k-means over latent topics. With no `count`, the best silhouette sets it."""
    vectors = Categoriser(texts).known
    distinct = len({(row.indices.tobytes(), row.data.tobytes()) for row in vectors.sorted_indices()})
    counts = [min(count, distinct)] if count else range(2, min(MOST_CLUSTERS, distinct // 2 + 1, distinct - 1) + 1)
    if min(vectors.shape) > DIMENSIONS:
        vectors = normalize(TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(vectors))
    tried = [KMeans(each, n_init=5, random_state=0).fit_predict(vectors) for each in counts]
    if len(tried) > 1:
        tried.sort(key=lambda found: -silhouette_score(vectors, found, sample_size=2000, random_state=0))
    return tried[0].tolist() if tried else [0] * len(texts)


def labels(texts: Sequence[str], groups: Sequence[int], ontology: Ontology) -> dict[int, str]:
    """For each group, the words and pairs of words that most of its texts have and most others lack."""
    listed = (line for each in ontology.every("wc:SmallWords", _StopWords) for line in each.known_as)
    small = ENGLISH_STOP_WORDS.union(*map(str.split, listed))
    counter = CountVectorizer(binary=True, ngram_range=(1, 2), token_pattern=WORD)
    counts, terms = counter.fit_transform(texts), counter.get_feature_names_out()
    totals, pairs = np.asarray(counts.sum(axis=0)).ravel(), np.array([" " in term for term in terms])
    found = {}
    for group in set(groups):
        inside = np.equal(groups, group)
        own = np.asarray(counts[inside].sum(axis=0)).ravel()
        lead = own / inside.sum() - (totals - own) / max((~inside).sum(), 1)
        merit = lead * np.sqrt(own / totals) * np.where(pairs, 1.2, 1)  # a pair reads better than either of its words
        chosen: list[str] = []
        for term in terms[np.argsort(-merit, kind="stable")[: min(own.astype(bool).sum(), 200)]]:
            if small.isdisjoint(term.split()) and _stems(term).isdisjoint(_stems(" ".join(chosen))):
                chosen.append(term)
        found[group] = ", ".join(chosen[:TERMS_IN_A_LABEL])
    return found


def _stems(text: str) -> set[str]:
    return {word[:5] for word in text.split()}

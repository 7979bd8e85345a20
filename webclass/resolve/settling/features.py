"""The features of a value among its rivals, over all of an entity's pages."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import unquote, urlsplit

from webclass.extract.claims import Claim
from webclass.reading.folding import words
from webclass.resolve.settling.rivals import ELSEWHERE, Rival, is_put_off
from webclass.resolve.settling.sources import STATED, Pages, alike
from webclass.values.features import band
from webclass.values.weights import BIAS, Weights, log_odds_of

NEARBY = 500  # characters
LEAD_BANDS = (-1, 14, 45, 100, 250)  # days


@dataclass(frozen=True)
class Context:
    """What is already known when an attribute's value is chosen."""

    pages: Pages
    partner: Sequence[Claim] = ()  # the claims of the settled value that it `wc:goesWith`
    event: date | None = None  # the day that it leads up to
    latest_wins: bool = False
    later: Mapping[str, Sequence[Claim]] = field(default_factory=dict)  # the dates that it is `wc:notAfter`, unsettled


def features_of(rival: Rival, others: Sequence[Rival], context: Context) -> Weights:
    """The rival's features, with those of its best claim. `others` are the other rivals of its tier."""
    claim, score, on_main = rival.claims[0], log_odds_of(rival.score), rival.main_score
    standing = [each for each in others if rival.replaces.get(each.key, ELSEWHERE) == ELSEWHERE]
    unlike = [each for each in standing if not alike(each.key, rival.key)]
    contenders = [each for each in standing if each.key not in rival.replaces]
    behind = log_odds_of(max((each.score for each in contenders), default=0)) - score
    snippets = Counter(snippet for _, snippet in {(each.url, each.snippet) for each in rival.claims})
    real = [each for each in others if each.score >= STATED and not each.stands_in]
    features: Weights = {
        BIAS: 1,
        "score": score,
        "score on the main page": on_main,
        "only on sub-pages": not on_main,
        "the main page says otherwise": not on_main and any(each.main_score >= STATED for each in unlike),
        "pages that agree": math.log1p(sum(rival.pages.values()) - rival.score),
        "in the site's template": max(snippets.values()) > 2,
        "behind a rival": min(max(behind, 0), 3),
        "support for its rivals": math.log1p(
            sum(sum(each.pages.values()) for each in contenders if not alike(each.key, rival.key))
        ),
        "a part of a rival": sum(each.score for each in standing if rival.key in each.key),
        "holds a rival": sum(each.score for each in standing if each.key in rival.key),
        "stands in for a rival": rival.stands_in and bool(real),
    }
    if rival.day:
        features |= _among_dates(rival, rival.day, others, context)
    named = [*claim.features, *_beside_settled(rival, context)]
    for other in others:
        for role, reason in (
            ("replaces a rival", rival.replaces.get(other.key)),
            ("replaced", other.replaces.get(rival.key)),
        ):
            if reason:
                features[f"{role}: {reason}"] = max(features.get(f"{role}: {reason}", 0), other.score)
    if not on_main and claim.features:
        named += context.pages.agreement(claim)
        named += [f"its address says “{word}”" for word in _file_words(claim.url)]
        named += [] if rival.is_general else ["under a heading of its own"]
    return dict.fromkeys(named, 1.0) | {name: amount for name, amount in features.items() if amount}


def _among_dates(rival: Rival, day: date, others: Sequence[Rival], context: Context) -> Weights:
    features: Weights = {}
    for name, claims in context.later.items():
        before = max((each.confidence for each in claims if rival.value <= each.value), default=0)
        features[f"before a {name}"] = before
        features[f"stands in before a {name}"] = before * rival.stands_in
        features[f"after a {name}"] = max((each.confidence for each in claims if rival.value > each.value), default=0)
    if context.latest_wins:
        apart = (each for each in others if each.pages.keys().isdisjoint(rival.pages) and not each.stands_in)
        later = (each for each in apart if is_put_off(day, each.day) and each.is_general)
        features["a later date on another page"] = max((each.score for each in later), default=0)
    return features


def _beside_settled(rival: Rival, context: Context) -> list[str]:
    found = []
    if rival.day and context.event:
        found.append(band("days before the event", (context.event - rival.day).days, LEAD_BANDS))
    if context.partner:
        gaps = [
            abs(own.start - other.start)
            for own in rival.claims
            for other in context.partner
            if own.url == other.url and own.start >= 0
        ]
        halves = {each.details.get("stated_with", "").lstrip("-") for each in rival.claims} - {""}
        if 0 in gaps or str(context.partner[0].value).endswith(tuple(halves)):
            found.append("with its partner")
        elif gaps:
            found.append("near its partner" if min(gaps) < NEARBY else "on its partner's page")
        else:
            found.append("apart from its partner")
    return found


def _file_words(url: str) -> list[str]:
    name = unquote(urlsplit(url).path).removesuffix("index.html").rstrip("/").rpartition("/")[2].partition(".")[0]
    return [word for word in words(name).split()[:4] if word.isalpha()]

"""The ranker's entity step: which of the values that an entity's pages give for one attribute is right, if any."""

from collections.abc import Sequence

from webclass.extract.claims import Claim, threshold_of
from webclass.knowledge import Attribute, Datatype
from webclass.resolve.settling.features import Context, features_of
from webclass.resolve.settling.rivals import ANNOUNCED, NAMED, Rival, extension, rivals_among
from webclass.resolve.settling.sources import STATED, alike
from webclass.values.weights import STARTING_WEIGHTS, chance_of, shipped_weights, starting_weights

EXTENSION_MARGIN = 0.25
TIE = 0.05  # chances this close settle nothing
DOUBTFUL = 0.25
EXACT = (Datatype.DATE, Datatype.INTEGER, Datatype.NUMBER)  # two texts may be spellings of one value


def rank(attribute: Attribute, claims: Sequence[Claim], context: Context) -> list[Rival]:
    """The distinct values with their chances, by tier and then the likeliest first.

    A value that passes the threshold takes the place of those that it extends, unless they are far likelier.
    """
    rivals, learned = rivals_among(claims, context.pages), shipped_weights()["entity"].get(attribute.value_type)
    starting = starting_weights(attribute.node.named[STARTING_WEIGHTS])
    peers = [[each for each in rivals if each is not rival and each.tier == rival.tier] for rival in rivals]
    for rival, others in zip(rivals, peers, strict=True):
        reasons = {each.key: extension(rival, each, context.latest_wins) for each in others}
        rival.replaces = {key: reason for key, reason in reasons.items() if reason}
    for rival, others in zip(rivals, peers, strict=True):
        rival.features = features_of(rival, others, context)
        weights = learned if learned and rival.claims[0].features else starting
        log_odds = sum(weights.get(name, 0) * amount for name, amount in rival.features.items())
        rival.chance = round(chance_of(log_odds), 3)
    passing = [each for each in rivals if each.replaces and each.chance >= threshold_of(attribute)]
    for rival in rivals:
        rival.is_replaced = any(_replaces(each, rival) for each in passing)
    return sorted(
        rivals, key=lambda each: (-each.tier, each.is_replaced, -each.chance, each.claims[0].url, each.claims[0].start)
    )


def winner(attribute: Attribute, rivals: Sequence[Rival]) -> list[Claim]:
    """The claims of the chosen value, the first with its chance as confidence. Empty if no value is sure enough."""
    passing = [each for each in rivals if each.chance >= threshold_of(attribute) and not each.is_replaced]
    if not passing or any(each.tier > passing[0].tier for each in in_dispute(rivals)):
        return []
    best = passing[0]
    if any(
        each.replaces.get(best.key) == ANNOUNCED and DOUBTFUL <= each.chance < threshold_of(attribute)
        for each in rivals
    ):
        return []  # it may have been extended
    for other in passing[1:2] if attribute.datatype in EXACT else ():
        # Of two equal starting scores on one page, the first is the general one.
        comparable = best.claims[0].features or other.pages.keys().isdisjoint(best.pages)
        if other.tier == best.tier and best.chance - other.chance < TIE and comparable:
            return []
    return [best.claim, *best.claims[1:], *best.lesser]


def in_dispute(rivals: Sequence[Rival]) -> list[Rival]:
    """The likeliest value that a page states, and the likeliest that another of its tier states against it."""
    stated = [each for each in rivals if each.score >= STATED and not each.is_replaced]
    for other in stated[1:]:
        apart = other.claims[0].url != stated[0].claims[0].url
        if apart and other.tier == stated[0].tier and not alike(stated[0].key, other.key):
            return [stated[0], other]
    return []


def in_doubt(rivals: Sequence[Rival], is_filled: bool) -> list[Rival]:
    """The values that a user should look at: the sides of a dispute that is unsettled or close, or a near miss."""
    sides = in_dispute(rivals)
    if is_filled:
        return sides if all(each.chance >= DOUBTFUL for each in sides) else []
    return sides or [each for each in rivals if each.chance >= DOUBTFUL and not each.is_replaced][:2]


def _replaces(new: Rival, old: Rival) -> bool:
    reason = new.replaces.get(old.key)
    return reason == NAMED or (reason is not None and new.chance >= old.chance - EXTENSION_MARGIN)

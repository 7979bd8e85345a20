"""The claims of all of an entity's pages → its values."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from webclass.domains.events.schedule.wording import Schedule
from webclass.extract.claims import SUBJECT_LINE, Claim, threshold_of
from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.resolve.settling.constraints import Rules, fits, rules_of
from webclass.resolve.settling.features import Context, Pages
from webclass.resolve.settling.lists import choose_many
from webclass.resolve.settling.ranking import in_dispute, in_doubt, rank, winner
from webclass.resolve.settling.schedules import settle_schedule
from webclass.resolve.settling.sources import Authority, Rival, Source, Vote, identity
from webclass.resolve.settling.years import (
    LONGEST_LEAD,
    day_of,
    editions,
    in_year,
    is_left_over,
    lacks_year,
    leading_up_to,
    nearest_to,
)

__all__ = ["Authority", "Settled", "Source", "settle"]

LAST_MONTH_OF_OWN_YEAR = "--08"  # with only the edition's year known, a later date may be of the year before
OVERRULING_MARGIN = 0.4
SURE_EVENT = 0.6  # under this confidence an event's date does not make other dates left over
LONGEST_ROUND_LEAD = 2 * LONGEST_LEAD


class Settled(dict[str, list[Claim]]):
    """For each attribute that is known, the claims that stand, with their final values."""

    def __init__(self, claims: Mapping[str, list[Claim]]) -> None:
        super().__init__(claims)
        self.rivals: dict[str, list[Rival]] = {}  # of each single value: all that were weighed, the likeliest first
        self.disputed: dict[str, list[Claim]] = {}  # of each cell that is in doubt: what its pages say


def settle(page_class: PageClass, sources: Sequence[Source]) -> Settled:
    """An entity's values, from the claims of all its pages. The order of the sources makes no difference."""
    return _Settling(page_class, sources).run()


class _Settling:
    def __init__(self, page_class: PageClass, sources: Sequence[Source]) -> None:
        self.page_class, self.attributes, self.rules = page_class, page_class.attributes, rules_of(page_class)
        self.votes: dict[str, list[Vote]] = defaultdict(list)
        for source in sorted(sources, key=lambda source: (-source.authority, source.url)):
            for claim in source.claims:
                if claim.attribute in self.attributes or claim.attribute == SUBJECT_LINE:
                    self.votes[claim.attribute].append(Vote(claim, source.authority))
        self.edition, self.page_editions = editions(each for votes in self.votes.values() for each in votes)
        firsts = {name: votes[0] for name, votes in self.votes.items()}
        self.corrected = {name: each.value for name, each in firsts.items() if each.authority is Authority.CORRECTION}
        self.chosen: dict[str, list[Vote]] = {}  # of single values: all the votes for the one that stands
        self.rivals: dict[str, list[Rival]] = {}
        self.pages = Pages(self.votes, self.chosen)

    def run(self) -> Settled:
        self._drop_stale_pages()
        for name in self.attributes:
            if not self.attributes[name].many:
                self._single(name)
        self._name_by_subject_line()
        settled = {name: [votes[0].claim] for name, votes in self.chosen.items() if votes}
        disputed = [name for name, rivals in self.rivals.items() if name not in settled and in_dispute(rivals)]
        for name, attribute in self.attributes.items():
            if attribute.many and self.votes[name]:
                settled[name] = self._many(attribute, settled, disputed)
        kept = {name: [each for each in settled.get(name, ()) if each.value is not None] for name in self.attributes}
        result = Settled({name: claims for name, claims in kept.items() if claims})
        doubts = {name: in_doubt(rivals, name in settled) for name, rivals in self.rivals.items()}
        result.rivals = self.rivals
        result.disputed = {name: [each.claim for each in some] for name, some in doubts.items() if some}
        return result

    def _drop_stale_pages(self) -> None:
        """A page titled with an earlier year is left over, unless a date on it shows that only its title is."""
        stale = {url for url, year in self.page_editions.items() if self.edition and year < self.edition}
        for votes in self.votes.values() if stale else ():
            stale -= {each.claim.url for each in votes if (day := day_of(each.value)) and day.year == self.edition}
        for votes in self.votes.values() if stale else ():
            votes[:] = [each for each in votes if each.claim.url not in stale or each.authority is Authority.CORRECTION]

    def _name_by_subject_line(self) -> None:
        """A message that gives a date keeps its row, though no name in it is sure enough."""
        naming = [each.name for each in self.page_class.likely_name]
        known = [name for name, votes in self.chosen.items() if votes]
        is_named = any(self.attributes[name].node.ref in self.page_class.node.all("wc:namedBy") for name in known)
        if not is_named and any(self.attributes[name].datatype is Datatype.DATE for name in known):
            for name, (claim, authority) in zip(naming, self.votes[SUBJECT_LINE], strict=False):
                self.chosen[name] = self.chosen[name] or [Vote(replace(claim, attribute=name), authority)]

    def _single(self, name: str) -> list[Vote]:
        if name in self.chosen or name not in self.attributes:
            return self.chosen.get(name, [])
        self.chosen[name] = []  # which also ends a circle of references
        attribute, rules = self.attributes[name], self.rules[name]
        partner = self._single(rules.goes_with) if rules.goes_with else []
        votes = self.votes[name]
        corrections = [each for each in votes if each.authority is Authority.CORRECTION]
        if corrections or not (votes or rules.taken_from):
            self.chosen[name] = corrections[-1:]
            return self.chosen[name]
        if attribute.datatype is Datatype.DATE:
            votes = self._dated(votes, rules, partner)
        votes = [each for each in votes if _is_of_track(each, partner) and fits(each.value, rules, self._surer(each))]
        backed = {identity(each.value) for each in votes if not self._is_local(each)}
        votes = [each for each in votes if identity(each.value) in backed]
        later = self._unsettled_dates(rules.not_after) if attribute.datatype is Datatype.DATE else {}
        context = Context(self.pages, partner, self._event(rules), rules.latest_wins, later)
        self.rivals[name] = rank(attribute, votes, context) if votes else []
        self.chosen[name] = winner(attribute, self.rivals[name]) or self._derived(name)
        self._overrule(name)
        return self.chosen[name]

    def _unsettled_dates(self, names: Sequence[str]) -> dict[str, list[Vote]]:
        return {name: self._dated(self.votes[name], self.rules[name], []) for name in names if name not in self.chosen}

    def _is_local(self, vote: Vote) -> bool:
        """Whether a vote is of a sub-page about something else, such as a side track."""
        return vote.authority is Authority.AUXILIARY and not self.pages.says(vote.claim.details.get("about", ()))

    def _surer(self, vote: Vote) -> dict[str, Any]:
        """The values that a vote must be in order with: corrections, and settled ones not far less sure."""
        least = vote.claim.confidence - OVERRULING_MARGIN
        settled = {name: votes[0] for name, votes in self.chosen.items() if votes}
        tier = vote.authority.tier
        known = {
            name: each.value
            for name, each in settled.items()
            if (each.authority.tier, each.claim.confidence) >= (tier, least)
        }
        return known | self.corrected

    def _overrule(self, name: str) -> None:
        """Empties the less sure values that a new one contradicts, and those read from the same words."""
        for other, votes in self.chosen.items():
            if (
                votes
                and self.chosen[name]
                and not fits(self.chosen[name][0].value, self.rules[name], {other: votes[0].value})
            ):
                place = votes[0].claim.url, votes[0].claim.start
                for each, theirs in self.chosen.items():
                    together = theirs and place[1] >= 0 and (theirs[0].claim.url, theirs[0].claim.start) == place
                    if each == other or together:
                        self.chosen[each] = []

    def _derived(self, name: str) -> list[Vote]:
        rules = self.rules[name]
        for other in rules.taken_from:
            votes = self._single(other)
            if rules.detail and votes and votes[0].authority is Authority.CORRECTION:
                votes = [each for each in self.votes[other] if each.value == votes[0].value]
            for claim, authority in votes:
                if value := claim.details.get(rules.detail) if rules.detail else claim.value:
                    return [Vote(replace(claim, attribute=name, value=value), authority)]
        return []

    def _event(self, rules: Rules, least: float = 0) -> date | None:
        votes = self._single(rules.year_from) if rules.year_from else []
        return day_of(votes[0].value) if votes and votes[0].claim.confidence >= least else None

    def _dated(self, votes: list[Vote], rules: Rules, partner: list[Vote]) -> list[Vote]:
        days = ((each, self._day(each, each.value, rules, partner)) for each in votes)
        return [each.valued(day.isoformat()) for each, day in days if day]

    def _day(self, vote: Vote, value: str, rules: Rules, partner: Sequence[Vote] = ()) -> date | None:
        """The whole date, unless it cannot be known or is another edition's."""
        event = self._event(rules)
        if not lacks_year(value):
            day, lead = day_of(value), LONGEST_ROUND_LEAD if _round_of(vote) else LONGEST_LEAD
            return (
                None
                if day and rules.year_from and is_left_over(day, self._event(rules, SURE_EVENT), self.edition, lead)
                else day
            )
        if event:
            return leading_up_to(value, event)
        if partner and (other := day_of(partner[0].value)):
            return nearest_to(value, [other])
        year = self.page_editions.get(vote.claim.url, self.edition)
        claims = [each.claim for votes in self.votes.values() for each in votes]
        whole = [day for each in claims if each.url == vote.claim.url and (day := day_of(each.value))]
        if year and not rules.year_from and (day := in_year(value, year)):
            # An event that was put off into the next year keeps its title.
            return in_year(value, year + 1) if whole and all(each.year == year + 1 for each in whole) else day
        if not whole and year and value[:4] <= LAST_MONTH_OF_OWN_YEAR:
            return in_year(value, year)
        return nearest_to(value, whole)

    def _many(self, attribute: Attribute, settled: dict[str, list[Claim]], disputed: Collection[str]) -> list[Claim]:
        votes, rules = self.votes[attribute.name], self.rules[attribute.name]
        if attribute.node.all("wc:steps"):
            days = (
                (each, self._day(each, each.value.get("date", ""), rules))
                for each in votes
                if isinstance(each.value, dict)
            )
            dated = [each.valued(each.value | {"date": day.isoformat()}) for each, day in days if day]
            main = attribute.node.read(Schedule).main
            dated = [
                each.valued(each.value | {"track": main and main.name})
                if "about" in each.claim.details and not self._is_local(each)
                else each
                for each in dated
            ]
            context = Context(self.pages, latest_wins=True)
            return settle_schedule(self.page_class, attribute, dated, context, settled, disputed)
        if attribute.datatype is Datatype.DATE:
            votes = self._dated(votes, rules, [])
        return choose_many([each for each in votes if fits(each.value, rules, {})], threshold_of(attribute))


def _round_of(vote: Vote) -> str | None:
    return vote.value.get("round") if isinstance(vote.value, dict) else None


def _is_of_track(vote: Vote, partner: Sequence[Vote]) -> bool:
    """A side track's date stands in only together with that track's deadline."""
    return not partner or vote.claim.details.get("track") in (None, partner[0].claim.details.get("track"))

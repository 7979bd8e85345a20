"""Chooses an entity's values, attribute by attribute, from the claims of all its pages."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from webclass.extract.claims import SUBJECT_LINE, Claim, threshold_of
from webclass.knowledge import Attribute, Datatype, PageClass
from webclass.resolve.settling.constraints import Rules, fits, rules_of
from webclass.resolve.settling.features import Context
from webclass.resolve.settling.ranking import in_dispute, in_doubt, rank, winner
from webclass.resolve.settling.rivals import Rival
from webclass.resolve.settling.schedules import settle_schedule
from webclass.resolve.settling.sources import Authority, Pages, Source, identity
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
    """For each attribute that has a value, the chosen claims, with their final values."""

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
        self.pages = pages = Pages(sources, {*self.attributes, SUBJECT_LINE})
        self.claims, self.chosen = pages.claims, pages.chosen
        self.edition, self.page_editions = editions(pages)
        self.corrected = {name: some[0].value for name, some in self.claims.items() if pages.is_correction(some[0])}
        self.rivals: dict[str, list[Rival]] = {}

    def run(self) -> Settled:
        self._drop_stale_pages()
        for name in self.attributes:
            if not self.attributes[name].many:
                self._single(name)
        self._name_by_subject_line()
        settled = {name: claims[:1] for name, claims in self.chosen.items() if claims}
        disputed = [name for name, rivals in self.rivals.items() if name not in settled and in_dispute(rivals)]
        for name, attribute in self.attributes.items():
            if attribute.many and self.claims[name]:
                settled[name] = self._many(attribute, disputed)
        kept = {name: [each for each in settled.get(name, ()) if each.value is not None] for name in self.attributes}
        result = Settled({name: claims for name, claims in kept.items() if claims})
        doubts = {name: in_doubt(rivals, name in settled) for name, rivals in self.rivals.items()}
        result.rivals = self.rivals
        result.disputed = {name: [each.claim for each in some] for name, some in doubts.items() if some}
        return result

    def _drop_stale_pages(self) -> None:
        """Drops the claims of pages that are titled with an earlier year, unless they have a date of this one."""
        stale = {url for url, year in self.page_editions.items() if self.edition and year < self.edition}
        for claims in self.claims.values() if stale else ():
            stale -= {each.url for each in claims if (day := day_of(each.value)) and day.year == self.edition}
        for claims in self.claims.values() if stale else ():
            claims[:] = [each for each in claims if each.url not in stale]

    def _name_by_subject_line(self) -> None:
        """Names an entity by its message's subject line, if it has a date but no name that is sure enough."""
        naming = [each.name for each in self.page_class.likely_name]
        known = [name for name, claims in self.chosen.items() if claims]
        is_named = any(self.attributes[name].node.ref in self.page_class.node.all("wc:namedBy") for name in known)
        if not is_named and any(self.attributes[name].datatype is Datatype.DATE for name in known):
            for name, claim in zip(naming, self.claims[SUBJECT_LINE], strict=False):
                self.chosen[name] = self.chosen[name] or [replace(claim, attribute=name)]

    def _single(self, name: str | None) -> list[Claim]:
        """The claims of a single-valued attribute's chosen value. It is chosen when it is first asked for."""
        if name is None:
            return []
        if name in self.chosen:
            return self.chosen[name]
        self.chosen[name] = []  # which also ends a circle of references
        attribute, rules, claims = self.attributes[name], self.rules[name], self.claims[name]
        partner = self._single(rules.goes_with)
        if name in self.corrected or not (claims or rules.taken_from):
            self.chosen[name] = claims[:1]
            return self.chosen[name]
        later = {}
        if attribute.datatype is Datatype.DATE:
            claims = self._dated(claims, rules, partner)
            unsettled = (each for each in rules.not_after if each not in self.chosen)
            later = {each: self._dated(self.claims[each], self.rules[each]) for each in unsettled}
        claims = [each for each in claims if _is_of_track(each, partner) and self._is_in_order(each, rules)]
        backed = {identity(each.value) for each in claims if not self.pages.is_local(each)}
        claims = [each for each in claims if identity(each.value) in backed]
        context = Context(self.pages, partner, self._event(rules), rules.latest_wins, later)
        self.rivals[name] = rank(attribute, claims, context) if claims else []
        self.chosen[name] = winner(attribute, self.rivals[name]) or self._derived(name)
        self._overrule(name)
        return self.chosen[name]

    def _is_in_order(self, claim: Claim, rules: Rules) -> bool:
        """Whether it keeps its bounds, and its order with corrections and with settled values not far less sure."""
        least = self.pages.tier(claim), claim.confidence - OVERRULING_MARGIN
        settled = (
            (name, each) for name in (*rules.not_before, *rules.not_after) for each in self.chosen.get(name, ())[:1]
        )
        surer = {name: each.value for name, each in settled if (self.pages.tier(each), each.confidence) >= least}
        return fits(claim.value, rules, surer | self.corrected)

    def _overrule(self, name: str) -> None:
        """Empties the less sure values that a new one contradicts, and those read from the same words."""
        rules = self.rules[name]
        for other in (*rules.not_before, *rules.not_after):
            own, rival = self.chosen[name], self.chosen.get(other)
            if own and rival and not fits(own[0].value, rules, {other: rival[0].value}):
                place = rival[0].url, rival[0].start
                for each, theirs in self.chosen.items():
                    if each == other or (theirs and place[1] >= 0 and (theirs[0].url, theirs[0].start) == place):
                        self.chosen[each] = []

    def _derived(self, name: str) -> list[Claim]:
        rules = self.rules[name]
        for other in rules.taken_from:
            claims = self._single(other)
            if rules.detail and other in self.corrected:
                claims = [each for each in self.claims[other] if each.value == self.corrected[other]]
            for claim in claims:
                if value := claim.details.get(rules.detail) if rules.detail else claim.value:
                    return [replace(claim, attribute=name, value=value)]
        return []

    def _event(self, rules: Rules, least: float = 0) -> date | None:
        claims = self._single(rules.year_from)
        return day_of(claims[0].value) if claims and claims[0].confidence >= least else None

    def _dated(self, claims: list[Claim], rules: Rules, partner: Sequence[Claim] = ()) -> list[Claim]:
        """The claims of dates or of dated steps, with their years, less those that may be another edition's."""
        dated = []
        for claim in claims:
            step = claim.value if isinstance(claim.value, dict) else {}
            stated = step.get("date", "") if step else claim.value
            if lacks_year(stated):
                if day := self._with_year(claim.url, stated, rules, partner):
                    dated.append(replace(claim, value=step | {"date": str(day)} if step else str(day)))
            elif day := day_of(stated):
                lead = LONGEST_ROUND_LEAD if step.get("round") else LONGEST_LEAD
                if not (rules.year_from and is_left_over(day, self._event(rules, SURE_EVENT), self.edition, lead)):
                    dated.append(claim)
        return dated

    def _with_year(self, url: str, value: str, rules: Rules, partner: Sequence[Claim]) -> date | None:
        """The whole date that a page means by a day and month, if it can be known."""
        if event := self._event(rules):
            return leading_up_to(value, event)
        if partner and (other := day_of(partner[0].value)):
            return nearest_to(value, [other])
        year = self.page_editions.get(url, self.edition)
        of_page = (each for claims in self.claims.values() for each in claims if each.url == url)
        whole = [day for each in of_page if (day := day_of(each.value))]
        if year and not rules.year_from and (day := in_year(value, year)):
            # An event that was put off into the next year keeps its title.
            return in_year(value, year + 1) if whole and all(each.year == year + 1 for each in whole) else day
        if not whole and year and value[:4] <= LAST_MONTH_OF_OWN_YEAR:
            return in_year(value, year)
        return nearest_to(value, whole)

    def _many(self, attribute: Attribute, disputed: Collection[str]) -> list[Claim]:
        claims, rules = self.claims[attribute.name], self.rules[attribute.name]
        if attribute.node.all("wc:steps"):
            steps = self._dated([each for each in claims if isinstance(each.value, dict)], rules)
            return settle_schedule(self.page_class, attribute, steps, self.pages, disputed)
        if attribute.datatype is Datatype.DATE:
            claims = self._dated(claims, rules)
        threshold = threshold_of(attribute)
        return self._distinct([each for each in claims if each.confidence >= threshold and fits(each.value, rules, {})])

    def _distinct(self, claims: Sequence[Claim]) -> list[Claim]:
        """Each value of the highest authority once, with the fields that any page gives it."""
        distinct: dict[tuple[str, int], Claim] = {}
        for claim in claims:
            key, is_record = (identity(claim.value), claim.details.get("namesake", 0)), isinstance(claim.value, dict)
            if (known := distinct.get(key)) is None:
                # An entity's own pages leave out some of the entities that are related to it.
                if (is_record and "name" in claim.value) or self.pages.tier(claim) == self.pages.tier(claims[0]):
                    distinct[key] = claim
            elif is_record and isinstance(known.value, dict) and claim.value != known.value:
                stated = {field: value for field, value in known.value.items() if value is not None}
                distinct[key] = replace(known, value=known.value | claim.value | stated)
        return list(distinct.values())


def _is_of_track(claim: Claim, partner: Sequence[Claim]) -> bool:
    """A side track's date stands in only together with that track's deadline."""
    return not partner or claim.details.get("track") in (None, partner[0].details.get("track"))

"""Rules with certainty factors, and which of them hold on a page."""

from __future__ import annotations

import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webclass.classify.view import BODY, PARTS, TITLE, PageView
from webclass.knowledge import Node, Phrases, Ref

SUREST = 0.999
FORMATS = {"html", "pdf", "text"}


@dataclass(frozen=True, eq=False)
class Rule:
    """A wc:Evidence, or a wc:Condition inside one."""

    certainty: float = 0.0
    says: Phrases = frozenset()
    in_: tuple[str, ...] = ()
    different: int = 1
    times: int = 1
    has: tuple[Ref, ...] = ()
    value_matches: re.Pattern[str] | None = None
    text_matches: re.Pattern[str] | None = None
    path_matches: re.Pattern[str] | None = None
    links_to: tuple[str, ...] = ()
    embeds: frozenset[str] = frozenset()
    has_meta: tuple[str, ...] = ()
    in_format: tuple[str, ...] = ()
    measure: str = ""
    at_least: float = -math.inf
    at_most: float = math.inf
    with_: tuple[Rule, ...] = ()
    unless: tuple[Rule, ...] = ()
    node: Node | None = None

    def __post_init__(self) -> None:
        """Refuses the conditions that would silently never hold, or always."""
        problems = {
            "wc:measure": ((self.at_least, self.at_most) != (-math.inf, math.inf)) != bool(self.measure)
            and "goes with wc:atLeast or wc:atMost; phrases are counted by wc:different and wc:times",
            "wc:valueMatches": self.value_matches and not self.has and "needs the attributes of wc:has",
            "wc:different": self.different > max(len(self.says), 1) and "is more than the phrases of wc:says",
            "wc:inFormat": not set(self.in_format) <= FORMATS and f"expected {', '.join(sorted(FORMATS))}",
        }
        for term, problem in problems.items():
            if problem and self.node:
                raise self.node.error(term, problem)

    @cached_property
    def parts(self) -> int:
        return sum(PARTS[name] for name in set(self.in_)) or TITLE | BODY

    @cached_property
    def weight(self) -> float:
        """Certainty on a scale where rules add up: p + q(1 - p) is the sum of their weights."""
        return -math.log(1 - min(abs(self.certainty), SUREST))

    @cached_property
    def key(self) -> str:
        """Names the rule to a model. An edited rule is a new one, of which a model sees only the certainty."""
        patterns = [each.pattern for each in (self.text_matches, self.path_matches, self.value_matches) if each]
        stated = (self.says, self.in_, self.links_to, self.embeds, self.has_meta, self.in_format, self.has, patterns)
        inner = [each.key for each in (*self.with_, *self.unless)]
        spelt = repr([*map(sorted, (*stated, inner)), self.different, self.times, self.measure, self.at_least])
        return f"{zlib.crc32(spelt.encode(errors='replace')):08x}"

    @cached_property
    def needs_values(self) -> bool:
        return any(each.has for each in self.walk())

    @cached_property
    def trigger(self) -> Rule | None:
        """A condition with phrases, without which the rule cannot hold."""
        return self if self.says else next(filter(None, (each.trigger for each in self.with_)), None)

    def walk(self) -> Iterator[Rule]:
        yield self
        for inner in (*self.with_, *self.unless):
            yield from inner.walk()


class Support(NamedTuple):
    """The summed weights of the rules for and against a conclusion, and the certainty that they leave."""

    pro: float = 0.0
    con: float = 0.0
    certainty: float = 0.0

    @classmethod
    def of(cls, rules: Iterable[Rule]) -> Support:
        pro = con = 0.0
        for rule in rules:
            if rule.certainty > 0:
                pro += rule.weight
            else:
                con += rule.weight
        return cls(pro, con, (1 - math.exp(-pro)) * math.exp(-con))  # belief, less the share that disbelief takes


class Trial:
    """Tries rules on one page. `saying` gives the conditions that have each phrase."""

    def __init__(self, view: PageView, saying: Mapping[str, list[Rule]]) -> None:
        self.view = view
        self.values: dict[Ref, str] = {}  # the best value of each attribute that was sought and found
        self._path = view.path.lower()
        self.said: dict[Rule, list[str]] = {}  # the phrases of each condition that stand in its parts of the page
        for phrase, parts in view.parts.items():
            for condition in saying.get(phrase, ()):
                if parts & condition.parts:
                    self.said.setdefault(condition, []).append(phrase)
        # The rules that hold, by conclusion: "cfp", "cfp list", "cfp Workshop", or a kind such as "wc:JunkPage".
        self.held: dict[str, list[Rule]] = {}

    def try_rule(self, rule: Rule, conclusions: Iterable[str]) -> None:
        """Notes the rule in `held`, if it holds."""
        for conclusion in conclusions if self.holds(rule) else ():
            self.held.setdefault(conclusion, []).append(rule)

    def holds(self, rule: Rule) -> bool:
        view = self.view
        if rule.says and not (rule in self.said and self._says_enough(rule)):
            return False
        if rule.in_format and view.document.format not in rule.in_format:
            return False
        if rule.measure and not rule.at_least <= view.measures[rule.measure] <= rule.at_most:
            return False
        if rule.embeds and rule.embeds.isdisjoint(view.types):
            return False
        if rule.has_meta and not any(map(self._has_meta, rule.has_meta)):
            return False
        if rule.has and not all(self._has_value(ref, rule.value_matches) for ref in rule.has):
            return False
        if rule.path_matches and not rule.path_matches.search(self._path):
            return False
        if rule.links_to and sum(map(view.targets.count, rule.links_to)) < (1 if rule.says else rule.times):
            return False
        if rule.with_ and not all(map(self.holds, rule.with_)):
            return False
        if rule.text_matches and not rule.text_matches.search(view.text_of(rule.parts)):
            return False
        return not (rule.unless and any(map(self.holds, rule.unless)))

    def wording(self, rule: Rule) -> str:
        """Why a rule holds, in the page's own words."""
        view, where = self.view, f" in {' or '.join(rule.in_).lower()}" if rule.in_ else ""
        reasons = []
        if rule.says:
            phrases = sorted(self.said[rule])
            reasons.append("says " + ", ".join(f'"{each}"' for each in phrases[:4]) + "…" * (len(phrases) > 4) + where)
        if rule.text_matches and (found := rule.text_matches.search(view.text_of(rule.parts))):
            reasons.append(f'reads "{" ".join(found[0].split())[:60]}"{where}')
        if rule.path_matches:
            reasons.append(f"has the path {view.path[:80]}")
        if rule.links_to:
            reasons.append("links to " + next(each for each in rule.links_to if each in view.targets))
        if rule.embeds:
            reasons.append("embeds " + ", ".join(sorted(rule.embeds.intersection(view.types))))
        if rule.has_meta:
            reasons.append("has the meta tag " + next(filter(self._has_meta, rule.has_meta)))
        if rule.has:
            reasons.append("has " + ", ".join(f'{ref.name} "{self.values[ref][:60]}"' for ref in rule.has))
        if rule.in_format:
            reasons.append(f"is {view.document.format}")
        if rule.measure and rule.node:
            counted = rule.node.named[f"wc:{rule.measure}"].one("rdfs:label")
            reasons.append(f"has {round(view.measures[rule.measure], 2):g} {counted}")
        return " and ".join([*reasons, *map(self.wording, rule.with_)]) or "by default"

    def _says_enough(self, rule: Rule) -> bool:
        if rule.different == rule.times == 1:
            return True
        if len(phrases := self.said[rule]) < rule.different:
            return False
        # Two spellings of one word stand at the same place, and count once.
        spans = self.view.spans
        counts = {(spans[each][0][0] if each in spans else each): len(spans.get(each, "1")) for each in phrases}
        return len(counts) >= rule.different and sum(counts.values()) >= rule.times

    def _has_value(self, attribute: Ref, pattern: re.Pattern[str] | None) -> bool:
        return attribute in self.values and bool(pattern is None or pattern.search(self.values[attribute]))

    def _has_meta(self, tag: str) -> bool:
        name, _, value = tag.partition("=")
        given = self.view.document.meta.get(name)
        return given is not None and any(each.lower().startswith(value) for each in given)

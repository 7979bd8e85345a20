"""The ontology's rules, sorted by what they conclude, and their weighing on a page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webclass.classify.rules import Rule, Support, Trial
from webclass.classify.view import PageView
from webclass.knowledge import Attribute, Node, Ontology, PageClass, Ref
from webclass.values.findings import Findings
from webclass.values.sources import candidates_of

EMBEDDED_CERTAINTY = 0.9
NAMED_CERTAINTY = 0.6
WORTH_EXTRACTING = 0.15
WORTH_DESCRIBING = 0.4
A_VALUE = 0.4


@dataclass(frozen=True)
class _ClassRules:
    evidence: tuple[Rule, ...] = ()
    auxiliary: tuple[Rule, ...] = ()
    listing: tuple[Rule, ...] = ()
    announcement: tuple[Rule, ...] = ()
    node: Node | None = None


class RuleBook:
    def __init__(self, ontology: Ontology) -> None:
        self._conclusions: dict[Rule, list[str]] = defaultdict(list)
        for conclusion, rules in _conclusions(ontology):
            for rule in dict.fromkeys(rules):
                self._conclusions[rule].append(conclusion)
        # By phrase, so that a page costs as much as its phrases, however many rules there are.
        self._saying: dict[str, list[Rule]] = defaultdict(list)
        for condition in dict.fromkeys(each for rule in self._conclusions for each in rule.walk()):
            for phrase in condition.says:
                self._saying[phrase].append(condition)
        self._cheap = [(rule, rule.trigger) for rule in self._conclusions if not rule.needs_values]
        attributes = {
            attribute.node.ref: attribute
            for page_class in ontology.classes.values()
            for subclass in page_class.subclasses.values()
            for attribute in subclass.attributes.values()
        }
        self._costly = [
            (rule, [attributes[ref] for each in rule.walk() for ref in each.has if ref in attributes])
            for rule in self._conclusions
            if rule.needs_values
        ]
        cheap = (rule for rule in self._conclusions if rule.certainty > 0 and not rule.needs_values)
        self._cheaply_concluded = {each for rule in cheap if not rule.embeds for each in self._conclusions[rule]}

    @staticmethod
    @lru_cache(maxsize=8)
    def of(ontology: Ontology) -> "RuleBook":
        return RuleBook(ontology)

    def weigh(self, findings: Findings) -> Trial:
        """Tries the rules on a page. Those that need a finder come last, and only if they may matter."""
        trial = Trial(PageView(findings, self._saying), self._saying)
        for rule, trigger in self._cheap:
            if trigger is None or trigger in trial.said:
                trial.try_rule(rule, self._conclusions[rule])
        for rule, wanted in self._costly:
            if self._worth_extracting(rule, wanted, trial, findings):
                trial.values |= {each.node.ref: value for each in wanted if (value := _best_value(findings, each))}
                trial.try_rule(rule, self._conclusions[rule])
        return trial

    def _worth_extracting(self, rule: Rule, wanted: list[Attribute], trial: Trial, findings: Findings) -> bool:
        names = {conclusion.split()[0] for conclusion in self._conclusions[rule]}
        certainty = max(Support.of(trial.held.get(name, ())).certainty for name in names)
        if names.isdisjoint(self._conclusions[rule]):  # it only says more of a page that has the class
            return certainty >= WORTH_DESCRIBING
        if certainty >= WORTH_EXTRACTING:
            return True
        cues = [cue for each in wanted for term in ("wc:cue", "wc:under") for cue in each.node.all(term)]
        return any(cue in findings.phrases for cue in cues) if cues else not names <= self._cheaply_concluded


def _best_value(findings: Findings, attribute: Attribute) -> str:
    best = max(candidates_of(findings, attribute), key=lambda candidate: candidate.score, default=None)
    if best is None or best.score < A_VALUE:
        return ""
    return str(best.value.get("name", best.value) if isinstance(best.value, dict) else best.value)


def _conclusions(ontology: Ontology) -> Iterator[tuple[str, tuple[Rule, ...]]]:
    for kind in ontology.every("wc:PageKind", _ClassRules):
        if kind.node:
            yield str(kind.node.ref), kind.evidence
    for name, page_class in ontology.classes.items():
        rules = page_class.node.read(_ClassRules)
        yield name, _class_rules(page_class)
        yield f"{name} own", page_class.root.own.read(_ClassRules).evidence if refines(page_class, ontology) else ()
        yield f"{name} auxiliary", rules.auxiliary
        yield f"{name} list", rules.listing
        yield f"{name} message", (*rules.announcement, *ontology.nodes["wc:MessagePage"].read(_ClassRules).evidence)
        for subclass in page_class.subclasses.values():
            # Nodes are shared by inheritance, and each is read once, so a rule is the same object everywhere.
            distinctive = [rule for rule in subclass.node.read(_ClassRules).evidence if rule not in rules.evidence]
            yield f"{name} {subclass.name}", (*distinctive, *_embedded_rules(subclass.own, distinctive))


def refines(page_class: PageClass, ontology: Ontology) -> bool:
    """Whether the class descends from another with a spider, whose pages it must not all take."""
    return any(
        other.root.name in page_class.root.ancestors for other in ontology.classes.values() if other is not page_class
    )


def _class_rules(page_class: PageClass) -> tuple[Rule, ...]:
    rules = page_class.node.read(_ClassRules).evidence
    if not rules:
        rules = tuple(rule for each in page_class.subclasses.values() for rule in each.node.read(_ClassRules).evidence)
    if not rules:
        named = re.compile(rf"(?i)\b{re.escape(page_class.root.label)}\b")
        rules = (Rule(NAMED_CERTAINTY, text_matches=named, in_=("Headline",)),)
    return (*rules, *_embedded_rules(page_class.node, rules))


def _embedded_rules(node: Node, stated: tuple[Rule, ...] | list[Rule]) -> list[Rule]:
    parents = {ref.name for ref in node.all("rdfs:subClassOf") if isinstance(ref, Ref) and ref.prefix == "schema"}
    unnamed = parents.difference(*(each.embeds for rule in stated for each in rule.walk()))
    return [Rule(EMBEDDED_CERTAINTY, embeds=frozenset(unnamed))] if unnamed else []

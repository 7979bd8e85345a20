"""Parses a context's file, which has one step a line: `[VERB] TEST ARGUMENTS [OPTION=NUMBER]`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.tabular import read_text

MAX_STEPS = 200
NUMBER = r"\d{1,9}(?:\.\d{1,9})?"
FILTER_VERBS = ("keep", "drop", "boost")
VERBS = (*FILTER_VERBS, "rank", "group", "top")


@dataclass(frozen=True)
class StepSyntax:
    verbs: tuple[str, ...]
    takes: str  # "words", "pages", "line" or "nothing"
    cost: int | None  # None if its answer for one entity depends on which others are left
    options: Mapping[str, float] = field(default_factory=dict)  # with their defaults


TESTS = {
    "search": StepSyntax((*FILTER_VERBS, "rank"), "line", 0),
    "country": StepSyntax((*FILTER_VERBS, "group"), "words", 1),
    "domain": StepSyntax((*FILTER_VERBS, "group"), "words", 1),
    "host": StepSyntax((*FILTER_VERBS, "group"), "words", 1),
    "path": StepSyntax(FILTER_VERBS, "words", 1),
    "pattern": StepSyntax(FILTER_VERBS, "line", 1),
    "resembles": StepSyntax(FILTER_VERBS, "pages", 1, {"edits": 2}),
    "label": StepSyntax(FILTER_VERBS, "words", 1),
    "run": StepSyntax(FILTER_VERBS, "words", 1),
    "links-to": StepSyntax(FILTER_VERBS, "pages", 2),
    "linked-from": StepSyntax(FILTER_VERBS, "pages", 2),
    "near": StepSyntax(FILTER_VERBS, "pages", 2, {"hops": 1}),
    "pagerank": StepSyntax(("rank",), "nothing", 3),
    "like": StepSyntax((*FILTER_VERBS, "rank"), "pages", 4, {"least": 0}),
    "hubs": StepSyntax(("rank",), "nothing", None),
    "authorities": StepSyntax(("rank",), "nothing", None),
    "communities": StepSyntax(("group",), "nothing", None),
    "clusters": StepSyntax(("group",), "nothing", None, {"count": 0}),
}


@dataclass(frozen=True)
class ContextStep:
    """One parsed line of a context."""

    file: str
    line: int
    text: str
    verb: str
    test: str = ""
    arguments: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()  # the pages after that word, in `like`
    options: Mapping[str, float] = field(default_factory=dict)
    amount: float = 2.0  # of `boost` and `top`

    @property
    def cost(self) -> int | None:
        """Its rank by cost, or None if it must keep its place among the other steps."""
        return None if self.verb in ("group", "top") else TESTS[self.test].cost


@contextmanager
def errors_at(file: str, line: int) -> Iterator[None]:
    """Puts the file and line before the message of a UserError that the block raises."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{file}, line {line}: {error}") from None


def read_context(path: str | Path) -> list[ContextStep]:
    """The steps in a file. Raises UserError, with the line, for one that cannot be read."""
    steps: list[ContextStep] = []
    for line, written in enumerate(read_text(path).split("\n"), 1):
        if text := re.split(r"(?:^\s*#|\s#(?:\s|$))", written, maxsplit=1)[0].strip():
            with errors_at(str(path), line):
                steps.append(step := _step(str(path), line, text))
                if step.test == "label" and not any(each.verb == "group" for each in steps):
                    raise UserError("label needs a group step above it")
                if len(steps) > MAX_STEPS:
                    raise UserError(f"a context has at most {MAX_STEPS} steps")
    if not steps:
        raise UserError(f"{path} has no step; `webclass context --help` shows some")
    return steps


def cheapest_first(steps: list[ContextStep]) -> list[ContextStep]:
    """The steps with the cheap ones first, wherever their order does not change the result."""
    ordered: list[ContextStep] = []
    free: list[ContextStep] = []
    for step in steps:
        if step.cost is None:
            ordered, free = [*ordered, *free, step], []
        else:
            free = sorted([*free, step], key=lambda each: (each.verb not in ("keep", "drop"), each.cost))
    return ordered + free


def _step(file: str, line: int, text: str) -> ContextStep:
    verb, rest = _first_word(text)
    if verb == "top":
        if not re.fullmatch(r"[1-9]\d{0,8}", rest):
            raise UserError("top takes a whole number, as in `top 20`")
        return ContextStep(file, line, text, verb, amount=int(rest))
    if verb not in VERBS:
        verb, rest = "", text
    amount = ContextStep.amount
    if verb == "boost" and re.fullmatch(NUMBER, factor := _first_word(rest)[0]):
        amount, rest = float(factor), _first_word(rest)[1]
    name, rest = _first_word(rest)
    if not (test := TESTS.get(name)):
        near = get_close_matches(name[:40], [*TESTS, *VERBS], 1)
        advice = f"did you mean {near[0]}?" if near else f"the steps are {', '.join(TESTS)}, top"
        raise UserError(f"there is no step {name[:40]!r}; {advice}")
    if (verb := verb or test.verbs[0]) not in test.verbs:
        raise UserError(f"{name} goes with {' or '.join(test.verbs)}, not with {verb}")
    words, options = ([rest] if rest else [], {}) if test.takes == "line" else _words_and_options(name, rest)
    words, unlike = _pages(name, words) if test.takes == "pages" else (words, [])
    if bool(words) != (verb != "group" and test.takes != "nothing"):
        raise UserError(f"{verb} {name} takes no {words[0]!r}" if words else f"{name} needs something to look for")
    if name == "pattern":
        try:
            re.compile(rest)
        except (re.error, OverflowError, RecursionError) as error:
            raise UserError(f"not a regular expression: {error}") from None
    return ContextStep(file, line, text, verb, name, tuple(words), tuple(unlike), options, amount)


def _first_word(text: str) -> tuple[str, str]:
    word, *rest = text.split(maxsplit=1) or [""]
    return word.lower().removesuffix(":").replace("_", "-"), "".join(rest)


def _words_and_options(test: str, text: str) -> tuple[list[str], dict[str, float]]:
    words: list[str] = []
    options = dict(TESTS[test].options)
    for word in filter(None, (each.strip(",;\"'“”") for each in text.split())):
        if not (given := re.fullmatch(r"(\w+)=(.*)", word.lower())):
            words += [word] if TESTS[test].takes == "pages" else filter(None, re.split("[,;]", word))
        elif given[1] in options and re.fullmatch(NUMBER, given[2]):
            options[given[1]] = float(given[2])
        else:
            raise UserError(f"{test} takes {', '.join(f'{each}=NUMBER' for each in options) or 'no option'}: {word}")
    return words, options


def _pages(test: str, words: list[str]) -> tuple[list[str], list[str]]:
    sides: list[list[str]] = [[], []]
    side = 0
    for word in words:
        if test == "like" and word.lower() == "unlike":
            side = 1
        elif url := typed_url(word):
            sides[side].append(url)
        else:
            raise UserError(f"{word!r} is not the address of a web page")
    return sides[0], sides[1]

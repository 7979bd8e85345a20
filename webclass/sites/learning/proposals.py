"""Proposes XPath selections that find a given field."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from webclass.sites.learning.fields import (
    BETWEEN_ENTRIES,
    COUNTED,
    LONGEST_LABEL,
    LONGEST_LINE,
    SHOWN_TEXT,
    PageField,
    icon_before,
    is_chrome,
)
from webclass.sites.wrappers.selection import COLUMN_HEADING, Selection, stable_classes, text_of
from webclass.values.amounts import NUMBER

Costed = tuple[str, float]

HIDDEN = 'ancestor-or-self::*[@hidden or contains(translate(@style, " ", ""), "display:none")]'
GENERATED = re.compile(r'\d{3}|["\n]|^$')  # a name that differs from page to page, or needs quoting
NAMING_COSTS = {COLUMN_HEADING: 0.0, "itemprop": 0.0, "property": 0.3, "data-testid": 0.3, "id": 0.6, "name": 0.8}
DELIMITERS = ":/|,;·•–—-("
MAX_ANCESTORS = 5
EMBEDDED_COST = 0.5


def proposals(field: PageField, many: bool = False) -> Iterator[tuple[Selection, float]]:
    """Each selection with its cost. The lower the cost, the likelier it is to work on other pages.

    `many` says that other pages may have several values where this one has one.
    """
    keeps = [(keep, cost + many * bool(keep)) for keep, cost in _keeps(field.text, field.value)]
    keeps += [(_entries(field), 0.9)] if many else []
    if field.element is None:
        yield from ((Selection(embedded=field.step, keep=keep), EMBEDDED_COST + cost) for keep, cost in keeps)
        return
    # Hidden copies come and go with a site's tracking code.
    own_cost = 2.0 * bool(field.element.xpath(HIDDEN)) + (1.0 if "@" in field.step else 0.3 if field.step else 0.0)
    own_cost += 1.5 * (field.element.tag == "meta")  # a site's own words stand in where a page has none
    paths = [(path + field.step, cost + own_cost) for path, cost in _paths(field.element)]
    for path, path_cost in [*paths, *_labelled(field), *_after_icon(field)]:
        is_single = many and path.endswith("[1]")
        yield from ((Selection(path, keep), path_cost + cost + is_single * (not keep)) for keep, cost in keeps)


def _paths(element: Any) -> Iterator[Costed]:
    """Paths to the element from itself, from a named ancestor and from the root, with and without positions."""
    plain = numbered = ""
    positions = 0
    for distance, node in enumerate([element, *element.iterancestors()]):
        tag = _tag(node)
        if distance <= MAX_ANCESTORS:
            for test, cost in _tests(node):
                cost = min(cost, 1.3) if not distance and _is_alone(node) else cost
                yield f"//{tag}{test}{plain}", cost + 0.3 * distance
                if positions:
                    yield f"//{tag}{test}{numbered}", cost + 0.3 * distance + 0.8 * positions
        parent = node.getparent()
        twins = [node] if parent is None else [each for each in parent if each.tag == node.tag or tag == "*"]
        position = f"[{twins.index(node) + 1}]" if len(twins) > 1 else ""
        own_name = next((test for test, _ in _tests(node) if test), "") if distance == 0 else ""
        plain, numbered = f"/{tag}{own_name}{plain}", f"/{tag}{position}{numbered}"
        positions += bool(position)
    yield numbered, 9.0


def _is_alone(node: Any) -> bool:
    return len(list(islice(node.getroottree().iter(node.tag), 2))) == 1


def _tag(node: Any) -> str:
    return node.tag if re.fullmatch(r"[a-z][a-z0-9-]*", node.tag) else "*"


def _tests(node: Any) -> Iterator[Costed]:
    for name, cost in NAMING_COSTS.items():
        if not GENERATED.search(given := node.get(name, "")):
            yield f'[@{name}="{given}"]', cost
    for name in stable_classes(node)[:4]:
        yield f'[has-class("{name}")]', 0.7
    if folder := re.search(r"(/[a-z-]+/)[^/]+/?$", node.get("href", "")):
        yield f'[contains(@href, "{folder[1]}")]', 1.0
    if scheme := re.match("tel:|mailto:", node.get("href", "")):
        yield f'[starts-with(@href, "{scheme[0]}")]', 0.5
    yield "", 0.5 if node.tag in ("h1", "title") else 3.0


def _labelled(field: PageField) -> Iterator[Costed]:
    """Paths that find the field by the label before it, and so survive rows being added above it."""
    element, step, tag = field.element, field.step, _tag(field.element)
    if "@" in step:
        if tag == "a" and _is_label(field.label):
            yield f'//a[normalize-space()="{field.label}"]{step}', 0.5
        return
    prefix = field.text.partition(field.value)[0].strip()
    if words := _last_label(prefix, field.label):
        test = f'[{"starts-with" if words == prefix else "contains"}(normalize-space(), "{words}")]'
        cost = 0.0 if words.endswith((":", "：")) or field.label else 2.5
        yield f"//body//text(){test}" if step else f"//{tag}{test}[not(.//{tag})]", cost
    (start,) = element.xpath(f".{step}" if step else f"descendant::{SHOWN_TEXT}[1]") or [None]
    earlier = element.xpath(f".{step}/preceding::{SHOWN_TEXT}[position() < 3]") if start is not None else []
    for steps, before in enumerate(reversed(earlier), 1):
        label = " ".join(filter(None, re.split(r"[ \t\r\n]", before)))  # as normalize-space() has it
        if _is_label(label):
            holder = before.getparent().getparent() if before.is_tail else before.getparent()
            if any(is_chrome(each, sidebars=False) for each in holder.iterancestors()):
                return
            anchor = f'(//{_tag(holder)}/text()[normalize-space()="{label}"])[1]'
            is_named = label.endswith(":") or holder.tag in ("b", "strong", "dt", "th") or label == field.label
            cost = 0.2 if is_named else 1.5
            if text_of(start) == field.text:
                yield f"{anchor}/following::{SHOWN_TEXT}[{steps}]", cost + 0.2
            if not step:
                yield f"{anchor}/following::{tag}[1]", cost + 0.1
                yield f"{anchor}/following-sibling::{tag}", cost + 0.3
                yield f"{anchor}/../following-sibling::{tag}", cost + 0.4
                yield f"{anchor}/following::{_tag(element.getparent())}[1]/{tag}", cost + 0.5
                if (outer := element.getparent().getparent()) is not None:
                    yield f"{anchor}/following::{_tag(outer)}[1]//{tag}", cost + 0.6
            return


def _after_icon(field: PageField) -> Iterator[Costed]:
    if "@" in field.step:
        return
    (start,) = field.element.xpath(f".{field.step}" if field.step else f"descendant::{SHOWN_TEXT}[1]") or [None]
    if start is not None and text_of(start) == field.text:
        icon = icon_before(field.element, start.getparent() if start.is_tail else None)
        for name in stable_classes(icon) if icon is not None else ():
            yield f'(//{_tag(icon)}[has-class("{name}")])[1]/following::{SHOWN_TEXT}[1]', 0.6 if "-" in name else 1.5


def _is_label(text: str) -> bool:
    return 1 < len(text) <= LONGEST_LABEL and '"' not in text and any(map(str.isalpha, text))


def _last_label(prefix: str, label: str) -> str:
    """The words that end the text before a value: its label, all of that text if it is short, or the last two."""
    choices = (
        prefix[prefix.rfind(label) :] if label and label in prefix else "",
        prefix,
        " ".join(prefix.split()[-2:]),
    )
    return next(filter(_is_label, choices), "")


def _keeps(text: str, value: str) -> Iterator[Costed]:
    """Patterns that cut the value out of the text around it."""
    counted = COUNTED.match(text, text.find(value))
    if counted and value in (counted[0], counted[0].removesuffix(counted[1]).strip()):
        number, unit = f"(?:{NUMBER})", f" ?{_escape(counted[1].removesuffix('s'))}s?"
        yield f"({number}{unit})" if value == counted[0] else f"({number}){unit}", 0.3
    if text == value:
        yield "", 0.0
        return
    prefix, _, suffix = (part.strip() for part in text.partition(value))
    # The value is a part of a sentence, or else of a line of values.
    in_prose = 2.0 * (len(text) > LONGEST_LINE)
    kept = ".+?" if len(value) > LONGEST_LINE / 2 else f".{{1,{LONGEST_LINE}}}?"  # or a long text takes long to fail
    for start, start_cost in _starts(prefix):
        for end, end_cost in _ends(suffix, value):
            yield f"{start} ?({kept}) ?{end}", start_cost + end_cost + in_prose


def _entries(field: PageField) -> str:
    """The pattern of each entry in a line such as "Authors: A, B and C"."""
    prefix = field.text.partition(field.value)[0]
    label = prefix[: prefix.find(":") + 1] or field.label * prefix.startswith(field.label)
    return rf"(?:^{_escape(label)}|{BETWEEN_ENTRIES})(.+?)(?={BETWEEN_ENTRIES}|$)"


def _starts(prefix: str) -> Iterator[Costed]:
    if not prefix:
        yield "^", 0.0
        return
    if len(prefix) <= 2 * LONGEST_LABEL:
        is_label = prefix.endswith((":", "：")) and not re.search("[:.]", prefix[:-1])
        yield f"^{_escape(prefix)}", 0.1 if is_label or len(prefix) < 4 else 1.4
    if (mark := prefix[-1]) in DELIMITERS and 1 < len(prefix) <= LONGEST_LINE:
        spaced = " " * (mark in "-/" and prefix[-2] == " ")  # a hyphen also joins words
        yield f"^(?>.*?{spaced}{_escape(mark)}{spaced}){{{prefix.count(spaced + mark)}}}", 1.0
        yield f"^(?>.*{spaced}{_escape(mark)}{spaced})", 1.1
    parts = prefix.split()
    for count in range(1, min(len(parts), 4)):
        last = " ".join(parts[-count:])
        if any(map(str.isalpha, last)):
            yield (
                rf"(?i)(?<!\S){_escape(last)}" + r"\b" * last[-1].isalnum(),
                (0.5 if last[-1] == ":" else 1.8) - count / 10,
            )


def _ends(suffix: str, value: str) -> Iterator[Costed]:
    if not suffix:
        yield "$", 0.0
        return
    if len(suffix) <= 2 * LONGEST_LABEL:
        yield rf"{_escape(suffix)}$", 2.0
    first = suffix.split()[0]
    if label := re.match(r"[^\s:：]+[:：]", suffix):  # of the next value
        yield rf"(?:{_escape(label[0])}|$)", 0.5
    yield r"\s" * first[0].isalnum() + _escape(first) + r"\b" * first[-1].isalnum(), 1.5
    if not suffix[0].isalnum():
        mark = "['’]" if suffix[0] in "'’" else _escape(suffix[0])
        if suffix[0] in "-/" and first == suffix[0]:
            mark = rf"\s{mark}\s"
        yield f"(?:{mark}|$)", 0.8
        if suffix[0] in ".,;" and not re.search("[.,;]", value):
            yield "(?:[.,;]|$)", 0.9


def _escape(text: str) -> str:
    return re.escape(text).replace(r"\ ", " ")

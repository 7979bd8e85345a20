"""The selections that would find one example value. The lower its cost, the likelier one holds elsewhere."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from parsel import Selector

from webclass.sites.wrappers.selection import Selection, text_of

Costed = tuple[str, float]

SHOWN_TEXT = "text()[normalize-space()]"
NO_CODE = "not(ancestor-or-self::script or ancestor-or-self::style)"
HIDDEN = 'ancestor-or-self::*[@hidden or contains(translate(@style, " ", ""), "display:none")]'
GENERATED = re.compile(r"\d{3}|[^\w-]|^$")  # a class or id that differs from page to page, or needs quoting
DELIMITERS = ":/|,;·•–-("
MAX_PLACES = 8
MAX_ANCESTORS = 5
LONGEST_LABEL = 40
LONGEST_CONTEXT = 150


def proposals(page: Selector, value: str) -> Iterator[tuple[Selection, float]]:
    for element, tail, text, cost in islice(_places(page, value), MAX_PLACES):
        paths = [(path + tail, own + cost) for path, own in _paths(element)]
        hidden = 2.0 * bool(element.xpath(HIDDEN))  # such copies come and go with a site's tracking code
        for path, path_cost in [*paths, *_labelled(element, tail, text, value)]:
            for keep, keep_cost in _keeps(text, value):
                yield Selection(path, re.compile(keep) if keep else None), hidden + path_cost + keep_cost


def _places(page: Selector, value: str) -> list[tuple[Any, str, str, float]]:
    """The innermost elements that hold the value, each with the step to it, its text and a cost. Exact ones first."""
    anchor = max(value.split(), key=len)
    places = []
    for each in page.xpath(f"//body//*[contains(., $word)][{NO_CODE}]", word=anchor)[:2_000]:
        element = each.root
        children = (child for child in element if isinstance(child.tag, str))
        if value not in (whole := text_of(element)) or any(value in text_of(child) for child in children):
            continue
        places.append((element, "", whole, 0.0))
        own = [text_of(text) for text in element.xpath(SHOWN_TEXT)]
        for number, text in enumerate(own, 1):
            if value in text and text != whole:
                places.append((element, f"/{SHOWN_TEXT}[{number}]", text, 0.3 * number))
    for held in page.root.xpath("//@href | //@src | //@content | //@datetime | //@value"):
        text = text_of(held)
        if text == value or (len(text) > 5 and value.startswith("http") and value.endswith(text.lstrip("./"))):
            places.append((held.getparent(), f"/@{held.attrname}", value, 1.0))
    near = (place for place in places if len(place[2]) - len(value) < LONGEST_CONTEXT)
    return sorted(near, key=lambda place: len(place[2]))


def _paths(element: Any) -> Iterator[Costed]:
    """From the element or a named ancestor, with and without positions, and from the root."""
    plain = numbered = ""
    positions = 0
    for distance, node in enumerate([element, *element.iterancestors()]):
        tag = _tag(node)
        if distance <= MAX_ANCESTORS:
            for test, cost in _tests(node):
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


def _tag(node: Any) -> str:
    return node.tag if re.fullmatch(r"[a-z][a-z0-9-]*", node.tag) else "*"


def _tests(node: Any) -> Iterator[Costed]:
    for name, cost in (("itemprop", 0.0), ("property", 0.3), ("data-testid", 0.3), ("id", 0.6), ("name", 0.8)):
        if not GENERATED.search((given := node.get(name, "")).replace(":", "")):
            yield f'[@{name}="{given}"]', cost
    for name in node.get("class", "").split()[:4]:
        if not GENERATED.search(name):
            yield f'[has-class("{name}")]', 0.7
    yield "", 0.5 if node.tag == "h1" else 3.0


def _labelled(element: Any, tail: str, text: str, value: str) -> Iterator[Costed]:
    """By the words before the value, which stay when rows are added above it."""
    if tail.startswith("/@"):
        return
    if _is_label(prefix := text.partition(value)[0].strip()):
        test, tag = f'[starts-with(normalize-space(), "{prefix}")]', _tag(element)
        yield f"//text(){test}" if tail else f"//{tag}{test}[not(.//{tag})]", 0.0 if prefix.endswith(":") else 2.5
    (start,) = element.xpath(f".{tail}" if tail else f"descendant::{SHOWN_TEXT}[1]") or [None]
    earlier = element.xpath(f".{tail}/preceding::{SHOWN_TEXT}[position() < 3]") if start is not None else []
    for steps, before in enumerate(reversed(earlier), 1):
        label = " ".join(filter(None, re.split(r"[ \t\r\n]", before)))  # as normalize-space() has it
        if _is_label(label):
            holder = before.getparent().getparent() if before.is_tail else before.getparent()
            anchor = f'//{_tag(holder)}/text()[normalize-space()="{label}"]'
            cost = 0.2 if label.endswith(":") or holder.tag in ("b", "strong", "dt", "th") else 1.5
            if text_of(start) == text:
                yield f"{anchor}/following::{SHOWN_TEXT}[{steps}]", cost
            if not tail:
                yield f"{anchor}/following::{_tag(element)}[1]", cost + 0.1
                yield f"{anchor}/following-sibling::{_tag(element)}", cost + 0.3
                yield f"{anchor}/../following-sibling::{_tag(element)}", cost + 0.4
                yield f"{anchor}/following::{_tag(element.getparent())}[1]/{_tag(element)}", cost + 0.5
            return


def _is_label(text: str) -> bool:
    return 1 < len(text) <= LONGEST_LABEL and '"' not in text and any(map(str.isalpha, text))


def _keeps(text: str, value: str) -> Iterator[Costed]:
    """Patterns that cut the value out of the text around it."""
    if text == value:
        yield "", 0.0
        return
    prefix, _, suffix = (part.strip() for part in text.partition(value))
    starts = (
        [("^", 0.0)]
        if not prefix
        else [(f"^{_escape(prefix)}", 0.1 if prefix.endswith(":") or len(prefix) < 4 else 2.0)]
    )
    if prefix and (mark := prefix[-1]) in DELIMITERS and len(prefix) > 1:
        starts.append((f"^(?:[^{_escape(mark)}]*{_escape(mark)}){{{prefix.count(mark)}}}", 1.0))
    if " " in prefix:
        starts.append((_escape(prefix.rpartition(" ")[2]), 1.5))
    ends = [("$", 0.0)] if not suffix else [(rf"{_escape(suffix)}$", 2.0), (_escape(suffix.split()[0]), 1.5)]
    if suffix and not suffix[0].isalnum():
        ends.append((f"(?:{_escape(suffix[0])}|$)", 0.8))
    for start, start_cost in starts:
        for end, end_cost in ends:
            yield rf"{start}\s*(.+?)\s*{end}", start_cost + end_cost
    for mark in {prefix[-1:], suffix[:1]} & set(",;|·•/"):
        label = prefix.partition(":")[0] + ":" if ":" in prefix else ""
        yield rf"(?:^{_escape(label)}|{_escape(mark)})([^{_escape(mark)}]+)", 1.2


def _escape(text: str) -> str:
    return re.escape(text).replace(r"\ ", " ")

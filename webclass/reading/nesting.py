"""Mends or refuses markup that would keep the HTML parser busy: its time grows with the square of the nesting."""

import re
from collections import Counter, defaultdict
from itertools import chain

from webclass.reading.document import Unreadable
from webclass.reading.limits import MAX_ATTRIBUTES, MAX_NESTING

TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)([^<>]*+)")
NEVER_NESTED = {
    *"area base br col embed hr img input link meta param source track wbr frame path circle rect line use".split(),
    *"p li dd dt td th tr tbody thead option a".split(),  # the next one closes these
}
FORMATTING = {*"b big code em font i nobr s small strike strong tt u".split()}
CONTAINERS = {*"div table ul ol dl section article blockquote center nav header footer main aside form pre".split()}
OPENING = re.compile(r"<([a-zA-Z][^\s/<>]*+)")
INNERMOST = re.compile(r"<([a-zA-Z][^\s/<>]*+)[^<>]*+>[^<]*+</\1>")
STYLED = re.compile(f"<(?:{'|'.join(sorted(FORMATTING))})[\\s/][^<>]*+", re.IGNORECASE)
LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{20000,}+")
QUOTED = re.compile(r"""([\"']).*?\1""", re.DOTALL)
INNER_LEVELS = 4  # most tags of a large page are in these
FEW_UNCLOSED = 10  # of one tag, which are left as they are
MAX_REOPENED = 200  # the parser copies each unclosed formatting element into every later paragraph


def parsable(html: str) -> str:
    """The same markup, unless it nests too deeply: then without the tags that its author never closes."""
    if len(html) > 50_000 and any(len(QUOTED.sub("", tag).split()) > MAX_ATTRIBUTES for tag in LONG_TAG.findall(html)):
        raise Unreadable(f"one of its elements has over {MAX_ATTRIBUTES:,} attributes")
    if _is_too_deep(html) and _is_too_deep(html := _without_unclosed(html)):
        raise Unreadable(f"its elements are nested too deeply (the limit is {MAX_NESTING:,})")
    return html


def _is_too_deep(html: str) -> bool:
    tags = html.count("<")
    may_be = (tags > 2 * MAX_NESTING and _nesting_tags(html) > MAX_NESTING) or (tags > 1_000 and _has_many_styles(html))
    return may_be and _passes_limits(html)


def _without_unclosed(html: str) -> str:
    """A block that is never closed becomes a paragraph, which the next one closes. An inline tag is dropped."""
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in TAG.finditer(html):
        same = opened[tag[2].lower()]
        if not tag[1]:
            same.append(tag)
        elif same:
            same.pop()
    habits = [same for name, same in opened.items() if len(same) > FEW_UNCLOSED and name not in NEVER_NESTED]
    parts, done = [], 0
    for tag in sorted(chain(*habits), key=re.Match.start):
        if html.startswith(">", tag.end()):
            parts += [html[done : tag.start()], f"<p{tag[3]}>" if tag[2].lower() in CONTAINERS else ""]
            done = tag.end() + 1
    return "".join(parts) + html[done:]


def _nesting_tags(html: str) -> int:
    """A quick upper bound of the depth above the `INNER_LEVELS`."""
    for _ in range(INNER_LEVELS):
        html = INNERMOST.sub(" ", html)
    return sum(count for tag, count in Counter(OPENING.findall(html)).items() if tag.lower() not in NEVER_NESTED)


def _has_many_styles(html: str) -> bool:
    """Whether there are so many distinct formatting tags that the parser would be slow to reopen them."""
    return len(set(STYLED.findall(html))) + len(FORMATTING) > MAX_REOPENED


def _passes_limits(html: str) -> bool:
    stack: list[tuple[str, str]] = []
    places: dict[str, list[int]] = defaultdict(list)  # where each tag stands in the stack; "" for any container
    unclosed: set[tuple[str, str]] = set()
    for closing, tag, attributes in TAG.findall(html):
        tag = tag.lower()
        if tag in NEVER_NESTED:
            continue
        if not closing:
            places[tag].append(len(stack))
            if tag in CONTAINERS:
                places[""].append(len(stack))
            stack.append((tag, attributes))
            if tag in FORMATTING:
                unclosed.add(stack[-1])
            if len(stack) > MAX_NESTING or len(unclosed) > MAX_REOPENED:
                return True
        elif places[tag] and (tag in CONTAINERS or not places[""] or places[""][-1] < places[tag][-1]):
            depth = places[tag][-1]
            unclosed.discard(stack[depth])
            for name, _ in stack[depth:]:
                places[name].pop()
                if name in CONTAINERS:
                    places[""].pop()
            del stack[depth:]
            if tag == "table":
                unclosed.clear()
    return False

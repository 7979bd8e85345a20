"""Splits a page or a record into fields: the texts that could be values, each with its label and markup names."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from webclass.reading import Region
from webclass.reading.limits import MAX_DEPTH
from webclass.reading.walk import BLOCKS, HEADINGS, REGION_NAMES, UNSEEN
from webclass.sites.wrappers.selection import COLUMN_HEADING, SECTION_HEADING, Fragment, stable_classes, text_of
from webclass.values.amounts import NUMBER
from webclass.values.embedded import text_of as embedded_text
from webclass.values.embedded import values_at
from webclass.values.repeats import CONTENT_LEVELS

SHOWN_TEXT = "text()[normalize-space()]"
MOST_TEXTS = 1_500
MOST_ENTRIES = 100  # in one element
MOST_HOLDERS = 3  # around a text, that say something of it
LINE_ENDS = {*BLOCKS, "br"}
LONGEST_LABEL = 40
LONGEST_LINE = 300
LONGEST_TEXT = 20_000
SEPARATOR = re.compile(r"\s*[·•|｜]\s*| [-–—/] |(?<=[\u2e80-\ud7ff])[-_](?=[\u2e80-\ud7ff])")
COLON = re.compile(r" ?(?:(?<!\d):(?!//)|:(?= )|：)\s*")
BETWEEN_ENTRIES = r"(?: ?[,;|·•、] ?(?:and |& )?| (?:and|&|und|et|y|e|/) )"
COUNTED = re.compile(rf"(?<![\w.,])(?:{NUMBER}) ?([^\W\d]\w{{0,15}}(?: ft)?)")
NAMING_ATTRIBUTES = ("class", "id", "itemprop", "property", "data-testid", "data-field", "title", "aria-label", "rel")
ITEMS_OF_ANY_PAGE = re.compile(r"Article|BlogPosting|Page$")
STRUCK = ("del", "s", "strike")
NO_SUBJECTS = ("BreadcrumbList", "WebSite", "ItemList")

Test = Callable[[str], bool]


class PageField(NamedTuple):
    element: Any  # None for an embedded value
    step: str  # from the element to the text: nothing, "/text()[…]" or "/@name"; or the embedded path
    text: str  # all the text there
    value: str  # the part that is meant
    label: str = ""  # shown beside it
    marks: tuple[str, ...] = ()  # its names in the markup

    @property
    def is_address(self) -> bool:
        return self.step in ("/@href", "/@src") and not self.text.startswith("mailto:")

    @property
    def is_shown(self) -> bool:
        return self.element is not None and self.element.tag not in ("meta", "title") and not self.is_address

    @property
    def is_aside(self) -> bool:
        return self.element is not None and self.is_shown and any(map(is_chrome, self.element.iterancestors()))

    @property
    def place(self) -> str:
        """Its tag, first class and step, which are the same on each page of a template."""
        if self.element is None:
            return self.step
        return f"{'.'.join([self.element.tag, *stable_classes(self.element)[:1]])} {self.step}"

    @property
    def level(self) -> int:
        """The level of the heading that it is in, or 0."""
        holders = [self.element, *self.element.iterancestors(*HEADINGS)] if self.is_shown else []
        return next((HEADINGS[each.tag] for each in holders if each.tag in HEADINGS), 0)


def fields_of(fragment: Fragment, is_name: Test, has_name: Test, is_sibling: Test) -> list[PageField]:
    """The fields of a page or record in page order, with metadata last.

    `is_name` and `has_name` tell whether a text is, or contains, the name of a column. Such a text counts as a label
    even with no colon or markup. Text beside a link for which `is_sibling` holds is left out, since it describes
    another entity.
    """
    root = fragment.tree.root
    body = root.find("body")
    teasers = {_teaser(each) for each in islice(root.iter("a"), MOST_TEXTS) if is_sibling(each.get("href", ""))}
    texts = [] if body is None else list(islice(_texts(body, teasers), MOST_TEXTS))
    fields: list[PageField] = []
    for before, own in zip([None, *texts], texts, strict=False):
        fields += _under_label(before, own, is_name, has_name) if before else ()
        for whole in (own, *_line_opened_by(own)):
            fields += _parts(whole, is_name)
    return [*fields, *_attributes(root, teasers), *_embedded(fragment)]


def is_chrome(element: Any, sidebars: bool = True) -> bool:
    """Whether an element is a menu, the site's footer, a sidebar or hidden.

    An article's own footer is none of these.
    """
    if element.tag in UNSEEN or element.tag == "nav" or not isinstance(element.tag, str):
        return True
    named = REGION_NAMES.search(f"{element.get('class', '')} {element.get('id', '')}".lower())
    region = element.tag if element.tag in ("footer", "aside", "body") else named and named.lastgroup
    if region == "footer":
        return next(element.iterancestors("article", "li"), None) is None
    if region == "aside":
        return sidebars and not _holds_content(element, Region.ASIDE)
    if region == "nav":  # a menu is also what a restaurant lists, so one that holds headings is content
        return not _holds_content(element, Region.NAV)
    return element.get("role") in ("navigation", "contentinfo")


def _holds_content(element: Any, region: Region) -> bool:
    """Whether a menu or a sidebar has a heading that shows it to be content, by the levels that `own_lines` uses."""
    telling = (tag for tag, level in HEADINGS.items() if level <= CONTENT_LEVELS[region])
    return next(element.iterdescendants(*telling), None) is not None


def _texts(element: Any, skipped: set[Any], depth: int = 0) -> Iterator[PageField]:
    """A field for each visible text node, outside the `skipped` elements."""
    own = [part for part in (element.text, *(child.tail for child in element)) if part and part.strip(" \t\r\n")]
    alone = len(own) == 1 and (len(element) == 0 or text_of(own[0]) == text_of(element))
    number = 0
    for child in (None, *element):
        if (
            child is not None
            and child not in skipped
            and child.tag not in STRUCK
            and not is_chrome(child, sidebars=False)
        ):
            yield from _texts(child, skipped, depth + 1) if depth < MAX_DEPTH else ()
        if (part := element.text if child is None else child.tail) and part.strip(" \t\r\n"):
            number += 1
            if text := text_of(part)[:LONGEST_TEXT]:
                step = "" if alone else f"/{SHOWN_TEXT}[{number}]"
                marks = _marks(element, text) if alone else ()
                yield PageField(element, step, text, text, marks=(*marks, *_icon_names(element, child)))


def _line_opened_by(first: PageField) -> Iterator[PageField]:
    """A field for each element that starts with this text and has more text on the same line."""
    if first.step and not first.step.endswith("[1]"):
        return
    for element in (first.element, *islice(first.element.iterancestors(), MOST_HOLDERS)):
        if (
            element.tag == "body"
            or len(element) > MOST_ENTRIES
            or any(each.tag in LINE_ENDS for each in element.iterdescendants())
        ):
            return
        text = text_of(element)
        if not text.startswith(first.text) or len(text) > LONGEST_TEXT:
            return
        if text != first.text:
            yield PageField(element, "", text, text, marks=_marks(element, text))


def _parts(whole: PageField, is_name: Test) -> Iterator[PageField]:
    """The field itself, its parts between separators, its parts after labels, and its numbers with their units."""
    cell = next((each for each in (whole.element, *whole.element.iterancestors()) if each.get(COLUMN_HEADING)), None)
    heading = cell.get(COLUMN_HEADING) if cell is not None and text_of(cell) == whole.text else ""
    yield whole._replace(label=heading)
    parts = [part for part in SEPARATOR.split(whole.text) if part] if len(whole.text) <= LONGEST_LINE else []
    if parts and parts != [whole.text]:
        yield from (whole._replace(value=part, marks=()) for part in parts)
    for line in re.split(r"\s*[·•|]\s*", whole.text) if parts else [whole.text]:
        labels = list(_labels(line, is_name))
        for (start, colon), after in zip(labels, [*labels[1:], None], strict=False):
            value = line[colon.end() : after[0]].rstrip(" .;,") if after else line[colon.end() :]
            if value and not _holds_a_label(whole, value):
                yield whole._replace(value=value, label=line[start : colon.start()])
        opening = line.split(" ", 3)
        for count in range(len(opening) - 1, 0, -1) if parts and not labels else ():
            if is_name(label_text := " ".join(opening[:count])) and not opening[count][0].islower():
                yield whole._replace(value=" ".join(opening[count:]), label=label_text)
                break
    for counted in COUNTED.finditer(whole.text) if parts else ():
        if is_name(counted[1]):
            yield whole._replace(value=counted[0], label=counted[1], marks=())


def _labels(line: str, is_name: Test) -> Iterator[tuple[int, re.Match[str]]]:
    """The start and the colon of each label in a line. After the first, a label must be a known name."""
    for number, colon in enumerate(COLON.finditer(line, 0, LONGEST_LINE)):
        before = line[: colon.start()]
        starts = [each.start() for each in re.finditer(r"(?<!\S)[^\W\d]", before)][-3:]
        if not number and len(before) <= LONGEST_LABEL and before[:1].isalpha() and ". " not in before:
            yield 0, colon
        elif named := [at for at in starts if is_name(before[at:])] or (starts[-1:] if "：" in colon[0] else []):
            yield named[0], colon


def _holds_a_label(whole: PageField, value: str) -> bool:
    """Whether the rest of a line goes on to the next label, as in <b>Size:</b> 3 <b>Price:</b> 5."""
    later = () if whole.step else (text_of(each) for each in whole.element.iterdescendants("*"))
    return any(text.endswith(":") and text in value for text in later)


def _under_label(label: PageField, first: PageField, is_name: Test, has_name: Test) -> Iterator[PageField]:
    """The fields that start at `first`, if the text before it is their label."""
    if len(label.text) > LONGEST_LABEL or first.text.endswith(":") or first.element.tag in ("th", "dt"):
        return
    is_marked = label.text.endswith((":", "：")) or label.element.tag in ("dt", "th") or first.text.startswith(":")
    is_named = is_name(label.text) or (has_name(label.text) and ":" not in label.text and not label.level)
    is_value = label.element.get(COLUMN_HEADING) or label.element.tag == "a"
    if is_value or not (is_marked or (is_named and not is_name(first.text))):
        return
    whole, around = first, {label.element, *label.element.iterancestors()}
    for element in _holders_outside(first.element, around):
        whole = PageField(element, "", text := text_of(element)[:LONGEST_TEXT], text)
    for each in dict.fromkeys([whole, first] if whole.element.tag not in ("dd", "td") else [whole]):
        if value := each.text.lstrip(":： "):
            yield each._replace(value=value, label=label.text.rstrip(":： "), marks=())


def _holders_outside(element: Any, around: set[Any]) -> Iterator[Any]:
    while element not in around:
        yield element
        element = element.getparent()


def _marks(element: Any, text: str) -> tuple[str, ...]:
    """The classes, ids and other markup names of an element and its close wrappers, and the folder that it links to."""
    marks: list[str] = []
    for holder in (element, *islice(element.iterancestors(), MOST_HOLDERS - 1)):
        if holder.tag == "body" or (holder is not element and not _holds_little_more(holder, element, text)):
            break
        marks += " ".join(holder.get(name, "") for name in NAMING_ATTRIBUTES).split()
        href = holder.get("href", "")
        marks += href.rstrip("/").split("/")[-2:-1] or (["tel"] if href.startswith("tel:") else [])
        marks += [holder.tag] if holder.tag in ("time", "address") else []
    return tuple(marks)


def _holds_little_more(holder: Any, element: Any, text: str) -> bool:
    """Whether `holder` has only this text, or only a list of elements like this one."""
    if len(holder) > MOST_ENTRIES:
        return False
    return (element.tag in ("a", "li") and len({child.tag for child in holder}) == 1) or (
        len(holder) < 4 and text_of(holder) == text
    )


def _icon_names(element: Any, after: Any) -> list[str]:
    icon = icon_before(element, after)
    return [] if icon is None else " ".join(icon.get(name, "") for name in ("class", "alt", "title")).split()


def icon_before(element: Any, after: Any) -> Any:
    """The empty element right before a text, which is the tail of `after` or else opens `element`."""
    icon = after
    if icon is None and (icon := element.getprevious()) is not None and (icon.tail or "").strip():
        return None
    return icon if icon is not None and icon.tag in ("i", "span", "svg", "img") and not text_of(icon) else None


def _teaser(link: Any) -> Any:
    """The small element around a link to another entity, such as a "related" card."""
    for holder in islice(link.iterancestors(), MOST_HOLDERS + 1):
        is_large = holder.tag == "body" or len(holder) > MOST_ENTRIES
        if is_large or holder.find(".//h1") is not None or len(text_of(holder)) > LONGEST_LINE:
            break
        link = holder
    return link


def _attributes(root: Any, teasers: set[Any]) -> Iterator[PageField]:
    for element in islice(root.iter("title", "meta", "time", "body", "a", "img"), MOST_TEXTS):
        name = {"meta": "content", "time": "datetime", "body": SECTION_HEADING, "a": "href", "img": "src"}
        step = f"/@{name[element.tag]}" if element.tag in name else ""
        text = text_of(element.get(step[2:], "") if step else element)
        holders = [each for each in element.iterancestors() if each.tag != "head"]
        if not text or any(each in teasers or is_chrome(each, sidebars=False) for each in holders):
            continue
        if element.tag == "meta":
            called = element.get("property") or element.get("name") or element.get("itemprop")
            yield from [PageField(element, step, text, text, marks=(called,))] if called else []
        elif element.tag == "title":
            yield from (PageField(element, "", text, part) for part in dict.fromkeys([*SEPARATOR.split(text), text]))
        elif text.startswith("mailto:"):
            yield PageField(element, step, text, text.removeprefix("mailto:").partition("?")[0])
        else:
            shown = text_of(element) if element.tag != "body" else ""
            label = shown if element.tag == "a" else ""
            yield PageField(element, step, text, text, label, _marks(element, shown) if element.tag != "body" else ())


def _embedded(fragment: Fragment) -> Iterator[PageField]:
    """The fields of JSON-LD and microdata.

    A property counts as a label, but only as markup in a generic type like Article.
    """
    for item in fragment.embedded[:50]:
        kind = next(iter(values_at(item, "@type")), "")
        if kind.isalnum() and kind not in NO_SUBJECTS:
            for path, text in _leaves(item, ()):
                called = path[-2] if len(path) > 1 and path[-1] in ("name", "value", "url") else path[-1]
                field = PageField(None, ".".join((kind, *path)), text, text)
                yield (
                    field._replace(marks=(called,)) if ITEMS_OF_ANY_PAGE.search(kind) else field._replace(label=called)
                )


def _leaves(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(node, list):
        for each in node[:50]:
            yield from _leaves(each, path)
    elif isinstance(node, dict):
        for key, each in node.items() if len(path) < 3 else ():
            yield from _leaves(each, (*path, key)) if key.isalnum() and key != "review" else ()
    elif text := embedded_text(node):
        yield path, text

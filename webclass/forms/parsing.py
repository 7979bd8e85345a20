"""Parses the forms of an HTML page, and finds a label for each field."""

from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import resolve_encoding

from webclass.fetch.addresses import web_url
from webclass.forms.model import BUTTONS, Form, FormField, Option

MAX_FORMS = 30
MAX_CONTROLS = 1000  # in a page
MAX_OPTIONS = 300
MAX_TEXT = 600
MAX_LABEL = 80
MAX_STEPS = 12  # through the nodes beside a control, in search of its label
CONTROLS = ("input", "select", "textarea", "button")
CONTROL_SELECTOR = ",".join(CONTROLS)
INPUT_TYPES = frozenset(
    "search hidden password file email tel url number range date month week time datetime-local color "
    "checkbox radio submit image button reset".split()
)


def read_forms(tree: LexborHTMLParser, url: str) -> list[Form]:
    """The forms of the page at `url`, in page order."""
    elements = tree.css("form")[:MAX_FORMS]
    if not elements:
        return []
    base = tree.css_first("base[href]")
    base_url = (base and web_url(base.attributes["href"] or "", url)) or url
    labels = {each.attributes["for"]: each for each in tree.css("label[for]")}
    controls = _controls_by_form(tree, elements)
    return [_form(each, controls[each.mem_id], labels, url, base_url) for each in elements]


def _controls_by_form(tree: LexborHTMLParser, forms: list[LexborNode]) -> dict[int, list[LexborNode]]:
    controls: dict[int, list[LexborNode]] = {form.mem_id: [] for form in forms}
    by_id = {form.id: form.mem_id for form in forms}
    inside = {each.mem_id: form.mem_id for form in forms for each in form.css(CONTROL_SELECTOR)}
    # A form opened between the rows of a table is parsed as empty, and browsers give it the controls that follow.
    emptied = None
    for node in tree.css("form," + CONTROL_SELECTOR)[:MAX_CONTROLS]:
        if node.tag == "form":
            emptied = None if node.css_first(CONTROL_SELECTOR) else node.mem_id
            continue
        named = node.attributes.get("form")
        owner = by_id.get(named) if named else inside.get(node.mem_id, emptied)
        if owner in controls:
            controls[owner].append(node)
    return controls


def _form(
    element: LexborNode, controls: list[LexborNode], labels: dict[str | None, LexborNode], url: str, base_url: str
) -> Form:
    fields: list[FormField] = []
    groups: dict[tuple[str, str], int] = {}
    for control in controls:
        field = _field(control, labels)
        grouped = field.type in ("radio", "checkbox")
        at = groups.setdefault((field.name, field.type), len(fields)) if grouped else len(fields)
        if at < len(fields):
            first = fields[at]
            label = first.label if len(first.options) > 1 else _group_label(control, first)
            fields[at] = replace(
                first, label=label, options=first.options + field.options, defaults=first.defaults + field.defaults
            )
        else:
            fields.append(field)
    attributes = element.attributes
    action = (attributes.get("action") or "").strip()
    charset = resolve_encoding((attributes.get("accept-charset") or "").replace(",", " ").partition(" ")[0] or "utf-8")
    return Form(
        action=(web_url(action, base_url) or "") if action else url,
        method="POST" if (attributes.get("method") or "").strip().upper() == "POST" else "GET",
        fields=tuple(fields),
        text=_own_text(element, MAX_TEXT),
        markup=_markup(element, "id", "name", "class", "role", "aria-label", "title", "onsubmit"),
        charset=charset if charset and not charset.startswith("utf") else "utf-8",
    )


def _field(control: LexborNode, labels: dict[str | None, LexborNode]) -> FormField:
    attributes = control.attributes
    kind = (attributes.get("type") or "").strip().lower()
    if control.tag == "button":
        kind = kind if kind in BUTTONS else "submit"
    elif control.tag != "input":
        kind = control.tag or ""
    elif kind not in INPUT_TYPES:
        kind = "text"
    name = "" if "disabled" in attributes else attributes.get("name") or ""
    value = attributes.get("value") or ""
    if kind == "hidden":
        return FormField(name, kind, defaults=(value,))
    markup = _markup(control, "id", "class", "title", "autocomplete", "src", "placeholder", "aria-label")
    if kind in BUTTONS:
        shown = _squeezed(control.text()) or value or attributes.get("alt") or ""
        icons = " ".join(_markup(each, "class", "alt") for each in control.css("i,span,svg,img")[:3])
        return FormField(name, kind, shown[:MAX_LABEL], defaults=(value,), markup=f"{markup} {icons}".strip())
    label = _label(control, labels, text_follows=kind in ("radio", "checkbox"))
    if kind in ("radio", "checkbox"):
        value = value if "value" in attributes else "on"
        return FormField(
            name, kind, label, (Option(value, label),), (value,) if "checked" in attributes else (), markup
        )
    if kind == "select":
        return FormField(name, kind, label, *_options(control), markup)
    # Text that a box starts with is a prompt or somebody's last query: it describes the box, and is not sent.
    return FormField(name, kind, label or value[:MAX_LABEL], (), ("",), f"{markup} {value[:MAX_LABEL]}".strip())


def _options(select: LexborNode) -> tuple[tuple[Option, ...], tuple[str, ...]]:
    options, selected = [], []
    for element in select.css("option")[:MAX_OPTIONS]:
        text, attributes = _squeezed(element.text()), element.attributes
        option = Option((attributes["value"] or "") if "value" in attributes else text, text[:MAX_LABEL])
        options += [] if "disabled" in attributes else [option]
        selected += [option.value] if "selected" in attributes else []
    if "multiple" not in select.attributes:
        selected = selected[-1:] or [each.value for each in options[:1]]
    return tuple(options), tuple(selected)


def _label(control: LexborNode, labels: dict[str | None, LexborNode], text_follows: bool) -> str:
    attributes, parent = control.attributes, control.parent
    element = labels.get(control.id) if control.id else None
    if element is None and parent and parent.tag == "label":
        element = parent
    stated = (
        (element and _own_text(element, MAX_LABEL)) or attributes.get("aria-label") or attributes.get("placeholder")
    )
    label = stated or _text_beside(control, text_follows) or attributes.get("title") or ""
    return _squeezed(label).strip(" :*")[:MAX_LABEL]


def _group_label(control: LexborNode, first: FormField) -> str:
    """The legend of a group of radio buttons or checkboxes, or else its field name."""
    node: LexborNode | None = control
    for _ in range(4):
        node = node and node.parent
        if node and node.tag == "fieldset" and (legend := node.css_first("legend")):
            return _own_text(legend, MAX_LABEL)
    return first.name


def _text_beside(control: LexborNode, follows: bool) -> str:
    """The nearest text before (or after) a control, in its own line or cell or the one beside it."""
    node: LexborNode | None = control
    for _ in range(MAX_STEPS):
        if node is None or node.tag in ("form", "body", "table"):
            break
        beside = node.next if follows else node.prev
        node = beside or node.parent
        if beside is None or beside.is_comment_node:
            continue
        if not beside.is_text_node and beside.css_first("input:not([type=hidden]),select,textarea,button"):
            break
        if any(map(str.isalnum, text := _own_text(beside, MAX_TEXT))):
            return text[:MAX_LABEL] if follows else text[-MAX_LABEL:]
    return ""


def _own_text(node: LexborNode, limit: int) -> str:
    parts, size = [], 0
    for text in _texts(node):
        parts.append(text)
        size += len(text)
        if size > limit:
            break
    return " ".join(parts)[:limit]


def _texts(node: LexborNode) -> Iterator[str]:
    for each in [node] if node.is_text_node else node.traverse(include_text=True):
        shown = each.is_text_node and each.parent and each.parent.tag not in ("option", "script", "style", "textarea")
        if shown and (text := _squeezed(each.text_content or "")):
            yield text


def _markup(node: LexborNode, *names: str) -> str:
    attributes = node.attributes
    return " ".join(value[-MAX_LABEL:] for name in names if (value := attributes.get(name)))


def _squeezed(text: str) -> str:
    return " ".join(text.split())

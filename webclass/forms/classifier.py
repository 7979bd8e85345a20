"""Tells search forms from the others, and which of them may be submitted."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webclass.forms.model import BUTTONS, CHOSEN, TYPED, Form, FormField
from webclass.knowledge import Ontology
from webclass.reading.folding import words
from webclass.values.lexicon import UNSPACED_FROM
from webclass.values.names import word_list

SEARCH_FROM = 1.0  # the weight of evidence that makes a search form
SHORTEST_INSIDE = 5
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-zA-Z])(?=\d)|(?<=\d)(?=[a-zA-Z])")
OTHER_PURPOSES = "FormAccount FormMailing FormMessage FormOrder FormChange"


def tokens(text: str) -> list[str]:
    """
    >>> tokens("ctl00$txtSearch_Año")
    ['ctl', '00', 'txt', 'search', 'ano']
    """
    return words(HUMP.sub(" ", text)).split()


class FormClassifier:
    """Judges forms by the ontology's word lists. Get one from `form_classifier`."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._lookalikes = _pattern(word_list(ontology, "FormNotSearch"))
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._says = lru_cache(maxsize=4096)(self._look_for)
        self._spaced = lru_cache(maxsize=256)(self._as_words)

    def is_search(self, form: Form) -> bool:
        return (
            any(each.visible for each in form.fields)
            and not self.why_never_submitted(form)
            and sum(self._evidence(form)) >= SEARCH_FROM
        )

    def why_never_submitted(self, form: Form) -> str | None:
        """The reason, such as a password field, why no setting lets the form be submitted. Else None."""
        for field in form.fields:
            if field.type in ("password", "file"):
                return f"it has a {field.type} field"
            if field.type in BUTTONS or field.type in CHOSEN:
                continue
            if field.visible and self._says("FormSecretField", field.name):
                return "it has a password field"
            if self._says("FormPaymentField", _described(field)):
                return "it has a payment field"
        return None

    def is_safe(self, form: Form) -> bool:
        """Whether it is a search form with no sign that submitting it does anything else."""
        if not (form.action and form.inputs and self.is_search(form)):
            return False
        if any(each.type in ("email", "tel", "textarea") for each in form.fields):
            return False
        buttons = [each.label for each in form.fields if each.type in BUTTONS]
        verbs = " ".join(
            value for each in form.fields if each.type == "hidden" for value in each.defaults if len(value) < 20
        )
        return not (
            self._says("FormChange", f"{_path(form)} {verbs} {' '.join(buttons[:1])}")
            or any(self._says("FormPersonalField", each.name) for each in form.inputs if each.type in TYPED)
            or any(self._names_other_purpose(each) and not self._says("FormSearch", each) for each in buttons[:1])
        )

    def takes_any_words(self, field: FormField) -> bool:
        """Whether the field is a box for free text, and not for one attribute."""
        if field.type not in TYPED or self._says("FormFacet", f"{field.name} {field.label[:20]}"):
            return False
        named = field.name.lower() in word_list(self._ontology, "FormQueryName")
        return named or field.type == "search" or self._says("FormSearch", f"{field.name} {field.label}")

    def _evidence(self, form: Form) -> Iterator[float]:
        typed = [each for each in form.fields if each.type in TYPED]
        chosen = [each for each in form.fields if each.type in CHOSEN]
        buttons = [each for each in form.fields if each.type in BUTTONS]
        names = " ".join(each.name for each in form.fields if each.visible)
        boxes = " ".join(map(_described, typed))
        # Where a form says what it is for, each with the weight of "search" there and that of any other purpose.
        for text, search, other in (
            (" ".join(each.label for each in buttons), 3.0, -2.5),
            (" ".join(f"{each.name} {each.markup}" for each in buttons), 1.5, -1.0),
            (_path(form), 2.0, -1.5),
            (form.markup, 2.0, -2.0),
            (boxes, 2.0, -1.5),
            (form.text[:100], 1.0, -0.5),
            (" ".join(each.name for each in form.fields if each.type not in TYPED + BUTTONS), 0.5, -0.5),
        ):
            yield search * self._says("FormSearch", text) + other * self._names_other_purpose(text)
        query_names = word_list(self._ontology, "FormQueryName")
        yield 2.5 * any(each.type == "search" or each.name.lower() in query_names for each in typed)
        yield 1.0 * bool(self._says("FormFacet", names) and len(typed) + len(chosen) > 1)
        yield 0.5 * (form.method == "GET") - 0.5 + 0.5 * (len(typed) == 1)
        yield -4.0 * (
            self._says("FormPersonalField", boxes) or any(each.type in ("email", "tel") for each in form.fields)
        )
        yield -4.0 * any(each.type == "textarea" and each.name.lower() not in query_names for each in form.fields)
        if not any(each.visible and each.type not in CHOSEN for each in form.fields):
            yield -3.0 * all(self._says("FormDisplay", each.name) for each in chosen)

    def _names_other_purpose(self, text: str) -> bool:
        return self._says(OTHER_PURPOSES, text)

    def _look_for(self, lists: str, text: str) -> bool:
        if lists not in self._patterns:
            listed = frozenset().union(*(word_list(self._ontology, name) for name in lists.split()))
            self._patterns[lists] = _pattern(listed)
        return bool(text and self._patterns[lists].search(self._spaced(text)))

    def _as_words(self, text: str) -> str:
        return self._lookalikes.sub(" ", f" {' '.join(tokens(text))} ")


@lru_cache(maxsize=8)
def form_classifier(ontology: Ontology) -> FormClassifier:
    return FormClassifier(ontology)


def _pattern(listed: frozenset[str]) -> re.Pattern[str]:
    """A pattern for the listed words. A long one also matches inside another word or with spaces in it: "sign up"."""
    long = sorted(each for each in listed if len(each) >= SHORTEST_INSIDE or each[0] >= UNSPACED_FROM)
    starting = [" ?".join(each) for each in long] + [f"{each} " for each in sorted(listed.difference(long))]
    return re.compile(f"{'|'.join(long)}| (?:{'|'.join(starting)})")


def _described(field: FormField) -> str:
    return f"{field.name} {field.label} {field.markup}"


def _path(form: Form) -> str:
    return form.action.partition("://")[2].partition("/")[2]

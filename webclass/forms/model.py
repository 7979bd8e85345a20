"""A form as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import urlencode

from webclass.fetch.posts import post_url

TYPED = ("text", "search")
CHOSEN = ("select", "radio", "checkbox")
BUTTONS = ("submit", "image", "button", "reset")


class Option(NamedTuple):
    value: str
    text: str


@dataclass(frozen=True)
class FormField:
    name: str
    type: str  # an input's type, or "select" or "textarea"; radio buttons or checkboxes of one name are one field
    label: str = ""
    options: tuple[Option, ...] = ()
    defaults: tuple[str, ...] = ()  # what is sent if it is left alone
    markup: str = ""  # its id, class and other words that only the source shows

    @property
    def visible(self) -> bool:
        return self.type != "hidden" and self.type not in BUTTONS


@dataclass(frozen=True)
class Form:
    """An HTML form. `text` is its visible text, and `markup` the words of its id, class and other attributes."""

    action: str
    method: str
    fields: tuple[FormField, ...]
    text: str = ""
    markup: str = ""
    charset: str = "utf-8"

    @cached_property
    def id(self) -> str:
        """A hash of the method, the action and the field names, so it is the same on every page that has the form."""
        names = sorted(each.name for each in self.fields if each.visible)
        text = "\n".join([self.method, self.action.partition("?")[0].partition(";")[0], *names])
        return blake2b(text.encode(errors="replace"), digest_size=5).hexdigest()

    @property
    def inputs(self) -> list[FormField]:
        """The fields that a person can fill in."""
        return [each for each in self.fields if each.visible and each.name]

    def submission(self, values: Mapping[str, str]) -> str:
        """The request, as an address, that a browser makes when these fields are filled in and Enter is pressed."""
        pairs = []
        default_button = next((each for each in self.fields if each.type == "submit"), None)
        for field in self.fields:
            if field.name and (field.type not in BUTTONS or field is default_button):
                given = field.visible and field.name in values
                pairs += [(field.name, value) for value in ([values[field.name]] if given else field.defaults)]
        data = urlencode(pairs, encoding=self.charset, errors="xmlcharrefreplace")
        if self.method == "GET":
            return f"{self.action.partition('?')[0]}?{data}"
        return post_url(self.action, data)

    def to_json(self) -> dict[str, Any]:
        fields = [vars(each) | {"options": [list(option) for option in each.options]} for each in self.fields]
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"fields": fields}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Form":
        fields = (
            each
            | {"options": tuple(Option(*option) for option in each["options"]), "defaults": tuple(each["defaults"])}
            for each in data["fields"]
        )
        return cls(**{**data, "fields": tuple(FormField(**each) for each in fields)})

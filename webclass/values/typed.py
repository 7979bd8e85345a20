"""Converts text that is known to be an attribute's value to the attribute's datatype."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from webclass.knowledge import Attribute, Datatype
from webclass.reading.addresses import absolute
from webclass.values.amounts import NUMBER, duration_in, money_of, number_in
from webclass.values.dates import dates_of
from webclass.values.dates.foreign import foreign_date
from webclass.values.findings import Findings, findings_in
from webclass.values.names import word_list
from webclass.values.places import country_code

ISO_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?!\d)")
_AMOUNT = r"(\d{1,7}(?:\.\d{1,9})?)"
ISO_DURATION = re.compile(rf"P(?:0Y)?(?:0M)?(?:{_AMOUNT}D)?(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?")
SIGNED = re.compile(rf"((?<![\w-])-)?({NUMBER})")
LONGEST_TEXT = 20_000


def typed(findings: Findings, attribute: Attribute, text: str) -> Any:
    """The value that the text gives the attribute, or None if it gives none."""
    text = text[:LONGEST_TEXT]
    read = _BY_VALUE_TYPE.get(attribute.value_type) or _BY_DATATYPE.get(attribute.datatype)
    return read(findings, attribute, text) if read and text else text or None


def typed_fields(findings: Findings, attribute: Attribute, given: Mapping[str, str]) -> dict[str, Any] | None:
    """A record or a related entity from the text of each field, by its name in lower case without _."""
    fields = dict(attribute.fields)
    if attribute.datatype is Datatype.ENTITY:
        fields |= {"name": Datatype.TEXT, "url": Datatype.URL}
    value = {
        name: typed(
            findings, replace(attribute, datatype=datatype, value_type=""), given.get(name.replace("_", ""), "")
        )
        for name, datatype in fields.items()
    }
    if attribute.datatype is Datatype.ENTITY:
        return {name: each for name, each in value.items() if each is not None} if value["name"] else None
    return value if value.get("amount", any(value.values()) or None) is not None else None


def _date(findings: Findings, attribute: Attribute, text: str) -> str | None:
    if iso := ISO_DATE.match(text):
        try:
            return date(*map(int, iso.groups())).isoformat()
        except ValueError:
            return None
    alone = findings_in(findings.ontology, text[:300], findings.document.language)
    if dated := next((each for each in dates_of(alone) if each.last.iso), None):
        return (dated.last if attribute.value_type == "PeriodEnd" else dated.first).iso
    return found[0] if (found := foreign_date(text[:300], findings.document.language)) else None


def _url(findings: Findings, attribute: Attribute, text: str) -> str | None:
    url = absolute(findings.document.url, text)
    return url if url and url.startswith("http") and " " not in text else None


def _flag(findings: Findings, attribute: Attribute, text: str) -> bool:
    return text.rpartition("/")[2].lower() not in word_list(findings.ontology, "Denials")


def _entity(findings: Findings, attribute: Attribute, text: str) -> dict[str, str]:
    return {"name": text}


def _number(findings: Findings, attribute: Attribute, text: str) -> float | None:
    found = SIGNED.search(text)
    number = number_in(found[2]) * (-1 if found[1] else 1) if found else None
    return number if attribute.datatype is not Datatype.INTEGER or isinstance(number, int) else None


def _minutes(findings: Findings, attribute: Attribute, text: str) -> Any:
    if iso := ISO_DURATION.fullmatch(text):
        days, hours, minutes, seconds = (float(part or 0) for part in iso.groups())
        total = round(1_440 * days + 60 * hours + minutes + seconds / 60)
        return (f"{total} min" if attribute.datatype is Datatype.TEXT else total) if total else None
    if attribute.datatype is Datatype.TEXT:
        return text
    if text.isdecimal():
        return _number(findings, attribute, text)
    return duration.minutes if (duration := duration_in(findings.ontology, text)) else None


def _record(findings: Findings, attribute: Attribute, text: str) -> dict[str, Any] | None:
    """A record from one text: a sum of money, or else just the record's first field."""
    if "amount" in attribute.fields and (money := next(money_of(findings.ontology, text), None)):
        return {field: money._asdict().get(field) for field in attribute.fields}
    field = "amount" if "amount" in attribute.fields else next(iter(attribute.fields), "")
    return typed_fields(findings, attribute, {field.replace("_", ""): text})


def _country(findings: Findings, attribute: Attribute, text: str) -> str | None:
    return country_code(findings.ontology, text) or (text if re.fullmatch("[A-Z]{2}", text) else None)


def _cancellation(findings: Findings, attribute: Attribute, text: str) -> bool | None:
    """True if schema.org's status of an event says that it is cancelled, else None."""
    return text.endswith("EventCancelled") or None


Converter = Callable[[Findings, Attribute, str], Any]

_BY_VALUE_TYPE: dict[str, Converter] = {"Duration": _minutes, "Country": _country, "Cancellation": _cancellation}
_BY_DATATYPE: dict[Datatype, Converter] = {
    Datatype.DATE: _date,
    Datatype.INTEGER: _number,
    Datatype.NUMBER: _number,
    Datatype.BOOLEAN: _flag,
    Datatype.URL: _url,
    Datatype.RECORD: _record,
    Datatype.ENTITY: _entity,
}

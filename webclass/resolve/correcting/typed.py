"""Parses the values that the user types. An error says what the attribute takes."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple
from zoneinfo import available_timezones

import orjson
from babel.dates import format_date
from babel.numbers import is_currency

from webclass.domains.events.schedule.wording import Schedule
from webclass.errors import UserError
from webclass.knowledge import Attribute, Datatype, Ontology
from webclass.reading.folding import fold, words
from webclass.resolve.clock import zone_named
from webclass.values.amounts import NUMBER, duration_in, money_of, number_in
from webclass.values.dates import dates_of
from webclass.values.dates.times import clock_of, clock_reader
from webclass.values.findings import findings_in
from webclass.values.grammar import alias_table, either
from webclass.values.names import word_list
from webclass.values.places.gazetteer import country_code, gazetteer_of

EARLIEST_YEAR = 1000
LONGEST_DATE = 200
FLAGS = {"yes": True, "true": True, "no": False, "false": False}
ISO_HOUR = re.compile(r"(?<=\d\d)T(\d\d:\d\d)(?::\d\d)?(Z|([+-]\d\d:\d\d))?")
EMAIL = re.compile(r"(?:mailto:)?([^@\s<>]+@(?:[\w-]+\.)+\w{2,})", re.IGNORECASE)
DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi: ?)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
ORCID = re.compile(r"(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])", re.IGNORECASE)


class ValueParser(NamedTuple):
    read: Callable[[Ontology, str], Any]  # gives None, or raises ValueError, if the text is no such value
    takes: str


def typed_values(ontology: Ontology, attribute: Attribute, given: Sequence[Any]) -> list[Any]:
    """As `typed_value`, for all the values of an attribute. Blank ones are left out."""
    given = [each for each in given if not isinstance(each, str) or each.strip()]
    if len(given) > 1 and not attribute.many:
        raise UserError(f"{attribute.name} takes one value, not {len(given)}; put quotes around one with spaces")
    values = [typed_value(ontology, attribute, each) for each in given]
    for value in values:
        check_whole(attribute, value)
    return values


def typed_value(ontology: Ontology, attribute: Attribute, given: Any) -> Any:
    """The value that a text means for the attribute. Raises UserError if it means none.

    A record or a related entity is a mapping of some fields, that as JSON, or "field=text; field=text". A related
    entity may be just its name, and a sum of money just the sum.
    """
    if fields_of(attribute):
        parts = given if isinstance(given, Mapping) else _parts(ontology, attribute, str(given).strip())
        if unknown := parts.keys() - {"id", *fields_of(attribute)}:
            raise UserError(f"{attribute.name} has no field {min(unknown)!r}; it has {', '.join(fields_of(attribute))}")
        return {name: typed_field(ontology, attribute, name, each) for name, each in parts.items() if name != "id"}
    if not isinstance(given, str):
        raise UserError(f"{attribute.name} takes its values as text")
    reader = _one_of(choices_of(attribute)) or _BY_FIELD.get(attribute.node.one("wc:detail"))
    reader = reader or _BY_VALUE_TYPE.get((attribute.value_type, attribute.datatype))
    value = _read(ontology, reader or _BY_DATATYPE[attribute.datatype], attribute.name, given)
    low, high = attribute.node.one("wc:minimum", -math.inf), attribute.node.one("wc:maximum", math.inf)
    if isinstance(value, int | float) and not low <= value <= high:
        bound = f"at least {low:g} (its wc:minimum)" if value < low else f"at most {high:g} (its wc:maximum)"
        raise UserError(f"{attribute.name} takes {bound}, not {given.strip()!r}")
    return value


def typed_field(ontology: Ontology, attribute: Attribute, field: str, given: Any) -> Any:
    """One field of a record. None if it is blank."""
    if given is None or not str(given).strip():
        return None
    is_known = bool(attribute.node.all("wc:steps")) or attribute.value_type == "Money"
    reader = _one_of(choices_of(attribute, field)) or (_BY_FIELD.get(field) if is_known else None)
    reader = reader or _BY_DATATYPE[fields_of(attribute)[field]]
    return _read(ontology, reader, f"the {field} of {attribute.name}", str(given))


def typed_step(ontology: Ontology, attribute: Attribute, text: str) -> dict[str, str]:
    """The `date` in a text such as "1 March 2027, 23:59 AoE", and its `time` and `timezone` if it states them."""
    found = _dated(ontology, text)
    if not found:
        return {"date": typed_value(ontology, attribute, text)}
    day, rest = found
    clock = {name: each for name, each in clock_of(ontology, rest)._asdict().items() if each}
    unread = re.sub(r"\bat\b", "", clock_reader(ontology).without(rest))
    if re.search(r"\w", unread) or (":" in rest and "time" not in clock):
        raise UserError(f"{attribute.name} takes a date, then perhaps an hour and a zone, not {text.strip()!r}")
    return {"date": day, **clock}


def check_whole(attribute: Attribute, value: Any) -> None:
    """Raises UserError if a record lacks a field without which it means nothing."""
    if not isinstance(value, dict):
        return
    needed = ["name"] if attribute.related else ["kind", "date"] if attribute.node.all("wc:steps") else []
    needed += ["amount"] if attribute.value_type == "Money" and "amount" in attribute.fields else []
    if missing := [name for name in needed if value.get(name) is None]:
        raise UserError(f"each of {attribute.name} needs its {' and its '.join(missing)}")
    if all(each is None for each in value.values()):
        raise UserError(f"each of {attribute.name} needs one of {', '.join(attribute.fields)}")


def fields_of(attribute: Attribute) -> dict[str, Datatype]:
    """The fields that a user can type for a record or a related entity, with their types. Empty for other values."""
    if attribute.related:
        return {"name": Datatype.TEXT, **attribute.fields, "url": Datatype.URL}
    return dict(attribute.fields) if attribute.datatype is Datatype.RECORD else {}


def choices_of(attribute: Attribute, field: str | None = None) -> dict[str, str]:
    """The allowed codes of an attribute or a field, each with its label. Empty if any value is allowed."""
    if field:
        schedule = attribute.node.read(Schedule)
        terms = {"kind": schedule.steps, "track": schedule.tracks}.get(field, ())
        return {each.name: each.name.replace("_", " ") for each in terms if not each.ignored}
    posts = [attribute.node.named.get(each, each) for each in attribute.node.all("wc:posts")]
    return {each.one("wc:post"): each.one("rdfs:label") or each.one("wc:post").replace("_", " ") for each in posts}


def _read(ontology: Ontology, reader: ValueParser, name: str, text: str) -> Any:
    try:
        if (value := reader.read(ontology, text.strip())) is not None:
            return value
    except (ValueError, OverflowError):
        pass
    raise UserError(f"{name} takes {reader.takes}, not {text.strip()!r}")


def _parts(ontology: Ontology, attribute: Attribute, text: str) -> Mapping[str, Any]:
    if re.match(r"\w+ ?=", text):
        pairs = (each.partition("=") for each in re.split(r"[;,] *(?=\w+ ?=)", text))
        return {name.strip().lower(): value for name, _, value in pairs}
    if text.startswith("{"):
        try:
            return dict(orjson.loads(text))
        except orjson.JSONDecodeError:
            pass
    elif attribute.related:
        return {"name": text}
    elif "amount" in attribute.fields and (money := next(money_of(ontology, text), None)):
        stated = money._asdict() | {"label": (text[: money.start] + text[money.end :]).strip(" :,")}
        return {name: stated.get(name) for name in attribute.fields}
    example = "; ".join(f"{name}=…" for name in fields_of(attribute))
    raise UserError(f'{attribute.name} takes "{example}" or a JSON object with those fields, not {text!r}')


def _one_of(choices: Mapping[str, str]) -> ValueParser | None:
    def plain(text: str) -> str:
        return "".join(words(text.replace("_", " ")).split())

    codes = {plain(spelling): code for code, label in choices.items() for spelling in (code, label)}
    takes = f"one of {', '.join(choices.values())}"
    return ValueParser(lambda _, text: codes.get(plain(text)), takes) if choices else None


def _dated(ontology: Ontology, text: str) -> tuple[str, str] | None:
    """The one whole date that a text states, and the rest of the text less that date's weekday."""
    spaced = ISO_HOUR.sub(lambda found: f" {found[1]} {'UTC' * bool(found[2])}{found[3] or ''}", text[:LONGEST_DATE])
    findings = findings_in(ontology, spaced)
    document, dates = findings.document, dates_of(findings)
    if len(dates) != 1 or dates[0].is_range or not (day := dates[0].first.iso) or len(text) > LONGEST_DATE:
        return None
    languages, known = word_list(ontology, "Languages"), date.fromisoformat(day)
    weekdays = {format_date(known, form, each).rstrip(".") for each in languages for form in ("EEEE", "EEE")}
    rest = f"{document.text[: dates[0].start]} {document.text[dates[0].end :]}"
    return day, re.sub(rf"\b{either(weekdays)}\b", "", rest, flags=re.IGNORECASE)


def _date(ontology: Ontology, text: str) -> str | None:
    if found := _dated(ontology, text):
        return None if re.search(r"\w", found[1]) else found[0]
    day = date.fromisoformat(text)  # pages are not read for far years
    return day.isoformat() if day.year >= EARLIEST_YEAR else None


def _time(ontology: Ontology, text: str) -> str | None:
    reader, folded = clock_reader(ontology), fold(text).rstrip(".")
    found = reader.time.match(folded)
    return reader.time_of(folded) if found and folded[found.end() :].strip() in ("", "h", "uhr") else None


def _zone(ontology: Ontology, text: str) -> str | None:
    """The code that a page would give for the same zone."""
    text = f"UTC{text}" if text[:1] in "+-" else text
    place = next((each for each in available_timezones() if each.lower() == text.lower().replace(" ", "_")), None)
    for spelling in (place or text, text.upper()):
        for start, end, code in clock_reader(ontology).zones.zones_in(spelling, fold(spelling)):
            if start == 0 and fold(spelling)[end:].strip() in ("", "time"):
                return None if re.fullmatch(r"UTC(\+1[5-9]|-1[3-9]).*", code) else code
    return place if place and zone_named(place, ontology) else None


def _round(ontology: Ontology, text: str) -> str | None:
    name = fold(text).removeprefix("round ").removesuffix(" round")
    return alias_table(ontology, "RoundNames").get(name) or (name if name.isalnum() else None)


def _country(ontology: Ontology, text: str) -> str | None:
    is_code = text.upper() in gazetteer_of(ontology).spellings
    return text.upper() if is_code else country_code(ontology, text)


def _currency(ontology: Ontology, text: str) -> str | None:
    return alias_table(ontology, "Currencies").get(text) or (text.upper() if is_currency(text.upper()) else None)


def _number(ontology: Ontology, text: str) -> float | None:
    """The number in a text, with a decimal point or as pages write it ("1,250" or "12,5"), or None."""
    try:
        number = int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        number = number_in(text) if re.fullmatch(NUMBER, text) else math.nan
    return number if abs(number) < 2**63 else None


def _integer(ontology: Ontology, text: str) -> int | None:
    number = number_in(text) if re.fullmatch(NUMBER, text) and not text.isdecimal() else int(text)
    return number if isinstance(number, int) and abs(number) < 2**63 else None


def _year(ontology: Ontology, text: str) -> int | None:
    return int(text) if EARLIEST_YEAR <= int(text) <= date.max.year else None


def _minutes(ontology: Ontology, text: str) -> int | None:
    duration = duration_in(ontology, f"{text} min" if text.isdecimal() else text)
    return duration.minutes if duration and duration.start == 0 and duration.end >= len(text) else None


def _url(ontology: Ontology, text: str) -> str | None:
    return text if re.fullmatch(r"https?://[^\s/?#]+\S*", text, re.IGNORECASE) else None


def _matching(pattern: re.Pattern[str], case: Callable[[str], str], takes: str) -> ValueParser:
    return ValueParser(lambda _, text: (found := pattern.fullmatch(text)) and case(found[1]), takes)


_BY_DATATYPE = {
    Datatype.TEXT: ValueParser(lambda _, text: text.encode().decode().replace("\0", "\ufffd"), "text"),
    Datatype.DATE: ValueParser(_date, "a date with its year, as YYYY-MM-DD or 1 March 2027"),
    Datatype.INTEGER: ValueParser(_integer, "a whole number"),
    Datatype.NUMBER: ValueParser(_number, "a number"),
    Datatype.BOOLEAN: ValueParser(lambda _, text: FLAGS.get(text.lower()), "yes or no"),
    Datatype.URL: ValueParser(_url, "an address that starts with http:// or https://"),
}
_BY_VALUE_TYPE = {
    ("Country", Datatype.TEXT): ValueParser(_country, "a country's name or its two-letter code"),
    ("Email", Datatype.TEXT): _matching(EMAIL, str.lower, "an email address"),
    ("OwnerEmail", Datatype.TEXT): _matching(EMAIL, str.lower, "an email address"),
    ("Doi", Datatype.TEXT): _matching(DOI, str.lower, "a DOI such as 10.1000/182"),
    ("Orcid", Datatype.TEXT): _matching(ORCID, str.upper, "an ORCID iD such as 0000-0002-1825-0097"),
    ("PublicationYear", Datatype.INTEGER): ValueParser(_year, "a year of four digits"),
    ("Duration", Datatype.INTEGER): ValueParser(_minutes, "minutes, or a length of time such as 1 h 20 min"),
    ("Duration", Datatype.NUMBER): ValueParser(_minutes, "minutes, or a length of time such as 1 h 20 min"),
}
_BY_FIELD = {  # of a step or a sum of money
    "time": ValueParser(_time, "an hour such as 23:59 or 5 pm"),
    "timezone": ValueParser(_zone, "a zone such as AoE, CET, UTC+2 or Europe/Lisbon"),
    "round": ValueParser(_round, "a round's number or a one-word name"),
    "currency": ValueParser(_currency, "a currency's code or sign"),
}

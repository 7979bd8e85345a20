"""Labelled calls, altered so that a wrong deadline tempts. Real sites show too few such cases to learn abstention."""

import random
import re
from dataclasses import replace
from datetime import date, timedelta

from webclass.domains.events.schedule.labels import labelled_dates
from webclass.reading import read
from webclass.resolve.settling.settle import settle
from webclass.values.findings import Findings

DAY = re.compile(r"(\d{4}|-)-\d\d-\d\d")
WEIGHT = 0.2  # of each beside the call that it is made of
STALE_BY = (7, 10, 14, 21)  # days


def altered(calls, page_of, ontology):
    """`page_of` finds the candidates in a Document. A call whose deadline has rounds or rivals is left as it is."""
    plain = [each for each in calls if _has_one_deadline(each)]
    workshops = [each for each in plain if "Workshop" in each.label["class"] and _giving(each)[0].is_main]
    for call in plain:
        chance, deadline, giving = random.Random(call.label["url"]), call.values["deadline"], _giving(call)
        # With no word of papers left, the abstracts' date is a fair deadline.
        abstracts = call.values.get("abstract_deadline")
        unknown = {"any": [None, *(abstracts["any"] if isinstance(abstracts, dict) else [abstracts])]}
        without_line = _blanked(call, page_of, ontology, dates=" ", labels=" ")
        yield _variant(call, "without its line", without_line, unknown)
        yield _variant(call, "without its date", _blanked(call, page_of, ontology, dates=" "), None)
        yield _variant(call, "under unknown words", _blanked(call, page_of, ontology, labels="x"), deadline)
        if not giving[0].is_main:
            yield _variant(call, "without its page", [each for each in call.pages if each not in giving], unknown)
        if len(giving) == 2 and (stale := _stale(call, chance.choice(giving), chance.choice(STALE_BY))):
            yield _variant(call, "beside a stale page", stale, deadline)
        guest = _as_sub_page(chance.choice([each for each in workshops if each.site != call.site]), call)
        if "Workshop" not in call.label["class"]:
            yield _variant(call, "beside a workshop", [*call.pages, guest], deadline)
            yield _variant(call, "only a workshop's", [*without_line, guest], unknown)


def _variant(call, alteration, pages, deadline):
    label = call.label | {"values": {"deadline": deadline}}
    return replace(call, label=label, pages=pages, alteration=alteration, weight=WEIGHT, verdicts={})


def _is_deadline(call, value):
    return bool(value) and value[-5:] == call.values["deadline"][-5:]


def _giving(call):
    return [page for page in call.pages if any(_is_deadline(call, each.value) for each in page.candidates["deadline"])]


def _has_one_deadline(call):
    if not all(isinstance(call.values.get(name), str) for name in ("deadline", "start_date")) or not _giving(call):
        return False
    rivals = settle(call.page_class, call.sources(many=False)).rivals["deadline"]
    has_rounds = any(claim.details.get("round") for each in rivals for claim in each.claims)
    return not has_rounds and not any(each.is_replaced for each in rivals)


def _blanked(call, page_of, ontology, dates=None, labels=None):
    """Its pages, with a filler for each letter and digit of the deadline's dates, or of their labels."""
    pages, giving = [], _giving(call)
    for page in call.pages:
        if page in giving:
            document = read(page.raw)
            text = list(document.text)
            for each in labelled_dates(Findings(document, ontology)):
                if _is_deadline(call, each.date.last.value):
                    for filler, spans in ((dates, [(each.start, each.end)]), (labels, each.label)):
                        for at in (at for span in spans for at in range(*span) if filler and text[at].isalnum()):
                            text[at] = filler
            document = replace(document, text="".join(text))
            document.blocks = [replace(each, text=document.text[each.start : each.end]) for each in document.blocks]
            page = page_of(page.raw, document, page.is_main)
        pages.append(page)
    return pages


def _stale(call, page, days):
    """With one page as it was before a silent extension. None if that page speaks of the extension."""
    candidates = page.candidates["deadline"]
    if any(each.details.get("extended") for each in candidates):
        return None
    earlier = [
        replace(each, value=_moved(each.value, -days)) if _is_deadline(call, each.value) else each
        for each in candidates
    ]
    stale = replace(page, candidates=page.candidates | {"deadline": earlier})
    return [stale if each is page else each for each in call.pages]


def _as_sub_page(workshop, host):
    """A workshop's main page in the host's folder, with its dates moved to the host's."""
    own, theirs = (date.fromisoformat(each.values["start_date"]) for each in (workshop, host))
    page, days = workshop.pages[0], (theirs - own).days
    candidates = {
        name: [
            replace(each, value=_moved(each.value, days), details=each.details | {"edition": None})
            for each in some
            if isinstance(each.value, str)
        ]
        for name, some in page.candidates.items()
    }
    raw = replace(page.raw, url=f"{host.label['url']}/{workshop.site.partition('.')[0]}/")
    return replace(page, raw=raw, is_main=False, candidates=candidates)


def _moved(value, days):
    if not DAY.fullmatch(value):
        return value
    moved = (date.fromisoformat(value.replace("--", "2000-")) + timedelta(days)).isoformat()
    return f"-{moved[4:]}" if value.startswith("--") else moved

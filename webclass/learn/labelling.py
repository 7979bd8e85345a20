"""Checks, stores and removes the user's labels, and lists the pages that most need one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from webclass.classify.teaching import LABELLED_KINDS, Label
from webclass.classify.verdict import Kind
from webclass.errors import UserError
from webclass.fetch.addresses import typed_url
from webclass.knowledge import Attribute, Datatype, Ontology, PageClass
from webclass.learn.sites import learn_sites
from webclass.resolve.correcting.typed import typed_value
from webclass.store import Database
from webclass.store.curation.teaching import JudgedPage, all_labels, judged_pages, label_of, remove_label, save_labels
from webclass.store.entities.ontology_changes import require_whole_ontology
from webclass.store.pages.pages import final_url
from webclass.store.pages.reanalysis import reanalyse
from webclass.urls import address, host_of
from webclass.values.amounts import FIRST_NUMBER
from webclass.values.dates import dates_of
from webclass.values.findings import findings_in
from webclass.values.typed import typed

NO_CLASS = ("junk", "none", "other")
Values = Mapping[str, Sequence[str]]


def make_label(ontology: Ontology, url: str, name: str, kind: str = "", values: Values | None = None) -> Label:
    """A label from what the user typed. Raises UserError for a bad address, class, kind or value.

    `name` is a class, a subclass or "junk". The kind is content unless it is given.
    """
    page_url, name, kind = _page_url(url), name.strip(), kind.strip().lower()
    if kind and kind not in LABELLED_KINDS:
        raise UserError(f"{kind!r} is no kind to label; the kinds are {', '.join(LABELLED_KINDS)}")
    page_class, subclass = class_named(ontology, name) if name else (None, None)
    if kind == Kind.JUNK or (page_class is None and not kind):
        if page_class or values:
            raise UserError("a junk page has no class and no values")
        return Label(page_url, Kind.JUNK)
    if page_class is None:
        raise UserError(f"a page of the kind {kind} needs a class")
    checked = {key: _checked(ontology, page_class, key, given) for key, given in (values or {}).items()}
    return Label(page_url, Kind(kind or Kind.CONTENT), page_class.name, subclass, checked)


def class_named(ontology: Ontology, name: str) -> tuple[PageClass | None, str | None]:
    """The class and subclass that a name means. Both are None for junk, and an unknown name raises UserError."""
    wanted = name.lower()
    if wanted in ontology.classes:
        return ontology.classes[wanted], None
    found = [
        (page_class, each)
        for page_class in ontology.classes.values()
        for each in page_class.subclasses
        if wanted in (each.lower(), f"{page_class.name}/{each.lower()}")
    ]
    if len(found) > 1:
        raise UserError(f"{name!r} could be {' or '.join(f'{owner.name}/{each}' for owner, each in found)}: say which")
    if not found and wanted not in NO_CLASS:
        raise UserError(f"there is no class {name!r}; give junk, a subclass, or one of {', '.join(ontology.classes)}")
    return found[0] if found else (None, None)


def label_page(database: Database, url: str, name: str, kind: str = "", values: Values | None = None) -> Label:
    """Stores the label of one page. Values that were labelled earlier stay, if the class is the same."""
    return keep_labels(database, [make_label(database.ontology, url, name, kind, values)])[0]


def keep_labels(database: Database, given: Sequence[Label]) -> list[Label]:
    """Stores labels under their pages' final addresses, analyses those pages again, and returns what was stored."""
    require_whole_ontology(database)
    with database.write() as connection:
        kept: dict[str, Label] = {}
        for label in given:
            label = replace(label, url=final_url(connection, label.url))
            old = kept.get(address(label.url)) or label_of(connection, label.url)
            if old and old.page_class == label.page_class:
                label = replace(label, subclass=label.subclass or old.subclass, values={**old.values, **label.values})
            kept[address(label.url)] = label
        save_labels(connection, kept.values())
    reanalyse(database, [label.url for label in kept.values()])
    learn_sites(database)
    return list(kept.values())


def unlabel_page(database: Database, url: str) -> str:
    """Removes a page's label and returns the page's final address. Raises UserError if it has none."""
    require_whole_ontology(database)
    with database.write() as connection:
        page_url = final_url(connection, _page_url(url))
        if not (remove_label(connection, page_url) | remove_label(connection, _page_url(url))):
            raise UserError(f"{url} has no label")
    reanalyse(database, [page_url])
    learn_sites(database)
    return page_url


def uncertain_pages(database: Database, limit: int) -> list[JudgedPage]:
    """The unlabelled pages with the lowest confidence, spread over several sites."""
    with database.read() as connection:
        labelled = {address(label.url) for label in all_labels(connection)}
        pages = judged_pages(connection, 10 * limit + len(labelled))
    seen: Counter[str] = Counter()

    def urgency(page: JudgedPage) -> float:
        seen[host_of(page.url)] += 1
        return page.confidence + 0.05 * seen[host_of(page.url)]

    return sorted((page for page in pages if address(page.url) not in labelled), key=urgency)[:limit]


def _page_url(url: str) -> str:
    if not (page_url := typed_url(url)):
        raise UserError(f"{url!r} is not a web address")
    return page_url


def _checked(ontology: Ontology, page_class: PageClass, name: str, values: Sequence[str]) -> list[str]:
    if name not in page_class.attributes:
        raise UserError(f"{page_class.name} has no attribute {name!r}; it has {', '.join(page_class.attributes)}")
    attribute, given = page_class.attributes[name], [value.strip() for value in values if value.strip()]
    if len(given) > 1 and not attribute.many:
        raise UserError(f"{name} takes one value, not {len(given)}")
    return [_typed(ontology, attribute, value) for value in given]


def _typed(ontology: Ontology, attribute: Attribute, text: str) -> str:
    """The standard spelling of a date, a number, a country or a sum. Other values are returned as they are."""
    is_spelled = attribute.datatype in (Datatype.DATE, Datatype.INTEGER, Datatype.NUMBER)
    if not is_spelled and attribute.value_type not in ("Money", "Country"):
        return text
    try:
        value = typed_value(ontology, attribute, text)
    except UserError:
        # A copied value may have a weekday, an hour or a unit beside it.
        alone = findings_in(ontology, text)
        is_one = len(alone.once(dates_of) if attribute.datatype is Datatype.DATE else FIRST_NUMBER.findall(text)) <= 1
        if (value := typed(alone, attribute, text) if is_one else None) is None:
            if is_spelled:
                raise
            return text
    if isinstance(value, dict):
        amounts = (str(value[each]).removesuffix(".0") for each in ("amount", "maximum") if value.get(each) is not None)
        return f"{'-'.join(amounts)} {value.get('currency') or ''}".strip()
    return str(value).removesuffix(".0")

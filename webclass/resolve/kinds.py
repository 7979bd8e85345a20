"""Gives each page its final kind and class, once its site and its entity are known."""

from collections.abc import Collection

from webclass.classify.verdict import Kind
from webclass.resolve.entities import Entity
from webclass.resolve.storage import RecordStorage
from webclass.resolve.subjects import Subject, site_subject_id
from webclass.sites.profiles import Profile, key
from webclass.urls import site_of

SURE_CLASS = 0.7


def final_kinds(storage: RecordStorage, pages: Collection[Profile]) -> dict[int, tuple[str, str | None]]:
    """The kind and the class of each page, by id."""
    homes = storage.get(Profile, {page.home for page in pages})
    originals = storage.find(Profile, {key("like", page.likeness) for page in pages if page.likeness}, 1)
    seconds = _second_main_pages(storage, pages)
    kinds: dict[int, tuple[str, str | None]] = {}
    for page in pages:
        page_class = homes[page.home].settled_class if page.home in homes else None
        original = originals.get(key("like", page.likeness), [page])[0]
        belongs = page_class and page.home != page.id
        if page.gone:
            kinds[page.id] = page.gone, None
        elif original.id != page.id and (not belongs or original.home == page.home):
            kinds[page.id] = Kind.DUPLICATE.value, None
        elif page_class:
            kinds[page.id] = Kind.AUXILIARY.value if belongs or page.id in seconds else Kind.CONTENT.value, page_class
        elif page.kind == Kind.AUXILIARY and page.classes.get(page.page_class or "", 0) >= SURE_CLASS:
            kinds[page.id] = page.kind, page.page_class  # its main page is yet to be found
        else:
            kinds[page.id] = Kind.JUNK.value if page.kind in (Kind.CONTENT, Kind.AUXILIARY) else page.kind, None
    return kinds


def _second_main_pages(storage: RecordStorage, pages: Collection[Profile]) -> set[int]:
    """The ids of the main pages whose entity has a better main page on the same site."""
    leading = {site_subject_id(page.id, page.edition): page for page in pages if page.settled_class}
    subjects = storage.get(Subject, leading)
    entities = storage.get(Entity, {subject.entity for subject in subjects.values()})
    main = {number: entities[each.entity].url for number, each in subjects.items() if each.entity in entities}
    return {
        leading[number].id
        for number, url in main.items()
        if url and url != leading[number].url and site_of(url) == site_of(leading[number].url)
    }

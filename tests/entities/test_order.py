"""Tables are a function of the pages as they stand, however they came."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.said import URLS, any_page, exported, store, tell
from webclass.resolve import grouping
from webclass.resolve.memory import Resolution, resolve_all
from webclass.resolve.updates import PageEvent, PageUpdate
from webclass.store import open_database
from webclass.store.entities import digests
from webclass.store.pages.placements import placed


def state(resolution):
    return {number: row.data for number, row in resolution.rows.items()}, resolution.pages()


@pytest.mark.parametrize("crowd", [3, grouping.MOST_KEY_HOLDERS])
@settings(max_examples=40)
@given(seed=st.integers())
def test_any_order_with_withdrawals_equals_resolution_from_scratch(web, crowd, seed):
    chance, standing, resolution = random.Random(seed), {}, Resolution(web.ontology)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "MOST_KEY_HOLDERS", crowd)
        for _ in range(8):
            news = []
            for url in chance.sample(URLS, chance.randint(1, 5)):
                page = any_page(web, url, chance)
                # What a page once said of an entity is kept on purpose, so only withdrawal starts it afresh.
                news.append(PageUpdate(page.profile.id, PageEvent.WITHDRAWN))
                standing.pop(url, None)
                if chance.random() < 0.8:
                    news.append(PageUpdate(page.profile.id, PageEvent.READ, page))
                    standing[url] = page
            resolution.update(news)
        assert state(resolution) == state(resolve_all(standing.values(), web.ontology))


def test_the_database_agrees_with_itself_in_any_order(web, database, tmp_path):
    for seed in range(3):
        chance = random.Random(seed)
        pages = [any_page(web, url, chance) for url in URLS]
        tell(database, digests.withdraw, *URLS)
        assert [exported(database, name) for name in web.ontology.classes] == [[]] * len(web.ontology.classes)
        for page in chance.sample(pages * 2, len(pages) * 2):
            store(database, page)
        with open_database(tmp_path / f"{seed}.db", web.ontology) as at_once:
            store(at_once, *pages)
            for name in web.ontology.classes:
                assert exported(database, name) == exported(at_once, name)
            with database.read() as one, at_once.read() as other:
                assert placed(one, URLS) == placed(other, URLS)

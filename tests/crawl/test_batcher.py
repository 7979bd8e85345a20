import asyncio

from webclass.crawling.worker.batcher import BATCH_BYTES, Batcher


def test_a_batch_goes_stage_by_stage_and_ends_before_the_next_starts():
    ran = []

    async def page(batcher, name, size):
        await batcher.join(size)
        for stage in (1, 2):
            await asyncio.sleep(0)
            ran.append(f"{name}{stage}")

    async def crawl():
        batcher = Batcher(lambda: asyncio.sleep(0), steps=2)
        sizes = {"a": 1, "b": 1, "large": 2 * BATCH_BYTES, "c": 1}
        await asyncio.gather(*(page(batcher, name, size) for name, size in sizes.items()))

    asyncio.run(crawl())
    assert ran == ["a1", "b1", "a2", "b2", "large1", "large2", "c1", "c2"]

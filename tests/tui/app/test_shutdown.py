import asyncio

from tests.tui.driver import running


async def test_the_key_queue_stops_once_the_diary_is_closed(diary):
    """Otherwise it would go on preparing pages, which read the closed database."""
    async with running(diary) as app:
        queue = app.app.queue
    ran = []

    async def step():
        ran.append(True)

    queue.add(step)
    await asyncio.wait_for(queue.run(), 5)
    assert ran == []

"""Waiting for work that may hang on the network."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


async def in_the_background(work: Callable[[Callable[[], bool]], None]) -> None:
    """`work` can ask whether it is still wanted. Unlike with `asyncio.to_thread`, quitting does not wait for it."""
    done: Future[None] = Future()
    done.set_running_or_notify_cancel()
    abandoned = threading.Event()

    def run() -> None:
        try:
            work(lambda: not abandoned.is_set())
        except BaseException as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    try:
        await asyncio.wrap_future(done)
    finally:
        abandoned.set()

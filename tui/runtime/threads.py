"""Waiting for work that may hang on the network."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


async def in_the_background(work: Callable[[Callable[[], bool]], None]) -> None:
    """Run `work` in a thread that quitting does not wait for, unlike `asyncio.to_thread`.

    `work` is given a function that returns False once nobody is waiting for it.
    """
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

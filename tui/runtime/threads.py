"""Waiting for work that may hang on the network."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


async def in_the_background[Result](work: Callable[[Callable[[], bool]], Result]) -> Result:
    """Run `work` in a thread that quitting does not wait for, unlike `asyncio.to_thread`.

    `work` is given a function that returns False once nobody is waiting for it.
    """
    done: Future[Result] = Future()
    done.set_running_or_notify_cancel()
    abandoned = threading.Event()

    def run() -> None:
        try:
            result = work(lambda: not abandoned.is_set())
        except BaseException as error:
            done.set_exception(error)
        else:
            done.set_result(result)

    threading.Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wrap_future(done)
    finally:
        abandoned.set()

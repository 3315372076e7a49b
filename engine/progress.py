"""How long jobs say where they are."""

import time
from collections.abc import Callable

# Called with what is being done and the share of the whole job that is finished, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(step: str, done: float) -> None:
    """The progress of a job that nobody is watching."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of a job, which fills the stretch from `start` to `end`."""
    return lambda step, done: progress(step, start + (end - start) * done)


class Clock:
    """Words for how far a job is and how long it may still take."""

    def __init__(self) -> None:
        self._started = time.monotonic()

    def describe(self, step: str, done: float) -> str:
        spent = time.monotonic() - self._started
        if spent < 1 or not 0.02 < done < 1:
            return f"{done:.0%} {step}"
        left = spent * (1 - done) / done
        return f"{done:.0%} {step}, about {f'{left / 60:.0f} min' if left > 90 else f'{left + 0.5:.0f} s'} left"

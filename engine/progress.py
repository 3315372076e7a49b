"""How long jobs say where they are."""

from collections.abc import Callable

# Called with what is being done and the share of the whole job that is finished, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(step: str, done: float) -> None:
    """The progress of a job that nobody is watching."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of a job, which fills the stretch from `start` to `end`."""
    return lambda step, done: progress(step, start + (end - start) * done)

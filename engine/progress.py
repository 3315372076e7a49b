"""Progress reporting for long jobs."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

# Called with what is being done and the share of the whole job that is finished, from 0 to 1.
type Progress = Callable[[str, float], None]


def silent(step: str, done: float) -> None:
    """A progress callback that does nothing."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """A callback for one part of a job, which maps its 0 to 1 onto `start` to `end` of the whole job."""
    return lambda step, done: progress(step, start + (end - start) * done)


@dataclass(frozen=True)
class ProgressUpdate:
    """How far a job has got. `str` formats it for display."""

    step: str
    done: float  # from 0 to 1
    seconds_left: float | None = None  # None while it is too early to tell

    def __str__(self) -> str:
        words = f"{self.done:.0%} {self.step}"
        return words if self.seconds_left is None else f"{words}, about {duration(self.seconds_left)} left"


def duration(seconds: float) -> str:
    """A rough length of time, such as "17 min"."""
    if seconds > 90 * 60:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds > 90 else f"{math.ceil(seconds)} s"


def timed(report: Callable[[ProgressUpdate], None]) -> Progress:
    """A callback that estimates the time left, and calls `report` only when the displayed text would change."""
    started, shown = time.monotonic(), ""

    def progress(step: str, done: float) -> None:
        nonlocal shown
        spent = time.monotonic() - started
        can_tell = spent >= 1 and 0.02 < done < 1
        now = ProgressUpdate(step, float(done), float(spent * (1 - done) / done) if can_tell else None)
        if str(now) != shown:
            shown = str(now)
            report(now)

    return progress

"""How much of a film has been played, from the stretches that report_played.lua records."""

import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

# The last tenth of a film may be only credits.
_ENDING = 0.9
# Somebody who reaches the ending may have skipped a little on the way.
_ENOUGH = 0.8


class Stretch(NamedTuple):
    """Seconds of one file that were played without a seek."""

    path: str
    length: float  # of the whole file
    start: float
    stop: float
    time: float  # when it ended, as a timestamp


class Position(NamedTuple):
    part: int = 0
    seconds: float = 0


def read_stretches(lines: bytes) -> list[Stretch]:
    """A line that was cut short, as by a power cut, is passed over."""
    stretches = []
    for line in lines.splitlines():
        with suppress(ValueError, TypeError):
            stretches.append(Stretch(**json.loads(os.fsdecode(line))))
    return stretches


class Progress:
    """One viewing of a film whose files are `parts`. It may take several sittings."""

    def __init__(self, parts: Sequence[str]) -> None:
        self._parts = [os.path.normpath(part) for part in parts]
        self._lengths = [0.0] * len(parts)
        # For each part, the spans that were played, in order and with no overlaps.
        self._spans: list[list[tuple[float, float]]] = [[] for _ in parts]
        self._stopped_at = Position()
        # Timestamps of the latest stretch, and of the one that finished the film.
        self.last_played: float | None = None
        self.finished_at: float | None = None

    @property
    def length(self) -> float:
        """In seconds. A part's length is known once it has been opened."""
        return sum(self._lengths)

    @property
    def played(self) -> float:
        """In seconds of film. A scene that was played twice counts once."""
        return sum(stop - start for spans in self._spans for start, stop in spans)

    @property
    def share(self) -> float:
        """How much of the film was played, from 0 to 1. A part that has not been opened counts as an average one."""
        opened = sum(map(bool, self._lengths))
        return min(self.played / self.length * opened / len(self._lengths), 1) if opened else 0

    def seconds_to(self, position: Position) -> float:
        return sum(self._lengths[: position.part]) + position.seconds

    def add(self, stretch: Stretch) -> None:
        # The person may have opened other files in the same window.
        if (path := os.path.normpath(stretch.path)) not in self._parts:
            return
        part = self._parts.index(path)
        # A disc has extras as well as the film, all under one path.
        self._lengths[part], self.last_played = max(self._lengths[part], stretch.length), stretch.time
        self._spans[part] = _joined([*self._spans[part], (max(stretch.start, 0), stretch.stop)])
        self._stopped_at = Position(part, stretch.stop)
        needed = _ENOUGH if self._is_at_ending else _ENDING
        if self.finished_at is None and all(self._lengths) and self.played >= needed * self.length:
            self.finished_at = stretch.time

    @property
    def resume_at(self) -> Position:
        """Where the person stopped. If they skipped to the ending, it is the start of the most that they left out."""
        if not self._is_at_ending:
            return self._stopped_at
        gaps = []
        for part, spans in enumerate(self._spans):
            starts = [0, *(stop for _, stop in spans)]
            stops = [*(start for start, _ in spans), self._lengths[part] or math.inf]
            gaps += [(stop - start, Position(part, start)) for start, stop in zip(starts, stops, strict=True)]
        return max(gaps, key=lambda gap: gap[0])[1]

    @property
    def _is_at_ending(self) -> bool:
        return bool(self._lengths[-1]) and self.seconds_to(self._stopped_at) >= _ENDING * self.length


def _joined(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    joined: list[tuple[float, float]] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined


def clock(seconds: float) -> str:
    """Such as 1:02:30."""
    return str(timedelta(seconds=int(seconds)))

"""The films that wait for one service: how many to ask about at once, and how long the rest will take."""

from collections import deque
from collections.abc import Collection
from typing import NamedTuple

from engine.build.wikimedia.rate_limit import SLOW_REPLY
from engine.build.wikimedia.services import WikimediaService

_BATCHES_MEASURED = 30
# A batch grows only after a reply with this much time to spare, so that the next reply is not slow.
_QUICK_REPLY = 0.8 * SLOW_REPLY
# Once small batches have proved slow too, this many full ones go before small ones are tried again.
_FULL_BATCHES_BETWEEN_TRIALS = 60


class _Batch(NamedTuple):
    films: int
    seconds: float  # including any wait for a turn


class FilmQueue:
    """`films` has the highest priority first. A film stays there until its reply has been stored."""

    def __init__(self, service: WikimediaService, largest_batch: int) -> None:
        self.service = service
        self.films: list[int] = []
        self.failures = 0  # in a row
        self.has_given_up = False
        self.pause_left = 0.0
        self._largest = self._size = largest_batch
        self._full_batches_left = 0
        self._recent: deque[_Batch] = deque(maxlen=_BATCHES_MEASURED)

    @property
    def has_work(self) -> bool:
        return bool(self.films) and not self.has_given_up

    def next_batch(self) -> list[int]:
        return self.films[: self._size]

    def note_failure(self, batch: Collection[int]) -> None:
        self.failures += 1
        self._size = max(len(batch) // 2, 1)

    def note_success(self, batch: Collection[int], seconds: float, reply_seconds: float) -> None:
        """`seconds` is the time that the whole batch took, and `reply_seconds` the time that the service took."""
        answered = set(batch)
        self.films = [imdb for imdb in self.films if imdb not in answered]
        self.failures, self.pause_left = 0, 0
        self._recent.append(_Batch(len(batch), seconds))
        self._full_batches_left = max(self._full_batches_left - 1, 0)
        if not self.service.pause_after_slow_reply or reply_seconds < _QUICK_REPLY:
            # Grow slowly, so that an overloaded service does not time out on every other request.
            self._size = min(self._size + self._largest // 10, self._largest)
        elif reply_seconds > SLOW_REPLY and not self._full_batches_left:
            self._avoid_slow_replies()

    def seconds_for(self, films: float) -> float | None:
        """How long this many films would take at the recent rate. None until a rate has been measured."""
        if not films or self.has_given_up:
            return 0
        if not self._recent:
            return None
        seconds_each = sum(batch.seconds for batch in self._recent) / sum(batch.films for batch in self._recent)
        return self.pause_left + films * seconds_each

    def _avoid_slow_replies(self) -> None:
        """A slow reply costs a pause, so smaller batches are faster. But if those are slow too, full ones are best."""
        if self._size > self._largest // 4:
            self._size //= 2
        else:
            self._size, self._full_batches_left = self._largest, _FULL_BATCHES_BETWEEN_TRIALS

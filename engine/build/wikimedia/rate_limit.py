"""Rate limiting that is shared by all programs using one data folder, to stay within Wikimedia's limits."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field

from filelock import BaseFileLock, FileLock, Timeout

from engine.build.wikimedia.consent import contact_of
from engine.build.wikimedia.services import WikimediaService
from engine.errors import MatineeError
from engine.home import Home, move, saving

PER_MINUTE_WITH_CONTACT, PER_MINUTE_WITHOUT_CONTACT = 200, 10
# The share of the limit that a bulk fetch may use. The rest is kept for the film under the cursor.
_BULK_SHARE = 0.8
# A little over a minute, since requests do not all take equally long to arrive.
_WINDOW = 61.0
_SLOW_REPLY = 1.0
_POLL_SECONDS = 0.1  # how often to check whether it is our turn
_URGENT_FOR = 1.0


class PausedError(MatineeError):
    def __init__(self, service: WikimediaService, seconds: float) -> None:
        wait = f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds:.0f} s"
        super().__init__(f"{service.name} has asked for a pause. Try again in {wait}.")


@dataclass
class _RateState:
    """The state that programs share through a file. Times are Unix times."""

    written: float = 0
    sent: list[float] = field(default_factory=list)  # the counted requests of the last minute
    last_bulk: float = 0
    urgent_until: float = 0  # until then, bulk requests give way to an interactive one
    paused_until: dict[str, float] = field(default_factory=dict)  # by service

    def shift(self, seconds: float) -> None:
        self.sent = [at + seconds for at in self.sent]
        self.last_bulk += seconds
        self.urgent_until += seconds
        self.paused_until = {name: until + seconds for name, until in self.paused_until.items()}


class RateLimiter:
    """An `urgent` limiter goes before the others. A pause longer than `longest_wait` seconds raises PausedError."""

    def __init__(self, home: Home, *, urgent: bool, longest_wait: float) -> None:
        self._home, self._urgent, self._longest_wait = home, urgent, longest_wait
        self._folder = home.libraries / "wikimedia"

    @contextmanager
    def turn(self, service: WikimediaService, waiting: Callable[[float], None]) -> Iterator[None]:
        """Wait for a turn to make one request. `waiting` gets the seconds of pause left, and may raise to give up."""
        waiting(0)
        while not (slot := self._claim(service)):
            time.sleep(_POLL_SECONDS)
            waiting(self._pause_left(service))
        started = time.time()
        try:
            yield
        finally:
            try:
                if service.pause_after_slow_reply and time.time() - started > _SLOW_REPLY:
                    self.pause(service, service.pause_after_slow_reply)
            finally:
                slot.release()

    def pause(self, service: WikimediaService, seconds: float) -> None:
        with self._state() as state:
            state.paused_until[service.name] = max(state.paused_until.get(service.name, 0), time.time() + seconds)

    def _pause_left(self, service: WikimediaService) -> float:
        with self._state() as state:
            return max(state.paused_until.get(service.name, 0) - time.time(), 0)

    def _claim(self, service: WikimediaService) -> BaseFileLock | None:
        with self._state() as state:
            now = time.time()
            pause = state.paused_until.get(service.name, 0) - now
            if pause > self._longest_wait:
                raise PausedError(service, pause)
            if self._urgent and service.is_counted:
                state.urgent_until = now + _URGENT_FOR
            if pause > 0 or (service.is_counted and not self._has_room(state, now)):
                return None
            slot = self._free_slot(service)
            if slot and service.is_counted:
                state.sent = [*(at for at in state.sent if at > now - _WINDOW), now]
                if not self._urgent:
                    state.last_bulk = now
            return slot

    def _has_room(self, state: _RateState, now: float) -> bool:
        allowed = PER_MINUTE_WITH_CONTACT if contact_of(self._home) else PER_MINUTE_WITHOUT_CONTACT
        if sum(at > now - _WINDOW for at in state.sent) >= allowed:
            return False
        return self._urgent or now >= max(state.urgent_until, state.last_bulk + _WINDOW / (allowed * _BULK_SHARE))

    def _free_slot(self, service: WikimediaService) -> BaseFileLock | None:
        for number in range(service.at_once):
            slot = FileLock(self._folder / f"{service.setting.lower()}-{number}.lock")
            with suppress(Timeout):
                slot.acquire(timeout=0)
                return slot
        return None

    @contextmanager
    def _state(self) -> Iterator[_RateState]:
        path = self._home.prepare(self._folder) / "pace.json"
        with saving(self._folder), FileLock(self._folder / "pace.lock"):
            try:
                state = _RateState(**json.loads(path.read_bytes()))
            except (FileNotFoundError, ValueError, TypeError):
                state = _RateState()
            before, now = asdict(state), time.time()
            if now < state.written:  # the clock was set back
                state.shift(now - state.written)
            try:
                yield state
            finally:
                if asdict(state) != before:
                    state.written = now
                    # Replace the file so that a kill cannot lose a pause. Skip fsync, which would slow every request.
                    draft = path.with_suffix(".draft")
                    draft.write_text(json.dumps(asdict(state)), "utf-8")
                    move(draft, path)

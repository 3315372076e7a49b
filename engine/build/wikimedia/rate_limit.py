"""Rate limiting that is shared by all programs using one data folder, to stay within Wikimedia's limits."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from engine.build.wikimedia.consent import contact_of
from engine.build.wikimedia.services import WikimediaService
from engine.errors import MatineeError
from engine.home import Home, move, saving
from engine.progress import duration

PER_MINUTE_WITH_CONTACT, PER_MINUTE_WITHOUT_CONTACT = 200, 10
_PER_SECOND = 4
# The share of the limit that a bulk fetch may use. The rest is kept for the film under the cursor.
_BULK_SHARE = 0.8
# A little over a minute, since requests do not all take equally long to arrive.
_WINDOW = 61.0
SLOW_REPLY = 1.0
_POLL_SECONDS, _POLL_SECONDS_IN_A_PAUSE = 0.05, 0.5  # how often to check whether it is our turn
_URGENT_FOR = 1.0
_AVOID_SECONDS = 120


class PausedError(MatineeError):
    def __init__(self, service: WikimediaService, seconds: float, cause: str = "has asked for a pause") -> None:
        super().__init__(f"{service.name} {cause}. Try again in {duration(seconds)}.")


@dataclass
class _RateState:
    """The state that programs share through a file. Times are Unix times."""

    written: float = 0
    sent: list[float] = field(default_factory=list)  # the counted requests of the last minute
    last_bulk: float = 0
    urgent_until: float = 0  # until then, bulk requests give way to an interactive one
    pauses: dict[str, dict[str, float]] = field(default_factory=dict)  # when each ends, by service and address
    avoided_until: dict[str, float] = field(default_factory=dict)  # by address

    def shift(self, seconds: float) -> None:
        self.sent = [at + seconds for at in self.sent]
        self.last_bulk += seconds
        self.urgent_until += seconds
        for times in (*self.pauses.values(), self.avoided_until):
            times.update({address: until + seconds for address, until in times.items()})

    def pause_left(self, service: WikimediaService, address: str, now: float) -> float:
        pauses = self.pauses.get(service.name, {})
        until = pauses.get(address, 0)
        if service.most_paused and len(pauses) >= service.most_paused:
            until = max(until, sorted(pauses.values())[-service.most_paused])
        return max(until - now, 0)

    def best_of(self, service: WikimediaService, addresses: Sequence[str], now: float) -> str:
        """The first address that is ready, or else the one whose pause ends first. Avoided ones are a last resort."""
        working = [address for address in addresses if self.avoided_until.get(address, 0) <= now]
        if not working:
            return min(addresses, key=self.avoided_until.__getitem__)
        return min(working, key=lambda address: self.pause_left(service, address, now))


class _Claim(NamedTuple):
    address: str
    pause_left: float
    slot: BaseFileLock | None  # None if it is not our turn yet


class RateLimiter:
    """An `urgent` limiter goes before the others. A pause longer than `longest_wait` seconds raises PausedError."""

    def __init__(self, home: Home, *, urgent: bool, longest_wait: float) -> None:
        self._home, self._urgent, self._longest_wait = home, urgent, longest_wait
        self._folder = home.libraries / "wikimedia"
        self.last_turn_seconds = 0.0

    @contextmanager
    def turn(
        self, service: WikimediaService, addresses: Sequence[str], waiting: Callable[[float], None]
    ) -> Iterator[str]:
        """Wait for a turn to make one request, and yield which of the addresses to send it to.

        `waiting` gets the seconds of pause left, and may raise to give up.
        """
        waiting(0)
        while not (claim := self._claim(service, addresses)).slot:
            time.sleep(min(max(claim.pause_left, _POLL_SECONDS), _POLL_SECONDS_IN_A_PAUSE))
            waiting(claim.pause_left)
        started = time.time()
        try:
            yield claim.address
        finally:
            try:
                self.last_turn_seconds = time.time() - started
                if service.pause_after_slow_reply and self.last_turn_seconds > SLOW_REPLY:
                    self.pause(service, claim.address, service.pause_after_slow_reply)
            finally:
                claim.slot.release()

    def pause(self, service: WikimediaService, address: str, seconds: float) -> None:
        with self._state() as state:
            now = time.time()
            pauses = {each: until for each, until in state.pauses.get(service.name, {}).items() if until > now}
            state.pauses[service.name] = pauses | {address: max(pauses.get(address, 0), now + seconds)}

    def avoid(self, address: str) -> None:
        """For a while, prefer any other address to this one, which has failed."""
        with self._state() as state:
            state.avoided_until[address] = time.time() + _AVOID_SECONDS

    def _claim(self, service: WikimediaService, addresses: Sequence[str]) -> _Claim:
        with self._state() as state:
            now = time.time()
            address = state.best_of(service, addresses, now)
            pause = state.pause_left(service, address, now)
            if pause > self._longest_wait:
                raise PausedError(service, pause)
            if self._urgent and service.is_counted:
                state.urgent_until = now + _URGENT_FOR
            if pause > 0 or (service.is_counted and not self._has_room(state, now)):
                return _Claim(address, pause, None)
            slot = self._free_slot(service)
            if slot and service.is_counted:
                state.sent = [*(at for at in state.sent if at > now - _WINDOW), now]
                if not self._urgent:
                    state.last_bulk = now
            return _Claim(address, 0, slot)

    def _has_room(self, state: _RateState, now: float) -> bool:
        allowed = PER_MINUTE_WITH_CONTACT if contact_of(self._home) else PER_MINUTE_WITHOUT_CONTACT
        if sum(at > now - _WINDOW for at in state.sent) >= allowed:
            return False
        if sum(at > now - 1 for at in state.sent) >= _PER_SECOND:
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
            except FileNotFoundError, ValueError, TypeError:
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

"""Logging one viewing in the diary of everybody who was there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.store.journal import Change
from engine.profiles.viewing import Viewing
from engine.state.session_state import SessionState


class LogOutcome(StrEnum):
    LOGGED = "logged"
    ALREADY = "already"  # the diary has that film on that day, so trying again adds no duplicate
    REFUSED = "refused"


class LogResult(NamedTuple):
    name: str
    outcome: LogOutcome
    why: str = ""  # the reason for a refusal
    change: Change | None = None


@dataclass(frozen=True, slots=True)
class SharedViewing:
    film: Film
    date: str | None
    people: tuple[LogResult, ...]

    @property
    def is_complete(self) -> bool:
        return all(each.outcome != LogOutcome.REFUSED for each in self.people)

    @property
    def summary_lines(self) -> list[str]:
        """Sentences that say for whom it was logged, and for whom it was not."""
        logged, already = self._names_with(LogOutcome.LOGGED), self._names_with(LogOutcome.ALREADY)
        when = f"on {self.date}" if self.date else "without a date"
        lines = [f"Logged {self.film.label} {when} for {logged or 'nobody'}."]
        if already:
            lines.append(f"Already logged for {already}.")
        return lines + [f"Not logged for {each.name}: {each.why}" for each in self.people if each.why]

    def _names_with(self, outcome: LogOutcome) -> str:
        return ", ".join(each.name for each in self.people if each.outcome == outcome)


def log_together(people: Sequence[SessionState], film: Film, viewing: Viewing) -> SharedViewing:
    """Each diary is a separate file, so a failure in one does not stop the others."""
    # The id of an own film means something only in the diary that it came from.
    return SharedViewing(
        film, viewing.date, tuple(_log(state, replace(film, own_id=None), viewing) for state in people)
    )


def _log(state: SessionState, film: Film, viewing: Viewing) -> LogResult:
    profile = state.profile
    try:
        state.refresh()
        record = state.linked.stored(film)
        earlier = record.viewings if record else ()
        if any(each.date == viewing.date for each in earlier):
            return LogResult(profile.name, LogOutcome.ALREADY)
        state.log(film, replace(viewing, rewatch=state.is_rewatch(film, viewing.date)))
    except MatineeError as error:
        return LogResult(profile.name, LogOutcome.REFUSED, why=str(error))
    latest = profile.next_change()
    return LogResult(
        profile.name, LogOutcome.LOGGED, change=latest if latest and latest.id in profile.made_here else None
    )

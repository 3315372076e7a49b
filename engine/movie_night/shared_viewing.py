"""One viewing in the diaries of everybody who was there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Viewing
from engine.profiles.store.journal import Change
from engine.state.session_state import Person


class Outcome(StrEnum):
    LOGGED = "logged"
    ALREADY = "already"  # that film on that day, so that trying again adds no duplicate
    REFUSED = "refused"


class Attendance(NamedTuple):
    name: str
    outcome: Outcome
    why: str = ""  # of a refusal
    change: Change | None = None


@dataclass(frozen=True, slots=True)
class Outing:
    film: Film
    date: str | None
    people: tuple[Attendance, ...]

    @property
    def is_whole(self) -> bool:
        return all(each.outcome != Outcome.REFUSED for each in self.people)

    @property
    def account(self) -> list[str]:
        """Who has it and who has not, in sentences."""
        logged, already = self._named(Outcome.LOGGED), self._named(Outcome.ALREADY)
        when = f"on {self.date}" if self.date else "without a date"
        lines = [f"Logged {self.film.label} {when} for {logged or 'nobody'}."]
        if already:
            lines.append(f"{already} had it already.")
        return lines + [f"Not logged for {each.name}: {each.why}" for each in self.people if each.why]

    def _named(self, outcome: Outcome) -> str:
        return ", ".join(each.name for each in self.people if each.outcome == outcome)


def log_together(people: Sequence[Person], film: Film, viewing: Viewing) -> Outing:
    """Each diary is a separate file, so a failure in one does not stop the others."""
    # The id of an own film means something only in the diary that it came from.
    return Outing(film, viewing.date, tuple(_log(person, replace(film, own_id=None), viewing) for person in people))


def _log(person: Person, film: Film, viewing: Viewing) -> Attendance:
    profile = person.profile
    try:
        person.follow()
        record = person.edits.stored(film)
        earlier = record.viewings if record else ()
        if any(each.date == viewing.date for each in earlier):
            return Attendance(profile.name, Outcome.ALREADY)
        person.log(film, replace(viewing, rewatch=person.is_rewatch(film, viewing.date)))
    except MatineeError as error:
        return Attendance(profile.name, Outcome.REFUSED, why=str(error))
    latest = profile.next_change()
    return Attendance(
        profile.name, Outcome.LOGGED, change=latest if latest and latest.id in profile.made_here else None
    )

"""Undo and redo, and when to ask first."""

from typing import NamedTuple

from engine.catalogue.film import Film
from engine.profiles.store.journal import Change
from engine.state.session_state import Person


class Reversal(NamedTuple):
    """What undo, or redo, would act on."""

    change: Change
    redo: bool
    # When this program last made or reversed it. Zero for a change from before this launch or from elsewhere.
    handled_at: float

    @property
    def label(self) -> str:
        return self.change.label

    @property
    def undoes_much(self) -> bool:
        """An import or the like, which is never undone without asking."""
        return self.change.bulk and not self.redo

    @property
    def undoes_earlier_work(self) -> bool:
        return not self.handled_at and not self.redo


def next_reversal(person: Person, *, redo: bool) -> Reversal | None:
    change = person.profile.next_change(redo=redo)
    if change is None:
        return None
    return Reversal(change=change, redo=redo, handled_at=person.profile.made_here.get(change.id, 0))


def reverse(person: Person, reversal: Reversal) -> Film | None:
    """Returns the film that the change was about, if it was about one."""
    profile = person.profile
    touched = [] if reversal.change.bulk else profile.films_touched(reversal.change)[:1]
    before = [person.linked.film(profile.records[number]) for number in touched if number in profile.records]
    profile.undo(redo=reversal.redo, expected=reversal.change)
    if profile.was_reversed_in_part:
        person.warn("What another machine has changed since was left as it is.")
    after = [person.linked.film(profile.records[number]) for number in touched if number in profile.records]
    if after or not before:
        return next(iter(after), None)
    return person.present(before[0]) or person.matched(before[0])

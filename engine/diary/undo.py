"""Undo and redo, and when to ask first."""

from typing import NamedTuple

from engine.catalogue.film import Film
from engine.profiles.store.journal import ERASED_TEXT_NOTICE, Change
from engine.state.session_state import SessionState


class UndoAction(NamedTuple):
    """The change that undo, or redo, would act on."""

    change: Change
    redo: bool
    # When this program last made, undid or redid it. Zero for a change from before this launch or from elsewhere.
    handled_at: float

    @property
    def label(self) -> str:
        return self.change.label

    @property
    def undoes_bulk_change(self) -> bool:
        """Whether it undoes something as large as an import, which always needs confirming."""
        return self.change.bulk and not self.redo

    @property
    def undoes_earlier_work(self) -> bool:
        return not self.handled_at and not self.redo


def next_undo(state: SessionState, *, redo: bool) -> UndoAction | None:
    change = state.profile.next_change(redo=redo)
    if change is None:
        return None
    return UndoAction(change=change, redo=redo, handled_at=state.profile.made_here.get(change.id, 0))


def apply_undo(state: SessionState, action: UndoAction) -> Film | None:
    """Returns the film that the change was about, if it was about one."""
    profile = state.profile
    touched = [] if action.change.bulk else profile.films_touched(action.change)[:1]
    before = [state.linked.film(profile.records[number]) for number in touched if number in profile.records]
    profile.undo(redo=action.redo, expected=action.change)
    if profile.was_reversed_in_part:
        state.warn("What another machine also recorded, or has changed since, was kept.")
    with profile.reading():
        has_erased_text = profile.journal.has_erased_text(action.change)
    if has_erased_text:
        state.warn(ERASED_TEXT_NOTICE)
    after = [state.linked.film(profile.records[number]) for number in touched if number in profile.records]
    if after or not before:
        return next(iter(after), None)
    return state.current_film(before[0]) or state.catalogue_match(before[0])

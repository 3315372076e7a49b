"""Telling a person, once, that a film on their watchlist has become available."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from engine.catalogue.film import Film
from engine.home import Home, WriteError
from engine.sources.availability import Copy
from engine.state.session_state import SessionState
from engine.text import one_line

# For each profile and source: the time of the last list that the person has been told about.
_SETTING = "arrivals"
_MOST_NAMED = 3


def take_arrivals(home: Home, state: SessionState) -> str:
    """A sentence about the arrivals since the last call, or an empty string."""
    available, name = state.availability, state.profile.name
    told = home.personal(_SETTING).get(name) or {}
    lists = {str(source.id): source.refreshed_at for source in available.sources if source.refreshed_at}
    if lists == told:
        return ""
    arrived = _arrived(state, told)
    # If this cannot be saved, the same films are only named again.
    with suppress(WriteError):
        home.remember_personal(_SETTING, {name: lists})
    if not arrived:
        return ""
    named = [f"{film.label} on {available.names(film)[0]}" for film in arrived[:_MOST_NAMED]]
    more = f", and {len(arrived) - _MOST_NAMED:,} more" if len(arrived) > _MOST_NAMED else ""
    return one_line(f"Now available from your watchlist: {', '.join(named)}{more}.")


def _arrived(state: SessionState, told: Mapping[str, float]) -> list[Film]:
    """A film that was already on another source is not news."""
    available, history = state.availability, state.history
    was_there = np.zeros(len(state.library), bool)
    for source in available.sources:
        if last := told.get(str(source.id)):
            was_there |= available.mask(source) & ~available.appeared_after(source, last)

    def is_new(copy: Copy) -> bool:
        last = told.get(str(copy.source.id))
        return last is None or (copy.appeared_at or 0) > last

    rows = history.films.row
    wanted = history.wanted & state.history_on(available.sources) & ~(was_there[rows] & (rows >= 0))
    films = [state.linked.film(state.records[at]) for at in np.flatnonzero(wanted).tolist()]
    return [film for film in films if film.row is not None or all(map(is_new, available.copies(film)))]

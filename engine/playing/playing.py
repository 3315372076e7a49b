"""Playing films for one person."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.home import Home
from engine.playing.places import Place
from engine.playing.playback import Playback, remove_if_abandoned, unended_since
from engine.playing.player import Player
from engine.playing.sitting import LogForAll, Sitting
from engine.profiles.store.names import editor_key
from engine.sources.availability import Copy
from engine.sources.naming import NO_SOURCES, sources_called
from engine.state.session_state import SessionState


class Playing:
    def __init__(self, home: Home, state: SessionState) -> None:
        self._home, self._state = home, state
        # The playbacks whose end no program saw, by their folder and the start of their last sitting.
        self._unended: dict[tuple[Path, int], Playback | None] = {}

    def film_named(self, text: str, *, new: bool = False) -> Film:
        """Of several films with this title, the only one that can be watched is meant."""
        finder, available = self._state.finder, self._state.availability
        there = [film for film in finder.with_title(text) if available.names(film)]
        return there[0] if len(there) == 1 else finder.exactly(text, new=new)

    def copies(self, film: Film, on: str | None = None) -> list[Copy]:
        """What `best_places` chooses from. `on` names the only sources to consider."""
        available = self._state.availability
        if not available.sources:
            raise MatineeError(NO_SOURCES)
        sources = available.sources if on is None else sources_called(on, available.sources)
        if copies := [copy for copy in available.copies(film) if copy.source in sources]:
            return copies
        raise MatineeError(f"{film.label} is not on {'any of your sources' if on is None else on}.")

    def preferring_begun(self, film: Film, places: Sequence[Place]) -> Sequence[Place]:
        """Only the copy that the person is partway through, if there is one."""
        if len(places) == 1:
            return places
        begun = [place for place in places if (stored := self._stored(film, place)) and stored.resumes_at]
        return begun or places

    def start(self, film: Film, place: Place, *, detached: bool, log_for_all: LogForAll | None = None) -> Sitting:
        """Start the player. For a page, the caller opens the browser."""
        if not place.parts:
            return Sitting(self._state, film, None, log_for_all)
        player, folder = Player(), self._folder(place)
        self._home.prepare(self._home.playing)
        for each in self._home.playing.iterdir():
            remove_if_abandoned(each)
        playback = self._stored(film, place) or Playback(folder, film, place.parts, self._viewings(film))
        if not playback.claim():
            raise MatineeError(f"{film.label} is already playing.")
        playback.film, sitting = film, Sitting(self._state, film, playback, log_for_all)
        try:
            playback.play(player, detached=detached)
        except BaseException:
            playback.release()
            raise
        return sitting

    def log_finished_earlier(self) -> list[Sitting]:
        """Log the films that mpv finished after the app had quit. Cheap enough to call every second."""
        folders = self._home.playing.glob(f"{self._owner}-*")
        sittings = [(folder, since) for folder in folders if (since := unended_since(folder))]
        self._unended = {
            key: self._unended[key] if key in self._unended else Playback.stored_in(key[0]) for key in sittings
        }
        logged = []
        for key, playback in self._unended.items():
            if playback is None:
                continue
            playback.update()
            if playback.progress.finished_at and playback.claim():
                # If the diary cannot be written, the next launch tries again, and not the next second.
                self._unended[key] = None
                logged.append(self._log(playback))
        return logged

    def _log(self, playback: Playback) -> Sitting:
        film = self._state.current_film(playback.film) or replace(playback.film, row=None)
        sitting = Sitting(self._state, film, playback)
        try:
            sitting.log()
        finally:
            playback.release()
        return sitting

    def _stored(self, film: Film, place: Place) -> Playback | None:
        stored = Playback.stored_in(self._folder(place)) if place.parts else None
        return stored if stored and self._viewings(film) <= stored.viewings else None

    def _viewings(self, film: Film) -> int:
        record = self._state.linked.stored(film)
        return len(record.viewings) if record else 0

    def _folder(self, place: Place) -> Path:
        return self._home.playing / f"{self._owner}-{_digest(place.parts)}"

    @property
    def _owner(self) -> str:
        """It stays the same when the profile is renamed."""
        return _digest([editor_key(self._home, self._state.profile.name)])


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]

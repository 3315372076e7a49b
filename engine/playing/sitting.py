"""One sitting with a film: following the player, logging the viewing near the end, and giving it stars."""

from collections.abc import Callable
from datetime import date

from engine.catalogue.film import Film
from engine.movie_night.shared_viewing import LogOutcome, SharedViewing, log_together
from engine.playing.places import Place
from engine.playing.playback import Playback
from engine.profiles.viewing import Viewing
from engine.state.session_state import SessionState

# Logs a film on a day for everybody who is there, the session's own person first.
type LogForAll = Callable[[Film, str], SharedViewing]


class Sitting:
    """A film that is watched on a web page has no `playback`."""

    def __init__(
        self, state: SessionState, film: Film, playback: Playback | None = None, log_for_all: LogForAll | None = None
    ) -> None:
        self._state, self.film, self._playback, self._log_for_all = state, film, playback, log_for_all
        self._first_day = date.today().isoformat()
        self._resumed_at = playback.resumes_at if playback else ""
        self.logged: SharedViewing | None = None

    def announcement(self, place: Place) -> str:
        if place.page:
            return f"Opening {self.film.label} on {place.source.name}: {place.page}"
        if self._resumed_at:
            return f"Resuming {self.film.label} at {self._resumed_at}, from {place.source.name}."
        return f"Playing {self.film.label} from {place.source.name}."

    def follow(self, seconds: float = 0) -> bool:
        """Wait that long for the player, and log the film if it is finished. Returns whether the player has ended."""
        if (playback := self._playback) is None:
            return True
        has_ended = playback.wait(seconds)
        if playback.progress.finished_at and not self.logged:
            self.log()
        if has_ended:
            playback.end_sitting()
            if not self.logged:
                playback.check_it_played()
        return has_ended

    def stop_following(self) -> None:
        """The player carries on. `Playing.log_finished_earlier` logs the film once it is finished."""
        if self._playback:
            self._playback.release()

    @property
    def must_ask(self) -> bool:
        """Whether only the person knows if they watched it."""
        return not (self.logged or (self._playback and self._playback.is_counted))

    @property
    def needs_stars(self) -> bool:
        viewing = self._viewing_on(self.logged.date) if self.logged else None
        return viewing is not None and not viewing.stars

    @property
    def share_played(self) -> float | None:
        return self._playback.progress.share if self._playback and self._playback.is_counted else None

    @property
    def summary(self) -> str:
        if self.logged:
            first, *others = self.logged.people
            if others or first.outcome is LogOutcome.REFUSED:
                return " ".join(self.logged.summary_lines)
            if first.outcome is LogOutcome.ALREADY:
                return f"{self.film.label} is already in your diary on {self.logged.date}."
            return f"Logged {self.film.label} on {self.logged.date}."
        if self._playback is None or self.share_played is None:
            is_mpv = self._playback and self._playback.player and self._playback.player.is_mpv
            why = " This mpv did not report what was played. It may have been built without Lua." if is_mpv else ""
            return f"{self.film.label} was not logged.{why}"
        resumes_at = self._playback.resumes_at
        played = f"Played {self.share_played:.0%} of {self.film.label}, so it is not logged yet."
        return f"{played} It resumes at {resumes_at}." if resumes_at else played

    def log(self) -> None:
        """A film that runs past midnight belongs to the evening, unless it is already logged for the next day."""
        first_day, last_day = self._playback.days if self._playback else (self._first_day, date.today().isoformat())
        self._state.refresh()
        film = self.film = self._state.current_film(self.film) or self.film
        day = last_day if self._viewing_on(last_day) else first_day
        if self._log_for_all:
            self.logged = self._log_for_all(film, day)
        else:
            self.logged = log_together([self._state], film, Viewing(date=day))
        if self._playback and self.logged.people[0].outcome is not LogOutcome.REFUSED:
            self._playback.remove()

    def rate(self, stars: float) -> str:
        """Give stars to the film and its viewing. One undo reverses both this and `log`."""
        assert self.logged is not None
        viewing, change = self._viewing_on(self.logged.date), self.logged.people[0].change
        return self._state.edits.rate(self.film, stars, viewing, part_of=change)

    def _viewing_on(self, day: str | None) -> Viewing | None:
        record = self._state.linked.stored(self.film)
        return next((each for each in record.viewings if each.date == day), None) if record else None

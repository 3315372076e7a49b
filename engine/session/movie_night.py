"""Who is at a movie night, and whose diary the keys change."""

from collections.abc import Hashable, Sequence
from contextlib import closing
from pathlib import Path

from engine.build.wikimedia.consent import Consent, consent_of
from engine.catalogue.film import Film
from engine.diary.undo import UndoAction
from engine.errors import MatineeError
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store.journal import Change
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import Viewing
from engine.query.terms import TITLE
from engine.recommend.baseline import BaselineTerms
from engine.recommend.filters import Filters
from engine.session.session import Session
from engine.state.session_state import ProfileGoneError, SessionState
lazy from engine.dates import typed_date
lazy from engine.movie_night.group_picks import GroupPick, GroupRecommender, SheetGroupRecommender
lazy from engine.movie_night.shared_viewing import SharedViewing, log_together

# A guest is asked about films until they have rated this many.
_MIN_GUEST_RATINGS = 5


class MovieNight:
    def __init__(self, host: SessionState, profile_manager: ProfileManager) -> None:
        self._host, self._profile_manager = host, profile_manager
        self._others: list[SessionState] = []
        self._guests = Guests(profile_manager)
        # For each film that was logged for everybody: its change in each diary.
        self._shared_viewings: list[dict[SessionState, Change]] = []
        self._skipped: dict[str, list[Film]] = {}
        self._sheet: GroupRecommender | None = None
        self.chosen = 0  # a position in `names`

    @property
    def others(self) -> Sequence[SessionState]:
        return self._others

    @property
    def names(self) -> list[str]:
        return [state.profile.name for state in self._people]

    @property
    def sheet_name(self) -> str | None:
        return self._sheet.people[0].library.name if self._sheet else None

    @property
    def has_others(self) -> bool:
        return bool(self._others or self._sheet)

    @property
    def session(self) -> Session:
        """The session whose diary the keys change.

        People from a survey sheet have no diary, so it is then the host's.
        """
        return Session(self._chosen_state)

    @property
    def acts_for_host(self) -> bool:
        return self._chosen_state is self._host

    @property
    def acts_for_guest(self) -> bool:
        return self._guests.is_guest(self._chosen_state.profile)

    @property
    def least_consenting(self) -> Session:
        """The session whose consent limits what Wikimedia is asked, since the list reveals everybody's taste.

        Guests never count as having consented.
        """
        home = self._profile_manager.home
        unwilling = (each for each in self._people if consent_of(home, each.profile.name) is not Consent.OWN_FILMS)
        return Session(next(unwilling, self._chosen_state))

    @property
    def guest_names(self) -> list[str]:
        return self._guests.names()

    @property
    def ratings_needed(self) -> int:
        """How many more films the chosen guest should rate before the group's list is worth showing."""
        return max(_MIN_GUEST_RATINGS - len(self._chosen_state.profile.records), 0) if self.acts_for_guest else 0

    @property
    def version(self) -> Hashable:
        return tuple(state.version for state in self._people), len(self._skipped_by_chosen)

    def invitable(self) -> list[str]:
        names = dict.fromkeys([*self._profile_manager.names(), *self.guest_names])
        return [name for name in names if name != self._host.profile.name]

    def is_coming(self, name: str) -> bool:
        return any(state.profile.name == name for state in self._others)

    def toggle(self, name: str) -> None:
        """Add a profile or an earlier guest to the group, or remove them."""
        leaving = next((state for state in self._others if state.profile.name == name), None)
        if leaving:
            self._remove(leaving)
        else:
            self._others.append(self._open_state(self._guests.open_guest_or_profile(name)))
        self.close_sheet()
        self.refresh()

    def add_guest(self, typed: str) -> None:
        """Add a new or returning guest, and choose them."""
        name = self._guests.guest_named(typed) or self._guests.add(typed)
        if not self.is_coming(name):
            self.toggle(name)
        self._sheet = None
        self.chosen = self.names.index(name)

    def forget_guest(self, name: str) -> None:
        if self.is_coming(name):
            self.toggle(name)
        self._guests.forget(name)
        self._skipped.pop(name, None)

    def promote_guest(self, name: str, new_name: str) -> str:
        """A guest who is at this movie night stays in the group."""
        if was_coming := self.is_coming(name):
            self.toggle(name)
        try:
            name = self._guests.promote(name, new_name)
        finally:
            if was_coming:
                self.toggle(name)
        return name

    def log_for_everybody(self, film: Film, typed_day: str) -> SharedViewing:
        people = [self._host, *self._others]
        shared_viewing = log_together(people, film, Viewing(date=typed_date(typed_day) if typed_day.strip() else None))
        changes = zip(people, (each.change for each in shared_viewing.people), strict=True)
        self._shared_viewings.append({state: change for state, change in changes if change})
        return shared_viewing

    def undo_for_others(self, name: str, action: UndoAction) -> tuple[list[str], list[str]]:
        """If the action undid or redid a shared viewing for `name`, do the same for the others, even if they left.

        Returns the names of those for whom it worked, and a sentence about each failure.
        """
        done, problems = [], []
        for shared_viewing in self._shared_viewings:
            changes = {state.profile.name: change for state, change in shared_viewing.items()}
            if changes.pop(name, None) != action.change:
                continue
            for other, change in changes.items():
                try:
                    self._undo_for(other, change, redo=action.redo)
                    done.append(other)
                except MatineeError as error:
                    problems.append(f"It failed for {other}: {error}")
        return done, problems

    def open_sheet(self, path: Path, encoding: str | None = None) -> None:
        self._sheet, self.chosen = SheetGroupRecommender(path, encoding), 0

    def close_sheet(self) -> None:
        self._sheet, self.chosen = None, 0

    def choose(self, position: int) -> None:
        self.chosen = position % len(self._people)

    def skip(self, film: Film) -> None:
        """The chosen guest has not seen it."""
        self._skipped_by_chosen.append(film)

    def films(self, n: int, filters: Filters, search: str = "") -> list[Film]:
        """Search results, or films for a new guest to rate, or else the best films for the group."""
        if not self.has_others:
            return []
        if search and not self._sheet:
            return [film for film in self.session.search(search, n).films if film.row is not None]
        if filters.query.terms_of(TITLE) and not self._sheet:
            # Looking a film up is how a guest rates it, so films that somebody has seen are found too.
            return self.session.recommendations.best_known(n, filters)
        if self.ratings_needed:
            return self.session.recommendations.questions(n, self._skipped_by_chosen, filters)
        return self._group_recommender.films(n, filters)

    def tonight(self, filters: Filters, but: Film | None) -> Film:
        return self._group_recommender.tonight(filters, but)

    def picks(self, films: Sequence[Film]) -> list[GroupPick]:
        return self._group_recommender.picks(films)

    def baseline_terms(self, position: int, film: Film) -> BaselineTerms:
        return self._people[position].recommender().terms(film)

    def refresh(self) -> None:
        """Keep the others on the host's library, and up to date with their files."""
        for state in list(self._others):
            if state.methods is not self._host.methods:
                state.switch_to(self._host.methods, state.profile)
            try:
                state.refresh()
            except ProfileGoneError:
                self._remove(state)
                self.chosen = 0
                raise MatineeError(f"The diary of “{state.profile.name}” has been deleted or moved.") from None

    def close(self) -> None:
        for state in list(self._others):
            self._remove(state)

    def _open_state(self, profile: Profile) -> SessionState:
        return SessionState(self._host.methods, profile, facts=self._host.facts, sources=self._host.source_store)

    def _remove(self, state: SessionState) -> None:
        self._others.remove(state)
        state.close()
        for warning in state.take_warnings():
            self._host.warn(warning)

    def _undo_for(self, name: str, change: Change, *, redo: bool) -> None:
        if present := next((each for each in (self._host, *self._others) if each.profile.name == name), None):
            present.profile.undo(redo=redo, expected=change)
            return
        with closing(self._open_state(self._guests.open_guest_or_profile(name))) as absent:
            absent.profile.undo(redo=redo, expected=change)

    @property
    def _people(self) -> list[SessionState]:
        return self._sheet.people if self._sheet else [self._host, *self._others]

    @property
    def _chosen_state(self) -> SessionState:
        return self._host if self._sheet else self._people[self.chosen]

    @property
    def _skipped_by_chosen(self) -> list[Film]:
        return self._skipped.setdefault(self._chosen_state.profile.name, [])

    @property
    def _group_recommender(self) -> GroupRecommender:
        return self._sheet or GroupRecommender(self._people)

"""One profile opened with one library: the state that a Session's parts share. Pages and commands never see it."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Self

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record
from engine.profiles.store import writes
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import Viewing
from engine.query.model import Term
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender
from engine.sources.availability import Availability
from engine.sources.store import Source, SourceStore
from engine.state.facts_cache import FactsCache
from engine.state.history import Diary, HistoryCache, RecordSequence
from engine.state.shown_films import ShownFilms
from engine.state.values import TASTE, LibraryInfo, Marks, Method, StateVersion
lazy from engine.catalogue.matching import match
lazy from engine.profiles.editing.edits import Edits
lazy from engine.profiles.linking.finder import Finder
lazy from engine.state.diary_terms import DiaryTerms
lazy from engine.state.record_index import RecordIndex
lazy from engine.sync.syncing import Syncing


class ProfileGoneError(MatineeError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"The profile “{name}” was deleted while it was open. `matinee profile restore NAME` brings it back."
        )


class SessionState:
    def __init__(
        self,
        methods: Methods,
        profile: Profile,
        *,
        store_links: bool = True,
        facts: FactsCache | None = None,
        sources: SourceStore | None = None,
    ) -> None:
        self.source_store = sources
        self.facts = facts or FactsCache()
        self._store_links = store_links
        # Where the films that the front page shows are remembered, if they are.
        self.home: Home | None = None
        self._switch_count = 0
        # The id of the viewing that was last logged in this session, so that the diary's cursor can go to it.
        self.last_logged: int | None = None
        self._warnings: list[str] = []
        self._reported_backup_problem = ""
        self.switch_to(methods, profile)

    @classmethod
    def for_member(
        cls, methods: Methods, member: str, facts: FactsCache | None = None, sources: SourceStore | None = None
    ) -> Self:
        """A session state for a member of the community, whose ratings fill a temporary profile."""
        library = methods.library
        rows, stars, times = (column.tolist() for column in library.member_ratings(member))
        profile = Profile.unsaved(member)
        with profile.change("Read the member's ratings"):
            for row, given, time in zip(rows, stars, times, strict=True):
                when = datetime.fromtimestamp(time, UTC).replace(tzinfo=None).isoformat() if time else None
                writes.add_film(profile.db, library.catalogue.film(row), stars=given, rated_at=when)
        return cls(methods, profile, facts=facts, sources=sources)

    def switch_to(self, methods: Methods, profile: Profile) -> None:
        """Continue with another library, or with the profile reopened. Everything that holds this state follows."""
        self.linked = LinkedProfile(methods.library, profile, store_links=self._store_links)
        self.methods, self.library, self.profile = methods, methods.library, profile
        self.availability = Availability(self.source_store, self.library)
        self._last_name, self._linked_with_index = profile.name, methods.library.index_stamp
        self._history_cache = HistoryCache(self.linked)
        for cached_name in ("edits", "finder", "shown_films", "index"):
            vars(self).pop(cached_name, None)
        self._recommenders: dict[Method, PersonalRecommender] = {}
        self._switch_count += 1

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.linked)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.linked)

    @cached_property
    def index(self) -> RecordIndex:
        return RecordIndex(self.linked, self._history_cache, self.facts)

    @cached_property
    def shown_films(self) -> ShownFilms:
        return ShownFilms(self.home, self.profile.name, self.library)

    def save_shown_films(self) -> None:
        if "shown_films" in vars(self):
            self.shown_films.save(date.today())

    def refresh(self) -> None:
        """Pick up what other programs have done to the profile: edits, a new name or a restore."""
        profile = self.profile
        if profile.is_gone():
            raise ProfileGoneError(profile.name)
        profile.refresh()
        self.refresh_availability()
        if profile.name != self._last_name:
            self.warn(f"“{self._last_name}” is now called “{profile.name}”.")
            self._last_name = profile.name
            vars(self).pop("shown_films", None)
        if profile.was_restored:
            self.warn(f"“{profile.name}” was restored from a backup.")
            profile.was_restored = False

    def refresh_facts(self) -> None:
        """Pick up newly fetched facts, and any new index of them, whose titles may match some own films."""
        self.facts.refresh()
        self.library.follow_index()
        if self._linked_with_index != self.library.index_stamp:
            self._linked_with_index = self.library.index_stamp
            if self.library.catalogue.translations() and self.linked.own_ids():
                self.switch_to(self.methods, self.profile)

    def refresh_availability(self) -> None:
        """Pick up changes to the sources and their lists. Cheap enough to call every second."""
        if self.source_store and self.source_store.stamp != self.availability.stamp:
            self.availability = Availability(self.source_store, self.library)

    def is_synced(self, home: Home) -> bool:
        return bool(home.personal("sync").get(self.profile.name))

    def syncing(self, home: Home) -> Syncing:
        return Syncing(home, self.profile, self.library)

    def close(self) -> None:
        with closing(self.profile):
            self.save_shown_films()
            self.profile.back_up_changes()

    def warn(self, warning: str) -> None:
        if warning:
            self._warnings.append(warning)

    def take_warnings(self) -> list[str]:
        if self.profile.backup_error != self._reported_backup_problem:
            self._reported_backup_problem = self.profile.backup_error
            self.warn(self._reported_backup_problem)
        warnings, self._warnings = self._warnings, []
        return warnings

    @property
    def library_info(self) -> LibraryInfo:
        library = self.library
        return LibraryInfo(
            name=library.name,
            catalogue_id=library.catalogue_id,
            films=len(library),
            last_year=library.last_year,
            has_runtimes=self.methods.has_runtimes,
            is_preview=library.preview,
            credits=library.credits,
        )

    @property
    def version(self) -> StateVersion:
        return StateVersion(
            self.profile.revision,
            self._switch_count,
            self.facts.stamp,
            self.library.index_stamp,
            self.availability.stamp,
        )

    @property
    def history(self) -> History:
        return self._history_cache.history

    @property
    def records(self) -> RecordSequence:
        """In the history's order."""
        return self._history_cache.records

    @property
    def diary(self) -> Diary:
        return self._history_cache.diary

    @property
    def diary_terms(self) -> DiaryTerms:
        return DiaryTerms(self._history_cache, self.index, self.profile.lists.values())

    def history_on(self, sources: Sequence[Source]) -> Array:
        """Which films of the history are on any of these sources."""
        available, rows = self.availability, self.history.films.row

        def compute() -> Array:
            found = available.mask(*sources)[rows] & (rows >= 0)
            for at in np.flatnonzero(rows < 0).tolist():
                found[at] = any(each in sources for each in available.having(self.linked.film(self.records[at])))
            return np.asarray(found)

        return self.index.cached(("on", available.stamp, *(each.id for each in sources)), compute)

    def marks(self, film: Film, record: Record | None) -> Marks:
        return Marks.of(record, on=self.availability.names(film))

    def is_rewatch(self, film: Film, day: str | None) -> bool:
        """Whether a new viewing on that day would be a rewatch."""
        record = self.linked.stored(film)
        return record is not None and record.is_rewatch_on(day)

    def log(self, film: Film, viewing: Viewing, was: Viewing | None = None) -> str:
        """`Edits.log`, which also remembers a new viewing as `last_logged`."""
        label = self.edits.log(film, viewing, was)
        if was is None and (record := self.linked.stored(film)):
            self.last_logged = max(each.id for each in record.viewings)
        return label

    def recommender(self, method: Method = TASTE) -> PersonalRecommender:
        """The method's recommender for the profile as it is now."""
        history, last = self.history, self._recommenders.get(method)
        if last is None or last.history is not history or last.index_stamp != self.library.index_stamp:
            self._recommenders[method] = PersonalRecommender(
                self.methods,
                history,
                method.name,
                level=method.level,
                maybe_seen=self._maybe_seen(),
                diary=self._match_diary_term,
                on=lambda term: self.availability.mask(*self.availability.sources_in(term)),
                previous=last,
            )
        return self._recommenders[method]

    def current_film(self, film: Film) -> Film | None:
        """The current version of a film that was returned before the diary or the library changed."""
        if film.row is None:
            record = self.linked.stored(film)
            return self.linked.film(record) if record else None
        return self.linked.film_at(film.row) if self._is_at_row(film, film.row) else self.catalogue_match(film)

    def catalogue_match(self, film: Film) -> Film | None:
        """The catalogue's entry for a film that came from another library or profile."""
        row = match(self.library.catalogue, film).row
        return None if row is None else self.linked.film_at(row)

    def _match_diary_term(self, term: Term) -> Array:
        return self.diary_terms.films(term)

    def _is_at_row(self, film: Film, row: int) -> bool:
        if row >= len(self.library):
            return False
        listed = self.library.catalogue.film(row)
        same_ids = listed.movielens == film.movielens and listed.imdb in (None, film.imdb)
        return same_ids and listed.edition == film.edition and listed.title == film.title

    def _maybe_seen(self) -> list[int]:
        """The rows of the films that a seen or hidden record might really be."""
        links, history = self.linked.links, self.history
        candidates = [*links.pending.items(), *links.maybe_seen.items()]
        positions = np.searchsorted(self.records.ids, [number for number, _ in candidates])
        ruled_out = (history.seen | history.liked | history.hidden)[positions].tolist()
        return [row for (_, rows), is_out in zip(candidates, ruled_out, strict=True) if is_out for row in rows]

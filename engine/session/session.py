"""The interface that every page and command uses: one person's profile with one library."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from engine.catalogue.film import Film
from engine.diary import undo
from engine.discover.recommendations import Recommendations
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.progress import Progress, silent
from engine.state.session_state import SessionState
from engine.state.values import MIN_SEEN_FILMS, LibraryInfo, Marks, StateVersion
lazy from engine.diary.browsing import Browsing
lazy from engine.diary.bulk_edits import BulkEdits
lazy from engine.diary.entry_form import EntryForm
lazy from engine.diary.lists import FilmLists
lazy from engine.diary.tags import Tags
lazy from engine.discover.clusters import Clusters
lazy from engine.discover.filmmakers import Filmmakers
lazy from engine.discover.front_page.front_page import FrontPage
lazy from engine.discover.onboarding import Onboarding
lazy from engine.discover.query_explainer import QueryExplainer
lazy from engine.exporting.exporter import SavedExport, export, save_export
lazy from engine.home import Home
lazy from engine.importing.answers import Answers
lazy from engine.importing.batch import ImportBatch
lazy from engine.importing.detect.reader import read_history
lazy from engine.importing.importer import import_batch
lazy from engine.importing.report import Report
lazy from engine.importing.tables.saved_answers import saved_answers
lazy from engine.movie_night.group_picks import GroupRecommender
lazy from engine.movie_night.shared_viewing import SharedViewing, log_together
lazy from engine.profiles.editing.edits import Edits
lazy from engine.profiles.linking.finder import SearchResult
lazy from engine.profiles.linking.pending_matches import ClearMatch, clear_matches
lazy from engine.query.parsing import parse_query
lazy from engine.recommend.filters import Filters
lazy from engine.sources.availability import Availability
lazy from engine.sources.contents import SourceContents
lazy from engine.sources.history import ServerHistory
lazy from engine.sources.store import Source
lazy from engine.stats.stats import Stats

# Parts are imported on first use, so that commands that do not need them start sooner.

_MAX_PEOPLE_FOUND = 5


class Session:
    """Its parts, such as `recommendations`, `browsing` and `edits`, return only immutable values."""

    def __init__(self, state: SessionState) -> None:
        self._state, self.recommendations = state, Recommendations(state)

    @cached_property
    def front_page(self) -> FrontPage:
        return FrontPage(self._state)

    @cached_property
    def query_explainer(self) -> QueryExplainer:
        return QueryExplainer(self._state)

    @cached_property
    def browsing(self) -> Browsing:
        return Browsing(self._state)

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(self._state)

    @cached_property
    def filmmakers(self) -> Filmmakers:
        return Filmmakers(self._state)

    @cached_property
    def lists(self) -> FilmLists:
        return FilmLists(self._state)

    @cached_property
    def stats(self) -> Stats:
        return Stats(self._state)

    @cached_property
    def tags(self) -> Tags:
        return Tags(self._state)

    @cached_property
    def bulk_edits(self) -> BulkEdits:
        return BulkEdits(self._state)

    @property
    def edits(self) -> Edits:
        return self._state.edits

    @property
    def availability(self) -> Availability:
        """Which films can be watched, and where."""
        return self._state.availability

    @property
    def name(self) -> str:
        return self._state.profile.name

    @property
    def version(self) -> StateVersion:
        return self._state.version

    @property
    def is_empty(self) -> bool:
        return not self._state.profile.records

    @property
    def is_newcomer(self) -> bool:
        return bool(self._state.history.seen.sum() < MIN_SEEN_FILMS)

    @property
    def library(self) -> LibraryInfo:
        return self._state.library_info

    def take_warnings(self) -> list[str]:
        """Warnings that the person has not been shown yet, such as that a backup failed."""
        return self._state.take_warnings()

    def close(self) -> None:
        self._state.close()

    def warm_up_steps(self) -> Iterator[object]:
        """Steps to run while the app is idle, so that the first search, query and similar list are not slow.

        Each step imports some modules or reads some of the memory-mapped library for the first time.
        """
        yield self.edits
        yield self.search("the stranger", 1)
        self._state.methods.searcher.lookup.name_corrector.warm_up()
        yield None
        for text in ("slow french drama for my kids", "90s like fargo", "mournful comdey"):
            query = parse_query(text)
            yield self.query_explainer.interpret(query)
            for film in self.recommendations.picks(1, Filters(query)):
                yield self.query_explainer.match_reasons(film, query)
        for film in self.recommendations.picks(1):
            yield self.recommendations.similar(film, 1)

    def search(self, text: str, limit: int) -> SearchResult:
        """Films by title or director, and a few people by name."""
        people = self.filmmakers.search(text, min(limit, _MAX_PEOPLE_FOUND))
        return replace(self._state.finder.search(text, limit), people=tuple(people))

    def look_up(self, film: Film, still_wanted: Callable[[], bool]) -> None:
        """Fetch the film's facts and poster from Wikimedia, if this person has agreed. For a thread. Never raises."""
        if (posters := self._state.facts.posters) and film.imdb:
            posters.look_up(self.name, film.imdb, still_wanted)

    def film_named(self, text: str, *, new: bool = False) -> Film:
        """The one film that `text` clearly names. With `new`, an own film is made if there is no such film."""
        return self._state.finder.exactly(text, new=new)

    def closest_film(self, text: str) -> Film:
        """The film that `text` most likely means, for commands that change nothing."""
        return self._state.finder.loosely(text)

    def film(self, record: Record) -> Film:
        return self._state.linked.film(self.current_record(record) or record)

    def record(self, film: Film) -> Record | None:
        return self._state.linked.stored(film)

    def marks(self, film: Film, record: Record | None = None) -> Marks:
        """Give the film's `record`, if it is at hand, to save looking it up."""
        return self._state.marks(film, record or self.record(film))

    def current_film(self, film: Film) -> Film | None:
        """The current version of a film that was returned before the diary or the library changed."""
        return self._state.current_film(film)

    def current_record(self, record: Record) -> Record | None:
        return self._state.profile.records.get(record.id)

    def server_history(self, home: Home) -> ServerHistory:
        return ServerHistory(home, self._state.linked)

    def source_contents(self, source: Source) -> SourceContents:
        """What became of each item in a source's last known list."""
        assert self._state.source_store is not None
        self._state.refresh_availability()
        return SourceContents(self._state.source_store, source, self._state.linked, self.availability)

    def clear_matches(self) -> list[ClearMatch]:
        return clear_matches(self._state.linked)

    def entry_form(self, film: Film, viewing: Viewing | None = None) -> EntryForm:
        return EntryForm(self._state, film, viewing)

    def onboarding(self) -> Onboarding:
        return Onboarding(self._state)

    def group_recommender(self, others: Sequence[Session], method: str) -> GroupRecommender:
        is_sheet = not self._state.library.catalogue.movielens.any()
        return GroupRecommender([self._state, *(other._state for other in others)], method, sheet=is_sheet)

    def log_together(self, others: Sequence[Session], film: Film, viewing: Viewing) -> SharedViewing:
        return log_together([self._state, *(other._state for other in others)], film, viewing)

    def next_undo(self, *, redo: bool = False) -> undo.UndoAction | None:
        return undo.next_undo(self._state, redo=redo)

    def apply_undo(self, action: undo.UndoAction) -> Film | None:
        """Undo or redo. Returns the film that the change was about, if it was about one."""
        return undo.apply_undo(self._state, action)

    def read_history(self, path: Path, answers: Answers) -> ImportBatch:
        """Read a file to import, using any answers that this profile has saved for its layout. Nothing is changed."""
        linked = self._state.linked
        with linked.profile.reading():
            choices = saved_answers(linked.profile.db)
        return read_history(path, answers, linked.library.catalogue, choices)

    def import_batch(self, batch: ImportBatch, progress: Progress = silent, *, preview: bool = False) -> Report:
        return import_batch(self._state.linked, batch, progress, preview=preview)

    def export(self, kind: str, since: str | None = None) -> dict[str, str]:
        """The files of an export, by name, the main one first."""
        return export(self._state.linked, kind, since)

    def save_export(self, kind: str, path: Path, *, overwrite: bool = False, since: str | None = None) -> SavedExport:
        return save_export(self._state.linked, kind, path, overwrite=overwrite, since=since)

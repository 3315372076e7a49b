"""What a page, flow or dialog can ask the app to do. They have no reference to the app, so they return a request."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.progress import Progress
from engine.recommend.filters import Filters
from tui.model.view import Drawing
lazy from engine.build.jobs.runner import Job
lazy from engine.diary.entry_form import EntryForm
lazy from engine.discover.front_page.sections import Section
lazy from engine.recommend.clusters import Cluster
lazy from engine.recommend.fine.clusters import FineCluster
lazy from engine.session.app_context import AppContext
lazy from engine.sources.store import Source
lazy from tui.model.jobs import Jobs


class ShowMessage(NamedTuple):
    text: str


class Destination(Enum):
    """The routes that take no arguments."""

    BACK = auto()
    TOP_OF_TAB = auto()  # closes the pages that were opened from the tab's first page
    SEARCH = auto()  # the Rate screen, with its box empty
    TYPING = auto()  # the box that the page shows, keeping its text
    OUT_OF_SEARCH = auto()
    QUESTIONS = auto()
    PAST_WELCOME = auto()
    VIEWINGS = auto()
    SEEN = auto()
    REVIEW = auto()
    GENRE_CLUSTERS = auto()
    FINE_CLUSTERS = auto()


class Picks(NamedTuple):
    filters: Filters


class OneFilm(NamedTuple):
    film: Film


class SimilarTo(NamedTuple):
    film: Film


class InSection(NamedTuple):
    section: Section


class InCluster(NamedTuple):
    cluster: Cluster | FineCluster


class FilmsOf(NamedTuple):
    name: str  # of somebody in the credits


class FilmsInBar(NamedTuple):
    """The films counted in one bar of a Stats chart."""

    title: str
    record_ids: tuple[int, ...]


class ListsOverview(NamedTuple):
    """The overview of the user's lists."""

    at: int | None = None  # the id of the list under the cursor
    opened: bool = False  # whether to open that list as well


class SourcesOverview(NamedTuple):
    context: AppContext
    jobs: Jobs


class InSource(NamedTuple):
    context: AppContext
    source: Source


SubpageRoute = OneFilm | SimilarTo | InSection | InCluster | FilmsOf | FilmsInBar | SourcesOverview | InSource
Route = Destination | Picks | ListsOverview | SubpageRoute


class Go(NamedTuple):
    route: Route
    message: str = ""


class Option(NamedTuple):
    text: str
    act: Callable[[], Request] | None  # if None, choosing it only types its `completion`
    aside: str = ""
    key: str = ""  # a shortcut, for dialogs with no text field
    completion: str = ""  # what Tab types


class Choose(NamedTuple):
    """A list of options. A `placeholder` adds a field that filters them, and `more` adds options for its text."""

    title: str
    options: Sequence[Option]
    about: str = ""
    more: Callable[[str], Sequence[Option]] | None = None
    placeholder: str = ""
    keys: str = "Enter choose · Esc cancel"


class AskText(NamedTuple):
    title: str
    answered: Callable[[str], Request]
    value: str = ""
    about: str = ""
    is_secret: bool = False  # what is typed is not shown


class ShowText(NamedTuple):
    title: str
    text: Drawing
    then: Callable[[], Request] | None = None


class EditEntry(NamedTuple):
    form: EntryForm
    saved: Callable[[str], Request]


class RunInThread(NamedTuple):
    """Run `work` in a thread, then call `then` with its result. Keys wait until it is done."""

    label: str
    work: Callable[[Progress], Any]
    then: Callable[[Any], Request]
    # For work that waits for a server and changes no diary. If it is slow, Esc gives up on it.
    can_stop: bool = False


class OpenUrl(NamedTuple):
    address: str


class Play(NamedTuple):
    film: Film
    for_everybody: bool = False  # log it for everybody at the movie night


class SetTheme(NamedTuple):
    name: str


class RunJob(NamedTuple):
    job: Job
    then: Callable[[], Request] = lambda: None  # called once the job has started


class StopJob(NamedTuple):
    facts: bool = False  # the fetch of facts, and not the download of a library


class RefreshSource(NamedTuple):
    """It runs in the background."""

    source: Source
    message: str = ""


class ScrollPane(NamedTuple):
    lines: int


class Quit:
    pass


DialogRequest = EditEntry | Choose | ShowText | AskText
Request = (
    ShowMessage
    | Go
    | DialogRequest
    | RunInThread
    | OpenUrl
    | Play
    | SetTheme
    | RunJob
    | StopJob
    | RefreshSource
    | ScrollPane
    | Quit
    | None
)


def confirm(question: str, about: str, yes: str, act: Callable[[], Request], *, default_no: bool = False) -> Choose:
    """A yes or no question. Use `default_no` for what cannot be undone, so that Enter means no."""
    options = [Option(yes, act, key="y"), Option("No", lambda: None, key="n")]
    return Choose(question, options[::-1] if default_no else options, about=about)

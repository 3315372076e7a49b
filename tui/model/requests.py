"""What a page, a flow or a dialog asks of the app. They hold no reference to it, so they return one of these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.catalogue.film import Film
from engine.progress import Progress
from engine.recommend.filters import Filters
from tui.model.view import Drawing

if TYPE_CHECKING:
    from engine.build.jobs.runner import Job
    from engine.diary.entry_form import EntryForm
    from engine.recommend.clusters import Cluster
    from engine.recommend.fine.clusters import FineCluster


class ShowMessage(NamedTuple):
    text: str


class Destination(Enum):
    """Where to go, for the places that need nothing more said."""

    BACK = auto()
    TOP_OF_TAB = auto()  # closes the pages that were opened from the tab's own
    SEARCH = auto()  # the Rate screen, with its box empty
    SEARCH_HERE = auto()  # this page's own box
    TYPING = auto()  # the box that the page shows, as it is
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


class InCluster(NamedTuple):
    cluster: Cluster | FineCluster


class FilmsOf(NamedTuple):
    name: str  # of a director or an actor


class FilmsInBar(NamedTuple):
    """The films of one bar of Stats."""

    title: str
    record_ids: tuple[int, ...]


class ListsOverview(NamedTuple):
    """The overview of the person's lists."""

    at: int | None = None  # the id of the list under the cursor
    opened: bool = False  # that list, over the overview


SubpageRoute = OneFilm | SimilarTo | InCluster | FilmsOf | FilmsInBar
Route = Destination | Picks | ListsOverview | SubpageRoute


class Go(NamedTuple):
    route: Route
    message: str = ""


class Option(NamedTuple):
    text: str
    act: Callable[[], Request] | None  # with none, choosing it only types its `completion`
    aside: str = ""
    key: str = ""  # chooses it at once, where there is nothing to type in
    completion: str = ""  # what Tab types


class Choose(NamedTuple):
    """With a `placeholder` it has a field, which narrows the options. `more` gives further ones for what is typed."""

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


class ShowText(NamedTuple):
    title: str
    text: Drawing
    then: Callable[[], Request] | None = None


class EditEntry(NamedTuple):
    form: EntryForm
    saved: Callable[[str], Request]


class RunInThread(NamedTuple):
    """Do `work` in a thread, while keys wait, and go on with its result."""

    label: str
    work: Callable[[Progress], Any]
    then: Callable[[Any], Request]


class OpenUrl(NamedTuple):
    address: str


class SetTheme(NamedTuple):
    name: str


class RunJob(NamedTuple):
    job: Job
    message: str = ""


class StopJob:
    pass


class ScrollPane(NamedTuple):
    lines: int


class Quit:
    pass


DialogRequest = EditEntry | Choose | ShowText | AskText
Request = (
    ShowMessage | Go | DialogRequest | RunInThread | OpenUrl | SetTheme | RunJob | StopJob | ScrollPane | Quit | None
)


def confirm(question: str, about: str, yes: str, act: Callable[[], Request], *, default_no: bool = False) -> Choose:
    """With `default_no`, for what cannot be undone, Enter means no."""
    options = [Option(yes, act, key="y"), Option("No", lambda: None, key="n")]
    return Choose(question, options[::-1] if default_no else options, about=about)

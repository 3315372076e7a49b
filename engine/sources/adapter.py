"""What every kind of source implements, and the values that it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

from engine.catalogue.film import Film
from engine.home import Home
from engine.progress import Progress


class Watched(NamedTuple):
    """A server's record that the person watched a film to the end."""

    times: int
    last_at: str | None  # when it was last played, even for a moment: an ISO time, which is local if it has no zone
    is_partway: bool = False  # it has been started again, and not finished
    # If so, `times` counts every start, and `last_at` is a start. Otherwise they count finishes, and it is a stop.
    counts_starts: bool = False


class Item(NamedTuple):
    """One copy of a film, as a source lists it."""

    key: str  # unique in its source, and the same at every refresh
    film: Film  # only its title, other titles, year, IMDb and TMDB ids and runtime are kept
    paths: tuple[str, ...] = ()  # what a player opens, with the parts in order
    page: str | None = None  # the address of its page on the server or service
    watched: Watched | None = None
    # Lets an adapter tell that an item has not changed, and so need not be read again.
    fingerprint: str = ""
    # Other titles and years that a file's name may mean. They are tried in order if `film` matches nothing.
    other_readings: tuple[Film, ...] = ()

    @property
    def label(self) -> str:
        return self.paths[0] if self.paths else self.film.label


class Listing(NamedTuple):
    items: Sequence[Item]
    problems: Sequence[str] = ()  # a sentence for each thing that was passed over


@dataclass(frozen=True)
class ListRequest:
    home: Home
    source_id: int  # never used again for another source
    known: Mapping[str, Item]  # the last list, by key
    progress: Progress


class Adapter(Protocol):
    """A frozen dataclass. Its fields are the source's settings, which are stored as JSON, so none may be a secret."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def location(self) -> str:
        """The folder, address or service, as it is shown. No two sources of one kind have the same."""

    @property
    def suggested_name(self) -> str:
        """The source's name, if the person gives none."""

    def list_items(self, request: ListRequest) -> Listing:
        """Everything that the source has now. Raises MatineeError if it cannot tell, and the last list is kept."""

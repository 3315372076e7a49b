"""One film, from the catalogue or the user's own."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

# The countries whose page is not at code/search.
_JUSTWATCH_SEARCHES = {
    "AT": "at/Suche", "BR": "br/busca", "DE": "de/Suche", "ES": "es/buscar", "FR": "fr/recherche", "GB": "uk/search",
    "IT": "it/cerca", "MX": "mx/buscar",
}  # fmt: skip


class Printable:
    """The fields of a film that commands print."""

    __slots__ = ()
    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb: int | None
    movielens: int | None
    directors: tuple[str, ...]
    runtime: int | None

    @property
    def label(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def imdb_id(self) -> str | None:
        return f"tt{self.imdb:07}" if self.imdb else None

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "year": self.year,
            "genres": list(self.genres),
            "imdb": self.imdb_id,
            "movielens": self.movielens,
            "directors": list(self.directors),
            "runtime": self.runtime,
        }


@dataclass(slots=True)
class FilmSummary(Printable):
    """Only the printed fields of a film. It is not frozen, because frozen dataclasses are slower to create."""

    title: str
    year: int | None
    genres: tuple[str, ...]
    imdb: int | None
    movielens: int | None
    directors: tuple[str, ...]
    runtime: int | None


@dataclass(frozen=True, slots=True)
class Film(Printable):
    """A film's title, year, ids and basic details."""

    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    imdb: int | None = None
    tmdb: int | None = None
    # A MovieLens id means something only together with the edition it came from.
    movielens: int | None = None
    edition: str | None = None
    letterboxd: str | None = None
    other_titles: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    runtime: int | None = None
    imdb_score: float | None = None
    imdb_votes: int | None = None
    # IMDb dates a film by its premiere, and MovieLens often by its release. Set only while a catalogue is compiled.
    imdb_year: int | None = None
    # Matching, duplicates and series go by this title even where IMDb's is shown, so that installing IMDb's files
    # cannot move a diary entry to another film of the same name. Set only while a catalogue is compiled.
    movielens_title: str | None = None
    # The position in the open library. None for an own film.
    row: int | None = None
    # The profile's id for an own film, once it is stored.
    own_id: int | None = None

    @property
    def key(self) -> tuple[int | None, int | None]:
        """Identifies the film for as long as the same library and profile stay open."""
        return self.row, self.own_id

    def page(self, site: str = "imdb") -> str:
        """The address of the film's page on "imdb" or "letterboxd", or of a search for it there."""
        if site == "imdb":
            found = f"title/{self.imdb_id}/" if self.imdb else f"find/?q={quote(self.label)}"
            return f"https://www.imdb.com/{found}"
        found = f"imdb/{self.imdb_id}" if self.imdb else f"search/films/{quote(self.title, safe='')}"
        return f"https://letterboxd.com/{found}/"

    def where_to_watch(self, country: str | None) -> str:
        """The address of a search of the streaming services in a country, given as its two-letter code."""
        country = country or "US"
        search = _JUSTWATCH_SEARCHES.get(country, f"{country.lower()}/search")
        return f"https://www.justwatch.com/{search}?q={quote(self.title, safe='')}"


class Filmmaker(NamedTuple):
    """Somebody in the credits, found by a search."""

    name: str
    jobs: tuple[tuple[str, int], ...]  # such as ("composer", 44), with the most films first
    known_for: tuple[str, ...]
    is_named_in_full: bool  # the search text was their whole name

"""A column mapping: what each column of a table holds, and what its values mean."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

DateOrderName = Literal["day-first", "month-first", "year-first"]
TableKind = Literal["watched", "watchlist", "likes", "list"]

KINDS = {"watched": "Films I have seen", "watchlist": "My watchlist", "likes": "Films I like", "list": "A list"}
# The status of a row that has none, and no date or rating either.
BLANK = "blank"
# In --status, this means every status that Matinee does not understand.
ANY_OTHER = "*"


class Role(StrEnum):
    TITLE = "title"
    YEAR = "year"
    RATING = "rating"
    DATE = "date"
    STATUS = "status"
    NOTE = "note"
    TAGS = "tags"
    REWATCH = "rewatch"
    RATED = "rated"
    ADDED = "added"
    LIKED = "liked"
    WATCHLIST = "watchlist"
    HIDDEN = "hidden"
    LISTS = "lists"
    TYPE = "type"
    IMDB = "imdb"
    TMDB = "tmdb"
    LETTERBOXD = "letterboxd"
    DIRECTORS = "directors"
    GENRES = "genres"
    VIEWING_STARS = "viewing-stars"
    OTHER_TITLE = "other-title"
    EPISODE = "episode"
    NONE = "none"
    # Read by the service's own code, as Netflix's play time is. It cannot be chosen.
    DETAIL = "detail"


ROLES = {
    Role.NONE: "not read",
    Role.TITLE: "the film's title",
    Role.YEAR: "the film's year",
    Role.RATING: "your rating",
    Role.DATE: "when you watched it",
    Role.STATUS: "whether you watched it",
    Role.NOTE: "a note (more than one column is allowed)",
    Role.TAGS: "tags",
    Role.REWATCH: "yes for a rewatch",
    Role.RATED: "when you rated it",
    Role.ADDED: "when it went on the watchlist",
    Role.LIKED: "yes if you like it",
    Role.WATCHLIST: "yes if it is on the watchlist",
    Role.HIDDEN: "yes if it should never be recommended",
    Role.LISTS: "its lists, with | between them",
    Role.TYPE: "film, series, book or game",
    Role.IMDB: "its IMDb id or URL",
    Role.TMDB: "its TMDB id",
    Role.LETTERBOXD: "its Letterboxd URL",
    Role.DIRECTORS: "its directors",
    Role.GENRES: "its genres",
    Role.VIEWING_STARS: "your rating of that one viewing",
    Role.OTHER_TITLE: "the title for rows that have none",
    Role.EPISODE: "a season or episode number, which marks television",
}


class Meaning(StrEnum):
    """What a status means. A rated film has been seen, whatever its status says."""

    WATCHED = "watched"
    REWATCHED = "rewatched"
    WATCHLIST = "watchlist"
    BY_DATE = "by-date"
    LIKED = "liked"
    HIDDEN = "hidden"
    SKIP = "skip"


MEANINGS = {
    Meaning.WATCHED: "seen",
    Meaning.REWATCHED: "seen again",
    Meaning.WATCHLIST: "not seen yet",
    Meaning.BY_DATE: "seen if it has a date, otherwise not seen yet",
    Meaning.LIKED: "seen and liked",
    Meaning.HIDDEN: "never to be recommended",
    Meaning.SKIP: "left out",
}


class MappedColumn(NamedTuple):
    header: str
    role: Role


@dataclass(frozen=True, kw_only=True)
class ColumnMapping:
    """A field is None or empty if the table has nothing that it applies to."""

    columns: tuple[MappedColumn, ...]
    scale: int | None
    dates: DateOrderName | None
    # Keyed by the status in lower case.
    statuses: dict[str, Meaning]
    # The statuses whose meaning is only a guess. If one of them decides a row, the user is asked.
    guessed_statuses: frozenset[str]
    kind: TableKind | None
    # Whose rows are read, where a file has several people's.
    viewer: str | None = None
    viewers: tuple[str, ...] = ()
    # Whether it uses answers that were given for an earlier table with this layout.
    is_remembered: bool = False

    def positions(self, role: Role) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.role is role]

    def as_json(self) -> dict[str, Any]:
        return {
            "columns": [column._asdict() for column in self.columns],
            "scale": self.scale,
            "dates": self.dates,
            "statuses": self.statuses,
            "kind": self.kind,
            "viewer": self.viewer,
            "remembered": self.is_remembered,
        }

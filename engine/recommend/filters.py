"""What filters or reorders a list: a query, and the settings that the app's keys change."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.query.model import Query

NO_QUERY = Query()


class FineKey(NamedTuple):
    """Identifies a fine cluster in a way that survives new facts or a change of library."""

    name: str
    typical_imdb_ids: tuple[int, ...]


@dataclass(frozen=True)
class Filters:
    query: Query = NO_QUERY
    watchlist: bool | None = None  # True for only the watchlist, False to leave it out
    clusters: tuple[int, ...] = ()  # a film is in one of these, which are numbered within `level`
    level: int = 0
    obscurity: int = 0
    fine: tuple[FineKey, ...] = ()  # a film is in one of these fine clusters

    @property
    def narrows(self) -> bool:
        """Whether it excludes any film. Obscurity only changes the order."""
        return bool(self.query or self.clusters or self.fine or self.watchlist is not None)

    @property
    def only_watchlist(self) -> bool:
        return bool(self.watchlist) or self.query.asks_for_watchlist

    def described(self) -> list[str]:
        """Short descriptions for a list's title, with the query as it was typed."""
        parts = [" ".join(self.query.text.split())] if self.query else []
        if self.watchlist is not None:
            parts.append("on the watchlist" if self.watchlist else "not on the watchlist")
        return parts


EVERYTHING = Filters()

"""Names for the genre clusters. Each name is true of most of its cluster's best-known films."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

BEST_KNOWN = 20
_MOST_GENRES = 3


class GenreShare(NamedTuple):
    genre: str
    share: float


def cluster_name(genre_shares: Sequence[GenreShare], best_known: Sequence[Sequence[str]], taken: Sequence[str]) -> str:
    """`genre_shares` is over all the cluster's films, the largest first. `best_known` has those films' genres."""
    defining = _defining_genres(genre_shares, best_known)
    named = defining or _covering_genres(best_known)
    name = " ".join(defining) or (f"Mixed: {', '.join(named)}" if named else "No genre listed")
    further = [each.genre for each in genre_shares if each.genre not in named][:_MOST_GENRES]
    longer = [f"{name}, some {', '.join(further[:count])}" for count in range(1, len(further) + 1)]
    return next((each for each in (name, *longer) if each not in taken), f"{name} {len(taken) + 1}")


def _defining_genres(genre_shares: Sequence[GenreShare], best_known: Sequence[Sequence[str]]) -> list[str]:
    """Genres that most of the films have, and that most of the best-known films have all together."""
    chosen: list[str] = []
    for genre, share in genre_shares:
        if share >= 0.5 and 2 * sum({*chosen, genre} <= set(genres) for genres in best_known) > len(best_known):
            chosen.append(genre)
    return chosen[:_MOST_GENRES]


def _covering_genres(best_known: Sequence[Sequence[str]]) -> list[str]:
    """A few genres of which nearly every best-known film has one."""
    chosen: list[str] = []
    left = [genres for genres in best_known if genres]
    while len(chosen) < _MOST_GENRES and 10 * len(left) > len(best_known):
        chosen.append(Counter(genre for genres in left for genre in genres).most_common(1)[0][0])
        left = [genres for genres in left if chosen[-1] not in genres]
    return chosen

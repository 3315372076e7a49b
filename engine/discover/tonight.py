"""Choosing one film for tonight."""

import random
from collections.abc import Sequence

TONIGHT_CANDIDATES = 20
# Fewer films of a watchlist fit a mood well.
CANDIDATES_FOR_A_REQUEST = 6


def choose_for_tonight[Item](best_first: Sequence[Item]) -> Item | None:
    """A random choice, weighted toward the top."""
    if not best_first:
        return None
    return random.choices(best_first, [1 / (3 + rank) for rank in range(len(best_first))])[0]

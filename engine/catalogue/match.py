"""The result of matching. It is separate from matching.py so that stored results load without the rules."""

from typing import NamedTuple

# The version of the matching rules. Increase it when they change, so that stored links are worked out again.
RULES = 4


class Match(NamedTuple):
    """A matched row, or candidates for the user to confirm, or neither if the film is not in the catalogue."""

    row: int | None = None
    candidates: tuple[int, ...] = ()  # the likeliest first
    # Other films that it could be, though too unlikely to ask about.
    maybe: tuple[int, ...] = ()

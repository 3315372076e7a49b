"""Reading and showing star ratings, which run from 0.5 to 5 in halves."""

import math
import re
from typing import NamedTuple

from engine.errors import MatineeError
from engine.text import plain_digits

HALF_STARS = tuple(half / 2 for half in range(1, 11))
_NUMBER = re.compile(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE]\+?0?\d)?")
_OUT_OF = re.compile(r"(?P<points>.+?)(?:(?:/|out of|of) ?(?P<top>\d{1,3})|%)")
_DECORATION = re.compile(r"stars?$|[☆\ufe0f]")
_LONGEST_SCORE = 60


class Score(NamedTuple):
    """A rating as it was written, on any scale."""

    points: float
    # The top of the scale, if the text gives it, as "8/10", "80%" and "★★★★" do.
    out_of: int | None


def number(text: str) -> float | None:
    """Parse a plain number, with a decimal point or comma. Returns None for anything else."""
    plain = plain_digits(text)
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def read_score(text: str) -> Score | None:
    """Parse a score such as 4, 3.5, 3,5, 3½, ★★★½, 4 stars, 8/10 or 80%. Returns None for anything else."""
    if len(text) > _LONGEST_SCORE:
        return None
    plain, out_of = _DECORATION.sub("", " ".join(plain_digits(text).lower().split())).strip(), None
    if found := _OUT_OF.fullmatch(plain):
        plain, out_of = found["points"].strip(), int(found["top"] or 100)
    whole = plain.removesuffix("½").strip()
    half = 0.5 if plain.endswith("½") else 0
    if plain and set(whole) <= set("★*⭐"):
        return Score(len(whole) + half, 5)
    points = number(whole)
    return None if points is None or out_of == 0 else Score(points + half, out_of)


def read_stars(text: str) -> float:
    """Parse a typed rating. One that is not an exact half star is an error, and is never rounded."""
    score = read_score(text)
    stars = 5 * score.points / (score.out_of or 5) if score else 0
    if stars not in HALF_STARS:
        raise MatineeError(f"“{text}” is not a rating. Stars run from 0.5 to 5, in halves.")
    return stars


def nearest_stars(text: str, scale: int) -> float:
    """Convert a score from a file to the nearest half star. `scale` is used if the score does not give its own."""
    score = read_score(text)
    if score is None:
        raise MatineeError(f"“{text[:40]}” is not a rating")
    scale = score.out_of or scale
    if score.points > scale or (score.points == 0 and scale == 5):
        raise MatineeError(f"the rating {text[:40]} is off the scale of {scale}")
    return max(math.floor(10 * score.points / scale + 0.5) / 2, 0.5)


def drawn(stars: float) -> str:
    return "★" * int(stars) + ("½" if stars % 1 else "")

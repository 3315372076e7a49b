"""Stars: 0.5 to 5, in halves."""

from engine.errors import MatineeError

HALF_STARS = tuple(half / 2 for half in range(1, 11))


def read_stars(text: str) -> float:
    """Stars as a person types them: 4, 3.5, 3,5, 3½ or ★★★½."""
    plain = text.strip().replace(",", ".")
    whole = plain.removesuffix("½")
    try:
        stars = (len(whole) if set(whole) <= set("★*") else float(whole)) + 0.5 * (whole != plain)
    except ValueError:
        stars = 0
    if stars not in HALF_STARS:
        raise MatineeError(f"“{text}” is not a rating. Stars run from 0.5 to 5, in halves.")
    return stars


def drawn(stars: float) -> str:
    return "★" * int(stars) + "½" * (stars % 1 > 0)

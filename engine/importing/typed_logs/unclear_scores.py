"""Numbers that could be a rating or part of a note, as in "4 saw it with dad" and "2 hours too long"."""

import re
from pathlib import PurePosixPath

from engine.errors import AmbiguousFileError
from engine.importing.answers import Numbers
from engine.importing.typed_logs.film_line import TypedFilm, own_scores

_LEADING_NUMBER = re.compile(r"(10|\d(?:[.,]\d\d?|½)?)\s+")
_FRACTION = re.compile(r"\d\d?/\d\d?")


def apply_numbers_answer(
    films: list[TypedFilm], answer: Numbers | None, path: PurePosixPath
) -> AmbiguousFileError | None:
    """Read the unclear numbers as the user said. Returns the question if there are some and no answer."""
    # Beside "3/22", which is no score, "3/5" may be a date too.
    has_other_fractions = any(_FRACTION.fullmatch(note) for film in films if not film.rating for note in film.notes)
    unclear = []
    for film in films:
        if has_other_fractions and not film.date and _FRACTION.fullmatch(film.rating):
            unclear.append(f"{film.title}: {film.rating}")
            if answer == "notes":
                film.rating, film.notes = "", [film.rating, *film.notes]
        for index, note in enumerate([] if film.rating else film.notes):
            leading = _LEADING_NUMBER.match(note)
            if score := leading or next(own_scores(note), None):
                unclear.append(f"{film.title}: {note[max(score.start() - 30, 0) : score.end() + 30]}")
                if answer == "ratings":
                    film.rating = score[0].strip()
                    film.notes[index] = note[leading.end() :] if leading else note
                break
    if answer or not unclear:
        return None
    choices = {"ratings": "They are my ratings", "notes": "They are part of the notes"}
    return AmbiguousFileError(f"Are the numbers in these lines of {path} ratings?", "numbers", choices, details=unclear)

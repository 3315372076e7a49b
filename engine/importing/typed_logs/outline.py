"""Deciding which lines of a typed list are headings, and which are notes on the film above."""

import re
from pathlib import PurePosixPath

from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.tables.column_types import is_month, is_year
from engine.importing.tables.headings import is_period, is_specific, kind_from_heading, medium_from_headings
from engine.importing.tables.table import ImportContext, kind_from_name
from engine.importing.typed_logs.film_line import BRACKETED_YEAR, FRACTION, PUNCTUATION, TypedFilm
from engine.importing.typed_logs.lines import CHECKBOX, YEAR, TypedLine
from engine.text import plain_digits

_ABOUT_FILMS = re.compile(r"(?i)\b(films|movies|filme|pel[ií]culas|(film|movie) (log|diary|list|journal))\b")
# Markdown's headings have levels 1 to 6.
_BELOW_MARKDOWN = 7
# A later year on a line of its own is a heading, even if some film has it as its title.
_LAST_YEAR_AS_A_TITLE = "2012"


class Outline:
    def __init__(self, items: list[TypedLine], context: ImportContext, answers: Answers) -> None:
        self._first, self._context, self._is_title = items[:1], context, context.is_title
        self._indented = answers.indented
        self.is_bulleted = 2 * sum(item.is_marked for item in items) >= sum(not item.heading_level for item in items)
        self._months = sum(is_month(item.text.strip(PUNCTUATION)) for item in items if not item.is_marked)
        # "4/5 Heat" starts with a score only if all such lines do. Otherwise it starts with a date.
        fractions = [found for item in items if (found := FRACTION.match(item.text))]
        scales = {found[2] if int(found[1]) <= int(found[2]) else "" for found in fractions}
        self.starts_with_scores = scales in ({"5"}, {"10"})
        # Indented lines that could be notes or films, each with the line above it.
        self._unclear: dict[int, str] = {}

    def question(self, path: PurePosixPath) -> AmbiguousFileError | None:
        if self._indented or not self._unclear:
            return None
        choices = {
            "notes": "They are notes on the film above them",
            "groups": "They are films, and the line above them names a group",
            "films": "They are films, and so is the line above them",
        }
        cause = f"The indented lines in {path} could be notes or films:"
        return AmbiguousFileError(cause, "indented", choices, details=[*self._unclear.values()])

    def _note_unclear(self, parent: TypedLine, child: TypedLine) -> None:
        self._unclear[child.line] = f"“{child.text[:30]}” under “{parent.text[:30]}”"

    def is_note(self, item: TypedLine, film: TypedFilm, parent: TypedLine) -> bool:
        """Whether a line is a note on the film at `parent`."""
        if item.heading_level or not (parent.heading_level or item.depth > parent.depth):
            return False
        if item.is_marked and (film.year or CHECKBOX.match(item.text)):
            return False
        if item.depth > parent.depth and self._context.is_film(film.title, film.year):
            self._note_unclear(parent, item)
            return self._indented == "notes"
        return not (self._indented == "films" and item.is_marked)

    def _is_group(self, item: TypedLine, film: TypedFilm, child: TypedLine) -> bool:
        """Whether a line with another indented under it is the name of a group of films."""
        is_a_film = bool(film.status) or self._is_title(film.title)
        has_year_or_box = BRACKETED_YEAR.search(child.text) or CHECKBOX.match(child.text)
        if item.text.endswith(":") or (has_year_or_box and child.is_marked):
            if not is_a_film:
                return True
        elif is_a_film and not self._context.is_film(child.text):
            return False
        self._note_unclear(item, child)
        return self._indented in ("groups", None)

    def _is_film_heading(self, item: TypedLine, film: TypedFilm, following: TypedLine | None) -> bool:
        """Whether a heading such as "## Heat" is a film. "## Crime" over a list of films is not."""
        has_films = following and (
            following.is_marked
            or following.heading_level > item.heading_level
            or (
                not following.heading_level
                and (BRACKETED_YEAR.search(following.text) or self._is_title(following.text))
            )
        )
        return not has_films and item not in self._first and self._context.is_film(film.title)

    def is_heading(self, item: TypedLine, film: TypedFilm, following: TypedLine | None) -> bool:
        text, is_first = item.text.strip(PUNCTUATION), item in self._first
        is_a_film = bool(film.rating or film.imdb or BRACKETED_YEAR.search(text))
        if item.heading_level:
            return not (is_a_film or self._is_film_heading(item, film, following)) or bool(_ABOUT_FILMS.search(text))
        child = following if following and following.depth > item.depth and not following.heading_level else None
        if item.is_marked:
            is_label = is_period(text) or kind_from_name(text)
            return child is not None and not is_a_film and bool(is_label or self._is_group(item, film, child))
        if is_month(text):
            return self._months > 1 or " " in text or not self._is_title(text)
        if is_year(text):
            return is_first or not self._is_title(text) or plain_digits(text) > _LAST_YEAR_AS_A_TITLE
        if is_a_film or film.date or len(text.split()) > 8 or (self._is_title(text) and not item.text.endswith(":")):
            return False
        names_a_list = kind_from_name(text) or kind_from_heading(text) == "watchlist" or medium_from_headings([text])
        is_named = names_a_list and len(text.split()) <= 4
        is_above_bullets = self.is_bulleted and following is not None and following.is_marked
        if item.text.endswith(":") or is_named or is_above_bullets or (is_first and _ABOUT_FILMS.search(text)):
            return True
        return child is not None and not child.is_marked and self._is_group(item, film, child)


def heading_level_of(heading: TypedLine) -> int:
    """The level of a heading with no markup. Years nest inside named sections, and months inside years."""
    if kind_from_heading(heading.text) or is_specific(heading.text):
        return _BELOW_MARKDOWN + 3 * heading.depth
    return _BELOW_MARKDOWN + 3 * heading.depth + (1 if re.search(YEAR, heading.text) else 2)

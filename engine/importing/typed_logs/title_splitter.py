"""Lines such as "Rocky - Creed", where the title could be the first part, the last part or the whole line."""

import re
from itertools import islice
from pathlib import PurePosixPath

from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.tables.table import ImportContext
from engine.importing.typed_logs.film_line import TRAILING_NUMBER, TypedFilm, add_remarks, unquoted

# Where a title may end and a remark begin, and where a prefix, such as a series or a day, may end and a title begin.
_AFTER_TITLE = re.compile(r" [-–—|] | [(\[]|[,:] (?=[a-z\d])")
_BEFORE_TITLE = re.compile(r" [-–—|=>]+ |: |(?<=\d)[.,)\]]? |\t")
_MAX_SPLITS = 4


class TitleSplitter:
    def __init__(self, context: ImportContext, answers: Answers) -> None:
        self._context, self._answer = context, answers.split
        self._lines: list[str] = []
        self._examples: dict[str, str] = {}

    def question(self, path: PurePosixPath) -> AmbiguousFileError | None:
        if self._answer or not self._lines:
            return None
        choices = {part: f"The {part} part, as in “{title[:40]}”" for part, title in sorted(self._examples.items())}
        choices["whole"] = f"All of it, as in “{self._lines[0][:50]}”"
        cause = f"Which part is the title in these lines of {path}?"
        return AmbiguousFileError(cause, "split", choices, details=self._lines)

    def apply(self, film: TypedFilm) -> None:
        """Keep the part that the user chose as the title, or the other part if only that one is a film."""
        if film.medium or film.imdb or not (parts := self._parts(film)):
            return
        self._lines.append(film.title)
        self._examples = {part: title for part, (title, _) in parts.items()} | self._examples
        if self._answer != "whole":
            film.title, rest = parts.get(self._answer or "") or next(iter(parts.values()))
            notes, film.notes = film.notes, []
            add_remarks(film, rest)
            film.notes += notes

    def _parts(self, film: TypedFilm) -> dict[str, tuple[str, str]]:
        """The parts that are titles of films, each with the rest of the text."""
        context, text = self._context, film.title
        if context.catalogue is None or (context.is_known(text) and (film.year or not TRAILING_NUMBER.search(text))):
            return {}
        parts = {}
        for found in [] if film.year else islice(_AFTER_TITLE.finditer(text), _MAX_SPLITS):
            if context.is_title(text[: found.start()]):
                parts["first"] = text[: found.start()], text[found.start() :]
        for found in islice(_BEFORE_TITLE.finditer(text), _MAX_SPLITS):
            if not text[found.end() :].isdecimal() and context.is_film(text[found.end() :], film.year):
                parts.setdefault("last", (unquoted(text[found.end() :]), text[: found.end()]))
        if parts and film.year and match(context.catalogue, Film(text, int(film.year))).row is not None:
            return {}
        return parts

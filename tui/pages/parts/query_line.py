"""The line that `f` opens: what is typed there, and how it was read."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.query.model import Query, QueryError, Term
from engine.query.terms import TAG
from tui.model.styled_text import BLANK, Line, TextSpan, TextStyle, dim, key, plain, secondary

if TYPE_CHECKING:
    from engine.recommend.asking.interpretation import Interpretation

_MOST_TAGS = 6


class QueryLine:
    def __init__(self, before: Query, tags_starting: Callable[[str], list[str]]) -> None:
        self.before, self.text = before, before.text
        self.mistake = BLANK
        self._tags_starting = tags_starting
        # While a tag is being typed: its term, and the tags that it may become.
        self._open_tag: Term | None = None
        self.tags: list[str] = []

    @property
    def offer(self) -> Line:
        return [dim("Tab takes "), key(self.tags[0]), dim("".join(f" · {name}" for name in self.tags[1:_MOST_TAGS]))]

    def read(self, text: str) -> Query | None:
        """None for text with a mistake in it, which leaves the list as it was."""
        from engine.query.parsing import parse_query

        self.text, self.mistake, self.tags = text, BLANK, []
        try:
            query = parse_query(text, typing=True)
        except QueryError as error:
            self.mistake = [TextSpan(self._pointed(error), TextStyle.ERROR)]
            return None
        self._open_tag = next((term for term in query.terms if term.kind is TAG and term.is_partial), None)
        if self._open_tag:
            tags = self._tags_starting(self._open_tag.value)
            self.tags = [] if self._open_tag.value.casefold() in map(str.casefold, tags) else tags
        return query

    def finished(self) -> Query:
        from engine.query.parsing import parse_query, quoted

        if self._open_tag and self.tags:
            term = self._open_tag
            self.text = f"{self.text[: term.span.start]}{'-' * term.negated}tag:{quoted(self.tags[0])}"
        try:
            return parse_query(self.text)
        except QueryError as error:
            raise QueryError(self._pointed(error), error.span) from None

    def _pointed(self, error: QueryError) -> str:
        return f"{self.text[error.span.start : error.span.end][:40]} ← {error}"


def as_read(reading: Interpretation) -> Line:
    hint = [plain(". "), dim(reading.hint)] if reading.hint else []
    return [dim("Read as "), secondary(str(reading) or "any film"), *hint]

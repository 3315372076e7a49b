"""The two boxes that a page can have: the query line that `f` opens, and the search that `/` opens."""

from collections.abc import Hashable
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from engine.errors import MatineeError
from engine.query.model import QueryError
from engine.recommend.filters import EVERYTHING
from tui.model.requests import Destination, Go, Request
from tui.model.styled_text import BLANK, Line, TextSpan, TextStyle, dim, dotted, key, plain, secondary
from tui.model.view import SearchBox, View
from tui.pages.parts.page import Page, TextInput
lazy from engine.discover.completions import Completions
lazy from engine.query.parsing import parse_query

_IDEAS = "cheer me up · for my kids · hidden gem · no subtitles · mood: · by: · won:"
_DIARY_IDEAS = "watched: · stars: · tag: · is: · has: · by: · with: · genre: · mood:"


class QueryScope(Enum):
    """What a query is applied to, which decides how it is interpreted."""

    DIARY = auto()  # free words only filter the list
    WATCHLIST = auto()  # the same, but a mood or another everyday request ranks it
    CATALOGUE = auto()  # free words also rank it
    PICKS = auto()  # as for the catalogue, but seen films are left out


class QueryLine(TextInput):
    """A page's filters, and the box in which their query is typed. The list follows each key."""

    def __init__(self, page: Page[Any], scope: QueryScope) -> None:
        self._page, self._scope = page, scope
        self.filters = EVERYTHING
        self.examples = "slow korean thriller · like Heat but funny · 90s, no horror"
        self._query_before, self._text, self._error = self.filters.query, "", BLANK
        self._completions: Completions | None = None

    def do_filter(self) -> Request:
        query = self.filters.query
        self.is_open, self._query_before, self._text = True, query, query.text
        return Go(Destination.TYPING)

    def update(self, **changes: Any) -> None:
        """Change some fields of the filters."""
        self.filters = replace(self.filters, **changes)

    def clear(self) -> None:
        self.filters = replace(EVERYTHING, obscurity=self.filters.obscurity)

    def settings(self) -> Hashable:
        return self.filters

    def box(self) -> SearchBox:
        return SearchBox(self._text, self.examples)

    def set_text(self, text: str) -> None:
        """Text with a mistake in it leaves the list as it was."""
        self._text, self._error, self._completions = text, BLANK, None
        try:
            query = parse_query(text, typing=True)
        except QueryError as error:
            self._error = [TextSpan(self._describe(error), TextStyle.ERROR)]
            return
        self._completions = self._page.session.query_explainer.completions(text)
        self.update(query=query)

    def complete(self) -> bool:
        if not (completions := self._completions) or not completions.choices:
            return False
        self.set_text(completions.text)
        return completions.starts_a_term

    def accept(self) -> None:
        if self._completions and self._completions.is_needed:
            self._text = self._completions.text
        try:
            self.update(query=parse_query(self._text))
        except QueryError as error:
            raise QueryError(self._describe(error), error.span) from None

    def cancel(self) -> None:
        self.update(query=self._query_before)

    def stop_typing(self) -> None:
        self.is_open, self._error, self._completions = False, BLANK, None

    def adjust(self, view: View) -> View:
        if view.listing and (described := self.filters.described()):
            view = view._replace(listing=view.listing._replace(title=dotted(view.listing.title, *described)))
        if self._error:
            return view._replace(note=self._error)
        if self._completions and self._completions.choices:
            first, *others = self._completions.choices
            note = [dim("Tab completes "), key(first), *(dim(f" · {each}") for each in others)]
            # A plain word may be meant as it is, so its reading still comes first.
            return view._replace(
                note=[*self._interpretation(), plain("  "), *note] if self._completions.starts_a_term else note
            )
        if self.is_open and not self._text.strip():
            return view._replace(
                note=[dim("Try "), secondary(_DIARY_IDEAS if self._scope is QueryScope.DIARY else _IDEAS)]
            )
        return view._replace(note=self._interpretation()) if self.filters.query else view

    def _describe(self, error: QueryError) -> str:
        return f"{self._text[error.span.start : error.span.end][:40]} ← {error}"

    def _interpretation(self) -> Line:
        explainer, query = self._page.session.query_explainer, self.filters.query
        try:
            if self._scope is QueryScope.DIARY:
                interpretation = explainer.interpret_for_diary(query)
            elif self._scope is QueryScope.WATCHLIST:
                interpretation = explainer.interpret_for_watchlist(query)
            else:
                interpretation = explainer.interpret(query, for_picks=self._scope is QueryScope.PICKS)
        except MatineeError:
            return BLANK  # the list shows the error
        hint = [plain(". "), dim(interpretation.hint)] if interpretation.hint else []
        return [dim("Read as "), secondary(str(interpretation) or "any film"), *hint]


class SearchLine(TextInput):
    """A search for films by name. Its box stays after typing ends, until it is cancelled."""

    def __init__(self, *, always_open: bool) -> None:
        self.is_open = self._always_open = always_open
        self._typed = ""

    @property
    def text(self) -> str:
        return self._typed.strip()

    def open(self) -> Request:
        self.is_open, self._typed = True, ""
        return Go(Destination.TYPING)

    def close(self) -> None:
        self.is_open, self._typed = self._always_open, ""

    def settings(self) -> Hashable:
        return self.is_open, self.text

    def box(self) -> SearchBox:
        return SearchBox(self._typed, "/ finds any film, director or actor")

    def set_text(self, text: str) -> None:
        self._typed = text

    def cancel(self) -> Request:
        self.close()
        return Go(Destination.OUT_OF_SEARCH)

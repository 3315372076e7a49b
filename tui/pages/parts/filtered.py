"""A list of films with the query line, the pane and every film key."""

import asyncio
from collections.abc import Hashable
from dataclasses import replace

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.recommend.filters import EVERYTHING, Filters
from engine.state.values import TASTE, Method
from tui.model.requests import Destination, Go, Request
from tui.model.styled_text import Line, dotted
from tui.model.view import Detail, Row, SearchBox, View
from tui.pages.parts.cursor import Item
from tui.pages.parts.film_detail import PAUSE_SECONDS, bulleted, film_detail
from tui.pages.parts.film_keys import FilmKeys
from tui.pages.parts.page import ListPage
from tui.pages.parts.query_line import QueryLine, as_read


class FilteredPage(FilmKeys[Item], ListPage[Item, Row]):
    holds = True
    filters = EVERYTHING
    lists_picks = False  # seen films are left out
    words_rank = False  # as in a list from the catalogue. On the person's own lists they only narrow
    examples = "slow korean thriller · like Heat but funny · 90s, no horror"
    _line: QueryLine | None = None  # while it is open

    @property
    def query(self) -> Hashable:
        return self.filters

    @property
    def method(self) -> Method:
        return TASTE

    def view(self) -> View:
        view = super().view()
        if view.listing and (described := self.filters.described()):
            view = view._replace(listing=view.listing._replace(title=dotted(view.listing.title, *described)))
        if self._line and self._line.mistake:
            return view._replace(note=self._line.mistake)
        if self._line and self._line.tags:
            return view._replace(note=self._line.offer)
        return view._replace(note=self._reading()) if self.filters.query else view

    def box(self) -> SearchBox | None:
        return SearchBox(self._line.text, self.examples) if self._line else super().box()

    def type(self, text: str) -> None:
        if self._line is None:
            super().type(text)
        elif (query := self._line.read(text)) is not None:
            self.set_filters(replace(self.filters, query=query))

    def accept_typed(self) -> None:
        if self._line:
            self.set_filters(replace(self.filters, query=self._line.finished()))

    def cancel_typed(self) -> Request:
        if self._line is None:
            return super().cancel_typed()
        return self.set_filters(replace(self.filters, query=self._line.before))

    def stop_typing(self) -> None:
        self._line = None

    def when_empty(self) -> str:
        if self.filters.narrows:
            return "No film fits this. Esc clears it, and f changes it."
        return self.when_unfiltered_and_empty()

    def when_unfiltered_and_empty(self) -> str:
        return ""

    def detail(self, item: Item) -> Detail:
        film, recommendations, method = self.film_of(item), self.session.recommendations, self.method
        details, matches = recommendations.film_info(film, method), self.matches(film)
        if details.card.is_seen:
            return film_detail(self.session, details, judgement=matches)
        if details.card.reason or not self.viewport.hurried:
            reasons = bulleted("Because", recommendations.because(film, method))
            return film_detail(self.session, details, judgement=[*matches, *reasons])

        async def explain() -> None:
            await asyncio.sleep(PAUSE_SECONDS)
            recommendations.because(film, method)

        # Reasons cost more than a search, and nobody reads them while typing.
        return film_detail(self.session, details, judgement=matches)._replace(later=explain)

    def matches(self, film: Film) -> list[Line]:
        if not self.filters.query:
            return []
        return bulleted(
            "What fits", [match.text for match in self.session.query_explainer.match_reasons(film, self.filters.query)]
        )

    def do_filter(self) -> Request:
        self._line = QueryLine(self.filters.query, self.session.tags.starting)
        return Go(Destination.TYPING)

    def set_filters(self, filters: Filters) -> Request:
        self.filters = filters
        return None

    def do_back(self) -> Request:
        if self.filters.narrows:
            return self.set_filters(replace(EVERYTHING, obscurity=self.filters.obscurity))
        return super().do_back()

    def _reading(self) -> Line:
        explainer, query = self.session.query_explainer, self.filters.query
        try:
            if self.words_rank:
                return as_read(explainer.interpret(query, for_picks=self.lists_picks))
            return as_read(explainer.interpret_for_diary(query))
        except MatineeError:
            return ()  # the list says what is wrong

"""For you: the picks."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from engine.catalogue.film import Film
from engine.recommend.picks import HEADING, METHODS, MOST_OBSCURE
from engine.state.values import Method
from tui.model.actions import Action, with_hint
from tui.model.requests import Request
from tui.model.styled_text import Line, dim, dotted, secondary, strong
from tui.pages.parts.film_list_page import RankedPage
from tui.pages.parts.page import after
from tui.render.charts import dial
from tui.render.wording import download_hint

_WATCHLIST_FILTERS = (None, False, True)


class ForYouPage(RankedPage):
    lists_picks = True
    _method = METHODS[0]

    @property
    def method(self) -> Method:
        return Method(self._method, self.session.clusters.level if self._method == "clusters" else None)

    @property
    def query(self) -> Hashable:
        return self.filters, self.method

    def load(self) -> list[Film]:
        return self.session.recommendations.picks(self.wanted, self.filters, self.method)

    def heading(self) -> Line:
        return [strong(HEADING)]

    def aside(self) -> Line:
        method = self.session.recommendations.method_used(self.method)
        position = dial(self.filters.obscurity, MOST_OBSCURE)
        return [secondary(method), dim(" · familiar "), secondary(position), dim(" obscure")]

    def list_title(self) -> str:
        names = [] if self.trouble else self.session.clusters.names_in(self.filters)
        return dotted(*names) or "Picks"

    def hints(self) -> Sequence[str | Action]:
        obscurer = with_hint("dial_up", "obscurer")
        return (
            "rate",
            "want",
            "hide",
            "find",
            with_hint("filter", "ask"),
            "method",
            "next_screen",
            "log",
            "similar",
            obscurer,
            "undo",
        )

    def note(self) -> str:
        recommendations, library, years = self.session.recommendations, self.session.library, self.filters.query.years
        if self.cursor.current is None:
            return ""
        if years and years[1] > library.last_year and (offer := download_hint(library)):
            return offer
        if note := recommendations.note(self.method):
            return note
        is_taste = recommendations.method_used(self.method) == "taste"
        return "Ordered by how likely you are to watch it and like it." if is_taste else ""

    def when_unfiltered_and_empty(self) -> str:
        return "You have seen every film in this library. Ctrl+G gets the full catalogue."

    def do_method(self) -> None:
        self._method = after(METHODS, self._method)

    def do_watchlist_filter(self) -> Request:
        return self.set_filters(replace(self.filters, watchlist=after(_WATCHLIST_FILTERS, self.filters.watchlist)))

    def do_dial_up(self) -> Request:
        return self.set_filters(replace(self.filters, obscurity=min(self.filters.obscurity + 1, MOST_OBSCURE)))

    def do_dial_down(self) -> Request:
        return self.set_filters(replace(self.filters, obscurity=max(self.filters.obscurity - 1, 0)))

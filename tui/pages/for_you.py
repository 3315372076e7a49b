"""For you: the recommended films."""

from collections.abc import Hashable

from engine.catalogue.film import Film
from engine.recommend.picks import HEADING, METHODS, MOST_OBSCURE
from engine.session.session import Session
from engine.state.values import Method
from tui.model.actions import with_hint
from tui.model.styled_text import dim, dotted, secondary, strong
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import PageText
from tui.pages.parts.switches import next_choice
from tui.pages.parts.text_inputs import QueryScope
from tui.render.charts import dial
from tui.render.wording import download_hint

# Any film, none from the watchlist, or only those from the watchlist.
_WATCHLIST_FILTERS = (None, False, True)
_HINTS = (
    "rate", "want", "hide", "find", with_hint("filter", "ask"), "method", "next_screen", "log", "similar",
    with_hint("dial_up", "more obscure"), "undo",
)  # fmt: skip


class ForYouPage(FilmListPage[Film]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, FILMS._replace(scope=QueryScope.PICKS))
        self._batches = self._add(Batches(self))
        self._method_name = METHODS[0]

    def settings(self) -> Hashable:
        return self._method()

    def load(self) -> list[Film]:
        return self.session.recommendations.picks(self._batches.size, self.filters, self._method())

    def text(self) -> PageText:
        method_used = self.session.recommendations.method_used(self._method())
        obscurity = dial(self.filters.obscurity, MOST_OBSCURE)
        clusters = [] if self.error else self.session.clusters.names_in(self.filters)
        return PageText(
            heading=[strong(HEADING)],
            aside=[secondary(method_used), dim(" · familiar "), secondary(obscurity), dim(" obscure")],
            list_title=dotted(*clusters) or "Picks",
            note="" if self.cursor.current is None else self._note(method_used),
            hints=_HINTS,
            when_empty="You have seen every film in this library. Ctrl+G gets the full catalogue.",
        )

    def do_method(self) -> None:
        self._method_name = next_choice(METHODS, self._method_name)

    def do_watchlist_filter(self) -> None:
        self.query_line.update(watchlist=next_choice(_WATCHLIST_FILTERS, self.filters.watchlist))

    def do_dial_up(self) -> None:
        self.query_line.update(obscurity=min(self.filters.obscurity + 1, MOST_OBSCURE))

    def do_dial_down(self) -> None:
        self.query_line.update(obscurity=max(self.filters.obscurity - 1, 0))

    def _method(self) -> Method:
        return Method(self._method_name, self.session.clusters.level if self._method_name == "clusters" else None)

    def _note(self, method_used: str) -> str:
        library, years = self.session.library, self.filters.query.years
        if years and years[1] > library.last_year and (hint := download_hint(library)):
            return hint
        if note := self.session.recommendations.note(self._method()):
            return note
        return "Ordered by how likely you are to watch it and like it." if method_used == "taste" else ""

"""A director's or an actor's films, with the person's ratings and predictions."""

from collections.abc import Hashable, Sequence

from engine.catalogue.film import Film
from engine.discover.filmmakers import FilmOrder
from engine.session.session import Session
from engine.text import counted
from tui.model.styled_text import Line, dim, dotted, strong
from tui.pages.parts.film_list_page import RankedPage
from tui.pages.parts.page import after


class FilmmakerPage(RankedPage):
    reshuffles = False

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self._name, self._order = name, FilmOrder.BEST_KNOWN
        self._record = ""

    @property
    def query(self) -> Hashable:
        return self.filters, self._order

    def load(self) -> list[Film]:
        films = self.session.filmmakers.films(self._name, self._order, self.filters)
        standing = self.session.filmmakers.seen_summary(films)
        mean = f"you average {standing.mean:.1f}" if standing.mean else ""
        self._record = dotted(f"{standing.seen:,} of {counted(len(films), 'film')} seen", mean)
        return films

    def heading(self) -> Line:
        return [strong(self._name)]

    def aside(self) -> Line:
        return [dim(self._record)]

    def list_title(self) -> str:
        return f"{self._order.capitalize()} first"

    def hints(self) -> Sequence[str]:
        return ("back", "rate", "want", "order", "log", "filter", "cast", "find")

    def do_order(self) -> None:
        self._order = after(list(FilmOrder), self._order)

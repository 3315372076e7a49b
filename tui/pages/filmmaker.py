"""The films of anybody in the credits, with the user's ratings and predictions."""

from collections.abc import Hashable

from engine.catalogue.film import Film
from engine.discover.filmmakers import FilmOrder
from engine.session.session import Session
from engine.text import counted
from tui.model.styled_text import dim, dotted, strong
from tui.pages.parts.film_list_page import FILMS, FilmListPage
from tui.pages.parts.page import PageText, RowHold
from tui.pages.parts.switches import next_choice


class FilmmakerPage(FilmListPage[Film]):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, FILMS, RowHold.CURRENT)
        self._name, self._order = name, FilmOrder.BEST_KNOWN
        self._progress = ""

    def settings(self) -> Hashable:
        return self._order

    def load(self) -> list[Film]:
        films = self.session.filmmakers.films(self._name, self._order, self.filters)
        seen = self.session.filmmakers.seen_summary(films)
        average = f"your average is {seen.mean:.1f}" if seen.mean else ""
        self._progress = dotted(f"{seen.seen:,} of {counted(len(films), 'film')} seen", average)
        return films

    def text(self) -> PageText:
        return PageText(
            heading=[strong(self._name)],
            aside=[dim(self._progress)],
            list_title=f"{self._order.capitalize()} first",
            hints=("back", "rate", "want", "order", "log", "filter", "cast", "find"),
        )

    def do_order(self) -> None:
        self._order = next_choice(list(FilmOrder), self._order)

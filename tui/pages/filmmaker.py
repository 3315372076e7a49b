"""The films of anybody in the credits, with the user's ratings and predictions."""

from engine.catalogue.film import Film
from engine.discover.filmmakers import FilmOrder
from engine.recommend.pick_order import PickOrder
from engine.session.session import Session
from engine.text import counted
from tui.model.styled_text import dim, dotted, strong
from tui.pages.parts.film_list_page import FILMS, FilmListPage
from tui.pages.parts.page import PageText, RowHold
from tui.pages.parts.pick_sort import PickSort


class FilmmakerPage(FilmListPage[Film]):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, FILMS, RowHold.CURRENT)
        self._name = name
        self._sort = self._add(PickSort(session, list(FilmOrder), [PickOrder.PREDICTED, PickOrder.LENGTH]))
        self._progress = ""

    def load(self) -> list[Film]:
        films = self.session.filmmakers.films(self._name, self._order, self.filters)
        seen = self.session.filmmakers.seen_summary(films)
        average = f"your average is {seen.mean:.1f}" if seen.mean else ""
        self._progress = dotted(f"{seen.seen:,} of {counted(len(films), 'film')} seen", average)
        return self._sort.sorting.applied(films, self.session.recommendations.stars)

    def text(self) -> PageText:
        return PageText(
            heading=[strong(self._name)],
            aside=[dim(self._progress)],
            list_title=f"{self._order.capitalize()} first" if self._order is self._sort.order else "Films",
            hints=("back", "rate", "want", "order", "log", "filter", "cast", "find"),
        )

    @property
    def _order(self) -> FilmOrder:
        return self._sort.order if isinstance(self._sort.order, FilmOrder) else FilmOrder.BEST_KNOWN

"""Films that are similar to one film."""

from engine.catalogue.film import Film
from engine.session.session import Session
from tui.model.styled_text import strong
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import PageText
from tui.pages.parts.pick_sort import PickSort


class SimilarPage(FilmListPage[Film]):
    def __init__(self, session: Session, film: Film) -> None:
        super().__init__(session, FILMS)
        self._film = film
        self._batches = self._add(Batches(self))
        self._sort = self._add(PickSort(session))

    def load(self) -> list[Film]:
        similar = self.session.recommendations.similar
        return self._sort.films(lambda n: similar(self._film, n, self.filters), self._batches.size)

    def text(self) -> PageText:
        return PageText(
            heading=[strong(f"Films like {self._film.label}")],
            list_title="Most similar",
            hints=("back", "rate", "want", "log", "similar", "filter", "order", "find"),
        )

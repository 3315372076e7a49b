"""Films that are similar to one film."""

from engine.catalogue.film import Film
from engine.session.session import Session
from tui.model.styled_text import strong
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import PageText


class SimilarPage(FilmListPage[Film]):
    def __init__(self, session: Session, film: Film) -> None:
        super().__init__(session, FILMS)
        self._film = film
        self._batches = self._add(Batches(self))

    def load(self) -> list[Film]:
        return self.session.recommendations.similar(self._film, self._batches.size, self.filters)

    def text(self) -> PageText:
        return PageText(
            heading=[strong(f"Films like {self._film.label}")],
            list_title="Most similar first",
            hints=("back", "rate", "want", "log", "similar", "filter", "find"),
        )

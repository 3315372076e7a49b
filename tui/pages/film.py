"""One film across the whole width of the window, with its notes in full."""

from engine.catalogue.film import Film
from engine.session.session import Session
from tui.model.requests import Request, ScrollPane, ShowMessage
from tui.model.styled_text import BLANK, dim, strong
from tui.model.view import Detail
from tui.pages.parts.film_detail import bulleted, film_detail
from tui.pages.parts.film_keys import FilmKeys
from tui.pages.parts.page import Page, PageText

_HINTS = (
    "back", "rate", "log", "want", "similar", "director", "cast", "where", "imdb", "edit", "like", "add_to_list",
    "correct",
)  # fmt: skip


class FilmPage(Page[Film]):
    def __init__(self, session: Session, film: Film) -> None:
        super().__init__(session, key=lambda film: film.key)
        self._film = film
        self._add(FilmKeys(self, self.current_film))

    def current_film(self) -> Film:
        return self.cursor.current or self._film

    def load(self) -> list[Film]:
        return [self.session.current_film(self._film) or self._film]

    def text(self) -> PageText:
        film = self.current_film()
        recorded_as = record.film.label if (record := self.session.record(film)) else film.label
        aside = BLANK if recorded_as == film.label else [dim(f"Recorded as {recorded_as}")]
        return PageText([strong(film.label)], aside, note=self.error, hints=_HINTS)

    def table(self) -> None:
        return None

    def detail(self, item: Film) -> Detail:
        recommendations = self.session.recommendations
        info = recommendations.film_info(item)
        because = () if info.card.is_seen else recommendations.because(item)
        return film_detail(self.session, info, reasons=bulleted("Because", because), in_full=True)

    def move(self, by: int) -> Request:
        return ScrollPane(by)

    def do_open(self) -> Request:
        return ShowMessage("This page already shows everything about the film. Esc goes back.")

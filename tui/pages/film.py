"""One film with the whole width, and its notes in full."""

from collections.abc import Sequence

from engine.catalogue.film import Film
from engine.session.session import Session
from tui.model.requests import Request, ShowMessage
from tui.model.styled_text import BLANK, Line, dim, strong
from tui.model.view import Detail
from tui.pages.parts.film_detail import bulleted, film_detail
from tui.pages.parts.film_keys import FilmKeys
from tui.pages.parts.page import TextPage


class FilmPage(FilmKeys[Film], TextPage[Film]):
    def __init__(self, session: Session, film: Film) -> None:
        super().__init__(session)
        self._film = film

    def load(self) -> list[Film]:
        return [self.session.current_film(self._film) or self._film]

    def film_of(self, item: Film) -> Film:
        return item

    def heading(self) -> Line:
        return [strong(self.subject().label)]

    def aside(self) -> Line:
        record = self.record()
        differs = record and record.film.label != self.subject().label
        return [dim(f"Recorded as {record.film.label}")] if record and differs else BLANK

    def detail(self, item: Film) -> Detail:
        recommendations = self.session.recommendations
        details = recommendations.film_info(item)
        reasons = () if details.card.is_seen else recommendations.because(item)
        return film_detail(self.session, details, judgement=bulleted("Because", reasons), whole=True)

    def hints(self) -> Sequence[str]:
        return (
            "back",
            "rate",
            "log",
            "want",
            "similar",
            "director",
            "cast",
            "where",
            "imdb",
            "edit",
            "like",
            "add_to_list",
            "correct",
        )

    def do_open(self) -> Request:
        return ShowMessage("This is the whole entry. Esc goes back.")

"""Films like one film."""

from collections.abc import Sequence

from engine.catalogue.film import Film
from engine.session.session import Session
from tui.model.styled_text import Line, strong
from tui.pages.parts.film_list_page import RankedPage


class SimilarPage(RankedPage):
    def __init__(self, session: Session, film: Film) -> None:
        super().__init__(session)
        self._film = film

    def load(self) -> list[Film]:
        return self.session.recommendations.similar(self._film, self.wanted, self.filters)

    def heading(self) -> Line:
        return [strong(f"Films like {self._film.label}")]

    def list_title(self) -> str:
        return "Most alike first"

    def hints(self) -> Sequence[str]:
        return ("back", "rate", "want", "log", "similar", "filter", "find")

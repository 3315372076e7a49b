"""Films like one film."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.catalogue.film import Film
from tui.charts import Line
from tui.screens.film_list import FilmList

if TYPE_CHECKING:
    from tui.app import MatineeApp


class Similar(FilmList):
    def __init__(self, app: MatineeApp, film: Film) -> None:
        super().__init__(app)
        self._film = film

    def load(self) -> list[Film]:
        return self.films(self.adviser.similar(self._film, self.wanted, self.filters))

    def heading(self) -> tuple[Line, Line]:
        return [(f"Films like {self._film.label}", "title")], [(self.described_filters(), "dim")]

    def hints(self) -> tuple[str, ...]:
        return ("back", "rate", "want", "log", "similar", "filter", "find")

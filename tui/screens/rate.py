"""Rate: search the catalogue, or go through films the person has probably seen."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from tui.charts import Line
from tui.lines import paragraphs
from tui.screens.film_list import FilmList
from tui.widgets.film_rows import film_detail
from tui.widgets.search_box import SearchBox

if TYPE_CHECKING:
    from tui.app import MatineeApp

_RESULTS, _BEFORE_ADD = 40, 5


def _is_new(film: Film) -> bool:
    return film.key == (None, None)


class Rate(FilmList):
    name = "Rate"

    def __init__(self, app: MatineeApp) -> None:
        super().__init__(app)
        self.box = SearchBox()
        self.text = ""  # what the list shows the results of
        self.skipped: list[int] = []
        self._missed = False

    def load(self) -> list[Film]:
        from engine.profiles.finder import own_film

        self._missed = False
        if not self.text.strip():
            return self.films(self.adviser.questions(self.wanted, self.skipped, self.filters))
        found = self.workspace.finder.search(self.text, _RESULTS)
        self._missed = not found.convincing
        new = []
        with suppress(MatineeError):
            new = [own_film(self.text)]
        # Where a good match leads, Add still has to be in view.
        at = 0 if self._missed else _BEFORE_ADD
        return [*found.films[:at], *new, *found.films[at:]]

    def search(self) -> None:
        if self.box.text != self.text:
            self.text = self.box.text
            self.restart()

    def subject(self) -> Film:
        film = super().subject()
        return self.workspace.finder.exactly(self.text, new=True) if _is_new(film) else film

    def still_there(self, item: Any) -> Any:
        return super().still_there(self.subject() if _is_new(item) else item) or (item if _is_new(item) else None)

    def change_catalogue(self, translate: Callable[[Film], Film | None]) -> None:
        self.skipped = []
        super().change_catalogue(translate)

    def rows(self, items: list[Any], width: int) -> list[Line]:
        known = iter(super().rows([film for film in items if not _is_new(film)], width))
        return [[("+     ", "key"), (f"Add “{film.label}”", "")] if _is_new(film) else next(known) for film in items]

    def detail(self, width: int, height: int) -> list[Line]:
        film = self.cursor.current
        if film is None:
            return []
        if not _is_new(film):
            # Reasons cost more than the search, and nobody reads them while typing.
            return film_detail(self.workspace, self.adviser, film, width, because=not self.box.focused)
        advice = (
            ""
            if film.year
            else "Type its year after the title, and it links up by itself when a larger catalogue has it."
        )
        how = "Rate it, log it or press Enter, and it becomes a film of your own."
        return [*paragraphs([f"Add {film.label}"], width, "title"), [], *paragraphs([how, "", advice], width)]

    def heading(self) -> tuple[Line, Line]:
        about = f"among {len(self.workspace.library):,} films" if self.text.strip() else "Films you have probably seen"
        return self.box.line(self.app.size.width - 8), [(self.described_filters() or about, "dim")]

    def last_column(self, film: Film, record: Record | None) -> str:
        return ", ".join((*film.directors, *film.other_titles[:1]))

    def unexplained(self) -> list[Film]:
        return []

    def click_heading(self, x: int) -> None:
        self.box.focused = True

    def hints(self) -> tuple[str, ...]:
        if self.box.focused:
            return ("open:to the results", "back")
        return ("rate", "half_up", "skip", "find", "log", "want", "next_screen", "seen", "similar", "undo")

    def note(self) -> str:
        return self.app.data.offer("Not there?") if self._missed else ""

    def when_empty(self) -> str:
        return "No film has that id." if self.text.strip() else "No films are left to ask about. / finds any film."

    def offers(self, action: str) -> bool:
        return action != "filter" or not self.text.strip()

    def do_open(self) -> None:
        if self.cursor.items and _is_new(self.cursor.current):
            self.edited(self.workspace.edits.add(self.subject()))
        else:
            super().do_open()

    def do_skip(self) -> None:
        film = self.subject()
        if self.text.strip() or film.row is None or self.record():
            self.move(1)
        else:
            self.skipped.append(film.row)
            self.reload_in_place()
            self.move(1)

    def do_back(self) -> None:
        if self.text or self.app.nav.came_from:
            self.app.nav.leave_search()
        else:
            super().do_back()

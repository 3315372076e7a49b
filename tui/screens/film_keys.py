"""What the keys do to the film under the cursor, on any screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.drafts import Drafts
from engine.profiles.records import Record, Viewing
from tui.screens.page import Page


class FilmKeys(Page):
    def film_of(self, item: Any) -> Film:
        film: Film = item
        return film

    def subject(self) -> Film:
        if self.cursor.current is None:
            raise MatineeError("There is no film here. Press / to find one.")
        return self.film_of(self.cursor.current)

    def record(self) -> Record | None:
        return self.workspace.edits.stored(self.subject())

    def edited(self, label: str) -> None:
        """Show an edit, which is on disk by now."""
        self.app.tell(label)
        self.reload_in_place()

    def do_rate(self, key: str) -> None:
        self.set_stars(float(key))

    def set_stars(self, stars: float | None) -> None:
        self.edited(self.workspace.edits.rate(self.subject(), stars))

    def do_half_up(self) -> None:
        self.nudge(0.5)

    def do_half_down(self) -> None:
        self.nudge(-0.5)

    def nudge(self, by: float) -> None:
        record = self.record()
        if not (record and record.stars):
            raise MatineeError("Rate it with 1-5 first; + and - then change it by half a star.")
        self.set_stars(min(max(record.stars + by, 0.5), 5))

    def do_clear(self) -> None:
        if not ((record := self.record()) and record.stars):
            raise MatineeError(f"{self.subject().label} has no rating to clear.")
        self.set_stars(None)

    def do_seen(self) -> None:
        if (record := self.record()) and (record.stars or record.viewings):
            self.app.tell(f"{self.subject().label} already counts as seen. l logs another viewing.")
        else:
            self._toggle("seen")

    def do_want(self) -> None:
        self._toggle("wanted")

    def do_hide(self) -> None:
        self._toggle("hidden")

    def do_like(self) -> None:
        self._toggle("liked")

    def _toggle(self, mark: str) -> None:
        self.edited(self.workspace.edits.mark(self.subject(), mark, not getattr(self.record(), mark, False)))

    def do_log(self) -> None:
        self.open_log(None)

    def do_edit(self) -> None:
        film, record = self.subject(), self.record()
        if record and record.viewings:
            self.open_log(max(record.viewings, key=lambda viewing: (viewing.date or "", viewing.id)))
        elif record and film.row is None:
            self._retitle(film)
        else:
            raise MatineeError(f"{film.label} has no diary entry to edit. l logs one.")

    def do_delete(self) -> None:
        self.app.tell(self.workspace.edits.forget(self.subject()) + ". u undoes it.")
        self.reload()

    def open_log(self, viewing: Viewing | None) -> None:
        from tui.dialogs.log import LogForm

        film, edits = self.subject(), self.workspace.edits
        drafts = Drafts(self.workspace.profile, film, self.record(), viewing)
        self.app.open(
            LogForm(film, self.record(), viewing, drafts, lambda typed: self.edited(edits.log(film, typed, viewing)))
        )

    def _retitle(self, film: Film) -> None:
        from engine.profiles.finder import own_film
        from tui.dialogs.forms import Question

        edits = self.workspace.edits
        self.app.open(
            Question("Title and year", lambda text: self.edited(edits.retitle(film, own_film(text))), film.label)
        )

    def do_add_to_list(self) -> None:
        from tui.dialogs.choice import Choice, Option

        film, workspace = self.subject(), self.workspace

        def add(name: str) -> Callable[[], None]:
            return lambda: self.edited(workspace.edits.add_to_list(film, name))

        def new(typed: str) -> list[Option]:
            return [Option(f"New list “{typed}”", add(typed))] if typed and not workspace.edits.find_list(typed) else []

        options = [
            Option(each.name, add(each.name), f"{len(each.items):,}") for each in workspace.profile.lists.values()
        ]
        self.app.open(
            Choice(f"Add {film.label} to a list", options, more=new, placeholder="Choose one, or type a new name")
        )

    def do_correct(self) -> None:
        from tui.dialogs.choice import Choice, Option

        film, record, workspace = self.subject(), self.record(), self.workspace
        if record is None:
            raise MatineeError("Only a film in your diary can be matched to another.")

        def correct(meant: Film | None) -> Callable[[], None]:
            def act() -> None:
                self.app.tell(workspace.edits.correct(film, meant))
                self.app.nav.corrected()

            return act

        def found(typed: str) -> list[Option]:
            films = [
                each for each in workspace.finder.search(typed or record.film.title, 12).films if each.key != film.key
            ]
            options = [
                Option(each.label, correct(each), ", ".join(each.genres[:2])) for each in films if each.row is not None
            ]
            rename = [Option("Mend its title or year…", lambda: self._retitle(film))] if film.row is None else []
            return [*options, Option("None of the catalogue's: keep it as my own film", correct(None)), *rename]

        self.app.open(
            Choice(f"Which film is “{record.film.label}”?", [], more=found, placeholder="Search the catalogue")
        )

    def do_similar(self) -> None:
        from tui.screens.similar import Similar

        self.app.nav.visit(Similar(self.app, self.subject()))

    def do_open(self) -> None:
        from tui.screens.film import FilmPage

        self.app.nav.visit(FilmPage(self.app, self.subject()))

    def do_imdb(self) -> None:
        self._browse("imdb")

    def do_letterboxd(self) -> None:
        self._browse("letterboxd")

    def _browse(self, site: str) -> None:
        self.app.open_url(address := self.subject().page(site))
        self.app.tell(address)

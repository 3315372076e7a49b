"""The keys that act on the film under the cursor."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.session.session import Session
from engine.text import counted
from tui.model.actions import ACTIONS
from tui.model.requests import (
    AskText,
    Choose,
    Destination,
    EditEntry,
    FilmsOf,
    Go,
    OneFilm,
    OpenUrl,
    Option,
    Play,
    Request,
    ShowMessage,
    SimilarTo,
)
from tui.model.view import View
from tui.pages.parts.page import Page, PagePart
lazy from engine.profiles.linking.finder import own_film
lazy from tui.flows.bulk_edits import choose_list

_MOST_CORRECTIONS = 12
_PLAY_ACTIONS = ("play", "play_for_all")


class FilmKeys(PagePart):
    def __init__(
        self,
        page: Page[Any],
        film: Callable[[], Film],
        viewing_to_rate: Callable[[], Viewing | None] = lambda: None,
        report: Callable[[str], Request] = ShowMessage,
    ) -> None:
        """`film` gives the film to act on, and `report` tells the user about an edit that has been saved."""
        self._page, self._film, self._viewing_to_rate, self._report = page, film, viewing_to_rate, report

    def adjust(self, view: View) -> View:
        """The footer starts with the key that plays, for a film that can be watched."""
        available, play = self._session.availability, next(filter(self._page.offers, _PLAY_ACTIONS), None)
        with suppress(MatineeError):
            if available.sources and play and available.names(self._film()):
                return view._replace(hints=[ACTIONS[play], *view.hints])
        return view

    def record(self) -> Record | None:
        return self._session.record(self._film())

    def report_removal(self, message: str) -> Request:
        """Report an edit whose row should leave the list at once."""
        self._page.refresh(hold=False)
        return self._report(message)

    def edit_viewing(self, viewing: Viewing | None) -> Request:
        """Open the form for a viewing, or for a new one."""
        return EditEntry(self._session.entry_form(self._film(), viewing), self._report)

    def change_stars(self, by: float) -> Request:
        record = self.record()
        if not (record and record.stars):
            raise MatineeError("Rate it with 1-5 first; + and - then change it by half a star.")
        return self._set_stars(min(max(record.stars + by, 0.5), 5))

    def do_rate(self, key: str) -> Request:
        return self._set_stars(float(key))

    def do_half_up(self) -> Request:
        return self.change_stars(0.5)

    def do_half_down(self) -> Request:
        return self.change_stars(-0.5)

    def do_clear(self) -> Request:
        if not ((record := self.record()) and record.stars):
            raise MatineeError(f"{self._film().label} has no rating to clear.")
        return self._set_stars(None)

    def do_seen(self) -> Request:
        if (record := self.record()) and (record.stars or record.viewings):
            return ShowMessage(f"{self._film().label} already counts as seen. Press l to log another viewing.")
        return self._mark("seen", not (record and record.seen))

    def do_want(self) -> Request:
        return self._mark("wanted", not ((record := self.record()) and record.wanted))

    def do_hide(self) -> Request:
        return self._mark("hidden", not ((record := self.record()) and record.hidden))

    def do_like(self) -> Request:
        return self._mark("liked", not ((record := self.record()) and record.liked))

    def do_log(self) -> Request:
        return self.edit_viewing(None)

    def do_play(self) -> Request:
        return Play(self._film())

    def do_edit(self) -> Request:
        film, record = self._film(), self.record()
        if record and record.viewings:
            return self.edit_viewing(max(record.viewings, key=lambda viewing: (viewing.date or "", viewing.id)))
        if record and film.row is None:
            return self._retitle(film)
        raise MatineeError(f"{film.label} has no viewing to edit. Press l to log one.")

    def do_delete(self) -> Request:
        viewings = record.viewings if (record := self.record()) else ()
        message = self._session.edits.forget(self._film())
        if viewings:
            message += f", with {counted(len(viewings), 'viewing')}"
        return self.report_removal(f"{message}. u undoes it.")

    def do_add_to_list(self) -> Request:
        film, edits = self._film(), self._session.edits
        title = f"Add {film.label} to a list"
        return choose_list(self._session, title, lambda name: self._report(edits.add_to_list(film, name)))

    def do_correct(self) -> Request:
        film, record, session = self._film(), self.record(), self._session
        if record is None:
            raise MatineeError("Only a film in your diary can be matched to another.")

        def correct(intended: Film | None) -> Request:
            message = session.edits.correct(film, intended)
            self._page.refresh(hold=False)
            # The record is now another film, so close any pages that are about the old one.
            return Go(Destination.TOP_OF_TAB, message)

        def search(typed: str) -> list[Option]:
            options = [
                Option(each.label, partial(correct, each), ", ".join(each.genres[:2]))
                for each in session.search(typed or record.film.title, _MOST_CORRECTIONS).films
                if each.row is not None and each.key != film.key
            ]
            options.append(Option("None of these: keep it as my own film", partial(correct, None)))
            if film.row is None:
                options.append(Option("Change its title or year…", partial(self._retitle, film)))
            return options

        return Choose(f"Which film is “{record.film.label}”?", (), more=search, placeholder="Search the catalogue")

    def do_similar(self) -> Request:
        return Go(SimilarTo(self._film()))

    def do_open(self) -> Request:
        return Go(OneFilm(self._film()))

    def do_director(self) -> Request:
        directors = self._session.recommendations.film_info(self._film()).card.directors
        return Go(FilmsOf(directors[0])) if len(directors) == 1 else self._choose_person(dict.fromkeys(directors, ""))

    def do_cast(self) -> Request:
        info = self._session.recommendations.film_info(self._film())
        credited = info.facts.credited(info.card.directors)
        # The cast comes first, because `D` already leads to the directors.
        in_order = dict.fromkeys([*info.facts.cast, *credited])
        return self._choose_person({name: ", ".join(credited[name]) for name in in_order})

    def do_where(self) -> Request:
        return OpenUrl(self._film().where_to_watch(self._session.availability.country))

    def do_imdb(self) -> Request:
        return OpenUrl(self._film().page("imdb"))

    def do_letterboxd(self) -> Request:
        return OpenUrl(self._film().page("letterboxd"))

    @property
    def _session(self) -> Session:
        return self._page.session

    def _set_stars(self, stars: float | None) -> Request:
        return self._report(self._session.edits.rate(self._film(), stars, self._viewing_to_rate()))

    def _mark(self, mark: str, on: bool) -> Request:
        return self._report(self._session.edits.mark(self._film(), mark, on))

    def _choose_person(self, roles: dict[str, str]) -> Request:
        if not roles:
            raise MatineeError(f"Matinee does not know who made {self._film().label}. Ctrl+G gets directors and casts.")
        options = [Option(name, partial(Go, FilmsOf(name)), role) for name, role in roles.items()]
        return Choose("Whose films?", options, placeholder="Type to filter")

    def _retitle(self, film: Film) -> Request:
        def retitle(text: str) -> Request:
            return self._report(self._session.edits.retitle(film, own_film(text)))

        return AskText("Title and year", retitle, film.label)

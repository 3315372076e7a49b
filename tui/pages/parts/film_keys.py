"""What the keys do to the film under the cursor, on any page."""

from functools import partial

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.text import counted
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
    Request,
    ShowMessage,
    SimilarTo,
)
from tui.pages.parts.cursor import Item
from tui.pages.parts.page import Page

_CORRECTIONS = 12


class FilmKeys(Page[Item]):
    def film_of(self, item: Item) -> Film:
        raise NotImplementedError

    def item(self) -> Item:
        if (current := self.cursor.current) is None:
            raise MatineeError("There is no film here. Press / to find one.")
        return current

    def subject(self) -> Film:
        return self.film_of(self.item())

    def record(self) -> Record | None:
        return self.session.record(self.subject())

    def did(self, label: str) -> Request:
        """The answer to an edit, which is on disk by now."""
        return ShowMessage(label)

    def removed(self, label: str) -> Request:
        """The answer to an edit that takes its row away at once."""
        self.refresh(hold=False)
        return self.did(label)

    def set_stars(self, stars: float | None) -> Request:
        return self.did(self.session.edits.rate(self.subject(), stars))

    def nudge(self, by: float) -> Request:
        record = self.record()
        if not (record and record.stars):
            raise MatineeError("Rate it with 1-5 first; + and - then change it by half a star.")
        return self.set_stars(min(max(record.stars + by, 0.5), 5))

    def edit_entry(self, viewing: Viewing | None) -> Request:
        return EditEntry(self.session.entry_form(self.subject(), viewing), self.did)

    def do_rate(self, key: str) -> Request:
        return self.set_stars(float(key))

    def do_half_up(self) -> Request:
        return self.nudge(0.5)

    def do_half_down(self) -> Request:
        return self.nudge(-0.5)

    def do_clear(self) -> Request:
        if not ((record := self.record()) and record.stars):
            raise MatineeError(f"{self.subject().label} has no rating to clear.")
        return self.set_stars(None)

    def do_seen(self) -> Request:
        if (record := self.record()) and (record.stars or record.viewings):
            return ShowMessage(f"{self.subject().label} already counts as seen. l logs another viewing.")
        return self._mark("seen", not (record and record.seen))

    def do_want(self) -> Request:
        return self._mark("wanted", not ((record := self.record()) and record.wanted))

    def do_hide(self) -> Request:
        return self._mark("hidden", not ((record := self.record()) and record.hidden))

    def do_like(self) -> Request:
        return self._mark("liked", not ((record := self.record()) and record.liked))

    def do_log(self) -> Request:
        return self.edit_entry(None)

    def do_edit(self) -> Request:
        film, record = self.subject(), self.record()
        if record and record.viewings:
            return self.edit_entry(max(record.viewings, key=lambda viewing: (viewing.date or "", viewing.id)))
        if record and film.row is None:
            return self._retitle(film)
        raise MatineeError(f"{film.label} has no diary entry to edit. l logs one.")

    def do_delete(self) -> Request:
        viewings = record.viewings if (record := self.record()) else ()
        label = self.session.edits.forget(self.subject())
        if viewings:
            label += f", with {counted(len(viewings), 'viewing')}"
        return self.removed(f"{label}. u undoes it.")

    def do_add_to_list(self) -> Request:
        from tui.flows.bulk_edits import choose_list

        film, edits = self.subject(), self.session.edits
        title = f"Add {film.label} to a list"
        return choose_list(self.session, title, lambda name: self.did(edits.add_to_list(film, name)))

    def do_correct(self) -> Request:
        film, record, session = self.subject(), self.record(), self.session
        if record is None:
            raise MatineeError("Only a film in your diary can be matched to another.")

        def correct(meant: Film | None) -> Request:
            label = session.edits.correct(film, meant)
            self.refresh(hold=False)
            # The record is now another film, so pages that were opened about the old one are closed.
            return Go(Destination.TOP_OF_TAB, label)

        def found(typed: str) -> list[Option]:
            options = [
                Option(each.label, partial(correct, each), ", ".join(each.genres[:2]))
                for each in session.search(typed or record.film.title, _CORRECTIONS).films
                if each.row is not None and each.key != film.key
            ]
            options.append(Option("None of the catalogue's: keep it as my own film", partial(correct, None)))
            if film.row is None:
                options.append(Option("Mend its title or year…", partial(self._retitle, film)))
            return options

        return Choose(f"Which film is “{record.film.label}”?", (), more=found, placeholder="Search the catalogue")

    def do_similar(self) -> Request:
        return Go(SimilarTo(self.subject()))

    def do_open(self) -> Request:
        return Go(OneFilm(self.subject()))

    def do_director(self) -> Request:
        directors = self.session.recommendations.film_info(self.subject()).card.directors
        return Go(FilmsOf(directors[0])) if len(directors) == 1 else self._choose_among(dict.fromkeys(directors, ""))

    def do_cast(self) -> Request:
        details = self.session.recommendations.film_info(self.subject())
        return self._choose_among(
            dict.fromkeys(details.facts.cast, "") | dict.fromkeys(details.card.directors, "director")
        )

    def do_where(self) -> Request:
        return OpenUrl(self.subject().where_to_watch)

    def do_imdb(self) -> Request:
        return OpenUrl(self.subject().page("imdb"))

    def do_letterboxd(self) -> Request:
        return OpenUrl(self.subject().page("letterboxd"))

    def _choose_among(self, parts: dict[str, str]) -> Request:
        if not parts:
            raise MatineeError(f"Nobody is known to have made {self.subject().label}. Ctrl+G gets directors and casts.")
        options = [Option(name, partial(Go, FilmsOf(name)), part) for name, part in parts.items()]
        return Choose("Whose films?", options, placeholder="Type to narrow")

    def _mark(self, mark: str, on: bool) -> Request:
        return self.did(self.session.edits.mark(self.subject(), mark, on))

    def _retitle(self, film: Film) -> Request:
        from engine.profiles.linking.finder import own_film

        return AskText(
            "Title and year", lambda text: self.did(self.session.edits.retitle(film, own_film(text))), film.label
        )

"""Movie night: a grid of people and films, with the best for the group first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.catalogue.film import Film
from engine.errors import AmbiguousFileError
from engine.query.terms import TITLE
from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.flows.file_picker import pick_file, resolve_ambiguity
from tui.model.actions import FILM_ACTIONS, Action, with_hint
from tui.model.requests import AskText, Choose, Destination, Go, Option, Request, ShowMessage, ShowText, confirm
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.film_detail import bulleted, recorded_facts, summary, what_it_is, with_poster
from tui.pages.parts.film_list_page import Ranking

if TYPE_CHECKING:
    from engine.movie_night.group_picks import GroupPick
    from engine.movie_night.shared_viewing import SharedViewing

_SEAT, _WIDEST_SEAT = 4, 12
# The title's and the year's columns come before the people's, and need this many cells.
_COLUMNS_BEFORE, _CELLS_BEFORE = 2, 19


def _seat(position: int, pick: GroupPick) -> Line:
    person = pick.people[position]
    return [yours(f"★{person.stars:.1f}") if person.is_rating else secondary(f"~{person.stars:.1f}")]


class MovieNightPage(Ranking["GroupPick"]):
    """The film keys, and the search, act for the person whose column is chosen."""

    def __init__(self, session: Session, night: MovieNight) -> None:
        super().__init__(session)
        self._night = night
        self._first_shown = 0
        self._outing: SharedViewing | None = None  # the latest

    @property
    def session(self) -> Session:
        return self._night.session

    @property
    def query(self) -> Hashable:
        night = self._night
        asked = night.chosen if night.ratings_needed and not self._is_looking_up else None
        return self.filters, self.search, tuple(night.names), night.sheet_name, asked

    @property
    def version(self) -> Hashable:
        return self._night.version, self.wanted

    @property
    def _is_looking_up(self) -> bool:
        return bool(self.search or self.filters.query.terms_of(TITLE))

    def load(self) -> list[Film]:
        return self._night.films(self.wanted, self.filters, (self.search or "").strip())

    def present(self, item: Film) -> Film | None:
        return item if self._night.sheet_name else super().present(item)

    def point_at(self, film: Film) -> None:
        if self._night.has_others and not self._night.sheet_name and film.row is not None:
            super().point_at(film)

    def rows(self, items: Sequence[Film]) -> Sequence[GroupPick]:
        return self._night.picks(items)

    def columns(self) -> Sequence[ListColumn[GroupPick]]:
        night, names, room = self._night, self._night.names, self.viewport.list_width - _CELLS_BEFORE
        shown = self._people_shown()
        width = max(_SEAT, min(max(map(len, names)), room // len(shown) - 1, _WIDEST_SEAT))
        return [
            ListColumn("Title", lambda pick: [plain(pick.film.title)], width=14, share=3, widest=48),
            ListColumn("Year", lambda pick: [dim(str(pick.film.year or ""))], width=4),
            *(ListColumn(names[at], partial(_seat, at), width, chosen=at == night.chosen) for at in shown),
            ListColumn("", lambda pick: [dim(pick.verdict)], 16, share=2, from_width=50 + (width + 1) * len(shown)),
        ]

    def detail(self, item: Film) -> Detail:
        night, (pick,) = self._night, self._night.picks([item])
        body: list[Line] = [BLANK, [key(pick.verdict)], [dim(f"The group averages {pick.stars:.1f}")]]
        for at, person in enumerate(pick.people):
            if night.sheet_name and not person.is_rating:
                terms = night.baseline_terms(at, item)
                body += [BLANK, [strong(f"{person.name}: ~{person.stars:.3f}")]]
                body += [[plain(f"  {terms.overall: .3f} overall mean")], [plain(f"  {terms.film:+.3f} this film")]]
                body.append([plain(f"  {terms.person:+.3f} this person")])
            elif at == night.chosen and not (person.is_rating or self.viewport.hurried):
                body += bulleted(f"For {person.name}", self.session.recommendations.because(item))
        if night.sheet_name:
            return Detail(subject=item.key, title="Film", summary=recorded_facts(item), body=body)
        details = self.session.recommendations.film_info(item)
        body += [*self.matches(item), *what_it_is(details)]
        return with_poster(Detail(item.key, "Film", summary(details), body), night.least_consenting, details)

    def heading(self) -> Line:
        night = self._night
        if night.sheet_name:
            return [strong(f"The sheet {night.sheet_name}")]
        return [
            strong(f"Which of these has {self.session.name} seen?" if night.ratings_needed else "Films for all of you")
        ]

    def list_title(self) -> str:
        return "★ real, ~ predicted" if self._night.has_others else "Nobody yet"

    def list_summary(self) -> str:
        shown, count = self._people_shown(), len(self._night.names)
        return f"people {shown.start + 1}-{shown.stop} of {count}" if len(shown) < count else ""

    def note(self) -> str:
        if left := self._night.ratings_needed:
            return f"Rate {left} more with 1-5. Space skips, / finds a film, ← shows the group's list."
        return "" if self._night.acts_for_host else f"Keys act for {self.session.name}."

    def hints(self) -> Sequence[str | Action]:
        if self._night.sheet_name:
            return (with_hint("back", "close sheet"), "sideways", "sheet", "next_screen")
        if self._night.has_others:
            return ("log_for_all", "people", "guest", "sideways", "rate", "filter", "find", "sheet", "next_screen")
        return ("people", "guest", "sheet", "next_screen")

    def when_empty(self) -> str:
        return super().when_empty() if self._night.has_others else self.when_unfiltered_and_empty()

    def when_unfiltered_and_empty(self) -> str:
        if self._night.has_others:
            return "No film of the catalogue matches." if self.search else "No film is left that none of you has seen."
        return (
            "Who is coming?\n\np  choose other profiles\n"
            "n  add a guest, and type in a few of their ratings\nS  open a survey sheet of friends' ratings"
        )

    def offers(self, action: str) -> bool:
        night = self._night
        if night.sheet_name:
            return action not in FILM_ACTIONS | {"open", "skip", "filter", "log_for_all"}
        if action == "log_for_all":
            return night.has_others
        # These open pages that are about the profile in use.
        return night.acts_for_host or action not in ("open", "similar", "correct", "director", "cast")

    def why_no_film_keys(self) -> str:
        if self._night.sheet_name:
            return "A sheet is only read. Esc closes it."
        return f"That cannot be done for {self.session.name} here. ← chooses your own column."

    def did(self, label: str) -> Request:
        return ShowMessage(label if self._night.acts_for_host else f"{self.session.name}: {label}")

    def click(self, position: int | None, column: int | None) -> None:
        super().click(position, column)
        shown = self._people_shown()
        if column is not None and 0 <= column - _COLUMNS_BEFORE < len(shown):
            self._choose(shown[column - _COLUMNS_BEFORE])

    def set_stars(self, stars: float | None) -> Request:
        """The stars for the film that was just watched go on its entry too."""
        record, shared_viewing, entry = self.record(), self._outing_here, None
        if record and shared_viewing:
            entry = next((each for each in record.viewings if each.date == shared_viewing.date), None)
        return self.did(self.session.edits.rate(self.subject(), stars, entry))

    def do_find(self) -> Request:
        """With other people present, the search stays here: on the Rate screen the keys would act for the host."""
        return Go(
            Destination.SEARCH_HERE if self._night.has_others and not self._night.sheet_name else Destination.SEARCH
        )

    def do_rate(self, key: str) -> Request:
        reply = super().do_rate(key)
        if self._night.ratings_needed and not self._is_looking_up and not self._outing_here:
            self.refresh()
            self.move(1)
        return reply

    def do_skip(self) -> Request:
        if self._night.ratings_needed and not self.record():
            self._night.skip(self.subject())
            self.refresh()
        return self.move(1)

    def do_sideways(self, key: str) -> None:
        self._choose(self._night.chosen + (1 if key == "right" else -1))

    def do_log_for_all(self) -> Request:
        film, night = self.subject(), self._night

        def log(day: str) -> Request:
            shared_viewing = self._outing = night.log_for_everybody(film, day)
            if shared_viewing.is_complete:
                return ShowMessage(" ".join(shared_viewing.summary_lines))
            lines = [*shared_viewing.summary_lines, "", "L again logs it for those who lack it, and u takes it back."]
            return ShowText("Not everybody has it", [[plain(line)] for line in lines])

        about = f"For {', '.join(night.names)}. Afterwards, ← → and 1-5 give each person's stars.\nThe date:"
        return AskText(f"Log {film.label} for everybody", log, "today", about)

    def do_people(self) -> Request:
        night, guests = self._night, self._night.guest_names
        options = []
        for name in night.invitable():
            coming = "coming; Enter takes them off" if night.is_coming(name) else ""
            options.append(Option(name, partial(night.toggle, name), dotted("guest" if name in guests else "", coming)))
        options.append(Option("A guest…", self.do_guest))
        if guests:
            options.append(Option("Make a guest a profile…", partial(self._which_guest, self._promote)))
            options.append(Option("Forget a guest…", partial(self._which_guest, self._forget)))
        return Choose("Who is coming?", options)

    def do_guest(self) -> Request:
        self.search = None
        return AskText("The guest's name", self._night.add_guest, about="What they rate is kept for the next time.")

    def do_sheet(self) -> Request:
        self.search = None
        return pick_file("Open a survey sheet: a row per person, a column per film", self._open_sheet, folders=False)

    def do_back(self) -> Request:
        if self.search is not None:
            return Go(Destination.OUT_OF_SEARCH)
        if self._night.sheet_name and not self.filters.narrows:
            self._night.close_sheet()
            return None
        return super().do_back()

    @property
    def _outing_here(self) -> SharedViewing | None:
        """The latest, if the cursor is on its film."""
        shared_viewing, film = self._outing, self.cursor.current
        return shared_viewing if shared_viewing and film and film.key == shared_viewing.film.key else None

    def _choose(self, position: int) -> None:
        """A new guest's column shows other films, but the one just watched stays for them to rate."""
        shared_viewing = self._outing_here
        self._night.choose(position)
        if shared_viewing:
            self.refresh()
            self.point_at(shared_viewing.film)

    def _which_guest(self, then: Callable[[str], Request]) -> Request:
        return Choose("Which guest?", [Option(name, partial(then, name)) for name in self._night.guest_names])

    def _promote(self, guest: str) -> Request:
        def promote(name: str) -> Request:
            return ShowMessage(f"“{self._night.promote_guest(guest, name)}” is a profile now. P switches to it.")

        return AskText("The profile's name", promote, guest, f"It keeps all that {guest} has rated and logged.")

    def _forget(self, guest: str) -> Request:
        def forget() -> Request:
            self._night.forget_guest(guest)
            return ShowMessage(f"Forgot “{guest}”.")

        about = "Their ratings, viewings and backups are deleted. It cannot be undone."
        return confirm(f"Forget “{guest}”?", about, "Forget them", forget, default_no=True)

    def _open_sheet(self, path: Path, encoding: str | None = None) -> Request:
        try:
            self._night.open_sheet(path, encoding)
        except AmbiguousFileError as doubt:
            return resolve_ambiguity(doubt, partial(self._open_sheet, path))
        return None

    def _people_shown(self) -> range:
        """As many as fit, with the chosen one among them."""
        count, chosen = len(self._night.names), self._night.chosen
        fit = max((self.viewport.list_width - _CELLS_BEFORE) // (_SEAT + 1), 1)
        self._first_shown = max(min(self._first_shown, chosen, count - fit), chosen - fit + 1, 0)
        return range(self._first_shown, min(self._first_shown + fit, count))

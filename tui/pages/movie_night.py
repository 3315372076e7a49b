"""Movie night: a grid of people and films, with the best films for the group first."""

from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path

from engine.catalogue.film import Film
from engine.errors import AmbiguousFileError
from engine.profiles.viewing import Viewing
from engine.query.terms import TITLE
from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.flows.file_picker import pick_file, resolve_ambiguity
from tui.flows.guests import people_menu
from tui.model.actions import FILM_ACTIONS, with_hint
from tui.model.requests import AskText, Destination, Go, Play, Request, ShowMessage, ShowText
from tui.model.styled_text import BLANK, Line, dim, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.film_columns import FilmRow, film_columns
from tui.pages.parts.film_detail import bulleted, fact_lines, film_summary, info_summary, with_poster
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import ListTable, PageText
from tui.pages.parts.pick_sort import PickSort
from tui.pages.parts.text_inputs import SearchLine
lazy from engine.movie_night.group_picks import GroupPick
lazy from engine.movie_night.shared_viewing import SharedViewing

_TITLE_WIDTH = 14
_PERSON_WIDTH, _WIDEST_PERSON = 4, 12
# The verdict gets this much room before any optional film column is shown.
_VERDICT_ROOM = 30
_NOBODY_YET = (
    "Who is coming?\n\np  choose other profiles\n"
    "n  add a guest, and type in a few of their ratings\nS  open a survey sheet of friends' ratings"
)


class MovieNightPage(FilmListPage[Film]):
    """The film keys and the search act for the person whose column is chosen."""

    _prepares_reasons = False

    def __init__(self, session: Session, night: MovieNight) -> None:
        super().__init__(session, FILMS)
        self._night = night
        self._search = self._add(SearchLine(always_open=False))
        self._batches = self._add(Batches(self))
        self._sort = self._add(PickSort(session))
        self._first_person_shown = 0
        self._last_logged: SharedViewing | None = None

    @property
    def session(self) -> Session:
        return self._night.session

    def settings(self) -> Hashable:
        night = self._night
        return tuple(night.names), night.sheet_name, night.chosen if self._is_questioning_guest else None

    def version(self) -> Hashable:
        return self._night.version

    def load(self) -> list[Film]:
        night = self._night
        return self._sort.films(
            lambda n: night.films(n, self.filters, self._search.text),
            self._batches.size,
            stars=lambda films: [pick.stars for pick in night.picks(films)] if films else [],
        )

    def text(self) -> PageText:
        night, name = self._night, self.session.name
        heading = [strong("Films for all of you")]
        if not night.has_others:
            hints = ("people", "guest", "sheet", "next_screen")
            return PageText(
                heading, list_title="Nobody yet", hints=hints, when_empty=_NOBODY_YET, when_no_match=_NOBODY_YET
            )
        shown, count = self._people_shown(self._room_for_people()), len(night.names)
        nothing_left = "No film is left that none of you has seen."
        text = PageText(
            heading=heading,
            list_title="★ real, ~ predicted",
            list_summary=f"people {shown.start + 1}-{shown.stop} of {count}" if len(shown) < count else "",
            note="" if night.acts_for_host else f"Keys act for {name}.",
            hints=("log_for_all", "people", "guest", "sideways", "rate", "filter", "find", "sheet", "next_screen"),
            when_empty="No film in the catalogue matches." if self._search.text else nothing_left,
            no_film_keys=f"That cannot be done for {name} here. Press ← to choose your own column.",
        )
        if night.sheet_name:
            return text._replace(
                heading=[strong(f"The sheet {night.sheet_name}")],
                hints=(with_hint("back", "close sheet"), "sideways", "sheet", "next_screen"),
                no_film_keys="A survey sheet is read-only. Esc closes it.",
            )
        if left := night.ratings_needed:
            return text._replace(
                heading=[strong(f"Which of these has {name} seen?")],
                note=f"Rate {left} more with 1-5. Space skips, / finds a film, ← shows the group's list.",
            )
        return text

    def table(self) -> ListTable[Film, FilmRow[GroupPick]]:
        night, names, room = self._night, self._night.names, self._room_for_people()
        shown = self._people_shown(room)
        width = max(_PERSON_WIDTH, min(max(map(len, names)), room // len(shown) - 1, _WIDEST_PERSON))
        people_width = (width + 1) * len(shown)
        # A sheet's films come from its own library, which the sources know nothing about.
        shared = film_columns(self.session, extra_width=people_width + _VERDICT_ROOM, with_sources=not night.sheet_name)
        columns: list[ListColumn[FilmRow[GroupPick]]] = [
            shared[0]._replace(width=_TITLE_WIDTH, share=3),
            *shared[1:],
            *(ListColumn(names[at], partial(_stars_cell, at), width, chosen=at == night.chosen) for at in shown),
            ListColumn("", lambda row: [dim(row.extra.verdict)], width=16, share=2, from_width=50 + people_width),
        ]
        return ListTable(columns, self._rows)

    def detail(self, item: Film) -> Detail:
        night, (pick,) = self._night, self._night.picks([item])
        body: list[Line] = [BLANK, [key(pick.verdict)], [dim(f"The group's average is {pick.stars:.1f}")]]
        for at, person in enumerate(pick.people):
            if night.sheet_name and not person.is_rating:
                terms = night.baseline_terms(at, item)
                body += [BLANK, [strong(f"{person.name}: ~{person.stars:.3f}")]]
                body += [[plain(f"  {terms.overall: .3f} overall mean")], [plain(f"  {terms.film:+.3f} this film")]]
                body.append([plain(f"  {terms.person:+.3f} this person")])
            elif at == night.chosen and not (person.is_rating or self.viewport.skip_slow_details):
                body += bulleted(f"For {person.name}", self.session.recommendations.because(item))
        if night.sheet_name:
            return Detail(subject=item.key, title="Film", summary=film_summary(item), body=body)
        info = self.session.recommendations.film_info(item)
        body += [*self._query_matches(item), *fact_lines(info)]
        return with_poster(Detail(item.key, "Film", info_summary(info), body), night.least_consenting, info)

    def offers(self, action: str) -> bool:
        night = self._night
        if night.sheet_name:
            return action not in FILM_ACTIONS | {"open", "skip", "filter", "log_for_all", "play_for_all", "tonight"}
        if action in ("log_for_all", "play_for_all", "tonight"):
            return night.has_others
        if action == "play":
            return False  # its key chooses the people here
        # These open pages that show the host's own diary.
        return night.acts_for_host or action not in ("open", "similar", "correct", "director", "cast")

    def point_at(self, film: Film) -> None:
        if self._night.has_others and not self._night.sheet_name and film.row is not None:
            super().point_at(film)

    def click(self, position: int | None, column: int | None) -> None:
        super().click(position, column)
        shown = self._people_shown(self._room_for_people())
        # The people's columns come just before the last one, which is the verdict.
        film_facts = self.table().columns[: -1 - len(shown)]
        first = sum(each.from_width <= self.viewport.list_width for each in film_facts)
        if column is not None and 0 <= column - first < len(shown):
            self._choose_person(shown[column - first])

    def do_find(self) -> Request:
        """In a group, search on this page, because on the Rate screen the keys would act for the host."""
        return self._search.open() if self._night.has_others and not self._night.sheet_name else Go(Destination.SEARCH)

    def do_rate(self, key: str) -> Request:
        request = self._film_keys.do_rate(key)
        if self._is_questioning_guest and not self._just_logged:
            self.refresh()
            self.move(1)
        return request

    def do_skip(self) -> Request:
        if self._night.ratings_needed and not self._film_keys.record():
            self._night.skip(self.current_film())
            self.refresh()
        return self.move(1)

    def do_sideways(self, key: str) -> None:
        self._choose_person(self._night.chosen + (1 if key == "right" else -1))

    def do_log_for_all(self) -> Request:
        film, night = self.current_film(), self._night

        def log(day: str) -> Request:
            logged = self._last_logged = night.log_for_everybody(film, day)
            if logged.is_complete:
                return ShowMessage(" ".join(logged.summary_lines))
            lines = [*logged.summary_lines, "", "Press L again to log it for the others, or u to undo it."]
            return ShowText("Not logged for everybody", [[plain(line)] for line in lines])

        about = f"For {', '.join(night.names)}. Then use ← → and 1-5 to give each person's stars.\nThe date:"
        return AskText(f"Log {film.label} for everybody", log, "today", about)

    def do_tonight(self) -> Request:
        film = self._night.tonight(self.filters, but=self.cursor.current)
        self.point_at(film)
        then = "> plays it" if self.session.availability.names(film) else "L logs it for everybody"
        return ShowMessage(f"Tonight: {film.label}. t picks another, and {then}.")

    def do_play_for_all(self) -> Request:
        return Play(self.current_film(), for_everybody=True)

    def do_people(self) -> Request:
        return people_menu(self._night, self.do_guest)

    def do_guest(self) -> Request:
        self._search.close()
        return AskText("The guest's name", self._night.add_guest, about="Their ratings are kept for next time.")

    def do_sheet(self) -> Request:
        self._search.close()
        return pick_file("Open a survey sheet: a row per person, a column per film", self._open_sheet, folders=False)

    def do_back(self) -> Request:
        if self._search.is_open:
            return self._search.cancel()
        if self._night.sheet_name and not self.filters.narrows:
            self._night.close_sheet()
            return None
        return super().do_back()

    @property
    def _is_questioning_guest(self) -> bool:
        """Whether the list shows films for a new guest to rate, and not the group's picks or a search."""
        return bool(self._night.ratings_needed) and not (self._search.text or self.filters.query.terms_of(TITLE))

    @property
    def _just_logged(self) -> SharedViewing | None:
        """The viewing that was last logged for everybody, if the cursor is on its film."""
        logged, film = self._last_logged, self.cursor.current
        return logged if logged and film and film.key == logged.film.key else None

    def _reload(self, item: Film) -> Film | None:
        return item if self._night.sheet_name else super()._reload(item)

    def _report(self, message: str) -> Request:
        return ShowMessage(message if self._night.acts_for_host else f"{self.session.name}: {message}")

    def _viewing_to_rate(self) -> Viewing | None:
        record, logged = self._film_keys.record(), self._just_logged
        if not (record and logged):
            return None
        return next((viewing for viewing in record.viewings if viewing.date == logged.date), None)

    def _rows(self, films: Sequence[Film]) -> list[FilmRow[GroupPick]]:
        # A sheet's films come from its own library, so the diary has no records of them.
        session, is_sheet = self.session, bool(self._night.sheet_name)
        picks = self._night.picks(films)
        return [FilmRow(pick.film, None if is_sheet else session.record(pick.film), pick) for pick in picks]

    def _choose_person(self, position: int) -> None:
        """A new guest's column lists other films, but the film that was just logged stays for them to rate."""
        logged = self._just_logged
        self._night.choose(position)
        if logged:
            self.refresh()
            self.point_at(logged.film)

    def _open_sheet(self, path: Path, encoding: str | None = None) -> Request:
        try:
            self._night.open_sheet(path, encoding)
        except AmbiguousFileError as ambiguity:
            return resolve_ambiguity(ambiguity, partial(self._open_sheet, path))
        return None

    def _room_for_people(self) -> int:
        """The width that is left beside the film columns which are always shown."""
        always_shown = [column for column in film_columns(self.session)[1:] if not column.from_width]
        return self.viewport.list_width - _TITLE_WIDTH - sum(column.width + 1 for column in always_shown)

    def _people_shown(self, room: int) -> range:
        """As many people as fit, including the chosen one."""
        count, chosen, fit = len(self._night.names), self._night.chosen, max(room // (_PERSON_WIDTH + 1), 1)
        first = self._first_person_shown = max(min(self._first_person_shown, chosen, count - fit), chosen - fit + 1, 0)
        return range(first, min(first + fit, count))


def _stars_cell(at: int, row: FilmRow[GroupPick]) -> Line:
    person = row.extra.people[at]
    return [yours(f"★{person.stars:.1f}") if person.is_rating else secondary(f"~{person.stars:.1f}")]

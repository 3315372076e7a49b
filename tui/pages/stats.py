"""Stats: the diary, drawn; and the films of one bar."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from engine.profiles.records import Record
from engine.session.session import Session
from engine.stats.bars import ChartBar, Topic
from engine.stats.tally import RatedFilm, Tally
from engine.text import counted
from tui.model.actions import FILM_ACTIONS, Action, with_hint
from tui.model.requests import FilmsInBar, Go, OneFilm, Request, ShowMessage
from tui.model.styled_text import BLANK, Line, Link, TextSpan, TextStyle, dim, dotted, plain, strong
from tui.model.view import Canvas, Detail, View
from tui.pages.parts.film_list_page import RecordsPage
from tui.pages.parts.filtered import FilteredPage
from tui.render.stats_board import Board, Point
from tui.render.stats_charts import PanelKind, describe_bar, headline

_USUAL_WIDTH = 75


class StatsPage(FilteredPage[Tally, Any]):
    """Its one item is the tally. The cursor that people see is `_point`."""

    holds = False
    examples = "by:kubrick · genre:horror year:80s · tag:cinema · watched:2021..2023"
    _year: int | None = None
    _point: Point | None = None
    _unfolded: PanelKind | None = None
    _last_board: Board | None = None

    @property
    def query(self) -> Hashable:
        return self.filters, self._year

    def load(self) -> list[Tally]:
        return [self.session.stats.tally(self._year, self.filters)]

    def present(self, item: Tally) -> None:
        return None

    def listing(self) -> None:  # type: ignore[override]
        return None

    def view(self) -> View:
        view = super().view()
        if self.trouble:
            return view._replace(detail=Detail("stats", "Your diary", body=[BLANK, [plain(self.trouble)]]))
        if self._line is None and (pointed := self._pointed()):
            topic, item = pointed
            said = (
                describe_bar(topic, item) if isinstance(item, ChartBar) and isinstance(topic, Topic) else _label(item)
            )
            return view._replace(note=[plain(said), plain("   "), *view.note])
        return view

    def heading(self) -> Line:
        if not (tally := self.cursor.current):
            return [strong("Stats")]
        earlier, later = (
            TextSpan("< ", TextStyle.KEY, Link("dial_down")),
            TextSpan(" >  ", TextStyle.KEY, Link("dial_up")),
        )
        years = [earlier, plain(str(self._year or "all time")), later] if tally.years else []
        return [*years, strong(headline(tally))]

    def detail(self, item: Tally) -> Detail:
        title = dotted("Your diary", self._scope())
        if item.films:
            return Detail("stats", title, canvas=self._canvas(item))
        if self.filters.narrows:
            advice = "No film that you have seen fits this. Esc clears it, and f changes it."
        elif self._year:
            advice = "No viewing has a date in this year. > shows a later one, or all time."
        else:
            advice = "Nothing to draw yet. Rate or log a few films, or bring in your history with i."
        return Detail("stats", title, body=[BLANK, [plain(advice)]])

    def hints(self) -> Sequence[str | Action]:
        years = (with_hint("dial_down", "earlier"), with_hint("dial_up", "later"))
        return (with_hint("open", "films"), *years, "filter", "year_review", with_hint("next_view", "chart"), "unfold")

    def offers(self, action: str) -> bool:
        return action not in FILM_ACTIONS

    def why_no_film_keys(self) -> str:
        return "Enter opens the films here, and that key works on them."

    def point_at(self, film: object) -> None:
        pass

    def do_dial_up(self) -> None:
        if self._year and (tally := self.cursor.current):
            self._year = min((year for year in tally.years if year > self._year), default=None)

    def do_dial_down(self) -> None:
        if tally := self.cursor.current:
            earlier = (year for year in tally.years if self._year is None or year < self._year)
            self._year = max(earlier, default=self._year)

    def do_back(self) -> Request:
        if self.filters.narrows:
            return super().do_back()
        self._year = self._unfolded = None
        return None

    def move(self, by: int) -> None:
        self._go(lambda board, point: board.down(point, by))

    def do_page_down(self) -> None:
        self._go(lambda board, point: board.down(point, 1, leave=True))

    def do_page_up(self) -> None:
        self._go(lambda board, point: board.down(point, -1, leave=True))

    def do_top(self) -> None:
        self._go(lambda board, point: board.end(-1))

    def do_bottom(self) -> None:
        self._go(lambda board, point: board.end(1))

    def do_sideways(self, key: str) -> None:
        self._go(lambda board, point: board.sideways(point, 1 if key == "right" else -1))

    def do_next_view(self) -> None:
        self._go(lambda board, point: board.next_panel(point, 1))

    def do_previous_view(self) -> None:
        self._go(lambda board, point: board.next_panel(point, -1))

    def do_point(self, name: str) -> None:
        self._go(lambda board, point: board.point_named(name))

    def do_unfold(self) -> None:
        if pointed := self._pointed():
            self._unfolded = None if self._unfolded is pointed[0] else pointed[0]

    def do_open(self) -> Request:
        if not (pointed := self._pointed()):
            return None
        topic, item = pointed
        if isinstance(item, RatedFilm):
            return Go(OneFilm(item.film))
        assert isinstance(topic, Topic)
        ids = self.item().chart(topic).record_ids(item)
        return Go(FilmsInBar(dotted(describe_bar(topic, item), self._scope()), tuple(ids)))

    def do_year_review(self) -> Request:
        from tui.flows.year_review import start_year_review

        if not ((tally := self.cursor.current) and tally.years):
            return ShowMessage("A year in review needs viewings with dates. l logs one on any film.")
        return start_year_review(self.session, self._year or tally.years[-1])

    def _scope(self) -> str:
        return dotted(str(self._year or ""), *self.filters.described())

    def _canvas(self, tally: Tally) -> Callable[[int], Canvas]:
        def canvas(width: int) -> Canvas:
            board = self._board(tally, width)
            return board.canvas(board.settled(self._point))

        return canvas

    def _board(self, tally: Tally, width: int | None = None) -> Board:
        """By default, as wide as it was last drawn."""
        last = self._last_board
        width = width or (last.width if last else _USUAL_WIDTH)
        if last is None or (last.tally, last.width, last.unfolded) != (tally, width, self._unfolded):
            last = self._last_board = Board(tally, width, self._unfolded)
        return last

    def _standing(self) -> tuple[Board, Point] | None:
        if not ((tally := self.cursor.current) and tally.films):
            return None
        board = self._board(tally)
        point = board.settled(self._point)
        return (board, point) if point else None

    def _pointed(self) -> tuple[PanelKind, ChartBar | RatedFilm] | None:
        if standing := self._standing():
            board, point = standing
            return point.kind, board.spot(point).item
        return None

    def _go(self, step: Callable[[Board, Point], Point | None]) -> None:
        if standing := self._standing():
            self._point = step(*standing)


def _label(item: ChartBar | RatedFilm) -> str:
    return item.film.label if isinstance(item, RatedFilm) else item.name


class CountedPage(RecordsPage):
    """The films that a bar counted when it was opened. None leaves for being rated anew."""

    def __init__(self, session: Session, counted: FilmsInBar) -> None:
        super().__init__(session)
        self._counted = counted

    def load(self) -> Sequence[Record]:
        return self.session.stats.records(self._counted.record_ids, self.filters)

    def heading(self) -> Line:
        return [dim("Stats · "), strong(self._counted.title)]

    def list_title(self) -> str:
        return "By stars"

    def list_summary(self) -> str:
        return counted(len(self.cursor.items), "film")

    def hints(self) -> Sequence[str]:
        return ("back", "rate", "log", "similar", "filter", "open", "find")

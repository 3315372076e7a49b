"""Stats: charts of the diary, and the films in one bar of a chart."""

from collections.abc import Callable, Hashable, Sequence

from engine.profiles.records import Record
from engine.session.session import Session
from engine.stats.bars import ChartBar, Topic
from engine.stats.tally import RatedFilm, Tally
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import FilmsInBar, Go, OneFilm, Request, ShowMessage
from tui.model.styled_text import BLANK, Line, Link, TextSpan, TextStyle, dim, dotted, plain, strong
from tui.model.view import Canvas, Detail, View
from tui.pages.parts.film_list_page import RECORDS, FilmListPage
from tui.pages.parts.page import Page, PageText, RowHold
from tui.pages.parts.row_selection import RowSelection
from tui.pages.parts.text_inputs import QueryLine, QueryScope
from tui.render.stats_board import Board, Point
from tui.render.stats_charts import PanelKind, describe_bar, headline
lazy from tui.flows.year_review import start_year_review

_WIDTH_BEFORE_FIRST_DRAW = 75
_HINTS = (
    with_hint("open", "films"), with_hint("dial_down", "earlier"), with_hint("dial_up", "later"), "filter",
    "year_review", with_hint("next_view", "chart"), "unfold",
)  # fmt: skip


class StatsPage(Page[Tally]):
    """Its only item is the tally. The cursor that the user sees is `_point`, which moves between the charts' bars."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, key=lambda tally: None)
        self._query_line = self._add(QueryLine(self, QueryScope.DIARY))
        self._query_line.examples = "by:kubrick · genre:horror year:80s · tag:cinema · watched:2021..2023"
        self._year: int | None = None
        self._point: Point | None = None
        self._unfolded: PanelKind | None = None
        self._last_board: Board | None = None

    def settings(self) -> Hashable:
        return self._year

    def load(self) -> list[Tally]:
        return [self.session.stats.tally(self._year, self._query_line.filters)]

    def text(self) -> PageText:
        no_film_keys = "That key works on films. Press Enter to list the films in this bar first."
        return PageText(self._heading(), hints=_HINTS, no_film_keys=no_film_keys)

    def table(self) -> None:
        return None

    def detail(self, item: Tally) -> Detail:
        def canvas(width: int) -> Canvas:
            board = self._board(item, width)
            return board.canvas(board.settled(self._point))

        title = dotted("Your diary", self._scope())
        if item.films:
            return Detail("stats", title, canvas=canvas)
        if self._query_line.filters.narrows:
            advice = "No film that you have seen matches. Esc clears the filter, and f changes it."
        elif self._year:
            advice = "No viewing has a date in this year. Press > for a later year, or for all time."
        else:
            advice = "Nothing to draw yet. Rate or log a few films, or import your history with i."
        return Detail("stats", title, body=[BLANK, [plain(advice)]])

    def view(self) -> View:
        view = super().view()
        if self.error:
            return view._replace(detail=Detail("stats", "Your diary", body=[BLANK, [plain(self.error)]]))
        if not self._query_line.is_open and (pointed := self._pointed()):
            return view._replace(note=[plain(_describe(*pointed)), plain("   "), *view.note])
        return view

    def move(self, by: int) -> None:
        self._move_point(lambda board, point: board.down(point, by))

    def do_page_down(self) -> None:
        self._move_point(lambda board, point: board.down(point, 1, leave=True))

    def do_page_up(self) -> None:
        self._move_point(lambda board, point: board.down(point, -1, leave=True))

    def do_top(self) -> None:
        self._move_point(lambda board, point: board.end(-1))

    def do_bottom(self) -> None:
        self._move_point(lambda board, point: board.end(1))

    def do_sideways(self, key: str) -> None:
        self._move_point(lambda board, point: board.sideways(point, 1 if key == "right" else -1))

    def do_next_view(self) -> None:
        self._move_point(lambda board, point: board.next_panel(point, 1))

    def do_previous_view(self) -> None:
        self._move_point(lambda board, point: board.next_panel(point, -1))

    def do_point(self, name: str) -> None:
        """Called for a click on a bar."""
        self._move_point(lambda board, point: board.point_named(name))

    def do_dial_up(self) -> None:
        if self._year and (tally := self.cursor.current):
            self._year = min((year for year in tally.years if year > self._year), default=None)

    def do_dial_down(self) -> None:
        if tally := self.cursor.current:
            earlier = (year for year in tally.years if self._year is None or year < self._year)
            self._year = max(earlier, default=self._year)

    def do_back(self) -> None:
        if self._query_line.filters.narrows:
            self._query_line.clear()
        else:
            self._year = self._unfolded = None

    def do_unfold(self) -> None:
        if pointed := self._pointed():
            self._unfolded = None if self._unfolded is pointed[0] else pointed[0]

    def do_open(self) -> Request:
        if not ((tally := self.cursor.current) and (pointed := self._pointed())):
            return None
        topic, item = pointed
        if isinstance(item, RatedFilm):
            return Go(OneFilm(item.film))
        assert isinstance(topic, Topic)
        ids = tally.chart(topic).record_ids(item)
        return Go(FilmsInBar(dotted(describe_bar(topic, item), self._scope()), tuple(ids)))

    def do_year_review(self) -> Request:
        if not ((tally := self.cursor.current) and tally.years):
            return ShowMessage("A year in review needs viewings with dates. Press l on any film to log one.")
        return start_year_review(self.session, self._year or tally.years[-1])

    def _heading(self) -> Line:
        if not (tally := self.cursor.current):
            return [strong("Stats")]
        earlier = TextSpan("< ", TextStyle.KEY, Link("dial_down"))
        later = TextSpan(" >  ", TextStyle.KEY, Link("dial_up"))
        years = [earlier, plain(str(self._year or "all time")), later] if tally.years else []
        return [*years, strong(headline(tally))]

    def _scope(self) -> str:
        return dotted(str(self._year or ""), *self._query_line.filters.described())

    def _board(self, tally: Tally, width: int | None = None) -> Board:
        """The charts, laid out for `width` or for the width at which they were last drawn."""
        last = self._last_board
        width = width or (last.width if last else _WIDTH_BEFORE_FIRST_DRAW)
        if last is None or (last.tally, last.width, last.unfolded) != (tally, width, self._unfolded):
            last = self._last_board = Board(tally, width, self._unfolded)
        return last

    def _board_and_point(self) -> tuple[Board, Point] | None:
        if not ((tally := self.cursor.current) and tally.films):
            return None
        board = self._board(tally)
        point = board.settled(self._point)
        return (board, point) if point else None

    def _pointed(self) -> tuple[PanelKind, ChartBar | RatedFilm] | None:
        """The chart that the cursor is in, and the bar or film that it is on."""
        if found := self._board_and_point():
            board, point = found
            return point.kind, board.spot(point).item
        return None

    def _move_point(self, step: Callable[[Board, Point], Point | None]) -> None:
        if found := self._board_and_point():
            self._point = step(*found)


def _describe(chart: PanelKind, item: ChartBar | RatedFilm) -> str:
    if isinstance(item, RatedFilm):
        return item.film.label
    return describe_bar(chart, item) if isinstance(chart, Topic) else item.name


class BarFilmsPage(FilmListPage[Record]):
    """The films that were in a bar when it was opened. A film stays listed even if its rating changes."""

    def __init__(self, session: Session, bar: FilmsInBar) -> None:
        super().__init__(session, RECORDS, RowHold.CURRENT)
        self._bar = bar
        self._add(RowSelection(self))

    def load(self) -> Sequence[Record]:
        return self.session.stats.records(self._bar.record_ids, self.filters)

    def text(self) -> PageText:
        return PageText(
            heading=[dim("Stats · "), strong(self._bar.title)],
            list_title="By stars",
            list_summary=counted(len(self.cursor.items), "film"),
            hints=("back", "rate", "log", "similar", "filter", "open", "find"),
        )

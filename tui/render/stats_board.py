"""The panels of Stats side by side, with a cursor.

A panel's position never depends on its figures, so only the visible panels are counted and drawn.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from engine.stats.bars import Topic
from engine.stats.tally import Tally
from tui.model.styled_text import BLANK, Line, Link, TextSpan, TextStyle, plain
from tui.model.view import Canvas
from tui.render.fitting import fitted
from tui.render.stats_charts import CALENDAR_WIDTH, NARROW, Panel, PanelKind, Spot, kinds, panel

_GAP, _WIDE_GAP, _WIDE_FROM, _WIDE_PANEL = 3, 4, 120, 44
_ROWS, _WIDE_ROWS, _UNFOLDED_ROWS = 7, 10, 40
_MIN_ROWS: dict[PanelKind, int] = {Topic.DAYS: 8, Topic.GENRES: 12, Topic.DECADES: 12}


class Point(NamedTuple):
    """The cursor: a panel, and which of its spots."""

    kind: PanelKind
    spot: int


class _Placed(NamedTuple):
    kind: PanelKind
    x: int
    width: int
    y: int
    rows: int


class Board:
    """Panels are laid out in bands, which are rows of panels of the same height."""

    def __init__(self, tally: Tally, width: int, unfolded: PanelKind | None) -> None:
        self.tally, self.width, self.unfolded = tally, width, unfolded
        self._panels: dict[PanelKind, Panel] = {}
        self._lines: dict[int, Line] = {}
        self._bands: list[list[_Placed]] = []
        self._lay_out()
        self._placed = {each.kind: each for band in self._bands for each in band}
        self._tops = [band[0].y for band in self._bands]

    def canvas(self, point: Point | None) -> Canvas:
        last, focus, cursor = self._bands[-1][0], range(0), (0, 0)
        if point:
            placed = self._placed[point.kind]
            focus, cursor = range(placed.y, placed.y + placed.rows + 1), self._position(point)
        return Canvas(last.y + last.rows + 1, partial(self._line, point), self._link_at, focus, cursor)

    def spot(self, point: Point) -> Spot:
        return self._spots(point.kind)[point.spot]

    def settled(self, point: Point | None) -> Point | None:
        """The nearest point that exists on this board."""
        if point and point.kind in self._placed and (spots := self._spots(point.kind)):
            return point._replace(spot=min(point.spot, len(spots) - 1))
        order = list(self._placed)
        at = order.index(point.kind) if point and point.kind in order else 0
        return next((Point(kind, 0) for kind in order[at:] + order[:at][::-1] if self._spots(kind)), None)

    def next_panel(self, point: Point, by: int) -> Point:
        order = list(self._placed)[::by]
        at = order.index(point.kind) + 1
        return next(Point(kind, 0) for kind in order[at:] + order[:at] if self._spots(kind))

    def end(self, by: int) -> Point | None:
        return next((Point(kind, 0) for kind in list(self._placed)[::-by] if self._spots(kind)), None)

    def down(self, point: Point, by: int, *, leave: bool = False) -> Point:
        """The nearest spot below or above. It looks in this panel first, unless `leave` is set, then in other bands."""
        x, y = self._position(point)
        band = self._band_at(y)
        further = self._bands[band + 1 :] if by > 0 else self._bands[:band][::-1]
        for panels in ([] if leave else [[self._placed[point.kind]]]) + further:
            for placed in sorted(panels, key=lambda each: max(each.x - x, x - each.x - each.width)):
                ahead = [each for each in self._points(placed.kind) if (self._position(each)[1] - y) * by > 0]
                if ahead:
                    # In a calendar, the same week comes before the next weekday.
                    weight = 8 if placed.kind is point.kind else 0.01
                    return min(ahead, key=lambda each: self._distance(each, x, y, weight))
        return point

    def sideways(self, point: Point, by: int) -> Point:
        """The nearest spot to the left or right, in this panel or else in the next one that has any."""
        x, y = self._position(point)
        if ahead := [each for each in self._points(point.kind) if (self._position(each)[0] - x) * by > 0]:
            return min(ahead, key=lambda each: self._distance(each, x, y, 8))
        placed = self._placed[self.next_panel(point, by).kind]
        edge = placed.x if by > 0 else placed.x + placed.width
        row = placed.y + y - self._placed[point.kind].y
        return min(self._points(placed.kind), key=lambda each: self._distance(each, edge, row, 8))

    def point_named(self, name: str) -> Point | None:
        """The point that a clicked link names."""
        kind, spot = name.split()
        return self.settled(next((Point(each, int(spot)) for each in self._placed if each == kind), None))

    def _lay_out(self) -> None:
        is_wide = self.width >= _WIDE_FROM
        gap, least, rows = (_WIDE_GAP, _WIDE_PANEL, _WIDE_ROWS) if is_wide else (_GAP, NARROW, _ROWS)
        across = max((self.width + gap) // (least + gap), 1)
        step = (self.width - is_wide + gap) // across
        waiting = [kind for kind in kinds(self.tally) if kind is not Topic.DAYS or self.width >= CALENDAR_WIDTH]
        y = 0
        while waiting:
            spans: dict[PanelKind, int] = {}
            for kind in waiting:
                span = min(2, across) if kind is Topic.DAYS else 1
                if sum(spans.values()) + span <= across:
                    spans[kind] = span
            waiting = [kind for kind in waiting if kind not in spans]
            height = _UNFOLDED_ROWS if self.unfolded in spans else max(rows, *(_MIN_ROWS.get(k, 0) for k in spans))
            band, x = [], 0
            for kind, span in spans.items():
                band.append(_Placed(kind, x, span * step - gap, y, height))
                x += span * step
            self._bands.append(band)
            y += height + 2

    def _panel(self, kind: PanelKind) -> Panel:
        if kind not in self._panels:
            placed = self._placed[kind]
            rows = min(placed.rows, _WIDE_ROWS) if kind in (Topic.RATINGS, Topic.MONTHS) else placed.rows
            self._panels[kind] = panel(self.tally, kind, placed.width, rows)
        return self._panels[kind]

    def _spots(self, kind: PanelKind) -> Sequence[Spot]:
        return self._panel(kind).spots

    def _points(self, kind: PanelKind) -> list[Point]:
        return [Point(kind, at) for at in range(len(self._spots(kind)))]

    def _position(self, point: Point) -> tuple[int, int]:
        placed, spot = self._placed[point.kind], self.spot(point)
        return placed.x + spot.across.start, placed.y + spot.down[-1]

    def _distance(self, point: Point, x: int, y: int, weight: float) -> float:
        """`weight` is how much one cell across counts, compared with one line down."""
        its_x, its_y = self._position(point)
        return abs(its_x - x) * weight + abs(its_y - y)

    def _band_at(self, y: int) -> int:
        return bisect_right(self._tops, y) - 1

    def _link_at(self, x: int, y: int) -> Link | None:
        for placed in self._bands[self._band_at(y)]:
            for at, spot in enumerate(self._spots(placed.kind)):
                if x - placed.x in spot.across and y - placed.y in spot.down:
                    return Link("point", f"{placed.kind} {at}")
        return None

    def _line(self, point: Point | None, y: int) -> Line:
        if y not in self._lines:
            self._lines[y] = self._joined(y)
        line = self._lines[y]
        if point:
            placed, spot = self._placed[point.kind], self.spot(point)
            if y - placed.y in spot.down:
                line = list(_restyled(line, placed.x, spot.across, TextStyle.STRONG))
            if y - placed.y == spot.down[-1]:
                line = list(_restyled(line, placed.x, spot.mark, TextStyle.CHOSEN))
        return line

    def _joined(self, y: int) -> Line:
        line: list[TextSpan] = []
        end = 0
        for placed in self._bands[self._band_at(y)]:
            lines, row = self._panel(placed.kind).lines, y - placed.y
            line += [plain(" " * (placed.x - end)), *fitted(lines[row] if row < len(lines) else BLANK, placed.width)]
            end = placed.x + placed.width
        return line


def _restyled(line: Line, origin: int, cells: range, style: TextStyle) -> Iterator[TextSpan]:
    """The line with another style in those cells, which are counted from `origin`."""
    x = -origin
    for span in line:
        start, x = x, x + cell_len(span.text)
        if x <= cells.start or start >= cells.stop:
            yield span
            continue
        offsets = list(accumulate(map(cell_len, span.text), initial=start))
        first, last = bisect_left(offsets, cells.start), bisect_left(offsets, cells.stop)
        before, within, after = span.text[:first], span.text[first:last], span.text[last:]
        yield from (TextSpan(before, span.style), TextSpan(within, style), TextSpan(after, span.style))

"""Which of a list's columns fit, and how wide each is."""

from collections.abc import Sequence

from tui.model.styled_text import TextSpan, TextStyle, plain
from tui.model.view import ListColumn
from tui.render.fitting import fitted, width_of

_WIDE_GAPS_FROM = 84  # the width from which columns are two spaces apart


class ColumnLayout[Row]:
    def __init__(self, columns: Sequence[ListColumn[Row]], width: int) -> None:
        self._width = width
        self._columns = [column for column in columns if column.from_width <= width]
        self._widths = [column.width for column in self._columns]
        self._gap = plain("  " if width >= _WIDE_GAPS_FROM else " ")
        spare = self._spare()
        # Columns that reach their maximum soonest go first, so that the others get the width they cannot use.
        growing = [at for at, column in enumerate(self._columns) if column.share]
        growing.sort(key=lambda at: (self._columns[at].widest - self._columns[at].width) / self._columns[at].share)
        shares = sum(self._columns[at].share for at in growing)
        for at in growing:
            column = self._columns[at]
            extra = max(min(spare * column.share // shares, column.widest - column.width), 1 - column.width)
            self._widths[at] += extra
            spare, shares = spare - extra, shares - column.share

    def header(self) -> list[TextSpan]:
        titles = [
            TextSpan(column.title, TextStyle.CHOSEN if column.chosen else TextStyle.DIM) for column in self._columns
        ]
        cells = zip(self._columns, titles, self._widths, strict=True)
        return self._joined([fitted([title], width, right=column.right) for column, title, width in cells])

    def line(self, row: Row) -> list[TextSpan]:
        cells = []
        for column, width in zip(self._columns, self._widths, strict=True):
            cell, tail = column.cell(row), column.tail(row) if column.tail else ()
            if tail:
                cell = [*fitted(cell, max(min(width_of(cell), width - width_of(tail)), 0)), *tail]
            cells.append(fitted(cell, width, right=column.right))
        return self._joined(cells)

    def column_at(self, x: int) -> int | None:
        for at, width in enumerate(self._widths):
            if 0 <= x <= width:
                return at
            x -= width + len(self._gap.text)
        return None

    def _spare(self) -> int:
        return self._width - sum(self._widths) - (len(self._widths) - 1) * len(self._gap.text)

    def _joined(self, cells: list[list[TextSpan]]) -> list[TextSpan]:
        line = [span for cell in cells for span in (self._gap, *cell)][1:]
        spare = self._spare()
        return [*line, plain(" " * spare)] if spare >= 0 else fitted(line, self._width)

"""A list with a cursor in it. Only the rows in view are ever drawn, so its length costs nothing."""

from collections.abc import Callable, Hashable
from typing import Any

from tui.charts import Line
from tui.lines import clipped
from tui.widgets.canvas import CURSOR

_MARGIN = 2


class Cursor:
    """Items that are plain strings are headings, which the cursor passes over."""

    def __init__(self, key: Callable[[Any], Hashable]) -> None:
        self._key = key
        self.items: list[Any] = []
        self.at = self.top = 0
        self.height = 10
        # While a row is held: the list as it will be once the cursor leaves that row.
        self._after: list[Any] | None = None

    @property
    def current(self) -> Any:
        return self.items[self.at] if self.items else None

    def show(self, items: list[Any]) -> None:
        """A new list, with the cursor on the same item if it is still there."""
        at = self.find(self.current, items)
        self.items, self._after = items, None
        self._settle(self.at if at is None else at, 1)

    def restart(self, items: list[Any]) -> None:
        self.items, self._after, self.top = items, None, 0
        self._settle(0, 1)

    def hold(self, items: list[Any], held: Any, *, keep_next: bool = False) -> None:
        """A new list, but with `held` staying under the cursor until the cursor leaves it.

        With `keep_next` the row below stays too, if it is still anywhere in the list: someone who types
        `4 j 5` without a pause means the film that they saw there.
        """
        below = self.items[self.at + 1] if keep_next and self.at + 1 < len(self.items) else None
        found = self.find(held, items)
        shown = list(items)
        if found is not None:
            held = shown.pop(found)
        if (next_at := self.find(below, shown)) is not None:
            shown.insert(self.at, shown.pop(next_at))
        self.at = min(self.at, len(shown))
        self.items = [*shown[: self.at], held, *shown[self.at :]]
        self._after = shown if found is None else self.items if keep_next else items

    def go(self, to: int, direction: int = 1) -> None:
        before = self.at
        self._settle(to, direction)
        if self._after is not None and self.at != before:
            self.show(self._after)

    def move(self, by: int) -> None:
        self.go(self.at + by, 1 if by > 0 else -1)

    def find(self, item: Any, items: list[Any]) -> int | None:
        if item is None or isinstance(item, str):
            return None
        key, wanted = self._key, self._key(item)
        return next((at for at, each in enumerate(items) if not isinstance(each, str) and key(each) == wanted), None)

    def draw(self, rows: Callable[[list[Any], int], list[Line]], width: int, height: int) -> list[Line]:
        """`rows` draws some items at a width. A rule down the right edge shows how far down the list this is."""
        self.height, margin = height, min(_MARGIN, (height - 1) // 2)
        self.top = min(max(self.top, self.at + margin + 1 - height), self.at - margin, len(self.items) - height)
        self.top = max(self.top, 0)
        shown = self.items[self.top : self.top + height]
        drawn = iter(rows([item for item in shown if not isinstance(item, str)], width - 3))
        lines = [
            [(f" {item}", "title")]
            if isinstance(item, str)
            else [CURSOR if at == self.at else ("  ", ""), *next(drawn)]
            for at, item in enumerate(shown, self.top)
        ]
        return ruled(lines, width, height, self.top, len(self.items))

    def _settle(self, to: int, direction: int) -> None:
        to = max(min(to, len(self.items) - 1), 0)
        for step in (direction, -direction):
            for at in range(to, len(self.items) if step > 0 else -1, step):
                if at < len(self.items) and not isinstance(self.items[at], str):
                    self.at = at
                    return
        self.at = to


def ruled(lines: list[Line], width: int, height: int, top: int = 0, total: int = 0) -> list[Line]:
    thumb = round(top / (total - height) * (height - 1)) if total > height else None
    padded = [*lines[:height], *[[]] * (height - len(lines))]
    return [[*clipped(line, width - 1), ("┃" if y == thumb else "│", "rule")] for y, line in enumerate(padded)]

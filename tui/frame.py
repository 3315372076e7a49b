"""The whole window as lines: tabs, heading, list and pane, status and footer."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from tui.actions import ACTIONS, FILM_ACTIONS
from tui.charts import Line
from tui.lines import clipped, spread, width_of, wrapped

if TYPE_CHECKING:
    from tui.screens.page import Page

SCREENS = ("For you", "Rate", "Clusters", "Diary", "Watchlist", "Stats", "Movie night")
BODY_TOP = 2
_MOST_STATUS_LINES = 4
_NEED_A_ROW = FILM_ACTIONS | {"tonight", "order", "move_down", "move_up", "accept", "accept_all", "reject"}
_WIDEST_PANE, _PANE_BESIDE_FROM, _PANE_BELOW_FROM = 64, 72, 16


def tabs(shown: str, profile: str, width: int) -> Line:
    names: Line = [
        piece for name in SCREENS for piece in ((" ", ""), (name, "chosen" if name == shown else "dim"), (" ", ""))
    ]
    # The brackets show the screen even without colour.
    at = 3 * SCREENS.index(shown)
    names[at], names[at + 2] = ("[", "dim"), ("]", "dim")
    return spread(names, [(f"{profile} ", "other")], width)


def tab_at(x: int) -> str | None:
    for name in SCREENS:
        if (x := x - len(name) - 2) < 0:
            return name
    return None


def footer_hints(page: Page, width: int) -> list[tuple[str, Line]]:
    """The actions that fit, each with how it is shown. Help always fits, so it comes last."""

    def shown(hint: str) -> tuple[str, Line]:
        name, _, words = hint.partition(":")
        action = ACTIONS[name]
        keys = action.shown_keys if action.by_key else action.shown_keys.split()[0]
        return name, [(f" {keys} ", "key"), (f"{words or action.hint} ", "dim")]

    kept, last = [], shown("help")
    width -= width_of(last[1])
    for name, line in map(shown, page.hints()):
        if (page.cursor.items or name not in _NEED_A_ROW) and (width := width - width_of(line)) >= 0:
            kept.append((name, line))
    return [*kept, last]


def hint_at(page: Page, width: int, x: int) -> str | None:
    for name, line in footer_hints(page, width):
        if (x := x - width_of(line)) < 0:
            return name
    return None


def list_width(page: Page, width: int) -> int:
    return width - min(width * 2 // 5, _WIDEST_PANE) if page.has_pane and width >= _PANE_BESIDE_FROM else width


def window(page: Page, top: Line, status: tuple[str, str], footer: Line, width: int, height: int) -> list[Line]:
    """`status` is a message and its role. A long one covers the foot of the list instead of moving it."""
    left, right = page.heading()
    body = _body(page, width, max(height - BODY_TOP - 2, 1))
    said = [[(" ", ""), *line] for line in wrapped(status[0], width - 2, status[1])][:_MOST_STATUS_LINES]
    lines = [top, spread([(" ", ""), *left], [*right, (" ", "")], width), *body]
    return [*lines[: max(height - 1 - len(said), 0)], *said, footer]


def _body(page: Page, width: int, height: int) -> list[Line]:
    beside = list_width(page, width)
    if beside < width:
        rows, pane = page.draw(beside, height), page.detail(width - beside - 1, height)[:height]
        return [
            [*(row if row[-1][1] == "rule" else clipped(row, beside)), (" ", ""), *line]
            for row, line in zip_longest(rows, pane, fillvalue=Line())
        ]
    below = height * 2 // 5 if page.has_pane and height >= _PANE_BELOW_FROM else 0
    pane = (
        [[("─" * width, "rule")], *([(" ", ""), *line] for line in page.detail(width - 2, below - 1) if line)]
        if below
        else []
    )
    return [*page.draw(width, height - below), *(pane + [[]] * below)[:below]]

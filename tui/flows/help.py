"""The help dialog: the keys that work on a page, and the credits."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest

from tui.model.actions import Action
from tui.model.requests import Request, ShowText
from tui.model.styled_text import BLANK, Line, dim, key, plain, strong
from tui.render.fitting import fitted

_LONGEST_KEYS = 7


def key_help(groups: Mapping[str, Sequence[Action]], credits: Sequence[str]) -> Request:
    return ShowText("Keys on this screen", partial(_two_columns, groups, credits))


def _two_columns(groups: Mapping[str, Sequence[Action]], credits: Sequence[str], width: int) -> list[Line]:
    """No group is split across the two columns."""
    drawn = [_group(title, actions) for title, actions in groups.items()]
    middle, half = (len(drawn) + 1) // 2, width // 2
    left, right = ([line for group in part for line in group] for part in (drawn[:middle], drawn[middle:]))
    pairs = zip_longest(left, right, fillvalue=BLANK)
    lines: list[Line] = [[*fitted(one, half - 1), plain(" "), *fitted(other, half)] for one, other in pairs]
    return [*lines, *([dim(credit)] for credit in credits)]


def _group(title: str, actions: Sequence[Action]) -> list[Line]:
    keys = [
        each.shown_keys if len(each.shown_keys) <= _LONGEST_KEYS else each.shown_keys.split()[0] for each in actions
    ]
    room = max(map(len, keys)) + 1
    rows = ([key(shown.ljust(room)), plain(action.help)] for shown, action in zip(keys, actions, strict=True))
    return [[strong(title)], *rows, BLANK]

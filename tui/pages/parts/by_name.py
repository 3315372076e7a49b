"""What `f` does on a list of things that are not films."""

from collections.abc import Callable
from functools import partial

from tui.model.requests import Choose, Option, Request
from tui.pages.parts.cursor import Cursor, Item


def go_to_by_name(cursor: Cursor[Item], name: Callable[[Item], str]) -> Request:
    items = filter(None, map(cursor.item_at, range(len(cursor.items))))
    options = [Option(name(item), partial(cursor.go_to, item)) for item in items]
    return Choose("Go to", options, placeholder="Type to narrow")

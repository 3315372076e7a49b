"""A page's items, and which of them the keys act on."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

import numpy as np

from tui.model.view import Heading
from tui.pages.parts.lazy_items import Arranged, ids_of

Item = TypeVar("Item")


class Cursor(Generic[Item]):
    """`key` tells an item from the others, and stays the same when the item is edited."""

    def __init__(self, key: Callable[[Item], Hashable]) -> None:
        self._key = key
        self.items: Sequence[Item | Heading] = ()
        # As the page gave them, whatever row is held.
        self.loaded: Sequence[Item | Heading] = ()
        self.at = 0
        # While a row is held: the list as it will be once the cursor leaves that row.
        self._afterwards: Sequence[Item | Heading] | None = None

    @property
    def current(self) -> Item | None:
        return self.item_at(self.at)

    def item_at(self, position: int) -> Item | None:
        item = self.items[position] if 0 <= position < len(self.items) else None
        return None if isinstance(item, Heading) else item

    def restart(self, items: Sequence[Item | Heading]) -> None:
        self.items, self._afterwards = items, None
        self._settle(0, 1)

    def follow(self, items: Sequence[Item | Heading], item: Item | None) -> None:
        """A new list, with the cursor on `item` if it is there, and else where it was."""
        at = self._find(item, items)
        self.items, self._afterwards = items, None
        self._settle(self.at if at is None else at, 1)

    def hold(self, items: Sequence[Item | Heading], held: Item, below: Item | None = None) -> None:
        """A new list, but with `held` under the cursor until the cursor leaves it.

        `below` stays under it, if it is still anywhere in the list: someone who types `4 j 5` without a pause
        means the film that they saw there.
        """
        found, below_at = self._find(held, items), self._find(below, items)
        others = np.delete(np.arange(len(items)), [at for at in (found, below_at) if at is not None])
        if below_at is not None and below_at != found:
            others = np.insert(others, min(self.at, len(others)), below_at)
        self.at = min(self.at, len(others))
        order = np.insert(others, self.at, -1 if found is None else found)
        self.items = Arranged(items, order, lambda _: held, self._key(held))
        if found is None:
            self._afterwards = Arranged(items, others, lambda _: held)
        else:
            self._afterwards = items if below is None else self.items

    def pin(self, item: Item) -> None:
        """Put `item` under the cursor, whether or not it belongs in the list."""
        below = self.item_at(self.at + 1)
        self.hold(self.items if self._afterwards is None else self._afterwards, item, below)

    def let_go(self) -> None:
        if self._afterwards is not None:
            self.follow(self._afterwards, self.current)

    def go(self, to: int, direction: int = 1) -> None:
        before = self.at
        self._settle(to, direction)
        if self.at != before:
            self.let_go()

    def go_to(self, item: Item) -> None:
        if (at := self._find(item, self.items)) is not None:
            self.go(at)

    def move(self, by: int) -> None:
        self.go(self.at + by, 1 if by > 0 else -1)

    def _find(self, item: Item | None, items: Sequence[Item | Heading]) -> int | None:
        if item is None:
            return None
        key, wanted = self._key, self._key(item)
        if (ids := ids_of(items)) is not None:
            return next(iter(np.flatnonzero(ids == wanted).tolist()), None)
        found = (at for at, each in enumerate(items) if not isinstance(each, Heading) and key(each) == wanted)
        return next(found, None)

    def _settle(self, to: int, direction: int) -> None:
        to = max(min(to, len(self.items) - 1), 0)
        for step in (direction, -direction):
            for at in range(to, len(self.items) if step > 0 else -1, step):
                if self.item_at(at) is not None:
                    self.at = at
                    return
        self.at = to

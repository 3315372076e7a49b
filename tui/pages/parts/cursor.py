"""A page's items, and which of them the keys act on."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import overload

import numpy as np

from engine.catalogue.traits import Array
from tui.model.requests import Choose, Option
from tui.model.view import Heading


def ids_of(items: object) -> Array | None:
    """The keys of a lazy list's items in order, with a negative number for each heading. None for a plain list."""
    ids: Array | None = getattr(items, "ids", None)
    return ids


class Rearranged[Item, Extra](Sequence[Item | Extra]):
    """A long list in another order, or with extra rows inserted, without building its items.

    `order` holds positions in `items`. The values -1, -2 and so on mean `extra(0)`, `extra(1)` and so on.
    """

    def __init__(
        self, items: Sequence[Item], order: Array, extra: Callable[[int], Extra], extra_id: object = -1
    ) -> None:
        self._items, self._order, self._extra = items, order, extra
        self.ids: Array | None = None
        if (ids := ids_of(items)) is not None:
            self.ids = np.append(ids, np.array(extra_id))[np.maximum(order, -1)]

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, at: int) -> Item | Extra: ...
    @overload
    def __getitem__(self, at: slice) -> list[Item | Extra]: ...
    def __getitem__(self, at: int | slice) -> Item | Extra | list[Item | Extra]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        position: int = self._order.item(at)
        return self._items[position] if position >= 0 else self._extra(-1 - position)


class Cursor[Item]:
    """A position in a list. It skips headings, and can hold an edited row in place until it moves off that row."""

    def __init__(self, key: Callable[[Item], Hashable]) -> None:
        self.key = key
        self.items: Sequence[Item | Heading] = ()  # as shown, including any held row
        self.loaded: Sequence[Item | Heading] = ()  # as the page loaded them
        self.at = 0
        self.jumps = 0  # each increase scrolls the cursor's row to the top of the window
        # While a row is held: the list to show once the cursor leaves that row.
        self._after_release: Sequence[Item | Heading] | None = None

    @property
    def current(self) -> Item | None:
        return self.item_at(self.at)

    def item_at(self, position: int) -> Item | None:
        item = self.items[position] if 0 <= position < len(self.items) else None
        return None if isinstance(item, Heading) else item

    def restart(self, items: Sequence[Item | Heading]) -> None:
        """Show a new list from its top."""
        self.items, self._after_release = items, None
        self._move_near(0, 1)

    def follow(self, items: Sequence[Item | Heading], item: Item | None) -> None:
        """Show a new list. The cursor goes to `item`, or keeps its position if that is not in the list."""
        at = self._find(item, items)
        self.items, self._after_release = items, None
        self._move_near(self.at if at is None else at, 1)

    def hold(self, items: Sequence[Item | Heading], held: Item, below: Item | None = None) -> None:
        """Show a new list, but keep `held` under the cursor until the cursor leaves it.

        `below` stays on the next row, if it is still in the list: someone who types `4 j 5` without a pause
        means the film that they saw there.
        """
        found, below_at = self._find(held, items), self._find(below, items)
        others = np.delete(np.arange(len(items)), [at for at in (found, below_at) if at is not None])
        if below_at is not None and below_at != found:
            others = np.insert(others, min(self.at, len(others)), below_at)
        self.at = min(self.at, len(others))
        order = np.insert(others, self.at, -1 if found is None else found)
        self.items = Rearranged(items, order, lambda _: held, self.key(held))
        if found is None:
            self._after_release = Rearranged(items, others, lambda _: held)
        else:
            self._after_release = items if below is None else self.items

    def pin(self, item: Item) -> None:
        """Put `item` under the cursor, whether or not it belongs in the list."""
        below = self.item_at(self.at + 1)
        self.hold(self.items if self._after_release is None else self._after_release, item, below)

    def release(self) -> None:
        """Let a held row go to where it belongs."""
        if self._after_release is not None:
            self.follow(self._after_release, self.current)

    def go(self, to: int, direction: int = 1) -> None:
        before = self.at
        self._move_near(to, direction)
        if self.at != before:
            self.release()

    def go_to(self, item: Item) -> None:
        if (at := self._find(item, self.items)) is not None:
            self.go(at)

    def jump(self, to: int) -> None:
        """Go to a position, and scroll it to the top of the window."""
        self.go(to)
        self.jumps += 1

    def move(self, by: int) -> None:
        self.go(self.at + by, 1 if by > 0 else -1)

    def choose_by_name(self, name: Callable[[Item], str]) -> Choose:
        """A dialog that moves the cursor to an item. It is what `f` opens on lists of things other than films."""
        items = filter(None, map(self.item_at, range(len(self.items))))
        options = [Option(name(item), partial(self.go_to, item)) for item in items]
        return Choose("Go to", options, placeholder="Type to filter")

    def _find(self, item: Item | None, items: Sequence[Item | Heading]) -> int | None:
        if item is None:
            return None
        key, wanted = self.key, self.key(item)
        if (ids := ids_of(items)) is not None:
            return next(iter(np.flatnonzero(ids == wanted).tolist()), None)
        found = (at for at, each in enumerate(items) if not isinstance(each, Heading) and key(each) == wanted)
        return next(found, None)

    def _move_near(self, to: int, direction: int) -> None:
        """Go to the nearest item that is not a heading, looking in `direction` first."""
        to = max(min(to, len(self.items) - 1), 0)
        for step in (direction, -direction):
            for at in range(to, len(self.items) if step > 0 else -1, step):
                if self.item_at(at) is not None:
                    self.at = at
                    return
        self.at = to

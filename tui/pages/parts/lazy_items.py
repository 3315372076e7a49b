"""Long lists that are rearranged, or given headings, without building their items."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar, overload

import numpy as np

from engine.catalogue.traits import Array

Each = TypeVar("Each")
Extra = TypeVar("Extra")


def ids_of(items: object) -> Array | None:
    """The keys of a lazy list's items, in order, with a negative number for a heading. None for any other list."""
    ids: Array | None = getattr(items, "ids", None)
    return ids


class Arranged(Sequence[Each | Extra], Generic[Each, Extra]):
    """`order` has positions in `items`. The values -1, -2 and so on mean `extra(0)`, `extra(1)` and so on."""

    def __init__(
        self, items: Sequence[Each], order: Array, extra: Callable[[int], Extra], extra_id: object = -1
    ) -> None:
        self._items, self._order, self._extra = items, order, extra
        self.ids: Array | None = None
        if (ids := ids_of(items)) is not None:
            self.ids = np.append(ids, np.array(extra_id))[np.maximum(order, -1)]

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, at: int) -> Each | Extra: ...
    @overload
    def __getitem__(self, at: slice) -> list[Each | Extra]: ...
    def __getitem__(self, at: int | slice) -> Each | Extra | list[Each | Extra]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        position: int = self._order.item(at)
        return self._items[position] if position >= 0 else self._extra(-1 - position)

"""A sequence of records that remembers which collection it is from, so that deleting from it does the right thing."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Self, overload

from engine.profiles.records import FilmList, Record
from engine.state.history import RecordSequence


class BuiltInCollection(StrEnum):
    SEEN = "seen"
    WANTED = "wanted"
    HIDDEN = "hidden"


class CollectionRecords(Sequence[Record]):
    """Each record is built when it is asked for."""

    def __init__(self, records: RecordSequence, collection: BuiltInCollection | FilmList) -> None:
        self._records, self.ids, self.collection = records, records.ids, collection

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    @overload
    def __getitem__(self, at: int) -> Record: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: int | slice) -> Record | Self:
        return type(self)(self._records[at], self.collection) if isinstance(at, slice) else self._records[at]

"""Distinguishing a film that was seen twice on one day from a single viewing that two machines recorded.

When one machine has several viewings of a film on the same day, an "apart" entry lists them, and they stay separate.
Any other viewings on the same day are merged.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.profiles.replica.versions import Document, DocumentEntry, Values
from engine.profiles.store.schema import VIEWING
from engine.profiles.store.stable_ids import digest

APART = "a"


class SameDayViewings(NamedTuple):
    """A film's viewings of one day, or its undated ones, as row numbers in an order that all machines agree on."""

    film: int
    viewings: list[int]
    apart: list[set[int]]  # groups of them that must stay separate


def apart_entries(document: Document, here: dict[str, Values]) -> Document:
    return {APART + digest(names): DocumentEntry(names, {}) for names in _unresolved_days(document, here)}


def find(document: Document, here: dict[str, Values], film: int, rows: dict[str, int]) -> Iterator[SameDayViewings]:
    for names in _unresolved_days(document, here):
        apart = [{rows[name] for name in group.intersection(names)} for group in _groups(document)]
        yield SameDayViewings(film, [rows[name] for name in names], apart)


def _groups(document: Document) -> list[set[str]]:
    return [set(entry.replaced) for name, entry in document.items() if name[0] == APART]


def _unresolved_days(document: Document, here: dict[str, Values]) -> list[list[str]]:
    days = defaultdict(list)
    for name in sorted(name for name in here if name[0] == VIEWING):
        days[here[name].get("date")].append(name)
    shared = [names for names in days.values() if len(names) > 1]
    return [names for names in shared if not any(group.issuperset(names) for group in _groups(document))]

"""What documents show as rows, and how two sets of documents differ."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from engine.profiles.replica.entries import ITEM, LEDGER, LISTS
from engine.profiles.replica.versions import (
    ORDER,
    Document,
    Values,
    is_reordered,
    resolved,
    unpacked,
)
from engine.profiles.store.schema import FILM, LIST, VIEWING

# An entry is written before the entries that refer to it, and deleted after them.
_WRITING_ORDER = FILM + LIST + VIEWING + ITEM + LEDGER


class Difference(NamedTuple):
    """One entry that changed. `film` is the film's own entry, unless the entry is in the document of lists."""

    entry: str
    before: Values | None
    after: Values | None
    film: Values | None
    list_name: str = ""  # for a list item


def compare(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Difference]:
    """The entries that differ between two sets of packed documents."""
    old_lists, new_lists = (list_names(unpacked(texts.get(LISTS, "{}"))) for texts in (before, after))
    all_names = old_lists | new_lists
    for key in sorted(before.keys() | after.keys()):
        if before.get(key) == after.get(key) and old_lists.keys() == new_lists.keys():
            continue
        old = visible_entries(key, unpacked(before.get(key, "{}")), old_lists)
        new = visible_entries(key, unpacked(after.get(key, "{}")), new_lists)
        either = old | new
        for name in sorted(either, key=lambda name: writing_order(name, either[name])):
            if _differ(old.get(name), new.get(name)):
                yield Difference(name, old.get(name), new.get(name), either.get(FILM), all_names.get(name[1:], ""))


def visible_entries(key: str, document: Document, lists: Container[str]) -> dict[str, Values]:
    entries = {name: values for name, entry in document.items() if (values := resolved(entry)) is not None}
    if key != LISTS and FILM not in entries:
        return {}
    return {name: values for name, values in entries.items() if name[0] != ITEM or name[1:] in lists}


def list_names(document: Document) -> dict[str, str]:
    return {
        name[1:]: values["name"] for name, values in visible_entries(LISTS, document, ()).items() if name[0] == LIST
    }


def writing_order(name: str, values: Values) -> tuple[int, str, str]:
    """A sort key for entries."""
    return _WRITING_ORDER.index(name[0]), values.get("date") or values.get("name", ""), name


def _differ(old: Values | None, new: Values | None) -> bool:
    """Films that are added to a list or taken off are differences of their own, and do not count as a new order."""
    if old is None or new is None or is_reordered(old.get(ORDER, []), new.get(ORDER, [])):
        return old != new
    return old | {ORDER: []} != new | {ORDER: []}

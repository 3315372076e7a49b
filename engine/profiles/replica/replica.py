"""Keeping rows and documents in step. The rows are what the documents show, plus the changes noted as unsent."""

from collections.abc import Container, Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.replica import deletions, same_day
from engine.profiles.replica.entries import ITEM, LEDGER, LISTS, TABLES, Entries
from engine.profiles.replica.shards import Shards, shard_of
from engine.profiles.replica.versions import (
    NO_ENTRY,
    ORDER,
    Document,
    DocumentEntry,
    Values,
    changed_at,
    conflicting_texts,
    edited,
    erased,
    is_reordered,
    merged,
    new_version_id,
    repeatable_version_id,
    resolved,
    unpacked,
    without_outdated_text,
)
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM, LIST, VIEWING

# What others refer to is written before them.
_WRITING_ORDER = FILM + LIST + VIEWING + ITEM + LEDGER


class Difference(NamedTuple):
    """One entry that changed. `film` is the film's own entry, unless the entry is in the document of lists."""

    entry: str
    before: Values | None
    after: Values | None
    film: Values | None
    list_name: str = ""  # for a list item


class TextConflict(NamedTuple):
    """Conflicting texts from several machines, which have been joined in one cell."""

    table: str
    row: int
    column: str
    texts: list[str]


class Replica:
    """Lasts for one transaction.

    An item whose list is deleted, or has not arrived yet, stays in its document and has no row. So when an edit brings
    a list back, it comes back whole.
    """

    def __init__(self, db: Connection) -> None:
        self._db, self._entries, self._shards = db, Entries(db), Shards(db)
        self.differences: list[Difference] = []
        self.new_films: list[int] = []
        self.same_day_viewings: list[same_day.SameDayViewings] = []
        self.text_conflicts: list[TextConflict] = []

    @property
    def is_begun(self) -> bool:
        return self._db.execute("SELECT 1 FROM replica").fetchone() is not None

    def capture(self, *, everything: bool = False) -> None:
        """Put what was changed here into the documents."""
        db, is_first = self._db, not self.is_begun
        unsent = db.execute("SELECT kind, row FROM lasting INDEXED BY lasting_unsent WHERE unsent").fetchall()
        films = {row for kind, row in unsent if kind == FILM}
        if everything or is_first:
            films |= {0, *(row for (row,) in db.execute("SELECT id FROM films"))}
        if not is_first:
            self._name_logged(films)
        stable_ids.assign_ids(db, None if is_first else films)
        keys = {uid: changed for uid, changed in (stable_ids.get(db, FILM, row) for row in films) if uid}
        lists = {row for kind, row in unsent if kind == LIST}
        if lists or 0 in films:
            self._keep_new_lists_apart()
            for revived in self._capture_lists(lists):
                keys = dict.fromkeys(self._shards.keys_containing(ITEM + revived)) | keys
        for key, changed in keys.items():
            self._capture_film(key, changed)
        self._finish(*[shard_of(LISTS)] * is_first)

    def take(self, documents: Iterable[tuple[str, Document]], *, is_first: bool = False) -> None:
        """Merge other machines' documents, and make the rows show them. Call `capture` first.

        With `is_first`, nothing has been sent yet, so an entry that the others have too needs no version of its own.
        """
        keys, of_lists = set(), self._shards.document(LISTS)
        for key, document in documents:
            ours = self._shards.document(key)
            if is_first:
                same = {
                    name for name in ours.keys() & document.keys() if resolved(ours[name]) == resolved(document[name])
                }
                both = merged({name: ours[name] for name in ours.keys() - same}, document)
            else:
                both = deletions.restored_if_edited(ours, merged(ours, document))
            self._shards.put(key, both | _memories_of_kept_entries(both))
            keys.add(key)
        before = self._lists()
        if LISTS in keys:
            self._keep_edited_lists(of_lists)
            self._show(LISTS, None, before)
        lists = self._lists()
        for revived in lists.keys() - before.keys():
            keys.update(self._shards.keys_containing(ITEM + revived))
        for key in sorted(keys - {LISTS}):
            self._show(key, stable_ids.row_of(self._db, FILM, key), lists)
        if LISTS in keys or any(each.entry[0] == ITEM for each in self.differences):
            self._arrange_lists()
        names = _list_names(of_lists) | _list_names(self._shards.document(LISTS))
        self.differences = [each._replace(list_name=names.get(each.entry[1:], "")) for each in self.differences]
        self._finish()

    def scrub(self) -> None:
        """Leave no text in the documents that the rows do not have, and keep other machines from bringing it back."""
        if not self.is_begun:
            return
        self.capture(everything=True)
        of_lists = self._shards.document(LISTS)
        deleted = {ITEM + name[1:] for name, entry in of_lists.items() if name[0] == LIST and not entry.versions}
        for key in self._shards.keys_containing(""):
            document = self._shards.document(key)
            for name, entry in document.items():
                if name in deleted or len(entry.versions) > 1:
                    document[name] = edited(entry, None if name in deleted else resolved(entry), new_version_id(None))
                if name[0] in (FILM, VIEWING, LIST, ITEM) and not document[name].versions:
                    document[name] = erased(document[name])
            self._shards.put(key, document)
        self._finish()

    def _finish(self, *shards: int) -> None:
        self._shards.save(*shards)
        self._db.execute("UPDATE lasting INDEXED BY lasting_unsent SET unsent = 0 WHERE unsent")

    def _name_logged(self, films: set[int]) -> None:
        """A viewing that is logged by hand after joining exists on no other machine, so it gets a random id."""
        query = "SELECT id FROM viewings WHERE film = ? AND source ISNULL ORDER BY id"
        for film in sorted(films):
            for (row,) in self._db.execute(query, (film,)).fetchall():
                if stable_ids.get(self._db, VIEWING, row).uid is None:
                    stable_ids.set_id(self._db, VIEWING, row, stable_ids.digest(new_version_id(None)))

    def _lists(self) -> dict[str, int]:
        query = f"SELECT uid, id FROM lists CROSS JOIN lasting ON kind = '{LIST}' AND row = id"
        return dict(self._db.execute(query))

    def _items(self, film_list: str) -> list[DocumentEntry]:
        name = ITEM + film_list[1:]
        return [self._shards.document(key).get(name, NO_ENTRY) for key in self._shards.keys_containing(name)]

    def _has_unseen_items(self, film_list: str, entry: DocumentEntry) -> bool:
        seen = set(entry.replaced)
        return any(item.versions.keys() - seen for item in self._items(film_list))

    def _keep_new_lists_apart(self) -> None:
        """A list made here must not write over the items of a namesake that has only partly arrived."""
        of_lists = self._shards.document(LISTS)
        for uid, row in self._lists().items():
            entry = of_lists.get(LIST + uid, NO_ENTRY)
            if not entry.versions and self._has_unseen_items(LIST + uid, entry):
                stable_ids.set_id(self._db, LIST, row, stable_ids.digest(new_version_id(None)))

    def _keep_edited_lists(self, earlier: Document) -> None:
        """A list's deletion names the versions of items that it saw. Files arrive apart, so it may have missed one."""
        of_lists = self._shards.document(LISTS)
        for name, entry in earlier.items():
            is_deleted = name[0] == LIST and entry.versions and not of_lists[name].versions
            if is_deleted and self._has_unseen_items(name, of_lists[name]):
                kept = without_outdated_text(name, DocumentEntry(of_lists[name].replaced, entry.versions))
                of_lists[name] = edited(of_lists[name], resolved(kept), new_version_id(changed_at(entry)))
        self._shards.put(LISTS, of_lists)

    def _capture_lists(self, touched: set[int]) -> list[str]:
        """Returns the ids of the lists that had been deleted, and are there again."""
        document, stored, revived = self._shards.document(LISTS), self._entries.read(None), []
        for name in document.keys() | stored.keys():
            entry, here = document.get(name, NO_ENTRY), stored.get(name)
            was, values, changed = resolved(entry), here.values if here else None, None
            is_touched = False
            if here and name[0] == LIST:
                # Any change to its films counts as an edit of the list, which wins over a deletion elsewhere.
                is_touched, changed = here.row in touched, stable_ids.get(self._db, LIST, here.row).changed
                order = list(self._entries.order(here.row)) if is_touched or not was else was.get(ORDER)
                values = here.values | ({ORDER: order} if order else {})
                if entry.replaced and not was:
                    revived.append(name[1:])
            if values != was or is_touched:
                document[name] = edited(entry, values, new_version_id(changed))
                if name[0] == LIST and values is None:
                    seen = {version_id for item in self._items(name) for version_id in (*item.replaced, *item.versions)}
                    document[name] = DocumentEntry(sorted(seen.union(document[name].replaced)), {})
        self._shards.put(LISTS, document)
        return revived

    def _capture_film(self, key: str, changed: int | None) -> None:
        row = stable_ids.row_of(self._db, FILM, key)
        stored = self._entries.read(row) if row else {}
        here = {name: each.values for name, each in stored.items()}
        document = self._shards.document(key)
        document |= deletions.deletion_entry(document, here)
        names = {
            name for name in document.keys() | here.keys() if resolved(document.get(name, NO_ENTRY)) != here.get(name)
        }
        if row:
            names = {name for name in names if name[0] != ITEM or stable_ids.row_of(self._db, LIST, name[1:])}
        # Any change to its entries counts as an edit of the film, which wins over a deletion elsewhere.
        for name in names and names | {FILM}:
            is_viewing = name[0] == VIEWING and name in stored
            when = stable_ids.get(self._db, VIEWING, stored[name].row).changed if is_viewing else changed
            document[name] = edited(document.get(name, NO_ENTRY), here.get(name), new_version_id(when))
        self._shards.put(key, document | same_day.apart_entries(document, here))

    def _show(self, key: str, film: int | None, lists: Container[str]) -> None:
        document = self._shards.document(key)
        wanted = _visible(key, document, lists)
        stored = self._entries.read(film) if film or key == LISTS else {}
        about = wanted.get(FILM) or (stored[FILM].values if FILM in stored else None)
        for name in sorted(stored.keys() - wanted.keys(), key=lambda name: -_WRITING_ORDER.index(name[0])):
            self._entries.delete(name, stored[name])
            self.differences.append(Difference(name, stored[name].values, None, about))
        rows = {name: each.row for name, each in stored.items()}
        for name in sorted(wanted, key=lambda name: _place(name, wanted[name])):
            values, present = (
                {column: each for column, each in wanted[name].items() if column != ORDER},
                stored.get(name),
            )
            is_news = present is None or present.values != values
            # What a memory points at may have come back, under another row.
            if is_news or self._entries.target(values, film):
                row = rows[name] = self._entries.write(name, values, film, present)
                if len(document[name].versions) > 1:
                    self.text_conflicts += [
                        TextConflict(TABLES[name[0]], row, *each) for each in conflicting_texts(document[name]).items()
                    ]
                if name[0] in (VIEWING, LIST):
                    stable_ids.set_changed(self._db, name[0], row, changed_at(document[name]))
                if name == FILM and not present:
                    stable_ids.set_id(self._db, FILM, film := row, key)
                    self.new_films.append(row)
            if is_news:
                self.differences.append(Difference(name, present.values if present else None, values, about))
        if film and wanted:
            stable_ids.set_changed(self._db, FILM, film, changed_at(document[FILM]))
            self.same_day_viewings += same_day.find(document, wanted, film, rows)

    def _arrange_lists(self) -> None:
        of_lists = self._shards.document(LISTS)
        told = {each.entry[1:] for each in self.differences if each.entry[0] in (LIST, ITEM)}
        for uid, row in self._lists().items():
            values, writes = resolved(of_lists[LIST + uid]) or {}, self._db.total_changes
            self._entries.arrange(row, values.get(ORDER, []))
            if self._db.total_changes != writes and uid not in told:
                self.differences.append(Difference(LIST + uid, values | {ORDER: []}, values, None))


def captured(db: Connection) -> dict[str, str]:
    """Every packed document, including the changes made here."""
    Replica(db).capture()
    return Shards(db).texts()


def compare(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Difference]:
    """The entries that differ between two sets of packed documents."""
    old_lists, new_lists = (_list_names(unpacked(texts.get(LISTS, "{}"))) for texts in (before, after))
    list_names = old_lists | new_lists
    for key in sorted(before.keys() | after.keys()):
        if before.get(key) == after.get(key) and old_lists.keys() == new_lists.keys():
            continue
        old = _visible(key, unpacked(before.get(key, "{}")), old_lists)
        new = _visible(key, unpacked(after.get(key, "{}")), new_lists)
        either = old | new
        for name in sorted(either, key=lambda name: _place(name, either[name])):
            if _differ(old.get(name), new.get(name)):
                yield Difference(name, old.get(name), new.get(name), either.get(FILM), list_names.get(name[1:], ""))


def _differ(old: Values | None, new: Values | None) -> bool:
    """Films that are added to a list or taken off are differences of their own, and do not count as a new order."""
    if old is None or new is None or is_reordered(old.get(ORDER, []), new.get(ORDER, [])):
        return old != new
    return old | {ORDER: []} != new | {ORDER: []}


def _list_names(document: Document) -> dict[str, str]:
    return {name[1:]: values["name"] for name, values in _visible(LISTS, document, ()).items() if name[0] == LIST}


def _memories_of_kept_entries(document: Document) -> Document:
    """If one machine's import ledger has a viewing as deleted and another's as present, the one that is right wins."""
    settled = {}
    for name, entry in document.items():
        if name[0] == LEDGER and len(entry.versions) > 1:
            present = {other[1:] for other, each in document.items() if each.versions}
            right = [each.values for _, each in sorted(entry.versions.items()) if each.values.get("target") in present]
            if right and resolved(entry) not in right:
                settled[name] = edited(entry, right[0], repeatable_version_id(None, sorted(entry.versions)))
    return settled


def _visible(key: str, document: Document, lists: Container[str]) -> dict[str, Values]:
    entries = {name: values for name, entry in document.items() if (values := resolved(entry)) is not None}
    if key != LISTS and FILM not in entries:
        return {}
    return {name: values for name, values in entries.items() if name[0] != ITEM or name[1:] in lists}


def _place(name: str, values: Values) -> tuple[int, str, str]:
    return _WRITING_ORDER.index(name[0]), values.get("date") or values.get("name", ""), name

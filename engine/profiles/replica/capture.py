"""From rows to documents: recording the changes made on this machine as new versions."""

from sqlite3 import Connection

from engine.profiles.replica import deletions, same_day
from engine.profiles.replica.entries import ITEM, LISTS, Entries
from engine.profiles.replica.shards import Shards
from engine.profiles.replica.versions import (
    NO_ENTRY,
    ORDER,
    DocumentEntry,
    edited,
    erased,
    new_version_id,
    resolved,
    with_earlier_texts_erased,
)
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM, LIST, VIEWING


def capture(db: Connection, *, everything: bool = False) -> None:
    """Put the rows that are marked as unsent into the documents. With `everything`, compare all rows."""
    _Capture(db).run(everything=everything)


def captured(db: Connection) -> dict[str, str]:
    """Every packed document, including the changes made here."""
    capture(db)
    return Shards(db).texts()


def erase_deleted_text(db: Connection) -> None:
    """Remove from the documents all text that the rows do not have, and stop other machines from bringing it back."""
    shards = Shards(db)
    if not shards.exist():
        return
    capture(db, everything=True)
    lists = shards.document(LISTS)
    deleted = {ITEM + name[1:] for name, entry in lists.items() if name[0] == LIST and not entry.versions}
    for key in shards.texts():
        document = shards.document(key)
        for name, entry in document.items():
            if name in deleted or len(entry.versions) > 1:
                document[name] = edited(entry, None if name in deleted else resolved(entry), new_version_id(None))
            if name[0] in (FILM, VIEWING, LIST, ITEM) and not document[name].versions:
                document[name] = erased(document[name])
            else:
                document[name] = with_earlier_texts_erased(document[name])
        shards.put(key, document)
    shards.save()


class _Capture:
    def __init__(self, db: Connection) -> None:
        self._db, self._entries, self._shards = db, Entries(db), Shards(db)

    def run(self, *, everything: bool) -> None:
        db, is_first = self._db, not self._shards.exist()
        unsent = db.execute("SELECT kind, row FROM lasting INDEXED BY lasting_unsent WHERE unsent").fetchall()
        films = {row for kind, row in unsent if kind == FILM}
        if everything or is_first:
            films |= {0, *(row for (row,) in db.execute("SELECT id FROM films"))}
        if not is_first:
            self._identify_logged_viewings(films)
        stable_ids.assign_ids(db, None if is_first else films)
        keys = {uid: changed for uid, changed in (stable_ids.get(db, FILM, row) for row in films) if uid}
        lists = {row for kind, row in unsent if kind == LIST}
        if lists or 0 in films:
            self._keep_new_lists_apart()
            for revived in self._capture_lists(lists):
                keys = dict.fromkeys(self._shards.keys_containing(ITEM + revived)) | keys
        for key, changed in keys.items():
            self._capture_film(key, changed)
        self._shards.save(is_first=is_first)

    def _identify_logged_viewings(self, films: set[int]) -> None:
        """A viewing that is logged by hand after joining exists on no other machine, so it gets a random id."""
        query = "SELECT id FROM viewings WHERE film = ? AND source ISNULL ORDER BY id"
        for film in sorted(films):
            for (row,) in self._db.execute(query, (film,)).fetchall():
                if stable_ids.get(self._db, VIEWING, row).uid is None:
                    stable_ids.set_id(self._db, VIEWING, row, _random_id())

    def _keep_new_lists_apart(self) -> None:
        """A list made here must not overwrite the items of a list with the same id that has only partly arrived."""
        lists_document = self._shards.document(LISTS)
        for uid, row in stable_ids.rows_by_id(self._db, LIST).items():
            entry = lists_document.get(LIST + uid, NO_ENTRY)
            if not entry.versions and self._shards.has_unseen_items(LIST + uid, entry):
                stable_ids.set_id(self._db, LIST, row, _random_id())

    def _capture_lists(self, touched: set[int]) -> list[str]:
        """Returns the ids of the lists that had been deleted, and now exist again."""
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
                    seen = {
                        version_id
                        for item in self._shards.list_items(name)
                        for version_id in (*item.replaced, *item.versions)
                    }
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
        if names:
            names.add(FILM)
        for name in names:
            is_viewing = name[0] == VIEWING and name in stored
            when = stable_ids.get(self._db, VIEWING, stored[name].row).changed if is_viewing else changed
            document[name] = edited(document.get(name, NO_ENTRY), here.get(name), new_version_id(when))
        self._shards.put(key, document | same_day.apart_entries(document, here))


def _random_id() -> str:
    return stable_ids.digest(new_version_id(None))

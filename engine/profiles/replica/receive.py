"""From documents to rows: merging other machines' documents, and updating the tables to match."""

from collections.abc import Container, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.replica import deletions, erasures, overlaps, same_day
from engine.profiles.replica.differences import Difference, list_names, visible_entries, writing_order
from engine.profiles.replica.entries import ITEM, LEDGER, LISTS, TABLES, Entries, EntryRow
from engine.profiles.replica.shards import Shards
from engine.profiles.replica.versions import (
    NO_ENTRY,
    ORDER,
    Document,
    DocumentEntry,
    changed_at,
    conflicting_texts,
    edited,
    erasure_markers,
    merged,
    new_version_id,
    repeatable_version_id,
    resolved,
    without_outdated_text,
)
from engine.profiles.store import stable_ids
from engine.profiles.store.fallbacks import Fallback
from engine.profiles.store.schema import FILM, LIST, VIEWING


class TextConflict(NamedTuple):
    """Conflicting texts from several machines, which have been joined in one cell."""

    table: str
    row: int
    column: str
    texts: list[str]


class Receiver:
    """Use it for one `receive`, inside a transaction. Its public attributes then say what was written.

    An item whose list is deleted, or has not arrived yet, stays in its document and has no row. So when an edit brings
    a list back, it comes back with all its items.
    """

    def __init__(self, db: Connection) -> None:
        self._db, self._entries, self._shards = db, Entries(db), Shards(db)
        self.differences: list[Difference] = []
        self.new_films: list[int] = []
        self.same_day_viewings: list[same_day.SameDayViewings] = []
        self.text_conflicts: list[TextConflict] = []
        self.fallbacks: list[Fallback] = []
        self.erased: list[erasures.ErasedEntry] = []
        # By document key, and then by entry name.
        self._overlaps: dict[str, dict[str, overlaps.Overlap]] = {}

    def receive(self, documents: Iterable[tuple[str, Document]], *, is_first: bool = False) -> None:
        """Merge other machines' documents, and update the rows to match. Call `capture` first.

        With `is_first`, nothing has been sent yet, so an entry that the others have too needs no version of its own.
        """
        keys, lists_document = set(), self._shards.document(LISTS)
        for key, document in documents:
            ours = self._shards.document(key)
            self._overlaps[key] = {
                name: found
                for name, entry in document.items()
                if (found := overlaps.overlap(ours.get(name, NO_ENTRY), entry))
            }
            if is_first:
                combined = _merged_at_join(ours, document)
            else:
                combined = deletions.restored_if_edited(ours, merged(ours, document))
            self.erased += erasures.newly_erased(key, ours, combined)
            self._shards.put(key, combined | _resolved_ledger_entries(combined))
            keys.add(key)
        before = stable_ids.rows_by_id(self._db, LIST)
        if LISTS in keys:
            self._keep_edited_lists(lists_document)
            self._write_rows(LISTS, None, before)
        lists = stable_ids.rows_by_id(self._db, LIST)
        for revived in lists.keys() - before.keys():
            keys.update(self._shards.keys_containing(ITEM + revived))
        for key in sorted(keys - {LISTS}):
            self._write_rows(key, stable_ids.row_of(self._db, FILM, key), lists)
        if LISTS in keys or any(each.entry[0] == ITEM for each in self.differences):
            self._arrange_lists()
        names = list_names(lists_document) | list_names(self._shards.document(LISTS))
        self.differences = [each._replace(list_name=names.get(each.entry[1:], "")) for each in self.differences]
        self._shards.save()

    def _keep_edited_lists(self, earlier: Document) -> None:
        """Keep a list that another machine deleted without having seen one of its items. Files can arrive apart."""
        lists_document = self._shards.document(LISTS)
        for name, entry in earlier.items():
            is_deleted = name[0] == LIST and entry.versions and not lists_document[name].versions
            if is_deleted and self._shards.has_unseen_items(name, lists_document[name]):
                kept = without_outdated_text(name, DocumentEntry(lists_document[name].replaced, entry.versions))
                lists_document[name] = edited(lists_document[name], resolved(kept), new_version_id(changed_at(entry)))
        self._shards.put(LISTS, lists_document)

    def _write_rows(self, key: str, film: int | None, lists: Container[str]) -> None:
        document = self._shards.document(key)
        wanted = visible_entries(key, document, lists)
        stored = self._entries.read(film) if film or key == LISTS else {}
        film_values = wanted.get(FILM) or (stored[FILM].values if FILM in stored else None)
        for name in sorted(stored.keys() - wanted.keys(), key=lambda name: writing_order(name, {}), reverse=True):
            self._entries.delete(name, stored[name])
            self.differences.append(Difference(name, stored[name].values, None, film_values))
        rows = {name: each.row for name, each in stored.items()}
        for name in sorted(wanted, key=lambda name: writing_order(name, wanted[name])):
            values = {column: each for column, each in wanted[name].items() if column != ORDER}
            present = stored.get(name)
            is_changed = present is None or present.values != values
            # The viewing or list that a ledger entry refers to may have come back with another row id.
            if is_changed or self._entries.target(values, film):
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
            if is_changed:
                self.differences.append(Difference(name, present.values if present else None, values, film_values))
        self._add_fallbacks(key, stored, rows)
        if film and wanted:
            stable_ids.set_changed(self._db, FILM, film, changed_at(document[FILM]))
            self.same_day_viewings += same_day.find(document, wanted, film, rows)

    def _add_fallbacks(self, key: str, stored: dict[str, EntryRow], rows: dict[str, int]) -> None:
        """`stored` has the rows from before this sync, and `rows` also has the new ones."""
        for name, overlap in self._overlaps.get(key, {}).items():
            if name not in rows:
                continue
            table, values = TABLES[name[0]], self._entries.columns(name[0], overlap.values, overlap.fields)
            if name in stored:
                self.fallbacks.append(Fallback(table, rows[name], values))
            for uid in overlap.merged_ids:
                dropped = stable_ids.all_rows_of(self._db, name[0], uid)
                self.fallbacks += [Fallback(table, row, values, merged_into=rows[name]) for row in dropped]

    def _arrange_lists(self) -> None:
        lists_document = self._shards.document(LISTS)
        reported = {each.entry[1:] for each in self.differences if each.entry[0] in (LIST, ITEM)}
        for uid, row in stable_ids.rows_by_id(self._db, LIST).items():
            values, writes = resolved(lists_document[LIST + uid]) or {}, self._db.total_changes
            self._entries.arrange(row, values.get(ORDER, []))
            if self._db.total_changes != writes and uid not in reported:
                self.differences.append(Difference(LIST + uid, values | {ORDER: []}, values, None))


def _merged_at_join(ours: Document, theirs: Document) -> Document:
    same = {
        name
        for name in ours.keys() & theirs.keys()
        if resolved(ours[name]) == resolved(theirs[name]) and not erasure_markers(ours[name])
    }
    combined = merged({name: ours[name] for name in ours.keys() - same}, theirs)
    combined |= {name: overlaps.marked(combined[name], ours[name].versions) for name in same}
    return combined | erasures.kept_without_text(ours, theirs, combined)


def _resolved_ledger_entries(document: Document) -> Document:
    """If machines disagree about which viewing a ledger entry refers to, choose one that still exists."""
    result = {}
    for name, entry in document.items():
        if name[0] == LEDGER and len(entry.versions) > 1:
            present = {other[1:] for other, each in document.items() if each.versions}
            valid = [each.values for _, each in sorted(entry.versions.items()) if each.values.get("target") in present]
            if valid and resolved(entry) not in valid:
                result[name] = edited(entry, valid[0], repeatable_version_id(None, sorted(entry.versions)))
    return result

"""Merging the imported lists with the profile's."""

from collections import defaultdict
from typing import NamedTuple

from engine.importing.batch import ImportBatch, ImportEntry, OnList
from engine.importing.changes import DiaryField, FieldChange
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.merge.notes import merged_note
from engine.importing.report import RowOutcome
from engine.profiles.ledger.entries import ImportedList, ListClaim, NoteClaim
from engine.profiles.ledger.storage import Ledger
from engine.profiles.store import stable_ids, writes
from engine.profiles.store.profile import Profile
from engine.profiles.store.schema import LIST


class _NewItem(NamedTuple):
    film_list: int
    position: int
    film: int
    note: str


class ListMerger:
    def __init__(self, profile: Profile, batch: ImportBatch, ledger: Ledger, *, is_own_csv: bool) -> None:
        self._db, self._batch, self._ledger, self._is_own_csv = profile.db, batch, ledger, is_own_csv
        self._present = profile.lists
        self._by_name = {each.name.casefold(): each.id for each in profile.lists.values()}
        for name, exported in batch.list_ids.items():
            if renamed := stable_ids.row_of(profile.db, LIST, exported.uid):
                self._by_name.setdefault(name.casefold(), renamed)
        self._imported = {each.name: each for each in ledger.of(ImportedList)}
        self._items: list[_NewItem] = []
        self._shortened: set[int] = set()
        # The id of each list, by its name in the file. Lists that the user has deleted are left out.
        self.ids: dict[str, int] = {}
        for name, description in batch.lists.items():
            self._find_or_make(name, description)

    def _find_or_make(self, name: str, description: str) -> None:
        earlier = self._imported.get(name) or self._imported.get(self._batch.former_list_names.get(name, name))
        if self._is_own_csv and name.casefold() in self._by_name:
            self.ids[name] = self._by_name[name.casefold()]
        elif earlier and earlier.target in self._present:
            self.ids[name] = earlier.target or 0
        elif not earlier or self._batch.answers.restore_deleted:
            if name.casefold() not in self._by_name:
                is_ranked = name in self._batch.ranked_lists
                self._by_name[name.casefold()] = writes.add_list(self._db, name, description, ranked=is_ranked)
            self.ids[name] = self._by_name[name.casefold()]
            if earlier:
                self._ledger.remove(earlier)
            self._ledger.add(ImportedList(origin=self._batch.sources[0], name=name, target=self.ids[name]))

    def merge(self, film: FilmImport) -> list[FieldChange]:
        """Returns the changes to lists that the film was already on."""
        if not self._present and not self.ids and not self._imported:
            return []
        # Several names can mean one list, so these are keyed by its id, or by the name if there is no such list.
        rows: dict[int | str, list[tuple[ImportEntry, OnList]]] = defaultdict(list)
        claims: dict[int | str, list[ListClaim]] = defaultdict(list)
        for entry in film.entries:
            for item in entry.lists:
                rows[self._id_of(item.name) or item.name].append((entry, item))
        for claim in film.ledger.of(ListClaim):
            claims[self._id_of(claim.name) or claim.name].append(claim)
        changes = []
        for key, of_list in rows.items():
            changes += self._add(film, of_list, claims.pop(key, []))
        for key, not_repeated in claims.items():
            if isinstance(key, int):
                changes += self._withdraw(film, key, not_repeated)
        return changes

    def _id_of(self, name: str) -> int | None:
        """The list that this import, or an earlier one, means by a name."""
        earlier = None if self._is_own_csv else self._imported.get(name)
        return self.ids.get(name) or (earlier.target if earlier else self._by_name.get(name.casefold()))

    def save(self) -> None:
        for item in sorted(self._items):
            writes.add_to_list(self._db, item.film_list, item.film, item.note)
        for name, exported in self._batch.list_ids.items():
            if name in self.ids and self.ids[name] not in self._present:
                stable_ids.adopt(self._db, LIST, self.ids[name], exported)
        if not self._is_own_csv:
            self._delete_emptied_lists()

    def _delete_emptied_lists(self) -> None:
        """A list that an import made is deleted with its last film, as when a file was mistaken for a list."""
        is_empty = "description = '' AND NOT EXISTS (SELECT 1 FROM list_items WHERE list = lists.id)"
        emptied = self._shortened - set(self.ids.values())
        for number in emptied & {each.target for each in self._imported.values()}:
            if self._db.execute(f"DELETE FROM lists WHERE id = ? AND {is_empty}", (number,)).rowcount:
                for each in self._imported.values():
                    if each.target == number:
                        self._ledger.remove(each)

    def _note(self, film_list: int | None, film: FilmImport) -> str | None:
        """The film's note on the list, or None if it is not on the list."""
        present = self._present.get(film_list or 0)
        return present.items.get(film.record.id) if present else None

    def _add(
        self, film: FilmImport, rows: list[tuple[ImportEntry, OnList]], claims: list[ListClaim]
    ) -> list[FieldChange]:
        entry, first = rows[0]
        name, film_list = first.name, self.ids.get(first.name)
        current_note = self._note(film_list, film)
        by_hand = current_note is not None and not independent_claims(claims)
        for each, _ in rows:
            origin, file = film.origins.of(each), film.origins.file_of(each)
            film.add_claim(ListClaim(origin=origin, file=file, name=name, by_hand=by_hand), claims)
        if film_list is None or (current_note is None and claims and not film.restore_or_report(entry)):
            film.deleted.add(entry)
            return []
        notes = [(each, item.note) for each, item in rows if item.note]
        note = merged_note(film, current_note or "", notes, name)
        if current_note is None:
            self._items.append(_NewItem(film_list, first.position, film.record.id, note))
            film.count(entry, RowOutcome.ADDED)
        elif note != current_note:
            query = "UPDATE list_items SET note = ? WHERE list = ? AND film = ?"
            self._db.execute(query, (note, film_list, film.record.id))
            return [film.change(DiaryField.LIST_NOTE, current_note or None, note or None)]
        return []

    def _withdraw(self, film: FilmImport, film_list: int, claims: list[ListClaim]) -> list[FieldChange]:
        withdrawn = [claim for claim in claims if film.should_be_repeated(claim)]
        if self._note(film_list, film) is None or not film.has_lost_all_sources(claims, withdrawn):
            return []
        change = film.change(DiaryField.LIST, withdrawn[0].name, None)
        if not film.may_remove(change, withdrawn[0]):
            return []
        self._db.execute("DELETE FROM list_items WHERE list = ? AND film = ?", (film_list, film.record.id))
        self._shortened.add(film_list)
        film.forget(claims)
        notes = [claim for claim in film.ledger.of(NoteClaim) if claim.list_name]
        film.forget([claim for claim in notes if self._id_of(claim.list_name) == film_list])
        return [change]

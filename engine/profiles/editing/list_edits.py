"""What a person can change in their lists. Each edit is one undoable change, and returns a description of itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import FilmList, Record, list_name_key
from engine.profiles.store import writes
from engine.profiles.store.profile import Profile
from engine.text import LONGEST_NOTE, storable


class ListEdits(ABC):
    """The part of `Edits` that is about lists. Positions count from 1."""

    _profile: Profile

    @abstractmethod
    def _record(self, film: Film) -> Record:
        """The film's record, which is created if there is none."""

    def find_list(self, name: str) -> FilmList | None:
        wanted = list_name_key(name)
        return next((each for each in self._profile.lists.values() if list_name_key(each.name) == wanted), None)

    def add_list(self, name: str, description: str = "", *, ranked: bool = False) -> str:
        with self._profile.change(label := f"Made the list “{name.strip()}”"):
            writes.add_list(self._profile.db, self._unused_name(name), description, ranked=ranked)
        return label

    def edit_list(
        self,
        film_list: FilmList,
        *,
        name: str | None = None,
        description: str | None = None,
        ranked: bool | None = None,
    ) -> str:
        """Fields that are not given are left unchanged."""
        if name is not None:
            label = f"Renamed the list “{film_list.name}” to “{name.strip()}”"
        elif description is None and ranked is not None:
            label = f"Made “{film_list.name}” {'a ranked' if ranked else 'an unranked'} list"
        else:
            label = f"Changed the description of “{film_list.name}”"
        with self._profile.change(label):
            current = self._current(film_list)
            columns = {
                "name": current.name if name is None else self._unused_name(name, current),
                "ranked": current.ranked if ranked is None else ranked,
            }
            if description is not None:
                columns["description"] = storable(description, "description", LONGEST_NOTE)
            writes.update_row(self._profile.db, "lists", current.id, columns)
        return label

    def delete_list(self, film_list: FilmList) -> str:
        with self._profile.change(label := f"Deleted the list “{film_list.name}”"):
            self._profile.db.execute("DELETE FROM list_items WHERE list = ?", (self._current(film_list).id,))
            self._profile.db.execute("DELETE FROM lists WHERE id = ?", (film_list.id,))
        return label

    def add_to_list(self, film: Film, name: str, *, note: str = "", position: int | None = None) -> str:
        """The film goes at the end, unless a position is given. The list is created if it does not exist."""
        self._profile.refresh()
        known = self.find_list(name)
        label = f"Added {film.label} to {f'“{known.name}”' if known else f'the new list “{name.strip()}”'}"
        with self._profile.change(label):
            db, record, found = self._profile.db, self._record(film), self.find_list(name)
            number = found.id if found else writes.add_list(db, self._unused_name(name))
            writes.add_to_list(db, number, record.id, storable(note, "note", LONGEST_NOTE))
            if position is not None:
                writes.move_in_list(db, number, record.id, position)
        if found and record.id in found.items and not note and position is None:
            return f"{film.label} is on “{found.name}” already"
        return label

    def remove_from_list(self, film: Film, film_list: FilmList) -> str:
        with self._changing_item(film, film_list, label := f"Took {film.label} off “{film_list.name}”") as record:
            writes.remove_from_list(self._profile.db, [record.id], film_list.id)
        return label

    def move_in_list(self, film: Film, film_list: FilmList, position: int) -> str:
        label = f"Moved {film.label} to number {position:,} in “{film_list.name}”"
        with self._changing_item(film, film_list, label) as record:
            writes.move_in_list(self._profile.db, film_list.id, record.id, position)
        return label

    def note_in_list(self, film: Film, film_list: FilmList, note: str) -> str:
        """An empty note removes the existing one."""
        label = f"{'Wrote a' if note else 'Removed the'} note on {film.label} in “{film_list.name}”"
        with self._changing_item(film, film_list, label) as record:
            values = (storable(note, "note", LONGEST_NOTE), film_list.id, record.id)
            self._profile.db.execute("UPDATE list_items SET note = ? WHERE list = ? AND film = ?", values)
        return label

    @contextmanager
    def _changing_item(self, film: Film, film_list: FilmList, label: str) -> Iterator[Record]:
        with self._profile.change(label):
            current, record = self._current(film_list), self._record(film)
            if record.id not in current.items:
                raise MatineeError(f"{film.label} is not on “{current.name}”.")
            yield record

    def _current(self, film_list: FilmList) -> FilmList:
        if (current := self._profile.lists.get(film_list.id)) is None:
            raise MatineeError(f"The list “{film_list.name}” was deleted meanwhile.")
        return current

    def _unused_name(self, name: str, renaming: FilmList | None = None) -> str:
        if not name.strip():
            raise MatineeError("A list needs a name.")
        if (taken := self.find_list(name)) and not (renaming and taken.id == renaming.id):
            raise MatineeError(f"There is already a list called “{taken.name}”.")
        return storable(name.strip(), "name")

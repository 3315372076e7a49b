"""The writes that edits and imports of lists are made of. Each runs inside a `Profile.change`."""

import unicodedata
from sqlite3 import Connection

from engine.errors import MatineeError
from engine.text import LONGEST_NOTE, both, counted, storable


def add_list(db: Connection, name: str, description: str = "", *, ranked: bool = False) -> int:
    values = (storable(name, "name"), storable(description, "text", LONGEST_NOTE), ranked)
    return db.execute("INSERT INTO lists (name, description, ranked) VALUES (?, ?, ?)", values).lastrowid or 0


def add_to_list(db: Connection, film_list: int, film: int, note: str = "") -> None:
    """A film that is on the list already keeps its place, and both notes."""
    query = "SELECT id, note FROM list_items WHERE list = ? AND film = ?"
    if item := db.execute(query, (film_list, film)).fetchone():
        number, present = item
        db.execute("UPDATE list_items SET note = ? WHERE id = ?", (both(present, note), number))
        return
    db.execute(
        """INSERT INTO list_items (list, film, position, note)
        SELECT :list, :film, coalesce(max(position), 0) + 1, :note FROM list_items WHERE list = :list""",
        {"list": film_list, "film": film, "note": note},
    )


def move(db: Connection, film_list: int, film: int, position: int) -> None:
    """`position` counts from 1. Only the films between the old place and the new are written."""
    query = "SELECT film, position FROM list_items WHERE list = ? ORDER BY position, id"
    stored: dict[int, int] = dict(db.execute(query, (film_list,)))
    if not 1 <= position <= len(stored):
        raise MatineeError(f"The list has {counted(len(stored), 'film')}, so a position is from 1 to {len(stored):,}.")
    order = [each for each in stored if each != film]
    order.insert(position - 1, film)
    slots = list(stored.values())
    if len(set(slots)) < len(slots):
        slots = list(range(1, len(slots) + 1))
    wanted = dict(zip(order, slots, strict=True))
    # The moved film is written first, which makes it the one that an undo points at.
    moved = [(wanted[each], film_list, each) for each in dict.fromkeys([film, *order]) if wanted[each] != stored[each]]
    db.executemany("UPDATE list_items SET position = ? WHERE list = ? AND film = ?", moved)


def name_key(name: str) -> str:
    """The same for any two ways of typing one name."""
    return unicodedata.normalize("NFC", name.strip()).casefold()

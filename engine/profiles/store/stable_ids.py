"""Stable ids, which identify films, viewings and lists in exports and on other machines, and when each last changed.

An id is assigned when it is first needed, and then kept. It is derived from the content, so two machines agree on it if
they record the same film, import the same day's viewing or make a list of the same name.
A viewing that was logged by hand shares its id only with exact copies, because its date may still be corrected.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from itertools import count
from sqlite3 import Connection
from typing import NamedTuple

from engine.catalogue.titles import title_key
from engine.profiles.ledger.entries import ImportedList, LedgerEntry, ViewingClaim
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import list_name_key
from engine.profiles.store.schema import FILM, LIST, VIEWING

TABLES = {FILM: "films", VIEWING: "viewings", LIST: "lists"}
ID_LENGTH = 15
ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")


class StableId(NamedTuple):
    uid: str | None = None
    # In milliseconds since 1970. None if no time of change was recorded.
    changed: int | None = None


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]


def get(db: Connection, kind: str, row: int) -> StableId:
    """A row's stable id is kept after the row is deleted."""
    found = db.execute("SELECT uid, changed FROM lasting WHERE kind = ? AND row = ?", (kind, row)).fetchone()
    return StableId(*found or ())


def get_all(db: Connection, kind: str) -> dict[int, StableId]:
    query = "SELECT row, uid, changed FROM lasting WHERE kind = ?"
    return {row: StableId(uid, changed) for row, uid, changed in db.execute(query, (kind,))}


def row_of(db: Connection, kind: str, uid: str | None, film: int | None = None) -> int | None:
    """The row that has this id now. A viewing is looked for only within its `film`."""
    within = "AND film = :film" if kind == VIEWING else ""
    query = f"""SELECT row FROM lasting INDEXED BY lasting_ids CROSS JOIN {TABLES[kind]} ON id = row
        WHERE kind = :kind AND uid = :uid {within} ORDER BY row"""
    found = db.execute(query, {"kind": kind, "uid": uid, "film": film}).fetchone()
    return found[0] if found else None


def all_rows_of(db: Connection, kind: str, uid: str) -> list[int]:
    """The rows that have this id, including deleted ones."""
    query = "SELECT row FROM lasting INDEXED BY lasting_ids WHERE kind = ? AND uid = ?"
    return [row for (row,) in db.execute(query, (kind, uid))]


def rows_by_id(db: Connection, kind: str) -> dict[str, int]:
    """The row of each film, viewing or list that has a stable id."""
    query = f"SELECT uid, id FROM {TABLES[kind]} CROSS JOIN lasting ON kind = ? AND row = id AND uid NOTNULL"
    return dict(db.execute(query, (kind,)))


def set_id(db: Connection, kind: str, row: int, uid: str | None) -> None:
    query = "INSERT INTO lasting (kind, row, uid) VALUES (?, ?, ?) ON CONFLICT (kind, row) DO UPDATE SET uid = ?"
    db.execute(query, (kind, row, uid, uid))


def adopt(db: Connection, kind: str, row: int, theirs: StableId, film: int | None = None) -> None:
    """Give a row that an import has just written the id and the time that it came with."""
    if theirs.uid and get(db, kind, row).uid is None and row_of(db, kind, theirs.uid, film) is None:
        set_id(db, kind, row, theirs.uid)
    if theirs.uid:
        set_changed(db, kind, row, theirs.changed)


def set_changed(db: Connection, kind: str, row: int, changed: int | None) -> None:
    db.execute("UPDATE lasting SET changed = ? WHERE kind = ? AND row = ?", (changed, kind, row))


def assign_ids(db: Connection, films: Iterable[int] | None = None) -> None:
    """Assign ids to all lists, and to these films and their viewings. Without `films`, every film is included."""
    selected = "NOTNULL" if films is None else "IN (SELECT value FROM json_each(:films))"
    values = {"films": json.dumps(list(films or ()))}
    without_id = "NOT EXISTS (SELECT 1 FROM lasting WHERE kind = '{}' AND row = id AND uid NOTNULL) ORDER BY id".format
    for row, title in db.execute(f"SELECT id, name FROM lists WHERE {without_id(LIST)}").fetchall():
        imported = _imported_as(db, None, row, ImportedList)
        _assign(db, LIST, row, list_name_key(imported.name if imported else title))
    query = f"SELECT id, facts FROM films WHERE id {selected} AND {without_id(FILM)}"
    for row, text in db.execute(query, values).fetchall():
        details = json.loads(text)
        identity = [title_key(details["title"]), details.get("year"), details.get("tmdb"), details.get("letterboxd")]
        _assign(db, FILM, row, details.get("imdb") or identity)
    columns = "id, film, date, stars, note, source, edited"
    query = f"SELECT {columns} FROM viewings WHERE film {selected} AND {without_id(VIEWING)}"
    for row, film, day, stars, note, source, is_edited in db.execute(query, values).fetchall():
        if source is None:
            identity = [day, stars, note, row]
        else:
            # An imported viewing whose date was corrected here is still the one that another machine imported.
            claim = _imported_as(db, film, row, ViewingClaim) if is_edited else None
            identity = [(claim.date if claim else day) or note]
        _assign(db, VIEWING, row, [get(db, FILM, film).uid, *identity], film)


def _assign(db: Connection, kind: str, row: int, seed: object, film: int | None = None) -> None:
    uids = (digest(kind, seed, attempt) for attempt in count())
    set_id(db, kind, row, next(uid for uid in uids if row_of(db, kind, uid, film) is None))


def _imported_as[EntryType: LedgerEntry](
    db: Connection, film: int | None, target: int, kind: type[EntryType]
) -> EntryType | None:
    """What the import that made a viewing or a list said about it."""
    rows = db.execute("SELECT fact, source, target FROM imported WHERE film IS ? ORDER BY id", (film,))
    return next((each for each in Ledger([LedgerRow(*row) for row in rows]).of(kind) if each.target == target), None)

"""The profile's tables. docs/internals/storage.md describes them."""

from typing import Any, NamedTuple

# Marks an SQLite file as a Matinee profile: "Mtne".
APPLICATION_ID = 0x4D746E65

# Some stored names are older than the words that the code uses:
#   films.facts    a film's details
#   films.wanted   the watchlist mark
#   imported       the import ledger, with an entry's text in `fact`
#   lasting        stable ids and times of change
#   replica.pages  a shard of sync documents
#
# Migration n takes a profile from version n to n + 1. Never edit a released one: add another, and a fixture.
# One that changes a table in UNDOABLE_TABLES must also rewrite or clear that table's rows in `steps`.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        "INSERT INTO meta VALUES ('revision', lower(hex(randomblob(8))))",
        """CREATE TABLE films (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            facts TEXT NOT NULL,
            correction TEXT,
            stars REAL CHECK (stars * 2 IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)),
            rated_at TEXT,
            rating_source TEXT,
            raw_score TEXT,
            seen INTEGER NOT NULL DEFAULT 0,
            liked INTEGER NOT NULL DEFAULT 0,
            hidden INTEGER NOT NULL DEFAULT 0,
            wanted INTEGER NOT NULL DEFAULT 0,
            wanted_on TEXT,
            wanted_note TEXT NOT NULL DEFAULT ''
        )""",
        """CREATE TABLE viewings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            film INTEGER NOT NULL REFERENCES films,
            date TEXT,
            stars REAL CHECK (stars * 2 IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)),
            note TEXT NOT NULL,
            tags TEXT NOT NULL,
            rewatch INTEGER NOT NULL,
            source TEXT,
            raw_score TEXT,
            edited INTEGER NOT NULL
        )""",
        "CREATE INDEX viewings_of_film ON viewings (film)",
        """CREATE TABLE lists (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            description TEXT NOT NULL
        )""",
        """CREATE TABLE list_items (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            list INTEGER NOT NULL REFERENCES lists,
            film INTEGER NOT NULL REFERENCES films,
            position INTEGER NOT NULL,
            note TEXT NOT NULL,
            UNIQUE (film, list)
        )""",
        "CREATE INDEX items_of_list ON list_items (list, position)",
        """CREATE TABLE imported (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            film INTEGER REFERENCES films,
            fact TEXT NOT NULL,
            source TEXT NOT NULL,
            target INTEGER,
            UNIQUE (film, fact)
        )""",
        """CREATE TABLE links (
            film INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
            library TEXT NOT NULL,
            row INTEGER,
            candidates TEXT NOT NULL,
            PRIMARY KEY (film, library)
        ) WITHOUT ROWID""",
        """CREATE TRIGGER link_again AFTER UPDATE OF facts, correction ON films
            WHEN old.facts IS NOT new.facts OR old.correction IS NOT new.correction
            BEGIN DELETE FROM links WHERE film = new.id; END""",
        """CREATE TABLE changes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            label TEXT NOT NULL,
            bulk INTEGER NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX changes_undone ON changes (undone)",
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            table_name TEXT NOT NULL,
            film INTEGER,
            before TEXT,
            after TEXT
        )""",
        "CREATE INDEX steps_of_change ON steps (change)",
    ),
    (
        "ALTER TABLE lists ADD COLUMN ranked INTEGER NOT NULL DEFAULT 0",
        """UPDATE steps SET before = json_insert(before, '$[#]', 0), after = json_insert(after, '$[#]', 0)
            WHERE table_name = 'lists'""",
        "ALTER TABLE changes ADD COLUMN times TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE lasting (
            kind TEXT NOT NULL,
            row INTEGER NOT NULL,
            uid TEXT,
            changed INTEGER,
            unsent INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (kind, row)
        ) WITHOUT ROWID""",
        "CREATE INDEX lasting_ids ON lasting (kind, uid) WHERE uid NOTNULL",
        "CREATE INDEX lasting_unsent ON lasting (unsent) WHERE unsent",
        "CREATE TABLE replica (shard INTEGER PRIMARY KEY, unsent INTEGER NOT NULL, pages BLOB NOT NULL)",
    ),
)

# The tables that undo covers, each with its column that names the film a row is about.
UNDOABLE_TABLES = {"films": "id", "viewings": "film", "lists": None, "list_items": "film", "imported": "film"}

# The kinds of row in `lasting`. Film 0 stands for the ledger entries that are not about a film.
FILM, VIEWING, LIST = "f", "v", "l"
# For each undoable table, the kinds of row that count as changed by a write to it, and the column with each one's id.
CHANGED_WITH = {
    "films": {FILM: "id"},
    "viewings": {FILM: "film", VIEWING: "id"},
    "lists": {LIST: "id"},
    "list_items": {FILM: "film", LIST: "list"},
    "imported": {FILM: "film"},
}


type Row = dict[str, Any]


class Step(NamedTuple):
    """An entry in `steps`: a row before and after one write. None means that the row did not exist."""

    table: str
    before: Row | None
    after: Row | None

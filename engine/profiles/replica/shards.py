"""The documents, stored in the same 64 shards as the folder's files, so that a change touches a 64th of them."""

import zlib
from collections.abc import Iterator
from sqlite3 import Connection

from engine.profiles.replica.entries import ITEM, LISTS
from engine.profiles.replica.versions import NO_ENTRY, Document, DocumentEntry, packed, unpacked

SHARDS = 64


def shard_of(key: str) -> int:
    return int(key[:2], 16) % SHARDS


def split_documents(text: bytes) -> dict[str, str]:
    """The packed documents in a shard, by key."""
    return dict(line.split(" ", 1) for line in text.decode("ascii").splitlines())


class Shards:
    """It caches what it reads, so use it within one transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._loaded: dict[int, dict[str, str]] = {}
        self._changed: set[int] = set()

    def exist(self) -> bool:
        """False until the first capture."""
        return self._db.execute("SELECT 1 FROM replica").fetchone() is not None

    def stored(self, shard: int) -> bytes:
        found = self._db.execute("SELECT pages FROM replica WHERE shard = ?", (shard,)).fetchone()
        return zlib.decompress(found[0]) if found else b""

    def text(self, key: str) -> str:
        return self._documents(shard_of(key)).get(key, "{}")

    def document(self, key: str) -> Document:
        return unpacked(self.text(key))

    def put(self, key: str, document: Document) -> None:
        if (text := packed(document)) != self.text(key):
            self._documents(shard_of(key))[key] = text
            self._changed.add(shard_of(key))

    def keys_containing(self, word: str) -> Iterator[str]:
        for shard in range(SHARDS):
            yield from [key for key, text in self._documents(shard).items() if word in text]

    def list_items(self, list_entry: str) -> list[DocumentEntry]:
        """The entries of a list's items, which are in their films' documents. `list_entry` is the list's entry name."""
        name = ITEM + list_entry[1:]
        return [self.document(key).get(name, NO_ENTRY) for key in self.keys_containing(name)]

    def has_unseen_items(self, list_entry: str, deletion: DocumentEntry) -> bool:
        """Whether a list has a version of an item that the machine which deleted the list had not seen."""
        seen = set(deletion.replaced)
        return any(item.versions.keys() - seen for item in self.list_items(list_entry))

    def texts(self) -> dict[str, str]:
        """Every packed document, by its key."""
        return {key: text for shard in range(SHARDS) for key, text in self._documents(shard).items()}

    def save(self, *, is_first: bool = False) -> None:
        """Call when the documents match the rows. With `is_first`, a shard is stored even for an empty diary."""
        if is_first:
            self._changed.add(shard_of(LISTS))
        # A shard's `unsent` counts its changes, so that one made while it is being sent still gets sent.
        for shard in self._changed:
            text = "".join(f"{key} {document}\n" for key, document in sorted(self._documents(shard).items()))
            self._db.execute(
                """INSERT INTO replica VALUES (?, 1, ?)
                ON CONFLICT (shard) DO UPDATE SET unsent = unsent + 1, pages = excluded.pages""",
                (shard, zlib.compress(text.encode(), 1)),
            )
        self._changed.clear()
        self._db.execute("UPDATE lasting INDEXED BY lasting_unsent SET unsent = 0 WHERE unsent")

    def _documents(self, shard: int) -> dict[str, str]:
        if shard not in self._loaded:
            self._loaded[shard] = split_documents(self.stored(shard))
        return self._loaded[shard]

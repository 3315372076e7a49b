"""The documents, stored in the same 64 shards as the folder's files, so that a change touches a 64th of them."""

import zlib
from collections.abc import Iterator
from sqlite3 import Connection

from engine.profiles.replica.versions import Document, packed, unpacked

SHARDS = 64


def shard_of(key: str) -> int:
    return int(key[:2], 16) % SHARDS


def split_documents(text: bytes) -> dict[str, str]:
    """Each packed document, by its id."""
    return dict(line.split(" ", 1) for line in text.decode("ascii").splitlines())


class Shards:
    """Lasts for one transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._loaded: dict[int, dict[str, str]] = {}
        self._changed: set[int] = set()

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

    def texts(self) -> dict[str, str]:
        """Every packed document, by its key."""
        return {key: text for shard in range(SHARDS) for key, text in self._documents(shard).items()}

    def save(self, *also: int) -> None:
        """`unsent` counts a shard's changes, so that one made while it is being sent still gets sent."""
        for shard in self._changed.union(also):
            text = "".join(f"{key} {document}\n" for key, document in sorted(self._documents(shard).items()))
            self._db.execute(
                """INSERT INTO replica VALUES (?, 1, ?)
                ON CONFLICT (shard) DO UPDATE SET unsent = unsent + 1, pages = excluded.pages""",
                (shard, zlib.compress(text.encode(), 1)),
            )
        self._changed.clear()

    def _documents(self, shard: int) -> dict[str, str]:
        if shard not in self._loaded:
            self._loaded[shard] = split_documents(self.stored(shard))
        return self._loaded[shard]

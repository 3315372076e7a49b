"""What earlier imports said. It is why importing again neither doubles an entry nor brings back a deleted one."""

import json
from collections import defaultdict
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

from engine.transfer.batch import Memory


def read_memories(db: Connection) -> dict[int | None, list[Memory]]:
    """By the record that they are about. Those about lists are under None."""
    memories = defaultdict(list)
    for film, fact, source, target in db.execute("SELECT film, fact, source, target FROM imported ORDER BY id"):
        memories[film].append((fact, source, target))
    return memories


def _fact(*parts: object) -> str:
    return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))


class Ledger:
    """The memories about one record. A fact is a kind followed by its particulars."""

    def __init__(self, memories: list[Memory]) -> None:
        self._targets = {fact: target for fact, _, target in memories}
        self._saved = set(self._targets)
        self._new: dict[str, tuple[str, int | None]] = {}

    def knows(self, *fact: object) -> bool:
        return _fact(*fact) in self._targets

    def target(self, *fact: object) -> int | None:
        return self._targets.get(_fact(*fact))

    def learn(self, source: str, *fact: object, target: int | None = None) -> bool:
        """Note a fact, and say whether it is news."""
        text = _fact(*fact)
        news = text not in self._targets
        if news:
            self.restore((text, source, target))
        return news

    def restore(self, memory: Memory) -> None:
        fact, source, self._targets[fact] = memory
        self._new[fact] = (source, self._targets[fact])

    def of_kind(self, kind: str, length: int) -> Iterator[tuple[list[Any], int | None]]:
        """The particulars and the target of each fact of a kind."""
        start = f'["{kind}",'
        for fact, target in self._targets.items():
            if fact.startswith(start):
                try:
                    parts = json.loads(fact)[1:]
                except ValueError:
                    continue  # only an export edited by hand can have put it there
                if len(parts) == length and not any(isinstance(part, list | dict) for part in parts):
                    yield parts, target

    def save(self, db: Connection, film: int | None) -> None:
        rows = [(film, fact, source, target) for fact, (source, target) in self._new.items() if fact not in self._saved]
        db.executemany("INSERT INTO imported (film, fact, source, target) VALUES (?, ?, ?, ?)", rows)

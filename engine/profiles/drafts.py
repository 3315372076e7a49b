"""Half-written diary entries, kept in the profile until they are saved. They are no change, so undo passes them by."""

import json
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.profiles.profile import Profile
from engine.profiles.records import Record, Viewing


class Draft(NamedTuple):
    date: str
    stars: str
    tags: str
    rewatch: bool
    note: str


class Drafts:
    """The draft of one viewing, or of a film's next one."""

    def __init__(self, profile: Profile, film: Film, record: Record | None, viewing: Viewing | None) -> None:
        self._profile = profile
        # A record keeps its id when the catalogue renames its film, but the draft may be older than the record.
        names = [f"viewing {viewing.id}"] if viewing else [f"record {record.id}"] if record else []
        self._names = [f"draft of {name}" for name in names + [f"film {film.label}"] * (viewing is None)]

    def kept(self) -> Draft | None:
        text = next(filter(None, map(self._profile.meta, self._names)), None)
        return Draft(*json.loads(text)) if text else None

    def keep(self, draft: Draft | None) -> None:
        if draft != self.kept():
            with self._profile.writing():
                self._profile.db.executemany("DELETE FROM meta WHERE name = ?", [(name,) for name in self._names])
                if draft:
                    self._profile.db.execute("INSERT INTO meta VALUES (?, ?)", (self._names[0], json.dumps(draft)))

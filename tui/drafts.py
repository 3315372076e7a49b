"""Half-written diary entries, kept until they are saved, across launches too."""

from contextlib import suppress
from typing import NamedTuple

from engine.errors import MatineeError
from engine.home import Home


class Draft(NamedTuple):
    date: str
    stars: str
    tags: str
    rewatch: bool
    note: str


class Drafts:
    """The draft of one entry, which `names` tells from every other."""

    def __init__(self, home: Home, *names: object) -> None:
        self._home, self._key = home, repr(names)

    def kept(self) -> Draft | None:
        with suppress(TypeError, KeyError):
            return Draft(*self._home.setting("drafts")[self._key])
        return None

    def keep(self, draft: Draft | None) -> None:
        if draft != self.kept():
            others = {key: each for key, each in (self._home.setting("drafts") or {}).items() if key != self._key}
            self._home.remember("drafts", others | ({self._key: draft} if draft else {}))

    def drop(self) -> None:
        # The entry itself is saved by now, which a draft that cannot be removed must not put in doubt.
        with suppress(MatineeError):
            self.keep(None)

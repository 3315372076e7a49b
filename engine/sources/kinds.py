"""Every kind of source, declared once."""

from pkgutil import resolve_name
from typing import NamedTuple

from engine.errors import MatineeError
from engine.sources.adapter import Adapter


class Kind(NamedTuple):
    name: str  # as it is stored, and typed after `matinee source add`
    label: str
    # The adapter's class, as "module:Class". It is imported on first use, so that reading a list never loads it.
    adapter_path: str
    is_owned: bool = True  # the films are the person's own, and not a subscription's
    refresh_hours: float = 1  # the app refreshes a list that is older than this
    has_history: bool = False  # it records what was watched
    keep_days: int | None = None  # a list that is older than this must be deleted
    credit: str = ""

    @property
    def adapter_class(self) -> type[Adapter]:
        found: type[Adapter] = resolve_name(self.adapter_path)
        return found


KINDS = {
    kind.name: kind
    for kind in (
        Kind("folder", "Folder", "engine.sources.folder.adapter:Folder", refresh_hours=0.25),
        Kind("jellyfin", "Jellyfin", "engine.sources.remote.jellyfin:Jellyfin", has_history=True),
        Kind("emby", "Emby", "engine.sources.remote.jellyfin:Emby", has_history=True),
        Kind("plex", "Plex", "engine.sources.remote.plex:Plex", has_history=True),
        Kind("kodi", "Kodi", "engine.sources.remote.kodi:Kodi", has_history=True),
        # Weekly lists fit Watchmode's free quota. Its terms ask for the credit and the deleting.
        Kind(
            "streaming", "Streaming", "engine.sources.remote.watchmode:Streaming", is_owned=False,
            refresh_hours=7 * 24, keep_days=30, credit="Streaming data from Watchmode.com",
        ),
    )
}  # fmt: skip


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise MatineeError(f"“{name}” is not a kind of source. The kinds are: {', '.join(KINDS)}.")
    return KINDS[name]

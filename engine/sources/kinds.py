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

    @property
    def adapter_class(self) -> type[Adapter]:
        found: type[Adapter] = resolve_name(self.adapter_path)
        return found


KINDS = {
    kind.name: kind
    for kind in (
        Kind("folder", "Folder", "engine.sources.folder.adapter:Folder", refresh_hours=0.25),
    )
}  # fmt: skip


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise MatineeError(f"“{name}” is not a kind of source. The kinds are: {', '.join(KINDS)}.")
    return KINDS[name]

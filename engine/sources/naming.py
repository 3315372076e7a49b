"""Which sources a name means, in `on:NAME` and `matinee play --on NAME`."""

import re
from collections.abc import Sequence

from engine.errors import MatineeError
from engine.query.source_phrases import ANY, OWNED
from engine.sources.store import Source

NO_SOURCES = (
    "Matinee does not know what you can watch yet. Add a folder, server or service with `matinee source add`, "
    "or Ctrl+O in the app."
)


def sources_called(typed: str, sources: Sequence[Source], *, is_partial: bool = False) -> list[Source]:
    """One name, or several with commas or "or" between them."""
    if not sources:
        raise MatineeError(NO_SOURCES)
    is_one_name = any(each.name.casefold() == typed.casefold() for each in sources)
    names = [typed] if is_one_name else re.split(r",| or ", typed.strip(","))
    found = {each.id for name in names for each in _called(name.strip(), sources, is_partial=is_partial)}
    return [each for each in sources if each.id in found]


def _called(typed: str, sources: Sequence[Source], *, is_partial: bool) -> list[Source]:
    """By its own name, or else by its kind, such as plex, or by some words of a service's name, such as prime."""
    wanted = typed.casefold()
    groups = {each.name.casefold(): [each] for each in sources}
    groups |= {ANY: list(sources), OWNED: [each for each in sources if each.kind.is_owned]}
    found = groups.get(wanted) or [each for each in sources if _is_described(each, wanted)]
    if not found and is_partial:
        found = [each for name, group in groups.items() if name.startswith(wanted) for each in group]
    if found:
        return found
    problem = "No source is a folder or a server" if wanted == OWNED else f"No source is called “{typed}”"
    raise MatineeError(f"{problem}. Your sources are {', '.join(each.name for each in sources)}.")


def _is_described(source: Source, wanted: str) -> bool:
    if source.kind.is_owned:
        return source.kind.name == wanted
    names = _words(f"{source.kind.name} {source.name} {source.adapter.location}")
    return bool(_words(wanted)) and _words(wanted) <= names


def _words(text: str) -> set[str]:
    """The same for Disney+ and Disney Plus, and for Amazon and Prime."""
    return set(re.findall(r"[^\W_]+", text.casefold().replace("amazon", "prime"))) - {"plus"}

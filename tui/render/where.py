"""Where a film can be watched, in words, for the pane and for `matinee show`."""

import time
from collections.abc import Sequence

from engine.sources.store import Source
from engine.text import one_line
from tui.model.styled_text import WATCHABLE_MARK, Line, dim, key, plain

_HOUR = 3600
_SHORTEST_STALE_HOURS = 24


def where_lines(sources: Sequence[Source]) -> list[Line]:
    """For the sources that have the film."""
    if not sources:
        return []
    names = one_line(", ".join(source.name for source in sources))
    notes = filter(None, [*map(_stale_note, sources), *dict.fromkeys(source.kind.credit for source in sources)])
    return [[key(f"{WATCHABLE_MARK} "), plain(f"On {names}")], *([dim(one_line(note))] for note in notes)]


def _stale_note(source: Source) -> str:
    hours = (time.time() - (source.refreshed_at or 0)) / _HOUR
    if source.error:
        return f"{source.name} is not answering. Its list was read {source.age}."
    if hours >= max(_SHORTEST_STALE_HOURS, 2 * source.kind.refresh_hours):
        return f"The list of {source.name} was read {source.age}."
    return ""

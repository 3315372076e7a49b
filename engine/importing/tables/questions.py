"""The errors and questions for a table that could only be read by guessing."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.mapping import ANY_OTHER, BLANK, Meaning
from engine.text import counted

_MAX_STATUS_LENGTH, _OTHERS_NAMED = 60, 3
_ANSWERS = {
    Meaning.WATCHED: "I have seen them",
    Meaning.WATCHLIST: "They are on my watchlist",
    Meaning.SKIP: "Leave them out",
}


def unknown_titles(path: PurePosixPath, reason: str, titles: Sequence[str]) -> AmbiguousFileError:
    cause = f"{path} has {counted(len(titles), 'title')} {reason}:"
    choices = {"add": "They are films: add them", "skip": "Leave them out"}
    return AmbiguousFileError(cause, "unknown", choices, details=titles)


def unknown_status(path: PurePosixPath, films: dict[str, list[str]]) -> AmbiguousFileError:
    """`films` has the films under each status that is unclear. The question is about the first status."""
    status, *others = sorted(films, key=lambda status: status == BLANK)
    others = [other for other in others if other != BLANK]
    which = "with no date or rating" if status == BLANK else f"under “{status[:_MAX_STATUS_LENGTH]}”"
    cause = f"{path} does not say whether you have seen the films {which}:"
    choices = {f"{status}={meaning}": answer for meaning, answer in _ANSWERS.items()}
    if others:
        named = ", ".join(f"“{other[:20]}”" for other in others[:_OTHERS_NAMED])
        rest = f"those under {named}" + (" and the rest" if len(others) > _OTHERS_NAMED else "")
        choices[f"{ANY_OTHER}={Meaning.WATCHED}"] = f"Seen, and so are {rest}"
        choices[f"{ANY_OTHER}={Meaning.WATCHLIST}"] = f"Watchlist, and so are {rest}"
    return AmbiguousFileError(cause, "status", choices, details=films[status])


class NotAFilmLogError(MatineeError):
    """The file is readable, but is neither a table nor a list of films."""


class UnknownTitlesError(AmbiguousFileError):
    """Nothing shows that the table is about films."""

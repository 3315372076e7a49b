"""Errors whose message is written for the user."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class MatineeError(Exception):
    """A problem that the user can fix. The message names the cause."""


class FileInTheWayError(MatineeError):
    """Nothing was written, because it would have replaced `path`."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is already there. Choose another name, or replace it with --force.")
        self.path = path


class AmbiguousFileError(MatineeError):
    """A file can be read in more than one way, and only the user knows which is right.

    `option` is the command-line option that decides it, and `choices` describes each of its values.
    If one line shows the problem, `line` is its number, and `previews` shows it as each choice would read it.
    `details` lists the things that the answer affects.
    """

    def __init__(
        self,
        cause: str,
        option: str,
        choices: dict[str, str],
        *,
        line: int | None = None,
        previews: dict[str, str] | None = None,
        details: Sequence[str] = (),
    ) -> None:
        self.cause, self.option, self.choices = cause, option, choices
        self.line, self.previews, self.details = line, previews or {}, details
        if explained := self.previews or (choices if details else {}):
            explained = {shlex.quote(value): text for value, text in explained.items()}
            width = max(map(len, explained))
            offered = "".join(f"\n  --{option} {value:<{width}}  {text}" for value, text in explained.items())
            super().__init__("\n".join([cause, *self.detail_lines(), f"Choose with one of these options:{offered}"]))
        else:
            offered = " or ".join(f"--{option} {shlex.quote(value)}" for value in choices)
            super().__init__(f"{cause} Choose with {offered}.")

    def detail_lines(self, limit: int | None = None) -> list[str]:
        """The details as indented lines."""
        lines = [f"  {' '.join(detail.split())}" for detail in self.details[:limit]]
        hidden = len(self.details) - len(lines)
        return [*lines, f"  and {hidden:,} more"] if hidden else lines


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message."""
    try:
        yield
    except FileNotFoundError as error:
        raise MatineeError(f"There is no file or folder at {path}.") from error
    except OSError as error:
        raise MatineeError(f"Could not read {error.filename or path}: {error.strerror or error}.") from error

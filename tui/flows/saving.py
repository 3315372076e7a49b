"""Asking where to save a file, and asking again before replacing one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import FileInTheWayError, MatineeError
from tui.model.requests import AskText, Request, ShowMessage, confirm


def ask_where_to_save(file_name: str, save: Callable[[Path, bool], str], conflict: str = "is already there") -> Request:
    """`save` takes a path and whether to overwrite it, and returns a message.

    `conflict` follows the path of an existing file in the question about replacing it.
    """

    def write(typed: str, *, overwrite: bool = False) -> Request:
        if not typed.strip():
            raise MatineeError("Type where to write it.")
        try:
            return ShowMessage(save(Path(typed.strip()), overwrite))
        except FileInTheWayError as error:
            replace = partial(write, typed, overwrite=True)
            return confirm("Replace it?", f"{error.path} {conflict}.", "Replace it", replace, default_no=True)

    return AskText("Write it to", write, str(Path.cwd() / file_name))

"""Starting the person's own programs, such as their editor, from a command line that they typed."""

import os
import shlex
import shutil
from collections.abc import Sequence

from engine.errors import MatineeError


def split_command(typed: str, owner: str) -> list[str]:
    """The words of a command line. `owner` names the program in an error, such as "The editor"."""
    if shutil.which(typed):
        return [typed]  # a path with spaces and no quotes
    lexer = shlex.shlex(typed, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""  # there, backslashes separate folders
    try:
        return list(lexer)
    except ValueError as error:
        raise MatineeError(f"{owner}'s command, {typed}, cannot be read: {error}.") from None


def runnable(command: Sequence[str]) -> list[str] | str:
    """What to give `subprocess`, so that the program is found and gets each word unchanged."""
    # Unlike Windows itself, `which` finds `code.cmd` when it is given `code`.
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    if os.name == "nt" and words[0].lower().endswith((".cmd", ".bat")):
        # A batch file is run by the shell, which would obey an & outside quotes.
        quoted = " ".join('"' + word.replace('"', '""') + '"' for word in words)
        return f'"{os.environ["COMSPEC"]}" /d /v:off /s /c "{quoted}"'
    return words

"""Editing a note in the person's own editor, through a private temporary file."""

import hashlib
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock, Timeout

from engine.decoding import decode
from engine.errors import MatineeError
from engine.home import Home, saving
from engine.profiles.store.names import editor_key
from engine.programs import runnable, split_command
from engine.text import printable

# The file is given this modification time, in the year 2000, so that any save by the editor shows.
_NOT_SAVED = 946_684_800


class EditorError(MatineeError):
    """The editor failed, or did not save. Whatever it saved is kept."""


def editor_command() -> list[str]:
    typed = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not typed:
        raise MatineeError("No editor is set. Put its command in the environment, as VISUAL or EDITOR.")
    return split_command(typed, "The editor")


def note_folder(home: Home, profile_key: str, subject: str) -> Path:
    digest = hashlib.sha256(f"{profile_key}\n{subject}".encode(errors="replace")).hexdigest()
    return home.folder / "editing" / digest[:16]


class NoteFile:
    """The file for one subject: a viewing, or a film that is being logged.

    A subject always has the same path, so that after a crash Matinee finds the file and the editor finds its swap file.
    The `keep` callbacks must store the text that they are given, because the file is removed when they return.
    """

    def __init__(self, home: Home, profile_name: str, subject: str) -> None:
        self.folder = note_folder(home, editor_key(home, profile_name), subject)
        self._home, self._parent = home, self.folder.parent
        self._file, self._lock = self.folder / "note.md", self.folder / ".lock"

    def edit(self, text: str, keep: Callable[[str, bool], None]) -> None:
        """The second argument of `keep` says whether the editor ended normally."""
        command = editor_command()
        self._home.prepare(self._parent)
        self._home.prepare(self.folder)
        with self._locked():
            with saving(self._file):
                self._file.touch(0o600)
                self._file.write_text(f"{text}\n" if text else "", "utf-8")
                os.utime(self._file, (_NOT_SAVED, _NOT_SAVED))
            problem = _run([*command, str(self._file)])
            if not problem and self._is_unsaved():
                # The file stays, because an editor that did not wait may still have it open.
                raise EditorError(
                    f"The editor, {command[0]}, ended without saving the note, so the diary is unchanged. "
                    "If its window is still open, save there and then try again. "
                    "An editor with its own window must be told to wait, as in `code --wait`."
                )
            keep(self._read(), not problem and self._file.exists())
            self._file.unlink(missing_ok=True)
        # Files that a crashed editor leaves behind may hold unsaved text.
        if problem and any(path != self._lock for path in self.folder.iterdir()):
            raise EditorError(
                f"{problem} The note is kept as a draft, and the editor's own files are in {self.folder}."
            )
        shutil.rmtree(self.folder, ignore_errors=True)
        if problem:
            raise EditorError(f"{problem} The note is kept as a draft.")

    def recover(self, keep: Callable[[str], None]) -> None:
        """Pick up what an editor saved after Matinee stopped waiting. The folder stays, in case it saves again."""
        if self._file.exists():
            with suppress(MatineeError, OSError), self._locked():
                if not self._is_unsaved():
                    keep(self._read())
                self._file.unlink()

    def _is_unsaved(self) -> bool:
        return self._file.exists() and self._file.stat().st_mtime == _NOT_SAVED

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._lock, timeout=0, mode=0o600):
                yield
        except Timeout:
            raise MatineeError("This note is open in an editor already, from another window.") from None

    def _read(self) -> str:
        with saving(self._file):
            data = self._file.read_bytes() if self._file.exists() else b""
        try:
            text = decode(data, "The note")
        except MatineeError:
            text = data.decode(errors="backslashreplace")
        return printable(text).rstrip()


def _run(command: list[str]) -> str:
    """Run the editor. Returns a sentence about what went wrong, or an empty string."""
    # Ctrl+C reaches this program too, and is meant for the editor.
    before = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        status = subprocess.run(runnable(command), check=False).returncode
    except OSError as error:
        return f"The editor, {command[0]}, could not be started: {error.strerror}."
    finally:
        signal.signal(signal.SIGINT, before)
    if status < 0:
        return f"The editor, {command[0]}, was ended by signal {-status}."
    return f"The editor, {command[0]}, ended with status {status}." if status else ""

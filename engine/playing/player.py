"""Starting mpv, or the person's own player."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from engine.errors import MatineeError
from engine.playing.progress import Position
from engine.programs import runnable, split_command

_SCRIPT = Path(__file__).with_name("report_played.lua")
_STANDARD_ERROR = 2


class Player:
    """The command in MATINEE_PLAYER, or else mpv."""

    def __init__(self) -> None:
        typed = os.environ.get("MATINEE_PLAYER", "").strip()
        self._command = split_command(typed or "mpv", "The player")
        self.name = Path(self._command[0]).name
        if not shutil.which(self._command[0]):
            raise MatineeError(
                f"The player, {self._command[0]}, was not found. Check MATINEE_PLAYER."
                if typed
                else "mpv was not found. Install it, or put your own player's command in MATINEE_PLAYER."
            )

    @property
    def is_mpv(self) -> bool:
        """Any word counts, because of commands such as `nice mpv`, `mpv-tv.sh` and `flatpak run io.mpv.Mpv`."""
        return any(Path(word).name.lower().startswith(("mpv", "io.mpv")) for word in self._command)

    def start(
        self, files: Sequence[str], *, resume_at: Position, report_to: Path, detached: bool
    ) -> subprocess.Popen[bytes]:
        """A `detached` player keeps away from the terminal, and plays on after Matinee has quit."""
        options, environment = [], dict(os.environ)
        if self.is_mpv:
            options.append(f"--script={_SCRIPT}")
            environment["MATINEE_PLAYED_FILE"] = str(report_to)
            if resume_at.part:
                options.append(f"--playlist-start={resume_at.part}")
            if resume_at.seconds:
                environment["MATINEE_RESUME_AT"] = f"{resume_at.seconds:.3f}"
        flags = 0
        if sys.platform == "win32" and detached:
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # Standard output is kept for what the command prints, which may be JSON.
        output = subprocess.DEVNULL if detached else _STANDARD_ERROR
        try:
            return subprocess.Popen(
                runnable([*self._command, *options, *files]),
                env=environment,
                stdin=None if sys.stdin.isatty() and not detached else subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=detached,
                creationflags=flags,
            )
        except OSError as error:
            raise MatineeError(f"The player, {self.name}, could not be started: {error.strerror}.") from error

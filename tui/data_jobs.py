"""Compiling and downloading behind the app. A process of its own keeps the app quick and small, and is easy to stop."""

from __future__ import annotations

import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui.app import MatineeApp

_FULL_SIZE = 50_000


class DataJobs:
    def __init__(self, app: MatineeApp) -> None:
        self._app = app
        # What to show while one runs; empty when none does.
        self.progress = ""
        self.command: tuple[str, ...] = ()
        self.failure = ""

    def offer(self, lead: str) -> str:
        """A line that offers the full catalogue, unless it is there already."""
        library = self._app.workspace.library
        if len(library) > _FULL_SIZE and library.catalogue.runtime.any():
            return ""
        return f"{lead} Ctrl+G gets the full catalogue, up to this year."

    def start(self, *command: str) -> None:
        """Run `matinee data COMMAND`, in place of the one that is running."""
        self.progress, self.command, self.failure = "Starting", command, ""
        self._app.run_worker(self._run(command), group="data", exclusive=True)

    def cancel(self) -> None:
        self._app.workers.cancel_group(self._app, "data")
        self.progress, self.command = "", ()

    async def _run(self, command: tuple[str, ...]) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tui.cli", "data", *command, "--progress-json"),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            # Python looks for modules where it starts, which must not be whatever folder the user is in.
            cwd=Path(__file__).parent.parent,
            env=os.environ | {"MATINEE_HOME": str(self._app.home.folder), "PYTHONIOENCODING": "utf-8"},
        )
        said = ""
        try:
            while process.stdout and (line := (await process.stdout.readline()).decode(errors="replace")):
                if line.startswith('{"progress"'):
                    self.progress = json.loads(line)["progress"]
                    self._app.look_around()
                elif said.startswith("Now using"):
                    said += f" {line.strip()}" * line.startswith(f"{self._app.profile.name}: ")
                else:
                    said = line.strip().removeprefix("Error: ") or said
            await process.wait()
        finally:
            # Everything it does can be cut off at any moment and taken up again.
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        self.progress, self.command = "", ()
        self.failure = (said or "Compiling was stopped. Start it again.") if process.returncode else ""
        self._app.tell(self.failure or said, error=bool(self.failure))
        self._app.look_around()

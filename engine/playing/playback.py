"""One viewing in progress. It lives in a private folder until it is logged, and so outlasts the app and the player."""

import json
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.home import replacing, saving
from engine.playing.places import is_stream
from engine.playing.player import Player
from engine.playing.progress import Progress, clock, read_stretches
from engine.profiles.records import details_of, film_from_details

_ABOUT, _PLAYED, _PLAYLIST = "about.json", "played.jsonl", "film.m3u8"
# This file is there from the start of a sitting until Matinee sees the player end.
_UNENDED = "unended"
_KEPT_SECONDS = 60 * 24 * 3600


class Playback:
    """`viewings` is how many the diary had when it began. If there are more later, it has been logged another way."""

    def __init__(self, folder: Path, film: Film, parts: Sequence[str], viewings: int) -> None:
        self.folder, self.film, self.parts, self.viewings = folder, film, tuple(parts), viewings
        self.progress = Progress(parts)
        self._started_at, self._bytes_read, self._bytes_before_sitting = time.time(), 0, 0
        self._lock = FileLock(folder / "lock", timeout=0, mode=0o600, thread_local=False)
        self._process: subprocess.Popen[bytes] | None = None
        self.player: Player | None = None

    @classmethod
    def stored_in(cls, folder: Path) -> Self | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            about = json.loads((folder / _ABOUT).read_bytes())
            film = replace(film_from_details(about["film"]), row=about["row"])
            playback = cls(folder, film, about["parts"], about["viewings"])
            playback._started_at = about["started_at"]
            playback.update()
            return playback
        return None

    def claim(self) -> bool:
        """Only one program follows a playback, so that it is logged once. Returns False if another has it."""
        with saving(self.folder), suppress(Timeout):
            self.folder.mkdir(0o700, exist_ok=True)
            self._lock.acquire()
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release(force=True)

    def remove(self) -> None:
        with suppress(OSError):
            (self.folder / _ABOUT).unlink()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def play(self, player: Player, *, detached: bool) -> None:
        """Start a sitting, from where the last one stopped."""
        self._started_at, self._bytes_before_sitting, self.player = time.time(), self._bytes_read, player
        about = {"film": details_of(self.film), "row": self.film.row, "parts": self.parts}
        with replacing(self.folder / _ABOUT) as draft:
            draft.write_text(json.dumps(about | {"viewings": self.viewings, "started_at": self._started_at}), "utf-8")
        with saving(self.folder):
            (self.folder / _UNENDED).touch()
            if not self._bytes_read:
                (self.folder / _PLAYED).write_bytes(b"")
        self._process = player.start(
            self._files(), resume_at=self.progress.resume_at, report_to=self.folder / _PLAYED, detached=detached
        )

    def _files(self) -> Sequence[str]:
        """An address may hold a token, and anybody can see a program's arguments, so addresses go in a playlist."""
        if not any(map(is_stream, self.parts)):
            return self.parts
        with replacing(self.folder / _PLAYLIST) as draft:
            draft.write_text("\n".join(["#EXTM3U", *self.parts, ""]), "utf-8", "surrogateescape")
        return [str(self.folder / _PLAYLIST)]

    def update(self) -> None:
        """Read what mpv has reported since the last call."""
        with suppress(OSError), (self.folder / _PLAYED).open("rb") as file:
            file.seek(self._bytes_read)
            lines = file.read()
            self._bytes_read += len(lines)
            for stretch in read_stretches(lines):
                self.progress.add(stretch)

    def wait(self, seconds: float) -> bool:
        """Wait for the player to end, and then `update`. Returns whether it has ended."""
        assert self._process is not None
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self.update()
        return self._process.returncode is not None

    def end_sitting(self) -> None:
        """A finished film that could not be logged stays unended, so that it is tried again."""
        if not self.progress.finished_at:
            with suppress(OSError):
                (self.folder / _UNENDED).unlink()
        self.release()

    def check_it_played(self) -> None:
        """For when the player has ended."""
        assert self._process is not None and self.player is not None
        if self._process.returncode and (self.progress.last_played or 0) < int(self._started_at):
            raise MatineeError(
                f"The player, {self.player.name}, ended with status {self._process.returncode}, "
                f"so {self.film.label} was not logged."
            )

    @property
    def is_counted(self) -> bool:
        """Whether the player reports on this sitting. Only mpv does, and only if it can run scripts."""
        return self._bytes_read > self._bytes_before_sitting

    @property
    def days(self) -> tuple[str, str]:
        """The days on which its last sitting began and ended. Time spent paused overnight does not count."""
        ended = self.progress.finished_at or time.time()
        began = max(self._started_at, ended - self.progress.length) if self.progress.length else self._started_at
        return date.fromtimestamp(began).isoformat(), date.fromtimestamp(ended).isoformat()

    @property
    def resumes_at(self) -> str:
        """Such as 1:02:30. Empty at the start of the film."""
        seconds = self.progress.seconds_to(self.progress.resume_at)
        return clock(seconds) if seconds >= 1 else ""


def unended_since(folder: Path) -> int | None:
    """When a sitting began, if no program has seen it end."""
    with suppress(OSError):
        return (folder / _UNENDED).stat().st_mtime_ns
    return None


def remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError):
        if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(folder)

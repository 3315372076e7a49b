"""Compiling and downloading behind the app. A process of its own keeps the app small, and is easy to stop."""

import asyncio
import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.build.events import Event, FactsArrived, Finished, Indexed, InUse, SourceFailed, from_line
from engine.build.offers import FACTS
from engine.home import Home
from engine.progress import Progressed

__all__ = [
    "Event",
    "FactsArrived",
    "Finished",
    "Get",
    "GetFacts",
    "InUse",
    "Indexed",
    "Job",
    "Prepare",
    "ProfileCoverage",
    "Progressed",
    "SourceFailed",
    "run_job",
]

_LONGEST_EVENT = 1 << 24


@dataclass(frozen=True)
class Prepare:
    """Compile the chosen library if it is new, damaged or another version's, and index any new facts for it."""


@dataclass(frozen=True)
class Get:
    """Download and switch to one of the offers, or to "all"."""

    name: str


@dataclass(frozen=True)
class GetFacts:
    """Look films up as far as this profile has agreed to. It can run beside the others, and follows the library."""

    profile: str


Job = Prepare | Get | GetFacts


async def run_job(home: Home, job: Job) -> AsyncGenerator[Event, None]:
    """The job's events, ending with `Finished`. A failure is an event, never an exception.

    Cancelling the task that waits on it, or closing it (`contextlib.aclosing`), kills the job. That is always safe.
    """
    match job:
        case Prepare():
            name, wanted = "library", []
        case Get():
            name, wanted = job.name, [job.name]
        case GetFacts():
            name, wanted = FACTS, [FACTS, job.profile]
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "engine.build.worker", str(home.folder), *wanted),
            # Nothing is written to it. The worker ends when it closes, so it never outlives this program.
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            # Python looks for modules where it starts, which must not be whatever folder the user is in.
            cwd=Path(__file__).parents[2],
            limit=_LONGEST_EVENT,
        )
    except OSError as error:
        yield SourceFailed(name, f"The job could not be started: {error.strerror or error}.")
        yield Finished(succeeded=False)
        return
    assert process.stdout is not None
    succeeded = True
    try:
        # A kill can leave the last line unfinished.
        while (line := await process.stdout.readline()).endswith(b"\n"):
            event = from_line(line)
            if isinstance(event, SourceFailed):
                succeeded = False
            yield event
        await process.wait()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
    if process.returncode:
        succeeded = False
        yield SourceFailed(name, f"The job was stopped from outside (status {process.returncode}). Start it again.")
    yield Finished(succeeded)

"""Runs compiling and downloading in a subprocess, which keeps the app small and makes a job easy to stop."""

import asyncio
import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from engine.build.events import Event, Finished, SourceFailed, from_line
from engine.build.offers import FACTS
from engine.home import Home

_LONGEST_EVENT = 1 << 24


@dataclass(frozen=True)
class Prepare:
    """Compile the chosen library if it is new, damaged or from another version, and index any new facts."""


@dataclass(frozen=True)
class Get:
    """Download and switch to one of OFFERS, or to "all"."""

    name: str
    copy: str = ""  # the full path or the address of the edition's zip, if it is not to come from GroupLens


@dataclass(frozen=True)
class GetFacts:
    """Fetch the facts that this profile has consented to. It can run alongside other jobs."""

    profile: str


@dataclass(frozen=True)
class UseFacts:
    """Add a facts file, from a full path or an address."""

    source: str
    sha256: str = ""


Job = Prepare | Get | GetFacts | UseFacts


async def run_job(home: Home, job: Job) -> AsyncGenerator[Event]:
    """The job's events, ending with `Finished`. A failure is an event, never an exception.

    Cancelling the task that waits on it, or closing it (`contextlib.aclosing`), kills the job. That is always safe.
    """
    name = job.name if isinstance(job, Get) else "library" if isinstance(job, Prepare) else FACTS
    arguments = (name, type(job).__name__, *astuple(job))
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "engine.build.jobs.worker", str(home.folder), *arguments),
            # Nothing is written to this pipe. The worker exits when it closes, so it never outlives this program.
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            # Python imports from its working directory, so do not start it in the user's.
            cwd=Path(__file__).parents[3],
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
        yield SourceFailed(name, f"The job was killed (status {process.returncode}). Start it again.")
    yield Finished(succeeded)

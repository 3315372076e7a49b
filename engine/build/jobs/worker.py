"""The subprocess that `run_job` starts. Its arguments are the home folder, a name for errors, and the job."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from engine.build.events import Event, FactsAdded, FactsIndexed, SourceFailed, to_line
from engine.errors import MatineeError
from engine.home import Home
from engine.progress import timed
lazy from engine.build.fetching.fetch import fetch
lazy from engine.build.fetching.manage_facts import use_facts
lazy from engine.build.installed.active_library import ActiveLibrary
lazy from engine.build.installed.summary import summarise_library
lazy from engine.build.wikimedia.bulk_fetch import fetch_facts


def main(folder: str, name: str, *job: str) -> None:
    parent_pipe, events = _take_over(sys.stdin.fileno()), os.fdopen(_take_over(sys.stdout.fileno()), "wb")
    threading.Thread(target=_end_with_parent, args=(parent_pipe,), daemon=True).start()

    def report(event: Event) -> None:
        events.write(to_line(event))
        events.flush()

    try:
        for event in _work(Home(Path(folder)), job, report):
            report(event)
    except MatineeError as error:
        report(SourceFailed(name, str(error)))
    except Exception as error:  # nobody would see a traceback
        report(SourceFailed(name, f"The job failed with {error!r}."))


def _take_over(descriptor: int) -> int:
    """Take a private copy of a standard stream and point the original at the null device.

    This stops imported packages from printing into the pipe or reading from it.
    """
    private = os.dup(descriptor)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return private


def _end_with_parent(parent_pipe: int) -> None:
    os.read(parent_pipe, 1)
    os._exit(1)


def _work(home: Home, job: tuple[str, ...], report: Callable[[Event], None]) -> Iterator[Event]:
    active, progress = ActiveLibrary(home), timed(report)
    match job:
        case ("Prepare",):
            try:
                for library in active.prepare(progress):
                    yield summarise_library(home, library)
                if active.index(active.open(), progress):
                    yield FactsIndexed()
            except MatineeError as error:
                yield SourceFailed(active.store.chosen().name, str(error))
        case ("Get", name, copy):
            yield from fetch(active, name, progress, copy)
        case ("GetFacts", profile):
            yield from fetch_facts(active, profile, report)
        case ("UseFacts", source, sha256):
            yield FactsAdded(use_facts(active, source, sha256 or None, progress))


if __name__ == "__main__":
    main(*sys.argv[1:])

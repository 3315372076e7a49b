"""Runs a function in a subprocess, so that it does not compete with this process's threads for the GIL.

multiprocessing is not used because it imports the caller's script again, and its workers outlive a killed parent.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.progress import Progress


class _Step(NamedTuple):
    name: str
    done: float


class _Done[Result](NamedTuple):
    result: Result


def run_in_subprocess[Result](work: Callable[[Progress], Result], progress: Progress) -> Result:
    """Run `work` in a subprocess and return its result. Both must be picklable.

    If this process ends, the subprocess stops at its next progress report.
    """
    command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
    # Python imports from its working directory, so do not start it in the user's.
    root, pipe = Path(__file__).parents[1], subprocess.PIPE
    with subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin is not None and process.stdout is not None
        with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
            with process.stdin:
                pickle.dump(work, process.stdin, pickle.HIGHEST_PROTOCOL)
            while isinstance(message := pickle.load(process.stdout), _Step):
                progress(message.name, message.done)
            if isinstance(message, Exception):
                raise message
            done: _Done[Result] = message
            return done.result
    raise MatineeError(f"A subprocess was killed (status {process.returncode}). The computer may be short of memory.")


def serve() -> None:
    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    try:
        work = pickle.load(sys.stdin.buffer)
        send(_Done(work(lambda name, done: send(_Step(name, done)))))
    except Exception as error:
        send(error)

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from engine.errors import MatineeError
from engine.progress import silent
from engine.run_in_subprocess import run_in_subprocess
from tests.support import ROOT

# The subprocess imports these by this module's name.


def doubled(numbers, progress):
    progress("Doubling", 0.5)
    return os.getpid(), 2 * numbers


def failing(progress):
    raise MatineeError("No good.")


def killed(progress):
    os.kill(os.getpid(), signal.SIGTERM)


def endless(progress):
    while True:
        progress(str(os.getpid()), 0)
        time.sleep(0.01)


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_the_result_and_the_progress_come_back_from_another_process(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    steps, numbers = [], np.arange(1_000_000)
    pid, result = run_in_subprocess(partial(doubled, numbers), lambda *step: steps.append(step))
    assert pid != os.getpid()
    assert np.array_equal(result, 2 * numbers)
    assert steps == [("Doubling", 0.5)]


@pytest.mark.parametrize(("work", "message"), [(failing, "No good"), (killed, "was killed")])
def test_a_failure_is_reported(work, message):
    with pytest.raises(MatineeError, match=message):
        run_in_subprocess(work, silent)


def test_an_error_in_the_progress_callback_ends_the_work():
    def stop(step, done):
        raise MatineeError("Stopped.")

    with pytest.raises(MatineeError, match="Stopped"):
        run_in_subprocess(endless, stop)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_work_does_not_outlive_a_killed_caller():
    code = f"from {__name__} import *; run_in_subprocess(endless, lambda pid, done: print(pid, flush=True))"
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as caller:
        pid = int(caller.stdout.readline())
        assert is_running(pid)
        caller.kill()
    deadline = time.monotonic() + 30
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)

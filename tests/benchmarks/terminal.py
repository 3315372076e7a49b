"""Running a program as a user does, and timing what it prints. Needs a POSIX pseudo-terminal and Linux's /proc."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

_QUIET_SECONDS = 0.1
# A child's peak memory starts from its parent's, so the parent has to be a small process.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def whole_process(words, env=None, before=None, runs=5):
    """The median seconds, and the peak megabytes."""
    seconds, peak = [], 0
    for _ in range(runs):
        if before:
            before()
        said = subprocess.run(
            [sys.executable, "-S", "-c", _TIMER, *map(str, words)], env=env, check=True, stdout=subprocess.PIPE
        )
        took, kilobytes = map(float, said.stdout.split())
        seconds.append(took)
        peak = max(peak, kilobytes / 1024)
    return statistics.median(seconds), peak


def with_its_children(words, env=None):
    """The seconds of one run, and the peak megabytes of all its processes together."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, words)), env=env, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            with suppress(OSError):  # one of them has just ended
                peak = max(peak, _resident_megabytes(job.pid))
            time.sleep(0.02)
    assert job.returncode == 0
    return time.perf_counter() - start, peak


def _resident_megabytes(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(map(_resident_megabytes, children))


class Terminal:
    def __init__(self, words, env, size=(80, 24)):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = env | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self._started = time.perf_counter()
        self.job = subprocess.Popen(
            list(map(str, words)), env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        )
        os.close(theirs)

    def until(self, text):
        """Seconds from launch until `text` has been printed."""
        printed = b""
        while text.encode() not in printed:
            assert select.select([self._ours], [], [], 120)[0], printed[-500:]
            printed += os.read(self._ours, 1 << 16)
        return time.perf_counter() - self._started

    def press(self, key, patience=0.5):
        """Seconds from the key to the last byte of the painting that follows, or None if nothing is painted."""
        start, last = time.perf_counter(), None
        self.type(key)
        while select.select([self._ours], [], [], _QUIET_SECONDS if last else patience)[0]:
            os.read(self._ours, 1 << 16)
            last = time.perf_counter()
        return last and last - start

    def rest(self, seconds=0.5):
        while self.press("", seconds):
            pass

    def cpu_seconds(self):
        return (
            sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{self.job.pid}/task").glob("*/schedstat"))
            / 1e9
        )

    def megabytes(self):
        return int(Path(f"/proc/{self.job.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.type("\x11")  # Ctrl+Q
        self.wait()
        self.close()

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def wait(self):
        """Read until the program has ended."""
        with suppress(OSError):  # Linux raises this once the program has ended
            while select.select([self._ours], [], [], 30)[0] and os.read(self._ours, 1 << 16):
                pass
        self.job.wait(30)

    def close(self):
        self.job.kill()
        self.job.wait()
        os.close(self._ours)

"""Times launch and keys with no source, and with a folder of 20,000 films. It works on two copies of the home.

python -m tests.benchmarks.available_speed HOME_WITH_THE_FULL_LIBRARY
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from tests.benchmarks.app_speed import DIARY, DOWN, FOR_YOU, PAGE_DOWN, WATCHLIST
from tests.benchmarks.bench import table, write_history
from tests.benchmarks.terminal import Terminal
from tests.support import COMMAND

AVAILABLE, DIARY_FILMS, LAUNCHES = 20_000, 2000, 11
# Each has the keys that are timed, and a key that is pressed after each of them.
KEYS = {
    "move": ([DOWN] * 30, ""),
    "page down": ([PAGE_DOWN] * 10, "g"),
    "rate, to the new page": ("45342" * 4, "j"),
    "change screen": ([DIARY, WATCHLIST, FOR_YOU] * 6, ""),
}


def make_homes(source, scratch):
    """The environments of the two homes. The folder has the best-known films, and a tenth are unknown ones."""
    plain, stocked = (os.environ | {"MATINEE_HOME": str(scratch / name)} for name in ("plain", "stocked"))
    library = ActiveLibrary(Home(shutil.copytree(source, scratch / "plain"))).open()
    write_history(scratch / "history.csv", library, DIARY_FILMS)
    subprocess.run([*COMMAND, "import", scratch / "history.csv"], env=plain, check=True, stdout=subprocess.DEVNULL)
    shutil.copytree(scratch / "plain", scratch / "stocked")
    (scratch / "nas").mkdir()
    for at, row in enumerate(np.argsort(-library.catalogue.fame)[:AVAILABLE].tolist()):
        name = f"Film {{imdb-{library.catalogue.film(row).imdb_id}}}" if at % 10 else f"Unlisted {row}x (2025)"
        (scratch / "nas" / f"{name}.mkv").touch()
    subprocess.run([*COMMAND, "source", "add", "folder", scratch / "nas"], env=stocked, check=True)
    return plain, stocked


def measure(homes):
    """Pairs of seconds and CPU seconds, by name and home. The homes take turns, because the machine's speed drifts."""
    timed = defaultdict(list)
    for _ in range(LAUNCHES):
        for at, env in enumerate(homes):
            with Terminal(COMMAND, env) as app:
                timed["launch", at].append((app.until("▸"), app.cpu_seconds()))
    with ExitStack() as opened:
        apps = [opened.enter_context(Terminal(COMMAND, env)) for env in homes]
        for app in apps:
            app.until("▸")
            app.rest(2)
        for name, (keys, then) in KEYS.items():
            for key in keys:
                for at, app in enumerate(apps):
                    before = app.cpu_seconds()
                    timed[name, at].append((app.press(key) or 0, app.cpu_seconds() - before))
                    app.press(then, 0.5 if then else 0)
    return timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        timed = measure(make_homes(parser.parse_args().home, Path(scratch)))

    def cell(pairs):
        seconds, cpu = (1000 * statistics.median(each) for each in zip(*pairs, strict=True))
        return f"{seconds:.1f} ms, {cpu:.1f} ms of CPU"

    rows = ([name, cell(timed[name, 0]), cell(timed[name, 1])] for name in ("launch", *KEYS))
    table("Medians. CPU time includes the work done between keys", ["", "no source", f"{AVAILABLE:,} available"], rows)


if __name__ == "__main__":
    main()

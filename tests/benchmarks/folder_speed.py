"""The cost of scanning a folder: python -m tests.benchmarks.folder_speed [FILMS...]

It names empty files after the best-known films of the library in MATINEE_HOME. Each scan is
a whole `matinee source` command, including its launch. If guessit is installed, it parses the first size's names too.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from timeit import timeit

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.sources.availability import Availability
from engine.sources.manager import SourceManager
from engine.sources.store import SourceStore

FORMS = (
    "{title} ({year})/{title} ({year}).mkv",
    "{title} ({year})/{title} ({year}) - Bluray-1080p.mkv",
    "{dotted}.{year}.1080p.BluRay.x264-GROUP/{dotted}.{year}.1080p.BluRay.x264-GROUP.mkv",
    "{dotted}.{year}.2160p.WEB-DL.DDP5.1.HDR.H.265-GROUP.mkv",
    "{title} [{year}] DVDRip XviD.avi",
)


def make_folder(root, catalogue, count, forms=FORMS):
    """Returns the film that each file is named after."""
    rng, films = random.Random(1), {}
    for row in (-catalogue.fame).argsort().tolist():
        film = catalogue.film(row)
        title = re.sub(r'[<>:"/\\|?*]', "", film.title)[:60].strip(". ")
        if film.year and title:
            path = root / rng.choice(forms).format(title=title, dotted=title.replace(" ", "."), year=film.year)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            films[str(path)] = film
        if len(films) == count:
            break
    return films


def measure(*words):
    """Run a command, and print and return its CPU time."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "tui.cli", "source", *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    print(f"  {words[0]}: {seconds:.2f} s of CPU, {wall:.2f} s in all, {usage.ru_maxrss // 1024} MB")
    return seconds


def measure_reading(library):
    """What the list adds to a launch, to a row on the screen, and to the app's check for changes before each key."""
    store, film = SourceStore(Home().sources), library.catalogue.film(0)
    availability = Availability(store, library)
    costs = {
        "at launch": timeit(lambda: Availability(store, library).names(film), timer=time.process_time, number=20) / 20,
        "a row": timeit(lambda: availability.names(film), timer=time.process_time, number=1000) / 1000,
        "a key": timeit(lambda: store.stamp, timer=time.process_time, number=100) / 100,
    }
    print("  Reading:", ", ".join(f"{seconds * 1000:.3f} ms {what}" for what, seconds in costs.items()))


def main(sizes):
    library = ActiveLibrary(Home()).open()
    sources = SourceManager(Home(), library)
    for size in sizes:
        with tempfile.TemporaryDirectory() as root:
            films = make_folder(Path(root), library.catalogue, size)
            print(f"{len(films):,} films")
            first = measure("add", "folder", root, "--name", "benchmark")
            print(f"  The rescan is {first / measure('refresh', 'benchmark'):.1f} times as fast.")
            source, canonical = sources.named("benchmark"), library.catalogue.canonical
            matched = [each for each in sources.entries(source) if each.row is not None]
            wrong = sum(canonical[each.row] != canonical[films[each.item.label].row] for each in matched)
            print(f"  {len(matched) / len(films):.1%} matched, and {wrong / len(films):.2%} wrongly.")
            measure_reading(library)
            sources.remove(source)
        if size == sizes[0]:
            with suppress(ImportError):
                from guessit import guessit

                started = time.process_time()
                for path in films:
                    guessit(Path(path).name)
                seconds = time.process_time() - started
                print(f"  guessit alone: {seconds:.1f} s of CPU, {seconds / first:.1f} times as long.")


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or [5_000, 20_000, 50_000])

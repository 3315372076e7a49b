"""Times every feature in the app and as a command, on an installed copy. `make bench BENCH="--help"` lists the options."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz import process

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from tests.benchmarks import app_speed
from tests.benchmarks.terminal import Terminal, whole_process, with_its_children
from tests.check_install import ROOT, build_wheel, install

HERE = Path(__file__).parent
SIZES = (10, 2000, 20000)
COMPILES = 3
APP_SIZES = SIZES[1:]
COMMANDS = (
    "rate tt0113277 4", "log tt0113277", "undo", "redo", "watchlist add tt0078748", "watchlist list", "search godfaher",
    "recommend", "recommend --method baseline", "recommend --method clusters", "recommend --with p10",
    "ask slow-burn korean thriller", "ask cheer me up", "show tt0113277", "diary list", "diary list words",
    "predict tt0078748", "similar tt0113277", "clusters", "stats", "evaluate", "export", "export --format csv",
    "export --format letterboxd", "data list", "profile list",
)  # fmt: skip


def table(title, header, rows):
    print(f"\n### {title}\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def write_history(path, library, size):
    """A made-up history: mostly well-known films, a third of them dated, some on the watchlist or in no catalogue."""
    rng, catalogue = random.Random(size), library.catalogue
    noisy = catalogue.fame + np.random.default_rng(size).normal(0, 0.1, len(catalogue))
    films = [
        (film.title, film.year, film.imdb_id)
        for film in map(catalogue.film, np.argsort(-noisy)[: min(size - size // 10, len(catalogue) * 2 // 3)])
    ]
    films += [(f"Own Film {rng.randrange(10**9)}", 2025, "") for _ in range(size - len(films))]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Title", "Year", "IMDb", "Rating", "Date", "Note", "Watchlist"])
        for at, film in enumerate(films):
            day = date(2016, 1, 1) + timedelta(rng.randrange(3650)) if at % 3 == 0 else ""
            wanted = size > 10 and at % 7 == 1
            writer.writerow(
                [
                    *film,
                    *(("", "", "", "yes") if wanted else (rng.randint(3, 10) / 2, day, "Some words." * bool(day), "")),
                ]
            )


class Bench:
    def __init__(self, programs, folder, source, additions):
        self.matinee, self.python, self.folder = programs / "matinee", programs / "python", folder
        self.env = os.environ | {"MATINEE_HOME": str(folder / "home")}
        self.compiled = with_its_children([self.matinee, "data", "use", source], self.env)
        self.added = {path.name: self.run("data", "use", path, runs=1) for path in additions}
        self.library = ActiveLibrary(Home(folder / "home")).open()

    def run(self, *words, **options):
        return whole_process([self.matinee, *words], self.env, **options)

    def commands(self):
        timings = {}
        for size in SIZES:
            write_history(history := self.folder / "history.csv", self.library, size)
            self.run("profile", "add", f"p{size}", runs=1)
            timings["import", size] = self.run("import", history, "--profile", f"p{size}", runs=1)
        for size in SIZES:
            self.run("profile", "use", f"p{size}", runs=1)
            for command in COMMANDS:
                words = command.replace("p10", "p10" if size > 10 else "default").split()
                # Rating the same again would write nothing.
                before = partial(self.run, "rate", "tt0113277", "2", runs=1) if words[0] == "rate" else None
                timings[command, size] = self.run(*words, before=before, runs=3)
        rows = (
            [
                f"`{name}`",
                *(f"{1000 * timings[name, size][0]:.0f} ms, {timings[name, size][1]:.0f} MB" for size in SIZES),
            ]
            for name in ("import", *COMMANDS)
        )
        table("Commands, as whole processes", ["", *(f"{size:,} films" for size in SIZES)], rows)

    def app(self, size):
        self.run("profile", "use", f"p{size}", runs=1)
        programs = (self.matinee, self.python, self.env)
        return app_speed.launches(*programs) | app_speed.keys(*programs)

    def search(self):
        catalogue = self.library.catalogue
        titles = [film.title for film in catalogue]
        starts = [text[:length] for text in app_speed.TYPED for length in range(1, len(text) + 1)]

        def mean(find):
            start = time.perf_counter()
            for text in starts:
                find(text)
            return (time.perf_counter() - start) / len(starts)

        ours, theirs = (
            mean(lambda text: catalogue.search.find(text, 40)),
            mean(lambda text: process.extract(text, titles, limit=40)),
        )
        print(
            f"\nOne search keystroke: {1000 * ours:.2f} ms, against {1000 * theirs:.0f} ms for rapidfuzz: {theirs / ours:.0f}x faster."
        )

    def against_flickpick(self, python, source, export):
        ours, built = [], []
        for _ in range(COMPILES):
            with tempfile.TemporaryDirectory() as home:
                ours.append(with_its_children([self.matinee, "data", "use", source], self.env | {"MATINEE_HOME": home}))
            built.append(with_its_children([python, HERE / "flickpick_build.py", source, self.folder / "flickpick"]))
        self.run("profile", "add", "peer", runs=1)
        self.run("import", export, "--profile", "peer", runs=1)
        theirs = whole_process(
            [python, "-m", "flickpick", "recommend", "--artifacts", self.folder / "flickpick", "--ratings", export],
            runs=7,
        )
        pairs = {
            "compile": (np.median(ours, 0), np.median(built, 0)),
            "recommend": (self.run("recommend", "--profile", "peer", runs=7), theirs),
        }
        rows = (
            [name, *(f"{seconds:.2f} s, {peak:,.0f} MB" for seconds, peak in pair), f"{pair[1][0] / pair[0][0]:.1f}x"]
            for name, pair in pairs.items()
        )
        table("Against flickpick", ["", "Matinee", "flickpick", "Faster by"], rows)


def full_size(shared, folder):
    """The 22 million ratings under the 32M edition's catalogue."""
    subprocess.run([sys.executable, shared / "data/unpack.py", folder, "--full"], check=True, stdout=subprocess.DEVNULL)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("starter", "full"), help="time one library, not both")
    parser.add_argument(
        "--full", type=Path, help="a full-size MovieLens folder; by default it is made from MATINEE_TEST_DATA"
    )
    parser.add_argument(
        "--peers", type=Path, help="a Python with peer-requirements.txt installed, to time flickpick too"
    )
    options, shared = parser.parse_args(), Path(os.environ.get("MATINEE_TEST_DATA", ROOT.parent / "shared")).absolute()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        programs = install(build_wheel(scratch), scratch / "installed")
        with Terminal([programs / "matinee"], os.environ | {"MATINEE_HOME": str(scratch / "first")}) as terminal:
            print(f"The very first launch shows a list after {terminal.until('▸'):.1f} s.")
        full = options.full or (full_size(shared, scratch / "ml-full") if shared.is_dir() else None)
        for label, source in (("starter", "starter"), ("full", full))[: 2 if full else 1]:
            if options.only not in (None, label):
                continue
            (scratch / label).mkdir()
            today = [shared / "data/today" / name for name in ("imdb", "facts.jsonl.gz")]
            bench = Bench(programs, scratch / label, source, today if label == "full" and shared.is_dir() else [])
            on_disk = sum(path.stat().st_size for path in bench.library.folder.rglob("*")) / 1e6
            print(
                "\n## {}\n\nCompiled in {:.1f} s with {:,.0f} MB; {:,.0f} MB on disk.".format(
                    label, *bench.compiled, on_disk
                )
            )
            for added, (seconds, peak) in bench.added.items():
                print(f"Adding {added} takes {seconds:.1f} s and {peak:,.0f} MB.")
            if label == "full" and options.peers:
                bench.against_flickpick(options.peers, source, shared / "exports/imdb-2025.csv")
            bench.search()
            bench.commands()
            apps = [bench.app(size) for size in APP_SIZES]
            table(
                "The app: launches by median, keys by 95th percentile",
                ["", *(f"{size:,} films" for size in APP_SIZES)],
                ([row, *(each[row] for each in apps)] for row in apps[0]),
            )
            if shared.is_dir():
                bench.run("profile", "add", "real", runs=1)
                print(
                    f"\nThe largest real export imports in {bench.run('import', shared / 'exports/letterboxd-b.zip', '--profile', 'real', runs=1)[0]:.2f} s."
                )


if __name__ == "__main__":
    main()

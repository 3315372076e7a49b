"""CPU time and peak memory of `matinee import`, for this checkout and for others beside it.

    python -m tests.benchmarks.importing HOME [--against OTHER_CHECKOUT] [--file EXPORT]... [--rows 2000 --rows 20000]

HOME is a data folder with a library, and is only read. `--rows` makes up a sheet and a typed list of that length from
the library's films. Each import is a process of its own into an empty profile, and the checkouts take turns.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from tests.support import ROOT


def made_up(catalogue, rows, folder):
    """Row by row, because a child's peak memory counts its parent's."""
    rng, sheet, typed = random.Random(0), folder / f"sheet-{rows}.csv", folder / f"list-{rows}.md"
    with sheet.open("w", encoding="utf-8", newline="") as table, typed.open("w", encoding="utf-8") as lines:
        writer = csv.writer(table)
        writer.writerow(("Title", "Year", "Rating", "Date", "Note"))
        for at in range(rows):
            film, stars = catalogue.film(rng.randrange(len(catalogue))), rng.randint(1, 10) / 2
            day = f"20{rng.randint(10, 24)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}"
            writer.writerow((film.title, film.year, stars, day, f"note {at}"))
            if film.year:
                lines.write(f"- {film.label} {stars:g}/5, {day}\n")
    return sheet, typed


def cost(checkout, home, path):
    """Seconds of CPU and megabytes, or None where the file is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        for part in home.iterdir():
            if part.is_dir() and part.name not in ("profiles", "backups"):
                (Path(scratch) / part.name).symlink_to(part)
        command = [sys.executable, "-m", "tui.cli", "import", str(path)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=checkout, env=os.environ | {"MATINEE_HOME": scratch}, **quiet) as process:
            _, status, used = os.wait4(process.pid, 0)
    return None if status else (used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--against", type=Path, action="append", default=[])
    parser.add_argument("--file", type=Path, action="append", default=[])
    parser.add_argument("--rows", type=int, action="append", default=[])
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    home, checkouts = options.home.absolute(), [ROOT, *options.against]
    with tempfile.TemporaryDirectory() as folder:
        catalogue = ActiveLibrary(Home(home)).open().catalogue
        made = [path for rows in options.rows for path in made_up(catalogue, rows, Path(folder))]
        for path in [*options.file, *made]:
            # An older checkout may not read lists.
            among = checkouts[:1] if path in made and path.suffix == ".md" else checkouts
            runs = [[cost(each, home, path.absolute()) for each in among] for _ in range(options.repeat)]
            best = [min(filter(None, costs), default=None) for costs in zip(*runs, strict=True)]
            print(
                f"{path.name:32}",
                " | ".join(f"{each[0]:6.2f} s {each[1]:5.0f} MB" if each else "refused" for each in best),
                flush=True,
            )


if __name__ == "__main__":
    main()

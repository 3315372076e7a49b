"""What syncing costs, in CPU time and in bytes. Run as: python -m tests.benchmarks.sync_cost HOME [commands|year]

HOME is a data folder with a library of at least 20,000 films. Only its libraries and settings are used, and not changed.
"""

import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.match import Match
from engine.home import Home
from engine.profiles.store import writes
from engine.profiles.viewing import Viewing
from tests.engine.sync.machines import Machine
from tests.support import COMMAND, ROOT

RUNS = 7


def machine_with(source, root, folder, films):
    shutil.copytree(source.folder / "settings", root / "home/settings")
    (root / "home/libraries").symlink_to(source.libraries)
    machine, rng = Machine(ActiveLibrary(source).ready(), root, folder), random.Random(0)
    db, links = machine.profile.db, machine.linked.links
    with machine.profile.change("Made up"):
        for row in range(films):
            day, stars = str(date(2010, 1, 1) + timedelta(row // 4)), rng.randint(1, 10) / 2
            number = writes.add_film(db, machine.library.catalogue.film(row), stars=stars, rated_at=day)
            writes.add_viewing(db, number, Viewing(day, stars, f"Note {rng.random()}"))
            links.store({number: Match(row)})
    return machine


def command_ms(machine, *words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"MATINEE_HOME": str(machine.home.folder)}
    subprocess.run([*COMMAND, *map(str, words)], env=environment, cwd=ROOT, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def cpu_ms(work):
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def commands(source, root):
    for films in (200, 20_000):
        shared = root / f"shared{films}"
        synced, other = (machine_with(source, root / f"{at}{films}", shared, n) for at, n in (("a", films), ("b", 0)))
        synced.close()
        shutil.copytree(synced.root, root / f"plain{films}", symlinks=True)
        plain = Machine(synced.library, root / f"plain{films}")
        synced = Machine(synced.library, synced.root, shared)
        print(f"{films:,} films: join {cpu_ms(synced.join):.0f} ms, bring all in {cpu_ms(other.join):.0f} ms")
        synced.sync()
        times = {}
        for run in range(RUNS + 1):
            synced.edits.rate(synced.library.catalogue.film(run), 5 if synced.profile.records[run + 1].stars < 5 else 1)
            times.setdefault("send one change", []).append(cpu_ms(synced.sync))
            times.setdefault("bring one change", []).append(cpu_ms(other.sync))
            synced.sync()
            times.setdefault("nothing new", []).append(cpu_ms(synced.sync))
        for run in range(RUNS + 1):
            for name, machine in (("unsynced", plain), ("synced", synced)):
                times.setdefault(f"show, {name}", []).append(command_ms(machine, "show", "Heat (1995)"))
                times.setdefault(f"rate, {name}", []).append(command_ms(machine, "rate", "Heat (1995)", 1 + run % 5))
        for name, each in times.items():
            print(f"  {name}: median {statistics.median(each[1:]):.1f} ms, least {min(each):.1f}")


def year(source, root):
    """Three machines. Each day one logs a film, rates another, and rewrites a note. Sizes are the folder's."""
    shared, rng = root / "shared", random.Random(1)
    machines = [machine_with(source, root / name, shared, films) for name, films in (("a", 2000), ("b", 0), ("c", 0))]
    for each in machines:
        each.join()
    for day in range(366):
        if day % 73 == 0:
            sizes = [path.stat().st_size for path in shared.rglob("*") if path.is_file()]
            print(f"day {day}: {2000 + day:,} films, {len(sizes)} files, {sum(sizes) / 1e6:.2f} MB")
        machine = rng.choice(machines)
        machine.sync()
        film_at = machine.linked.film_at
        machine.edits.log(film_at(2000 + day), Viewing(str(date(2025, 1, 1) + timedelta(day)), 3, f"{rng.random()}"))
        machine.edits.rate(film_at(rng.randrange(2000)), rng.randint(1, 10) / 2)
        if record := machine.linked.stored(film := film_at(rng.randrange(50))):
            machine.edits.log(film, replace(record.viewings[0], note=f"Note {rng.random()}"))
        machine.sync()


if __name__ == "__main__":
    for part in sys.argv[2:] or ("commands", "year"):
        with tempfile.TemporaryDirectory() as folder:
            {"commands": commands, "year": year}[part](Home(Path(sys.argv[1])), Path(folder))

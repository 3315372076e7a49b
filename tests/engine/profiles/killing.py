"""Kills a forked worker at random moments, and checks the profile after each. Run as: JOB KILLS SEED."""

import json
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import closing

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import schema
from engine.profiles.store.database import check_integrity, connect
from engine.profiles.viewing import Viewing
from engine.recommend.recommender import Methods
from tests.support import Diarist, bring

home = Home()
methods = Methods(ActiveLibrary(home).open())
sheet = home.folder / "mine.csv"
sheet.write_text("Title,Year,Rating,Date\n" + "".join(f"Film {n},2020,4,2021-03-04\n" for n in range(150)))
RELEASED = schema.MIGRATIONS
LATER = (
    "UPDATE films SET stars = 1",
    "CREATE TABLE later AS SELECT * FROM steps",
    "UPDATE viewings SET note = 'moved'",
)


def opened():
    return Diarist(methods.library, ProfileManager(home).open())


def state():
    """The profile's contents. Opening it rolls back what a kill left half done."""
    with closing(ProfileManager(home).open()) as profile:
        check_integrity(profile.db, profile.path)
        profile.refresh()
        return [
            (each.film.title, each.stars, each.wanted, [one.note for one in each.viewings])
            for each in profile.records.values()
        ]


def steps(job):
    """Does the job, pausing after each change that it would confirm."""
    diarist = opened() if job != "migrate" else None
    if job == "rate":
        for row in range(6):
            diarist.edits.log(methods.library.catalogue.film(row), Viewing("2020-01-01", 3, "note"))
            yield
    elif job == "import":
        yield bring(diarist, sheet)
    elif job == "undo":
        yield diarist.profile.undo()
        yield diarist.profile.undo(redo=True)
    else:
        schema.MIGRATIONS = (*RELEASED, LATER)
        yield ProfileManager(home).open().close()


def state_of_any_version():
    with closing(connect(home.profiles / "diary-default.sqlite")) as db:
        schema.MIGRATIONS = (*RELEASED, LATER)[: db.execute("PRAGMA user_version").fetchone()[0]]
    try:
        return state()
    finally:
        schema.MIGRATIONS = RELEASED


def main(job, kills, seed):
    with closing(opened()) as diarist:
        if job in ("undo", "migrate"):
            bring(diarist, sheet)
    start = shutil.copytree(home.profiles, home.folder / "start")

    def reset():
        shutil.rmtree(home.profiles)
        shutil.rmtree(home.backups, ignore_errors=True)
        shutil.copytree(start, home.profiles)

    def attempt(kill_after):
        """How many changes the worker confirmed, and how long it lived."""
        reset()
        read, write = os.pipe()
        began = time.monotonic()
        if not (worker := os.fork()):
            for _ in steps(job):
                os.write(write, b".")
            os._exit(0)
        os.close(write)
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
        with os.fdopen(read, "rb") as pipe:
            return len(pipe.read()), time.monotonic() - began

    states = [state()] + [state_of_any_version() for _ in steps(job)]
    rng, counts = random.Random(seed), Counter()
    lifetime = min(attempt(None)[1] for _ in range(3))
    for _ in range(kills):
        confirmed, _ = attempt(rng.uniform(0, 1.1 * lifetime))
        counts["interrupted"] += any(home.profiles.glob("*-journal"))
        counts["finished"] += confirmed > 0
        assert state_of_any_version() in states[confirmed : confirmed + 2]
        # Keep the kills spread over the job, however busy the machine is.
        lifetime *= 0.9 if confirmed == len(states) - 1 else 1.02
    print(json.dumps(counts))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])

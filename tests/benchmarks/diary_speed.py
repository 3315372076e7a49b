"""CPU time for a long diary: query keys, loading after an edit, the commands, and tagging against importing.

MATINEE_HOME=HOME python -m tests.benchmarks.diary_speed [VIEWINGS]

It makes a profile of its own, from the library's best-known films, and deletes it. Use a home that is kept for tests.
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.progress import silent
from engine.session.command_context import CommandContext
from tui.model.view import Viewport
from tui.pages.diary import SeenPage, ViewingsPage
from tui.pages.watchlist import WatchlistPage

TEXTS = ("march 2022 tag:cinema", "rain on the window", "by:kubrick stars:4-5", "90s, under 100 minutes, no horror")
WORDS = "rain window slow funny score ending light actor second half loved long quiet colour friends again the on a"
TAGS = ("", "", "cinema", "home", "cinema, 35mm", "festival")
ROWS = range(40)
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1"}


def write_diary(path, count):
    """A third of the viewings have a note of 60 words."""
    catalogue, chance = ActiveLibrary(Home()).ready().catalogue, random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("Title", "Year", "IMDb ID", "Rating", "Date", "Note", "Tags"))
        for film in map(catalogue.film, np.argsort(-catalogue.fame)[:count].tolist()):
            day = date(2026, 1, 1) - timedelta(chance.randrange(7000))
            note = " ".join(chance.choices(WORDS.split(), k=60)) if chance.random() < 1 / 3 else ""
            writer.writerow((film.title, film.year, film.imdb_id, chance.randint(1, 5), day, note, chance.choice(TAGS)))


def command(*words):
    """Its CPU time in milliseconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = [sys.executable, "-m", "tui.cli", *map(str, words)]
    subprocess.run(run, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def timed(work, *arguments):
    start = time.thread_time()
    work(*arguments)
    return 1000 * (time.thread_time() - start)


def paint(page):
    """Do everything that a page does to draw itself: its list, its pane, and the rows in view."""
    page.refresh()
    listing = page.view().listing
    listing.rows(range(min(len(ROWS), listing.length)))


def time_page(name, page, session):
    page.viewport = Viewport(120, ROWS, skip_slow_details=True)
    first, steps = timed(paint, page), []
    while session.browsing.preload_next() and (step := timed(session.browsing.preload_next)):
        steps.append(step)
    keys, loads = [], []
    for is_warm in (False, True):
        film = session.film(session.browsing.seen()[5])
        session.edits.rate(film, 2.5 if is_warm else 1.5)  # so that no answer is remembered from the first round
        keys.clear(), loads.clear()
        for text in TEXTS:
            page.query_line.do_filter()
            for end in range(1, len(text) + 1):
                loads.append(timed(page.query_line.set_text, text[:end]) + timed(page.refresh))
                keys.append(loads[-1] + timed(paint, page))
            page.query_line.cancel(), page.query_line.stop_typing()
    paint(page)
    edits = []
    for stars in (0.5, 3.5, 4.5):
        session.edits.rate(film, stars)
        edits.append(timed(page.refresh))
        session.apply_undo(session.next_undo())
        edits.append(timed(page.refresh))
    print(f"{name}, {len(page.cursor.items):,} rows: first paint {first:.0f} ms")
    if steps:
        print(f"  reading ahead, between keys: the slowest step {max(steps):.0f} ms")
    for label, times in (("a key, the list", loads), ("a key, with rows and pane", keys), ("after an edit", edits)):
        print(f"  {label}: median {np.median(times):.1f} ms, 95% {np.percentile(times, 95):.1f} ms")


def time_pages(profile):
    session = CommandContext(Home()).open(profile, silent)
    bulk_edits = session.bulk_edits
    everything = bulk_edits.select_films(session.browsing.seen().ids)
    bulk_edits.mark("wanted", True, everything).carry_out()
    bulk_edits.add_to_list("All", everything).carry_out()
    a_list = WatchlistPage(session)
    a_list.do_next_view()
    pages = {"Viewings": ViewingsPage, "All seen": SeenPage, "Watchlist": WatchlistPage}
    for name, page in (*((name, kind(session)) for name, kind in pages.items()), ("A list", a_list)):
        time_page(name, page, session)
    session.close()


def time_commands(profile):
    for words in (
        ("recommend",),
        ("show", "tt0113277"),
        ("diary", "list", "-n", 15),
        ("diary", "list", "march 2022 tag:cinema"),
        ("diary", "list", "rain"),
        ("diary", "list"),
        ("diary", "list", "--json"),
    ):
        least = min(command("--profile", profile, *words) for _ in range(3))
        print(f"{least:6.0f} ms  {' '.join(map(str, words))}")


def main():
    count, profile_manager = int(sys.argv[1]) if sys.argv[1:] else 20_000, ProfileManager(Home())
    long, short = (f"benchmark-{os.getpid()}-{name}" for name in ("long", "short"))
    with tempfile.TemporaryDirectory() as folder:
        for profile, viewings in ((short, count // 4), (long, count)):
            write_diary(path := Path(folder) / "diary.csv", viewings)
            command("profile", "add", profile)
            print(f"{command('--profile', profile, 'import', path):6.0f} ms  importing {viewings:,} viewings")
            if profile == short:
                print(f"{command('--profile', profile, 'tag', 'add', 'new', 'is:seen'):6.0f} ms  tagging them")
    time_commands(long)
    time_pages(long)
    for profile in (long, short):
        profile_manager.delete(profile)


if __name__ == "__main__":
    main()

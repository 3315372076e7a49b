"""Helpers that tests of several areas share."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from engine.build.installed.active_library import ActiveLibrary
from engine.exporting.exporter import export
from engine.home import Home
from engine.importing.answers import Answers
from engine.importing.detect.reader import read_history
from engine.importing.importer import import_batch
from engine.profiles.editing.edits import Edits
from engine.profiles.linking.finder import Finder
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.store.profile import Profile
from engine.sources.folder.adapter import Folder
from engine.sources.manager import SourceManager

ROOT = Path(__file__).parent.parent
COMMAND = (sys.executable, "-m", "tui.cli")
# `make check-windows` has only Python 3.14.
needs_lazy_imports = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs lazy imports")
moves_an_open_file = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot move or delete an open file")
# Property tests try this many times their usual number of examples.
EFFORT = int(os.environ.get("MATINEE_TEST_EFFORT", "1"))

# MovieLens id, title, genres and IMDb id. The ids differ from the starter's on purpose.
FILMS = (
    (1, "Heat (1995)", "Action|Crime|Thriller", 113277),
    (2, "Alien (1979)", "Horror|Sci-Fi", 78748),
    (3, "Godfather, The (1972)", "Crime|Drama", 68646),
    (4, "Barbie (2023)", "Comedy", 1517268),
    (5, "Parasite (Gisaengchung) (2019)", "Comedy|Drama", 6751668),
    (6, "Men in Black (a.k.a. MIB) (1997)", "Action|Comedy|Sci-Fi", 119654),
    (7, "Men in Black II (a.k.a. MIIB) (2002)", "Action|Comedy|Sci-Fi", 120912),
    (8, "Colkatay Columbus (2016)", "Drama", 5590050),
    (9, "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)", "Comedy|Romance", 211915),
    (10, "Moonlight", "Drama", 4975722),
    (11, "Fargo (1996)", "Comedy|Crime|Drama|Thriller", 116282),
    (12, "千と千尋の神隠し (2001)", "Animation|Fantasy", 245429),
)


def write_movielens(folder, films=FILMS):
    """Write a made-up community of thirty people, in MovieLens's CSV layout."""
    folder.mkdir(parents=True)
    rng = random.Random(0)
    ratings = [
        (person, film[0], rng.randint(1, 10) / 2, 10**9 + rng.randrange(10**6))
        for person in range(1, 31)
        for film in films
        if rng.random() < 0.6
    ]
    tables = {
        "movies.csv": [("movieId", "title", "genres"), *(film[:3] for film in films)],
        "links.csv": [("movieId", "imdbId", "tmdbId"), *((film[0], f"{film[3]:07}", "") for film in films)],
        "ratings.csv": [("userId", "movieId", "rating", "timestamp"), *ratings],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


def copy_home(source, target):
    """Copy a home folder. A library's two large files are hard-linked, because Matinee never writes to them again."""

    def copy(file, new_file):
        if Path(new_file).exists() and Path(new_file).samefile(file):
            return
        Path(new_file).unlink(missing_ok=True)
        if Path(file).name in ("catalogue.bin", "community.bin"):
            os.link(file, new_file)
        else:
            shutil.copy2(file, new_file)

    return shutil.copytree(source, target, copy_function=copy, dirs_exist_ok=True)


class Diarist:
    """A profile opened with a library but without a session, for tests of storage and importing."""

    def __init__(self, library, profile, store_links=True):
        self.library, self.profile = library, profile
        self.linked = LinkedProfile(library, profile, store_links=store_links)
        self.edits, self.finder = Edits(self.linked), Finder(self.linked)

    def close(self):
        self.profile.close()


def unsaved(methods):
    return Diarist(methods.library, Profile.unsaved("someone"))


def bring(diarist, path, content=None, **answers):
    """Import `path`, after writing `content` to it."""
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return import_batch(diarist.linked, read_history(path, Answers(**answers)))


def exported(diarist):
    return without_ids(export(diarist.linked, "json")["matinee.json"])


def without_ids(json_export):
    """Parse an export, leaving out stable ids and change times, which differ between two equal diaries."""
    return json.loads(
        json_export,
        object_hook=lambda fields: {name: value for name, value in fields.items() if name not in ("id", "changed")},
    )


def holds(found, expected):
    """Whether `found` contains everything in `expected`. A newer export may have more fields and a higher format."""
    if isinstance(expected, dict):
        return all(holds(found[name], value) for name, value in expected.items() if name != "matinee")
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def films(diarist):
    """The profile's exported films, by title."""
    return {film["title"]: film for film in exported(diarist)["films"]}


def process(*words, **options):
    return subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, text=True, cwd=ROOT, timeout=200, **options
    )


def examples(count):
    """Decorate a property test to try `count` examples, times MATINEE_TEST_EFFORT."""
    return settings(max_examples=count * EFFORT)


def damaged(data):
    """A Hypothesis strategy for `data` with a few short pieces replaced."""
    pieces = st.binary(max_size=4) | st.sampled_from([b",", b'"', b"\n", b";", b"-1", b"9" * 30, b"1e9", b"nan", b"\r"])
    edits = st.lists(st.tuples(st.integers(0, len(data)), st.integers(0, 12), pieces), min_size=1, max_size=4)

    def apply(chosen):
        text = data
        for at, length, piece in chosen:
            text = text[:at] + piece + text[at + length :]
        return text

    return edits.map(apply)


def add_source(folder):
    """Add a folder of films to the test's home, or read it again. The source has the folder's name."""
    home = Home()
    manager = SourceManager(home, ActiveLibrary(home).ready())
    known = [each for each in manager.all() if each.name == folder.name]
    return manager.refresh(known[0] if known else manager.add("folder", Folder(str(folder))))

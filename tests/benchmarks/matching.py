"""How well title and year alone find a film: python -m tests.benchmarks.matching DATA

DATA is the folder of real data sets and exports. Each film is matched without its ids, which then check the match.
The rules were developed on the first half of each kind of history, so the second is reported separately.
"""

import csv
import gzip
import io
import lzma
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.build.datasets.detect import read_dataset
from engine.build.datasets.imdb import read_imdb
from engine.catalogue.catalogue import Catalogue, catalogue_arrays
from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.importing.answers import Answers
from engine.importing.detect.reader import read_history
from engine.progress import silent

# The first gives most foreign films their original titles, which only IMDb's own files have.
DEVELOPED_ON = ("imdb-2018.csv", "imdb-2025.csv", "trakt")
HELD_OUT = ("imdb-2019.csv", "imdb-2026-spreadsheet.csv", "imdb-watchlist.csv")
ENGLISH = DEVELOPED_ON + HELD_OUT


@dataclass(frozen=True)
class Score:
    right: int = 0
    review: int = 0  # the film is among the candidates
    missed: int = 0
    wrong: int = 0
    wrong_unlisted: int = 0  # matched, though the catalogue lacks the film's id
    offerable: int = 0  # the catalogue has the film, and nothing keeps it out of the picks

    @property
    def found(self):
        return self.right / (self.right + self.review + self.missed + self.wrong)

    @property
    def wrong_share(self):
        wrong = self.wrong + self.wrong_unlisted
        return wrong / (wrong + self.right)


def score(catalogue, films):
    counts, canonical = Counter(), catalogue.canonical
    for film in films:
        found = match(catalogue, Film(film.title, film.year, other_titles=film.other_titles))
        truth = catalogue.row_of("imdb", film.imdb)
        if truth is None:
            counts["wrong_unlisted"] += found.row is not None
        elif found.row is not None and canonical[found.row] == canonical[truth]:
            counts["right"] += 1
        else:
            asked = canonical[truth] in canonical[list(found.candidates)]
            if found.row is not None:
                counts["wrong"] += 1
            else:
                counts["review" if asked else "missed"] += 1
            counts["offerable"] += not asked and canonical[truth] not in canonical[list(found.maybe)]
    return Score(**counts)


def exported_films(data, names=ENGLISH):
    """Each distinct film of each export."""
    batches = [read_history(data / "exports" / name, Answers()) for name in names]
    return [film for batch in batches for film in {entry.record.film for entry in batch.entries}]


def diary_films(data, people=range(1, 26)):
    """The films that these people have seen, leaving out those with no id to check a match against."""
    with gzip.open(data / "data/today/diaries.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return [
            Film(row["title"], int(row["year"] or 0) or None, imdb=int(row["imdb"].removeprefix("tt")))
            for row in csv.DictReader(file)
            if row["seen"] == "1" and row["imdb"] and int(row["person"]) in people
        ]


def catalogue_of(films, counts):
    """Build a catalogue from films and their numbers of ratings. Films past the end of `counts` have none."""
    return Catalogue(catalogue_arrays(films, np.pad(counts, (0, len(films) - len(counts)))), "benchmark")


def small_edition(folder):
    dataset = read_dataset(folder, silent)
    return catalogue_of(dataset.films, np.bincount(dataset.ratings.rows, minlength=len(dataset.films)))


def full_edition(data):
    """The 32M edition's films, and how often each was rated in the 22M one."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("movies.csv", "links.csv"):
            shutil.copyfile(data / "data/ml-32m-catalogue" / name, Path(scratch, name))
        Path(scratch, "ratings.csv").write_text("userId,movieId,rating,timestamp\n1,1,4,1\n")
        films = read_dataset(Path(scratch), silent).films
    packed = np.load(io.BytesIO(lzma.decompress((data / "data/ml-22m/ratings.npz.xz").read_bytes())))
    positions = np.ascontiguousarray(packed["film_bytes"].T).view("<u2").ravel()
    count_of = dict(zip(packed["films"].tolist(), np.bincount(positions).tolist(), strict=False))
    return films, np.array([count_of.get(film.movielens, 0) for film in films])


def with_imdb(data, films):
    listed = np.array([film.imdb or 0 for film in films])
    return read_imdb(data / "data/today/imdb", listed, silent).enrich(films)


def main(data):
    films, counts = full_edition(data)
    catalogues = {
        "starter": small_edition(data / "data/starter"),
        "ml-latest-small": small_edition(data / "data/ml-latest-small"),
        "full size": catalogue_of(films, counts),
        "full size with IMDb's files": catalogue_of(with_imdb(data, films), counts),
    }
    histories = {
        "exports": exported_films(data),
        "exports, held out": exported_films(data, HELD_OUT),
        "exports, without imdb-2018": exported_films(data, ENGLISH[1:]),
        "diaries": diary_films(data),
        "diaries, held out": diary_films(data, range(2, 26, 2)),
    }
    for name, catalogue in catalogues.items():
        print(name)
        for label, history in histories.items():
            result = score(catalogue, history)
            print(f"  {label}: found {result.found:.2%}, wrong {result.wrong_share:.2%}, {result}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""How often the film meant comes first: python tests/benchmarks/search_quality.py DATASET [SEED]

"In part" is the first three quarters of the title, at least five characters, with or without its article.
"One typo" drops, adds, changes or swaps one character of the whole title.
Text that an equally well-known film starts with too, such as "star wars: epis", means no one film, and is left out.
"""

import random
import sys
import tempfile
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from engine.build.compiler.compile import compile_library
from engine.catalogue.titles import without_article, words


def in_part(title, rng):
    if title.startswith(("the ", "a ")) and rng.random() < 0.5:
        title = title.partition(" ")[2]
    return title[: max(5, round(len(title) * 0.75))]


def one_typo(title, rng):
    at, letter = rng.randrange(len(title)), rng.choice(ascii_lowercase)
    head, typed, rest = title[:at], title[at], title[at + 1 :]
    return head + rng.choice([rest, letter + typed + rest, letter + rest, rest[:1] + typed + rest[1:]])


def first_place_rate(catalogue, kind, count, rng):
    rows = np.argsort(-catalogue.fame)[:count].tolist()
    titles = [catalogue.film(row).title.lower() for row in rows]
    keys = ["".join(without_article(words(title))) for title in titles]
    firsts = []
    for row, title, key in zip(rows, titles, keys, strict=True):
        typed = (in_part if kind == "in part" else one_typo)(title, rng)
        start = "".join(without_article(words(typed)))
        rivals = keys.count(key) if kind == "one typo" else sum(other.startswith(start) for other in keys)
        if rivals == 1:
            firsts.append([hit.row for hit in catalogue.search.find(typed, 1)] == [row])
    return np.mean(firsts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        films = compile_library(Path(sys.argv[1]), Path(scratch), preview=True).catalogue
        for way in ("in part", "one typo"):
            print(f"{way}: {first_place_rate(films, way, 1000, random.Random(''.join(sys.argv[2:]))):.1%}")

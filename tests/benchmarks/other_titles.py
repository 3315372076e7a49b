"""What titles in other languages cost a search and a match, in CPU time.

Run `python -m tests.benchmarks.other_titles` with MATINEE_HOME set to a home whose facts have `other_titles`.
"""

import time
import timeit

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.home import Home

SEARCHES = ("the godfather part ii", "el caballero oscuro", "de volta para o futuro", "blade runner", "la la land")


def milliseconds_each(work, items):
    rounds = timeit.repeat(lambda: [work(item) for item in items], timer=time.process_time, number=1, repeat=7)
    return 1000 * min(rounds) / len(items)


def report(name, catalogue):
    keys = [text[:end] for text in SEARCHES for end in range(1, len(text) + 1)]
    best_known = map(catalogue.film, (-catalogue.fame).argsort()[:2000].tolist())
    films = [Film(film.title, film.year) for film in best_known]
    key = milliseconds_each(lambda typed: catalogue.search.find(typed, 50), keys)
    matching = milliseconds_each(lambda film: match(catalogue, film), films)
    print(f"{name}: {key:.2f} ms a key, {1000 * matching:.0f} ms to match 1,000 films")


def main():
    library = ActiveLibrary(Home()).open()
    if library.catalogue.translations() is None:
        raise SystemExit("The facts in this home have no other titles.")
    report("without other titles", Catalogue(library.catalogue_arrays, library.catalogue.edition))
    report("with other titles", library.catalogue)


if __name__ == "__main__":
    main()

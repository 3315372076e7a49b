"""How well real folders are matched: python -m tests.benchmarks.folder_matching LISTING.tsv... [--verbose]

It uses the library in MATINEE_HOME. A listing has the columns path, title, year and imdb. Each is made into a folder
of empty files and scanned. A film is "known" if the library has it and one of its titles is spelled out in the path.
"""

import csv
import sys
import tempfile
from collections import Counter
from pathlib import Path

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.titles import bare_words, title_key
from engine.home import Home
from engine.sources.folder.adapter import Folder
from engine.sources.manager import SourceManager


def true_rows(catalogue, line):
    """The owner's answer: by id if there is one, and otherwise by title and year."""
    if line["imdb"]:
        row = catalogue.row_of("imdb", int(line["imdb"][2:]))
        return [] if row is None else [row]
    named = catalogue.index.films_called(line["title"])
    return [row for row in named if line["year"] and catalogue.years_off(row, int(line["year"])) <= 1]


def is_named_in(film, path):
    """Whether a name in the path starts with one of the film's titles, and then ends or goes on with a number."""
    for name in Path(path).with_suffix("").parts:
        typed = "".join(bare_words(name))
        for title in (film.title, *film.other_titles):
            key = "".join(bare_words(title))
            if typed == key or (typed.startswith(key) and typed[len(key) :][:2] in ("18", "19", "20")):
                return True
            if len(key) > 8 and f"{key}{film.year}" in title_key(name):
                return True
    return False


def score(library, listing):
    """Yield the outcome of each line, with its path and what it was matched to."""
    with listing.open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    catalogue = library.catalogue
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "films")
        for line in lines:
            path = line["file"] = root / line["path"].lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        sources = SourceManager(Home(Path(scratch, "home")), library)
        entries = sources.entries(sources.refresh(sources.add("folder", Folder(str(root)))))
    found = {Path(path): entry for entry in entries for path in entry.item.paths}
    for line in lines:
        truth, entry = true_rows(catalogue, line), found.get(line["file"])
        is_known = any(is_named_in(catalogue.film(row), line["path"]) for row in truth)
        group = "known" if is_known else "under another name" if truth else "not in the library"
        if entry is None or entry.row is None:
            yield group, "skipped" if entry is None else "doubtful" if entry.candidates else "no match", line, ""
            continue
        film = catalogue.film(entry.row)
        if catalogue.canonical[entry.row] in catalogue.canonical[truth]:
            outcome = "right"
        else:
            outcome = "wrong" if truth or (line["imdb"] and film.imdb) else "cannot tell"
        yield group, outcome, line, film.label


def main(arguments):
    library, totals = ActiveLibrary(Home()).open(), Counter()
    for listing in (Path(each) for each in arguments if each != "--verbose"):
        counts = Counter()
        for group, outcome, line, matched in score(library, listing):
            counts[group, outcome] += 1
            if "--verbose" in arguments and outcome != "right" and (matched or group == "known"):
                print(f"    {group}, {outcome}: {line['path']} is {line['title']} {line['year']}; got {matched or '-'}")
        report(listing.name, counts)
        totals += counts
    report("All", totals)


def report(name, counts):
    print(name)
    for group in ("known", "under another name", "not in the library"):
        outcomes = {outcome: number for (each, outcome), number in counts.most_common() if each == group}
        total = sum(outcomes.values())
        print(f"  {group}: {total}", *(f"{each} {n} ({n / total:.1%})" for each, n in outcomes.items()), sep=", ")


if __name__ == "__main__":
    main(sys.argv[1:])

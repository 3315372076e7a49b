"""Stars and lists for films that the community never rated, against "IMDb's score plus this person's offset".

    python tests/benchmarks/new_films.py SHARED [--community FOLDER] [--hide-after YEAR] [--seed N] [--folds K]

SHARED holds data/ and exports/. Two experiments:

Hidden years. In each fold a community loses a fifth of its people and every rating of a film newer than
--hide-after. Those people then come with 10 ratings, or with 80% of them, and are scored on their other
ratings of the hidden films that have an IMDb score.

Real exports. Each IMDb ratings export is tested on the starter data, with and without IMDb's files, five times,
each time without a different fifth of its ratings. It is scored on the films that the community never rated.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.build.compiler.compile import compile_library, recompile_catalogue
from engine.build.datasets.imdb import read_imdb
from engine.catalogue.matching import match
from engine.catalogue.traits import Traits
from engine.importing.answers import Answers
from engine.importing.detect.reader import read_history
from engine.progress import silent
from engine.query.parsing import shorthand
from engine.recommend.filters import Filters
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender

FOLDS, MOST_NEWCOMERS, FEWEST_SCORED = 5, 1000, 20
DISCOUNT = 1 / np.log2(np.arange(2, 12))


def adviser_for(methods, films, stars):
    return PersonalRecommender(methods, History.of_ratings(films, stars))


def errors(recommender, films, stars):
    """For each film: Matinee's squared error, the simple rule's, and whether the range held."""
    given = recommender.history
    offsets = (given.stars - given.films.imdb_score / 2)[given.films.imdb_score > 0]
    simple = np.clip(films.imdb_score / 2 + offsets.sum() / max(1, len(offsets)), 0.5, 5)
    found = recommender.scorer.estimate(films)
    held = (found.low <= stars) & (stars <= found.high)
    return np.column_stack([(found.stars - stars) ** 2, (simple - stars) ** 2, held])


def summary(parts):
    table = np.concatenate(parts)
    ours, simple, held = table.mean(0)
    return {"ratings": len(table), "rmse": ours**0.5, "IMDb + offset": simple**0.5, "range held": held}


def ndcg(rows, liked):
    return DISCOUNT[: len(rows)] @ np.isin(rows, liked) / DISCOUNT[: len(liked)].sum()


def list_scores(recommender, years, liked):
    """NDCG@10 among the hidden films, beside two lists that are not personal."""
    films, only_new = recommender.library.traits, Filters(shorthand(years=years))
    rows = np.flatnonzero(recommender.allowed(only_new))
    return {
        "ndcg@10": ndcg(recommender.rows(10, only_new), liked),
        "by IMDb score": ndcg(rows[np.argsort(-films.imdb_score[rows])[:10]], liked),
        "by IMDb votes": ndcg(rows[np.argsort(-films.imdb_votes[rows])[:10]], liked),
    }


def hidden_years(community, enrich, hide_after, folds, rng, scratch):
    ratings, movies = pd.read_csv(community / "ratings.csv"), pd.read_csv(community / "movies.csv")
    years = movies.title.str.extract(r"\((\d{4})\)\s*$")[0].astype(float)
    people, early = rng.permutation(ratings.userId.unique()), ratings.movieId.isin(movies.movieId[years <= hide_after])
    for name in ("movies.csv", "links.csv"):
        shutil.copyfile(community / name, scratch / name)
    parts, lists = defaultdict(list), defaultdict(list)
    for fold in range(folds):
        newcomers = ratings.userId.isin(people[fold::FOLDS][:MOST_NEWCOMERS])
        ratings[early & ~newcomers].to_csv(scratch / "ratings.csv", index=False)
        library = compile_library(scratch, scratch / f"hidden{fold}", enrich=enrich)
        methods, films = Methods(library), library.traits
        for _, person in ratings[newcomers].groupby("userId"):
            person = person.iloc[rng.permutation(len(person))]
            rows = np.array([library.catalogue.row_of("movielens", number) for number in person.movieId])
            stars = person.rating.to_numpy(np.float32)
            for task, size in (("10 ratings", 10), ("80%", int(0.8 * len(rows)))):
                given = np.arange(len(rows)) < size
                scored = ~given & (films.year[rows] > hide_after) & (films.imdb_score[rows] > 0)
                recommender = adviser_for(methods, films.take(rows[given]), stars[given])
                parts[task].append(errors(recommender, films.take(rows[scored]), stars[scored]))
                if len(liked := rows[scored & (stars >= 4)]):
                    lists[task].append(list_scores(recommender, (hide_after + 1, int(years.max())), liked))
    return pd.DataFrame({task: summary(parts[task]) | pd.DataFrame(lists[task]).mean().to_dict() for task in parts}).T


def real_export(path, methods, rng):
    library = methods.library
    records = [entry.record for entry in read_history(path, Answers()).entries if entry.record.stars]
    films = Traits.of([replace(record.film, row=match(library.catalogue, record.film).row) for record in records])
    stars = np.array([record.stars for record in records], np.float32)
    unrated = ((films.row < 0) | (library.counts[films.row] == 0)) & (films.imdb_score > 0)
    if unrated.sum() < FEWEST_SCORED:
        return None
    fold, parts = rng.permutation(len(stars)) % FOLDS, []
    for number in range(FOLDS):
        given, scored = np.flatnonzero(fold != number), np.flatnonzero((fold == number) & unrated)
        parts.append(errors(adviser_for(methods, films.take(given), stars[given]), films.take(scored), stars[scored]))
    years = library.traits.year[adviser_for(methods, films, stars).rows(20)]
    return summary(parts) | {
        "new: watched": np.mean(films.year >= library.last_year),
        "new: top 20": np.mean(years >= library.last_year),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--community", type=Path, help="default: data/ml-latest-small")
    parser.add_argument("--hide-after", type=int, default=2011)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1))
    arguments = parser.parse_args()
    data, rng = arguments.shared / "data", np.random.default_rng(arguments.seed)
    enrich = read_imdb(data / "imdb" / "top-films-2025", np.zeros(0, int), silent).enrich
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, community = Path(folder), arguments.community or data / "ml-latest-small"
        print(f"{community.name}, without films after {arguments.hide_after}")
        print(hidden_years(community, enrich, arguments.hide_after, arguments.folds, rng, scratch).round(3).to_string())
        starter = compile_library(data / "starter", scratch / "starter")
        for name, library in (("without", starter), ("with", recompile_catalogue(starter, scratch / "imdb", enrich))):
            paths, methods = sorted((arguments.shared / "exports").glob("imdb-*.csv")), Methods(library)
            table = {path.name: row for path in paths if (row := real_export(path, methods, rng))}
            print(f"\nReal exports on the starter data, {name} IMDb's files")
            table = pd.DataFrame(table).T
            print(table.round(3).to_string())
            ours, simple = np.average(table[["rmse", "IMDb + offset"]] ** 2, 0, table.ratings) ** 0.5
            print(f"All ratings together: {ours:.3f} against {simple:.3f}")


if __name__ == "__main__":
    main()

"""Compiles a data set into a library. This is the only step that loads pandas and scikit-learn."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from engine.build.compiler.fact_index_arrays import fact_index_arrays
from engine.build.datasets.dataset import Dataset, Themes
from engine.build.datasets.detect import read_dataset
from engine.catalogue.catalogue import Catalogue, catalogue_arrays
from engine.catalogue.columns import FilmColumns, film_arrays
from engine.catalogue.film import Film
from engine.catalogue.traits import Array, Traits
from engine.library.contents import Contents, Manifest, save_contents
from engine.library.fact_index import FactIndex
from engine.library.library import Library
from engine.library.ratings import Ratings
from engine.progress import Progress, between, silent
from engine.recommend.asking.moods import mood_arrays
from engine.recommend.clusters_training import train_clusters
from engine.recommend.fine.audiences import audience_arrays
from engine.recommend.fine.training import fine_arrays
from engine.recommend.taste.columns import signature
lazy from engine.recommend.taste.training.affinities import train_affinities
lazy from engine.recommend.taste.training.content import train_content_model
lazy from engine.recommend.taste.training.lists import train_lists
lazy from engine.recommend.taste.training.stars import train_stars

# Adds details to the data set's films, keeping their order, and appends further films.
type Enrich = Callable[[Sequence[Film]], Sequence[Film]]
_BLOCK = 1 << 21


class _CatalogueArrays(NamedTuple):
    clusters: dict[str, Array]  # stored with the community's arrays
    catalogue: dict[str, Array]


def compile_library(
    source: Path,
    folder: Path,
    progress: Progress = silent,
    *,
    enrich: Enrich = list,
    preview: bool = False,
    encoding: str | None = None,
) -> Library:
    """Compile a MovieLens folder or zip, or a survey sheet, into `folder`."""
    contents = compile_contents(source, between(progress, 0, 0.95), enrich=enrich, preview=preview, encoding=encoding)
    return _saved(contents, folder, between(progress, 0.95, 1))


def compile_contents(
    source: Path, progress: Progress, *, enrich: Enrich = list, preview: bool = False, encoding: str | None = None
) -> Contents:
    dataset = read_dataset(source, between(progress, 0, 0.25), encoding)
    community = film_arrays(dataset.films) | _rating_arrays(dataset) | dataset.themes.arrays()
    traits, edition = FilmColumns(community, "").traits, _fingerprint(community)

    def describe() -> _CatalogueArrays:
        clusters = train_clusters(traits.genres) | audience_arrays(dataset.ratings)
        catalogue = _catalogue(enrich(dataset.films), community | clusters, edition, preview=preview)
        return _CatalogueArrays(clusters=clusters, catalogue=catalogue)

    progress("Clustering genres", 0.25)
    # The list model, the stars model and the catalogue are independent until the content model combines them.
    with threadpool_limits(1):
        taste, described = ({}, describe()) if preview else _train(dataset.ratings, traits, describe, progress)
    community |= described.clusters | taste | _member_arrays(dataset.ratings)
    totals = community["spreads"].sum(0)
    manifest = Manifest(
        name=dataset.name,
        edition=edition,
        catalogue_id="",  # known once there is a catalogue
        taste_columns=signature(),
        preview=preview,
        people=dataset.ratings.people,
        ratings=int(totals.sum()),
        overall_mean=float(totals @ np.arange(1, 11) / 2 / totals.sum()),
        lowest_stars=0.5 if totals[::2].any() else 1.0,
    )
    return _with_content_model(manifest, community, described.catalogue)


def recompile_catalogue(library: Library, folder: Path, enrich: Enrich, progress: Progress = silent) -> Library:
    """Copy `library` with its films enriched afresh. The ratings are not trained on again."""
    progress("Indexing titles", 0)
    films = enrich(list(FilmColumns(library.community, library.catalogue.edition)))
    catalogue = _catalogue(films, library.community, library.manifest.edition, preview=library.preview)
    return _saved(
        _with_content_model(library.manifest, library.community, catalogue), folder, between(progress, 0.8, 1)
    )


def _train(
    ratings: Ratings, films: Traits, describe: Callable[[], _CatalogueArrays], progress: Progress
) -> tuple[dict[str, Array], _CatalogueArrays]:
    """Train side by side. The list model takes about as long as the stars model and the catalogue together."""
    # The catalogue is mostly plain Python, which would hold up the stars model's many small steps, so it goes after.
    in_turn, beside = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
    try:
        stars, described = in_turn.submit(train_stars, ratings, films, silent), in_turn.submit(describe)
        affinities = beside.submit(train_affinities, ratings)
        lists = train_lists(ratings, films, between(progress, 0.25, 0.9))
        progress("Indexing titles", 0.9)
        return lists | affinities.result() | stars.result(), described.result()
    finally:
        in_turn.shutdown(cancel_futures=True)
        beside.shutdown()


def _saved(contents: Contents, folder: Path, progress: Progress) -> Library:
    progress("Saving", 0)
    save_contents(contents, folder)
    progress("Ready", 1)
    return Library(folder)


def _catalogue(
    films: Sequence[Film], community: Mapping[str, Array], edition: str, *, preview: bool
) -> dict[str, Array]:
    spreads = np.pad(community["spreads"], ((0, len(films) - len(community["spreads"])), (0, 0)))
    counts = spreads.sum(1, dtype=np.int32)
    means = spreads @ np.arange(1, 11) / 2 / np.maximum(counts, 1)
    arrays = catalogue_arrays(films, counts) | {"counts": counts, "means": means}
    # Reading a film back drops the genres that are not shown, and clustering still needs them.
    known = community["film_genres"]
    arrays["film_genres"][: len(known)] |= known
    arrays["genre_mixes"], mix_of = np.unique(arrays["film_genres"], return_inverse=True)
    arrays["genre_mix_of"] = mix_of.astype(np.int32)
    themes = Themes.stored_in(community)
    arrays |= fact_index_arrays(films, arrays["fame"], themes, facts={}, with_embeddings=not preview)
    arrays |= mood_arrays(FactIndex(arrays), arrays["film_genres"])
    return arrays | fine_arrays(films, Catalogue(arrays, edition), community, FactIndex(arrays))


def _with_content_model(manifest: Manifest, community: Mapping[str, Array], arrays: dict[str, Array]) -> Contents:
    if not manifest.preview:
        arrays |= train_content_model(
            community, Catalogue(arrays, manifest.edition), arrays["counts"], FactIndex(arrays)
        )
    return Contents(manifest._replace(catalogue_id=_fingerprint(arrays)), community, catalogue=arrays)


def _rating_arrays(dataset: Dataset) -> dict[str, Array]:
    ratings = dataset.ratings
    spreads = np.zeros(ratings.film_count * 10, np.int32)
    for start in range(0, len(ratings.rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        spreads += np.bincount(ratings.rows[block] * 10 + ratings.half_stars[block] - 1, minlength=len(spreads))
    return {"spreads": spreads.reshape(-1, 10), "members": np.array(dataset.members, str)}


def _member_arrays(ratings: Ratings) -> dict[str, Array]:
    return {"member_starts": ratings.starts, "member_ratings": ratings.packed(), "member_times": ratings.times}


def _fingerprint(arrays: Mapping[str, Array]) -> str:
    """A hash of the list of films."""
    digest = hashlib.sha256()
    for name in ("film_text", "film_year", "film_movielens", "film_imdb", "film_tmdb"):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()[:16]

"""Finds the fine clusters by k-means on the well-known films. Each film joins the nearest whose name is true of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array, hstack
lazy from sklearn.cluster import KMeans
lazy from sklearn.utils.extmath import randomized_svd
lazy from threadpoolctl import threadpool_limits

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.library.fact_index import FINE, FactIndex
from engine.recommend.fine.audiences import AUDIENCES
from engine.recommend.fine.clusters import NO_CLUSTER, TYPICAL
from engine.recommend.fine.naming import ClusterName, names_of
from engine.recommend.fine.vocabulary import NameVocabulary, vocabulary_of
from engine.recommend.fine.wording import WordRole
from engine.recommend.ranking import best_of

# The well-known films are this share of those that have been rated, within these limits.
_KNOWN_SHARE, _FEWEST_KNOWN, _MOST_KNOWN = 0.4, 200, 12_000
# Each round of k-means makes this many clusters for the square root of its number of films.
_CLUSTERS_PER_ROOT = (0.9, 0.4, 0.4)
_THEME_AXES = 64
_HIDDEN_TAG_WEIGHT = 0.5  # the weight of a tag that cannot appear in a name
_DECADES, _YEARS_ALIKE = np.arange(1920, 2040, 10), 18
# The length of each aspect of a film's vector, which sets its importance.
_AUDIENCE, _GENRES, _THEMES, _ERA, _ORIGIN = 0.9, 0.7, 1.0, 0.5, 1.1
_FEWEST_FILMS = 3 * TYPICAL
_FAME = 6  # its weight against squared distance when choosing typical films
_VARIETY = 0.6


class _Aspect(NamedTuple):
    """One aspect of every film, such as its genres. A film is compared only on the aspects that are known for it."""

    vectors: Array
    is_known: Array


class _NamedCentre(NamedTuple):
    name: ClusterName
    centre: Array


class _Clustering(NamedTuple):
    names: list[str]
    labels: Array
    typical: Array  # a row of TYPICAL films for each cluster


def fine_arrays(
    films: Sequence[Film], catalogue: Catalogue, community: Mapping[str, Array], fact_index: FactIndex
) -> dict[str, Array]:
    """Cluster the catalogue's `films`. A survey sheet, or any data set as small, has no fine clusters."""
    names, labels, typical = _find(films, catalogue, community, fact_index) or _Clustering(
        [], np.full(len(films), NO_CLUSTER), np.zeros((0, TYPICAL))
    )
    return {
        FINE + "names": np.array(names, str),
        FINE + "labels": labels.astype(np.uint8),
        FINE + "sizes": np.bincount(labels)[: len(names)],
        FINE + "typical": typical.astype(np.int32),
    }


def _find(
    films: Sequence[Film], catalogue: Catalogue, community: Mapping[str, Array], fact_index: FactIndex
) -> _Clustering | None:
    spreads = _padded(community["spreads"], len(films))
    counts = spreads.sum(1)
    eligible = np.flatnonzero((catalogue.canonical == catalogue.traits.row) & (catalogue.traits.genres > 0))
    known = best_of(catalogue.fame, eligible, min(int(_KNOWN_SHARE * np.count_nonzero(counts)), _MOST_KNOWN))
    if np.count_nonzero(counts[known]) < _FEWEST_KNOWN:
        return None
    means = spreads @ np.arange(1, 11) / 2 / np.maximum(counts, 1)
    vocabulary = vocabulary_of(films, catalogue.traits, fact_index, means, known)
    audiences = _padded(community[AUDIENCES], len(films)).astype(np.float32)
    # The best-known film counts four times as much as the last.
    weights = (np.arange(len(known), dtype=np.float32) / len(known) + 1 / 15) ** -0.5
    # One thread, so that sums are always added in the same order.
    with threadpool_limits(1):
        aspects = _aspects(audiences, catalogue.traits.year, vocabulary, known)
        points = np.hstack([aspect.vectors[known] for aspect in aspects])
        found = _named_centres(points, weights, vocabulary._replace(applies=vocabulary.applies.take(known, 1)))
        if not found:
            return None
        names, centres = [each.name for each in found], np.array([each.centre for each in found])
        distances, likeness = _distances(aspects, centres), np.corrcoef(centres - points.mean(0))
    distances[~np.array([vocabulary.true_of(name.words) for name in names])] = np.inf
    typical = _typical(distances, catalogue)
    if len(typical) < 2:
        return None
    kept = _in_varied_order({number: catalogue.fame[rows].mean() for number, rows in typical.items()}, likeness)
    return _Clustering(
        names=[names[number].text for number in kept],
        labels=_nearest(distances[kept])[catalogue.canonical],
        typical=np.array([typical[number] for number in kept]),
    )


def _named_centres(points: Array, weights: Array, vocabulary: NameVocabulary) -> list[_NamedCentre]:
    """Cluster the points and name the clusters. Each further round takes the points that no name is true of."""
    found: list[_NamedCentre] = []
    left = np.ones(len(points), bool)
    for clusters_per_root in _CLUSTERS_PER_ROOT:
        count = min(round(clusters_per_root * left.sum() ** 0.5), len(np.unique(points[left], axis=0)))
        if not count:
            break
        fit = KMeans(count, n_init=1, random_state=0).fit(points[left], sample_weight=weights[left])
        clusters = np.full(len(points), -1)
        clusters[left] = fit.labels_
        for number, name in names_of(clusters, weights * left, vocabulary, [each.name for each in found]).items():
            found.append(_NamedCentre(name, fit.cluster_centers_[number]))
            left &= ~name.fits
    return found


def _typical(distances: Array, catalogue: Catalogue) -> dict[int, Array]:
    """The typical films of each cluster that is large enough to keep, one of each series."""
    rows = np.flatnonzero(catalogue.canonical == catalogue.traits.row)
    nearest = _nearest(distances)[rows]
    typical = {}
    for number in range(len(distances)):
        own = rows[nearest == number]
        merit = _FAME * catalogue.fame - distances[number]
        varied = _one_of_each_series(best_of(merit, own, len(own)), catalogue.series)
        if len(varied) >= _FEWEST_FILMS:
            typical[number] = varied[:TYPICAL]
    return typical


def _in_varied_order(fame: Mapping[int, float], likeness: Array) -> list[int]:
    """Order clusters by fame, penalising similarity to earlier ones, so that the first screen is varied."""
    order: list[int] = []
    repeated = np.zeros(len(likeness))
    while left := [number for number in fame if number not in order]:
        order.append(max(left, key=lambda number: fame[number] - _VARIETY * repeated[number]))
        repeated += likeness[order[-1]].clip(0) ** 2
    return order


def _nearest(distances: Array) -> Array:
    return np.where(np.isfinite(distances.min(0)), distances.argmin(0), NO_CLUSTER)


def _padded(table: Array, length: int) -> Array:
    return np.pad(table, ((0, length - len(table)), (0, 0)))


def _aspects(audiences: Array, years: Array, vocabulary: NameVocabulary, known: Array) -> list[_Aspect]:
    def by_rarity(*roles: WordRole) -> csr_array:
        applies = vocabulary.applies[vocabulary.of(*roles)]
        rarity = np.log(1 + len(known) / applies[:, known].sum(1), dtype=np.float32)
        return csr_array(csr_array(applies).T.multiply(rarity))

    themes = hstack(
        [by_rarity(WordRole.THEME), by_rarity(WordRole.MOOD), _HIDDEN_TAG_WEIGHT * by_rarity(WordRole.HIDDEN)], "csr"
    )
    if themes.shape[1] > _THEME_AXES:
        # Themes that go together become one direction, so that "zombies" is near "gore".
        lengths = np.sqrt((themes[known] ** 2).sum(1))[:, None] + 1
        theme_vectors = themes @ randomized_svd(csr_array(themes[known] / lengths), _THEME_AXES, random_state=0)[2].T
    else:
        theme_vectors = np.zeros((len(years), 0), np.float32)
    eras = np.maximum(0, 1 - abs(years[:, None] - _DECADES) / _YEARS_ALIKE)
    origins = _aspect(by_rarity(WordRole.ORIGIN).toarray(), _ORIGIN)
    return [
        _Aspect(_AUDIENCE * audiences, np.any(audiences, axis=1)),
        _aspect(by_rarity(WordRole.GENRE).toarray(), _GENRES),
        _aspect(theme_vectors, _THEMES),
        _aspect(eras, _ERA),
        # A film with no known origin is assumed to have the usual one.
        origins._replace(is_known=np.ones(len(years), bool)),
    ]


def _aspect(vectors: Array, length: float) -> _Aspect:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return _Aspect((vectors * (length / (lengths + 1e-9))).astype(np.float32), lengths[:, 0] > 0)


def _distances(aspects: Sequence[_Aspect], centres: Array) -> Array:
    """Squared distances, clusters by films, without each film's own squared length."""
    edges = np.cumsum([aspect.vectors.shape[1] for aspect in aspects])[:-1]
    lengths = np.column_stack([(centre**2).sum(1) for centre in np.hsplit(centres, edges)])
    films = np.column_stack([*(aspect.is_known for aspect in aspects), *(aspect.vectors for aspect in aspects)])
    return np.asarray(np.hstack([lengths, -2 * centres]) @ films.T, np.float32)


def _one_of_each_series(rows: Array, series: Array) -> Array:
    return np.asarray(rows[np.sort(np.unique(series[rows], return_index=True)[1])])

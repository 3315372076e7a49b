"""Trains the collaborative filtering tables on a sample of the community."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.columns import COMMUNITY_NORMS, FILM_STATS, LINKS, PANEL_MARKS
from engine.recommend.taste.settings import WEIGHTING
from engine.recommend.taste.tables import PREFIX, genre_era_features, link_strength, unit
from engine.recommend.taste.training.diaries import Diaries
from engine.recommend.taste.training.ease import as_bytes, ease, gram_of
from engine.recommend.taste.training.settings import TABLES
from engine.recommend.taste.training.svd import leading_axes


def train_tables(diaries: Diaries, films: Traits, core: Array) -> dict[str, Array]:
    places = np.full(len(films) + 1, -1, np.int32)
    places[core] = np.arange(len(core))
    sequence = places[diaries.rows]
    in_core = sequence >= 0
    values = np.where(diaries.stars[in_core] >= WEIGHTING.liked_from, np.float32(1), np.float32(TABLES.unliked))
    starts = np.append(np.int32(0), in_core.cumsum(dtype=np.int32))[diaries.starts]
    watched = sparse.csr_array((values, sequence[in_core], starts), (len(diaries.sizes), len(core)))
    counts = np.bincount(watched.indices, minlength=len(core)).astype(np.float32)

    gram = gram_of(watched)
    audiences = _audiences(gram, diaries, sequence=sequence, films=films, core=core)
    penalty = 600 * (len(diaries.sizes) / 500) ** 0.15
    together = ease(gram, TABLES.together_penalty * (penalty + gram.diagonal()))
    after = _followers(watched)
    nearby = ease(after + after.T + np.diag(counts), TABLES.nearby_penalty * (penalty / 3 + counts))
    damping = (counts + 3) ** -0.5
    after *= damping[:, None] * damping
    links = [as_bytes(table) for table in LINKS.ordered(together=together, nearby=nearby, after=after, before=after.T)]
    strengths = as_bytes(link_strength(together, nearby))
    norms = COMMUNITY_NORMS.ordered(mean_stars=diaries.stars.mean(dtype=float), last_year=films.year[core].max())
    panel = watched[: TABLES.panel_members].toarray().T
    tables = {
        "core": core,
        "places": places,
        "links": np.stack([table.values for table in links], -1),
        "link_scales": np.stack([table.scales for table in links], -1),
        "link_strengths": strengths.values,
        "link_strength_scales": strengths.scales,
        "panel": np.ascontiguousarray(PANEL_MARKS.ordered(saw=panel > 0, liked=panel == 1)),
        "panel_weights": (np.count_nonzero(panel, 0).astype(np.float32) + 10) ** -0.5,
        "facts": _film_stats(diaries, len(films) + 1),
        "norms": np.array(norms),
    }
    tables |= audiences | _trends(diaries.times[in_core], watched.indices, counts)
    return {PREFIX + name: table for name, table in tables.items()}


def _followers(watched: sparse.csr_array) -> Array:
    """How often each film was rated soon after each other film, with more weight the sooner it was."""
    people, size = watched.shape
    window = TABLES.window
    # Padding after each person keeps their last films from being linked to the next person's first.
    at = np.arange(watched.nnz) + np.repeat(np.arange(people) * window, np.diff(watched.indptr))
    sequence = np.full(watched.nnz + people * window + 1, size, np.int16)
    sequence[at] = watched.indices
    following = sliding_window_view(sequence[1:], window)
    counts = np.bincount(watched.indices, minlength=size)
    by_film = np.split(at[np.argsort(sequence[at], kind="stable")], counts.cumsum()[:-1])
    # A convex fade keeps the symmetric sum of these counts positive definite, as `ease` needs.
    fade = np.tile((1 - np.arange(1, window + 1) / (window + 1)) ** 2, counts.max())
    after = np.empty((size, size), np.float32)
    for film, spots in enumerate(by_film):
        after[film] = np.bincount(following[spots].ravel(), fade[: len(spots) * window], size + 1)[:size]
    return after


def _audiences(gram: Array, diaries: Diaries, *, sequence: Array, films: Traits, core: Array) -> dict[str, Array]:
    """Embed core films by an SVD of who liked them, and other films by the core films rated next to them."""
    damping = (gram.diagonal()[:, None] + 3) ** -0.5
    damped = gram * damping
    damped *= damping.T
    axes = leading_axes(damped, TABLES.audience_axes + 1)
    # Drop the first axis, which only measures popularity.
    vectors = unit((axes.directions * np.sqrt(axes.strengths))[:, 1:])

    known = genre_era_features(films.take(core))
    by_genre_era = np.linalg.solve(known.T @ known + 5 * np.eye(known.shape[1], dtype=np.float32), known.T @ vectors)
    audiences = TABLES.genre_era_weight * genre_era_features(films) @ by_genre_era
    # Everybody rates the famous films, so being next to one says little.
    informative = vectors * damping / np.median(damping)
    informative -= np.average(informative, 0, gram.diagonal() + 1)
    outside, person = np.flatnonzero(sequence < 0), diaries.each(np.arange(len(diaries.sizes), dtype=np.int32))
    for step in (-2, -1, 1, 2):
        beside = (outside + step).clip(0, len(sequence) - 1)
        usable = (sequence[beside] >= 0) & (person[beside] == person[outside])
        pairs = (diaries.rows[outside[usable]], sequence[beside[usable]])
        audiences += sparse.coo_array((np.ones(usable.sum(), np.float32), pairs), (len(films), len(core))) @ informative
    audiences[core] = vectors
    return {"audiences": unit(audiences), "audience_by_look": by_genre_era}


def _film_stats(diaries: Diaries, size: int) -> Array:
    """A row per film, with the columns FILM_STATS."""
    rows, stars, starts = diaries.rows, diaries.stars, diaries.starts.astype(np.int32)
    everybody = np.ones(len(diaries.sizes), np.float32)

    def totals(values: Array) -> Array:
        # Unlike bincount, this makes no 64-bit copies of the rows and the values.
        return np.asarray(everybody @ sparse.csr_array((values, rows, starts), (len(everybody), size)))

    counts = totals(np.ones_like(stars))

    def by_film(values: Array) -> Array:
        sums = totals(values)
        return np.asarray((sums - counts * (sums.sum() / counts.sum())) / (counts + 5))

    offsets = stars - stars.mean(dtype=float).astype(np.float32)
    generosity = np.add.reduceat(offsets - by_film(stars)[rows], starts[:-1]) / (diaries.sizes + 5)
    offsets -= diaries.each(generosity.astype(np.float32))
    quality = by_film(offsets)
    earlier = (np.arange(len(rows), dtype=np.int32) - diaries.each(starts[:-1])).astype(np.float32)
    sizes = diaries.each(diaries.sizes.astype(np.float32))
    columns = FILM_STATS.ordered(
        fame=np.log((counts + 1) / (len(diaries.sizes) + 2)),
        quality=quality,
        spread=by_film(np.square(offsets - quality[rows])),
        liked_share=by_film(stars >= WEIGHTING.liked_from),
        disliked_share=by_film(stars < WEIGHTING.disliked_below),
        films_before=by_film(np.log1p(earlier)),
        diary_stage=by_film(earlier / sizes),
        diary_size=by_film(np.log(sizes)),
    )
    return np.stack(columns, 1, dtype=np.float32)


def _trends(times: Array, places: Array, counts: Array) -> dict[str, Array]:
    """Periods by core films: the log of how much more each film was rated then than usual."""
    sample = times[:: len(times) // 100_000 + 1]
    starts = np.unique(np.quantile(sample, np.arange(1, TABLES.trend_periods) / TABLES.trend_periods))
    periods = np.arange(len(starts) + 1)
    rated = np.bincount(np.searchsorted(starts, times) * len(counts) + places, minlength=len(periods) * len(counts))
    smooth = np.exp(-abs(periods[:, None] - periods)) @ rated.reshape(len(periods), -1)
    usual = smooth.sum(1, keepdims=True) * counts / counts.sum()
    return {"trends": np.log((smooth + 1) / (usual + 1)).astype(np.float32), "period_starts": starts}

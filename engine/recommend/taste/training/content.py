"""Trains the content model. This runs whenever the catalogue or the facts change, without retraining on ratings."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.special import softmax

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.traits import Array, Traits
from engine.library.fact_index import CONTENT_PREFIX, FactIndex, unpacked
from engine.library.labels import Labels
from engine.library.ratings import unpack
from engine.recommend.ranking import best
from engine.recommend.taste.affinities import AffinityTable
from engine.recommend.taste.columns import ATTRIBUTE_TYPES, EMBEDDING, FIRST_YEAR, STYLE_AXES
from engine.recommend.taste.settings import IMDB
from engine.recommend.taste.stars_features import FeatureBuilder, basic_features, imdb_points
from engine.recommend.taste.tables import Tables, unit
from engine.recommend.taste.training.factorisation import ridge
from engine.recommend.taste.training.facts_regression import Regression
from engine.recommend.taste.training.settings import CONTENT

_OFFSET, _LOG_RATINGS = EMBEDDING.at("offset"), EMBEDDING.at("log_ratings")
_YEAR = 31_557_600
# Tags that mark television, for films without facts. "TV show" is left out, since it is often a film's subject.
_TELEVISION_THEMES = ("miniseries", "tv miniseries")


def train_content_model(
    community: Mapping[str, Array], catalogue: Catalogue, counts: Array, fact_index: FactIndex
) -> dict[str, Array]:
    films, tables = catalogue.traits, Tables(community)
    confidence = (counts / (counts + CONTENT.half_confidence_ratings)).astype(np.float32)
    embeddings = community["stars_portraits"].take(films.row, 0, mode="clip")
    learned = {"score_correction": _score_correction(FeatureBuilder(community), films, embeddings, confidence)}
    builder = FeatureBuilder(community, learned)
    basic = basic_features(films, builder.last_year)
    lately, out_for = _lately_rated(community, films)
    guessed, votes = (
        builder.guess(films, basic),
        _votes(films, counts, lately / np.maximum(out_for, CONTENT.least_time_out)),
    )
    is_new = films.year >= builder.last_year

    series = _series(catalogue.series, fact_index.series)
    attributes = _attributes(fact_index, series)
    has_plot = np.bincount(fact_index.postings["plot"].ids, minlength=len(films)) > 0
    regression = Regression(attributes, _plots(fact_index, has_plot), known=_known(films, basic, votes, fact_index))
    corrections = regression.explained(
        embeddings - guessed, confidence * (counts >= CONTENT.fewest_ratings), CONTENT.ridge
    )
    corrections[:, _LOG_RATINGS] = 0
    informative = np.minimum(votes / CONTENT.informative_votes, 1) ** 0.5 * ~is_new * (votes >= CONTENT.fewest_votes)
    pace = np.log((lately + 1) / np.maximum(out_for, CONTENT.least_time_out))
    extra_interest = regression.explained(pace[:, None], informative, CONTENT.extra_interest_ridge)[:, 0]

    log_votes = np.log(votes + IMDB.prior_votes) + CONTENT.per_extra_interest * extra_interest * is_new
    years_on = np.where(films.year > 0, films.year - builder.last_year, -CONTENT.oldest).clip(-CONTENT.oldest)
    inflated = _inflated(films, counts, attributes)
    prior_score = log_votes + CONTENT.per_predicted_quality * corrections[:, _OFFSET] + CONTENT.per_year * years_on
    prior_score -= CONTENT.per_inflated_point * inflated
    # For predicting stars, an IMDb score already covers what the facts would add, unless the score is inflated.
    corrections[:, _OFFSET] = np.where(films.imdb_score > 0, -IMDB.stars_per_point * inflated, corrections[:, _OFFSET])
    usual = softmax(prior_score)
    # Ratings override the estimate, but less so if it used facts, which are steadier and describe the film itself.
    guessed += corrections
    ratings_share = confidence * np.where(fact_index.has_facts, CONTENT.ratings_beside_facts, 1).astype(np.float32)
    styles = _styles(guessed + ratings_share[:, None] * (embeddings - guessed), usual)
    popularity = counts.max() * np.exp(log_votes - log_votes.max())
    learned |= {
        "departures": corrections.astype(np.float16),
        "standing": (prior_score - prior_score.max()).astype(np.float32),
        "reach": np.where(is_new & (films.imdb_votes > 0), np.maximum(popularity, counts), counts).astype(np.float32),
        "quality": guessed[:, _OFFSET] + confidence * (embeddings - guessed)[:, _OFFSET],
        "kinds": styles,
        "audiences": _audiences(
            tables, films, styles, counts, is_guessed=fact_index.has_facts | (films.imdb_votes > 0)
        ),
        "series": series,
        "has_plot": has_plot,
        "television": _television(fact_index, films),
        "has_votes": np.array([films.imdb_votes.any()]),
        "pool": _pool(community, prior_score) if films.imdb_votes.any() else np.sort(tables.core),
    }
    learned |= _attribute_arrays(attributes, usual) | _year_arrays(films.year, usual)
    return {CONTENT_PREFIX + name: array for name, array in learned.items()}


def _pool(community: Mapping[str, Array], prior_score: Array) -> Array:
    return np.union1d(AffinityTable(community).rows, best(prior_score, CONTENT.pool))


def _score_correction(builder: FeatureBuilder, films: Traits, embeddings: Array, confidence: Array) -> Array:
    """Fit this community's correction to the usual line from IMDb's score to a film's offset."""
    films = films.take(np.flatnonzero((confidence > 0) & (films.imdb_score > 0)))
    inputs, weights = builder.score_inputs(films, basic_features(films, builder.last_year)), confidence[films.row]
    corrections = embeddings[films.row, _OFFSET] - IMDB.stars_per_point * imdb_points(films)
    return ridge(inputs, weights, weights * corrections, CONTENT.score_ridge)


def _votes(films: Traits, counts: Array, lately: Array) -> Array:
    """IMDb's votes, or else an estimate from mostly recent ratings, which is scaled down if other films have votes."""
    share = CONTENT.unvoted_share if films.imdb_votes.any() else 1
    fame = (counts / counts.max() + CONTENT.lately_in_votes * lately / lately.max()) / (1 + CONTENT.lately_in_votes)
    return np.where(films.imdb_votes > 0, films.imdb_votes, share * CONTENT.most_votes * fame)


def _lately_rated(community: Mapping[str, Array], films: Traits) -> tuple[Array, Array]:
    """How often each film was rated in the community's last years, and for what share of them it was out."""
    times = community["member_times"]
    lately = times >= np.quantile(times[:: len(times) // 100_000 + 1], 1 - CONTENT.lately)
    rows, _ = unpack(community["member_ratings"][lately])
    years = np.sort(1970 + times[lately][:: len(rows) // 100_000 + 1] / _YEAR)
    return np.bincount(rows, minlength=len(films)), 1 - np.searchsorted(years, films.year + 0.6) / len(years)


def _inflated(films: Traits, counts: Array, attributes: Mapping[str, sparse.csr_array]) -> Array:
    """How many points of a high IMDb score to distrust, because the community knows neither director nor series.

    One group of fans can lift a film to the top of IMDb's chart, but cannot give its makers a track record.
    """
    known = np.max(
        [
            counts,
            *(attributes[label_type] @ (counts @ attributes[label_type]) for label_type in ("directors", "series")),
        ],
        axis=0,
    )
    unsupported = 1 / (1 + np.square(known / (CONTENT.track_record_share * counts.max())))
    return np.asarray(unsupported * (imdb_points(films) - CONTENT.plausible_points).clip(0) * (films.imdb_score > 0))


def _known(films: Traits, basic: Array, votes: Array, fact_index: FactIndex) -> Array:
    """The features to regress out before facts: fame, score, genres, era, and whether the film has facts at all."""
    voted = films.imdb_votes > 0
    fame, points = voted * (np.log(votes + IMDB.prior_votes) - 10), voted * imdb_points(films)
    figures = [fame, np.maximum(fame, 0), np.maximum(fame - 2, 0), points, np.maximum(points, 0), points * fame / 2]
    having = [
        np.diff(labels.by_film.starts) > 0 for labels in (fact_index.directors, fact_index.cast, fact_index.countries)
    ]
    return np.column_stack([basic, *figures, voted, fact_index.has_facts, *having]).astype(np.float32)


def _plots(fact_index: FactIndex, has_plot: Array) -> Array:
    """Centred synopsis embeddings. They are zero for films without a synopsis, whose embedding is only the title's."""
    if not has_plot.any():
        return np.zeros((len(has_plot), 0), np.float32)
    plots = unpacked(fact_index.plot_vectors)
    plots -= plots[has_plot].mean(0)
    plots *= CONTENT.plot_weight * has_plot[:, None].astype(np.float32)
    return plots


def _matrix(labels: Labels) -> sparse.csr_array:
    starts, ids, weights = labels.by_film
    # SciPy sorts a matrix in place, and the index has to keep its order: the lead first, the main language first.
    return sparse.csr_array((weights, ids, starts), (len(starts) - 1, len(labels.names)), copy=True)


def _attributes(fact_index: FactIndex, series: Array) -> dict[str, sparse.csr_array]:
    """A films-by-labels matrix for each of ATTRIBUTE_TYPES."""
    count = len(series)
    in_series = sparse.csr_array((np.ones(count, np.float32), series, np.arange(count + 1)), (count, count), copy=True)
    return {
        label_type: in_series if label_type == "series" else _matrix(getattr(fact_index, label_type))
        for label_type in ATTRIBUTE_TYPES.names
    }


def _series(by_title: Array, by_facts: Labels) -> Array:
    """For each film, a row that identifies its series: the largest one in its facts, or else by its title."""
    series, members = by_title.copy(), by_facts.by_label
    sizes = np.diff(members.starts)
    for label in np.argsort(sizes, kind="stable")[np.count_nonzero(sizes < 2) :].tolist():
        rows = members.ids[members.at(label)]
        series[rows] = rows.min()
    # A sequel that has no facts yet follows the film that it is named after.
    return np.where(np.diff(by_facts.by_film.starts) > 0, series, series[by_title])


def _television(fact_index: FactIndex, films: Traits) -> Array:
    tagged = fact_index.themes.strengths(
        np.concatenate([fact_index.themes.names.called(name) for name in _TELEVISION_THEMES])
    )
    # MovieLens gives no year to a series that ran for several.
    by_signs = (tagged > 0) | (films.year == 0) & (np.median(films.year) > 0)
    return np.where(np.diff(fact_index.kinds.by_film.starts) > 0, fact_index.is_television, by_signs)


def _styles(embeddings: Array, usual: Array) -> Array:
    """Whiten the audience and taste embeddings, so that a rare preference counts as much as a common one."""
    audiences, tastes = (unit(embeddings[:, EMBEDDING.span(part)]) for part in ("audience", "taste"))
    styles, usual = np.hstack([audiences, CONTENT.taste_in_style * tastes]), usual.astype(np.float32)
    styles -= usual @ styles
    variances, axes = np.linalg.eigh((styles * usual[:, None]).T @ styles)
    evened = axes / np.sqrt(variances.clip(0) + variances.mean() + 1e-6)
    return np.asarray(styles @ evened[:, -STYLE_AXES:], np.float32)


def _audiences(tables: Tables, films: Traits, styles: Array, counts: Array, is_guessed: Array) -> Array:
    """The trained audience embeddings, with those of rarely rated films moved towards what their style predicts."""
    audiences, confidence = tables.audiences_of(films), counts / (counts + np.float32(CONTENT.fewest_ratings))
    suggested = unit(styles @ ridge(styles, confidence**2, audiences * confidence[:, None] ** 2, penalty=5))
    uncertainty = (1 - confidence) * is_guessed * (tables.places[tables.entries(films.row)] < 0)
    return unit(audiences + uncertainty[:, None] * (suggested - audiences)).astype(np.float32)


def _attribute_arrays(attributes: Mapping[str, sparse.csr_array], usual: Array) -> dict[str, Array]:
    """Keep the labels that at least two films share. The more labels of a type a film has, the less each weighs."""
    names = [np.flatnonzero(np.bincount(each.indices, minlength=1) > 1) for each in attributes.values()]
    parts = [each[:, shared] for each, shared in zip(attributes.values(), names, strict=True)]
    parts = [sparse.diags_array(np.maximum(part.sum(1), 1) ** -0.5) @ part for part in parts]
    shares = [usual @ part for part in parts]
    joined, sizes = sparse.hstack(parts, "csr", np.float32), [len(shared) for shared in names]
    return {
        "ties_starts": joined.indptr.astype(np.int32),
        "ties_ids": joined.indices.astype(np.int32),
        "ties_weights": joined.data,
        "sort_starts": np.cumsum([0, *sizes]),
        "tie_sorts": np.repeat(np.arange(len(sizes), dtype=np.uint8), sizes),
        "tie_names": np.concatenate(names).astype(np.int32),
        "usual_ties": np.concatenate([share / (share.sum() + 1e-12) for share in shares]).astype(np.float32),
    }


def _year_arrays(years: Array, usual: Array) -> dict[str, Array]:
    """The smoothing kernel over years, which is wider for older years, and each year's usual share of viewing."""
    places = np.maximum(years, FIRST_YEAR) - FIRST_YEAR
    shares = np.bincount(places, usual * (years > 0) + 1e-12)
    latest = np.searchsorted(shares.cumsum(), 0.999 * shares.sum())
    each = np.arange(latest + 1)
    near = np.exp(-abs(each[:, None] - each) / (1 + (latest - each[:, None]) / CONTENT.years_to_widen))
    usual_years = near @ np.bincount(np.minimum(places, latest), usual * (years > 0) + 1e-12) / shares.sum()
    return {"near_years": near.astype(np.float32), "usual_years": usual_years.astype(np.float32)}

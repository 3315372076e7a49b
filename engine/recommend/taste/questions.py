"""Which films to ask a person about."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.ranking import best
from engine.recommend.taste.columns import SPREAD
from engine.recommend.taste.scoring import Scoring
from engine.recommend.taste.settings import PROBABLY_SEEN, QUESTIONS


def choose_questions(scoring: Scoring, allowed: Array, n: int, skipped: Array) -> Array:
    """Films that the person has probably seen. A newcomer's also divide opinion, and are unlike those asked before."""
    model, signals = scoring.model, scoring.signals
    traits, tables = model.library.traits, model.tables
    skipped = np.setdiff1d(skipped, scoring.history.films.row[signals.weighting.seen])
    rows, blend = model.pool(allowed), PROBABLY_SEEN.at(signals.weighting.count)
    films = traits.take(rows if len(rows) >= n else np.flatnonzero(allowed))
    seen = scoring.rough(films, blend) - _skip_penalty(scoring, films, traits.take(skipped))
    candidates = best(seen, max(n, QUESTIONS.candidates))
    films = films.take(candidates)
    value = seen[candidates] + blend.attributes * scoring.preferences.for_attributes(films.row)
    if signals.weighting.count >= QUESTIONS.established_from:
        return np.asarray(films.row[best(value, n)])

    entries = tables.entries(films.row)
    # Outside the core, ratings are too few to tell what divides opinion.
    value += QUESTIONS.per_spread * tables.stats[entries, SPREAD] * (tables.places[entries] >= 0)
    audiences, series = tables.audiences_of(films), model.content.series[films.row]
    asked = np.vstack([signals.audiences[signals.weighting.seen], tables.audiences_of(traits.take(skipped))])
    repetition = (audiences @ asked.T).max(1, initial=0)
    earlier = np.append(scoring.history.films.row[scoring.history.films.row >= 0], skipped)
    repetition[np.isin(series, model.content.series[earlier])] = 1
    chosen = []
    for _ in range(min(n, len(films))):
        pick = np.argmax(value - QUESTIONS.per_repetition * repetition**2)
        chosen.append(pick)
        value[pick] = -np.inf
        likeness = audiences @ audiences[pick]
        likeness[series == series[pick]] = 1
        repetition = np.maximum(repetition, likeness)
    return np.asarray(films.row[chosen])


def _skip_penalty(scoring: Scoring, films: Traits, skipped: Traits) -> Array:
    """How similar each film is to the ones the person has not seen, relative to their total number of answers."""
    if not len(skipped):
        return np.zeros(len(films), np.float32)
    content, answers = scoring.model.content, len(skipped) + scoring.signals.weighting.count + QUESTIONS.skip_prior
    styles = content.styles.take(films.row, 0) @ content.styles[skipped.row].sum(0)
    years = content.near_years[:, content.year_places(skipped.year)].sum(1).take(content.year_places(films.year))
    return np.asarray((QUESTIONS.per_skipped_style * styles + QUESTIONS.per_skipped_year * years) / answers)

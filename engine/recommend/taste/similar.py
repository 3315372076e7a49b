"""Finds the films most similar to one film, slightly adjusted for the person's preferred years and styles."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.fact_index import unpacked
from engine.recommend.ranking import best
from engine.recommend.taste.columns import NEARBY, TOGETHER
from engine.recommend.taste.scoring import Scoring, TasteModel
from engine.recommend.taste.settings import SIMILAR
from engine.recommend.taste.tables import Tables, link_strength, unit


def most_similar(scoring: Scoring, film: Traits, allowed: Array, n: int, compared: int = SIMILAR.candidates) -> Array:
    """The `compared` films that are most alike at first sight are compared by their facts too."""
    model, row = scoring.model, int(film.row[0])
    traits = model.library.traits
    rows = np.flatnonzero(allowed & (traits.row != row))
    # An unrated film's audience is only an estimate, so rely more on its genres, or on its facts if it has any.
    audience = 1 if row >= 0 and model.library.counts[row] else SIMILAR.when_guessed
    genres = audience if row >= 0 and (model.fact_index.has_facts[row] or film.director[0]) else 1
    # np.median would import numpy.ma, which takes longer than the rest of the front page.
    of_the_core = np.sort(model.content.prior_score[model.tables.core])
    prior_score = np.minimum(model.content.prior_score[rows], of_the_core[len(of_the_core) // 2])
    merit = SIMILAR.per_quality * model.content.quality[rows] + SIMILAR.per_fame * prior_score
    scores = likeness(model.tables, film, traits.take(rows), audience=audience, genres=genres) + merit
    candidates = best(scores, max(n, compared))
    rows, scores = rows[candidates], scores[candidates]
    preference = scoring.preferences.for_styles(rows) + scoring.preferences.for_years(traits.year[rows])
    scores += SIMILAR.per_preference * preference
    if row >= 0:
        styles = unit(model.content.styles[np.append(rows, row)])
        scores += SIMILAR.same_style * (styles[:-1] @ styles[-1])
        scores += SIMILAR.same_attributes * _shared_attributes(model, row, rows) + SIMILAR.same_meaning * _meaning(
            model, row, rows
        )
    return np.asarray(rows[best(scores, n)])


def likeness(tables: Tables, film: Traits, others: Traits, *, audience: float = 1, genres: float = 1) -> Array:
    """A score for each of `others`, by audience and genres at these weights, and by era, director and links."""
    shared, either = np.bitwise_count(others.genres & film.genres), np.bitwise_count(others.genres | film.genres)
    scores = audience * tables.along(others, tables.audiences_of(film)[0])
    scores += genres * SIMILAR.same_genres * shared / np.maximum(either, 1)
    if film.year[0]:
        scores += SIMILAR.same_era * np.exp(-abs(others.year - film.year) / 10)
    if film.director[0]:
        scores += SIMILAR.same_director * (others.director == film.director)
    place = tables.places[tables.entries(film.row)]
    if place[0] >= 0:
        links = tables.links_between(place, np.arange(len(tables.core)))[:, 0]
        # Every film is linked to the famous ones, so discount those links.
        strengths = np.maximum(link_strength(links[TOGETHER], links[NEARBY]), 0) * np.exp(-tables.fame[tables.core] / 2)
        by_place = np.append(SIMILAR.strongest_link * np.sqrt(strengths / (strengths.max() + 1e-9)), np.float32(0))
        scores += by_place.take(tables.places.take(tables.entries(others.row)))
    return np.asarray(scores)


def _shared_attributes(model: TasteModel, row: int, rows: Array) -> Array:
    """The share of one film's attributes that each other film also has. Rare ones count most."""
    content, attributes = model.content, model.content.attributes
    own, values = attributes.ids[attributes.at(row)], np.zeros(len(content.usual_attributes), np.float32)
    values[own] = attributes.weights[attributes.at(row)] * np.log(0.5 / content.usual_attributes[own].clip(1e-3, 0.5))
    return np.asarray(
        content.sum_over_attributes(rows, values.take) / (values[own] @ attributes.weights[attributes.at(row)] + 1)
    )


def _meaning(model: TasteModel, row: int, rows: Array) -> Array:
    """The similarity of synopses, relative to the average. A film without one counts as average."""
    fact_index = model.fact_index
    known = model.content.has_plot[rows] & model.content.has_plot[row]
    closeness = unpacked(fact_index.plot_vectors[rows]) @ unpacked(fact_index.plot_vectors[row])
    return np.asarray(known * (closeness - closeness @ known / max(1, known.sum())))

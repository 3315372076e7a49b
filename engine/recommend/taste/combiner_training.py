"""Fit the combiner to shortlists whose outcome is known."""

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.taste.combiner import DUD, LIKE, PARTS, ROUGH_SHARE, WATCH, chance, squash
from engine.recommend.taste.tables import DISLIKED_BELOW, LIKED_FROM

UNITS, EPOCHS, BATCH, RATE, DECAY = 64, 4, 32, 0.01, 0.2


def train_combiner(shortlists: list[Array], stars: Array) -> dict[str, Array]:
    """Each shortlist is films by inputs, and is overwritten. `stars` is shortlists by films, and zero where unrated."""
    rng = np.random.default_rng(0)
    sample = np.concatenate(shortlists[:: len(shortlists) // 1500 + 1])
    width = sample.shape[1]
    limits = np.array([sample.min(0), sample.max(0), sample.mean(0), sample.std(0) + 1e-4])
    rough = ROUGH_SHARE * np.array([shortlist[:, 0] for shortlist in shortlists])
    for shortlist in shortlists:
        shortlist[:] = squash(shortlist, limits)
    hidden = rng.standard_normal((width, UNITS), np.float32) * (0.5 / width) ** 0.5
    output = rng.standard_normal((UNITS, 3), np.float32) * 0.03
    weights = [hidden, np.zeros(UNITS, np.float32), output, np.array([0, 0, -2.5], np.float32)]
    liked, watched = _credit(stars >= LIKED_FROM), _credit(stars > 0)
    duds = stars < DISLIKED_BELOW

    # Adam, with a rate that warms up and then falls to nothing.
    means, squares = [np.zeros_like(part) for part in weights], [np.zeros_like(part) for part in weights]
    order = np.concatenate([rng.permutation(len(stars)) for _ in range(EPOCHS)])
    batches = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH)
    for step, batch in enumerate(batches, 1):
        rate = RATE * min(step / 20, 1) * (1 - step / len(batches))
        inputs = np.concatenate([shortlists[lesson] for lesson in batch])
        gradients = _gradients(weights, inputs, rough[batch], liked[batch], watched[batch], duds[batch])
        for part, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + DECAY * part)
    return dict(zip(PARTS, [limits, *weights], strict=True))


def _credit(hits: Array) -> Array:
    """The weight of each hit, scaled so that the average shortlist's add up to 1."""
    return np.asarray(hits / hits.sum(1).mean(), np.float32)


def _gradients(
    weights: list[Array], inputs: Array, rough: Array, liked: Array, watched: Array, duds: Array
) -> list[Array]:
    """Of softmax losses over each shortlist for LIKE and WATCH, and a logistic loss on watched films for DUD."""
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    outputs = (hidden @ weights[2] + weights[3]).reshape(*rough.shape, 3)
    errors = np.empty_like(outputs)
    for output, credit in ((LIKE, liked), (WATCH, 0.5 * watched)):
        scores = outputs[..., output] + rough
        odds = np.exp(scores - scores.max(1, keepdims=True))
        errors[..., output] = odds * (credit.sum(1) / odds.sum(1))[:, None] - credit
    errors[..., DUD] = watched * (chance(outputs[..., DUD]) - duds)
    errors = errors.reshape(-1, 3)
    back = errors @ weights[2].T * (hidden > 0)
    every = np.ones(len(inputs), np.float32)
    return [inputs.T @ back, every @ back, hidden.T @ errors, every @ errors]

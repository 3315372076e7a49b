"""Trains the reranker on shortlists made from held-out members' diaries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.progress import Progress
from engine.recommend.taste.columns import DISLIKE, INPUT_LIMITS, LIKE, RERANKER_INPUTS, RERANKER_OUTPUTS, ROUGH, WATCH
from engine.recommend.taste.reranker import Network, normalise, reranker_arrays, sigmoid
from engine.recommend.taste.settings import ROUGH_SCORE, WEIGHTING
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.training.diaries import Diaries
from engine.recommend.taste.training.examples import TrainingExample, examples
from engine.recommend.taste.training.settings import NETWORK, CommunitySettings

STEP = "Learning what makes a good list"


class Fold(NamedTuple):
    """A group of held-out members, and how many examples to try making from them."""

    held_out: Diaries
    tables: Mapping[str, Array]  # trained without those members
    tries: int


def train_on_folds(
    folds: Iterable[Fold], films: Traits, progress: Progress, *, in_order: float, settings: CommunitySettings
) -> dict[str, Array]:
    """The reranker's arrays, or none if there are too few examples."""
    collected: list[TrainingExample] = []
    for fold in folds:
        for example in examples(Tables(fold.tables), fold.held_out, films, tries=fold.tries, in_order=in_order):
            if len(collected) % 200 == 0:
                progress(STEP, len(collected) / settings.examples)
            collected.append(example)
    return train_reranker(collected, settings.epochs) if len(collected) >= settings.fewest_examples else {}


@dataclass(frozen=True)
class _Targets:
    """Arrays with a row per training example and a column per shortlisted film."""

    start: Array  # the score before the network corrects it
    liked: Array
    watched: Array
    disliked: Array

    def take(self, batch: Array) -> _Targets:
        return _Targets(
            start=self.start[batch], liked=self.liked[batch], watched=self.watched[batch], disliked=self.disliked[batch]
        )


def train_reranker(examples: Sequence[TrainingExample], epochs: int) -> dict[str, Array]:
    """Train the network and return its arrays. This overwrites the examples' features."""
    rng = np.random.default_rng(0)
    stars = np.array([example.stars for example in examples])
    targets = _Targets(
        start=ROUGH_SCORE.share_in_reranker * np.array([example.features[:, ROUGH] for example in examples]),
        liked=_hit_weights(stars >= WEIGHTING.liked_from),
        watched=_hit_weights(stars > 0),
        disliked=stars < WEIGHTING.disliked_below,
    )
    limits = _limits(np.concatenate([example.features for example in examples[:: len(examples) // 1500 + 1]]))
    for example in examples:
        example.features[:] = normalise(example.features, limits)
    network = _untrained(rng)

    # Adam, with a learning rate that warms up and then decays to zero.
    means, squares = [np.zeros_like(part) for part in network], [np.zeros_like(part) for part in network]
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(epochs)])
    size = NETWORK.batch_size
    batches = order[: len(order) // size * size].reshape(-1, size)
    for step, batch in enumerate(batches, 1):
        rate = NETWORK.peak_rate * min(step / 20, 1) * (1 - step / len(batches))
        inputs = np.concatenate([examples[number].features for number in batch.tolist()])
        gradients = _gradients(network, inputs, targets.take(batch))
        for part, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + NETWORK.weight_decay * part)
    return reranker_arrays(limits, network)


def _limits(sample: Array) -> Array:
    limits = INPUT_LIMITS.ordered(
        lowest=sample.min(0), highest=sample.max(0), centre=sample.mean(0), scale=sample.std(0) + 1e-4
    )
    return np.array(limits)


def _untrained(rng: np.random.Generator) -> Network:
    inputs, units = len(RERANKER_INPUTS), NETWORK.hidden_units
    return Network(
        hidden=rng.standard_normal((inputs, units), np.float32) * (0.5 / inputs) ** 0.5,
        hidden_bias=np.zeros(units, np.float32),
        output=rng.standard_normal((units, len(RERANKER_OUTPUTS)), np.float32) * 0.03,
        output_bias=np.array(RERANKER_OUTPUTS.ordered(like=0, watch=0, dislike=-2.5), np.float32),
    )


def _hit_weights(hits: Array) -> Array:
    """The weight of each hit, scaled so that they add up to 1 in the average shortlist."""
    return np.asarray(hits / hits.sum(1).mean(), np.float32)


def _gradients(network: Network, inputs: Array, targets: _Targets) -> Network:
    """Gradients of softmax losses over each shortlist for LIKE and WATCH, and a logistic loss for DISLIKE."""
    hidden = network.activations(inputs)
    outputs = network.corrections(hidden).reshape(*targets.start.shape, -1)
    errors = np.empty_like(outputs)
    for output, hit_weights in ((LIKE, targets.liked), (WATCH, 0.5 * targets.watched)):
        scores = outputs[..., output] + targets.start
        odds = np.exp(scores - scores.max(1, keepdims=True))
        errors[..., output] = odds * (hit_weights.sum(1) / odds.sum(1))[:, None] - hit_weights
    errors[..., DISLIKE] = targets.watched * (sigmoid(outputs[..., DISLIKE]) - targets.disliked)
    errors = errors.reshape(len(inputs), -1)
    back = errors @ network.output.T * (hidden > 0)
    every = np.ones(len(inputs), np.float32)
    return Network(
        hidden=inputs.T @ back, hidden_bias=every @ back, output=hidden.T @ errors, output_bias=every @ errors
    )

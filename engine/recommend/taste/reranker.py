"""The reranker: a small neural network that turns a film's collaborative signals into a score."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.taste.columns import INPUT_LIMITS, RERANKER_OUTPUTS

_PREFIX = "taste_combiner_"
_LIMITS = f"{_PREFIX}limits"


class Network(NamedTuple):
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def activations(self, inputs: Array) -> Array:
        return np.asarray(np.maximum(inputs @ self.hidden + self.hidden_bias, 0))

    def corrections(self, activations: Array) -> Array:
        return np.asarray(activations @ self.output + self.output_bias)


def reranker_arrays(limits: Array, network: Network) -> dict[str, Array]:
    """What a library stores for `Reranker`."""
    return {_LIMITS: limits} | {_PREFIX + name: part for name, part in network._asdict().items()}


def normalise(features: Array, limits: Array) -> Array:
    """Clip inputs to the range seen in training, standardise them, and compress their long tails."""
    limit = dict(zip(INPUT_LIMITS.names, limits, strict=True))
    within = features.clip(limit["lowest"], limit["highest"])
    return np.asarray(np.arcsinh((within - limit["centre"]) / limit["scale"]))


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


class Reranker:
    """Corrects the rough score. A community that is too small to train on has no network, and no corrections."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.network: Network | None = None
        if _LIMITS in arrays:
            self._limits = arrays[_LIMITS]
            self.network = Network(**{name: arrays[_PREFIX + name] for name in Network._fields})

    def corrections(self, features: Array) -> Array:
        """A row per film. LIKE and WATCH are added to a share of the rough score, and DISLIKE is log odds."""
        if not self.network:
            return np.zeros((len(features), len(RERANKER_OUTPUTS)), np.float32)
        return self.network.corrections(self.network.activations(normalise(features, self._limits)))

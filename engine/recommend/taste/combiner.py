"""The small network that turns the evidence about a film into one score."""

from collections.abc import Mapping

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.taste.tables import PREFIX

# The network's outputs: will the person watch and like the film, will they watch it, and would it be a dud?
LIKE, WATCH, DUD = range(3)
PARTS = [f"{PREFIX}combiner_{part}" for part in ("limits", "hidden", "hidden_bias", "output", "output_bias")]
ROUGH_SHARE = 0.5
_FROM_ROUGH = np.array([1, 1, 0], np.float32)


def squash(features: Array, limits: Array) -> Array:
    """Inputs kept within the range met in training, at unit scale, and with their long tails drawn in."""
    lowest, highest, centre, scale = limits
    return np.asarray(np.arcsinh((features.clip(lowest, highest) - centre) / scale))


def chance(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


class Combiner:
    """It corrects the rough score, which is its first input. A community too small to train it has none."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._parts = [np.asarray(arrays[name]) for name in PARTS if name in arrays]

    def outputs(self, features: Array) -> Array:
        """Films by LIKE and WATCH, as log probabilities up to a constant, and DUD, as log odds."""
        outputs = ROUGH_SHARE * features[:, :1] * _FROM_ROUGH
        if self._parts:
            limits, hidden, hidden_bias, output, output_bias = self._parts
            outputs += np.maximum(squash(features, limits) @ hidden + hidden_bias, 0) @ output + output_bias
        return outputs

"""Collecting garbage between keys. Left to itself, Python does it in the middle of one."""

import gc

_PAUSES_A_FULL_SWEEP = 50


class Sweeper:
    def __init__(self) -> None:
        self._pauses = 0

    def sweep(self) -> None:
        """As a rule only through what the last keys made, which is quick."""
        if not self._pauses:
            gc.freeze()  # what the launch loaded stays
        elif self._pauses % _PAUSES_A_FULL_SWEEP:
            gc.collect(0)
        else:
            gc.collect()
        self._pauses += 1

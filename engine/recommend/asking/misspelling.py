"""The well-known person whose name was nearly typed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import words
from engine.library.fact_index import FactIndex
from engine.recommend.asking.vocabulary import COMMON_THEME, is_common_theme, uses
from engine.recommend.ranking import best_of

_MOST_PEOPLE, _LEAST_RENOWN = 4000, 0.3
# The letters that a text needs for one slip to be forgiven, and for two.
_ONE_SLIP, _TWO_SLIPS = 5, 10


class NameCorrector:
    def __init__(self, fact_index: FactIndex) -> None:
        self._fact_index = fact_index

    def meant(self, typed: Sequence[str], *, is_certainly_name: bool = False) -> int | None:
        """The number of the person. One word is a surname. Unless it `is_a_name`, ordinary words are left alone."""
        text = "".join(typed)
        if len(text) < _ONE_SLIP or not text.isalpha() or not (is_certainly_name or self._may_be_name(typed)):
            return None
        among = (self._surnames if len(typed) == 1 else self._full_names).get(text[0])
        if not among:
            return None
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = process.extractOne(text, list(among), scorer=OSA.distance, score_cutoff=1 + (len(text) >= _TWO_SLIPS))
        return among[found[0]] if found else None

    def warm_up(self) -> None:
        """Do ahead what the first slip would have to wait for."""
        for typed in (["surname"], ["full", "name"]):
            self.meant(typed, is_certainly_name=True)

    def _may_be_name(self, typed: Sequence[str]) -> bool:
        if not STOP_WORDS.isdisjoint(typed):
            return False
        counts = [uses(self._fact_index, word) for word in typed]
        if len(typed) == 1:
            # Taggers misspell names too.
            return counts[0].pop("topic") < COMMON_THEME and not any(counts[0].values())
        is_namelike = any(each["name"] >= each["plot"] + each["title"] + each["topic"] for each in counts)
        return is_namelike and not is_common_theme(self._fact_index, " ".join(typed))

    @cached_property
    def _known(self) -> list[tuple[int, list[str]]]:
        """The best known first, so that they win a tie."""
        fact_index = self._fact_index
        numbers = best_of(fact_index.renown, np.flatnonzero(fact_index.renown >= _LEAST_RENOWN), _MOST_PEOPLE)
        return [(number, name) for number in numbers.tolist() if len(name := words(fact_index.people[number])) > 1]

    @cached_property
    def _surnames(self) -> dict[str, dict[str, int]]:
        return _by_initial([(name[-1], number) for number, name in self._known])

    @cached_property
    def _full_names(self) -> dict[str, dict[str, int]]:
        return _by_initial([("".join(name), number) for number, name in self._known])


def _by_initial(names: Sequence[tuple[str, int]]) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    for name, number in names:
        found.setdefault(name[0], {}).setdefault(name, number)
    return found

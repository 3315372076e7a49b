"""Correcting the misspelt name of a well-known person, and misspelt words."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np
lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import words
from engine.library.fact_index import FactIndex
from engine.library.labels import sorted_range
from engine.recommend.asking.vocabulary import COMMON_THEME, film_counts, is_common_theme
from engine.recommend.ranking import best_of

_MAX_PEOPLE, _MIN_RENOWN = 4000, 0.3
# How long a name must be for one typo to be corrected, and for two.
_LETTERS_FOR_ONE_TYPO, _LETTERS_FOR_TWO_TYPOS = 5, 10
_MAX_FILMS_WITH_A_TYPO = 3


def _nearest(text: str, candidates: Sequence[str]) -> str:
    """The likeliest of the closest candidates, or an empty string if none is close enough to be what was meant."""
    max_typos = 1 + (len(text) >= _LETTERS_FOR_TWO_TYPOS)
    found = process.extract(text, candidates, scorer=OSA.distance, score_cutoff=max_typos, limit=None)
    # Swapping or doubling letters is the commonest slip, so "neice" is "niece" and not "nice".
    ranked = sorted(found, key=lambda each: (each[1], set(each[0]) != set(text), len(each[0]) < len(text), each[2]))
    return ranked[0][0] if ranked else ""


def corrected_word(fact_index: FactIndex, word: str, expected: Callable[[], Collection[str]]) -> str:
    """Correct a word that hardly any film has to an `expected` word, or else to a common topic."""
    if len(word) < _LETTERS_FOR_ONE_TYPO - 1 or not word.isalpha() or word in STOP_WORDS:
        return word
    if sum(film_counts(fact_index, word).values()) > _MAX_FILMS_WITH_A_TYPO or word in expected():
        return word
    # In a small library, many ordinary words describe no film. They still have a meaning.
    if (number := fact_index.stem_number(word)) is not None and fact_index.spelling(number) == word:
        return word if fact_index.vector_of[number] >= 0 else _nearest(word, sorted(expected())) or word
    stems = np.array(sorted_range(fact_index.stems, word[0], whole=False), np.intp)
    films = fact_index.postings["topic"].lengths(stems)
    topics = [fact_index.spelling(each) for each in stems[best_of(films, np.flatnonzero(films >= COMMON_THEME), 500)]]
    return _nearest(word, [*sorted(each for each in expected() if each[0] == word[0]), *topics]) or word


class NameCorrector:
    def __init__(self, fact_index: FactIndex) -> None:
        self._fact_index = fact_index

    def correct(self, typed: Sequence[str], *, is_certainly_name: bool = False) -> int | None:
        """The person's number in the fact index, or None.

        A single word is taken as a surname. Unless `is_certainly_name`, ordinary words are not corrected.
        """
        text = "".join(typed)
        is_long_enough = len(text) >= _LETTERS_FOR_ONE_TYPO and text.isalpha()
        if not (is_long_enough and (is_certainly_name or self._may_be_name(typed))):
            return None
        candidates = self._names.get((len(typed) == 1, text[0]), {})
        return candidates.get(_nearest(text, list(candidates)))

    def warm_up(self) -> None:
        """Build the table of names, so that the first typo does not have to wait for it."""
        self.correct(["surname"], is_certainly_name=True)

    def _may_be_name(self, typed: Sequence[str]) -> bool:
        if not STOP_WORDS.isdisjoint(typed):
            return False
        counts = [film_counts(self._fact_index, word) for word in typed]
        if len(typed) == 1:
            # People misspell names in their tags too, so a few uses as a topic do not make it an ordinary word.
            return counts[0].pop("topic") < COMMON_THEME and not any(counts[0].values())
        is_namelike = any(each["name"] >= each["plot"] + each["title"] + each["topic"] for each in counts)
        return is_namelike and not is_common_theme(self._fact_index, " ".join(typed))

    @cached_property
    def _names(self) -> dict[tuple[bool, str], dict[str, int]]:
        """People by surname or full name, and by its initial. The best known come first, so that they win a tie."""
        fact_index = self._fact_index
        found: dict[tuple[bool, str], dict[str, int]] = {}
        for number in best_of(
            fact_index.renown, np.flatnonzero(fact_index.renown >= _MIN_RENOWN), _MAX_PEOPLE
        ).tolist():
            name = words(fact_index.people[number])
            for is_surname, text in ((True, name[-1]), (False, "".join(name))) if len(name) > 1 else ():
                found.setdefault((is_surname, text[0]), {}).setdefault(text, number)
        return found

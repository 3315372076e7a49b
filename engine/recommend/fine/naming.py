"""Naming each fine cluster by the few words that are true of most of its films and of few others."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.fine.vocabulary import NameVocabulary
from engine.recommend.fine.wording import FOREIGN, NameWord, WordRole, go_together, name_text

_MOST_WORDS, _LONGEST_NAME, _BEAM = 3, 32, 30
# A word must apply to this share of the cluster. The bar is low for themes, because tagging is incomplete.
_LEAST_SHARE = {
    WordRole.ACCLAIM: 0.5,
    WordRole.MOOD: 0.25,
    WordRole.ERA: 0.65,
    WordRole.ORIGIN: 0.5,
    WordRole.THEME: 0.25,
    WordRole.GENRE: 0.5,
}
# What a name's score is multiplied by for each word. Themes say the most, and are the most often missing.
_WEIGHT = {
    WordRole.ACCLAIM: 0.8,
    WordRole.MOOD: 1.25,
    WordRole.ERA: 0.95,
    WordRole.ORIGIN: 1.15,
    WordRole.THEME: 1.35,
    WordRole.GENRE: 1.0,
}
_WEIGHT_IF_VAGUE, _WEIGHT_WITHOUT_A_SUBJECT = 0.88, 0.7
# Two names are alike when the Jaccard overlap of the films they apply to reaches this.
_ALIKE = 0.4
# A word is redundant if it applies to this share of the films that the other words apply to.
_IMPLIED = 0.88
_LEAST_SCORE, _LEAST_OF_ITS_BEST = 0.25, 0.7


class ClusterName(NamedTuple):
    text: str
    words: tuple[int, ...]  # positions in the vocabulary
    fits: Array  # a mask of the clustered films that it applies to
    score: float


def names_of(
    clusters: Array, weights: Array, vocabulary: NameVocabulary, taken: Sequence[ClusterName]
) -> dict[int, ClusterName]:
    """The best names are given first. A cluster gets none if its good names are all like those already given.

    `clusters` has each film's cluster, or -1 for none.
    """
    options = []
    for number in np.unique(clusters[clusters >= 0]).tolist():
        candidates = _candidates(clusters == number, weights, vocabulary)
        least = max([_LEAST_SCORE, *(_LEAST_OF_ITS_BEST * name.score for name in candidates)])
        options += [(name, number) for name in candidates if name.score >= least]
    names: dict[int, ClusterName] = {}
    for name, number in sorted(options, key=lambda option: -option[0].score):
        if number not in names and not any(_are_alike(name, other, vocabulary) for other in (*taken, *names.values())):
            names[number] = name
    return names


def _are_alike(one: ClusterName, other: ClusterName, vocabulary: NameVocabulary) -> bool:
    """Names that differ only in era or in "acclaimed" are alike if they share any film."""
    both = np.count_nonzero(one.fits & other.fits)
    differing = {vocabulary.words[each].role for each in {*one.words} ^ {*other.words}}
    if one.text == other.text or (both and differing <= {WordRole.ERA, WordRole.ACCLAIM}):
        return True
    return bool(both >= _ALIKE * np.count_nonzero(one.fits | other.fits))


def _candidates(inside: Array, weights: Array, vocabulary: NameVocabulary) -> list[ClusterName]:
    """Find names by beam search. A name's score is its F-measure for the cluster's films, times its words' weights."""
    words, applies = vocabulary
    own = weights * inside
    shares = applies[:, inside] @ weights[inside] / own.sum()
    usable = np.flatnonzero(shares >= [_LEAST_SHARE.get(word.role, np.inf) for word in words]).tolist()
    found: list[ClusterName] = []
    beam: list[tuple[int, ...]] = [()]
    for _ in range(_MOST_WORDS):
        longer = {
            tuple(sorted((*start, more)))
            for start in beam
            for more in usable
            if all(go_together(words[each], words[more]) for each in start)
        }
        scored = []
        for chosen in sorted(longer):
            fits, parts = vocabulary.true_of(chosen), [words[each] for each in chosen]
            measure = 2 * (own @ fits) / (own.sum() + weights @ fits)
            if not _has_a_needless_word(chosen, fits, vocabulary):
                scored.append(ClusterName(name_text(parts), chosen, fits, float(measure * _weight(parts))))
        scored.sort(key=lambda name: -name.score)
        found += [name for name in scored if len(name.text) <= _LONGEST_NAME]
        beam = [name.words for name in scored[:_BEAM]]
    return found


def _has_a_needless_word(chosen: tuple[int, ...], fits: Array, vocabulary: NameVocabulary) -> bool:
    """Detect names like "slasher horror". A noun is never redundant if the other words include none."""
    return any(
        np.count_nonzero(fits) >= _IMPLIED * np.count_nonzero(vocabulary.true_of(rest))
        for rest in combinations(chosen, len(chosen) - 1)
        if any(vocabulary.words[each].role >= WordRole.THEME for each in rest)
    )


def _weight(words: Sequence[NameWord]) -> float:
    weight = float(
        np.prod(
            [_WEIGHT_IF_VAGUE if "–" in word.text or word.text == FOREIGN else _WEIGHT[word.role] for word in words]
        )
    )
    return weight if any(word.role >= WordRole.THEME for word in words) else weight * _WEIGHT_WITHOUT_A_SUBJECT

"""Search as you type. Films are ranked by how well their title fits the text, plus how well known they are."""

import re
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
lazy from rapidfuzz import fuzz, process

from engine.catalogue.index import NAME_LENGTH, WORD_LENGTH, TitleIndex, Translations, no_translations, spellings
from engine.catalogue.titles import ARTICLES, split_typed_year, with_article_first, words
from engine.catalogue.traits import Array

# The score for each way a title can fit. Partial fits gain up to COVERAGE for covering more of the title.
WHOLE, START, ALL_WORDS, WHOLE_WITH_TYPO, START_WITH_TYPO, NEAR = 1.1, 0.72, 0.55, 0.66, 0.3, 0.4
COVERAGE, WORD_START, WORD_TYPO = 0.12, 0.05, 0.22
KIND_COST = np.array([0, 0.06, 0.04, 0.24, 0.24], np.float32)  # the penalty for each NameKind, in order
TRANSLATION_COST = 0.1  # a further penalty for a title in another language
SAME_YEAR, NEXT_YEAR, OTHER_YEAR = 0.25, 0.05, 0.4  # two bonuses, then a multiplier
FAME_WEIGHT = 0.6
WELL_KNOWN = 0.4
SHORTEST_TYPO, SHORTEST_TRANSLATION = 4, 3
LONGEST_QUERY = 200
_NEAR_AMONG, _NEAR_FROM = 5000, 72
_HALF_A_YEAR = re.compile(r"1|2|(?:19|20)\d?")


class Hit(NamedTuple):
    """One search result."""

    row: int
    score: float
    # False when the match is probably a coincidence.
    convincing: bool


def one_typo_from(key: str) -> list[str]:
    """Every text that is one dropped, added, changed or swapped letter away. Digits are assumed to be right."""
    forms = [key + letter for letter in ascii_lowercase]
    for at, typed in enumerate(key):
        head, rest = key[:at], key[at + 1 :]
        forms += [head + letter + typed + rest for letter in ascii_lowercase]
        if typed.isalpha():
            forms += [head + letter + rest for letter in ("", *ascii_lowercase)]
            forms.append(head + rest[:1] + typed + rest[1:])
    return forms


def _add_names(fit: Array, index: TitleIndex, prefixes: list[str], whole: float, start: float) -> None:
    positions, covered = index.starting_with(prefixes)
    fits = np.where(covered == 1, whole, start + COVERAGE * covered) - KIND_COST[index.kinds[positions]]
    np.maximum.at(fit, index.rows[positions], fits.astype(np.float32))


def _add_translations(fit: Array, index: TitleIndex, key: str, typed: list[str]) -> None:
    """Score titles in other languages. Typos are not allowed for, since that is what makes a search slow."""
    if len(key) < SHORTEST_TRANSLATION:
        return
    _add_names(fit, index, [key], WHOLE - TRANSLATION_COST, START - TRANSLATION_COST)
    first, *others = sorted(set(typed), key=len, reverse=True)
    rows = index.with_word([first], whole=False)
    for word in others:
        rows = rows[np.isin(rows, index.with_word([word], whole=False), kind="table")]
    covered = np.minimum(len(typed) / index.title_lengths[rows], 1)
    fit[rows] = np.maximum(fit[rows], ALL_WORDS - WORD_START + COVERAGE * covered**2)


class Search:
    """Title search that tolerates typos and unfinished words."""

    def __init__(
        self, index: TitleIndex, years: Array, fame: Array, translations: Translations = no_translations
    ) -> None:
        self._index, self._years, self._fame, self._translations = index, years, fame, translations

    def containing(self, text: str) -> Array:
        """A mask of the films that have every word of `text`, or a word starting with it. Typos are not allowed for."""
        found = np.ones(len(self._fame), bool)
        for word in set(words(text[:LONGEST_QUERY])):
            has_word = np.zeros(len(found), bool)
            has_word[self._index.with_word([word], whole=False)] = True
            found &= has_word
        return found

    def find(self, text: str, limit: int) -> list[Hit]:
        text = text[:LONGEST_QUERY]
        typed = words(with_article_first(text))
        if not typed or not len(self._fame):
            return []
        fit = self._fit(typed)
        title, year = split_typed_year(text)
        if year:
            fit = np.maximum(fit, self._in_year(self._fit(words(with_article_first(title))), year))
        elif len(typed) > 1 and _HALF_A_YEAR.fullmatch(typed[-1]):
            # The film should not vanish while its year is half typed.
            possible = self._years // 10 ** (4 - len(typed[-1])) == int(typed[-1])
            fit = np.maximum(fit, self._fit(typed[:-1]) * possible * np.float32(OTHER_YEAR))
        if fit.max() < START_WITH_TYPO and len("".join(typed)) > SHORTEST_TYPO:
            self._add_near(fit, "".join(words(title)))
        rows = np.flatnonzero(fit > 0)
        scores = fit[rows] + FAME_WEIGHT * self._fame[rows]
        best = np.argpartition(-scores, limit)[:limit] if len(rows) > limit else np.arange(len(rows))
        best = best[np.lexsort((rows[best], -scores[best]))]
        rows = rows[best]
        # The less a film is known, and the less was typed, the better its title has to fit.
        obscure_needs = START + (COVERAGE / 2 if len(typed) > 1 else COVERAGE)
        convincing = fit[rows] >= np.where(self._fame[rows] >= WELL_KNOWN, ALL_WORDS - WORD_START, obscure_needs) - 1e-6
        return list(map(Hit, rows.tolist(), scores[best].tolist(), convincing.tolist()))

    def _fit(self, typed: list[str]) -> Array:
        fit, index = np.zeros(len(self._fame), np.float32), self._index
        keys, main_words = spellings(typed), [word for word in typed if word not in ARTICLES] or typed
        for looser, key in enumerate(keys):
            _add_names(fit, index, [key], WHOLE - 0.05 * looser, START - 0.05 * looser)
        guesses = [form for key in keys[:2] if SHORTEST_TYPO <= len(key) < NAME_LENGTH for form in one_typo_from(key)]
        if guesses:
            _add_names(fit, index, guesses, WHOLE_WITH_TYPO, START_WITH_TYPO)
        self._add_words(fit, main_words)
        if translations := self._translations():
            _add_translations(fit, translations, keys[0], main_words)
        return fit

    def _add_words(self, fit: Array, typed: list[str]) -> None:
        """Score the films that have every typed word, in any order, in a title or a director's name."""
        rows: Array | None = None
        cost: Array = np.zeros(1, np.float32)
        for word in sorted(set(typed), key=len, reverse=True):
            word_cost = np.ones(len(fit), np.float32)
            if SHORTEST_TYPO <= len(word) < WORD_LENGTH:
                word_cost[self._index.with_word(one_typo_from(word), whole=True)] = WORD_TYPO
            word_cost[self._index.with_word([word], whole=False)] = WORD_START
            word_cost[self._index.with_word([word], whole=True)] = 0
            rows = np.flatnonzero(word_cost < 1) if rows is None else rows
            cost = cost + word_cost[rows]
            if not (cost < 1).any():
                return
        covered = np.minimum(len(typed) / self._index.title_lengths[rows], 1)
        # If every word of the title was typed, a second typo costs little more than the first.
        penalty = np.where(covered == 1, np.minimum(cost, WORD_TYPO + WORD_START), cost)
        score = (ALL_WORDS + 2 * COVERAGE * covered**2 - penalty) * (cost < 1)
        fit[rows] = np.maximum(fit[rows], score)

    def _in_year(self, fit: Array, year: int) -> Array:
        rows = np.flatnonzero(fit > 0)
        gap, found = np.abs(self._years[rows] - year), fit[rows]
        fit[rows] = np.select([gap == 0, gap == 1], [found + SAME_YEAR, found + NEXT_YEAR], found * OTHER_YEAR)
        return fit

    def _add_near(self, fit: Array, key: str) -> None:
        """The last resort, for several typos: compare with the best-known titles one by one."""
        rows, keys = self._best_known
        for _, similarity, at in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_NEAR_FROM, limit=10):
            row = int(rows[at])
            fit[row] = max(fit[row], NEAR * similarity / 100)

    @cached_property
    def _best_known(self) -> tuple[Array, list[str]]:
        known = np.zeros(len(self._fame), bool)
        known[np.argsort(-self._fame)[:_NEAR_AMONG]] = True
        return self._index.names_of(known)

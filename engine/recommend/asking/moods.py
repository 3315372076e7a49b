"""The moods in assets/moods.toml, and how well each film fits them."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.stems import content_words
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.fact_index import MOOD_PREFIX, FactIndex, unpacked
from engine.recommend.asking.vocabulary import listed, read_table, stems_of

# The scores from which a film passes `mood:sad`, is ruled out by "nothing sad", and is ranked for "something sad".
FITS, RULED_OUT, PARTLY_FITS = 0.45, 0.38, 0.27
# The shares of a score that come from a film's main genres, its themes, and its closeness to films with those themes.
_BY_GENRE, _BY_THEMES, _BY_MEANING = 0.25, 0.4, 0.35
_MAIN_THEMES = 5  # the first few count double
_OUTSIDE_ITS_GENRES = 0.6
# How much a main genre counts against a mood, and a theme at full strength.
_GENRE_AGAINST, _THEME_AGAINST = 0.6, 0.45
_MOST = 255  # scores are stored as bytes


class Mood(NamedTuple):
    name: str
    words: tuple[str, ...]
    feelings: tuple[str, ...]
    signs: tuple[str, ...]
    genres: tuple[str, ...]
    themes: tuple[str, ...]
    against: tuple[str, ...]
    instead: tuple[str, ...]
    for_children: tuple[str, ...]

    @property
    def key(self) -> str:
        """The name of its scores in an index, which changes with its definition."""
        return f"{self.name}_{zlib.crc32(repr((self.genres, self.themes, self.against)).encode())}"


@cache
def all_moods() -> dict[str, Mood]:
    return {
        name: Mood(name, *(listed(entry.get(field, "")) for field in Mood._fields[1:]))
        for name, entry in read_table("moods").items()
    }


@cache
def mood_phrases() -> dict[str, Mood]:
    """Every listed way to ask for a mood."""
    return {phrase: mood for mood in all_moods().values() for phrase in (mood.name.replace("-", " "), *mood.words)}


def mood_called(text: str) -> Mood | None:
    return mood_phrases().get(" ".join(words(text)))


def mood_scores(fact_index: FactIndex, genres: Array, mood: Mood) -> Array:
    """How well every film fits, from 0 to 1. `genres` has each film's main genres."""
    if mood.key not in fact_index.moods:
        fact_index.moods[mood.key] = _scored(fact_index, genres, unpacked(fact_index.topic_vectors), mood)
    return np.asarray(fact_index.moods[mood.key] * np.float32(1 / _MOST))


def mood_arrays(fact_index: FactIndex, genres: Array) -> dict[str, Array]:
    """The scores of every film for every mood, to store with the index."""
    topics = unpacked(fact_index.topic_vectors)
    return {MOOD_PREFIX + mood.key: _scored(fact_index, genres, topics, mood) for mood in all_moods().values()}


def _scored(fact_index: FactIndex, genres: Array, topics: Array, mood: Mood) -> Array:
    strength = _theme_strength(fact_index, mood.themes)
    strength += _theme_strength(fact_index, mood.themes[:_MAIN_THEMES])
    by_themes = strength / (strength + 1.5)
    # Most films have few tags or none. Their topics, which a synopsis fills in, are compared with those of the rest.
    described = fact_index.meaning_of(stems_of(fact_index, content_words(" ".join((mood.name, *mood.themes)))))
    typical = by_themes**3 @ topics
    closeness = topics @ (typical / (np.linalg.norm(typical) + 1e-9) + fact_index.as_topics(described) / 2)
    by_meaning = (closeness / max(np.quantile(closeness, 0.998), 1e-9)).clip(0, 1)
    scores = _BY_THEMES * by_themes + _BY_MEANING * by_meaning
    if mood.genres:
        scores = np.where(genres & genre_bits(mood.genres), scores + _BY_GENRE, scores * _OUTSIDE_ITS_GENRES)
    else:
        scores /= 1 - _BY_GENRE
    against = _GENRE_AGAINST * np.bitwise_count(genres & genre_bits(mood.against))
    against += _THEME_AGAINST * _theme_strength(fact_index, [each for each in mood.against if not genre_bits([each])])
    return np.asarray(np.rint(_MOST * scores * np.exp(-against)), np.uint8)


def _theme_strength(fact_index: FactIndex, themes: Sequence[str]) -> Array:
    """For every film, the sum of its weights for these themes."""
    keys, total = ["".join(words(theme)) for theme in themes], np.zeros(len(fact_index.has_facts), np.float32)
    for labels in (fact_index.themes, fact_index.genres, fact_index.subjects):
        at = labels.by_label.positions(labels.names.keyed(keys))
        np.add.at(total, labels.by_label.ids[at], labels.by_label.weights[at])
    return total

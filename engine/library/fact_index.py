"""The searchable index of a catalogue's facts, as arrays by catalogue row.

Every library has a basic index, built from titles, genres, directors and themes. Fetching facts adds a fuller one.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.catalogue.index import TitleIndex
from engine.catalogue.stems import stem
from engine.catalogue.traits import Array
from engine.library.certificates import minimum_age
from engine.library.contents import file_info_from
from engine.library.facts import LISTS, Holds
from engine.library.labels import Labels, NameIndex, no_labels, sorted_range, sparse_in
from engine.library.storage import open_arrays

PREFIX = "about_"
FINE = "fine_"
TRANSLATIONS = "translated_"
# The taste method's content model is trained on an index, so it is stored with it.
CONTENT_PREFIX = "placed_"
MOOD_PREFIX = "mood_"
# The small file that names the current index file. It is replaced only when a new index is complete.
INDEX_MARKER = "facts.json"
# An index of another format is built again, and stays in use until then if it can be opened.
INDEX_FORMAT = 3
NO_AGE = -1
# Where a word can appear: a synopsis; a theme, genre, country or language; a title; a person's name.
FIELDS = ("plot", "topic", "title", "name")


def unpacked(vectors: Array) -> Array:
    """Convert embeddings from their stored bytes back to unit vectors."""
    floats = vectors.astype(np.float32)
    floats *= np.float32(1 / 127)
    return floats


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


class FactIndex:
    """Each film's people, countries, themes and words, with their embeddings."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        # The fine clusters are computed from the rest of the index, so they are stored and replaced with it.
        self.fine = _under(FINE, arrays)
        self.content_arrays = _under(CONTENT_PREFIX, arrays)
        self.moods = _under(MOOD_PREFIX, arrays)  # every film's score for each mood
        self.translations = TitleIndex(titles) if (titles := _under(TRANSLATIONS, arrays)) else None
        arrays = _under(PREFIX, arrays)
        self.people = NameIndex(arrays, "people")
        # One table for each list in `Facts`, under the list's name, and three more.
        self.labels = {
            name: self._labels(arrays, name, self.people if each.holds is Holds.PEOPLE else None)
            for name, each in LISTS.items()
            if each.holds is not Holds.TITLES
        }
        self.directors, self.writers, self.cast = self.labels["directors"], self.labels["writers"], self.labels["cast"]
        self.countries, self.languages = self.labels["countries"], self.labels["languages"]
        self.genres, self.series, self.subjects = self.labels["genres"], self.labels["series"], self.labels["subjects"]
        self.labels |= {name: self._labels(arrays, name) for name in ("themes", "kinds", "certificates")}
        self.themes, self.kinds = self.labels["themes"], self.labels["kinds"]
        self.certificates = self.labels["certificates"]
        self.has_facts, self.is_television = arrays["has_facts"], arrays["is_television"]  # by row
        self.renown = arrays["renown"]  # by person: how well known their films are
        # The sorted stems of all words, and an inverted index from stems to films for each field.
        self.stems, self.rarity = arrays["stems"], arrays["rarity"]
        self.postings = {name: sparse_in(arrays, name) for name in FIELDS}
        # Word embeddings, as unit vectors times 127. They are empty in a preview library.
        self.stem_vectors, self.stem_weights = arrays["stem_vectors"], arrays["stem_weights"]
        self.vector_of = arrays["vector_of"]  # for each stem, its row in those two arrays, or -1
        self.plot_vectors, self.topic_vectors = arrays["plot_vectors"], arrays["topic_vectors"]
        # Shortened embeddings of the best-known films, small enough to search on every key press.
        self.sketches, self.sketched_rows = arrays["sketches"], arrays["sketched_rows"]
        self._to_topics, self._to_topics_offset = arrays["to_topics"], arrays["to_topics_offset"]
        self._spellings = arrays["spellings"]

    @staticmethod
    def _labels(arrays: Mapping[str, Array], name: str, people: NameIndex | None = None) -> Labels:
        """A type of label that was added after the index was built reads as empty."""
        if f"{name}_by_film_ids" not in arrays:
            arrays = no_labels(name, len(arrays["has_facts"]), len(people or ()))
        return Labels(arrays, name, people)

    @cached_property
    def minimum_ages(self) -> Array:
        """For every film, the youngest age that its certificate allows, or `NO_AGE`."""
        names, found = self.certificates.names, np.full(len(self.has_facts), NO_AGE, np.int8)
        ages = [minimum_age(names[number]) for number in range(len(names))]
        by_number = np.array([NO_AGE if age is None else age for age in ages], np.int8)
        found[self.certificates.has_any] = by_number[self.certificates.by_film.ids]
        return found

    def stem_number(self, word: str) -> int | None:
        return next(iter(sorted_range(self.stems, stem(word), whole=True)), None)

    def spelling(self, number: int) -> str:
        return str(self._spellings.item(number).decode())

    def meaning_of(self, stems: Array) -> Array:
        """The combined embedding of some stems, as a unit vector. All zeros if none of them has an embedding."""
        rows = self.vector_of[stems]
        rows = rows[rows >= 0]
        total = self.stem_weights[rows] @ self.stem_vectors[rows].astype(np.float32)
        return np.asarray(total / (np.linalg.norm(total) + 1e-9), np.float32)

    def as_topics(self, meaning: Array) -> Array:
        """Map an embedding into the space of `topic_vectors`."""
        if not meaning.any():
            return meaning
        topics = meaning @ self._to_topics + self._to_topics_offset
        return np.asarray(topics / np.linalg.norm(topics))


class StoredIndex(NamedTuple):
    fact_index: FactIndex
    facts_stamp: str  # the fact store's stamp when the index was built
    is_outdated: bool  # another version of Matinee built it


def open_index(folder: Path) -> StoredIndex | None:
    """Open the fact index in a library's folder. A damaged one counts as missing, so it gets rebuilt."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads((folder / INDEX_MARKER).read_bytes())
        arrays = open_arrays(folder / stored["file"], file_info_from(**stored["receipt"]))
        return StoredIndex(FactIndex(arrays), stored["facts"], stored.get("format") != INDEX_FORMAT)
    return None

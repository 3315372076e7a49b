"""Sorted tables of titles and of words, which search and matching look films up in."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import respelled, title_parts, without_article, words
from engine.catalogue.traits import Array

# Longer names and words are cut, the same way in the index and in a query.
NAME_LENGTH, WORD_LENGTH = 56, 16


class Kind(IntEnum):
    """How a name relates to its film, the closest first."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELLED = 2  # a title or other title, without its article or with its numbers in digits
    PART = 3  # one side of a colon
    HINT = 4  # never in the index: matching's word for a title that only starts or ends with the film's


def spellings(title_words: list[str]) -> list[str]:
    """A title's key, then the looser keys that it also goes by."""
    bare = without_article(title_words)
    return list(dict.fromkeys("".join(form)[:NAME_LENGTH] for form in (title_words, bare, respelled(bare))))


def _names(title: str, title_words: list[str], kind: Kind) -> Iterator[tuple[str, Kind]]:
    exact, *looser = spellings(title_words)
    yield exact, kind
    for key in looser:
        yield key, Kind.RESPELLED
    for part in title_parts(title):
        for key in spellings(words(part)):
            yield key, Kind.PART


def index_arrays(films: Sequence[Film]) -> dict[str, Array]:
    keys: list[str] = []
    kinds: list[int] = []
    all_words: list[str] = []
    names_each, words_each, title_lengths = [], [], []
    for film in films:
        names: dict[str, Kind] = {}
        longest = 1
        film_words = {word for director in film.directors for word in words(director)}
        for position, title in enumerate((film.title, *film.other_titles)):
            title_words = words(title)
            film_words.update(title_words)
            longest = max(longest, len(without_article(title_words)))
            for key, kind in _names(title, title_words, Kind.OTHER_TITLE if position else Kind.TITLE):
                if names.setdefault(key, kind) > kind:
                    names[key] = kind
        keys += names
        kinds += names.values()
        all_words += film_words
        title_lengths.append(min(longest, 255))
        names_each.append(len(names))
        words_each.append(len(film_words))
    name_keys, name_rows, order = _sorted(keys, NAME_LENGTH, names_each)
    word_keys, word_rows, _ = _sorted(all_words, WORD_LENGTH, words_each)
    vocabulary, word_starts = np.unique(word_keys, return_index=True)
    return {
        "name_keys": name_keys,
        "name_rows": name_rows,
        "name_kinds": np.array(kinds, np.uint8)[order],
        "name_lengths": np.strings.str_len(name_keys).astype(np.uint8),
        "word_keys": vocabulary,
        "word_starts": np.append(word_starts, len(word_rows)),
        "word_rows": word_rows,
        "title_lengths": np.array(title_lengths, np.uint8),
    }


def _sorted(keys: list[str], length: int, each: list[int]) -> tuple[Array, Array, Array]:
    packed = np.array(keys, f"S{length}")
    order = packed.argsort(kind="stable")
    return packed[order], np.repeat(np.arange(len(each), dtype=np.int32), each)[order], order


class TitleIndex:
    """Looks up what `index_arrays` wrote."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.keys, self.rows, self.kinds = arrays["name_keys"], arrays["name_rows"], arrays["name_kinds"]
        self._arrays = arrays

    def named(self, key: str) -> list[tuple[int, Kind]]:
        """The films that go by exactly this key, and in which way."""
        wanted = np.array(key, self.keys.dtype)
        found = slice(self.keys.searchsorted(wanted), self.keys.searchsorted(wanted, "right"))
        return list(zip(self.rows[found].tolist(), map(Kind, self.kinds[found].tolist()), strict=True))

    def starting_with(self, prefixes: Sequence[str]) -> tuple[Array, Array]:
        """Positions of the names that start with any prefix, and the share of each name that the prefix covers."""
        wanted = np.array(prefixes, self.keys.dtype)
        first = self.keys.searchsorted(wanted)
        # Most prefixes are guesses at a typo and start nothing, so one search is saved on each of those.
        starts_one = np.strings.startswith(self.keys[np.minimum(first, len(self.keys) - 1)], wanted)
        wanted, first = wanted[starts_one], first[starts_one]
        last = _end_of_prefixes(self.keys, wanted)
        positions = _spans(first, last)
        typed = np.repeat(np.strings.str_len(wanted), last - first)
        return positions, typed / self._arrays["name_lengths"][positions]

    def with_word(self, forms: Sequence[str], *, whole: bool) -> Array:
        """Rows of the films with any of these words, or with a word that starts so. A row may repeat."""
        vocabulary, starts = self._arrays["word_keys"], self._arrays["word_starts"]
        wanted = np.array(forms, vocabulary.dtype)
        first = vocabulary.searchsorted(wanted)
        if whole:
            first = first[vocabulary[np.minimum(first, len(vocabulary) - 1)] == wanted]
        last = first + 1 if whole else _end_of_prefixes(vocabulary, wanted)
        return self._arrays["word_rows"][_spans(starts[first], starts[last])]

    def names_of(self, films: Array) -> tuple[Array, list[str]]:
        """The rows and keys of the whole names of the films where `films` is true."""
        positions = np.flatnonzero(films[self.rows] & (self.kinds < Kind.PART))
        return self.rows[positions], [key.decode() for key in self.keys[positions].tolist()]

    @property
    def title_lengths(self) -> Array:
        """How many words each film's longest title has."""
        return self._arrays["title_lengths"]


def _end_of_prefixes(keys: Array, prefixes: Array) -> Array:
    return keys.searchsorted(np.strings.add(prefixes, b"~").astype(keys.dtype), "right")


def _spans(first: Array, last: Array) -> Array:
    """Every position in the ranges first[i]:last[i]."""
    lengths = last - first
    spans: Array = np.repeat(last - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    return spans

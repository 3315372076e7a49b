"""Sorted tables of titles and words, used by search and matching to look films up."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import (
    joined_titles,
    respelled,
    title_key,
    title_parts,
    with_article_first,
    without_article,
    without_maker,
    words,
)
from engine.catalogue.traits import Array

# Longer names and words are truncated, in the index and in queries alike.
NAME_LENGTH, WORD_LENGTH = 56, 16


class NameKind(IntEnum):
    """How an indexed name relates to its film, from closest to loosest."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELLED = 2  # without its article, with its numbers in digits, or one of two titles joined by "or"
    TAIL = 3  # the part after a colon, or after a name such as "Monty Python's"
    HEAD = 4  # the part before the first colon


_KINDS = tuple(NameKind)


def spellings(title_words: list[str]) -> list[str]:
    """A title's exact key, followed by looser keys: without its article, and with numbers as digits."""
    bare = without_article(title_words)
    return list(dict.fromkeys("".join(form)[:NAME_LENGTH] for form in (title_words, bare, respelled(bare))))


def _names(title: str, title_words: list[str], kind: NameKind) -> Iterator[tuple[str, NameKind]]:
    exact, *looser = spellings(title_words)
    yield exact, kind
    for key in looser:
        yield key, NameKind.RESPELLED
    parts = dict.fromkeys(joined_titles(title), NameKind.RESPELLED)
    for position, part in enumerate(title_parts(title)):
        parts.setdefault(part, NameKind.TAIL if position else NameKind.HEAD)
    if (short_title := without_maker(title)) != title:
        parts.setdefault(short_title, NameKind.TAIL)
    for part, part_kind in parts.items():
        for key in spellings(words(part)):
            yield key, part_kind


def index_arrays(films: Sequence[Film]) -> dict[str, Array]:
    keys: list[str] = []
    kinds: list[int] = []
    all_words: list[str] = []
    names_each, words_each, title_lengths = [], [], []
    for film in films:
        names: dict[str, NameKind] = {}
        longest = 1
        film_words = {word for director in film.directors for word in words(director)}
        main_title = film.movielens_title or film.title
        for title in (film.title, *film.other_titles):
            title_words = words(title)
            film_words.update(title_words)
            longest = max(longest, len(without_article(title_words)))
            for key, kind in _names(
                title, title_words, NameKind.TITLE if title == main_title else NameKind.OTHER_TITLE
            ):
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


def translation_arrays(films: Sequence[Film], translations: Sequence[Sequence[str]]) -> dict[str, Array]:
    """An index of each film's titles in other languages, leaving out those that the catalogue already has."""
    titled: dict[int, Film] = {}
    for row, titles in enumerate(translations):
        listed = {title_key(title) for title in (films[row].title, *films[row].other_titles)} if titles else set()
        if new := [title for title in titles if title_key(title) not in listed]:
            titled[row] = Film(new[0], other_titles=tuple(new[1:]))
    if not titled:
        return {}
    arrays, rows = index_arrays(list(titled.values())), np.array(list(titled), np.int32)
    title_lengths = np.ones(len(films), np.uint8)
    title_lengths[rows] = arrays["title_lengths"]
    arrays["name_rows"], arrays["word_rows"] = rows[arrays["name_rows"]], rows[arrays["word_rows"]]
    arrays["name_kinds"] = np.maximum(arrays["name_kinds"], np.uint8(NameKind.OTHER_TITLE))
    checksum = zlib.crc32(arrays["name_keys"].tobytes() + arrays["name_rows"].tobytes())
    return arrays | {"title_lengths": title_lengths, "checksum": np.array([checksum], np.uint32)}


def _sorted(keys: list[str], length: int, each: list[int]) -> tuple[Array, Array, Array]:
    packed = np.array(keys, f"S{length}")
    order = packed.argsort(kind="stable")
    return packed[order], np.repeat(np.arange(len(each), dtype=np.int32), each)[order], order


class TitleIndex:
    """Finds films in the arrays that `index_arrays` built."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.keys, self.rows, self.kinds = arrays["name_keys"], arrays["name_rows"], arrays["name_kinds"]
        self._arrays = arrays

    def films_named(self, *titles: str) -> dict[int, NameKind]:
        """The rows that match any of these titles, each with its closest kind of match."""
        named: dict[int, NameKind] = {}
        for title in titles:
            for looser, key in enumerate(spellings(words(with_article_first(title)))):
                at_best = NameKind.RESPELLED if looser else NameKind.TITLE
                for row, kind in self._with_key(key):
                    named[row] = min(named.get(row, NameKind.HEAD), max(kind, at_best))
        return named

    def films_called(self, title: str) -> list[int]:
        """The rows that have exactly this title, ignoring case, accents and punctuation."""
        key = "".join(words(with_article_first(title)))[:NAME_LENGTH]
        return [row for row, kind in self._with_key(key) if kind <= NameKind.OTHER_TITLE]

    def films_with(self, word: str) -> int:
        """How many films have this word, in a title or in a director's name."""
        vocabulary, starts = self._arrays["word_keys"], self._arrays["word_starts"]
        wanted = np.array(word, vocabulary.dtype)
        return int(starts[vocabulary.searchsorted(wanted, "right")] - starts[vocabulary.searchsorted(wanted)])

    def _with_key(self, key: str) -> list[tuple[int, NameKind]]:
        wanted, found = key.encode(), []
        at = int(self.keys.searchsorted(np.array(wanted, self.keys.dtype)))
        while at < len(self.keys) and self.keys.item(at) == wanted:
            found.append((self.rows.item(at), _KINDS[self.kinds.item(at)]))
            at += 1
        return found

    def starting_with(self, prefixes: Sequence[str]) -> tuple[Array, Array]:
        """Positions of the names that start with any prefix, and the share of each name that the prefix covers."""
        wanted: Array = np.array(prefixes, self.keys.dtype)
        first = self.keys.searchsorted(wanted)
        # Most prefixes are typo guesses that match nothing. Dropping them here saves a second search for each.
        starts_one = np.strings.startswith(self.keys[np.minimum(first, len(self.keys) - 1)], wanted)
        wanted, first = wanted[starts_one], first[starts_one]
        last = end_of_prefixes(self.keys, wanted)
        positions = spans(first, last)
        typed = np.repeat(np.strings.str_len(wanted), last - first)
        return positions, typed / self._arrays["name_lengths"][positions]

    def with_word(self, forms: Sequence[str], *, whole: bool) -> Array:
        """Rows of films with any of these words. Unless `whole`, prefixes match too. A row may repeat."""
        vocabulary, starts = self._arrays["word_keys"], self._arrays["word_starts"]
        wanted = np.array(forms, vocabulary.dtype)
        first = vocabulary.searchsorted(wanted)
        if whole:
            first = first[vocabulary[np.minimum(first, len(vocabulary) - 1)] == wanted]
        last = first + 1 if whole else end_of_prefixes(vocabulary, wanted)
        return self._arrays["word_rows"][spans(starts[first], starts[last])]

    def names_of(self, films: Array) -> tuple[Array, list[str]]:
        """The rows and keys of the full titles of the films selected by the mask `films`."""
        positions = np.flatnonzero(films[self.rows] & (self.kinds <= NameKind.RESPELLED))
        return self.rows[positions], [key.decode() for key in self.keys[positions].tolist()]

    @property
    def checksum(self) -> str:
        """Changes whenever the titles do. Only an index of translations has one."""
        return str(self._arrays["checksum"].item())

    @property
    def title_lengths(self) -> Array:
        """How many words each film's longest title has."""
        return self._arrays["title_lengths"]


# Gives the index of titles in other languages, if there is one. They come with facts, so they can arrive at any time.
type Translations = Callable[[], TitleIndex | None]


def no_translations() -> None:
    return None


def end_of_prefixes(keys: Array, prefixes: Array) -> Array:
    return np.asarray(keys.searchsorted(np.strings.add(prefixes, b"~").astype(keys.dtype), "right"))


def spans(first: Array, last: Array) -> Array:
    """The ranges first[i]:last[i], concatenated."""
    lengths = last - first
    positions: Array = np.repeat(last - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    return positions

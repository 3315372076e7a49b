"""A chunk of a person's records, in the forms needed for filtering and sorting. Each form is built on first use."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import bare_words
from engine.catalogue.traits import Array, Traits
from engine.library.facts import Facts
from engine.markup.reviews import readable_text
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.viewing import TEXT_FIELDS
from engine.query.model import TermKind
from engine.query.terms import TITLE, WORD
from engine.state.facts_cache import FactsCache
from engine.state.word_search import WordIndex, searchable_text

# Titles are sorted by their first 48 characters. Ties stay in the order in which they were added.
_TITLE_KEY = "S48"
type _Stored = dict[str, Any]


class RecordChunk:
    """A snapshot of some records. `is_current` says which of them have not changed since it was made."""

    def __init__(self, linked: LinkedProfile, facts: FactsCache, ids: Array, traits: Traits) -> None:
        self._records, self._catalogue, self._facts_cache = linked.profile.records, linked.library.catalogue, facts
        self.ids, self._numbers, self._traits = ids, ids.tolist(), traits
        self.is_current = np.ones(len(ids), bool)
        self._word_indexes: dict[TermKind, WordIndex] = {}
        self._facts_stamp = facts.stamp

    @cached_property
    def viewings(self) -> Array:
        """`film` is a position in `ids`, and `stars` is NaN where there are none."""
        numbers, films, stars, rewatch = self._viewing_columns("id", "film", "stars", "rewatch")
        table = np.empty(len(numbers), [("id", np.int64), ("film", np.intp), ("stars", np.float32), ("rewatch", bool)])
        table["id"], table["film"] = numbers, np.searchsorted(self.ids, films)
        table["stars"], table["rewatch"] = [each or np.nan for each in stars], rewatch
        return table

    @cached_property
    def has_note(self) -> Array:
        """For each of `viewings`."""
        return np.array([bool(note.strip()) for note in self._viewing_columns("note")[0]], bool)

    @cached_property
    def has_watchlist_note(self) -> Array:
        return np.array([bool(note) for note in self._records.film_columns(self._numbers, "wanted_note")[0]], bool)

    @cached_property
    def tagged(self) -> dict[str, Array]:
        """For each tag, positions in `viewings`."""
        by_tag_list: dict[str, list[int]] = defaultdict(list)
        found: dict[str, list[int]] = defaultdict(list)
        for at, tags in enumerate(self._viewing_columns("tags")[0]):
            by_tag_list[tags].append(at)
        for tags, positions in by_tag_list.items():
            for tag in set(json.loads(tags)):
                found[tag] += positions
        return {tag: np.array(positions) for tag, positions in found.items()}

    @cached_property
    def entries(self) -> WordIndex:
        """The words of each viewing's texts, date and tags. The owners are positions in `viewings`."""
        sources, dates, tags, *columns = self._viewing_columns("source", "date", "tags", *TEXT_FIELDS)
        notes = map(" ".join, zip(*columns, strict=True))
        tag_words = {each: searchable_text(*json.loads(each)) for each in set(tags)}
        texts = (
            " ".join(
                (
                    note and searchable_text(readable_text(note, source)),
                    (date or "").replace("-", " "),
                    tag_words[tagged],
                )
            )
            for note, source, date, tagged in zip(notes, sources, dates, tags, strict=True)
        )
        return WordIndex(range(len(sources)), texts)

    @cached_property
    def runtimes(self) -> Array:
        """Zero where unknown."""
        minutes = np.where(self._traits.row >= 0, self._catalogue.runtime[self._traits.row], 0)
        recorded = self._records.ids_with_detail("runtime", self.ids[minutes == 0].tolist())
        own = [each.get("runtime", 0) for each in self._records.intended_details(recorded)]
        minutes = minutes.astype(np.float64)
        minutes[np.searchsorted(self.ids, recorded)] = own
        return minutes

    @cached_property
    def title_keys(self) -> Array:
        titles = (
            self._catalogue.film(row).title if row >= 0 else self._stored[at]["title"]
            for at, row in enumerate(self._traits.row.tolist())
        )
        return np.array([" ".join(bare_words(title)) for title in titles], _TITLE_KEY)

    @cached_property
    def wanted_on(self) -> Array:
        (days,) = self._records.film_columns(self._numbers, "wanted_on")
        return np.array([(each or "")[:10] for each in days], "datetime64[D]")

    def names(self, kind: TermKind) -> WordIndex:
        """The texts that a kind of term searches. For WORD, that is everything. The owners are positions in `ids`."""
        if self._facts_stamp != self._facts_cache.stamp and (self._traits.row < 0).any():
            self._word_indexes, self._facts_stamp = {}, self._facts_cache.stamp
        if kind not in self._word_indexes:
            self._word_indexes[kind] = self._all_words_index() if kind is WORD else self._names_index(kind)
        return self._word_indexes[kind]

    def _names_index(self, kind: TermKind) -> WordIndex:
        each_film = enumerate(zip(self._stored, self._facts(), strict=True))
        named = [(at, name) for at, (film, facts) in each_film for name in _names_to_search(kind, film, facts)]
        return WordIndex((at for at, _ in named), (searchable_text(name) for _, name in named))

    def _all_words_index(self) -> WordIndex:
        (notes,) = self._records.film_columns(self._numbers, "wanted_note")
        texts = map(_all_words, self._stored, self._traits.year.tolist(), notes, self._facts())
        return WordIndex(range(len(notes)), texts)

    @cached_property
    def _stored(self) -> list[_Stored]:
        return self._records.intended_details(self._numbers)

    def _facts(self) -> list[Facts]:
        """The facts of the person's own films. The library's index covers the other films."""
        found = [Facts(0)] * len(self.ids)
        own = [at for at in np.flatnonzero(self._traits.row < 0).tolist() if "imdb" in self._stored[at]]
        films = [Film("", imdb=self._stored[at]["imdb"]) for at in own]
        for at, facts in zip(own, self._facts_cache.of(films), strict=True):
            found[at] = facts
        return found

    def _viewing_columns(self, *names: str) -> list[list[Any]]:
        return self._records.viewing_columns(self._numbers, *names)


def _names_to_search(kind: TermKind, film: _Stored, facts: Facts) -> Sequence[str]:
    if kind is TITLE:
        return (" ".join((film["title"], *film.get("other_titles", ()), *film.get("directors", ()))),)
    return kind.names.in_record(film, facts) if kind.names else ()


def _all_words(film: _Stored, year: int, note: str, facts: Facts) -> str:
    texts = [str(year or ""), *film.get("other_titles", ()), *film.get("directors", ()), *film.get("genres", ()), note]
    if facts.imdb:
        texts += [*facts.directors, *facts.cast, *facts.countries, *facts.languages, *facts.genres, facts.synopsis]
    # A title without letters, such as ★, gets a word only when it is split on its own.
    return searchable_text(film["title"], " ".join(texts))

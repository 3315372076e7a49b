"""Looking up titles among the person's own films, which are not in the catalogue."""

from collections.abc import Callable

from engine.catalogue.film import Film
from engine.catalogue.index import NAME_LENGTH, NameKind, TitleIndex, index_arrays, spellings
from engine.catalogue.titles import with_article_first, with_long_forms, words
from engine.profiles.linking.linked_profile import LinkedProfile


class OwnFilms:
    def __init__(self, linked: LinkedProfile) -> None:
        self._linked = linked
        self._indexed_at: str | None = None
        self._films: list[Film] = []
        self._index: TitleIndex | None = None

    def indexed(self) -> tuple[list[Film], TitleIndex]:
        """The own films, plus the catalogue's films whose directors are known only from the person's records."""
        linked, records = self._linked, self._linked.profile.records
        if self._index is None or self._indexed_at != linked.profile.revision:
            rows, listed = linked.links.row_of, linked.library.catalogue.traits.director
            no_director = [each for each in records.ids_with_detail("directors", rows) if not listed[rows[each]]]
            numbers = linked.own_ids() + [each for each in no_director if records[each].film.directors]
            films = [linked.film(records[number]) for number in sorted(numbers)]
            if self._index is None or films != self._films:
                self._films, self._index = films, TitleIndex(index_arrays(films))
            self._indexed_at = linked.profile.revision
        return self._films, self._index

    def named(self, title: str) -> list[tuple[Film, NameKind]]:
        """The own films with this title. For speed, only those that pass a quick filter are indexed."""
        linked, records = self._linked, self._linked.profile.records
        numbers, might_match = linked.own_ids(), _prefilter(title)
        films = [
            linked.film(records[number])
            for number, details in zip(numbers, records.intended_details(numbers), strict=True)
            if might_match(details["title"]) or any(map(might_match, details.get("other_titles", ())))
        ]
        return [(films[row], kind) for row, kind in TitleIndex(index_arrays(films)).films_named(title).items()]


def _prefilter(typed: str) -> Callable[[str], bool]:
    """A quick test, passed by every title that the index would find for `typed` and by few others.

    A name in the index is some of a title's words run together, so it starts with one of them and ends with one.
    """
    keys = spellings(words(with_article_first(typed)))
    if not any(each.isascii() and each.isalnum() for each in typed) or NAME_LENGTH in map(len, keys):
        return lambda title: True  # a key that was cut short, or made of symbols, cannot be tested this way
    starts = with_long_forms({key[:end] for key in keys for end in range(1, len(key) + 1)})
    ends = with_long_forms({key[start:] for key in keys for start in range(len(key))})

    def passes(title: str) -> bool:
        title_words = words(title)
        # In a title with asides, an article such as L' may be moved and joined to the next word.
        return not (starts.isdisjoint(title_words) or ends.isdisjoint(title_words)) or "  (" in title

    return passes

"""The two halves of a reason: what the person did with one film, and what it has in common with another."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from engine.catalogue.genres import GENRES
from engine.catalogue.stems import STOP_WORDS, label_key
from engine.catalogue.titles import bare_words, words
from engine.library.labels import Labels
from engine.recommend.interface import History
from engine.recommend.taste.scoring import TasteModel
from engine.recommend.taste.settings import REASONS, WEIGHTING

SAME_SERIES, SAME_DIRECTOR, SAME_FANS = "in the same series", "by the same director", "which has many of the same fans"
# Broad genres and techniques, which films can share without being alike.
_TOO_BROAD = {
    label_key(name)
    for name in (*GENRES, "Science fiction", "Family", "History", "Biography", "Music", "Epic", "Independent",
                 "Computer animation", "Computer-animated", "Adult animation", "Traditionally animated", "Animated")
}  # fmt: skip


def what_you_did(history: History, position: int, title: str) -> str:
    stars = history.stars[position]
    if history.liked[position] and not stars >= WEIGHTING.liked_from:
        return f"You liked {title}"
    if np.isfinite(stars):
        return f"You rated {title} {stars:g}★"
    return f"You saw {title}" if history.seen[position] else f"You want to see {title}"


class InCommon:
    """Compares one film of the library with others."""

    def __init__(self, model: TasteModel, row: int) -> None:
        self._model, self._fact_index, self._row = model, model.fact_index, row

    def with_film(self, row: int) -> str:
        """The most telling thing, worded to follow the other film's title. Empty if there is nothing."""
        return next(self._phrases(row), "") if min(row, self._row) >= 0 else ""

    def can_compare_fans(self, row: int) -> bool:
        counts = self._model.library.counts
        return min(row, self._row) >= 0 and min(counts.item(row), counts.item(self._row)) >= REASONS.fewest_ratings

    def _phrases(self, row: int) -> Iterator[str]:
        fact_index, series = self._fact_index, self._model.content.series
        # Series are mostly detected by title, so exclude films that merely have the same title.
        if series.item(row) == series.item(self._row) and self._title_words(row) != self._title_words(self._row):
            yield SAME_SERIES
        if self._in_both_credits(fact_index.directors, row):
            yield SAME_DIRECTOR
        for name in self._shared_leads(row):
            yield f"also with {name}"
        for name in self._in_both_credits(fact_index.writers, row):
            yield f"also written by {name}"
        theirs = self._central_themes(row) if self._own_themes else {}
        for key, name in self._own_themes.items():
            if key in theirs:
                kind = "genre" if len(fact_index.genres.names.called(name)) else "theme"
                yield f"which shares the {kind} “{name.lower()}”"

    def _title_words(self, row: int) -> list[str]:
        return bare_words(self._model.library.catalogue.film(row).title)

    def _in_both_credits(self, people: Labels, row: int) -> list[str]:
        own, theirs = (_numbers(people, each)[: REASONS.first_credits] for each in (self._row, row))
        return [people.names[number] for number in own if number in theirs]

    def _shared_leads(self, row: int) -> list[str]:
        """The actors in both films, without those who are only in the supporting cast of both."""
        cast = self._fact_index.cast
        own, theirs = _weights(cast, self._row), _weights(cast, row)
        return [cast.names[actor] for actor in own if own[actor] * theirs.get(actor, 0) >= REASONS.least_billing]

    @cached_property
    def _own_themes(self) -> dict[str, str]:
        return self._central_themes(self._row)

    def _central_themes(self, row: int) -> dict[str, str]:
        """What a film is mainly about, by `label_key`."""
        index = self._fact_index
        subjects = _narrow(index.subjects, row)[: REASONS.most_central]
        # A film is given any genre that fits a part of it. The central ones are also in its tags or its synopsis.
        genres = [
            name for name in _narrow(index.genres, row) if self._in_tags(name, row) or self._in_synopsis(name, row)
        ]
        # Many tags, such as "classic", are opinions. One that is some film's subject or genre is not.
        tags = [
            name
            for name in _narrow(index.themes, row, REASONS.least_theme)[: REASONS.most_central]
            if len(index.subjects.names.called(name)) or len(index.genres.names.called(name))
        ]
        return {label_key(name): name for name in (*subjects, *tags, *genres)}

    def _in_tags(self, name: str, row: int) -> bool:
        themes = self._fact_index.themes
        spellings = ["".join(words(name)), label_key(name), label_key(name) + "s"]
        return any(themes.by_film.has(row, number) for number in themes.names.keyed(spellings).tolist())

    def _in_synopsis(self, name: str, row: int) -> bool:
        index = self._fact_index
        stems = [index.stem_number(word) for word in words(name) if word not in STOP_WORDS]
        return all(stem is not None and index.postings["plot"].has(stem, row) for stem in stems)


def _weights(labels: Labels, row: int) -> dict[int, float]:
    table, at = labels.by_film, labels.by_film.at(row)
    return dict(zip(table.ids[at].tolist(), table.weights[at].tolist(), strict=True))


def _numbers(labels: Labels, row: int, least: float = 0) -> list[int]:
    return [number for number, weight in _weights(labels, row).items() if weight >= least]


def _narrow(labels: Labels, row: int, least: float = 0) -> list[str]:
    """A film's labels, without those that are too common to say anything."""
    numbers, most = (
        _numbers(labels, row, least),
        max(REASONS.commonest_theme * len(labels.by_film.ids), REASONS.always_rare),
    )
    sizes = labels.by_label.lengths(np.array(numbers, np.intp)).tolist()
    names = [labels.names[number] for number, size in zip(numbers, sizes, strict=True) if size <= most]
    return [name for name in names if label_key(name) not in _TOO_BROAD]

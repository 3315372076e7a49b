"""The words that can name a fine cluster, each with the films that it applies to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.genres import GENRES, SHOWN_GENRES
from engine.catalogue.stems import label_key
from engine.catalogue.titles import words
from engine.catalogue.traits import Array, Traits
from engine.library.fact_index import FactIndex
from engine.library.labels import Labels
from engine.recommend.fine.wording import (
    ENGLISH_SPEAKING,
    FOREIGN,
    REGIONS,
    USUAL_ORIGIN,
    NameWord,
    WordRole,
    origin_of,
    word_for,
)

# A theme is a word only if this many of the well-known films have it.
_FEWEST_FILMS, _MOST_THEMES = 12, 800
# A tag describes a film only from this weight up. Below it, too few of the film's taggers chose it.
_LEAST_WEIGHT = 0.45
_CLASSIC_BEFORE, _SILENT_BEFORE, _RECENT_YEARS = 1965, 1930, 10
# This share of the well-known films are acclaimed.
_ACCLAIMED = 0.35


class NameVocabulary(NamedTuple):
    words: list[NameWord]
    applies: Array  # bool: words by films

    def of(self, *roles: WordRole) -> Array:
        return np.flatnonzero([word.role in roles for word in self.words])

    def true_of(self, chosen: Sequence[int]) -> Array:
        """A mask of the films that all these words apply to."""
        return np.asarray(self.applies[list(chosen)].all(0))


def vocabulary_of(
    films: Sequence[Film], traits: Traits, fact_index: FactIndex, means: Array, known: Array
) -> NameVocabulary:
    """`known` has the rows of the well-known films. `means` is 0 for a film with no ratings."""
    found: dict[NameWord, Array] = defaultdict(lambda: np.zeros(len(films), bool))
    for name in SHOWN_GENRES:
        found[NameWord(WordRole.GENRE, name.lower())] = traits.genres >> GENRES.index(name) & 1 > 0
    for word, rows in _themes(fact_index, known):
        found[word][rows] = True
    found |= {NameWord(WordRole.ORIGIN, text): mask for text, mask in _origins(films, fact_index, known).items()}
    found |= {NameWord(WordRole.ERA, text): mask for text, mask in _eras(traits.year, known).items()}
    found[NameWord(WordRole.ACCLAIM, "acclaimed")] = means > np.quantile(means[known][means[known] > 0], 1 - _ACCLAIMED)
    found[NameWord(WordRole.THEME, "arthouse")] |= _seem_arthouse(found)
    common = [word for word, mask in found.items() if mask[known].sum() >= _FEWEST_FILMS]
    return NameVocabulary(common, np.array([found[word] for word in common], bool).reshape(len(common), len(films)))


def _seem_arthouse(found: dict[NameWord, Array]) -> Array:
    """Few people use the tag "arthouse", so count acclaimed foreign dramas too."""
    crowd_pleasing = [found[NameWord(WordRole.GENRE, name)] for name in ("action", "animation", "musical", "children")]
    ruled_out = np.any([*crowd_pleasing, found[NameWord(WordRole.ORIGIN, "Indian")]], axis=0)
    needed = (
        NameWord(WordRole.GENRE, "drama"),
        NameWord(WordRole.ORIGIN, FOREIGN),
        NameWord(WordRole.ACCLAIM, "acclaimed"),
    )
    return np.asarray(np.all([found[word] for word in needed], axis=0) & ~ruled_out)


def _common(labels: Labels, known: Array) -> Iterator[tuple[str, Array]]:
    """The labels that many well-known films have, the commonest first, each with the films that it describes."""
    uses = np.bincount(labels.by_film.ids[labels.by_film.positions(known)])
    for number in np.argsort(-uses, kind="stable")[:_MOST_THEMES].tolist():
        if uses[number] >= _FEWEST_FILMS:
            films = labels.by_label.at(number)
            yield labels.names[number], labels.by_label.ids[films][labels.by_label.weights[films] >= _LEAST_WEIGHT]


def _themes(fact_index: FactIndex, known: Array) -> Iterator[tuple[NameWord, Array]]:
    spelled: dict[tuple[WordRole, str], NameWord] = {}
    for labels in (fact_index.genres, fact_index.themes, fact_index.subjects):
        for label, rows in _common(labels, known):
            word = word_for(label, is_genre=labels is fact_index.genres)
            yield spelled.setdefault((word.role, label_key(word.text)), word), rows


def _origins(films: Sequence[Film], fact_index: FactIndex, known: Array) -> dict[str, Array]:
    """Each origin's films, by a film's first country or, without one, by its tags and foreign-language titles."""
    origins: dict[str, Array] = defaultdict(lambda: np.zeros(len(films), bool))
    country, language = _firsts(fact_index.countries), _firsts(fact_index.languages)
    has_country = country >= 0
    # American co-productions, and English-language films that were only financed abroad, count as American.
    in_english = np.isin(language, fact_index.languages.names.called("English"))
    is_american = fact_index.countries.strengths(fact_index.countries.names.called("United States")) > 0
    for number in np.unique(country[has_country]).tolist():
        origin = origin_of(fact_index.countries.names[number])
        origins[origin] |= (country == number) & ~(is_american if origin in ENGLISH_SPEAKING else in_english)
    renamed = _have_foreign_titles(films, known) & ~has_country
    for label, rows in _common(fact_index.themes, known):
        if origin := origin_of(label):
            # A tag such as "japan" may only say where a film is set.
            is_sure = label in (origin.lower(), "bollywood")
            origins[origin][rows[(~has_country if is_sure else renamed)[rows]]] = True
    origins.pop("", None)
    for name, members in (*REGIONS.items(), (FOREIGN, origins.keys() - ENGLISH_SPEAKING)):
        for member in members & origins.keys():
            origins[name] |= origins[member]
    origins[FOREIGN] |= renamed
    origins.pop(USUAL_ORIGIN, None)
    return dict(sorted(origins.items()))


def _firsts(labels: Labels) -> Array:
    """Each film's first label, or -1."""
    starts, ids, _ = labels.by_film
    has_label = np.diff(starts) > 0
    firsts = np.full(len(has_label), -1)
    firsts[has_label] = ids[starts[:-1][has_label]]
    return firsts


def _have_foreign_titles(films: Sequence[Film], known: Array) -> Array:
    """Whether each film has a very different second title, with a word that no well-known film's title has."""
    english = {word for row in known.tolist() for word in words(films[row].title)}

    def is_foreign(other: str, title: str) -> bool:
        theirs = words(other)
        is_a_variant = other.isupper() or label_key(other) == label_key(title) or len({*theirs} & {*words(title)}) > 1
        return not is_a_variant and any(word.isalpha() and word not in english for word in theirs)

    return np.array([any(is_foreign(other, film.title) for other in film.other_titles) for film in films], bool)


def _eras(years: Array, known: Array) -> dict[str, Array]:
    def decade(start: int) -> str:
        return f"{start % 100 if start < 2000 else start}s"

    last = int(years[known].max())
    eras = {
        "silent-era": (years > 0) & (years < _SILENT_BEFORE),
        "classic": (years > 0) & (years < _CLASSIC_BEFORE),
        "modern": years >= 2000,
        "recent": years > max(last - _RECENT_YEARS, 0),
    }
    for start in range(_SILENT_BEFORE, last + 1, 10):
        eras[decade(start)] = years // 10 == start // 10
        if start + 10 <= min(last, 2000):
            eras[f"{decade(start)}–{decade(start + 10)}"] = (years >= start) & (years < start + 20)
    return eras

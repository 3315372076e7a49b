"""Builds the arrays of a fact index: each film's labels, and the words that describe it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from engine.build.compiler.embeddings import embedding_arrays, model_words, no_embeddings
from engine.build.compiler.label_arrays import NameTable, Pairs, label_arrays
from engine.build.datasets.dataset import Themes
from engine.catalogue.film import Film
from engine.catalogue.index import translation_arrays
from engine.catalogue.stems import STOP_WORDS, stem
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.fact_index import PREFIX, TRANSLATIONS
from engine.library.facts import JOBS, LISTS, Facts, FilmKind, Holds
from engine.library.labels import WORD_LENGTH, sparse_arrays
from engine.progress import Progress, silent

# A theme needs at least this many taggers to get its full weight.
_FULL_WEIGHT_TAGGERS = 4
# A film makes its writer or composer less well known than its director.
_CREW_RENOWN = 0.3
_LONGEST_SYNOPSIS = 3000
_GENRES_IN_WORDS = {"Film-Noir": "noir", "Sci-Fi": "sci-fi science fiction", "Children": "children kids"}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


class _Saturation(NamedTuple):
    """BM25's k1 and b for one field: the weight at which a word counts half, and how much length matters."""

    half_at: float
    by_length: float


_SATURATION = {
    "plot": _Saturation(1.0, 0.5),
    "topic": _Saturation(0.8, 0.1),
    "title": _Saturation(1.0, 0.6),
    "name": _Saturation(0.6, 0.0),
}


class _Vocabulary:
    """Gives each stem a number, in order of first appearance."""

    def __init__(self) -> None:
        self.stems: dict[str, int] = {}
        self.spellings: list[str] = []  # the shortest word seen for each stem
        self._number_of: dict[str, int] = {}

    def pairs(self, texts: Iterable[Sequence[str]]) -> Pairs:
        texts, known = list(texts), self._number_of
        for word in sorted(set(chain.from_iterable(texts)) - known.keys()):
            known[word] = -1 if word in STOP_WORDS else self._add(word)
        pairs = Pairs.listed([[known[word] for word in each] for each in texts])
        return pairs.where(pairs.ids >= 0)

    def through(self, pairs: Pairs, table: NameTable) -> Pairs:
        """Turn (film, label) pairs into (film, word) pairs, using the words of each label."""
        return pairs.through(self.pairs(table.words).compressed(len(table.words)))

    def _add(self, word: str) -> int:
        number = self.stems.setdefault(stem(word)[:WORD_LENGTH], len(self.stems))
        if number == len(self.spellings):
            self.spellings.append(word)
        elif len(word) < len(self.spellings[number]):
            self.spellings[number] = word
        return number


def fact_index_arrays(
    films: Sequence[Film],
    fame: Array,
    themes: Themes,
    facts: Mapping[int, Facts],
    progress: Progress = silent,
    *,
    with_embeddings: bool = True,
) -> dict[str, Array]:
    """Build the index. `facts` is keyed by IMDb id."""
    count, vocabulary, nothing = len(films), _Vocabulary(), Facts(0)
    known = [facts.get(film.imdb or 0, nothing) for film in films]
    arrays: dict[str, Array] = {"has_facts": np.array([each is not nothing for each in known], bool)}
    arrays["is_television"] = np.array([each.kind.is_television for each in known], bool)

    progress("Indexing people", 0)
    roles = _lists(known, Holds.PEOPLE)
    roles["directors"] = [film.directors or each.directors for film, each in zip(films, known, strict=True)]
    people = NameTable(name for lists in roles.values() for each in lists for name in each)
    credits = {role: people.pairs(lists, LISTS[role].decay) for role, lists in roles.items()}
    arrays |= people.arrays("people")
    for role, pairs in credits.items():
        arrays |= label_arrays(role, pairs, count, len(people.names))
    billed = Pairs.joined([credits["directors"], credits["cast"]])
    crew = Pairs.joined([credits[role] for role in JOBS if role not in ("directors", "cast")])
    credited = Pairs.joined([billed, crew._replace(weights=_CREW_RENOWN * crew.weights)])
    renown = np.bincount(credited.ids, credited.weights * fame[credited.rows] ** 4, len(people.names))
    arrays["renown"] = renown.astype(np.float32)

    progress("Indexing themes", 0.3)
    topical, named = _lists(known, Holds.TOPICS), _lists(known, Holds.NAMES)
    topical["kinds"] = [() if each.kind is FilmKind.UNKNOWN else (each.kind.value,) for each in known]
    named["certificates"] = [(each.certificate,) if each.certificate else () for each in known]
    topics = [vocabulary.pairs(_genre_words(film.genres) for film in films)]
    for name, lists in (topical | named).items():
        table = NameTable(chain.from_iterable(lists))
        pairs = table.pairs(lists, LISTS[name].decay if name in LISTS else 0)
        arrays |= table.arrays(name) | label_arrays(name, pairs, count, len(table.names))
        if name in topical:
            topics.append(vocabulary.through(pairs, table))
    is_person = themes.is_person | _among(themes.names, people)
    shown, given = _theme_pairs(themes, ~is_person, count)
    arrays |= shown.arrays("themes") | label_arrays("themes", given, count, len(shown.names))
    topics.append(vocabulary.through(given, shown))
    tagged_people, mentions = _theme_pairs(themes, is_person, count)

    progress("Indexing synopses", 0.5)
    fields = {
        "plot": vocabulary.pairs(_synopsis_words(each.synopsis) if each.synopsis else () for each in known),
        "topic": Pairs.joined(topics),
        "title": vocabulary.pairs(words(" ".join((film.title, *film.other_titles))) for film in films),
        "name": Pairs.joined([vocabulary.through(billed, people), vocabulary.through(mentions, tagged_people)]),
    }
    # Include common English words, so that a query can use words that no film here has.
    everyday = vocabulary.pairs([model_words() if with_embeddings else ()]).ids
    fields = {name: _saturated(pairs.summed(), _SATURATION[name], count) for name, pairs in fields.items()}
    stems = np.array(list(vocabulary.stems), f"S{WORD_LENGTH}")
    order = stems.argsort()
    place = order.argsort()
    fields = {name: pairs._replace(ids=place[pairs.ids]) for name, pairs in fields.items()}
    for name, pairs in fields.items():
        arrays |= sparse_arrays(name, pairs.transposed().compressed(len(stems)))
    films_with = np.max([np.bincount(pairs.ids, minlength=len(stems)) for pairs in fields.values()], axis=0)
    rarity = (np.log((count + 1) / (films_with + 1)) / np.log(count + 1)).clip(0.05).astype(np.float32)
    spellings = [vocabulary.spellings[number] for number in order.tolist()]
    arrays |= {"stems": stems[order], "spellings": np.array(spellings, f"S{WORD_LENGTH + 4}"), "rarity": rarity}

    progress("Computing embeddings", 0.7)
    if with_embeddings:
        arrays |= embedding_arrays(spellings, place[everyday], rarity, fields, fame)
    else:
        arrays |= no_embeddings(len(stems), count)
    translations = translation_arrays(films, [each.other_titles for each in known])
    groups = {PREFIX: arrays, TRANSLATIONS: translations}
    return {prefix + name: array for prefix, group in groups.items() for name, array in group.items()}


def _lists(known: Sequence[Facts], holds: Holds) -> dict[str, list[tuple[str, ...]]]:
    """For each list of facts of this sort, every film's entries."""
    return {name: list(map(attrgetter(name), known)) for name, each in LISTS.items() if each.holds is holds}


@cache
def _genre_words(genres: tuple[str, ...]) -> list[str]:
    return words(" ".join(_GENRES_IN_WORDS.get(name, name) for name in genres))


def _synopsis_words(synopsis: str) -> list[str]:
    # Transliteration is slow, so apply it only to the runs of non-ASCII characters.
    return words(_BEYOND_ASCII.sub(lambda found: anyascii(found[0]), synopsis[:_LONGEST_SYNOPSIS]))


def _among(names: Array, people: NameTable) -> Array:
    keys = {"".join(each) for each in people.words if len(each) > 1}
    return np.array([" " in name and "".join(words(name)) in keys for name in names.tolist()], bool)


def _theme_pairs(themes: Themes, chosen: Array, film_count: int) -> tuple[NameTable, Pairs]:
    """Each film's themes, weighted by their number of taggers relative to the film's most-tagged theme."""
    names = themes.names.tolist()
    table = NameTable(themes.names[chosen].tolist())
    most = np.full(film_count, _FULL_WEIGHT_TAGGERS)
    np.maximum.at(most, themes.rows, themes.taggers)
    numbers = np.array([table.number.get(name, -1) for name in names], np.intp)
    pairs = Pairs(themes.rows, numbers[themes.ids], np.log1p(themes.taggers) / np.log1p(most[themes.rows]))
    return table, pairs.where(pairs.ids >= 0)


def _saturated(pairs: Pairs, saturation: _Saturation, film_count: int) -> Pairs:
    if not len(pairs.rows):
        return pairs
    lengths = np.bincount(pairs.rows, pairs.weights, film_count)
    relative = lengths[pairs.rows] / lengths[lengths > 0].mean()
    half_at = saturation.half_at * (1 - saturation.by_length + saturation.by_length * relative)
    return pairs._replace(weights=pairs.weights / (pairs.weights + half_at))

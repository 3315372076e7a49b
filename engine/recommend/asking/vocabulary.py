"""What single words and short phrases mean: genres, themes, characters and lengths."""

import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.stems import STOP_WORDS, singular, stem
from engine.catalogue.traits import Array
from engine.home import assets
from engine.library.fact_index import FactIndex
from engine.library.labels import sorted_range
from engine.query.model import Span, Term
from engine.query.ranges import minutes_between
from engine.query.terms import MINUTES

MOODS = {"funny": "Comedy", "scary": "Horror"}
GENRES_OF = MOODS | {"romantic": "Romance", "kids": "Children"}
GENRES_OF |= dict.fromkeys(("animated", "cartoon", "cartoons"), "Animation")
# With this many films, a theme outweighs a film or a person of the same name.
COMMON_THEME = 12
# A half-typed word or name needs this many letters to be completed.
SHORTEST_PREFIX = 2
# A film with this much fame outweighs the ordinary meaning of its title.
FAMOUS = 0.55
_SHORT_FEATURE = minutes_between(40, 100)


@cache
def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((assets() / f"{name}.toml").read_text("utf-8"))


def listed(text: str) -> tuple[str, ...]:
    """The entries of a list in one of those tables."""
    return tuple(" ".join(text.split()).split(", ")) if text else ()


def stems_of(fact_index: FactIndex, texts: Iterable[str]) -> Array:
    """The numbers in the index of those words that it has."""
    return np.array([number for text in texts if (number := fact_index.stem_number(text)) is not None], np.intp)


@lru_cache(1024)
def genre_meant(text: str) -> int:
    """The bits of the genres that a word names, or 0."""
    return genre_bits({GENRES_OF.get(text, text), singular(text), text.removesuffix("s")})


def is_common_theme(fact_index: FactIndex, text: str) -> bool:
    themes = fact_index.themes
    films = themes.by_label.lengths(themes.names.keyed(_keys(text)))
    return bool(films.sum() >= COMMON_THEME or genre_bits([text]))


def is_theme(fact_index: FactIndex, text: str) -> bool:
    return len(fact_index.themes.names.keyed(_keys(text))) > 0


def _keys(text: str) -> list[str]:
    key = text.replace(" ", "")
    return [key, key + "s"]


def film_counts(fact_index: FactIndex, word: str) -> dict[str, int]:
    """How many films have the word, in each field."""
    number = fact_index.stem_number(word)
    return {
        field: 0 if number is None else postings.starts.item(number + 1) - postings.starts.item(number)
        for field, postings in fact_index.postings.items()
    }


def with_word(fact_index: FactIndex, word: str, *, whole: bool) -> Array:
    """The films that a word describes. Unless `whole`, it may also be the start of a topic or a name."""
    found = np.zeros(len(fact_index.has_facts), bool)
    for name, postings in fact_index.postings.items():
        ranges = [sorted_range(fact_index.stems, stem(word), whole=True)]
        if not whole and name != "plot":
            ranges.append(sorted_range(fact_index.stems, word, whole=False))
        for stems in ranges:
            found[postings.ids[postings.starts[stems.start] : postings.starts[stems.stop]]] = True
    return found


def short_length_term(span: Span) -> Term:
    """What "short" and "not too long" ask for."""
    return Term(MINUTES, _SHORT_FEATURE.label, span, bounds=(_SHORT_FEATURE.bounds,), is_phrase=True)


def without_comparative(fact_index: FactIndex, word: str) -> str:
    """Next to an example film, "slower" asks for slow films, and "funnier" for funny ones."""
    if not word.endswith("er") or is_common_theme(fact_index, word):
        return word
    forms = (word[:-3] + "y" if word.endswith("ier") else word[:-2], word[:-1], stem(word[:-2]))
    return next((form for form in forms if form in GENRES_OF or is_common_theme(fact_index, form)), word)


def complete_word(fact_index: FactIndex, prefix: str) -> str:
    """Complete a half-typed word to the commonest word that starts with it, unless it is common enough as it is."""
    if prefix in STOP_WORDS:
        return prefix
    if len(prefix) < SHORTEST_PREFIX:
        return "a"  # a stop word, so that it is ignored
    candidates = np.array(sorted_range(fact_index.stems, prefix, whole=False), np.intp)
    own_counts = film_counts(fact_index, prefix)
    if not len(candidates) or own_counts["topic"] >= COMMON_THEME:
        return prefix
    postings = fact_index.postings
    scores = 5 * postings["topic"].lengths(candidates) + sum(each.lengths(candidates) for each in postings.values())
    if 20 * sum(own_counts.values()) > scores.max():
        return prefix
    return fact_index.spelling(int(candidates[scores.argmax()]))

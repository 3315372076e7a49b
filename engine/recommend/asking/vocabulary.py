"""What single words and short phrases stand for."""

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.stems import singular
from engine.catalogue.titles import words
from engine.library.fact_index import FactIndex
from engine.query.model import Span, Term
from engine.query.ranges import minutes_between
from engine.query.terms import MINUTES

MOODS = {"funny": "Comedy", "scary": "Horror"}
GENRES_OF = MOODS | {"romantic": "Romance", "animated": "Animation", "kids": "Children"}
# With this many films, a theme outweighs a film or a person of the same name.
COMMON_THEME = 12
_PARTS_OF_AN_EXTRA, _FILMS_OF_A_CHARACTER = 2, 8
_SHORT_FEATURE = minutes_between(40, 100)


def genre_meant(text: str) -> int:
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


def uses(fact_index: FactIndex, word: str) -> dict[str, int]:
    """How many films have the word, in each field."""
    number = fact_index.stem_number(word)
    stems = np.array([] if number is None else [number], np.intp)
    return {field: int(postings.lengths(stems).sum()) for field, postings in fact_index.postings.items()}


def is_character(fact_index: FactIndex, person: int) -> bool:
    """Whether the name more likely means a character, as for an extra who is called James Bond."""
    directed, played = (
        role.by_label.lengths(np.array([person])).item() for role in (fact_index.directors, fact_index.cast)
    )
    if directed or played > _PARTS_OF_AN_EXTRA:
        return False
    stems = [fact_index.stem_number(word) for word in words(fact_index.people[person])]
    for postings in (fact_index.postings["title"], fact_index.postings["plot"]):
        films = [set() if stem is None else set(postings.ids[postings.at(stem)].tolist()) for stem in stems]
        if len(set.intersection(*films)) >= _FILMS_OF_A_CHARACTER:
            return True
    return False


def short(span: Span) -> Term:
    """What "short" and "not too long" ask for."""
    return Term(MINUTES, _SHORT_FEATURE.label, span, bounds=(_SHORT_FEATURE.bounds,), is_phrase=True)

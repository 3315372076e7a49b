"""Working out what a query's plain words ask for: films and people, negations, and the words left to rank by."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.genres import genre_bits
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS, singular
from engine.catalogue.titles import bare_words
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex
from engine.library.library import Library
from engine.query.model import FORGOTTEN_TITLE, Bounds, Query, QueryError, Term, Word
from engine.query.parsing import phrase_terms
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import LIKE, YEAR
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant
from engine.recommend.asking.entities import EntityFinder, best_known_with_title, film_for_like_term
from engine.recommend.asking.intent import SHORT_REQUEST, ExampleFilm, QueryIntent
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.negation import NegationScanner
from engine.recommend.asking.vocabulary import GENRES_OF, short_length_term, without_comparative
from engine.recommend.asking.year_words import find_year_words

_MAX_STEMS, _MAX_EXAMPLES = 120, 20
_MIN_SERIES_LENGTH = 3
# Between these two word counts, a text gradually stops being a request and becomes the description of a plot.
_REQUEST_STEMS, _PLOT_STEMS = 3, 15
# The lowest plot score for a text such as "the one where…".
_FORGOTTEN_TITLE_SCORE = 0.5
_NO_NUMBERS = np.zeros(0, np.intp)


class _Mentions(NamedTuple):
    """The films and people that the words name, and what the words rule out."""

    examples: Sequence[ExampleFilm] = ()
    terms: Sequence[Term] = ()
    dropped: Sequence[Word] = ()


def parse_intent(library: Library, query: Query, name_corrector: NameCorrector) -> QueryIntent:
    """Raises QueryError for a `like:` that names no film."""
    catalogue, fact_index = library.catalogue, library.fact_index
    finder = EntityFinder(library, query, name_corrector)
    examples = _like_term_films(catalogue, query)
    title_row = finder.whole_title()
    is_forgotten_title = bool(FORGOTTEN_TITLE.search(query.text))
    is_request = title_row is None and not (query.is_plot or is_forgotten_title)
    mentions = _Mentions()
    if title_row is None:
        mentions = _find_mentions(fact_index, finder, is_forgotten_title=is_forgotten_title)
    examples += mentions.examples
    length_terms = _length_terms(finder) if is_request else []

    remaining = [word for at, word in enumerate(finder.words) if at not in finder.used]
    content_words = [word for word in remaining if word.text not in STOP_WORDS]
    is_short_request = is_request and len(content_words) <= SHORT_REQUEST
    year_words = find_year_words(library, content_words) if is_short_request else {}
    remaining = [word for word in remaining if word not in year_words]
    if examples:
        remaining = [word._replace(text=without_comparative(fact_index, word.text)) for word in remaining]
    texts = [word.text for word in remaining]

    completed = [word for word in map(finder.completed, remaining) if word.text not in STOP_WORDS]
    stem_of = {word: fact_index.stem_number(word.text) for word in completed}
    known = [word for word, number in stem_of.items() if number is not None]
    stems = np.array(list(dict.fromkeys(stem_of[word] for word in known))[:_MAX_STEMS], np.intp)
    places = [word for word in known if word.text in COUNTRIES_OF and len(countries_meant(fact_index, word.text))]
    plot_score = float(np.clip((len(stems) - _REQUEST_STEMS) / (_PLOT_STEMS - _REQUEST_STEMS), 0, 1))
    series_rows = _series_rows(catalogue, title_row, texts if is_short_request and not examples else [])
    return QueryIntent(
        terms=(*mentions.terms, *length_terms),
        examples=tuple(examples[:_MAX_EXAMPLES]),
        words=tuple(known),
        unknown=tuple(word for word, number in stem_of.items() if number is None),
        dropped=tuple(mentions.dropped),
        stems=stems,
        themes=_themes_in(fact_index, texts),
        places=tuple(places),
        countries=np.concatenate([_NO_NUMBERS, *(countries_meant(fact_index, word.text) for word in places)]),
        languages=np.concatenate([_NO_NUMBERS, *(fact_index.languages.names.called(word.text) for word in places)]),
        wants_country=bool(places) and len(stems) <= SHORT_REQUEST and not _starts_a_theme(fact_index, places, texts),
        genres=0 if title_row is None and len(series_rows) else _genres_in(texts),
        years=tuple(year_words.values()) or _hinted_years(query, texts),
        year_words=tuple(year_words),
        words_required="but" in texts or bool(query.terms_of(LIKE)),
        title_row=title_row,
        series_rows=series_rows,
        plot_score=max(plot_score, _FORGOTTEN_TITLE_SCORE) if is_forgotten_title else plot_score,
    )


def _like_term_films(catalogue: Catalogue, query: Query) -> list[ExampleFilm]:
    examples = []
    for term in query.terms_of(LIKE):
        with suppress(QueryError) if term.is_partial else nullcontext():
            examples.append(film_for_like_term(catalogue, term))
    return examples


def _find_mentions(fact_index: FactIndex, finder: EntityFinder, *, is_forgotten_title: bool) -> _Mentions:
    films = finder.cued_titles()
    if finder.query.is_plot:
        return _Mentions(list(films.values()))
    people = finder.people()
    films |= finder.capitalised_titles()
    if not is_forgotten_title:
        people |= finder.misspelt_people()
    negation = NegationScanner(fact_index, finder, only_entities=is_forgotten_title)
    finder.used |= negation.used
    return _Mentions(
        examples=[film for at, film in films.items() if at not in negation.used],
        terms=[term for at, term in people.items() if at not in negation.used] + negation.terms,
        dropped=negation.dropped,
    )


def _length_terms(finder: EntityFinder) -> list[Term]:
    """The word "short" is a length, except in "short film" or "short story"."""
    return [
        short_length_term(finder.use(at, at + 1))
        for at, word in enumerate(finder.words)
        if word.text in ("short", "shorter")
        and at not in finder.used
        and singular(finder.text(at + 1, at + 2)) not in ("film", "story", "term")
    ]


def _series_rows(catalogue: Catalogue, title_row: int | None, texts: Sequence[str]) -> Array:
    """Words that are also a theme, such as "star wars", name a series only if it has several films."""
    title = texts[:-1] if texts and texts[-1] in STOP_WORDS else texts
    row = best_known_with_title(catalogue, " ".join(title)) if title_row is None and len(title) > 1 else title_row
    if row is None:
        return _NO_NUMBERS
    rows = np.flatnonzero((catalogue.series == catalogue.series[row]) & (catalogue.fame >= WELL_KNOWN))
    # A film with exactly the same title is not a sequel.
    titles = {each: bare_words(catalogue.film(each).title) for each in (row, *rows.tolist())}
    rows = np.array([each for each in titles if each == row or titles[each] != titles[row]], np.intp)
    return rows if title_row is not None or len(rows) >= _MIN_SERIES_LENGTH else _NO_NUMBERS


def _starts_a_theme(fact_index: FactIndex, places: Sequence[Word], texts: Sequence[str]) -> bool:
    """Whether a place is only the start of a theme, as in "korean war". Before any other genre, it never is."""
    place_texts = {word.text for word in places}
    phrases = [texts[at : at + length] for at, text in enumerate(texts) if text in place_texts for length in (2, 3)]
    candidates = [each for each in phrases if len(each) > 1 and (each[-1] == "war" or not genre_bits(each[-1:]))]
    return any(len(fact_index.themes.names.called(" ".join(each))) for each in candidates)


def _themes_in(fact_index: FactIndex, texts: Sequence[str]) -> Array:
    """The themes that any run of up to four words spells."""
    keys = {
        "".join(texts[start:end])
        for start in range(len(texts))
        for end in range(start + 1, min(start + 4, len(texts)) + 1)
        if not (end == start + 1 and texts[start] in STOP_WORDS)
    }
    return fact_index.themes.names.keyed([form for key in keys for form in {key, key + "s", singular(key)}])


def _genres_in(texts: Sequence[str]) -> int:
    """The genres that the words name. Two words may spell one genre, as in "sci fi"."""
    return genre_bits([*(GENRES_OF.get(text) or singular(text) for text in texts), *map(str.__add__, texts, texts[1:])])


def _hinted_years(query: Query, texts: Sequence[str]) -> tuple[Bounds, ...]:
    """Years that favour films without ruling any out: a year on its own, and any in the description of a plot."""
    years = [Bounds(int(text), int(text)) for text in texts if re.fullmatch(YEAR_PATTERN, text)]
    if query.is_plot:
        terms = [term for term in phrase_terms(query.text.lower()) if term.kind is YEAR]
        years += [bounds for term in terms for bounds in term.bounds]
    return tuple(years)

"""Working out what a query's plain words ask for: films and people, negations, and the words left to rank by."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.genres import SHOWN_GENRES, genre_bits
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS, singular
from engine.catalogue.titles import bare_words, words
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex
from engine.library.library import Library
from engine.query.model import FORGOTTEN_TITLE, Bounds, Query, QueryError, Term, Word
from engine.query.negation import NEGATIONS
from engine.query.parsing import phrase_terms
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import AGE, FAVOURITE, KINDS, LIKE, MOOD, STUDIO, YEAR
from engine.recommend.asking.ages import find_ages, keep_youngest
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant, is_category
from engine.recommend.asking.credits import CreditFinder
from engine.recommend.asking.entities import EntityFinder, best_known_with_title, film_for_like_term
from engine.recommend.asking.intent import SHORT_REQUEST, ExampleFilm, QueryIntent
from engine.recommend.asking.misspelling import corrected_word
from engine.recommend.asking.mood_guesses import MoodGuesser
from engine.recommend.asking.mood_words import find_listed_moods, is_mood
from engine.recommend.asking.moods import all_moods, mood_called
from engine.recommend.asking.negation import NegationScanner
from engine.recommend.asking.requests import CHATTER, FILLER, find_phrases, is_phrase, leave_out, request_words
from engine.recommend.asking.suitability import TEENAGER
from engine.recommend.asking.term_lookup import TermLookup
from engine.recommend.asking.vocabulary import (
    COMMON_THEME,
    GENRES_OF,
    film_counts,
    is_theme,
    short_length_term,
    without_comparative,
)
from engine.recommend.asking.year_words import RECENT, find_year_words

_MAX_STEMS, _MAX_EXAMPLES = 120, 20
_MIN_SERIES_LENGTH = 3
# Between these two word counts, a text gradually stops being a request and becomes the description of a plot.
_REQUEST_STEMS, _PLOT_STEMS = 3, 15
# The lowest plot score for a text such as "the one where…".
_FORGOTTEN_TITLE_SCORE = 0.5
_FAMOUS_WORD = 0.68
_BEFORE_A_SUBJECT = frozenset(("about", "where", "featuring", "involving", "set", "likes", "loves", "into", "with"))
_TIME_WORDS = RECENT | {"short", "shorter"}
_NO_NUMBERS = np.zeros(0, np.intp)


class _Mentions(NamedTuple):
    """The films, people and everyday phrases that the words name, and what the words rule out."""

    examples: Sequence[ExampleFilm] = ()
    terms: Sequence[Term] = ()
    dropped: Sequence[Word] = ()
    is_everyday: bool = False


def parse_intent(library: Library, query: Query, lookup: TermLookup) -> QueryIntent:
    """Raises QueryError for a `like:` that names no film."""
    catalogue, fact_index = library.catalogue, library.fact_index
    finder = EntityFinder(library, query, lookup.name_corrector)
    examples = _like_term_films(catalogue, query)
    title_row = _whole_title(catalogue, finder)
    is_forgotten_title = bool(FORGOTTEN_TITLE.search(query.text))
    is_request = title_row is None and not (query.is_plot or is_forgotten_title)
    mentions = _Mentions()
    if title_row is None:
        mentions = _find_mentions(library, finder, lookup, is_request=is_request)
    examples += mentions.examples
    found = [*mentions.terms, *(_length_terms(finder) if is_request else [])]
    terms = [term for term in dict.fromkeys(found) if term.kind is not MOOD or term.negated]
    moods = [term for term in found if term not in terms]
    moods += [term for term in query.terms_of(MOOD) if mood_called(term.value)]

    remaining = [word for at, word in enumerate(finder.words) if at not in finder.used]
    if mentions.is_everyday:
        remaining = [word for word in remaining if word.text not in FILLER]
    elif not is_request and title_row is None:
        remaining = [word for word in remaining if word.text not in CHATTER]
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
    if not (stems.size or examples or moods):
        moods = _moods_instead(terms)
    if any(term.kind is AGE and not term.negated and int(term.value) < TEENAGER for term in (*terms, *query.terms)):
        moods = [_for_children(term) for term in moods]
    subjects = {word.text for word in known if not is_category(word.text)}
    subjects = {text for text in subjects if film_counts(fact_index, text)["topic"] >= COMMON_THEME}
    plot_score = float(np.clip((len(stems) - _REQUEST_STEMS) / (_PLOT_STEMS - _REQUEST_STEMS), 0, 1))
    series_rows = _series_rows(catalogue, title_row, texts if is_short_request and not examples else [])
    if mentions.is_everyday and not (completed or examples or moods or query.terms) and all(map(lookup.missing, terms)):
        # Skipping these terms would leave a list that has nothing to do with the request.
        terms = [replace(term, is_phrase=False) for term in terms]
    return QueryIntent(
        terms=tuple(terms),
        moods=tuple({term.value: term for term in moods}.values()),
        subject_count=len(examples) + len(subjects),
        is_everyday=mentions.is_everyday or bool(moods),
        examples=tuple(examples[:_MAX_EXAMPLES]),
        words=tuple(known),
        unknown=tuple(word for word, number in stem_of.items() if number is None),
        not_understood=tuple(finder.not_understood),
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


def _whole_title(catalogue: Catalogue, finder: EntityFinder) -> int | None:
    """In lower case, "date night" and "scary movie" are requests. A single word may still be a famous film."""
    row, query, text = finder.whole_title(), finder.query, finder.text(0, len(finder.words))
    if row is None or query.is_literal or text.startswith("the ") or not query.text[1:].islower():
        return row
    is_famous_word = " " not in text and catalogue.fame[row] >= _FAMOUS_WORD
    return None if not is_famous_word and (is_mood(text) or is_phrase(text)) else row


def _find_mentions(library: Library, finder: EntityFinder, lookup: TermLookup, *, is_request: bool) -> _Mentions:
    """Each step uses up the words that it recognises, so the surest come first."""
    fact_index, query, films = library.fact_index, finder.query, finder.cued_titles()
    credits = CreditFinder(library, finder, lookup.name_corrector)
    if is_request and not query.is_literal:
        return _read_request(library, finder, credits, films)
    if not query.is_literal:
        keep_youngest(finder, find_ages(finder, is_request=False))
    if query.is_plot:
        ages = [term for entity in finder.entities.values() for term in entity.terms if term.kind is AGE]
        return _Mentions(list(films.values()), ages)
    if is_request:
        credits.roles()
    finder.people()
    films |= finder.capitalised_titles()
    if is_request:
        finder.misspelt_people()
    return _after_negation(fact_index, finder, films, only_entities=not is_request)


def _read_request(
    library: Library, finder: EntityFinder, credits: CreditFinder, films: dict[int, ExampleFilm]
) -> _Mentions:
    """The steps for a short request that is not taken literally."""
    fact_index = library.fact_index
    _correct_spelling(fact_index, finder)
    ages = find_ages(finder, is_request=True)
    credits.makers()
    credits.periods()
    credits.roles()
    finder.people()
    films |= finder.capitalised_titles()
    find_phrases(finder)
    keep_youngest(finder, ages)
    find_listed_moods(fact_index, finder)
    credits.studios()
    credits.surnames()
    finder.not_understood += leave_out(finder, "unknown")
    finder.misspelt_people()
    left_out = leave_out(finder, "occasion")
    MoodGuesser(library, finder).guess()

    terms = [term for entity in finder.entities.values() for term in entity.terms]
    has_phrase = any(term.is_phrase or term.kind is STUDIO for term in terms)
    is_everyday = bool(has_phrase or left_out or finder.not_understood or finder.query.terms_of(FAVOURITE))
    left_out += leave_out(finder, "circumstance") if is_everyday else []
    mentions = _after_negation(fact_index, finder, films, only_entities=False)
    left_out += _stray_words(fact_index, finder) if is_everyday and finder.entities else []
    return mentions._replace(dropped=[*mentions.dropped, *left_out], is_everyday=is_everyday)


def _after_negation(
    fact_index: FactIndex, finder: EntityFinder, films: dict[int, ExampleFilm], *, only_entities: bool
) -> _Mentions:
    negation = NegationScanner(fact_index, finder, only_entities=only_entities)
    finder.used |= negation.used
    kept = [entity for at, entity in finder.entities.items() if at not in negation.used and at not in films]
    return _Mentions(
        examples=[film for at, film in films.items() if at not in negation.used],
        terms=[term for entity in kept for term in entity.terms] + negation.terms,
        dropped=negation.dropped,
    )


def _stray_words(fact_index: FactIndex, finder: EntityFinder) -> list[Word]:
    """Use up words that many synopses have but that name no subject, such as "flew" in "flew under the radar"."""
    strays = []
    for at, word in enumerate(finder.words):
        if word.text in _BEFORE_A_SUBJECT and at not in finder.used:
            break
        if at in finder.used or word.text in STOP_WORDS | FILLER or is_category(word.text) or not word.text.isalpha():
            continue
        counts = film_counts(fact_index, word.text)
        phrases = (singular(word.text), finder.text(at - 1, at + 1), finder.text(at, at + 2))
        is_subject = word.text in _TIME_WORDS or any(is_theme(fact_index, each) for each in phrases)
        if not is_subject and counts["plot"] > COMMON_THEME + counts["name"] + 2 * counts["topic"]:
            strays.append(finder.as_one_word([at]))
    return strays


def _moods_instead(terms: Sequence[Term]) -> list[Term]:
    """Somebody who asks only for "nothing heavy" wants something light."""
    ruled_out = [(term, all_moods()[term.value]) for term in terms if term.kind is MOOD and term.value in all_moods()]
    return [replace(term, value=name, negated=False) for term, mood in ruled_out for name in mood.instead][:1]


def _for_children(term: Term) -> Term:
    mood = mood_called(term.value)
    if not (mood and mood.for_children and term.is_phrase):
        return term
    return replace(term, value=mood.for_children[0], misspelt=term.misspelt or mood.name)


def _correct_spelling(fact_index: FactIndex, finder: EntityFinder) -> None:
    """A word with a capital may be a name, and the last word may be only half typed."""
    finder.words = tuple(
        word._replace(text=corrected_word(fact_index, word.text, _expected_words))
        if at not in finder.used
        and not (at and finder.query.text_at(word.span).istitle())
        and not (finder.query.ends_mid_word and word == finder.words[-1])
        else word
        for at, word in enumerate(finder.words)
    )


@cache
def _expected_words() -> frozenset[str]:
    moods = [
        phrase for mood in all_moods().values() for phrase in (mood.name, *mood.words, *mood.feelings, *mood.signs)
    ]
    cues = [cue for kind in KINDS if kind.names for cue in kind.names.cues]
    others = words(" ".join((*moods, *cues, *SHOWN_GENRES, *COUNTRIES_OF)))
    return STOP_WORDS | NEGATIONS | request_words() | frozenset(others)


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

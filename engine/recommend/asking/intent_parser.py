"""Working out what a query's plain words ask for: what they mention, and the words that are left to rank by."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.stems import STOP_WORDS, singular
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex
from engine.library.library import Library
from engine.query.model import FORGOTTEN_TITLE, Query, QueryError, Term, Word
from engine.query.terms import AGE, LIKE, MOOD
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant, is_category
from engine.recommend.asking.intent import SHORT_REQUEST, ExampleFilm, QueryIntent
from engine.recommend.asking.mood_words import is_mood
from engine.recommend.asking.moods import all_moods, mood_called
from engine.recommend.asking.reading import read_plot, read_request, read_search
from engine.recommend.asking.requests import CHATTER, FILLER, is_phrase
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.suitability import TEENAGER
from engine.recommend.asking.term_lookup import TermLookup
from engine.recommend.asking.times import find_year_words, hinted_years
from engine.recommend.asking.titles import film_for_like_term, series_rows, whole_title
from engine.recommend.asking.vocabulary import COMMON_THEME, GENRES_OF, film_counts, without_comparative

_MAX_STEMS, _MAX_EXAMPLES = 120, 20
# Between these two word counts, a text gradually stops being a request and becomes the description of a plot.
_REQUEST_STEMS, _PLOT_STEMS = 3, 15
# The lowest plot score for a text such as "the one where…".
_FORGOTTEN_TITLE_SCORE = 0.5
_FAMOUS_WORD = 0.68
_NO_NUMBERS = np.zeros(0, np.intp)


def parse_intent(library: Library, query: Query, lookup: TermLookup) -> QueryIntent:
    """Raises QueryError for a `like:` that names no film."""
    fact_index, sentence = library.fact_index, Sentence(library, query, lookup.name_corrector)
    title_row = _whole_title(sentence)
    is_forgotten_title = bool(FORGOTTEN_TITLE.search(query.text))
    is_request = title_row is None and not (query.is_plot or is_forgotten_title)
    if title_row is None:
        read = read_plot if not is_request else read_search if query.is_literal else read_request
        read(sentence)
    examples = _examples(sentence)
    terms = [term for term in dict.fromkeys(sentence.terms) if term.kind is not MOOD or term.negated]
    moods = [term for term in sentence.terms if term not in terms]
    moods += [term for term in query.terms_of(MOOD) if mood_called(term.value)]

    skipped = FILLER if sentence.is_everyday else CHATTER if not is_request and title_row is None else ()
    remaining = [word for _, word in sentence.unused() if word.text not in skipped]
    content_words = [word for word in remaining if word.text not in STOP_WORDS]
    is_short_request = is_request and len(content_words) <= SHORT_REQUEST
    year_words = find_year_words(library, content_words) if is_short_request else {}
    remaining = [word for word in remaining if word not in year_words]
    if examples:
        remaining = [word._replace(text=without_comparative(fact_index, word.text)) for word in remaining]
    texts = [word.text for word in remaining]

    completed = [word for word in map(sentence.completed, remaining) if word.text not in STOP_WORDS]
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
    series = series_rows(library.catalogue, title_row, texts if is_short_request and not examples else [])
    if sentence.is_everyday and not (completed or examples or moods or query.terms) and all(map(lookup.missing, terms)):
        # Skipping these terms would leave a list that has nothing to do with the request.
        terms = [replace(term, is_phrase=False) for term in terms]
    return QueryIntent(
        terms=tuple(terms),
        moods=tuple({term.value: term for term in moods}.values()),
        subject_count=len(examples) + len(subjects),
        is_everyday=sentence.is_everyday or bool(moods),
        examples=tuple(examples[:_MAX_EXAMPLES]),
        words=tuple(known),
        unknown=tuple(word for word, number in stem_of.items() if number is None),
        not_understood=tuple(sentence.not_understood),
        dropped=tuple(sentence.dropped),
        stems=stems,
        themes=_themes_in(fact_index, texts),
        places=tuple(places),
        countries=np.concatenate([_NO_NUMBERS, *(countries_meant(fact_index, word.text) for word in places)]),
        languages=np.concatenate([_NO_NUMBERS, *(fact_index.languages.names.called(word.text) for word in places)]),
        wants_country=bool(places) and len(stems) <= SHORT_REQUEST and not _starts_a_theme(fact_index, places, texts),
        genres=0 if title_row is None and len(series) else _genres_in(texts),
        years=tuple(year_words.values()) or hinted_years(query, texts),
        year_words=tuple(year_words),
        words_required="but" in texts or bool(query.terms_of(LIKE)),
        title_row=title_row,
        series_rows=series,
        plot_score=max(plot_score, _FORGOTTEN_TITLE_SCORE) if is_forgotten_title else plot_score,
    )


def _examples(sentence: Sentence) -> list[ExampleFilm]:
    examples = []
    for term in sentence.query.terms_of(LIKE):
        with suppress(QueryError) if term.is_partial else nullcontext():
            examples.append(film_for_like_term(sentence.catalogue, term))
    mentions = sentence.mentions.values()
    return examples + [ExampleFilm(each.film, each.terms[0].span) for each in mentions if each.film is not None]


def _whole_title(sentence: Sentence) -> int | None:
    """In lower case, "date night" and "scary movie" are requests. A single word may still be a famous film."""
    row, query, text = whole_title(sentence), sentence.query, sentence.text()
    if row is None or query.is_literal or text.startswith("the ") or not query.text[1:].islower():
        return row
    is_famous_word = " " not in text and sentence.catalogue.fame[row] >= _FAMOUS_WORD
    return None if not is_famous_word and (is_mood(text) or is_phrase(text)) else row


def _moods_instead(terms: Sequence[Term]) -> list[Term]:
    """Somebody who asks only for "nothing heavy" wants something light."""
    ruled_out = [(term, all_moods()[term.value]) for term in terms if term.kind is MOOD and term.value in all_moods()]
    return [replace(term, value=name, negated=False) for term, mood in ruled_out for name in mood.instead][:1]


def _for_children(term: Term) -> Term:
    mood = mood_called(term.value)
    if not (mood and mood.for_children and term.is_phrase):
        return term
    return replace(term, value=mood.for_children[0], misspelt=term.misspelt or mood.name)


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

"""Explaining why a film matches a query."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.stems import content_words, stem
from engine.catalogue.traits import Array
from engine.library.labels import Labels
from engine.query.model import Query, Term
from engine.query.terms import AGE, BY_A_WOMAN, MOVEMENT, SUBTITLED
from engine.recommend.asking.intent import QueryIntent
from engine.recommend.asking.moods import PARTLY_FITS, mood_called
from engine.recommend.asking.searcher import Searcher
from engine.recommend.asking.vocabulary import stems_of
from engine.recommend.asking.weights import MIN_SIMILARITY

_MAX_SHOWN = 4


class MatchedField(StrEnum):
    """The part of a film that a query matched. Each value starts a sentence."""

    EXAMPLE = "Like"
    MOOD = "Mood:"
    DIRECTOR = "By"
    CAST = "With"
    CREDIT = "Credits"  # any other name
    AWARD = "Won"
    CERTIFICATE = "Rated"
    COUNTRY = "From"
    LANGUAGE = "In"
    TOPIC = "Matches"
    TITLE = "Its title has"
    SYNOPSIS = "Its synopsis has"
    YEAR = "Released in"
    TAGS = "Tagged"
    MEANING = "Close in meaning:"


@dataclass(frozen=True, slots=True)
class MatchReason:
    field: MatchedField
    found: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.field} {', '.join(self.found)}"


def match_reasons(searcher: Searcher, query: Query, row: int) -> list[MatchReason]:
    """Which names and words of the query match the film at `row`, with the strongest evidence first."""
    intent = searcher.intent(query)
    if row == intent.title_row:
        return [MatchReason(MatchedField.TITLE, (f"“{' '.join(word.text for word in query.words)}”",))]
    intent = intent.for_ranking()
    found: dict[MatchedField, list[str]] = {field: [] for field in MatchedField}
    for field, names in (
        *_term_matches(searcher, (*query.terms, *intent.terms), row),
        *_mood_matches(searcher, intent, row),
        *_word_matches(searcher, intent, row),
    ):
        found[field] += names
    if intent.examples:
        found[MatchedField.EXAMPLE] = [_nearest_example(searcher, intent, row)]
    if intent.years and (year := searcher.library.traits.year.item(row)):
        found[MatchedField.YEAR] = [str(year) for low, high in intent.years if low <= year <= high]
    if len(intent.stems) and not any(found.values()):
        found[MatchedField.MEANING] = _nearest_in_meaning(searcher, intent, row)
    return [MatchReason(field, tuple(dict.fromkeys(names))[:_MAX_SHOWN]) for field, names in found.items() if names]


def _field_of_table(searcher: Searcher) -> dict[Labels, MatchedField]:
    fact_index = searcher.fact_index
    return {
        fact_index.directors: MatchedField.DIRECTOR,
        fact_index.cast: MatchedField.CAST,
        fact_index.countries: MatchedField.COUNTRY,
        fact_index.languages: MatchedField.LANGUAGE,
        fact_index.themes: MatchedField.TOPIC,
        fact_index.genres: MatchedField.TOPIC,
        fact_index.subjects: MatchedField.TOPIC,
        fact_index.series: MatchedField.TOPIC,
    }


def _names_of_film(labels: Labels, numbers: Array, row: int) -> list[str]:
    """The names of those labels in `numbers` that the film has."""
    own = labels.by_film.ids[labels.by_film.at(row)].tolist()
    return [labels.names[number] for number in own if number in numbers]


def _term_matches(searcher: Searcher, terms: Iterable[Term], row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    fields = _field_of_table(searcher)
    fact_index = searcher.fact_index
    fields[fact_index.labels["awards"]] = MatchedField.AWARD
    # The facts that decide a term which does not search for names.
    shown = {
        AGE: (MatchedField.CERTIFICATE, fact_index.certificates),
        BY_A_WOMAN: (MatchedField.DIRECTOR, fact_index.labels["women_directors"]),
        MOVEMENT: (MatchedField.DIRECTOR, fact_index.directors),
        SUBTITLED: (MatchedField.LANGUAGE, fact_index.languages),
    }
    for term in terms:
        if term.kind in shown and not term.negated:
            field, labels = shown[term.kind]
            yield field, list(labels.of(row)[:1])
        for labels in () if term.negated else searcher.lookup.tables(term):
            names = _names_of_film(labels, searcher.lookup.numbers(term, labels), row)
            field = fields.get(labels, MatchedField.CREDIT)
            yield field, [name.lower() for name in names] if field is MatchedField.TOPIC else names


def _mood_matches(searcher: Searcher, intent: QueryIntent, row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    """Each mood that the film has, followed by its themes that show it."""
    themes = [
        name.lower() for labels in (searcher.fact_index.themes, searcher.fact_index.genres) for name in labels.of(row)
    ]
    for term in intent.moods:
        if (mood := mood_called(term.value)) and searcher.lookup.mood_scores(term)[row] >= PARTLY_FITS:
            yield MatchedField.MOOD, [mood.name, *[name for name in themes if name in mood.themes][:2]]


def _word_matches(searcher: Searcher, intent: QueryIntent, row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    fact_index, film = searcher.fact_index, searcher.library.catalogue.film(row)
    typed = {stem(word.text): word.text for word in intent.words}
    if not typed:
        return

    def share(name: str) -> float:
        stems = [stem(word) for word in content_words(name)]
        return sum(each in typed for each in stems) / max(len(stems), 1)

    yield MatchedField.COUNTRY, _names_of_film(fact_index.countries, intent.countries, row)
    yield MatchedField.TOPIC, _names_of_film(fact_index.themes, intent.themes, row)
    yield MatchedField.TOPIC, [name.lower() for name in film.genres if genre_bits([name]) & intent.genres]
    named = [
        fact_index.stems.item(each).decode() for each in intent.stems if fact_index.postings["name"].has(each, row)
    ]
    for labels, field in _field_of_table(searcher).items():
        if labels.names is fact_index.people and not named:
            continue
        names = sorted((name for name in labels.of(row) if share(name) >= 0.5), key=share, reverse=True)
        if labels in (fact_index.directors, fact_index.cast):
            # Sharing only a first name with Harry Potter does not count as a match.
            names = [name for name in names if share(name.split()[-1])]
        yield field, [name.lower() for name in names] if field is MatchedField.TOPIC else names
    rarest_first = intent.stems[np.argsort(-fact_index.rarity[intent.stems])].tolist()
    for name, field in (("title", MatchedField.TITLE), ("plot", MatchedField.SYNOPSIS)):
        present = [
            fact_index.stems.item(each).decode() for each in rarest_first if fact_index.postings[name].has(each, row)
        ]
        yield field, [f"“{typed.get(each, each)}”" for each in present]
    if named and not any(share(name) for labels in (fact_index.directors, fact_index.cast) for name in labels.of(row)):
        yield MatchedField.TAGS, [typed.get(each, each) for each in named]


def _nearest_example(searcher: Searcher, intent: QueryIntent, row: int) -> str:
    """The title of the closest example film, with the themes that the two share."""
    fact_index = searcher.fact_index
    own = fact_index.topic_vectors[row].astype(np.float32)
    example = max(intent.examples, key=lambda each: own @ fact_index.topic_vectors[each.row]).row
    theirs = set(fact_index.themes.of(example))
    shared = [theme for theme in fact_index.themes.of(row) if theme in theirs][: _MAX_SHOWN - 1]
    title = searcher.library.catalogue.film(example).title
    return f"{title}: {', '.join(shared)}" if shared else title


def _nearest_in_meaning(searcher: Searcher, intent: QueryIntent, row: int) -> list[str]:
    fact_index, film = searcher.fact_index, searcher.library.catalogue.film(row)
    meaning = fact_index.meaning_of(intent.stems)

    def similarity(name: str) -> float:
        return float(fact_index.meaning_of(stems_of(fact_index, content_words(name))) @ meaning)

    names = [name.lower() for name in (*fact_index.themes.of(row), *fact_index.genres.of(row), *film.genres)]
    nearest = sorted(dict.fromkeys(names), key=similarity, reverse=True)[:2]
    fallback = "its synopsis" if fact_index.has_facts[row] else "its title and genres"
    return [name for name in nearest if similarity(name) >= MIN_SIMILARITY] or [fallback]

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


# The tables of labels that plain words are looked for in, and those that only a term searches.
_FIELD_OF = {"directors": MatchedField.DIRECTOR, "cast": MatchedField.CAST, "countries": MatchedField.COUNTRY}
_FIELD_OF |= {"languages": MatchedField.LANGUAGE} | dict.fromkeys(
    ("themes", "genres", "subjects", "series"), MatchedField.TOPIC
)
_FIELD_FOR_TERMS = _FIELD_OF | {
    "awards": MatchedField.AWARD,
    "certificates": MatchedField.CERTIFICATE,
    "women_directors": MatchedField.DIRECTOR,
}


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
        found[field] += [name.lower() for name in names] if field is MatchedField.TOPIC else names
    if intent.examples:
        found[MatchedField.EXAMPLE] = [_nearest_example(searcher, intent, row)]
    if intent.years and (year := searcher.library.traits.year.item(row)):
        found[MatchedField.YEAR] = [str(year) for low, high in intent.years if low <= year <= high]
    if len(intent.stems) and not any(found.values()):
        found[MatchedField.MEANING] = _nearest_in_meaning(searcher, intent, row)
    return [MatchReason(field, tuple(dict.fromkeys(names))[:_MAX_SHOWN]) for field, names in found.items() if names]


def _names_of_film(labels: Labels, numbers: Array, row: int) -> list[str]:
    """The names of those labels in `numbers` that the film has."""
    own = labels.by_film.ids[labels.by_film.at(row)].tolist()
    return [labels.names[number] for number in own if number in numbers]


def _term_matches(searcher: Searcher, terms: Iterable[Term], row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    tables = searcher.fact_index.labels
    for term in (each for each in terms if not each.negated):
        if name := term.kind.decided_by:
            yield _FIELD_FOR_TERMS[name], list(tables[name].of(row)[:1])
        for labels in term.kind.tables(searcher.fact_index):
            field = next(
                (field for name, field in _FIELD_FOR_TERMS.items() if tables[name] is labels), MatchedField.CREDIT
            )
            yield field, _names_of_film(labels, searcher.lookup.numbers(term, labels), row)


def _mood_matches(searcher: Searcher, intent: QueryIntent, row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    """Each mood that the film has, followed by its themes that show it."""
    fact_index = searcher.fact_index
    for term in intent.moods:
        if (mood := mood_called(term.value)) and searcher.lookup.mood_scores(term)[row] >= PARTLY_FITS:
            themes = map(str.lower, (*fact_index.themes.of(row), *fact_index.genres.of(row)))
            yield MatchedField.MOOD, [mood.name, *[name for name in themes if name in mood.themes][:2]]


def _word_matches(searcher: Searcher, intent: QueryIntent, row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    fact_index, film = searcher.fact_index, searcher.library.catalogue.film(row)
    typed = {stem(word.text): word.text for word in intent.words}
    if not typed:
        return

    def share(name: str) -> float:
        stems = [stem(word) for word in content_words(name)]
        return sum(each in typed for each in stems) / max(len(stems), 1)

    def present(field: str) -> list[str]:
        """The typed words that the film has in a field, the rarest first."""
        numbers = [each for each in intent.stems.tolist() if fact_index.postings[field].has(each, row)]
        stems = [
            fact_index.stems.item(each).decode() for each in sorted(numbers, key=lambda at: -fact_index.rarity[at])
        ]
        return [typed.get(each, each) for each in stems]

    yield MatchedField.COUNTRY, _names_of_film(fact_index.countries, intent.countries, row)
    yield MatchedField.TOPIC, _names_of_film(fact_index.themes, intent.themes, row)
    yield MatchedField.TOPIC, [name for name in film.genres if genre_bits([name]) & intent.genres]
    named = present("name")
    for table, field in _FIELD_OF.items():
        is_people = table in ("directors", "cast")
        names = (
            [name for name in fact_index.labels[table].of(row) if share(name) >= 0.5] if named or not is_people else []
        )
        # Sharing only a first name with Harry Potter does not count as a match.
        yield (
            field,
            sorted((name for name in names if not is_people or share(name.split()[-1])), key=share, reverse=True),
        )
    yield MatchedField.TITLE, [f"“{word}”" for word in present("title")]
    yield MatchedField.SYNOPSIS, [f"“{word}”" for word in present("plot")]
    if named and not any(map(share, (*fact_index.directors.of(row), *fact_index.cast.of(row)))):
        yield MatchedField.TAGS, named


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

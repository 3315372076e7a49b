"""Explaining how a query was read, and why each answer matches it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from engine.catalogue.genres import genre_bits, genre_names
from engine.catalogue.stems import content_words, stem
from engine.catalogue.traits import Array
from engine.library.labels import Labels
from engine.query.model import Query, QueryError, Span, Term, Word
from engine.query.ranges import years_between
from engine.query.terms import GENRE, LIKE, MINUTES, NO_RUNTIMES, PERSON, WORD, main_genres
from engine.recommend.asking.explanation import Interpretation, MatchedField, MatchReason, PartRole, QueryPart
from engine.recommend.asking.intent import QueryIntent
from engine.recommend.asking.intent_parser import SHORT_REQUEST
from engine.recommend.asking.searcher import Searcher
from engine.recommend.asking.term_lookup import FETCH_FACTS
from engine.recommend.asking.vocabulary import genre_meant
from engine.recommend.asking.weights import NEAR_ENOUGH
from engine.text import counted

_MOST_SHOWN = 4
_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_WHAT_FACTS_ADD = f"{FETCH_FACTS} adds synopses, cast, countries and languages."


def reading(searcher: Searcher, query: Query, *, has_runtimes: bool, among: Array | None) -> Interpretation:
    """How the query was read. For a ranked list, `among` marks the films that may be answers."""
    intent, catalogue = searcher.intent(query), searcher.library.catalogue
    exact = [term for term in (*query.terms, *intent.terms) if term.kind is not LIKE or term.negated]
    unapplied = [term for term in exact if term.kind is MINUTES and term.is_phrase and not has_runtimes]
    parts = [_part(searcher, term) for term in exact if term not in unapplied]
    parts += [QueryPart(PartRole.UNAPPLIED, term.label, term.span) for term in unapplied]
    parts += [
        QueryPart(PartRole.EXAMPLE, f"like {catalogue.film(each.row).label}", each.span) for each in intent.examples
    ]
    found = {example.span for example in intent.examples}
    parts += [
        QueryPart(PartRole.UNFINISHED, each.label, each.span) for each in query.terms_of(LIKE) if each.span not in found
    ]
    if intent.title_row is not None:
        span = Span(query.words[0].span.start, query.words[-1].span.end)
        parts.append(QueryPart(PartRole.TITLE, catalogue.film(intent.title_row).label, span))
    else:
        absent = [] if among is None else _absent(searcher, query, among)
        if words := [word for word in intent.words if word not in absent]:
            span = Span(words[0].span.start, words[-1].span.end)
            parts.append(
                QueryPart(PartRole.WORDS, " ".join(dict.fromkeys(_shown(query, word) for word in words)), span)
            )
        parts += [QueryPart(PartRole.UNKNOWN, word.text, word.span) for word in (*intent.unknown, *absent)]
    parts += [QueryPart(PartRole.DROPPED, word.text, word.span) for word in intent.dropped]
    for word, (low, high) in zip(intent.year_words, intent.years, strict=False):
        has_none = among is not None and not (among & searcher.ranker(intent).firsts[0]).any()
        label = years_between(int(low), int(high)).label
        parts.append(
            QueryPart(PartRole.UNKNOWN, word.text, word.span)
            if has_none
            else QueryPart(PartRole.FIRST, label, word.span)
        )
    if query.unfinished:
        parts.append(QueryPart(PartRole.UNFINISHED, query.text[slice(*query.unfinished)], query.unfinished))
    hints = [NO_RUNTIMES] if unapplied else []
    if (intent.needs_ranking or any(_gains_from_facts(term) for term in exact)) and searcher.has_few_facts:
        hints.append(_few_facts(int(searcher.fact_index.has_facts.sum())))
    return Interpretation(tuple(sorted(parts, key=lambda part: part.span)), " ".join(hints))


def _gains_from_facts(term: Term) -> bool:
    return term.kind in (PERSON, WORD) or bool(term.kind.names and term.kind.names.needs_facts)


def _absent(searcher: Searcher, query: Query, among: Array) -> list[Word]:
    """The words of a short request that no film of the wanted kind has."""
    intent = searcher.intent(query)
    if len(intent.stems) > SHORT_REQUEST:
        return []
    among = among & (searcher.library.traits.genres & intent.genres == intent.genres)
    plain = [word for word in intent.words if not genre_meant(word.text) and word not in intent.places]
    alone = [word for word in plain if _shown(query, word) == word.text and among.any()]
    return [word for word in alone if not (searcher.lookup.with_word(word.text, whole=True) & among).any()]


def _few_facts(count: int) -> str:
    if not count:
        return f"Only titles, genres and tags were searched. {_WHAT_FACTS_ADD}"
    return f"Facts are known for only {counted(count, 'film')}. {_WHAT_FACTS_ADD}"


def _shown(query: Query, word: Word) -> str:
    """The whole compound for part of one such as "feel-good", and otherwise the completed word."""
    compounds = (found for found in _COMPOUND.finditer(query.text) if found.start() <= word.span.start < found.end())
    return next((found[0].lower() for found in compounds), word.text)


def _part(searcher: Searcher, term: Term) -> QueryPart:
    if term.kind is GENRE and (bits := main_genres(term)):
        term = replace(term, value=" or ".join(genre_names(bits)))
    elif term.is_partial and searcher.lookup.tables(term):
        try:
            searcher.films(term)
        except QueryError:
            return QueryPart(PartRole.UNFINISHED, term.label, term.span)
    term = searcher.lookup.corrected(term)
    return QueryPart(
        PartRole.FILTER, f"{term.label} (for “{term.misspelt}”)" if term.misspelt else term.label, term.span
    )


def matches(searcher: Searcher, query: Query, row: int) -> list[MatchReason]:
    """Which names and words of the query match the film at `row`, with the strongest evidence first."""
    intent = searcher.intent(query)
    if row == intent.title_row:
        return [MatchReason(MatchedField.TITLE, (f"“{' '.join(word.text for word in query.words)}”",))]
    intent = intent.for_ranking()
    found: dict[MatchedField, list[str]] = {where: [] for where in MatchedField}
    for where, names in (*_of_terms(searcher, (*query.terms, *intent.terms), row), *_of_words(searcher, intent, row)):
        found[where] += names
    if intent.examples:
        found[MatchedField.EXAMPLE] = [_nearest_example(searcher, intent, row)]
    if intent.years and (year := searcher.library.traits.year.item(row)):
        found[MatchedField.YEAR] = [str(year) for low, high in intent.years if low <= year <= high]
    if len(intent.stems) and not any(found.values()):
        found[MatchedField.MEANING] = _nearest_in_meaning(searcher, intent, row)
    return [MatchReason(where, tuple(dict.fromkeys(names))[:_MOST_SHOWN]) for where, names in found.items() if names]


def _places(searcher: Searcher) -> dict[Labels, MatchedField]:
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


def _held(labels: Labels, numbers: Array, row: int) -> list[str]:
    own = labels.by_film.ids[labels.by_film.at(row)]
    return [labels.names[number] for number in own[np.isin(own, numbers)].tolist()]


def _of_terms(searcher: Searcher, terms: Iterable[Term], row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    places = _places(searcher)
    for term in terms:
        for labels in () if term.negated else searcher.lookup.tables(term):
            names = _held(labels, searcher.lookup.numbers(term, labels), row)
            where = places.get(labels, MatchedField.CREDIT)
            yield where, [name.lower() for name in names] if where is MatchedField.TOPIC else names


def _of_words(searcher: Searcher, intent: QueryIntent, row: int) -> Iterator[tuple[MatchedField, list[str]]]:
    fact_index, film = searcher.fact_index, searcher.library.catalogue.film(row)
    typed = {stem(word.text): word.text for word in intent.words}
    if not typed:
        return

    def share(name: str) -> float:
        stems = [stem(word) for word in content_words(name)]
        return sum(each in typed for each in stems) / max(len(stems), 1)

    yield MatchedField.COUNTRY, _held(fact_index.countries, intent.countries, row)
    yield MatchedField.TOPIC, _held(fact_index.themes, intent.themes, row)
    yield MatchedField.TOPIC, [name.lower() for name in film.genres if genre_bits([name]) & intent.genres]
    for labels, where in _places(searcher).items():
        names = sorted((name for name in labels.of(row) if share(name) >= 0.5), key=share, reverse=True)
        if labels in (fact_index.directors, fact_index.cast):
            # Sharing only a first name with Harry Potter does not count as a match.
            names = [name for name in names if share(name.split()[-1])]
        yield where, [name.lower() for name in names] if where is MatchedField.TOPIC else names
    rarest_first = intent.stems[np.argsort(-fact_index.rarity[intent.stems])].tolist()
    for field, where in (("title", MatchedField.TITLE), ("plot", MatchedField.SYNOPSIS)):
        held = [
            fact_index.stems.item(each).decode() for each in rarest_first if fact_index.postings[field].has(each, row)
        ]
        yield where, [f"“{typed.get(each, each)}”" for each in held]
    if not any(share(name) for labels in (fact_index.directors, fact_index.cast) for name in labels.of(row)):
        named = [
            fact_index.stems.item(each).decode() for each in intent.stems if fact_index.postings["name"].has(each, row)
        ]
        yield MatchedField.TAGS, [typed.get(each, each) for each in named]


def _nearest_example(searcher: Searcher, intent: QueryIntent, row: int) -> str:
    """The title of the closest example film, with the themes that the two share."""
    fact_index = searcher.fact_index
    own = fact_index.topic_vectors[row].astype(np.float32)
    example = max(intent.examples, key=lambda each: own @ fact_index.topic_vectors[each.row]).row
    theirs = set(fact_index.themes.of(example))
    shared = [theme for theme in fact_index.themes.of(row) if theme in theirs][: _MOST_SHOWN - 1]
    title = searcher.library.catalogue.film(example).title
    return f"{title}: {', '.join(shared)}" if shared else title


def _nearest_in_meaning(searcher: Searcher, intent: QueryIntent, row: int) -> list[str]:
    fact_index, film = searcher.fact_index, searcher.library.catalogue.film(row)
    meaning = fact_index.meaning_of(intent.stems)

    def nearness(name: str) -> float:
        stems = [number for word in content_words(name) if (number := fact_index.stem_number(word)) is not None]
        return float(fact_index.meaning_of(np.array(stems, np.intp)) @ meaning)

    names = [name.lower() for name in (*fact_index.themes.of(row), *fact_index.genres.of(row), *film.genres)]
    nearest = sorted(dict.fromkeys(names), key=nearness, reverse=True)[:2]
    as_a_whole = "its synopsis" if fact_index.has_facts[row] else "its title and genres"
    return [name for name in nearest if nearness(name) >= NEAR_ENOUGH] or [as_a_whole]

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
from engine.recommend.asking.explanation import Match, Part, Reading, Role, Where
from engine.recommend.asking.intent import Wish
from engine.recommend.asking.intent_parser import SHORT_REQUEST
from engine.recommend.asking.searcher import Asker
from engine.recommend.asking.term_lookup import FETCH_FACTS
from engine.recommend.asking.vocabulary import genre_meant
from engine.recommend.asking.weights import NEAR_ENOUGH
from engine.text import counted

_MOST_SHOWN = 4
_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_WHAT_FACTS_ADD = f"{FETCH_FACTS} adds synopses, cast, countries and languages."


def reading(asker: Asker, query: Query, *, has_runtimes: bool, among: Array | None) -> Reading:
    """How the query was read. For a ranked list, `among` marks the films that may be answers."""
    wish, catalogue = asker.wish(query), asker.library.catalogue
    exact = [term for term in (*query.terms, *wish.terms) if term.kind is not LIKE or term.negated]
    unapplied = [term for term in exact if term.kind is MINUTES and term.is_phrase and not has_runtimes]
    parts = [_part(asker, term) for term in exact if term not in unapplied]
    parts += [Part(Role.UNAPPLIED, term.label, term.span) for term in unapplied]
    parts += [Part(Role.EXAMPLE, f"like {catalogue.film(each.row).label}", each.span) for each in wish.examples]
    found = {example.span for example in wish.examples}
    parts += [Part(Role.UNFINISHED, each.label, each.span) for each in query.having(LIKE) if each.span not in found]
    if wish.titled is not None:
        span = Span(query.words[0].span.start, query.words[-1].span.end)
        parts.append(Part(Role.TITLE, catalogue.film(wish.titled).label, span))
    else:
        absent = [] if among is None else _absent(asker, query, among)
        if words := [word for word in wish.words if word not in absent]:
            span = Span(words[0].span.start, words[-1].span.end)
            parts.append(Part(Role.WORDS, " ".join(dict.fromkeys(_shown(query, word) for word in words)), span))
        parts += [Part(Role.UNKNOWN, word.text, word.span) for word in (*wish.unknown, *absent)]
    parts += [Part(Role.DROPPED, word.text, word.span) for word in wish.dropped]
    for word, (low, high) in zip(wish.dating, wish.years, strict=False):
        has_none = among is not None and not (among & asker.fitting(wish).firsts[0]).any()
        said = years_between(int(low), int(high)).said
        parts.append(Part(Role.UNKNOWN, word.text, word.span) if has_none else Part(Role.FIRST, said, word.span))
    if query.unfinished:
        parts.append(Part(Role.UNFINISHED, query.text[slice(*query.unfinished)], query.unfinished))
    hints = [NO_RUNTIMES] if unapplied else []
    if (wish.ranks or any(_gains_from_facts(term) for term in exact)) and asker.has_few_facts:
        hints.append(_few_facts(int(asker.fact_index.has_facts.sum())))
    return Reading(tuple(sorted(parts, key=lambda part: part.span)), " ".join(hints))


def _gains_from_facts(term: Term) -> bool:
    return term.kind in (PERSON, WORD) or bool(term.kind.names and term.kind.names.needs_facts)


def _absent(asker: Asker, query: Query, among: Array) -> list[Word]:
    """The words of a short request that no film of the wanted kind has."""
    wish = asker.wish(query)
    if len(wish.stems) > SHORT_REQUEST:
        return []
    among = among & (asker.library.traits.genres & wish.genres == wish.genres)
    plain = [word for word in wish.words if not genre_meant(word.text) and word not in wish.places]
    alone = [word for word in plain if _shown(query, word) == word.text and among.any()]
    return [word for word in alone if not (asker.sieve.with_word(word.text, whole=True) & among).any()]


def _few_facts(count: int) -> str:
    if not count:
        return f"Only titles, genres and tags were searched. {_WHAT_FACTS_ADD}"
    return f"Facts are known for only {counted(count, 'film')}. {_WHAT_FACTS_ADD}"


def _shown(query: Query, word: Word) -> str:
    """The whole compound for part of one such as "feel-good", and otherwise the completed word."""
    compounds = (found for found in _COMPOUND.finditer(query.text) if found.start() <= word.span.start < found.end())
    return next((found[0].lower() for found in compounds), word.text)


def _part(asker: Asker, term: Term) -> Part:
    if term.kind is GENRE and (bits := main_genres(term)):
        term = replace(term, value=" or ".join(genre_names(bits)))
    elif term.is_open and asker.sieve.tables(term):
        try:
            asker.films(term)
        except QueryError:
            return Part(Role.UNFINISHED, term.label, term.span)
    term = asker.sieve.corrected(term)
    return Part(Role.FILTER, f"{term.label} (for “{term.misspelt}”)" if term.misspelt else term.label, term.span)


def matches(asker: Asker, query: Query, row: int) -> list[Match]:
    """Which names and words of the query match the film at `row`, with the strongest evidence first."""
    wish = asker.wish(query)
    if row == wish.titled:
        return [Match(Where.TITLE, (f"“{' '.join(word.text for word in query.words)}”",))]
    wish = wish.as_ranked()
    found: dict[Where, list[str]] = {where: [] for where in Where}
    for where, names in (*_of_terms(asker, (*query.terms, *wish.terms), row), *_of_words(asker, wish, row)):
        found[where] += names
    if wish.examples:
        found[Where.EXAMPLE] = [_nearest_example(asker, wish, row)]
    if wish.years and (year := asker.library.traits.year.item(row)):
        found[Where.YEAR] = [str(year) for low, high in wish.years if low <= year <= high]
    if len(wish.stems) and not any(found.values()):
        found[Where.MEANING] = _nearest_in_meaning(asker, wish, row)
    return [Match(where, tuple(dict.fromkeys(names))[:_MOST_SHOWN]) for where, names in found.items() if names]


def _places(asker: Asker) -> dict[Labels, Where]:
    fact_index = asker.fact_index
    return {
        fact_index.directors: Where.DIRECTOR,
        fact_index.cast: Where.CAST,
        fact_index.countries: Where.COUNTRY,
        fact_index.languages: Where.LANGUAGE,
        fact_index.themes: Where.TOPIC,
        fact_index.genres: Where.TOPIC,
        fact_index.subjects: Where.TOPIC,
        fact_index.series: Where.TOPIC,
    }


def _held(labels: Labels, numbers: Array, row: int) -> list[str]:
    own = labels.by_film.ids[labels.by_film.at(row)]
    return [labels.names[number] for number in own[np.isin(own, numbers)].tolist()]


def _of_terms(asker: Asker, terms: Iterable[Term], row: int) -> Iterator[tuple[Where, list[str]]]:
    places = _places(asker)
    for term in terms:
        for labels in () if term.negated else asker.sieve.tables(term):
            names = _held(labels, asker.sieve.numbers(term, labels), row)
            where = places.get(labels, Where.CREDIT)
            yield where, [name.lower() for name in names] if where is Where.TOPIC else names


def _of_words(asker: Asker, wish: Wish, row: int) -> Iterator[tuple[Where, list[str]]]:
    fact_index, film = asker.fact_index, asker.library.catalogue.film(row)
    typed = {stem(word.text): word.text for word in wish.words}
    if not typed:
        return

    def share(name: str) -> float:
        stems = [stem(word) for word in content_words(name)]
        return sum(each in typed for each in stems) / max(len(stems), 1)

    yield Where.COUNTRY, _held(fact_index.countries, wish.countries, row)
    yield Where.TOPIC, _held(fact_index.themes, wish.themes, row)
    yield Where.TOPIC, [name.lower() for name in film.genres if genre_bits([name]) & wish.genres]
    for labels, where in _places(asker).items():
        names = sorted((name for name in labels.of(row) if share(name) >= 0.5), key=share, reverse=True)
        if labels in (fact_index.directors, fact_index.cast):
            # Sharing only a first name with Harry Potter does not count as a match.
            names = [name for name in names if share(name.split()[-1])]
        yield where, [name.lower() for name in names] if where is Where.TOPIC else names
    rarest_first = wish.stems[np.argsort(-fact_index.rarity[wish.stems])].tolist()
    for field, where in (("title", Where.TITLE), ("plot", Where.SYNOPSIS)):
        held = [
            fact_index.stems.item(each).decode() for each in rarest_first if fact_index.postings[field].has(each, row)
        ]
        yield where, [f"“{typed.get(each, each)}”" for each in held]
    if not any(share(name) for labels in (fact_index.directors, fact_index.cast) for name in labels.of(row)):
        named = [
            fact_index.stems.item(each).decode() for each in wish.stems if fact_index.postings["name"].has(each, row)
        ]
        yield Where.TAGS, [typed.get(each, each) for each in named]


def _nearest_example(asker: Asker, wish: Wish, row: int) -> str:
    """The title of the closest example film, with the themes that the two share."""
    fact_index = asker.fact_index
    own = fact_index.topic_vectors[row].astype(np.float32)
    example = max(wish.examples, key=lambda each: own @ fact_index.topic_vectors[each.row]).row
    theirs = set(fact_index.themes.of(example))
    shared = [theme for theme in fact_index.themes.of(row) if theme in theirs][: _MOST_SHOWN - 1]
    title = asker.library.catalogue.film(example).title
    return f"{title}: {', '.join(shared)}" if shared else title


def _nearest_in_meaning(asker: Asker, wish: Wish, row: int) -> list[str]:
    fact_index, film = asker.fact_index, asker.library.catalogue.film(row)
    meaning = fact_index.meaning_of(wish.stems)

    def nearness(name: str) -> float:
        stems = [number for word in content_words(name) if (number := fact_index.stem_number(word)) is not None]
        return float(fact_index.meaning_of(np.array(stems, np.intp)) @ meaning)

    names = [name.lower() for name in (*fact_index.themes.of(row), *fact_index.genres.of(row), *film.genres)]
    nearest = sorted(dict.fromkeys(names), key=nearness, reverse=True)[:2]
    as_a_whole = "its synopsis" if fact_index.has_facts[row] else "its title and genres"
    return [name for name in nearest if nearness(name) >= NEAR_ENOUGH] or [as_a_whole]

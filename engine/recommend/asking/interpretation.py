"""Showing how a query was understood, part by part."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from engine.catalogue.genres import genre_names
from engine.catalogue.traits import Array
from engine.query.model import Query, QueryError, Span, Term, Word
from engine.query.ranges import years_between
from engine.query.terms import GENRE, LIKE, MINUTES, NO_RUNTIMES, PERSON, WORD, exact_terms, main_genres
from engine.recommend.asking.intent import SHORT_REQUEST
from engine.recommend.asking.searcher import Searcher
from engine.recommend.asking.term_lookup import FETCH_FACTS
from engine.recommend.asking.vocabulary import genre_meant
from engine.text import counted

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_WHAT_FACTS_ADD = f"{FETCH_FACTS} adds synopses, cast, countries and languages."


class PartRole(StrEnum):
    FILTER = "filter"  # an exact term
    EXAMPLE = "example"  # a film that the results should be like
    TITLE = "title"  # the film that the whole text names
    WORDS = "words"
    UNKNOWN = "unknown"  # a word that describes no film in this library
    UNFINISHED = "unfinished"
    FIRST = "first"  # years whose films are listed first
    DROPPED = "dropped"  # a negated word that rules no film out
    UNAPPLIED = "unapplied"  # a phrase that needs data which this library does not have


_TEMPLATES = {
    PartRole.UNKNOWN: "“{}” (not found)",
    PartRole.UNFINISHED: "{}…",
    PartRole.FIRST: "{} first",
    PartRole.DROPPED: "“{}” (left out)",
    PartRole.UNAPPLIED: "{} (not applied)",
}


@dataclass(frozen=True, slots=True)
class QueryPart:
    role: PartRole
    label: str
    span: Span


@dataclass(frozen=True, slots=True)
class Interpretation:
    parts: tuple[QueryPart, ...]  # in the order of the text
    hint: str  # sentences about a seen film that was left out, and about what a download would add

    def __str__(self) -> str:
        return " · ".join(_TEMPLATES.get(part.role, "{}").format(part.label) for part in self.parts)


def interpret(searcher: Searcher, query: Query, *, has_runtimes: bool, among: Array | None) -> Interpretation:
    """For a ranked list, `among` marks the films that can be among the results."""
    intent, catalogue = searcher.intent(query), searcher.library.catalogue
    exact = exact_terms((*query.terms, *intent.terms))
    unapplied = [term for term in exact if term.kind is MINUTES and term.is_phrase and not has_runtimes]
    parts = [_term_part(searcher, term) for term in exact if term not in unapplied]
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
        unmatched = [] if among is None else _unmatched_words(searcher, query, among)
        if words := [word for word in intent.words if word not in unmatched]:
            span = Span(words[0].span.start, words[-1].span.end)
            parts.append(
                QueryPart(PartRole.WORDS, " ".join(dict.fromkeys(_displayed_word(query, word) for word in words)), span)
            )
        parts += [QueryPart(PartRole.UNKNOWN, word.text, word.span) for word in (*intent.unknown, *unmatched)]
    parts += [QueryPart(PartRole.DROPPED, word.text, word.span) for word in intent.dropped]
    for word, (low, high) in zip(intent.year_words, intent.years, strict=False):
        has_none = among is not None and not (among & searcher.ranker(intent).priority_groups[0]).any()
        label = years_between(int(low), int(high)).label
        parts.append(
            QueryPart(PartRole.UNKNOWN, word.text, word.span)
            if has_none
            else QueryPart(PartRole.FIRST, label, word.span)
        )
    if query.unfinished:
        parts.append(QueryPart(PartRole.UNFINISHED, query.text_at(query.unfinished), query.unfinished))
    hints = [NO_RUNTIMES] if unapplied else []
    if (intent.needs_ranking or any(_would_gain_from_facts(term) for term in exact)) and searcher.has_few_facts:
        hints.append(_few_facts_hint(int(searcher.fact_index.has_facts.sum())))
    return Interpretation(tuple(sorted(parts, key=lambda part: part.span)), " ".join(hints))


def _would_gain_from_facts(term: Term) -> bool:
    return term.kind in (PERSON, WORD) or bool(term.kind.names and term.kind.names.needs_facts)


def _unmatched_words(searcher: Searcher, query: Query, among: Array) -> list[Word]:
    """The words of a short request that no film of the wanted kind has."""
    intent = searcher.intent(query)
    if len(intent.stems) > SHORT_REQUEST:
        return []
    among = among & (searcher.library.traits.genres & intent.genres == intent.genres)
    plain = [word for word in intent.words if not genre_meant(word.text) and word not in intent.places]
    alone = [word for word in plain if _displayed_word(query, word) == word.text and among.any()]
    return [word for word in alone if not (searcher.lookup.with_word(word.text, whole=True) & among).any()]


def _few_facts_hint(count: int) -> str:
    if not count:
        return f"Only titles, genres and tags were searched. {_WHAT_FACTS_ADD}"
    return f"Facts are known for only {counted(count, 'film')}. {_WHAT_FACTS_ADD}"


def _displayed_word(query: Query, word: Word) -> str:
    """The whole of a compound such as "feel-good" for any part of it, and otherwise the completed word."""
    compounds = (found for found in _COMPOUND.finditer(query.text) if found.start() <= word.span.start < found.end())
    return next((found[0].lower() for found in compounds), word.text)


def _term_part(searcher: Searcher, term: Term) -> QueryPart:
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

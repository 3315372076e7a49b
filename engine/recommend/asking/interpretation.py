"""Showing how a query was understood, part by part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import genre_names
from engine.catalogue.traits import Array
from engine.query import terms
from engine.query.model import Query, QueryError, Span, Term, Word, exact_terms
from engine.query.ranges import within, years_between
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.intent import SHORT_REQUEST
from engine.recommend.asking.searcher import Searcher
from engine.recommend.asking.term_lookup import FETCH_FACTS
from engine.recommend.asking.vocabulary import genre_meant, with_word
from engine.text import counted

_COMPOUND = r"\b\w+(?:-\w+)+"
_WHAT_FACTS_ADD = f"{FETCH_FACTS} adds synopses, cast, countries and languages."
_FEW_CERTIFICATES = "Certificates are incomplete: a film without one is listed only if it is a children's film."
_NO_CERTIFICATES = f"No certificates are known, so only children's films are listed. {FETCH_FACTS} adds some."


class PartRole(StrEnum):
    FILTER = "filter"  # an exact term
    EXAMPLE = "example"  # a film that the results should be like
    TITLE = "title"  # the film that the whole text names
    WORDS = "words"
    UNKNOWN = "unknown"  # a word that describes no film in this library
    UNFINISHED = "unfinished"
    FIRST = "first"  # years whose films are listed first
    MOOD = "mood"
    NOT_UNDERSTOOD = "not understood"  # words that ask for an unknown mood or credit
    DROPPED = "dropped"  # a negated word that rules no film out, or a circumstance
    UNAPPLIED = "unapplied"  # a phrase that needs data which this library does not have


_TEMPLATES = {
    PartRole.UNKNOWN: "“{}” (not found)",
    PartRole.NOT_UNDERSTOOD: "“{}” (not understood)",
    PartRole.UNFINISHED: "{}…",
    PartRole.FIRST: "{} first",
    PartRole.DROPPED: "“{}” (left out)",
    PartRole.UNAPPLIED: "{} (not applied)",
}


class QueryPart(NamedTuple):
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
    parts, hints = [], []
    for term in exact:
        lacking = (
            terms.NO_RUNTIMES if term.kind is terms.MINUTES and not has_runtimes else searcher.lookup.missing(term)
        )
        is_unapplied = term.is_phrase and lacking
        parts.append(_term_part(searcher, term, PartRole.UNAPPLIED if is_unapplied else PartRole.FILTER))
        hints += [lacking] if is_unapplied else []
    parts += [_term_part(searcher, term, PartRole.MOOD) for term in intent.moods if term.is_phrase]
    parts += [QueryPart(PartRole.NOT_UNDERSTOOD, *word) for word in intent.not_understood]
    examples = {each.span: f"like {catalogue.film(each.row).label}" for each in intent.examples}
    parts += [QueryPart(PartRole.EXAMPLE, label, span) for span, label in examples.items()]
    unfinished = [each for each in query.terms_of(terms.LIKE) if each.span not in examples]
    parts += [QueryPart(PartRole.UNFINISHED, each.label, each.span) for each in unfinished]
    parts += _word_parts(searcher, query, among)
    if query.unfinished:
        parts.append(QueryPart(PartRole.UNFINISHED, query.text_at(query.unfinished), query.unfinished))
    hints += _warnings(searcher, query, exact, among)
    would_gain = intent.needs_ranking or any(_would_gain_from_facts(term) for term in exact)
    if would_gain and searcher.has_few_facts and not any(FETCH_FACTS in hint for hint in hints):
        hints.append(_few_facts_hint(int(searcher.fact_index.has_facts.sum())))
    # Several phrases may mean the same, as "my kids" and "they are 5 and 8" do.
    distinct = {(part.role, part.label): part for part in sorted(parts, key=lambda part: part.span)}
    return Interpretation(tuple(distinct.values()), " ".join(dict.fromkeys(hints)))


def _word_parts(searcher: Searcher, query: Query, among: Array | None) -> Iterator[QueryPart]:
    intent, traits = searcher.intent(query), searcher.library.traits
    if intent.title_row is not None:
        span = Span(query.words[0].span.start, query.words[-1].span.end)
        yield QueryPart(PartRole.TITLE, searcher.library.catalogue.film(intent.title_row).label, span)
        return
    if among is not None:
        among = among & (traits.genres & intent.genres == intent.genres)
    unmatched = [] if among is None else _unmatched_words(searcher, query, among)
    if words := [word for word in intent.words if word not in unmatched]:
        label = " ".join(dict.fromkeys(_displayed_word(query, word) for word in words))
        yield QueryPart(PartRole.WORDS, label, Span(words[0].span.start, words[-1].span.end))
    yield from (QueryPart(PartRole.UNKNOWN, *word) for word in (*intent.unknown, *unmatched))
    yield from (QueryPart(PartRole.DROPPED, *word) for word in intent.dropped)
    for word, (low, high) in zip(intent.year_words, intent.years, strict=False):
        if among is None or (among & within(traits.year, intent.years)).any():
            yield QueryPart(PartRole.FIRST, years_between(int(low), int(high)).label, word.span)
        else:
            yield QueryPart(PartRole.UNKNOWN, *word)


def _warnings(searcher: Searcher, query: Query, exact: list[Term], among: Array | None) -> Iterator[str]:
    for term in exact:
        if term.kind is terms.AGE:
            yield _FEW_CERTIFICATES if searcher.fact_index.certificates else _NO_CERTIFICATES
        if term.kind is terms.WON and "nomin" in query.text_at(term.span).lower():
            yield "Nominations are not known, so these are winners."
        if _matches_nothing(searcher, term):
            yield f"No film is known to match “{_term_part(searcher, term, PartRole.FILTER).label}”."
    if among is not None and _has_no_full_match(searcher, query, among):
        yield "No film matches all of these words."
    if searcher.intent(query).not_understood:
        yield "Try a mood such as cosy, tense or sad, a genre, or a director, actor, writer or composer."


def _would_gain_from_facts(term: Term) -> bool:
    return term.kind in (terms.PERSON, terms.WORD) or bool(term.kind.names and term.kind.names.needs_facts)


def _unmatched_words(searcher: Searcher, query: Query, among: Array) -> list[Word]:
    """The words of a short request that no film of the wanted kind has."""
    intent = searcher.intent(query)
    if len(intent.stems) > SHORT_REQUEST:
        return []
    plain = [word for word in intent.words if not genre_meant(word.text) and word not in intent.places]
    alone = [word for word in plain if _displayed_word(query, word) == word.text and among.any()]
    return [word for word in alone if not (with_word(searcher.fact_index, word.text, whole=True) & among).any()]


def _matches_nothing(searcher: Searcher, term: Term) -> bool:
    """Facts are incomplete, so a library may know of no film at all with some award or credit."""
    is_about_facts = term.kind.names and term.kind.names.needs_facts and not searcher.lookup.missing(term)
    return bool(is_about_facts) and not (term.negated or term.is_partial or searcher.films(term).any())


def _has_no_full_match(searcher: Searcher, query: Query, among: Array) -> bool:
    """Whether a short request's words are each found, but never together. They may be a figure of speech."""
    intent = searcher.intent(query)
    plain = [word.text for word in intent.words if not is_category(word.text)]
    if not 1 < len(plain) <= SHORT_REQUEST or intent.examples or intent.terms or intent.title_row is not None:
        return False
    return not np.all([among, *(with_word(searcher.fact_index, word, whole=True) for word in plain)], axis=0).any()


def _few_facts_hint(count: int) -> str:
    if not count:
        return f"Only titles, genres and tags were searched. {_WHAT_FACTS_ADD}"
    return f"Facts are known for only {counted(count, 'film')}. {_WHAT_FACTS_ADD}"


def _displayed_word(query: Query, word: Word) -> str:
    """The whole of a compound such as "feel-good" for any part of it, and otherwise the completed word."""
    compounds = (each for each in re.finditer(_COMPOUND, query.text) if each.start() <= word.span.start < each.end())
    return next((found[0].lower() for found in compounds), word.text)


def _term_part(searcher: Searcher, term: Term, role: PartRole) -> QueryPart:
    if term.kind is terms.GENRE and (bits := terms.main_genres(term)):
        term = replace(term, value=" or ".join(genre_names(bits)))
    elif term.kind is terms.STUDIO:
        term = replace(term, value=term.value.title())
    elif (
        term.is_partial
        and term.kind.select is terms.from_names
        and term.kind not in (terms.LIKE, terms.TITLE, terms.WORD)
    ):
        try:
            searcher.films(term)
        except QueryError:
            return QueryPart(PartRole.UNFINISHED, term.label, term.span)
    term = searcher.lookup.corrected(term)
    return QueryPart(role, f"{term.label} (for “{term.misspelt}”)" if term.misspelt else term.label, term.span)

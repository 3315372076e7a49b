"""Showing how a query was understood, part by part."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import genre_names
from engine.catalogue.traits import Array
from engine.query.model import Query, QueryError, Span, Term, Word, exact_terms
from engine.query.ranges import within, years_between
from engine.query.terms import (
    AGE,
    GENRE,
    LIKE,
    MINUTES,
    NO_RUNTIMES,
    PERSON,
    STUDIO,
    TITLE,
    WON,
    WORD,
    from_names,
    main_genres,
)
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.intent import SHORT_REQUEST
from engine.recommend.asking.searcher import Searcher
from engine.recommend.asking.term_lookup import FETCH_FACTS
from engine.recommend.asking.vocabulary import genre_meant
from engine.text import counted

_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_WHAT_FACTS_ADD = f"{FETCH_FACTS} adds synopses, cast, countries and languages."
_FEW_CERTIFICATES = "Certificates are incomplete: a film without one is listed only if it is a children's film."
_NO_CERTIFICATES = f"No certificates are known, so only children's films are listed. {FETCH_FACTS} adds some."
_NO_NOMINATIONS = "Nominations are not known, so these are winners."
_NO_FULL_MATCH = "No film matches all of these words."
_WHAT_TO_TRY = "Try a mood such as cosy, tense or sad, a genre, or a director, actor, writer or composer."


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
    lacking = {
        term: NO_RUNTIMES if term.kind is MINUTES and not has_runtimes else searcher.lookup.missing(term)
        for term in exact
        if term.is_phrase
    }
    unapplied = [term for term in lacking if lacking[term]]
    parts = [_term_part(searcher, term) for term in exact if term not in unapplied]
    parts += [_term_part(searcher, term)._replace(role=PartRole.MOOD) for term in intent.moods if term.is_phrase]
    parts += [QueryPart(PartRole.NOT_UNDERSTOOD, word.text, word.span) for word in intent.not_understood]
    parts += [_term_part(searcher, term)._replace(role=PartRole.UNAPPLIED) for term in unapplied]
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
        traits = searcher.library.traits
        of_years = within(traits.year, intent.years) & (traits.genres & intent.genres == intent.genres)
        has_none = among is not None and not (among & of_years).any()
        label = years_between(int(low), int(high)).label
        parts.append(
            QueryPart(PartRole.UNKNOWN, word.text, word.span)
            if has_none
            else QueryPart(PartRole.FIRST, label, word.span)
        )
    if query.unfinished:
        parts.append(QueryPart(PartRole.UNFINISHED, query.text_at(query.unfinished), query.unfinished))
    hints = [lacking[term] for term in unapplied]
    if any(term.kind is AGE for term in exact):
        hints.append(_FEW_CERTIFICATES if searcher.fact_index.certificates else _NO_CERTIFICATES)
    if any(term.kind is WON and "nomin" in query.text_at(term.span).lower() for term in exact):
        hints.append(_NO_NOMINATIONS)
    unmatched_terms = [_term_part(searcher, term) for term in exact if _matches_nothing(searcher, term)]
    hints += [f"No film is known to match “{part.label}”." for part in unmatched_terms]
    if among is not None and _has_no_full_match(searcher, query, among):
        hints.append(_NO_FULL_MATCH)
    if intent.not_understood:
        hints.append(_WHAT_TO_TRY)
    would_gain = intent.needs_ranking or any(_would_gain_from_facts(term) for term in exact)
    if would_gain and searcher.has_few_facts and not any(FETCH_FACTS in hint for hint in hints):
        hints.append(_few_facts_hint(int(searcher.fact_index.has_facts.sum())))
    # Several phrases may mean the same, as "my kids" and "they are 5 and 8" do.
    distinct = {(part.role, part.label): part for part in sorted(parts, key=lambda part: part.span)}
    return Interpretation(tuple(distinct.values()), " ".join(dict.fromkeys(hints)))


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
    return not np.all([among, *(searcher.lookup.with_word(word, whole=True) for word in plain)], axis=0).any()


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
    elif term.kind is STUDIO:
        term = replace(term, value=term.value.title())
    elif term.is_partial and term.kind.select is from_names and term.kind not in (LIKE, TITLE, WORD):
        try:
            searcher.films(term)
        except QueryError:
            return QueryPart(PartRole.UNFINISHED, term.label, term.span)
    term = searcher.lookup.corrected(term)
    return QueryPart(
        PartRole.FILTER, f"{term.label} (for “{term.misspelt}”)" if term.misspelt else term.label, term.span
    )

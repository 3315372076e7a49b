"""Checking a query before a bulk change. A search may skip or guess at part of a query, but a change may not."""

import re
from collections.abc import Iterator

import numpy as np

from engine.catalogue.stems import STOP_WORDS, singular
from engine.discover.query_explainer import QueryExplainer
from engine.errors import MatineeError
from engine.query.model import Query, QueryError, Span, Term, Word
from engine.query.parsing import quoted
from engine.query.ranges import YEAR_PATTERN, written_years
from engine.query.terms import GENRE, HAS_TAG, KINDS, NO_RUNTIMES, STARS, WORD, YEAR, main_genres
from engine.recommend.asking.intent import QueryIntent
from engine.recommend.asking.interpretation import PartRole
from engine.recommend.filters import Filters
from engine.state.diary_filter import CONNECTING_WORDS, matching_films
from engine.state.session_state import SessionState
from engine.state.word_search import unspaced_pieces

# The syntax of other query languages: an unknown `name:value`, a comparison, "!word", "a|b", or a minus on its own.
_OTHER_SYNTAX = re.compile(r"[a-z]:\S|[<>=≤≥≠|*~★]|(?<!\w)!|(?<!\S)[-–—−](?:\s|$)|(?<!\S)[–—−]|(?<!\S)--", re.I)
# As plain words, these would only be searched for in titles and notes, which is not what "5 stars" or "-note" means.
_FIELD_WORDS = {
    singular(name.rpartition(":")[2]): kind
    for kind in KINDS
    if kind.parse or kind.name.startswith("has:")
    for name in (kind.name, *kind.aliases)
}
_FIELD_WORDS |= {"star": STARS, "rated": STARS, "tagged": HAS_TAG}
# In a diary, any other way of naming a year could also mean when a film was watched.
_PLAINLY_RELEASE = re.compile(r":|released|made|0['’]?s\b|ties\b", re.I)
_DAY_WORDS = ("today", "tonight", "yesterday", "week", "month", "weekend")
_HINT = 'Use exact terms, or title:"…" for a title.'


def checked_interpretation(state: SessionState, query: Query) -> str:
    """How the query is understood in the person's own lists. Raises MatineeError for the first unclear part."""
    if not query:
        raise MatineeError("An empty query selects nothing. Say which films you mean, or use is:seen for all of them.")
    if query.is_plot:
        raise MatineeError("That query is too long to be read exactly, so it cannot be used for a bulk change.")
    if query.unfinished or any(term.is_partial for term in query.terms):
        raise MatineeError("The query is not finished. Press f, finish it, and press Enter.")
    if not query.words and all(term.kind is WORD for term in query.terms):
        raise MatineeError("Ruling out words alone would select nearly everything. Add is:seen if you mean that.")
    intent, interpretation = (
        state.methods.searcher.intent(query.literally),
        QueryExplainer(state).interpret_for_diary(query),
    )
    errors = [QueryError(NO_RUNTIMES, part.span) for part in interpretation.parts if part.role is PartRole.UNAPPLIED]
    errors += _doubtful_terms(state, query, intent)
    errors += _other_syntax(query)
    if intent.title_row is None:
        errors += _doubtful_words(query, intent)
    if errors:
        raise errors[0]
    return str(interpretation)


def _doubtful_terms(state: SessionState, query: Query, intent: QueryIntent) -> Iterator[QueryError]:
    for term in (*query.terms, *intent.terms):
        typed, corrected = query.text_at(term.span), state.methods.searcher.lookup.corrected(term)
        if term.kind is YEAR and not _PLAINLY_RELEASE.search(typed):
            first, last = term.bounds[0]
            yield _ambiguous_years(typed, written_years(int(first), int(last)), term.span, negated=term.negated)
        elif corrected.misspelt:
            yield QueryError(f"Nobody is called “{corrected.misspelt}”. Did you mean {corrected.value}?", term.span)
        elif term.kind is WORD and not typed.startswith("-"):
            leave_out = f"To leave out whatever mentions it, write -{quoted(term.value)}."
            yield QueryError(f"“{typed}” was not understood. {_HINT} {leave_out}", term.span)
        elif term.kind is WORD and singular(term.value.lower()) in _FIELD_WORDS:
            yield _field_name_as_word(term.value, term.span)
        elif term.negated and _is_free_text(term) and _rules_nothing_out(state, term):
            yield QueryError(f"“{typed}” rules nothing out. Check its spelling, or remove it.", term.span)


def _other_syntax(query: Query) -> Iterator[QueryError]:
    for found in _OTHER_SYNTAX.finditer(query.text):
        if not any(term.span.start <= found.start() < term.span.end for term in query.terms):
            start = query.text.rfind(" ", 0, found.start()) + 1
            span = Span(start, f"{query.text} ".index(" ", found.start()))
            yield _not_understood(query, span)


def _doubtful_words(query: Query, intent: QueryIntent) -> Iterator[QueryError]:
    used = [each.span for each in intent.terms] + [each.span for each in intent.examples]
    words = [word for word in query.words if not any(span.start <= word.span.start < span.end for span in used)]
    skipped = [word for word in words if word.text in STOP_WORDS and not unspaced_pieces(query.text_at(word.span))]
    searched = [word for word in words if word not in skipped]
    is_only_filler = not (searched or used or query.terms)
    for word in (*intent.dropped, *(word for word in skipped if is_only_filler or word.text not in CONNECTING_WORDS)):
        yield _not_understood(query, word.span)
    yield from (_field_name_as_word(word.text, word.span) for word in searched if singular(word.text) in _FIELD_WORDS)
    for word in searched:
        if word.text in _DAY_WORDS:
            choices = f'watched:YYYY-MM-DD for a day, or title:"{word.text}" for a title'
            yield QueryError(f"“{word.text}” would only be searched for as a word. Write {choices}.", word.span)
    # Beside a title, as in "heat 1995", a number is clear enough. Alone, it also matches the dates of viewings.
    vague = searched if all(_is_vague(query, word) for word in searched) else list(intent.year_words)
    for word in vague:
        is_year = re.fullmatch(YEAR_PATTERN, word.text)
        yield _ambiguous_years(word.text, word.text, word.span) if is_year else _not_understood(query, word.span)


def _is_vague(query: Query, word: Word) -> bool:
    typed = query.text_at(word.span)
    return typed.isdecimal() or (len(typed) == 1 and not unspaced_pieces(typed))


def _is_free_text(term: Term) -> bool:
    """Whether its value could be a typing mistake. A range or a main genre has been checked already."""
    return not (term.bounds or term.kind.fixed_value or (term.kind is GENRE and main_genres(term)))


def _rules_nothing_out(state: SessionState, term: Term) -> bool:
    everything = np.ones(len(state.history), bool)
    return bool(matching_films(state, Filters(Query(terms=(term,))), everything).all())


def _not_understood(query: Query, span: Span) -> QueryError:
    return QueryError(
        f"“{query.text_at(span)}” was not understood, and a bulk change needs every part to be clear. {_HINT}", span
    )


def _field_name_as_word(word: str, span: Span) -> QueryError:
    kind = _FIELD_WORDS[singular(word.lower())]
    terms = f"{kind.name} or -{kind.name}" if kind.fixed_value else f"{kind.name}:…"
    return QueryError(f'“{word}” would only be searched for as a word. Write {terms}, or title:"…" for a title.', span)


def _ambiguous_years(typed: str, years: str, span: Span, *, negated: bool = False) -> QueryError:
    minus = "-" * negated
    choices = f"{minus}watched:{years} for when you watched it, or {minus}year:{years} for its release"
    return QueryError(f"“{typed}” is ambiguous. Write {choices}.", span)

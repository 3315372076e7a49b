"""The parts of a parsed query, and the fields that declare a kind of term. The declarations are in terms.py."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from engine.errors import MatineeError
lazy from engine.catalogue.traits import Array, Traits
lazy from engine.library.fact_index import FactIndex
lazy from engine.library.facts import Facts
lazy from engine.library.labels import Labels

# How people start to describe a film whose title they have forgotten.
FORGOTTEN_TITLE = re.compile(r"\b(?:the|that) (?:one|film|movie) (?:where|when|about|with|in which)\b|\bremember", re.I)
_TELEVISION = frozenset(("tv", "television", "series", "miniseries", "episode", "episodes"))


class Span(NamedTuple):
    """A part of a query's text: `text[start:end]`."""

    start: int
    end: int


class Bounds(NamedTuple):
    """Both ends are included. Days are numbers such as 20220314."""

    low: float
    high: float


class ParsedRange(NamedTuple):
    """A range that was typed, and a label that shows how it was understood."""

    bounds: Bounds
    label: str


class QueryError(MatineeError):
    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class FilmSet(Protocol):
    """The films that a term is tested on: the catalogue, or a person's own. Each array has one position per film."""

    @property
    def traits(self) -> Traits: ...

    def runtimes(self) -> Array:
        """Zero where unknown."""

    def has_runtimes(self) -> bool: ...

    def match_diary_term(self, term: Term) -> Array:
        """Which films match a term about the person's diary."""

    def on_sources(self, term: Term) -> Array:
        """Which films the sources named by an `on:` have."""

    def match_text_term(self, term: Term) -> Array:
        """Which films have the names or words in a term."""


class NameMatching(Enum):
    """How a term's value is compared with the names that a library knows."""

    WORDS = auto()  # any words of the name
    PERSON = auto()  # the same, with misspellings corrected
    WHOLE_NAME = auto()
    TOPIC = auto()  # singular or plural
    COUNTRY = auto()  # a country, its adjective, or a region
    AWARD = auto()  # by its everyday name too, such as "oscar"


class NameSource(NamedTuple):
    """The names that a term searches, such as a film's directors."""

    in_library: Callable[[FactIndex], Sequence[Labels]]
    # The same names for a film in a profile, from its stored fields and its facts.
    in_record: Callable[[Mapping[str, Any], Facts], Sequence[str]]
    matching: NameMatching = NameMatching.WORDS
    needs_facts: bool = False
    # The error to give if the library has none of these names. Without one, the term just matches nothing.
    if_missing: str = ""
    min_weight: float = 1e-6


class Phrase(NamedTuple):
    """Plain words that mean an exact term. `pattern` is matched against lower-case text."""

    pattern: str
    parse: Callable[[TermKind, re.Match[str]], list[Term]]
    # A short pattern that the text must contain. Most queries then never compile the long one.
    needs: str
    is_about_diary: bool = False  # if so, it is left as plain words in the description of a plot


@dataclass(frozen=True, eq=False, repr=False)
class TermKind:
    """The declaration of one kind of term."""

    # As typed before the colon, such as "year". A term that takes no value has its whole text, such as "is:liked".
    name: str
    # Which films match, ignoring negation.
    select: Callable[[FilmSet, Term], Array]
    aliases: tuple[str, ...] = ()
    # How the term is shown, with {} for its value. By default the negated form starts with "not".
    label: str = "{}"
    negated_label: str = ""
    # Parses a range. Without it the value is kept as text.
    parse: Callable[[str], ParsedRange] | None = None
    # While it is being typed, a range that ends below this is treated as the first digits of a longer number.
    min_while_typing: float = 0
    phrases: tuple[Phrase, ...] = ()
    names: NameSource | None = None
    # For a term that is worked out from a library: the table of labels that decides it, which a film's reasons quote.
    decided_by: str = ""
    # Plain words that give a name this role, with … where the name goes. A lone word may be on either side of it.
    cues: tuple[str, ...] = ()
    # What somebody in this role is called, as in "the director of Heat".
    jobs: tuple[str, ...] = ()
    # Whether asking for it means asking for films that the person has seen. Required for terms about the diary.
    implies_seen: bool | None = None
    # Whether it can match one viewing of a film and not another.
    per_viewing: bool = False
    # Whether it matches a film that the diary does not mention.
    matches_unrecorded: bool = False

    @property
    def fixed_value(self) -> str:
        """What follows the colon in a term such as is:liked. Empty for a term that takes a value."""
        return self.name.partition(":")[2]

    def tables(self, fact_index: FactIndex) -> Sequence[Labels]:
        """The tables of names that it searches."""
        return self.names.in_library(fact_index) if self.names else ()

    def __repr__(self) -> str:
        return f"TermKind({self.name})"


@dataclass(frozen=True, slots=True)
class Term:
    kind: TermKind
    value: str  # for a range, its label
    span: Span
    negated: bool = False
    bounds: tuple[Bounds, ...] = ()  # a film must be within one of these
    is_partial: bool = False  # still being typed, so the value may be only the start of one
    is_phrase: bool = False  # read from plain words, and skipped if the library cannot answer it
    misspelt: str = ""  # what was typed, if the value is a correction

    @property
    def label(self) -> str:
        kind = self.kind
        wording = (kind.negated_label or f"not {kind.label}") if self.negated else kind.label
        return wording.format(self.value)

    def negated_from(self, start: int) -> Term:
        """The same term, negated by a word such as "not" that starts at `start` in the text."""
        return replace(self, negated=not self.negated, span=Span(start, self.span.end))


def exact_terms(terms: Iterable[Term]) -> list[Term]:
    """The terms that filter. Being like a film is a matter of degree, so `like:` ranks instead, unless negated."""
    return [term for term in terms if term.kind.name != "like" or term.negated]


class Word(NamedTuple):
    text: str  # in lower-case ASCII
    span: Span


@dataclass(frozen=True, slots=True)
class Query:
    text: str = ""
    terms: tuple[Term, ...] = field(default=(), repr=False)
    words: tuple[Word, ...] = field(default=(), repr=False)
    # A last term that is not valid yet. It is left out until more is typed.
    unfinished: Span | None = None
    ends_mid_word: bool = False  # the last word is still being typed
    is_plot: bool = False  # so long that it is probably a half-remembered plot, so its phrases do not filter
    is_literal: bool = False  # words such as "cosy" and "for my kids" are only words, as in a search of the diary

    def __bool__(self) -> bool:
        return bool(self.terms or self.words)

    @property
    def literally(self) -> Query:
        return replace(self, is_literal=True)

    def text_at(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def terms_of(self, kind: TermKind) -> tuple[Term, ...]:
        """The terms of that kind that are not negated."""
        return tuple(term for term in self.terms if term.kind is kind and not term.negated)

    @property
    def years(self) -> tuple[int, int] | None:
        """The first and last year of release that it allows, if it asks for any."""
        if not (terms := [term for term in self.terms if term.kind.name == "year" and not term.negated]):
            return None
        first = max(min(bounds.low for bounds in term.bounds) for term in terms)
        return int(first), int(min(max(bounds.high for bounds in term.bounds) for term in terms))

    @property
    def is_descriptive(self) -> bool:
        """Whether it has plain words, an example film or a mood, which have to be interpreted."""
        return bool(self.words) or any(term.kind.name in ("like", "mood") and not term.negated for term in self.terms)

    @property
    def asks_for_seen(self) -> bool:
        return any(term.kind.implies_seen and not term.negated for term in self.terms)

    @property
    def asks_for_television(self) -> bool:
        typed = [word.text for word in self.words] + [term.value.lower() for term in self.terms if not term.negated]
        return any(not _TELEVISION.isdisjoint(text.split()) for text in typed)

    @property
    def asks_for_watchlist(self) -> bool:
        return any(term.kind.name == "is:watchlist" and not term.negated for term in self.terms)

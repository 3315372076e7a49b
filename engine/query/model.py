"""A query, as parsed: exact terms, and plain words."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.errors import MatineeError


class Field(StrEnum):
    GENRE = "genre"
    THEME = "theme"
    LANGUAGE = "language"
    COUNTRY = "country"
    BY = "by"
    WITH = "with"
    LIKE = "like"
    TITLE = "title"
    YEAR = "year"
    MINUTES = "minutes"
    WATCHED = "watched"
    TAG = "tag"
    STARS = "stars"
    LIST = "list"
    IS = "is"
    # These two are never typed with a colon.
    PERSON = "person"  # a name in plain words: a director or an actor
    WORD = "word"  # a plain word after a minus


class State(StrEnum):
    """What `is:` can ask."""

    LIKED = "liked"
    REWATCH = "rewatch"
    UNRATED = "unrated"
    SEEN = "seen"
    WATCHLIST = "watchlist"


# The fields that only a person's own records can answer.
PERSONAL = frozenset((Field.WATCHED, Field.TAG, Field.STARS, Field.LIST, Field.IS))
_TELEVISION = frozenset(("tv", "television", "series", "miniseries", "episode", "episodes"))


class Span(NamedTuple):
    """A stretch of a query's text: `text[start:end]`."""

    start: int
    end: int


class Bounds(NamedTuple):
    """Both ends count. Days are numbers such as 20220314."""

    low: float
    high: float


class QueryError(MatineeError):
    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True, slots=True)
class Term:
    field: Field
    value: str  # for numbers and dates, in words that say how it was read
    span: Span
    negated: bool = False
    bounds: tuple[Bounds, ...] = ()  # a film is within one of these
    is_open: bool = False  # still being typed, so its value may go on
    is_phrase: bool = False  # said in plain words, so it is passed over where the library cannot answer it
    misspelt: str = ""  # what was typed, if the value is a correction

    @property
    def label(self) -> str:
        if self.field is Field.GENRE or self.field is Field.WORD:
            return f"no {self.value}" if self.negated else self.value
        return ("not " if self.negated else "") + _LABELS.get(self.field, "{}").format(self.value)


_LABELS = {
    Field.THEME: "about {}",
    Field.LANGUAGE: "in {}",
    Field.COUNTRY: "from {}",
    Field.BY: "by {}",
    Field.WITH: "with {}",
    Field.LIKE: "like {}",
    Field.TITLE: "“{}”",
    Field.WATCHED: "watched {}",
    Field.TAG: "#{}",
    Field.LIST: "in the list {}",
}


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
    ends_open: bool = False  # the last word is still being typed
    is_story: bool = False  # so long that its phrases are recollections, and rule no film out

    def __bool__(self) -> bool:
        return bool(self.terms or self.words)

    def having(self, wanted: Field) -> tuple[Term, ...]:
        return tuple(term for term in self.terms if term.field is wanted and not term.negated)

    @property
    def years(self) -> tuple[int, int] | None:
        """The first and last year of release that it lets through, if it asks for any."""
        if not (terms := self.having(Field.YEAR)):
            return None
        first = max(min(bounds.low for bounds in term.bounds) for term in terms)
        return int(first), int(min(max(bounds.high for bounds in term.bounds) for term in terms))

    @property
    def asks_for_seen(self) -> bool:
        """Whether it says something that only a film already seen can meet."""
        states = {term.value for term in self.having(Field.IS)} - {State.UNRATED, State.WATCHLIST}
        return bool(states) or any(map(self.having, (Field.WATCHED, Field.TAG, Field.STARS)))

    @property
    def asks_for_television(self) -> bool:
        typed = [word.text for word in self.words] + [term.value.lower() for term in self.terms if not term.negated]
        return any(not _TELEVISION.isdisjoint(text.split()) for text in typed)

    @property
    def asks_for_watchlist(self) -> bool:
        return any(term.value == State.WATCHLIST for term in self.having(Field.IS))

"""How a query was read, and what matched in a film."""

from dataclasses import dataclass
from enum import StrEnum

from engine.query.model import Span


class PartRole(StrEnum):
    FILTER = "filter"  # an exact term
    EXAMPLE = "example"  # a film that the answers are like
    TITLE = "title"  # the film that the whole text names
    WORDS = "words"
    UNKNOWN = "unknown"  # a word that describes no film here
    UNFINISHED = "unfinished"
    FIRST = "first"  # years whose films lead
    DROPPED = "dropped"  # a denied word that rules no film out
    UNAPPLIED = "unapplied"  # a phrase that this library cannot answer


_FORMS = {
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
    hint: str  # whole sentences: a seen film that was left out, and what a fetch would add

    def __str__(self) -> str:
        return " · ".join(_FORMS.get(part.role, "{}").format(part.label) for part in self.parts)


class MatchedField(StrEnum):
    """Where in a film a query found something. Each value starts a sentence."""

    EXAMPLE = "Like"
    DIRECTOR = "By"
    CAST = "With"
    CREDIT = "Credits"  # any other name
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
    where: MatchedField
    found: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.where} {', '.join(self.found)}"

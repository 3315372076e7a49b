"""What a query's plain words were taken to mean."""

from dataclasses import dataclass, replace

from engine.catalogue.traits import Array
from engine.query.model import Bounds, Span, Term, Word


@dataclass(frozen=True)
class ExampleFilm:
    """A film that the answers should be like."""

    row: int
    span: Span


@dataclass(frozen=True)
class QueryIntent:
    terms: tuple[Term, ...]  # exact terms that the words stood for: people, a length, and what is ruled out
    examples: tuple[ExampleFilm, ...]
    words: tuple[Word, ...]  # those that rank, with a half-typed one completed
    unknown: tuple[Word, ...]  # those that mean nothing here
    dropped: tuple[Word, ...]  # those that were denied, but rule nothing out
    stems: Array  # the numbers of `words` in the index
    themes: Array  # those that some of the words spell out
    places: tuple[Word, ...]
    countries: Array
    languages: Array
    wants_country: bool  # as in "korean thriller", and not in "korean war" or a long text
    genres: int
    years: tuple[Bounds, ...]
    year_words: tuple[Word, ...]  # as in "2024 horror" and "recent horror", where the films of `years` come first
    words_required: bool  # the words must match too, as in "like Heat but funny"
    title_row: int | None  # the film whose title is the whole text
    series_rows: Array  # the well-known films of the series that the text names
    plot_score: float  # 0 for a request for a kind of film, up to 1 for the description of one film

    @property
    def needs_ranking(self) -> bool:
        return bool(self.examples or self.words or self.unknown or self.year_words or self.title_row is not None)

    def for_ranking(self) -> "QueryIntent":
        """A title alone is followed by films like it, and not by films that share a word with it."""
        if self.title_row is None or self.examples:
            return self
        nothing, example = self.stems[:0], ExampleFilm(self.title_row, Span(0, 0))
        wordless = replace(
            self, words=(), stems=nothing, themes=nothing, genres=0, years=(), words_required=False, plot_score=0
        )
        return replace(wordless, examples=(example,), places=(), wants_country=False)

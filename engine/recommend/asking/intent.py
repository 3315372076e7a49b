"""What a query's plain words ask for."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.catalogue.traits import Array
from engine.query.model import Bounds, Span, Term, Word

# The most words that a short request has, not counting stop words.
SHORT_REQUEST = 4


class ExampleFilm(NamedTuple):
    """A film that the results should be like."""

    row: int
    span: Span


@dataclass(frozen=True, eq=False, repr=False)
class QueryIntent:
    terms: tuple[Term, ...]  # exact terms found among the words: people, an age, what is ruled out…
    is_everyday: bool  # it asks for a mood, an audience or the like, so its words cannot be taken literally
    moods: tuple[Term, ...]  # the moods to rank by
    subject_count: int  # how many example films and themes, other than genres, it names beside them
    examples: tuple[ExampleFilm, ...]
    words: tuple[Word, ...]  # the words to rank by, with a half-typed one completed
    unknown: tuple[Word, ...]  # words that describe no film in this library
    not_understood: tuple[Word, ...]  # words that seem to ask for a mood, but for none that is known
    dropped: tuple[Word, ...]  # negated words that rule nothing out, and circumstances such as "after work"
    stems: Array  # the numbers of `words` in the fact index
    themes: Array  # the numbers of the themes that the words name
    places: tuple[Word, ...]  # words such as "korean", which name the `countries` and `languages`
    countries: Array
    languages: Array
    wants_country: bool  # true for "korean thriller", but not for "korean war" or a long text
    genres: int  # as bits
    years: tuple[Bounds, ...]
    year_words: tuple[Word, ...]  # as in "2024 horror" or "recent horror": films from `years` come first
    words_required: bool  # the words must match too, as in "like Heat but funny"
    title_row: int | None  # the film whose title is the whole text
    series_rows: Array  # the well-known films of the series that the text names
    plot_score: float  # 0 for a request for a kind of film, up to 1 for the description of one film

    @property
    def needs_ranking(self) -> bool:
        """Whether the words order the results, rather than only filtering them."""
        # Words that match nothing give an empty list, unless something else was understood.
        has_words = self.words or self.year_words or ((self.unknown or self.not_understood) and not self.terms)
        return bool(has_words or self.examples or self.moods or self.title_row is not None)

    @property
    def words_only_rank(self) -> bool:
        """Beside a credit or an audience, stray words such as "produced" should not shorten the list."""
        return any(not term.negated for term in self.terms) and not (self.subject_count or self.genres or self.places)

    def for_ranking(self) -> QueryIntent:
        """After a film that is asked for by title come films like it, not films that share a word with it."""
        if self.title_row is None or self.examples:
            return self
        nothing, example = self.stems[:0], ExampleFilm(self.title_row, Span(0, 0))
        wordless = replace(
            self, words=(), stems=nothing, themes=nothing, genres=0, years=(), words_required=False, plot_score=0
        )
        return replace(wordless, examples=(example,), places=(), wants_country=False)

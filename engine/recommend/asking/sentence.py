"""A query's plain words, and what has been recognised in them so far."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.library.library import Library
from engine.query.model import Query, Span, Term, Word
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.vocabulary import complete_word

_MAX_WORDS = 400
# A term that was taken out of the text ends a clause as punctuation does.
_CLAUSE_BREAK = re.compile(r"[^\s\-'’\"“”/]| - ")


class Mention(NamedTuple):
    """A film, a person or a phrase in the text."""

    end: int  # the position after its last word
    terms: tuple[Term, ...]  # a negation reverses the first, and drops the rest
    film: int | None = None  # the row of a film that the results should be like


class Sentence:
    """Each step of the reading uses up the words that it recognises. All positions are in `words`."""

    def __init__(self, library: Library, query: Query, name_corrector: NameCorrector) -> None:
        self.library, self.catalogue, self.index = library, library.catalogue, library.fact_index
        self.query, self.name_corrector = query, name_corrector
        self.words = query.words[:_MAX_WORDS]
        self.used: set[int] = set()
        self.mentions: dict[int, Mention] = {}  # by their first word
        self.given_ages: set[int] = set()  # those in numbers, as opposed to the age assumed for "my kids"
        self.dropped: list[Word] = []
        self.not_understood: list[Word] = []
        self.is_everyday = False

    def text(self, start: int = 0, end: int | None = None) -> str:
        return " ".join([word.text for word in self.words[start:end]])

    def word(self, at: int) -> str:
        """Empty beyond either end."""
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def span(self, start: int, end: int) -> Span:
        return Span(self.words[start].span.start, self.words[end - 1].span.end)

    def is_capitalised(self, at: int) -> bool:
        return self.query.text[self.words[at].span.start].isupper()

    def breaks_before(self, at: int) -> bool:
        """Whether a new clause starts at this word."""
        if not 0 < at < len(self.words):
            return False
        return bool(_CLAUSE_BREAK.search(self.query.text, self.words[at - 1].span.end, self.words[at].span.start))

    def completed(self, word: Word) -> Word:
        """The word itself or, if it is still being typed, its likeliest completion."""
        is_partial = self.query.ends_mid_word and word == self.words[-1]
        return word._replace(text=complete_word(self.index, word.text)) if is_partial else word

    def unused(self) -> list[tuple[int, Word]]:
        return [(at, word) for at, word in enumerate(self.words) if at not in self.used]

    def ends(self, start: int, max_words: int) -> range:
        """Where a run of unused words from `start` can end, the longest run first."""
        end, limit = start, min(start + max_words, len(self.words))
        while end < limit and end not in self.used:
            end += 1
        return range(end, start, -1)

    def runs(self, max_words: int) -> Iterator[tuple[int, int, str]]:
        """The start, end and text of each run of words that is still unused, from the left and the longest first."""
        for start in range(len(self.words)):
            for end in self.ends(start, max_words):
                if start not in self.used:
                    yield start, end, self.text(start, end)

    def add(self, start: int, end: int, *terms: Term, film: int | None = None) -> None:
        self.used.update(range(start, end))
        self.mentions[start] = Mention(end, terms, film)

    def take(self, positions: Sequence[int]) -> Word:
        """Use up these words, and return what was typed from the first to the last."""
        self.used.update(positions)
        span = self.span(positions[0], positions[-1] + 1)
        return Word(self.query.text_at(span), span)

    @property
    def terms(self) -> list[Term]:
        return [term for mention in self.mentions.values() if mention.film is None for term in mention.terms]

"""Denials of names and plain words, which only a library can recognise. Exact terms are denied while parsing.

Whatever a denial reaches is negated or dropped, and never counts in favour.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.catalogue.genres import genre_names
from engine.catalogue.stems import STOP_WORDS, singular
from engine.library.fact_index import FactIndex
from engine.query.model import Query, Span, Term, Word
from engine.query.negation import LINKING_WORDS, NEGATIONS, negation_length
from engine.query.ranges import YEAR_PATTERN, parse_year_range
from engine.query.terms import COUNTRY, GENRE, WORD, YEAR
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant
from engine.recommend.asking.vocabulary import MOODS, genre_meant, is_common_theme, is_theme, short

# A term that was taken out of the text ends a clause as punctuation does.
_BREAK = re.compile(r"[^\s\-'’\"“”/]| - ")
_LONGEST_THEME = 3
_REST_OF_A_LIST = re.compile(r"(?:, ?[\w -]{1,25}){1,4}?,? n?or ", re.IGNORECASE)


class NamedEntity(NamedTuple):
    """A film or a person in the text: where its words end, and the term that would ask for it."""

    end: int
    term: Term


class NegationScanner:
    """`named` is keyed by the position of a name's first word. With `only_named`, other words are never denied."""

    def __init__(
        self,
        fact_index: FactIndex,
        query: Query,
        words: Sequence[Word],
        named: Mapping[int, NamedEntity],
        *,
        only_named: bool,
    ) -> None:
        self._fact_index, self._query, self._words, self._named = fact_index, query, words, named
        self._only_named = only_named
        self.terms: list[Term] = []
        self.dropped: list[Word] = []
        self.taken: set[int] = set()
        # "No horror" was read with the phrases, and "or zombies" may continue it.
        self._last_ends = {term.span.end for term in query.terms if term.negated and query.text[term.span.start] != "-"}
        at = 0
        while at < len(words):
            reach = self._reach(at)
            end = at if reach is None else self._deny(at, reach)
            if end > at:
                self.taken.update(range(at, end))
                self._last_ends = {words[end - 1].span.end} | self._last_ends
            at = end if end > at else named[at].end if at in named else at + 1

    def _text(self, start: int, end: int) -> str:
        return " ".join(word.text for word in self._words[start:end])

    def _breaks_before(self, at: int) -> bool:
        return bool(_BREAK.search(self._query.text[self._words[at - 1].span.end : self._words[at].span.start]))

    def _reach(self, at: int) -> int | None:
        """Where the denied words may start, if a denial starts or continues at this word."""
        word, text = self._words[at], self._query.text
        if at not in self._named:
            if word.text == "non" and is_theme(self._fact_index, self._text(at, at + 2)):
                return None
            if length := negation_length([each.text for each in self._words[at : at + 2]]):
                return at + length
        end = len(text[: word.span.start].rstrip(" ,/"))
        if end not in self._last_ends:
            return None
        gap, following = text[end : word.span.start], self._text(at + 1, at + 2)
        # In "without zombies and vampires" the denial continues past "and". In "no gore and funny" it does not.
        is_alike = following.endswith("s") or at in self._named or at + 1 in self._named
        if word.text == "or" or (word.text == "and" and is_alike and "," not in gap):
            return at if at in self._named else at + 1
        is_listed = "/" in gap or (_REST_OF_A_LIST.match(text, end) and not genre_meant(word.text))
        return at if is_listed else None

    def _deny(self, first: int, start: int) -> int:
        """Returns where the denied words end, which is `first` if there are none."""
        words = self._words
        while start < len(words) and (start == first or not self._breaks_before(start)):
            if start in self._named:
                end, term = self._named[start]
                self.terms.append(term.negated_from(words[first].span.start))
                return end
            if words[start].text not in LINKING_WORDS:
                return first if self._only_named else self._deny_words(first, start)
            start += 1
        return first

    def _deny_words(self, first: int, start: int) -> int:
        words = self._words
        if words[start].text in STOP_WORDS | NEGATIONS | {"mind", "care"}:
            return first
        end = self._theme_end(start, len(words)) or start + 1
        while self._goes_on(end):
            end += 1
        pieces, rest, at = [], [], start
        while at < end:
            if stop := self._theme_end(at, end):
                pieces.append((at, stop))
            else:
                rest.append(words[at])
            at = stop or at + 1
        if (
            not pieces
            and not is_theme(self._fact_index, self._text(start, end))
            and is_theme(self._fact_index, rest[-1].text)
        ):
            pieces, rest = [(end - 1, end)], rest[:-1]
        if pieces:
            self.dropped += rest
        for number, (begin, stop) in enumerate(pieces or [(start, end)]):
            span = Span(words[begin if number else first].span.start, words[stop - 1].span.end)
            self.terms.append(self._term(self._text(begin, stop), span))
        return end

    def _goes_on(self, at: int) -> bool:
        """Whether the denial covers this word too. A genre, country or year ends it, as in "no zombies horror"."""
        if at >= len(self._words) or at in self._named or self._breaks_before(at):
            return False
        text = self._words[at].text
        is_wanted = genre_meant(text) or text in COUNTRIES_OF or re.fullmatch(YEAR_PATTERN, text)
        return not (is_wanted or text in STOP_WORDS or text in NEGATIONS or text in LINKING_WORDS)

    def _theme_end(self, start: int, limit: int) -> int | None:
        for end in range(min(start + _LONGEST_THEME, limit), start, -1):
            if any(at in self._named or self._breaks_before(at) for at in range(start + 1, end)):
                continue
            text = self._text(start, end)
            is_known = is_common_theme(self._fact_index, text) or is_common_theme(self._fact_index, singular(text))
            if is_known or genre_meant(text) or text in COUNTRIES_OF:
                return end
        return None

    def _term(self, text: str, span: Span) -> Term:
        if text == "long":
            return short(span)
        if re.fullmatch(YEAR_PATTERN, text):
            bounds, label = parse_year_range(text)
            return Term(YEAR, label, span, negated=True, bounds=(bounds,))
        # A horror film that is "not scary" is still a horror film.
        if text not in MOODS and (genres := genre_names(genre_meant(text))):
            return Term(GENRE, genres[0], span, negated=True)
        if text in COUNTRIES_OF and len(countries_meant(self._fact_index, text)):
            country, *others = COUNTRIES_OF[text]
            return Term(COUNTRY, text if others else country, span, negated=True)
        return Term(WORD, text, span, negated=True)

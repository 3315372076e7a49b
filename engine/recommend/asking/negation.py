"""Negation of names and plain words, which only a library can recognise.

Exact terms are negated earlier, by engine/query/negation.py. A word in the scope of a negation is either ruled out or
dropped. It never counts in a film's favour.
"""

import re

from engine.catalogue.genres import genre_names
from engine.catalogue.stems import STOP_WORDS, singular
from engine.library.fact_index import FactIndex
from engine.query.model import Span, Term, Word
from engine.query.negation import LINKING_WORDS, NEGATIONS, negation_length
from engine.query.ranges import YEAR_PATTERN, parse_year_range
from engine.query.terms import AGE, COUNTRY, GENRE, WORD, YEAR
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.requests import FILLER
from engine.recommend.asking.vocabulary import MOODS, genre_meant, is_common_theme, is_theme, short_length_term

_MAX_THEME_WORDS = 3
_REST_OF_A_LIST = re.compile(r"(?:, ?[\w -]{1,25}){1,4}?,? n?or ", re.IGNORECASE)


class NegationScanner:
    """Scans the words on construction, and leaves its results in `terms`, `dropped` and `used`.

    With `only_entities`, films and people can be negated but other words cannot.
    """

    def __init__(self, fact_index: FactIndex, finder: EntityFinder, *, only_entities: bool) -> None:
        query, words, entities = finder.query, finder.words, finder.entities
        self._fact_index, self._query, self._words, self._entities = fact_index, query, words, entities
        self._text, self._breaks_before = finder.text, finder.breaks_before
        self._only_entities = only_entities
        self.terms: list[Term] = []
        self.dropped: list[Word] = []
        self.used: set[int] = set()
        # Where negated text ends. The parser has read "no horror" already, but "or zombies" may continue it.
        self._negated_ends = {
            term.span.end for term in query.terms if term.negated and query.text[term.span.start] != "-"
        }
        at = 0
        while at < len(words):
            start = self._scope_start(at)
            end = at if start is None else self._negate(at, start)
            if end > at:
                self.used.update(range(at, end))
                self._negated_ends.add(words[end - 1].span.end)
            at = end if end > at else entities[at].end if at in entities else at + 1

    def _scope_start(self, at: int) -> int | None:
        """Where the negated words may start, if a negation starts or continues at this word."""
        word, text = self._words[at], self._query.text
        if at not in self._entities:
            if word.text == "non" and is_theme(self._fact_index, self._text(at, at + 2)):
                return None
            if length := negation_length([each.text for each in self._words[at : at + 2]]):
                return at + length
        end = len(text[: word.span.start].rstrip(" ,/"))
        if end not in self._negated_ends:
            return None
        gap, following = text[end : word.span.start], self._text(at + 1, at + 2)
        # In "without zombies and vampires" the negation continues past "and". In "no gore and funny" it does not.
        entity = self._entities.get(at) or self._entities.get(at + 1)
        is_same_kind = not any(term.is_phrase for term in entity.terms) if entity else following.endswith("s")
        if word.text == "or" or (word.text == "and" and is_same_kind and "," not in gap):
            return at if at in self._entities else at + 1
        is_listed = "/" in gap or (_REST_OF_A_LIST.match(text, end) and not genre_meant(word.text))
        return at if is_listed else None

    def _negate(self, first: int, start: int) -> int:
        """Negate what follows the negation at `first`. Returns where its scope ends, or `first` if it is empty."""
        words, end = self._words, first
        while start < len(words) and (start == first or not self._breaks_before(start)):
            if start in self._entities:
                start, terms = self._entities[start]
                if not (terms and terms[0].kind is AGE):
                    self.terms += [term.negated_from(words[first].span.start) for term in terms[:1]]
                    return start
                # In "nothing my kids would find scary", the children are still watching.
                self.terms += terms
                end = start
            elif words[start].text in LINKING_WORDS or words[start].text in FILLER:
                start += 1
            else:
                return end if self._only_entities else max(end, self._negate_words(first, start))
        return end

    def _negate_words(self, first: int, start: int) -> int:
        words = self._words
        if words[start].text in STOP_WORDS | NEGATIONS | {"mind", "care"}:
            return first
        end = self._theme_end(start, len(words)) or start + 1
        while self._scope_includes(end):
            end += 1
        themes, rest, at = [], [], start
        while at < end:
            if stop := self._theme_end(at, end):
                themes.append((at, stop))
            else:
                rest.append(words[at])
            at = stop or at + 1
        if (
            not themes
            and not is_theme(self._fact_index, self._text(start, end))
            and is_theme(self._fact_index, rest[-1].text)
        ):
            themes, rest = [(end - 1, end)], rest[:-1]
        # After "won't" comes a verb, as in "I won't regret", and not something to rule out.
        if themes or words[first].text in ("wont", "wouldnt", "shouldnt"):
            self.dropped += rest
        else:
            themes = [(start, end)]
        for number, (begin, stop) in enumerate(themes):
            span = Span(words[begin if number else first].span.start, words[stop - 1].span.end)
            self.terms.append(self._term(self._text(begin, stop), span))
        return end

    def _scope_includes(self, at: int) -> bool:
        """Whether the negation covers this word too. A genre, country or year ends it, as in "no zombies horror"."""
        if at >= len(self._words) or at in self._entities or self._breaks_before(at):
            return False
        text = self._words[at].text
        is_wanted = genre_meant(text) or text in COUNTRIES_OF or re.fullmatch(YEAR_PATTERN, text)
        return not (is_wanted or text in STOP_WORDS or text in NEGATIONS or text in LINKING_WORDS)

    def _theme_end(self, start: int, limit: int) -> int | None:
        """Where the longest theme, genre or country that starts here ends."""
        for end in range(min(start + _MAX_THEME_WORDS, limit), start, -1):
            if any(at in self._entities or self._breaks_before(at) for at in range(start + 1, end)):
                continue
            text = self._text(start, end)
            is_known = is_common_theme(self._fact_index, text) or is_common_theme(self._fact_index, singular(text))
            if is_known or genre_meant(text) or text in COUNTRIES_OF:
                return end
        return None

    def _term(self, text: str, span: Span) -> Term:
        if text == "long":
            return short_length_term(span)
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

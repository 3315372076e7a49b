"""Finding the films and people that a query's plain words name."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.index import NameKind
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import words
from engine.library.library import Library
from engine.query.model import Query, QueryError, Span, Term, Word
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import LIKE, PERSON
from engine.recommend.asking.countries import COUNTRIES_OF
from engine.recommend.asking.intent import ExampleFilm
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.vocabulary import SHORTEST_PREFIX, complete_word, is_character, is_common_theme

# Words after which a title is likely, and words that may come between such a cue and its titles.
_TITLE_CUES = frozenset(("like", "liked", "loved", "love", "enjoyed", "similar", "reminiscent", "meets", "watched"))
_AFTER_A_CUE = frozenset(("to", "of", "and", "or", "movie", "film"))
_MAX_WORDS, _MAX_TITLE_WORDS, _MAX_NAME_WORDS = 400, 9, 4
_FAMOUS = 0.55
# A term that was taken out of the text ends a clause as punctuation does.
_CLAUSE_BREAK = re.compile(r"[^\s\-'’\"“”/]| - ")


class NamedEntity(NamedTuple):
    """A film, a person or a phrase in the text: the position after its last word, and the terms that it means."""

    end: int
    terms: tuple[Term, ...]  # a negation reverses the first, and drops the rest


def film_for_like_term(catalogue: Catalogue, term: Term) -> ExampleFilm:
    hits = catalogue.search.find(term.value, 1)
    if hits and hits[0].convincing:
        return ExampleFilm(int(catalogue.canonical[hits[0].row]), term.span)
    raise QueryError(f"No film is called “{term.value}”.", term.span)


def best_known_with_title(catalogue: Catalogue, title: str, year: int | None = None) -> int | None:
    """The row of the most famous film with this title. Films from within a year of `year` are preferred."""
    rows = [row for row, kind in catalogue.index.films_named(title).items() if kind is not NameKind.TAIL]
    from_that_year = [row for row in rows if year and catalogue.years_off(row, year) <= 1]
    exact = catalogue.index.films_called(title)
    return max(from_that_year or rows, key=lambda row: catalogue.fame[row] + 0.1 * (row in exact), default=None)


class EntityFinder:
    """Each search uses up the words that it recognises, so the order of the calls matters.

    Results, `entities` and `used` all refer to positions in `words`. A film or a person is keyed by its first word.
    """

    def __init__(self, library: Library, query: Query, name_corrector: NameCorrector) -> None:
        self._catalogue, self._fact_index = library.catalogue, library.fact_index
        self._name_corrector = name_corrector
        self.query = query
        self.words = query.words[:_MAX_WORDS]
        self.used: set[int] = set()
        self.entities: dict[int, NamedEntity] = {}
        self.not_understood: list[Word] = []

    def text(self, start: int, end: int) -> str:
        return " ".join(word.text for word in self.words[start:end])

    def use(self, start: int, end: int) -> Span:
        """Mark these words as used, and return where they are in the query's text."""
        self.used.update(range(start, end))
        return self.span(start, end)

    def as_one_word(self, positions: Sequence[int]) -> Word:
        """Mark these words as used, and return the text from the first to the last."""
        self.used.update(positions)
        span = self.span(positions[0], positions[-1] + 1)
        return Word(self.query.text_at(span), span)

    def breaks_before(self, at: int) -> bool:
        """Whether a new clause starts at this word."""
        between = (
            self.query.text[self.words[at - 1].span.end : self.words[at].span.start] if at < len(self.words) else ""
        )
        return bool(_CLAUSE_BREAK.search(between))

    def span(self, start: int, end: int) -> Span:
        return Span(self.words[start].span.start, self.words[end - 1].span.end)

    def add(self, start: int, end: int, *terms: Term) -> None:
        self.use(start, end)
        self.entities[start] = NamedEntity(end, terms)

    def places_of(self, phrase: str) -> Iterator[tuple[int, int]]:
        """The start and end of each run of unused words that is this phrase."""
        wanted = phrase.split()
        for start in (at for at, word in enumerate(self.words) if word.text == wanted[0]):
            end = start + len(wanted)
            if self.text(start, end) == phrase and self.used.isdisjoint(range(start, end)):
                yield start, end

    def is_inside_a_name(self, start: int, end: int) -> bool:
        """Whether these words and a neighbour make a theme or a famous title, as in "dark comedy" or "funny games"."""
        for first, last in ((start - 1, end), (start, end + 1), (start, end + 2), (start - 1, end + 1)):
            if first < 0 or last > len(self.words) or not self.used.isdisjoint(range(first, last)):
                continue
            text = self.text(first, last)
            if {self.words[first].text, self.words[last - 1].text} & STOP_WORDS - {self.words[start].text}:
                continue
            row = best_known_with_title(self._catalogue, text)
            if self._is_common_theme(text) or (row is not None and self._catalogue.fame[row] >= _FAMOUS):
                return True
        return False

    def completed(self, word: Word) -> Word:
        """The word itself or, if it is still being typed, its likeliest completion."""
        is_partial = self.query.ends_mid_word and word == self.words[-1]
        return word._replace(text=complete_word(self._fact_index, word.text)) if is_partial else word

    def whole_title(self) -> int | None:
        """The row of the well-known film whose title is the whole text."""
        text = self.text(0, len(self.words))
        if not 0 < len(self.words) <= _MAX_TITLE_WORDS or self._is_common_theme(text) or text in COUNTRIES_OF:
            return None
        row = best_known_with_title(self._catalogue, text)
        if row is None or self._catalogue.fame[row] < WELL_KNOWN or self._is_any_such(text, row):
            return None
        # A little-known person may have a one-word name, such as "Her", which should not hide the film.
        people = self._fact_index.people.called(text)
        if len(people) and (" " in text or self._fact_index.renown[people].max() >= _FAMOUS**2):
            return None
        return int(self._catalogue.canonical[row])

    def cued_titles(self) -> dict[int, ExampleFilm]:
        """Titles after a cue such as "like", and any that are listed after them."""
        examples, at, cue = {}, 0, None
        while at < len(self.words):
            if cue is not None and (found := self.title_at(at, is_cued=True)):
                row, end = found
                examples[cue] = self._add_film(row, cue, end)
                at = cue = end
                continue
            if self.words[at].text in _TITLE_CUES:
                cue = at
            elif self.words[at].text == "unlike":
                cue = at + 1  # The word itself is left for the negation scanner.
            elif self.words[at].text not in _AFTER_A_CUE:
                cue = None
            at += 1
        return examples

    def capitalised_titles(self) -> dict[int, ExampleFilm]:
        examples, at = {}, 0
        while at < len(self.words):
            if self._is_capitalised(at) and (found := self.title_at(at, is_cued=False)):
                row, end = found
                examples[at] = self._add_film(row, at, end)
                at = end
            else:
                at += 1
        return examples

    def people(self) -> None:
        self._find_people(self._exact_name, min_words=2)

    def misspelt_people(self) -> None:
        self._find_people(self._corrected_name, min_words=1)

    def _add_film(self, row: int, start: int, end: int) -> ExampleFilm:
        example = ExampleFilm(int(self._catalogue.canonical[row]), self.use(start, end))
        self.add(start, end, Term(LIKE, self._catalogue.film(example.row).label, example.span))
        return example

    def title_at(self, start: int, *, is_cued: bool) -> tuple[int, int] | None:
        """The row of the longest title that starts here, and where it ends, including any year that follows it."""
        for end in self.possible_ends(start, _MAX_TITLE_WORDS):
            text, next_word = self.text(start, end), self.text(end, end + 1)
            year = int(next_word) if re.fullmatch(YEAR_PATTERN, next_word) else None
            row = best_known_with_title(self._catalogue, text, year)
            if row is None or self._is_any_such(text, row):
                continue
            content_words = sum(word.text not in STOP_WORDS for word in self.words[start:end])
            is_marked = self._is_capitalised(start) or year is not None
            fame = self._catalogue.fame[row]
            if not is_cued:
                is_title = content_words > 1 and fame >= _FAMOUS and not self._is_common_theme(text)
                is_title = is_title and not self.query.text_at(self.words[end - 1].span).islower()
            elif not content_words:
                is_title = fame >= _FAMOUS and (is_marked or len(self.words) == 2) and text != "i"
            elif self.query.is_plot:
                is_title = is_marked and fame >= WELL_KNOWN
            else:
                is_title = fame >= _FAMOUS or ((is_marked or content_words > 1) and not self._is_common_theme(text))
            if is_title:
                return row, end + (year is not None)
        return None

    def _find_people(self, name_at: Callable[[int, int], str], min_words: int) -> None:
        for start in range(len(self.words)):
            for end in self.possible_ends(start, _MAX_NAME_WORDS):
                if end - start >= min_words and (name := name_at(start, end)):
                    if "like" in self.text(max(start - 2, 0), start).split():
                        break  # "like Kubrick" asks for more than his own films
                    typed = self.text(start, end)
                    misspelt = "" if "".join(words(name)).startswith(typed.replace(" ", "")) else typed
                    self.add(start, end, Term(PERSON, name, self.span(start, end), misspelt=misspelt))
                    break

    def _exact_name(self, start: int, end: int) -> str:
        """The best-known person of exactly this name, or whose name starts with it while it is being typed."""
        fact_index, text = self._fact_index, self.text(start, end)
        if {self.words[start].text, self.words[end - 1].text} <= STOP_WORDS:
            return ""
        is_whole_text = (start, end) == (0, len(self.words))
        if text.startswith("the ") and not (is_whole_text or self._is_capitalised(end - 1)):
            return ""
        found = fact_index.people.called(text)
        if len(found):
            # A little-known person may be called Young Love, so such a name counts only when it is the whole text.
            min_renown = 0 if is_whole_text else WELL_KNOWN**4 / 2
        elif is_whole_text and self._may_end_in_partial_name():
            found, min_renown = fact_index.people.called(text, whole=False), _FAMOUS**2
        else:
            return ""
        full_names = [number for number in found.tolist() if " " in fact_index.people[number]]
        best = max(full_names, key=fact_index.renown.item, default=None)
        if best is None or self._is_common_theme(text):
            return ""
        if fact_index.renown[best] < min_renown or is_character(fact_index, best):
            return ""
        return fact_index.people[best]

    def _may_end_in_partial_name(self) -> bool:
        last = self.words[-1].text
        return self.query.ends_mid_word and len(last) >= SHORTEST_PREFIX and not self._is_common_theme(last)

    def _corrected_name(self, start: int, end: int) -> str:
        typed = self.words[start:end]
        if len(self.words) > _MAX_TITLE_WORDS or (len(typed) == 1 and self.completed(typed[0]) != typed[0]):
            return ""
        if self.text(start - 1, start) in ("the", "my") and len(typed) == 1:
            return ""
        number = self._name_corrector.correct([word.text for word in typed])
        is_somebody_else = len(typed) > 1 and self._fact_index.people.called(self.text(start, end)).size
        return "" if number is None or is_somebody_else else self._fact_index.people[number]

    def possible_ends(self, start: int, max_words: int) -> list[int]:
        """Where a run of unused words from `start` can end, the longest run first."""
        ends = []
        for end in range(start + 1, min(start + max_words, len(self.words)) + 1):
            if end - 1 in self.used:
                break
            ends.append(end)
        return ends[::-1]

    def _is_any_such(self, text: str, row: int) -> bool:
        """Titles are matched without their articles, but "a classic" does not mean The Classic."""
        return text.startswith(("a ", "an ")) and words(self._catalogue.film(row).title)[:1] not in (["a"], ["an"])

    def _is_capitalised(self, at: int) -> bool:
        return self.query.text[self.words[at].span.start].isupper()

    def _is_common_theme(self, text: str) -> bool:
        return is_common_theme(self._fact_index, text)

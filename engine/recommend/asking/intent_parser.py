"""Reading a query's plain words in one library: the films and people named, and the words left to rank by."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.index import NameKind
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS, singular, stem
from engine.catalogue.titles import bare_words, words
from engine.catalogue.traits import Array
from engine.library.labels import sorted_range
from engine.library.library import Library
from engine.query.model import FORGOTTEN_TITLE, Bounds, Query, QueryError, Span, Term, Word
from engine.query.parsing import phrase_terms
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import BY, LIKE, PERSON, YEAR
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant
from engine.recommend.asking.intent import ExampleFilm, QueryIntent
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.negation import NamedEntity, NegationScanner
from engine.recommend.asking.vocabulary import COMMON_THEME, GENRES_OF, is_character, is_common_theme, short
from engine.recommend.asking.year_words import find_year_words

_BEFORE_A_TITLE = frozenset(("like", "liked", "loved", "love", "enjoyed", "similar", "reminiscent", "meets", "watched"))
_BETWEEN = frozenset(("to", "of", "and", "or", "movie", "film"))
_LONGEST_TITLE, _LONGEST_NAME, _MOST_WORDS, _MOST_STEMS = 9, 4, 400, 120
_MOST_EXAMPLES = 20
_LONG_SERIES = 3
_FAMOUS = 0.55
# Between these two word counts, a text gradually stops being a request and becomes the description of a plot.
_REQUEST_STEMS, _STORY_STEMS, _RECOLLECTED = 3, 15, 0.5
_SHORTEST_START = 2
SHORT_REQUEST = 4  # words, not counting stop words


class IntentParser:
    def __init__(self, library: Library, query: Query, name_corrector: NameCorrector) -> None:
        self._catalogue, self._fact_index, self._query = library.catalogue, library.fact_index, query
        self._words = list(query.words[:_MOST_WORDS])
        self._library, self._name_corrector = library, name_corrector
        self._taken: set[int] = set()
        self._named: dict[int, NamedEntity] = {}

    def parse(self) -> QueryIntent:
        query = self._query
        examples = []
        for term in query.terms_of(LIKE):
            with suppress(QueryError) if term.is_partial else nullcontext():
                examples.append(self.example(term))
        title_row = self._whole_title()
        terms: list[Term] = []
        dropped: list[Word] = []
        is_recollection = bool(FORGOTTEN_TITLE.search(query.text))
        is_request = title_row is None and not (query.is_plot or is_recollection)
        if title_row is None:
            cued = self._titles(after_cues=True)
            if not query.is_plot:
                people = self._people(self._name)
                cued |= self._titles(after_cues=False)
                people |= self._people(self._misspelt_name, shortest=1) if is_request else {}
                denials = NegationScanner(self._fact_index, query, self._words, self._named, only_named=is_recollection)
                self._taken |= denials.taken
                cued = {at: example for at, example in cued.items() if at not in denials.taken}
                terms = [term for at, term in people.items() if at not in denials.taken] + denials.terms
                dropped = denials.dropped
            examples += cued.values()
        terms += self._lengths() if is_request else []
        left = [word for at, word in enumerate(self._words) if at not in self._taken]
        telling = [word for word in left if word.text not in STOP_WORDS]
        is_short = is_request and len(telling) <= SHORT_REQUEST
        year_words = find_year_words(self._library, telling) if is_short else {}
        left = [word for word in left if word not in year_words]
        if examples:
            left = [self._uncompared(word) for word in left]
        numbers = {word: self._number(word.text) for word in map(self._completed, left) if word.text not in STOP_WORDS}
        known = [word for word, number in numbers.items() if number >= 0]
        stems = np.array(list(dict.fromkeys(numbers[word] for word in known))[:_MOST_STEMS], np.intp)
        places = [
            word for word in known if word.text in COUNTRIES_OF and len(countries_meant(self._fact_index, word.text))
        ]
        nothing = np.zeros(0, np.intp)
        plot_score = float(np.clip((len(stems) - _REQUEST_STEMS) / (_STORY_STEMS - _REQUEST_STEMS), 0, 1))
        texts = [word.text for word in left]
        series_rows = self._instalments(title_row, texts if is_short and not examples else [])
        return QueryIntent(
            terms=tuple(terms),
            examples=tuple(examples[:_MOST_EXAMPLES]),
            words=tuple(known),
            unknown=tuple(word for word, number in numbers.items() if number < 0),
            dropped=tuple(dropped),
            stems=stems,
            themes=self._themes(texts),
            places=tuple(places),
            countries=np.concatenate([nothing, *(countries_meant(self._fact_index, word.text) for word in places)]),
            languages=np.concatenate(
                [nothing, *(self._fact_index.languages.names.called(word.text) for word in places)]
            ),
            wants_country=bool(places) and len(stems) <= SHORT_REQUEST and not self._starts_a_theme(places, texts),
            genres=0 if title_row is None and len(series_rows) else _genres_in(texts),
            years=tuple(year_words.values()) or self._years(left),
            year_words=tuple(year_words),
            words_required="but" in texts or bool(query.terms_of(LIKE)),
            title_row=title_row,
            series_rows=series_rows,
            plot_score=max(plot_score, _RECOLLECTED) if is_recollection else plot_score,
        )

    def example(self, term: Term) -> ExampleFilm:
        """The film that a `like:` names."""
        hits = self._catalogue.search.find(term.value, 1)
        if hits and hits[0].convincing:
            return ExampleFilm(int(self._catalogue.canonical[hits[0].row]), term.span)
        raise QueryError(f"No film is called “{term.value}”.", term.span)

    def _text(self, start: int, end: int) -> str:
        return " ".join(word.text for word in self._words[start:end])

    def _take(self, start: int, end: int) -> Span:
        self._taken.update(range(start, end))
        return Span(self._words[start].span.start, self._words[end - 1].span.end)

    def _ends(self, start: int, longest: int) -> list[int]:
        """Where a run of free words from `start` can end, the farthest first."""
        ends = []
        for end in range(start + 1, min(start + longest, len(self._words)) + 1):
            if end - 1 in self._taken:
                break
            ends.append(end)
        return ends[::-1]

    def _is_common_theme(self, text: str) -> bool:
        return is_common_theme(self._fact_index, text)

    def _starts_a_theme(self, places: Sequence[Word], texts: Sequence[str]) -> bool:
        """Whether a place only starts the name of something else. Before any genre but war, it never does."""
        named = {word.text for word in places}
        phrases = [texts[at : at + length] for at, text in enumerate(texts) if text in named for length in (2, 3)]
        others = [each for each in phrases if len(each) > 1 and (each[-1] == "war" or not genre_bits(each[-1:]))]
        return any(len(self._fact_index.themes.names.called(" ".join(each))) for each in others)

    def _best_known_called(self, title: str, year: int | None = None) -> int | None:
        catalogue = self._catalogue
        rows = [row for row, kind in catalogue.index.films_named(title).items() if kind is not NameKind.TAIL]
        dated = [row for row in rows if year and catalogue.years_off(row, year) <= 1]
        whole = catalogue.index.films_called(title)
        return max(dated or rows, key=lambda row: catalogue.fame[row] + 0.1 * (row in whole), default=None)

    def _whole_title(self) -> int | None:
        text = self._text(0, len(self._words))
        if not 0 < len(self._words) <= _LONGEST_TITLE or self._is_common_theme(text) or text in COUNTRIES_OF:
            return None
        row = self._best_known_called(text)
        if row is None or self._catalogue.fame[row] < WELL_KNOWN:
            return None
        # A little-known person may have a one-word name, such as "Her", which should not hide the film.
        people = self._fact_index.people.called(text)
        if len(people) and (" " in text or self._fact_index.renown[people].max() >= _FAMOUS**2):
            return None
        return int(self._catalogue.canonical[row])

    def _instalments(self, title_row: int | None, texts: Sequence[str]) -> Array:
        """Words that are also a theme, such as "star wars", name a series only if it has several films."""
        catalogue, named = self._catalogue, texts[:-1] if texts and texts[-1] in STOP_WORDS else texts
        row = self._best_known_called(" ".join(named)) if title_row is None and len(named) > 1 else title_row
        if row is None:
            return np.zeros(0, np.intp)
        rows = np.flatnonzero((catalogue.series == catalogue.series[row]) & (catalogue.fame >= WELL_KNOWN))
        # A film with exactly the same title is not a sequel.
        names = {each: bare_words(catalogue.film(each).title) for each in (row, *rows.tolist())}
        rows = np.array([each for each, name in names.items() if each == row or name != names[row]], np.intp)
        return rows if title_row is not None or len(rows) >= _LONG_SERIES else rows[:0]

    def _titles(self, *, after_cues: bool) -> dict[int, ExampleFilm]:
        """Titles after a cue such as "like", and any listed after them. Without `after_cues`, capitalised titles."""
        examples, at, cue = {}, 0, None
        while at < len(self._words):
            is_tried = cue is not None if after_cues else self._is_capitalised(at)
            if is_tried and (found := self._title_at(at, is_cued=after_cues)):
                row, end = found
                first, row = at if cue is None else cue, int(self._catalogue.canonical[row])
                examples[first] = ExampleFilm(row, self._take(first, end))
                self._named[first] = NamedEntity(end, Term(LIKE, self._catalogue.film(row).label, examples[first].span))
                at, cue = end, end if after_cues else None
                continue
            if after_cues and self._words[at].text in _BEFORE_A_TITLE:
                cue = at
            elif after_cues and self._words[at].text == "unlike":
                cue = at + 1
            elif self._words[at].text not in _BETWEEN:
                cue = None
            at += 1
        return examples

    def _is_capitalised(self, at: int) -> bool:
        return self._query.text[self._words[at].span.start].isupper()

    def _title_at(self, start: int, *, is_cued: bool) -> tuple[int, int] | None:
        """The row of the longest title that starts here, and where it ends, with its year if that follows."""
        for end in self._ends(start, _LONGEST_TITLE):
            text, after = self._text(start, end), self._text(end, end + 1)
            year = int(after) if re.fullmatch(YEAR_PATTERN, after) else None
            row = self._best_known_called(text, year)
            if row is None:
                continue
            telling = sum(word.text not in STOP_WORDS for word in self._words[start:end])
            is_marked = self._is_capitalised(start) or year is not None
            fame = self._catalogue.fame[row]
            if not is_cued:
                is_meant = telling > 1 and fame >= _FAMOUS and not self._is_common_theme(text)
            elif not telling:
                is_meant = fame >= _FAMOUS and (is_marked or len(self._words) == 2) and text != "i"
            elif self._query.is_plot:
                is_meant = is_marked and fame >= WELL_KNOWN
            else:
                is_meant = fame >= _FAMOUS or ((is_marked or telling > 1) and not self._is_common_theme(text))
            if is_meant:
                return row, end + (year is not None)
        return None

    def _people(self, name_of: Callable[[int, int], str], shortest: int = 2) -> dict[int, Term]:
        """A term for each person named, keyed by the position of its first word."""
        terms = {}
        for start in range(len(self._words)):
            for end in self._ends(start, _LONGEST_NAME):
                if end - start >= shortest and (name := name_of(start, end)):
                    cue = self._text(max(start - 2, 0), start).split()
                    if "like" in cue:
                        break  # "like Kubrick" asks for more than his own films
                    kind = BY if cue == ["directed", "by"] else PERSON
                    first = start - 2 if kind is BY else start - (cue[-1:] in (["starring"], ["featuring"]))
                    typed = self._text(start, end)
                    misspelt = "" if "".join(words(name)).startswith(typed.replace(" ", "")) else typed
                    terms[first] = Term(kind, name, self._take(first, end), misspelt=misspelt)
                    self._named[first] = NamedEntity(end, terms[first])
                    break
        return terms

    def _misspelt_name(self, start: int, end: int) -> str:
        typed = self._words[start:end]
        if len(self._words) > _LONGEST_TITLE or (len(typed) == 1 and self._completed(typed[0]) != typed[0]):
            return ""
        number = self._name_corrector.meant([word.text for word in typed])
        is_somebody_else = len(typed) > 1 and self._fact_index.people.called(self._text(start, end)).size
        return "" if number is None or is_somebody_else else self._fact_index.people[number]

    def _name(self, start: int, end: int) -> str:
        """The best-known person of exactly this name, or whose name starts with it while it is being typed."""
        fact_index, text = self._fact_index, self._text(start, end)
        if {self._words[start].text, self._words[end - 1].text} <= STOP_WORDS:
            return ""
        found = fact_index.people.called(text)
        least = WELL_KNOWN**4 / 2
        if not len(found) and self._query.ends_mid_word and (start, end) == (0, len(self._words)):
            last = self._words[-1].text
            if len(last) >= _SHORTEST_START and not self._is_common_theme(last):
                found, least = fact_index.people.called(text, whole=False), _FAMOUS**2
        full_names = [number for number in found.tolist() if " " in fact_index.people[number]]
        best = max(full_names, key=fact_index.renown.item, default=None)
        # A little-known person may be called Young Love, so such a name counts only when it is the whole text.
        is_all = (start, end) == (0, len(self._words)) and fact_index.people.called(text).size > 0
        if best is None or self._is_common_theme(text):
            return ""
        if (fact_index.renown[best] < least and not is_all) or is_character(fact_index, best):
            return ""
        return fact_index.people[best]

    def _lengths(self) -> list[Term]:
        """The word "short" is a length, but not in "short film" or "short story"."""
        return [
            short(self._take(at, at + 1))
            for at, word in enumerate(self._words)
            if word.text in ("short", "shorter")
            and at not in self._taken
            and singular(self._text(at + 1, at + 2)) not in ("film", "story", "term")
        ]

    def _number(self, word: str) -> int:
        number = self._fact_index.stem_number(word)
        return -1 if number is None else number

    def _uncompared(self, word: Word) -> Word:
        """Beside an example, "slower" asks for slow films, and "funnier" for funny ones."""
        text = word.text
        if not text.endswith("er") or self._is_common_theme(text):
            return word
        forms = (text[:-3] + "y" if text.endswith("ier") else text[:-2], text[:-1], stem(text[:-2]))
        return word._replace(
            text=next((form for form in forms if form in GENRES_OF or self._is_common_theme(form)), text)
        )

    def _completed(self, word: Word) -> Word:
        """Complete a half-typed word to the commonest topic that starts with it, unless it is a topic itself."""
        fact_index = self._fact_index
        if not (self._query.ends_mid_word and word == self._words[-1]) or word.text in STOP_WORDS:
            return word
        if len(word.text) < _SHORTEST_START:
            return word._replace(text="a")
        among = np.array(sorted_range(fact_index.stems, word.text, whole=False), np.intp)
        topics, own = fact_index.postings["topic"], self._number(word.text)
        if not len(among) or (own >= 0 and topics.lengths(np.array([own]))[0] >= COMMON_THEME):
            return word
        uses = 5 * topics.lengths(among) + sum(each.lengths(among) for each in fact_index.postings.values())
        if (
            own >= 0
            and sum(each.lengths(np.array([own]))[0] for each in fact_index.postings.values()) * 20 > uses.max()
        ):
            return word
        return word._replace(text=fact_index.spelling(int(among[uses.argmax()])))

    def _themes(self, texts: Sequence[str]) -> Array:
        keys = {
            "".join(texts[start:end])
            for start in range(len(texts))
            for end in range(start + 1, min(start + 4, len(texts)) + 1)
            if not (end == start + 1 and texts[start] in STOP_WORDS)
        }
        return self._fact_index.themes.names.keyed([form for key in keys for form in {key, key + "s", singular(key)}])

    def _years(self, left: Sequence[Word]) -> tuple[Bounds, ...]:
        """The years that are only hinted at: a bare one, and any in a story."""
        years = [Bounds(int(word.text), int(word.text)) for word in left if re.fullmatch(YEAR_PATTERN, word.text)]
        if self._query.is_plot:
            spans = [term for term in phrase_terms(self._query.text.lower()) if term.kind is YEAR]
            years += [bounds for term in spans for bounds in term.bounds]
        return tuple(years)


def _genres_in(texts: Sequence[str]) -> int:
    """The genres that the words name. Two words may spell one genre, as in "sci fi"."""
    return genre_bits([*(GENRES_OF.get(text) or singular(text) for text in texts), *map(str.__add__, texts, texts[1:])])

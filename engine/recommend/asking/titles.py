"""Finding the films that a query names."""

import re
from collections.abc import Sequence

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.index import NameKind
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import bare_words, words
from engine.catalogue.traits import Array
from engine.query.model import QueryError, Term
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import LIKE
from engine.recommend.asking.countries import COUNTRIES_OF
from engine.recommend.asking.intent import ExampleFilm
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import FAMOUS, is_common_theme

# Words after which a title is likely, and words that may come between such a cue and its titles.
_CUES = frozenset(("like", "liked", "loved", "love", "enjoyed", "similar", "reminiscent", "meets", "watched"))
_AFTER_A_CUE = frozenset(("to", "of", "and", "or", "movie", "film"))
_MAX_WORDS, _MIN_SERIES_LENGTH = 9, 3


def film_for_like_term(catalogue: Catalogue, term: Term) -> ExampleFilm:
    hits = catalogue.search.find(term.value, 1)
    if hits and hits[0].convincing:
        return ExampleFilm(int(catalogue.canonical[hits[0].row]), term.span)
    raise QueryError(f"No film is called “{term.value}”.", term.span)


def best_known_with_title(catalogue: Catalogue, title: str, year: int | None = None) -> int | None:
    """The row of the most famous film with this title. Films from within a year of `year` are preferred."""
    rows = [row for row, kind in catalogue.index.films_named(title).items() if kind is not NameKind.TAIL]
    from_that_year = [row for row in rows if year and catalogue.years_off(row, year) <= 1]
    exact = catalogue.index.films_called(title) if rows else ()
    return max(from_that_year or rows, key=lambda row: catalogue.fame[row] + 0.1 * (row in exact), default=None)


def whole_title(sentence: Sentence) -> int | None:
    """The row of the well-known film whose title is the whole text."""
    text, index = sentence.text(), sentence.index
    if not 0 < len(sentence.words) <= _MAX_WORDS or is_common_theme(index, text) or text in COUNTRIES_OF:
        return None
    row = _film_called(sentence.catalogue, text)
    if row is None or sentence.catalogue.fame[row] < WELL_KNOWN:
        return None
    # A little-known person may have a one-word name, such as "Her", which should not hide the film.
    people = index.people.called(text)
    if len(people) and (" " in text or index.renown[people].max() >= FAMOUS**2):
        return None
    return int(sentence.catalogue.canonical[row])


def find_cued_titles(sentence: Sentence) -> None:
    """Titles after a cue such as "like", and any that are listed after them."""
    cue = None
    for at, word in enumerate(sentence.words):
        if at in sentence.used:
            continue
        if cue is not None and (found := title_at(sentence, at, is_cued=True)):
            _add_example(sentence, cue, *found)
            cue = found[1]
        elif word.text in _CUES:
            cue = at
        elif word.text == "unlike":
            cue = at + 1  # The word itself is left to be read as a negation.
        elif word.text not in _AFTER_A_CUE:
            cue = None


def find_capitalised_titles(sentence: Sentence) -> None:
    for at in range(len(sentence.words)):
        if sentence.is_capitalised(at) and (found := title_at(sentence, at, is_cued=False)):
            _add_example(sentence, at, *found)


def title_at(sentence: Sentence, start: int, *, is_cued: bool) -> tuple[int, int] | None:
    """The row of the longest title that starts here, and where it ends, including any year that follows it."""
    for end in sentence.ends(start, _MAX_WORDS):
        text = sentence.text(start, end)
        year = int(sentence.word(end)) if re.fullmatch(YEAR_PATTERN, sentence.word(end)) else None
        if (row := _film_called(sentence.catalogue, text, year)) is None:
            continue
        content_words = sum(word not in STOP_WORDS for word in text.split())
        is_marked = sentence.is_capitalised(start) or year is not None
        fame, is_theme = sentence.catalogue.fame[row], is_common_theme(sentence.index, text)
        if not is_cued:
            ends_in_lower_case = sentence.query.text_at(sentence.words[end - 1].span).islower()
            is_title = content_words > 1 and fame >= FAMOUS and not (is_theme or ends_in_lower_case)
        elif not content_words:
            is_title = fame >= FAMOUS and (is_marked or len(sentence.words) == 2) and text != "i"
        elif sentence.query.is_plot:
            is_title = is_marked and fame >= WELL_KNOWN
        else:
            is_title = fame >= FAMOUS or ((is_marked or content_words > 1) and not is_theme)
        if is_title:
            return row, end + (year is not None)
    return None


def series_rows(catalogue: Catalogue, title_row: int | None, texts: Sequence[str]) -> Array:
    """Words that are also a theme, such as "star wars", name a series only if it has several films."""
    title = texts[:-1] if texts and texts[-1] in STOP_WORDS else texts
    row = best_known_with_title(catalogue, " ".join(title)) if title_row is None and len(title) > 1 else title_row
    if row is None:
        return np.zeros(0, np.intp)
    rows = np.flatnonzero((catalogue.series == catalogue.series[row]) & (catalogue.fame >= WELL_KNOWN))
    # A film with exactly the same title is not a sequel.
    titles = {each: bare_words(catalogue.film(each).title) for each in (row, *rows.tolist())}
    rows = np.array([each for each in titles if each == row or titles[each] != titles[row]], np.intp)
    return rows if title_row is not None or len(rows) >= _MIN_SERIES_LENGTH else rows[:0]


def _film_called(catalogue: Catalogue, text: str, year: int | None = None) -> int | None:
    """Titles are matched without their articles, but "a classic" does not mean The Classic."""
    row = best_known_with_title(catalogue, text, year)
    if row is not None and text.startswith(("a ", "an ")):
        return row if words(catalogue.film(row).title)[:1] in (["a"], ["an"]) else None
    return row


def _add_example(sentence: Sentence, start: int, row: int, end: int) -> None:
    row = int(sentence.catalogue.canonical[row])
    sentence.add(start, end, Term(LIKE, sentence.catalogue.film(row).label, sentence.span(start, end)), film=row)

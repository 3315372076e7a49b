"""The words of a request that give a year or a length: "2024 horror", "recent korean thriller", "something short"."""

import re
from collections.abc import Sequence

from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import singular
from engine.catalogue.titles import LAST_YEAR
from engine.library.fact_index import FactIndex
from engine.library.library import Library
from engine.query.model import Bounds, Query, Word
from engine.query.parsing import phrase_terms
from engine.query.ranges import YEAR_PATTERN
from engine.query.terms import YEAR
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import is_common_theme, is_theme, short_length_term

RECENT = frozenset(("recent", "new", "newer", "newest", "latest"))
_RECENT_YEARS, _FIRST_LIKELY_YEAR = 3, 1920


def find_short(sentence: Sentence) -> None:
    """The word "short" is a length, except in "short film" or "short story"."""
    for at, word in sentence.unused():
        if word.text in ("short", "shorter") and singular(sentence.word(at + 1)) not in ("film", "story", "term"):
            sentence.add(at, at + 1, short_length_term(word.span))


def hinted_years(query: Query, texts: Sequence[str]) -> tuple[Bounds, ...]:
    """Years that favour films without ruling any out: a year on its own, and any in the description of a plot."""
    years = [Bounds(int(text), int(text)) for text in texts if re.fullmatch(YEAR_PATTERN, text)]
    terms = phrase_terms(query.text.lower()) if query.is_plot else []
    return (*years, *(bounds for term in terms if term.kind is YEAR for bounds in term.bounds))


def find_year_words(library: Library, words: Sequence[Word]) -> dict[Word, Bounds]:
    """The years that each such word means. Empty unless the other words name a kind of film, rather than one film."""
    fact_index, texts = library.fact_index, [word.text for word in words]
    if not any(text in RECENT or re.fullmatch(YEAR_PATTERN, text) for text in texts):
        return {}
    # A catalogue also lists films that are only announced.
    last = int(library.traits.year[library.catalogue.fame >= WELL_KNOWN].max(initial=_FIRST_LIKELY_YEAR))
    found = {}
    for word, following in zip(words, [*texts[1:], ""], strict=True):
        if re.fullmatch(YEAR_PATTERN, word.text) and _FIRST_LIKELY_YEAR <= int(word.text) <= last + _RECENT_YEARS:
            found[word] = Bounds(int(word.text), int(word.text))
        elif word.text in RECENT and not (word.text == "new" and _forms_a_name(fact_index, following)):
            found[word] = Bounds(last - _RECENT_YEARS, LAST_YEAR)
    others = [word.text for word in words if word not in found]
    are_themes = all(is_common_theme(fact_index, text) for text in others) or is_common_theme(
        fact_index, " ".join(others)
    )
    return found if are_themes or any(map(is_category, others)) else {}


def _forms_a_name(fact_index: FactIndex, after_new: str) -> bool:
    """Whether the word forms a name with "new", as "york" and "wave" do."""
    if not after_new or is_category(after_new):
        return False
    return is_theme(fact_index, f"new {after_new}") or not is_common_theme(fact_index, after_new)

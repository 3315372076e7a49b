"""Looking up which films of the catalogue have the names or words in a term."""

import re
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.stems import singular
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.labels import Labels, NameIndex
from engine.library.library import Library
from engine.query import terms
from engine.query.model import Bounds, NameMatching, QueryError, Term
from engine.query.ranges import within
from engine.recommend.asking.countries import REGIONS, countries_meant, from_region
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.moods import FITS, RULED_OUT, all_moods, mood_called, mood_scores
from engine.recommend.asking.movements import in_movement, movement_names
from engine.recommend.asking.ranking import quality
from engine.recommend.asking.suitability import suitable_for
from engine.recommend.asking.vocabulary import with_word

FETCH_FACTS = "Ctrl+G, or `matinee data get facts`,"
# The limits are about 50,000 and 200,000 votes on IMDb.
FAME_BANDS = {"low": Bounds(0, 0.6), "medium": Bounds(0.6, 0.74), "high": Bounds(0.74, 1)}
_ACCLAIMED = 0.3  # in stars above average, which is 7.1 on IMDb
_WELL_KNOWN_SHARE = 0.2  # of the films of one year
_CACHED_MOODS = 8
_AWARD_NAMES = {
    "oscars?": "academy award",
    "cannes|golden palm|palme? d ?or": "palme dor",
    "venice": "golden lion",
    "berlin(?:ale)?": "golden bear",
    "foreign": "international",
}


class TermLookup:
    def __init__(self, library: Library) -> None:
        self._library, self._fact_index = library, library.fact_index
        self.name_corrector = NameCorrector(self._fact_index)
        self._mood_scores = lru_cache(_CACHED_MOODS)(partial(mood_scores, self._fact_index, library.traits.genres))

    def missing(self, term: Term) -> str:
        """What the library lacks to answer the term, and how to get it. Empty if it lacks nothing."""
        fact_index, names = self._fact_index, term.kind.names
        if _movement_named(term):
            return "" if fact_index.directors else terms.NO_DIRECTORS
        is_worked_out = term.kind in (terms.SUBTITLED, terms.BY_A_WOMAN)
        if fact_index.labels[term.kind.decided_by] if is_worked_out else any(term.kind.tables(fact_index)):
            return ""
        if is_worked_out or (names and names.needs_facts):
            wanted = replace(term, negated=False).label
            return f"“{wanted}” needs facts that have not been fetched. {FETCH_FACTS} fetches them."
        return names.if_missing if names else ""

    def films(self, term: Term) -> Array:
        """Which films match, ignoring negation. Raises QueryError for an unknown value, or for missing facts."""
        if message := self.missing(term):
            raise QueryError(message, term.span)
        if (found := self._worked_out(term)) is not None:
            return found
        labelled = [(labels, self.numbers(term, labels)) for labels in term.kind.tables(self._fact_index)]
        if term.kind is terms.GENRE and not any(len(numbers) for _, numbers in labelled):
            message = f"There is no genre called “{term.value}”. The main ones are {', '.join(SHOWN_GENRES)}."
            raise QueryError(message, term.span)
        # In plain words, a country or a language means a film's main one. Any part in a film rules a country out.
        is_main = term.is_phrase and not (term.negated and term.kind is terms.COUNTRY)
        min_weight = term.kind.names.min_weight if term.kind.names and not is_main else 1
        return np.asarray(np.any([labels.strengths(numbers) >= min_weight for labels, numbers in labelled], axis=0))

    def numbers(self, term: Term, labels: Labels) -> Array:
        """The numbers of the labels in this table that the term matches."""
        names, value = labels.names, term.value
        match _matching(term):
            case NameMatching.COUNTRY:
                return countries_meant(self._fact_index, value, unfinished=term.is_partial)
            case NameMatching.TOPIC:
                forms = (value, value + "s", singular(value.lower()))
                found = [names.having(form, whole=not term.is_partial) for form in forms]
                return np.concatenate([*found, *map(names.called, forms)])
            case NameMatching.AWARD:
                return _awards_meant(names, value, unfinished=term.is_partial)
            case NameMatching.WHOLE_NAME:
                return names.called(value)
        value = self.corrected(term).value
        # Somebody may be called just Lee, but `by:lee` means the other Lees too.
        named = np.concatenate([names.meant(value, unfinished=term.is_partial), names.having(value, whole=True)])
        if _matching(term) is NameMatching.PERSON and " " in value and not term.is_partial and names.called(value).size:
            # John Ford is not John Patton Ford, but a middle initial is often left out.
            return np.array([each for each in named if _name_length(names[each]) <= _name_length(value)], np.intp)
        return named

    def corrected(self, term: Term) -> Term:
        """The term with its name corrected, if nobody has that name and a well-known person's is close to it."""
        people = self._fact_index.people
        if _matching(term) is not NameMatching.PERSON or len(people.meant(term.value)):
            return term
        number = self.name_corrector.correct(words(term.value), is_certainly_name=True)
        return term if number is None else replace(term, value=people[number], misspelt=term.value)

    def mood_scores(self, term: Term) -> Array:
        """Raises QueryError for an unknown mood."""
        if (mood := mood_called(term.value)) is None:
            raise QueryError(
                f"There is no mood called “{term.value}”. The moods are {', '.join(all_moods())}.", term.span
            )
        return self._mood_scores(mood)

    def _worked_out(self, term: Term) -> Array | None:
        """The films that match a term which is not a search for names. None for any other."""
        library, fact_index = self._library, self._fact_index
        match term.kind:
            case terms.TITLE:
                return library.catalogue.search.containing(term.value)
            case terms.WORD:
                return np.asarray(
                    np.all([with_word(fact_index, word, whole=True) for word in words(term.value)], axis=0)
                )
            case terms.AGE:
                return suitable_for(library, int(term.value))
            case terms.MOOD:
                return self.mood_scores(term) >= (RULED_OUT if term.is_phrase else FITS)
            case terms.FAME if term.value.lower() in FAME_BANDS:
                return within(_fame_for_its_age(library), [FAME_BANDS[term.value.lower()]])
            case terms.FAME:
                raise QueryError(f"“{term.value}” is not a level of fame. Use {', '.join(FAME_BANDS)}.", term.span)
            case terms.ACCLAIMED:
                return quality(library, library.traits) >= _ACCLAIMED
            case terms.SUBTITLED:
                languages = fact_index.languages
                return languages.has_any & (languages.strengths(languages.names.keyed(["english", "none"])) < 1)
            case terms.BY_A_WOMAN:
                return fact_index.labels["women_directors"].has_any
            case terms.COUNTRY if term.is_phrase and "".join(words(term.value)) in REGIONS:
                return from_region(fact_index, term.value)
            case terms.MOVEMENT if name := _movement_named(term):
                return in_movement(library, name)
        return None


def _fame_for_its_age(library: Library) -> Array:
    """Without IMDb's votes, a recent hit has had few ratings yet. So no year's best-known films count as obscure."""
    fame, years = library.catalogue.fame, library.traits.year
    if library.traits.imdb_score.any():
        return fame
    order = np.lexsort((-fame, years))
    place = np.arange(len(order)) - years[order].searchsorted(years[order])
    leaders = order[place < _WELL_KNOWN_SHARE * np.bincount(years)[years[order]]]
    fame = fame.copy()
    fame[leaders] = fame[leaders].clip(FAME_BANDS["medium"].low + 0.01)
    return fame


def _name_length(name: str) -> int:
    return sum(len(word) > 1 for word in words(name))


def _movement_named(term: Term) -> str | None:
    return movement_names().get(" ".join(words(term.value))) if term.kind is terms.MOVEMENT else None


def _awards_meant(names: NameIndex, text: str, *, unfinished: bool) -> Array:
    text = " ".join(words(text))
    if text in ("any", "an award"):
        return np.setdiff1d(np.arange(len(names)), names.having("raspberry", whole=True))
    for everyday, official in _AWARD_NAMES.items():
        text = re.sub(rf"\b(?:{everyday})\b", official, text)
    found = names.having(text, whole=not unfinished)
    # Best Actress is not Best Supporting Actress.
    is_leading = "best" in text and "supporting" not in text
    return np.setdiff1d(found, names.having("supporting", whole=True)) if is_leading else found


def _matching(term: Term) -> NameMatching | None:
    return term.kind.names.matching if term.kind.names else None

"""Looking up which films of the catalogue have the names or words in a term."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.stems import singular, stem
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.labels import Labels, sorted_range
from engine.library.library import Library
from engine.query.model import NameMatching, QueryError, Term
from engine.query.terms import GENRE, TITLE
from engine.recommend.asking.countries import countries_meant
from engine.recommend.asking.misspelling import NameCorrector

FETCH_FACTS = "Ctrl+G, or `matinee data get facts`,"


class TermLookup:
    def __init__(self, library: Library) -> None:
        self._library, self._fact_index = library, library.fact_index
        self.name_corrector = NameCorrector(self._fact_index)

    def films(self, term: Term) -> Array:
        """Which films match, ignoring negation. Raises QueryError for an unknown genre, or for missing facts."""
        fact_index, names = self._fact_index, term.kind.names
        if term.kind is TITLE:
            return self._library.catalogue.search.containing(term.value)
        if names is None:
            return np.asarray(np.all([self.with_word(word, whole=True) for word in words(term.value)], axis=0))
        if names.needs_facts and not fact_index.has_facts.any():
            raise QueryError(
                f"{term.kind.name}: needs facts about films, and there are none yet. {FETCH_FACTS} fetches them.",
                term.span,
            )
        if names.if_missing and not any(self.tables(term)):
            raise QueryError(names.if_missing, term.span)
        labelled = [(labels, self.numbers(term, labels)) for labels in self.tables(term)]
        if term.kind is GENRE and not any(len(numbers) for _, numbers in labelled):
            message = f"There is no genre called “{term.value}”. The main ones are {', '.join(SHOWN_GENRES)}."
            raise QueryError(message, term.span)
        found = [labels.strengths(numbers) >= names.min_weight for labels, numbers in labelled]
        return np.asarray(np.any(found, axis=0))

    def tables(self, term: Term) -> Sequence[Labels]:
        """The tables of names that a term searches."""
        return term.kind.names.in_library(self._fact_index) if term.kind.names else ()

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
            case NameMatching.WHOLE_NAME:
                return names.called(value)
        value = self.corrected(term).value
        # Somebody may be called just Lee, but `by:lee` means the other Lees too.
        return np.union1d(names.meant(value, unfinished=term.is_partial), names.having(value, whole=True))

    def corrected(self, term: Term) -> Term:
        """The term with its name corrected, if nobody has that name and a well-known person's is close to it."""
        people = self._fact_index.people
        if _matching(term) is not NameMatching.PERSON or len(people.meant(term.value)):
            return term
        number = self.name_corrector.correct(words(term.value), is_certainly_name=True)
        return term if number is None else replace(term, value=people[number], misspelt=term.value)

    def with_word(self, word: str, *, whole: bool) -> Array:
        """The films that a word describes. Unless `whole`, it may also be the start of a topic or a name."""
        fact_index, found = self._fact_index, np.zeros(len(self._library), bool)
        for name, postings in fact_index.postings.items():
            ranges = [sorted_range(fact_index.stems, stem(word), whole=True)]
            if not whole and name != "plot":
                ranges.append(sorted_range(fact_index.stems, word, whole=False))
            for stems in ranges:
                found[postings.ids[postings.starts[stems.start] : postings.starts[stems.stop]]] = True
        return found


def _matching(term: Term) -> NameMatching | None:
    return term.kind.names.matching if term.kind.names else None

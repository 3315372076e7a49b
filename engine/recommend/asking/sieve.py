"""Which films of the catalogue meet one exact term."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.stems import singular, stem
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.labels import Labels, sorted_range
from engine.library.library import Library
from engine.query.model import Field, QueryError, Term
from engine.recommend.asking.misspelling import NearNames
from engine.recommend.asking.places import countries_meant

NEEDS_FACTS = frozenset((Field.WITH, Field.COUNTRY, Field.LANGUAGE))
FETCH_FACTS = "Ctrl+G, or `matinee data get facts`,"
# A film is in its first two languages, and not in one that is heard in a single scene.
_MAIN_LANGUAGE = 0.5


class Sieve:
    def __init__(self, library: Library) -> None:
        self._library, self._about = library, library.about
        self.near_names = NearNames(self._about)

    def films(self, term: Term) -> Array:
        """Whether negated or not. Raises QueryError for a genre, or any fact, that this library cannot tell."""
        about = self._about
        if term.field is Field.TITLE:
            return self._library.catalogue.search.containing(term.value)
        if term.field is Field.WORD:
            return np.asarray(np.all([self.with_word(word, whole=True) for word in words(term.value)], axis=0))
        if term.field in NEEDS_FACTS and not about.has_facts.any():
            raise QueryError(f"{term.field}: needs the facts about films. {FETCH_FACTS} fetches them.", term.span)
        if term.field is Field.BY and not about.directors:
            raise QueryError(
                "This library knows no directors. Ctrl+G, or `matinee data get imdb`, adds them.", term.span
            )
        labelled = [(labels, self.numbers(term, labels)) for labels in self.tables(term.field)]
        if term.field is Field.GENRE and not any(len(numbers) for _, numbers in labelled):
            message = f"There is no genre called “{term.value}”. The main ones are {', '.join(SHOWN_GENRES)}."
            raise QueryError(message, term.span)
        least = _MAIN_LANGUAGE if term.field is Field.LANGUAGE else 1e-6
        return np.asarray(np.any([labels.strengths(numbers) >= least for labels, numbers in labelled], axis=0))

    def tables(self, field: Field) -> Sequence[Labels]:
        about = self._about
        tables = {
            Field.GENRE: (about.genres, about.themes),
            Field.THEME: (about.themes, about.subjects, about.genres),
            Field.COUNTRY: (about.countries,),
            Field.LANGUAGE: (about.languages,),
            Field.BY: (about.directors,),
            Field.WITH: (about.cast,),
            Field.PERSON: (about.directors, about.cast),
        }
        return tables.get(field, ())

    def numbers(self, term: Term, labels: Labels) -> Array:
        """The labels that a term means."""
        names, value = labels.names, term.value
        if term.field is Field.COUNTRY:
            return countries_meant(self._about, value, unfinished=term.is_open)
        if term.field in (Field.GENRE, Field.THEME):
            forms = (value, value + "s", singular(value.lower()))
            found = [names.having(form, whole=not term.is_open) for form in forms]
            return np.concatenate([*found, *map(names.called, forms)])
        if term.field is Field.PERSON:
            return names.called(value)
        value = self.corrected(term).value
        # Somebody may be called just Lee, and `by:lee` means the others too.
        return np.union1d(names.meant(value, unfinished=term.is_open), names.having(value, whole=True))

    def corrected(self, term: Term) -> Term:
        """A `by:` or `with:` that names nobody means the well-known person whom it nearly names."""
        people = self._about.people
        if term.field not in (Field.BY, Field.WITH) or len(people.meant(term.value)):
            return term
        number = self.near_names.meant(words(term.value), is_a_name=True)
        return term if number is None else replace(term, value=people[number], misspelt=term.value)

    def with_word(self, word: str, *, whole: bool) -> Array:
        """The films that a word describes. Unless `whole`, it may also be the start of a topic or a name."""
        about, found = self._about, np.zeros(len(self._library), bool)
        for name, postings in about.postings.items():
            ranges = [sorted_range(about.stems, stem(word), whole=True)]
            if not whole and name != "plot":
                ranges.append(sorted_range(about.stems, word, whole=False))
            for stems in ranges:
                found[postings.ids[postings.starts[stems.start] : postings.starts[stems.stop]]] = True
        return found

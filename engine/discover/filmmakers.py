"""People who are credited on films: finding them by name, and listing their films."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from engine.catalogue.film import Film, Filmmaker
from engine.catalogue.search import LONGEST_QUERY
from engine.catalogue.titles import title_key, words
from engine.catalogue.traits import Array
from engine.library.facts import JOBS, Facts
from engine.query.model import NameMatching, NameSource, Span, Term, TermKind
from engine.query.terms import from_names
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.ranking import best, best_of
from engine.state.diary_filter import matching_positions
from engine.state.session_state import SessionState

_SHORTEST_NAME, _KNOWN_FOR = 3, 2
# The index's renown counts directing and acting. Other work counts for this much of that.
_OTHER_JOBS, _OTHER_JOB_WEIGHT = tuple(name for name in JOBS if name not in ("directors", "cast")), 0.5


def _credited_in_record(film: Mapping[str, Any], facts: Facts) -> list[str]:
    return list(facts.credited(film.get("directors", ())))


_CREDITED = TermKind(
    "credited",
    from_names,
    names=NameSource(lambda index: [index.labels[name] for name in JOBS], _credited_in_record, NameMatching.WHOLE_NAME),
)


class FilmOrder(StrEnum):
    BEST_KNOWN = "best known"
    NEWEST = "newest"


class SeenSummary(NamedTuple):
    seen: int
    mean: float | None


class Filmmakers:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def search(self, text: str, limit: int) -> list[Filmmaker]:
        """Search by any words of a name. An exact name comes first, and then the best known."""
        text = text[:LONGEST_QUERY]
        if len(title_key(text)) < _SHORTEST_NAME:
            return []
        fact_index = self._state.library.fact_index
        numbers = np.unique(fact_index.people.meant(text, unfinished=True))
        numbers = numbers[sum(fact_index.labels[name].by_label.lengths(numbers) for name in JOBS) > 0]
        if (
            not len(numbers)
            and (corrected := self._state.methods.searcher.lookup.name_corrector.correct(words(text))) is not None
        ):
            numbers = np.array([corrected])
        is_whole = np.isin(numbers, fact_index.people.called(text)) & (" " in text.strip())
        has_words = np.isin(numbers, fact_index.people.having(text, whole=True))
        scores = self._renown(numbers) * (1 + 2 * has_words) + 1000 * is_whole
        return [self._filmmaker(number, text) for number in numbers[best(scores, limit)].tolist()]

    def films(self, name: str, order: FilmOrder = FilmOrder.BEST_KNOWN, filters: Filters = EVERYTHING) -> list[Film]:
        """The films that somebody is credited on, seen or not. Own films come last."""
        state = self._state
        named = Term(_CREDITED, name, Span(0, 0))
        their_films = replace(filters, query=replace(filters.query, terms=(*filters.query.terms, named)))
        rows = state.recommender().best_known(len(state.library), their_films)
        films = [state.linked.film_at(row) for row in rows.tolist()]
        # A record can name a director that the library does not have.
        recorded = matching_positions(state, their_films, np.ones(len(state.history), bool))
        films = list(dict.fromkeys([*films, *(state.linked.film(state.records[at]) for at in recorded.tolist())]))
        return sorted(films, key=lambda film: -(film.year or 0)) if order is FilmOrder.NEWEST else films

    def seen_summary(self, films: list[Film]) -> SeenSummary:
        """How many of these films the person has seen, and their average rating."""
        seen = [record for record in map(self._state.linked.record, films) if record and record.watched]
        given = [record.stars for record in seen if record.stars]
        return SeenSummary(seen=len(seen), mean=sum(given) / len(given) if given else None)

    def _renown(self, numbers: Array) -> Array:
        library = self._state.library
        renown = library.fact_index.renown[numbers]
        for name in _OTHER_JOBS:
            films = library.fact_index.labels[name].by_label
            owners = np.arange(len(numbers)).repeat(films.lengths(numbers))
            fame = library.catalogue.fame[films.ids[films.positions(numbers)]]
            renown = renown + _OTHER_JOB_WEIGHT * np.bincount(owners, fame**4, len(numbers))
        return np.asarray(renown)

    def _filmmaker(self, number: int, typed: str) -> Filmmaker:
        fact_index, catalogue = self._state.library.fact_index, self._state.library.catalogue
        tables = {job: fact_index.labels[name].by_label for name, job in JOBS.items()}
        rows = {job: table.ids[table.at(number)] for job, table in tables.items()}
        known_for = best_of(catalogue.fame, np.unique(np.concatenate(list(rows.values()))), _KNOWN_FOR)
        name = fact_index.people[number]
        return Filmmaker(
            name=name,
            jobs=tuple(Counter({job: len(each) for job, each in rows.items() if len(each)}).most_common()),
            known_for=tuple(catalogue.film(row).title for row in known_for.tolist()),
            is_named_in_full=" " in name and title_key(name) == title_key(typed),
        )

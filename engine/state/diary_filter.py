"""Filtering a person's own films and viewings. Here plain words filter a list, and do not change its order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.catalogue.stems import STOP_WORDS, stem
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.query.model import Query, QueryError, Term
from engine.query.ranges import within
from engine.query.terms import COUNTRY, LIKE, MINUTES, MOOD, NO_RUNTIMES, TITLE, WORD
from engine.recommend.filtering import matching_filters, matching_terms
from engine.recommend.filters import Filters, FineKey
from engine.state.session_state import SessionState
from engine.state.word_search import unspaced_pieces
lazy from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant, from_place
lazy from engine.recommend.asking.vocabulary import genre_meant, is_theme, with_word

# The filler words that can be skipped without changing what was meant, unlike "or" and "not".
_CONNECTING = "a all an and are by film films from i in is movie movies my of on that the to was were which with"
CONNECTING_WORDS = frozenset(_CONNECTING.split())


def matching_positions(state: SessionState, filters: Filters, among: Array) -> Array:
    """The same as `matching_films`, as positions in the history."""
    return np.flatnonzero(matching_films(state, filters, among))


def matching_films(state: SessionState, filters: Filters, among: Array) -> Array:
    """Which films of the history pass the filters, out of those where `among` is true."""
    return _DiaryFilms(state).matching(filters, among) if filters.narrows else among


def matching_viewings(state: SessionState, filters: Filters) -> Array:
    """Which viewings of the diary pass the filters. A film's other viewings do not count."""
    everything = np.ones(len(state.diary), bool)
    return _DiaryViewings(state, state.diary.positions).matching(filters, everything) if filters.narrows else everything


def is_everyday(state: SessionState, query: Query) -> bool:
    return bool(query.words or query.terms_of(MOOD)) and state.methods.searcher.intent(query).is_everyday


def fitting_request(state: SessionState, filters: Filters, among: Array) -> Array | None:
    """The history's positions that fit an everyday request such as "cosy" or "for my kids", the best first.

    None for any other query, which `matching_films` answers.
    """
    query, rows = filters.query, state.history.films.row
    if not is_everyday(state, query):
        return None
    recommender, positions = state.recommender(), np.flatnonzero(among & (rows >= 0))
    position_of = dict(
        zip(state.library.catalogue.canonical[rows[positions]].tolist(), positions.tolist(), strict=True)
    )
    allowed = recommender.allowed(filters, recommender.mask_of(rows[positions]))
    ranked = [position_of[row] for row in recommender.ranked(allowed, len(positions), filters).tolist()]
    if query.words and not state.methods.searcher.intent(query).terms:
        # "happy" may also be the start of Happy Together.
        by_title = Term(TITLE, " ".join(word.text for word in query.words), query.words[0].span)
        ranked += matching_positions(
            state, replace(filters, query=Query(terms=(*query.terms, by_title))), among
        ).tolist()
    return np.array(list(dict.fromkeys(ranked)), np.intp)


def _search_words(query: Query) -> list[str]:
    """The words to search for. Stop words count only if they are all there is and could be a title, such as "It"."""
    typed = [word.text for word in query.words]
    if content_words := [word for word in typed if word not in STOP_WORDS]:
        return content_words
    # They are only filler in "that film I saw in March 2022" or "films with no note".
    if len(typed) > 1 and any(term.is_phrase for term in query.terms):
        return []
    has_plain_term = any(":" not in query.text_at(term.span) for term in query.terms)
    return [] if has_plain_term and CONNECTING_WORDS.issuperset(typed) else typed


class _DiaryFilms:
    """The films of the history at `positions`, or all of them, in the form that the filtering code needs."""

    def __init__(self, state: SessionState, positions: Array | None = None) -> None:
        self._state, self._catalogue, self._index = state, state.library.catalogue, state.index
        self._positions = slice(None) if positions is None else positions
        self.traits = state.history.films if positions is None else state.history.films.take(positions)

    def matching(self, filters: Filters, among: Array) -> Array:
        # The result may be about to be edited or deleted, so a phrase that cannot be answered is an error here.
        lengths = [term for term in filters.query.terms if term.kind is MINUTES and term.is_phrase]
        if lengths and among.any() and not self.has_runtimes():
            raise QueryError(NO_RUNTIMES, lengths[0].span)
        passed = matching_filters(filters, self, among)
        query = filters.query.literally
        passed = matching_terms(query.terms_of(LIKE), self, passed)
        unspaced = [word for word in query.words if unspaced_pieces(query.text_at(word.span))]
        for word in unspaced:
            passed = passed & self._with_unspaced(query.text_at(word.span))
        if unspaced:
            query = replace(
                query, words=tuple(word for word in query.words if word not in unspaced), ends_mid_word=False
            )
        return self._matching_words(query, passed)

    def runtimes(self) -> Array:
        return self._index.runtimes()[self._positions]

    def has_runtimes(self) -> bool:
        return self._state.methods.has_runtimes or bool(self.runtimes().any())

    def wanted(self) -> Array:
        return np.asarray(self._state.history.wanted[self._positions])

    def clusters(self, level: int) -> Array:
        return self._state.methods.clusters.label_of(level, self.traits.genres)

    def in_fine_clusters(self, keys: Sequence[FineKey]) -> Array:
        return self._from_catalogue(self._state.methods.fine.films(keys))

    def match_diary_term(self, term: Term) -> Array:
        return self._state.diary_terms.films(term)

    def on_sources(self, term: Term) -> Array:
        return self._state.history_on(self._state.availability.sources_in(term))[self._positions]

    def match_text_term(self, term: Term) -> Array:
        if term.kind is WORD:
            if unspaced_pieces(term.value):
                return self._with_unspaced(term.value)
            return np.asarray(np.all([self._with_word(word, whole=True) for word in words(term.value)], axis=0))
        # A name that is typed in full is not the start of a longer one.
        end = "" if term.is_partial or term.kind is TITLE else " "
        wanted = unspaced_pieces(term.value) or [f"{word}{end}" for word in words(term.value)]
        own = self._index.films_named(term.kind, *wanted)[self._positions]
        try:
            return np.asarray(own | self._from_catalogue(self._state.methods.searcher.films(term)))
        except QueryError:
            if own.any():
                return own
            raise

    def _matching_words(self, query: Query, among: Array) -> Array:
        """The films that have every word, or that match what the words mean, such as a name or "like Heat"."""
        if not query.words:
            return among
        searcher = self._state.methods.searcher
        intent = searcher.intent(query)
        if intent.dropped or any(term.negated for term in intent.terms):
            # A negated word matches only together with its negation, as in the title "No Exit" or the note "not bad".
            has_word = [self._in_title_or_viewings(f"{word.text} ") for word in query.words]
            found = np.asarray(among & np.all(has_word, axis=0))
        else:
            found = self._with_words(_search_words(query), among, query)
        is_answerable = all(term.kind is not MINUTES for term in intent.terms) or self.has_runtimes()
        is_answerable &= not any(map(searcher.lookup.missing, intent.terms))
        if is_answerable and (intent.terms or intent.examples or intent.year_words):
            by_meaning = matching_terms(intent.terms, self, among)
            if intent.examples:
                by_meaning = by_meaning & self._from_catalogue(searcher.similar_to(intent.examples))
            if intent.year_words:
                by_meaning = by_meaning & within(self.traits.year, intent.years)
            found = found | self._with_words(
                [word.text for word in (*intent.words, *intent.unknown)], by_meaning, query
            )
        return found

    def _with_words(self, typed: Sequence[str], among: Array, query: Query) -> Array:
        for word, before in dict(zip(typed, ["", *typed], strict=False)).items():
            if not among.any():
                break
            kind = self._of_genre_or_country(word, before, query)
            if kind is None:
                among = among & self._with_word(word, whole=False)
            else:
                is_partial = query.ends_mid_word and word == query.words[-1].text
                among = among & (kind | self._in_title_or_viewings(word if is_partial else f"{word} "))
        return among

    def _of_genre_or_country(self, word: str, before: str, query: Query) -> Array | None:
        """The films of the genre or country that a word names. None for other words, and for those of "cold war"."""
        searcher = self._state.methods.searcher
        fact_index = searcher.fact_index
        if bits := genre_meant(word):
            ends_a_theme = word == "war" and before and is_theme(fact_index, f"{before} {word}")
            return None if ends_a_theme else np.asarray(self.traits.genres & bits != 0)
        intent = searcher.intent(query)
        if word not in COUNTRIES_OF or (intent.places and not intent.wants_country):
            return None

        def compute() -> Array:
            listed = from_place(fact_index, countries_meant(fact_index, word), fact_index.languages.names.called(word))
            # For a film without facts, only its themes can show its country.
            found = self._from_catalogue(listed | (with_word(fact_index, word, whole=True) & ~fact_index.has_facts))
            for country in COUNTRIES_OF[word]:
                found = found | self._index.films_named(COUNTRY, *words(country))[self._positions]
            return found

        return self._index.cached((type(self).__name__, self._state.version, word), compute)

    def _with_unspaced(self, typed: str) -> Array:
        """Search anywhere in a run of characters. A title may also match in Latin letters, as Akira matches アキラ."""
        pieces = unspaced_pieces(typed)
        found = self._index.films_named(WORD, *pieces)
        if len(typed) > 1:
            found = found | self._index.films_named(TITLE, *(f"{word} " for word in words(typed)))
        return np.asarray(found[self._positions] | self._in_viewings(*pieces))

    def _in_title_or_viewings(self, start: str) -> Array:
        return np.asarray(self._index.films_named(TITLE, start)[self._positions] | self._in_viewings(start))

    def _with_word(self, word: str, *, whole: bool) -> Array:
        """Which films have the word in the library's index, in their own record, or in the person's notes and tags."""
        return self._index.cached(
            (type(self).__name__, self._state.version, word, whole), lambda: self._search_for(word, whole=whole)
        )

    def _search_for(self, word: str, *, whole: bool) -> Array:
        listed = with_word(self._state.library.fact_index, word, whole=whole)
        if not whole:
            listed |= self._catalogue.search.containing(word)
        found = self._from_catalogue(listed)
        typed, stemmed = f"{word} " if whole else word, f"{stem(word)} "
        for start in [typed] if stemmed.startswith(typed) else [typed, stemmed]:
            found = found | self._index.films_named(WORD, start)[self._positions] | self._in_viewings(start)
        return found

    def _in_viewings(self, *starts: str) -> Array:
        return self._state.diary_terms.with_a_viewing(self._index.viewings_with_words(*starts))

    def _from_catalogue(self, column: Array) -> Array:
        """A column of the catalogue for these films, with zero for own films."""
        return np.asarray(column[self.traits.row] * (self.traits.row >= 0))


class _DiaryViewings(_DiaryFilms):
    """The same for viewings: terms and words about the diary are matched against each viewing on its own."""

    def match_diary_term(self, term: Term) -> Array:
        return self._state.diary_terms.viewings(term)

    def _in_viewings(self, *starts: str) -> Array:
        return self._index.viewings_with_words(*starts)

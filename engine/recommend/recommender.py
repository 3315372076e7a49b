"""Turns a history into recommendations by scoring, filtering and ranking. The app and the commands both use it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array, Traits
from engine.errors import MatineeError
from engine.library.library import Library
from engine.query.model import Span, Term
from engine.recommend.filtering import matching_filters, matching_terms
from engine.recommend.filters import EVERYTHING, Filters, FineKey
from engine.recommend.interface import History, Scorer
from engine.recommend.picks import METHODS, Pick
from engine.recommend.ranking import best_of
lazy from engine.recommend.asking.intent import ExampleFilm, QueryIntent
lazy from engine.recommend.asking.searcher import Searcher
lazy from engine.recommend.baseline import Baseline, BaselineScorer, BaselineTerms
lazy from engine.recommend.clusters import ClustersScorer, GenreClusters
lazy from engine.recommend.fine.clusters import FineClusters
lazy from engine.recommend.taste.method import Taste, TasteScorer
lazy from engine.recommend.taste.stars import PersonalStars

# Given a query term about the person's own records, returns the history positions that match it.
type DiarySearch = Callable[[Term], Array]
# Given an `on:` term, returns a mask of the catalogue.
type SourceSearch = Callable[[Term], Array]
# A list with its own ordering is drawn from this many of the films that best match the query's words.
_AMONG_FITTING = 60


class Methods:
    """The three methods for one library. Create it once, and then a PersonalRecommender for each history."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._searcher: Searcher | None = None
        self._fine: FineClusters | None = None
        self._taste: Taste | None = None

    @property
    def searcher(self) -> Searcher:
        if self._searcher is None or self._searcher.fact_index is not self.library.fact_index:
            self._searcher = Searcher(self.library, None if self.library.preview else self.taste.tables)
        return self._searcher

    @property
    def fine(self) -> FineClusters:
        if self._fine is None or self._fine.fact_index is not self.library.fact_index:
            self._fine = FineClusters(self.library)
        return self._fine

    def new_user_stars(self, rows: Array) -> Array:
        """The stars predicted for a user with no history. Results are cached for each film."""
        stars = self._new_user_stars
        if len(new := rows[np.isnan(stars[rows])]):
            stars[new] = self._new_user.expected(self.library.traits.take(new))
        return np.asarray(stars[rows])

    @cached_property
    def _new_user_stars(self) -> Array:
        return np.full(len(self.library), np.nan, np.float32)

    @cached_property
    def _new_user(self) -> PersonalStars:
        return self.taste.stars.fit(History.of_ratings(Traits.of([]), np.zeros(0, np.float32)), None)

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(self.library)

    @cached_property
    def clusters(self) -> GenreClusters:
        return GenreClusters(self.library)

    @property
    def taste(self) -> Taste:
        if self.library.preview:
            raise MatineeError("The taste model is still being trained.")
        if self._taste is None or self._taste.fact_index is not self.library.fact_index:
            self._taste = Taste(self.library)
        return self._taste

    @property
    def films_only(self) -> Array:
        """A mask that is false for television."""
        return ~self.taste.content.television

    @cached_property
    def is_canonical(self) -> Array:
        """A mask that is false for the duplicate rows of a film that the catalogue lists twice."""
        return np.asarray(self.library.catalogue.canonical == self.library.traits.row)

    @cached_property
    def has_runtimes(self) -> bool:
        return bool(self.library.catalogue.runtime.any())


class _CataloguePool:
    """Presents the whole catalogue to the filtering code."""

    def __init__(self, methods: Methods, history: History, diary: DiarySearch | None, on: SourceSearch | None) -> None:
        self._diary, self._on = diary, on
        self._methods, self._catalogue, self._history = methods, methods.library.catalogue, history
        self.traits = self._catalogue.traits

    def runtimes(self) -> Array:
        return self._catalogue.runtime

    def wanted(self) -> Array:
        return self.among_history(self._history.wanted)

    def has_runtimes(self) -> bool:
        return self._methods.has_runtimes

    def clusters(self, level: int) -> Array:
        return self._methods.clusters.labels(level)

    def in_fine_clusters(self, keys: Sequence[FineKey]) -> Array:
        return self._methods.fine.films(keys)

    def match_diary_term(self, term: Term) -> Array:
        found = self._diary(term) if self._diary else np.zeros(len(self._history), bool)
        return ~self.among_history(~found) if term.kind.matches_unrecorded else self.among_history(found)

    def on_sources(self, term: Term) -> Array:
        return self._on(term) if self._on else self.only([])

    def match_text_term(self, term: Term) -> Array:
        return self._methods.searcher.films(term)

    def among_history(self, chosen: Array) -> Array:
        rows = self._history.films.row[chosen]
        return self.only(rows[rows >= 0])

    def only(self, rows: Array | Sequence[int]) -> Array:
        """A mask of these films, each at its canonical row."""
        mask = np.zeros(len(self.traits), bool)
        mask[self._catalogue.canonical[np.asarray(rows, int)]] = True
        return mask


class PersonalRecommender:
    """Recommends films to one person, with one method.

    `level` is the number of clusters for the clusters method, which by default the 20% rule decides. `maybe_seen` has
    the rows of unconfirmed matches, which the person may have seen. `diary` answers terms such as `tag:`, which a
    history cannot. `previous` is the recommender from before the latest edit, whose work is reused.
    """

    def __init__(
        self,
        methods: Methods,
        history: History,
        method: str = METHODS[0],
        *,
        level: int | None = None,
        maybe_seen: Sequence[int] = (),
        diary: DiarySearch | None = None,
        on: SourceSearch | None = None,
        previous: PersonalRecommender | None = None,
    ) -> None:
        self.methods, self.library, self.history, self.level = methods, methods.library, history, level
        self.method = "baseline" if self.library.preview and method == "taste" else method
        self.index_stamp = self.library.index_stamp
        self._maybe_seen, self._pool = maybe_seen, _CataloguePool(methods, history, diary, on)
        self._last_scorer: TasteScorer | None = previous._last_scorer if previous else None
        # Cached because a screen asks about the same few films on every key press.
        self._picks: dict[Film, Pick] = {}
        self._reasons: dict[Film, list[str]] = {}

    @cached_property
    def scorer(self) -> Scorer:
        if self.method == "baseline":
            return self._baseline
        if self.method == "clusters":
            return self._by_clusters
        return self.taste

    @cached_property
    def _by_clusters(self) -> ClustersScorer:
        clusters = self.methods.clusters
        level = clusters.stop() if self.level is None else self.level
        return ClustersScorer(clusters, level, self.history, self._baseline)

    @cached_property
    def taste(self) -> TasteScorer:
        self._last_scorer = self.methods.taste.scorer(self.history, self._last_scorer)
        return self._last_scorer

    @property
    def note(self) -> str:
        """A remark to show above the list, if one is needed."""
        history = self.history
        if self.method == "clusters":
            return self._by_clusters.note
        if not (history.seen | history.liked).any():
            return "These are well loved by everyone. Rate a few films to make them yours."
        return ""

    @cached_property
    def unseen(self) -> Array:
        """A mask of the films that may be recommended, before any filter."""
        history, pool = self.history, self._pool
        ruled_out = pool.among_history(history.seen | history.liked | history.hidden) | pool.only(self._maybe_seen)
        return np.asarray(self.methods.is_canonical & ~ruled_out)

    @cached_property
    def wanted(self) -> Array:
        """A mask of the films on the watchlist."""
        return self._pool.wanted()

    def mask_of(self, rows: Array | Sequence[int]) -> Array:
        return self._pool.only(rows)

    def allowed(self, filters: Filters, among: Array | None = None) -> Array:
        """A mask of the films that pass the filters. `among` defaults to `offerable(filters)`."""
        allowed = matching_filters(filters, self._pool, self.offerable(filters) if among is None else among)
        intent = self._intent(filters)
        return matching_terms(intent.terms, self._pool, allowed) if intent else allowed

    def offerable(self, filters: Filters) -> Array:
        if filters.query.asks_for_seen:
            return np.asarray(self.methods.is_canonical & ~self._pool.among_history(self.history.hidden))
        return self.unseen if self._is_open_to_television(filters) else self.unseen & self.methods.films_only

    def _is_open_to_television(self, filters: Filters) -> bool:
        """Only the taste method leaves television out, and not for a watchlist, a named title or a plot search."""
        query, intent = filters.query, self._intent(filters)
        is_named = query.is_plot or (intent is not None and intent.title_row is not None)
        return self.method != "taste" or filters.only_watchlist or query.asks_for_television or is_named

    def is_described(self, filters: Filters) -> bool:
        """Whether the query has words or example films that determine the order of the list."""
        intent = self._intent(filters)
        return intent is not None and intent.needs_ranking

    def ranked(self, allowed: Array, n: int, filters: Filters) -> Array:
        """The best `n` of `allowed` for this person. If the query has words, films are ranked by how they match."""
        intent = self._intent(filters)
        if intent and intent.needs_ranking:
            return self._ranked_by_intent(intent, allowed, n, filters)
        return self.scorer.rank(allowed, n, filters.obscurity)

    def _intent(self, filters: Filters) -> QueryIntent | None:
        return self.methods.searcher.intent(filters.query) if filters.query.is_descriptive else None

    def _ranked_by_intent(self, intent: QueryIntent, allowed: Array, n: int, filters: Filters) -> Array:
        personal_gain = self._personal_gain if self.method == "taste" and len(self.history) else None
        return self.methods.searcher.ranker(intent).rank(allowed, n, filters.obscurity, personal_gain)

    def _personal_gain(self, films: Traits) -> Array:
        return np.asarray(self.taste.stars.expected(films) - self.methods.new_user_stars(films.row))

    def rows(self, n: int, filters: Filters = EVERYTHING) -> Array:
        """The rows of the top `n` recommendations.

        Filtering comes first, so that a narrow filter still fills the list.
        """
        return self.ranked(self.allowed(filters), n, filters)

    def similar(self, film: Film, n: int, filters: Filters = EVERYTHING) -> Array:
        others = self.methods.is_canonical.copy()
        if film.row is not None:
            others[self.library.catalogue.canonical[film.row]] = False
        elif not film.genres:
            raise MatineeError(f"Only the title of {film.label} is known, which is not enough to find similar films.")
        films_only = self.methods.films_only
        if not self._is_open_to_television(filters) and (film.row is None or films_only[film.row]):
            others &= films_only
        allowed, intent = self.allowed(filters, others), self._intent(filters)
        if intent and intent.needs_ranking and film.row is not None:
            examples = (ExampleFilm(film.row, Span(0, 0)), *intent.examples)
            return self._ranked_by_intent(replace(intent, examples=examples, words_required=True), allowed, n, filters)
        return self.taste.similar(Traits.of([film]), self._that_fit(allowed, n, filters), n)

    def _that_fit(self, allowed: Array, n: int, filters: Filters) -> Array:
        """Narrow `allowed` to the films that best match the query's words, for a list with its own ordering."""
        if not self.is_described(filters):
            return allowed
        return self._pool.only(self.ranked(allowed, max(n, _AMONG_FITTING), filters))

    def questions(self, n: int, skipped: Sequence[int] = (), filters: Filters = EVERYTHING) -> Array:
        """Films to ask about: ones the person has probably seen, and whose rating would say a lot about their taste."""
        allowed = self._that_fit(self.allowed(filters) & ~self._pool.only(skipped), n, filters)
        if self.library.preview:
            return best_of(self.library.counts, np.flatnonzero(allowed), n)
        return self.taste.questions(allowed, n, skipped)

    def best_known(self, n: int, filters: Filters = EVERYTHING, *, by_stars: bool = False) -> Array:
        """The most famous films, or the community's favourites, whether the person has seen them or not."""
        scores = self.methods.baseline.shrunk_means if by_stars else self.library.catalogue.fame
        allowed = self.allowed(filters, self.methods.is_canonical)
        if self.is_described(filters) and not by_stars:
            return self.ranked(allowed, n, filters)
        return best_of(scores, np.flatnonzero(self._that_fit(allowed, n, filters)), n)

    def picks(self, films: Sequence[Film]) -> list[Pick]:
        if new := [film for film in films if film not in self._picks]:
            found = self.scorer.estimate(Traits.of(new))
            columns = (column.tolist() for column in (found.stars, found.low, found.high) if column is not None)
            self._picks.update(zip(new, map(Pick, new, *columns), strict=True))
        return [self._picks[film] for film in films]

    def because(self, film: Film) -> list[str]:
        if film not in self._reasons:
            self._reasons[film] = [reason.text for reason in self.scorer.reasons(Traits.of([film]))]
        return self._reasons[film]

    def has_explained(self, film: Film) -> bool:
        """Whether the film's reasons are cached, so that `because` would return at once."""
        return film in self._reasons

    def terms(self, film: Film) -> BaselineTerms:
        return self._baseline.terms(-1 if film.row is None else film.row)

    @cached_property
    def _baseline(self) -> BaselineScorer:
        return self.methods.baseline.scorer(self.history)

"""Recommendations for one person, with what is shown about each film."""

import heapq
from collections.abc import Sequence
from itertools import islice

from engine.build.wikimedia.consent import Consent
from engine.catalogue.film import Film
from engine.catalogue.stems import label_key
from engine.catalogue.titles import title_key, words
from engine.catalogue.traits import Array
from engine.library.credits import POSTER_CREDIT, WIKIDATA_CREDIT, WIKIPEDIA_CREDIT, article_credit
from engine.library.facts import Facts
from engine.recommend.baseline import BaselineTerms
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.picks import Pick
from engine.state.session_state import SessionState
from engine.state.values import TASTE, Card, CommunityRatings, FilmInfo, Method
lazy from engine.recommend.evaluation import MethodResult, evaluate
lazy from engine.state.diary_filter import matching_positions

_MOST_THEMES = 12


class Recommendations:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def picks(self, n: int, filters: Filters = EVERYTHING, method: Method = TASTE) -> list[Film]:
        """The best films. Own films are included only when the filters ask for the watchlist or for seen films."""
        state, recommender = self._state, self._state.recommender(method)
        films = self._films(recommender.rows(n, filters))
        if not (filters.only_watchlist or filters.query.asks_for_seen):
            return films
        history = state.history
        offerable = (~history.seen | filters.query.asks_for_seen) & ~history.hidden & (history.films.row < 0)
        own = [state.linked.film(state.records[at]) for at in matching_positions(state, filters, offerable).tolist()]
        merged = heapq.merge(recommender.picks(films), sorted(recommender.picks(own), key=_best_first), key=_best_first)
        return [pick.film for pick in islice(merged, n)]

    def similar(self, film: Film, n: int, filters: Filters = EVERYTHING) -> list[Film]:
        return self._films(self._state.recommender().similar(film, n, filters))

    def best_known(self, n: int, filters: Filters = EVERYTHING, *, by_stars: bool = False) -> list[Film]:
        """The most famous films, or the community's favourites, seen or not."""
        return self._films(self._state.recommender().best_known(n, filters, by_stars=by_stars))

    def questions(self, n: int, skipped: Sequence[Film] = (), filters: Filters = EVERYTHING) -> list[Film]:
        """Films that the person has probably seen, and whose ratings would say most about their taste."""
        rows = [film.row for film in map(self._state.current_film, skipped) if film and film.row is not None]
        return self._films(self._state.recommender().questions(n, rows, filters))

    def cards(self, films: Sequence[Film], method: Method = TASTE) -> list[Card]:
        recommender, linked = self._state.recommender(method), self._state.linked
        undirected = [film for film in films if not film.directors]
        known = dict(zip(undirected, self._state.facts.of(undirected), strict=True))
        cards = []
        for film, pick in zip(films, recommender.picks(films), strict=True):
            directors = film.directors or known[film].directors
            reason = recommender.because(film)[0] if recommender.has_explained(film) else ""
            cards.append(Card(film=film, record=linked.record(film), pick=pick, reason=reason, directors=directors))
        return cards

    def stars(self, films: Sequence[Film], method: Method = TASTE) -> list[float]:
        """The person's own rating of each film, or else the predicted stars."""
        return [(card.record and card.record.stars) or card.pick.stars for card in self.cards(films, method)]

    def film_info(self, film: Film, method: Method = TASTE) -> FilmInfo:
        (card,), library = self.cards([film], method), self._state.library
        community = None
        if film.row is not None and (count := int(library.counts[film.row])):
            community = CommunityRatings(
                mean=float(library.means[film.row]), ratings=count, spread=library.spread(film.row)
            )
        lists: tuple[str, ...] = ()
        if card.record:
            lists = tuple(each.name for each in self._state.profile.lists.values() if card.record.id in each.items)
        (facts,) = self._state.facts.of([film])
        tagged = () if film.row is None else library.fact_index.themes.of(film.row)
        themes = _without_repeats((*tagged, *facts.subjects), film.genres)
        sources = self._state.availability.having(film)
        info = FilmInfo(card, community, lists, facts, themes, credits=_credits(facts), sources=sources)
        posters, name = self._state.facts.posters, self._state.profile.name
        if posters is None:
            return info
        poster = posters.cached(film.imdb)
        return info._replace(
            poster=poster,
            credits=(*info.credits, POSTER_CREDIT) if poster else info.credits,
            can_be_looked_up=posters.is_worth_looking_up(name, film.imdb, facts),
            could_have_facts=bool(film.imdb) and not facts.imdb and posters.consent(name) is Consent.UNASKED,
        )

    def other_title(self, film: Film, typed: str) -> str:
        """The film's other title that a search for `typed` found, or else its first."""
        (facts,), wanted = self._state.facts.of([film]), words(typed)
        titles = (film.title, *film.other_titles, *facts.other_titles)
        found = next((each for each in titles if all(word in title_key(each) for word in wanted)), film.title)
        return next(iter(film.other_titles), "") if found == film.title else found

    def because(self, film: Film, method: Method = TASTE) -> list[str]:
        """The reasons for recommending a film, the strongest first."""
        return self._state.recommender(method).because(film)

    def baseline_terms(self, film: Film) -> BaselineTerms:
        """The three terms of the baseline estimate."""
        return self._state.recommender().terms(film)

    def method_used(self, method: Method) -> str:
        """The baseline method is used while the taste method is being trained."""
        return self._state.recommender(method).method

    def note(self, method: Method = TASTE) -> str:
        """Any caveat to show with the picks."""
        return self._state.recommender(method).note

    def evaluate(self) -> list[MethodResult]:
        return evaluate(self._state.methods, self._state.history)

    def _films(self, rows: Array) -> list[Film]:
        return [self._state.linked.film_at(row) for row in rows.tolist()]


def _without_repeats(themes: Sequence[str], genres: Sequence[str]) -> tuple[str, ...]:
    first: dict[str, str] = dict.fromkeys(map(label_key, genres), "")
    for theme in themes:
        first.setdefault(label_key(theme), theme)
    return tuple(filter(None, first.values()))[:_MOST_THEMES]


def _credits(facts: Facts) -> tuple[str, ...]:
    lines = [WIKIDATA_CREDIT] if facts.imdb else []
    if facts.synopsis:
        lines.append(article_credit(facts.article_address) or WIKIPEDIA_CREDIT)
    return tuple(lines)


def _best_first(pick: Pick) -> float:
    return -pick.stars

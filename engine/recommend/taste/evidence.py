"""One person's history held against the tables: a rough score for any film, and the combiner's inputs."""

from functools import cached_property

import numpy as np

from engine.catalogue.traits import Array, Traits, genre_matrix
from engine.recommend.interface import History
from engine.recommend.taste.tables import (
    DISLIKED_BELOW,
    FAME,
    LIKED_FROM,
    NEARBY,
    QUALITY,
    TOGETHER,
    Tables,
    lead,
    unit,
)

SHORTLIST = 80
# The ways of weighing a history's films.
SEEN, LIKED, SURPRISE, LATEST, RECENT = range(5)
# Over how many films the weights LATEST and RECENT fade.
FADES = np.array([[4.0], [25.0]])
# The stars that a like, and "not for me", stand for.
LIKE_STARS, HIDDEN_STARS = 4.5, 1.0
# What fame, quality and a kindred audience add to the rough score, and the size of lead that starts to count.
PER_FAME, PER_QUALITY, PER_AUDIENCE, FAINT_LEAD = 0.1, 0.4, 1.0, 0.02
# How hard the most disliked film pushes its neighbours away, where a liked one pulls with 1.
REPULSION = 0.4
# A film outside the core has no links, so its audience, which is all it can speak through, counts this many times.
OUTSIDER_VOICE = 4
HOUR, YEAR = 3600, 31_557_600
# The blend of the five weighings that the rough score uses.
_PULL = np.array([0.5, 1, 0, 0, 0.3], np.float32)
_FAR_FUTURE = 1e11
_BLOCK = 128


class Evidence:
    """`weights` and `shares` are the five weighings of the history's films, scaled to unit length and to unit sum."""

    def __init__(self, tables: Tables, history: History) -> None:
        self.tables, self.films = tables, history.films
        entries = tables.entries(history.films.row)
        places, facts = tables.places[entries], tables.facts.take(entries, 0)
        self.in_core = np.flatnonzero(places >= 0)
        self.places = places[self.in_core]
        self.audiences = tables.audiences_of(history.films)

        stars = np.where(history.liked, np.fmax(history.stars, LIKE_STARS), history.stars)
        stars = np.where(history.hidden, HIDDEN_STARS, stars)
        rated = np.isfinite(stars)
        seen = (history.seen | history.liked) & ~history.hidden
        liked = np.where(rated, stars >= LIKED_FROM, 0.5 * seen)
        surprise = np.where(rated, stars - tables.mean_stars - facts[:, QUALITY], 0)
        generosity = surprise.sum() / (rated.sum() + 5)
        count = int(seen.sum())

        times = np.sort(history.times[seen & np.isfinite(history.times)])
        recency = np.exp(-_films_since(history.times, seen) / FADES) * seen
        # From 1, for one star or less, down to 0 at three.
        dislike = np.where(rated, np.clip((DISLIKED_BELOW - stars) / 2, 0, 1), 0).astype(np.float32)
        weights = np.vstack([seen, liked, surprise - generosity * rated, recency], dtype=np.float32)
        self.weights = weights / np.sqrt(np.einsum("wf,wf->w", weights, weights) + 1)[:, None]
        self.shares = weights / (abs(weights).sum(1, keepdims=True) + 1)
        self.push = dislike / (count + 1) ** 0.5
        self.pull = (_PULL @ self.weights) * (1 - dislike) - REPULSION * self.push
        self.voices = self.pull * np.where(places >= 0, 1, OUTSIDER_VOICE) / np.hypot(abs(self.pull).sum(), 1)
        self.taste = self.voices.astype(np.float32) @ self.audiences

        # Somebody with no dates is watching now, and so is anybody later than the community's last rating.
        times = times if len(times) else np.array([_FAR_FUTURE])
        periods = np.searchsorted(tables.period_starts, times)
        self.period, self.periods = periods[-1], np.bincount(periods, minlength=len(tables.trends)) / len(periods)
        self.this_year = min(1970 + times[-1] / YEAR, tables.last_year + 1)
        gaps = times[1:] - times[:-1]
        sitting = len(times) - np.searchsorted(times, times[-1] - HOUR)
        usual = tables.facts[tables.core[len(tables.core) // 8]]
        self.habits = np.array(
            [
                *np.log1p([count, gaps.sum() / 60, (gaps > HOUR).sum(), sitting, (gaps == 0).sum() / len(times)]),
                (liked.sum() + 1) / (count + 2),
                generosity,
                self.shares[SEEN] @ (places < 0),
                *(self.shares[SEEN] @ (facts - usual))[[FAME, QUALITY]],
                self.shares[SEEN] @ self._age(history.films.year),
            ],
            np.float32,
        )

    def rough(self, films: Traits) -> Array:
        """A quick score, on the scale of a log probability, that is good enough to draw up a shortlist."""
        entries = self.tables.entries(films.row)
        return self._rough(self._leads[self.tables.places[entries]], entries, self.tables.audiences_of(films))

    def _rough(self, leads: Array, entries: Array, audiences: Array) -> Array:
        facts = self.tables.facts
        prior = PER_FAME * facts[:, FAME][entries] + PER_QUALITY * facts[:, QUALITY][entries]
        return np.asarray(prior + PER_AUDIENCE * (audiences @ self.taste) + np.arcsinh(leads / FAINT_LEAD))

    @cached_property
    def _leads(self) -> Array:
        """The sum of the history's leads to each core film, then a zero for all other films."""
        weights = self.pull[self.in_core] * self.tables.lead_scales[self.places]
        return np.append(_weighted_rows(weights, self.tables.leads, self.places), np.float32(0))

    @cached_property
    def _kindred(self) -> Array:
        """The panel's members weighted by how like the person's their films are: all of them, and the recent ones."""
        tables = self.tables
        rarity = -tables.facts[:, FAME][tables.core[self.places]]
        weights = self.weights[[SEEN, RECENT]][:, self.in_core] * rarity
        overlap = _weighted_rows(weights, tables.panel[0], self.places) * tables.panel_weights
        closeness = np.square(np.square(overlap / (overlap.max(1, keepdims=True) + 1e-6)))
        return np.asarray(closeness / (closeness.sum(1, keepdims=True) + 1e-6))

    def features(self, films: Traits) -> Array:
        """Films by the combiner's inputs, of which the first is the rough score. No film depends on another."""
        tables = self.tables
        entries = tables.entries(films.row)
        places, audiences = tables.places[entries], tables.audiences_of(films)
        in_core = places >= 0
        links = tables.links_between(self.places, places)
        leads = self.pull[self.in_core] @ lead(links[TOGETHER], links[NEARBY])
        trends = tables.trends[:, places] * in_core
        kindred = self._kindred @ tables.panel[:, places].astype(np.float32).transpose(0, 2, 1) * in_core
        genres = unit(genre_matrix(films.genres))
        years, year_of = np.unique(self.films.year, return_inverse=True)
        by_year = np.array([np.bincount(year_of, share) for share in self.shares]) * (years > 0)
        columns = [
            self._rough(leads, entries, audiences),
            in_core,
            *self.weights[:, self.in_core] @ links,
            links[NEARBY:].max(1, initial=0),
            np.log(kindred.reshape(-1, len(films)) + 0.02),
            self.shares @ self.audiences @ audiences.T,
            self.shares @ unit(genre_matrix(self.films.genres)) @ genres.T,
            by_year @ np.exp(-abs(years[:, None] - films.year) / np.float32(4)),
            trends[self.period],
            self.periods @ trends,
            self._age(films.year),
            np.where(films.year > 0, np.arcsinh(self.this_year - films.year), 3),
            tables.facts.take(entries, 0).T,
            genres.T,
            self.habits[:, None].repeat(len(films), 1),
        ]
        return np.vstack(columns, dtype=np.float32).T

    def _age(self, years: Array) -> Array:
        return np.asarray(np.log(2 + np.where(years > 0, np.maximum(self.tables.last_year - years, 0), 15)))

    def quality(self, films: Traits) -> Array:
        """How many stars above the average the community gives each film."""
        return np.asarray(self.tables.facts[self.tables.entries(films.row), QUALITY])

    def aversion(self, films: Traits) -> Array:
        """How closely each film resembles those the person disliked or hid."""
        disliked = np.flatnonzero(self.push)
        closeness = np.maximum(self.audiences[disliked] @ self.tables.audiences_of(films).T, 0)
        return np.asarray(self.push[disliked] @ closeness**3)

    def support(self, film: Traits) -> Array:
        """What each film of the history adds to one film's rough score, to first order. Zero for a disliked one."""
        place = self.tables.places[self.tables.entries(film.row)]
        links = self.tables.links_between(self.places, place)[:, :, 0]
        leads = self.pull[self.in_core] * lead(links[TOGETHER], links[NEARBY])
        support = PER_AUDIENCE * self.voices * (self.audiences @ self.tables.audiences_of(film)[0])
        support[self.in_core] += leads / np.hypot(leads.sum(), FAINT_LEAD)
        return np.asarray(support * (self.pull > 0) * (self.push == 0))


def _films_since(times: Array, seen: Array) -> Array:
    """How far back each film lies, counted in films. Films of one moment share a place, and undated ones come first."""
    times = np.where(seen & np.isfinite(times), times, -np.inf)
    ordered = np.sort(times[seen])
    middle = (np.searchsorted(ordered, times) + np.searchsorted(ordered, times, "right")) / 2
    return np.asarray(middle.max(initial=0) - middle)


def _weighted_rows(weights: Array, table: Array, rows: Array) -> Array:
    """`weights @ table[rows]` for a table of bytes, in blocks that stay in the processor's cache."""
    total = np.zeros((*weights.shape[:-1], table.shape[1]), np.float32)
    for start in range(0, len(rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        total += weights[..., block] @ table[rows[block]].astype(np.float32)
    return total

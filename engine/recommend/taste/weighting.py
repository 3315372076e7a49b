"""The weights of the films in a history."""

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.interface import History
from engine.recommend.taste.columns import LIKED, RECENT, SEEN, WEIGHTINGS
from engine.recommend.taste.settings import WEIGHTING

# After this many decay lengths a weight is set to zero. Arithmetic on tinier numbers is slow and changes nothing.
_HORIZON = 30


class Weighting:
    """How much each film in a history says about what the person chooses.

    `interest` is the basic weight. `lately` fades with the number of films seen since. `dislike`, times
    `dislike_scale`, counts against similar films. `net_interest` is interest minus a share of dislike.
    """

    def __init__(self, history: History) -> None:
        self.stars = stars = history.stars.astype(np.float32)
        stars[history.liked] = np.fmax(stars[history.liked], WEIGHTING.like_stars)
        stars[history.hidden] = WEIGHTING.hidden_stars
        self.rated = rated = np.isfinite(stars)
        stars[~rated] = 0
        self.seen = (history.seen | history.liked) & ~history.hidden
        self.wanted = history.wanted & ~self.seen & ~history.hidden
        self.count = int(np.count_nonzero(self.seen))
        unrated_interest = WEIGHTING.unrated_interest * self.seen + WEIGHTING.wanted_interest * self.wanted
        self.interest = np.where(rated, np.clip(stars / 2 - 1, 0, 1.25), unrated_interest).astype(np.float32)
        self.since = _films_since(history.times, self.seen)
        self.lately = WEIGHTING.least_recency + _faded(self.since, WEIGHTING.recency_fade) * self.seen
        # From 1, for one star or less, down to 0 at three.
        self.dislike = np.clip((WEIGHTING.disliked_below - stars) / 2, 0, 1) * rated
        self.dislike_scale = float(self.count + 1) ** -0.5
        self.net_interest = self.interest - WEIGHTING.dislike_strength * self.dislike


class Influence:
    """The further weights that the rough score and the reranker need.

    A film's `strength` is how much it raises the scores of linked films. `weights` and `shares` have a row for each of
    WEIGHTINGS, scaled to unit length and to unit sum.
    """

    def __init__(self, weighting: Weighting, usual_stars: Array) -> None:
        stars, rated, seen, dislike = weighting.stars, weighting.rated, weighting.seen, weighting.dislike
        liked = (stars >= WEIGHTING.liked_from) + np.float32(WEIGHTING.unrated_liking) * (seen & ~rated)
        self.liked_count = float(liked.sum())
        liked += np.float32(WEIGHTING.wanted_liking) * weighting.wanted
        surprise = (stars - usual_stars) * rated
        self.generosity = surprise.sum() / np.float32(np.count_nonzero(rated) + 5)
        unscaled = np.array(
            WEIGHTINGS.ordered(
                seen=seen,
                liked=liked,
                surprise=surprise - self.generosity * rated,
                latest=_faded(weighting.since, WEIGHTING.latest_fade) * seen,
                recent=_faded(weighting.since, WEIGHTING.recent_fade) * seen,
            ),
            np.float32,
        )
        self.scales = 1 / np.sqrt(np.vecdot(unscaled, unscaled) + 1)
        self.weights = unscaled * self.scales[:, None]
        self.shares = unscaled / (abs(unscaled).sum(1, keepdims=True) + 1)

        # Apart from recency, strength is a sum of per-film parts times shared scales, so it can be updated
        # incrementally.
        not_disliked = 1 - dislike
        self.strength_parts = np.array([seen * not_disliked, liked * not_disliked, dislike])
        seen_scale, liked_scale = (
            WEIGHTING.seen_strength * self.scales[SEEN],
            WEIGHTING.liked_strength * self.scales[LIKED],
        )
        self.strength_scales = np.array(
            [seen_scale, liked_scale, -WEIGHTING.dislike_strength * weighting.dislike_scale], np.float32
        )
        self.strength = (
            self.strength_scales @ self.strength_parts + WEIGHTING.recent_strength * self.weights[RECENT] * not_disliked
        )


def _films_since(times: Array, seen: Array) -> Array:
    """How many films ago each film was seen. Films with the same time share a position, and undated ones are oldest."""
    dated = np.flatnonzero(seen & np.isfinite(times))
    undated_count = np.count_nonzero(seen) - len(dated)
    _, moment_of, sizes = np.unique(times[dated], return_inverse=True, return_counts=True)
    place = np.full(len(times), undated_count / 2, np.float32)
    place[dated] = (undated_count + sizes.cumsum() - sizes / 2)[moment_of]
    return np.asarray(place.max(initial=0) - place)


def _faded(since: Array, fade: float) -> Array:
    fades = np.minimum(since / fade, _HORIZON)
    return np.asarray(np.exp(-fades) * (fades < _HORIZON))

"""The parameters for ranking and for predicting stars. Those used only while compiling are in training/settings.py."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class WeightingSettings(NamedTuple):
    """How a history is weighted.

    The reranker is trained on the result, so libraries must be recompiled after a change.
    """

    liked_from: float = 4.0
    disliked_below: float = 3.0
    # The stars that a like, and "not for me", count as.
    like_stars: float = 4.5
    hidden_stars: float = 1.0
    # How far a film that was seen but not rated counts as liked.
    unrated_liking: float = 0.5
    # The same for a film on the watchlist.
    wanted_liking: float = 0.5
    # The interest of those two, on a scale where a four-star film has 1 and a two-star film has 0.
    unrated_interest: float = 0.7
    wanted_interest: float = 0.5
    # Year preferences come from the latest films. Weights fade over this many films, down to `least_recency`.
    recency_fade: float = 60.0
    least_recency: float = 0.02
    # The number of films over which the "latest" and "recent" weightings fade.
    latest_fade: float = 4.0
    recent_fade: float = 25.0
    # How much each weighting adds to a film's strength, with which it raises the scores of linked films.
    seen_strength: float = 0.5
    liked_strength: float = 1.0
    recent_strength: float = 0.3
    # How much the most disliked film lowers linked films, where a liked film raises them by 1.
    dislike_strength: float = 0.4


class RoughSettings(NamedTuple):
    """The rough score. The reranker is trained on it, so libraries must be recompiled after a change."""

    # What a "nearby" link adds to the strength of a link, where a "together" link adds 1.
    per_nearby: float = 0.4
    # The sum of link strengths at which it starts to count.
    faint_link: float = 0.02
    # The weights of fame, quality and a similar audience.
    per_fame: float = 0.1
    per_quality: float = 0.4
    per_audience: float = 1.0
    # A film outside the core has no links, so its audience counts this many times to make up for that.
    outside_core_weight: float = 4.0
    # How many films the reranker scores at a time, and the share of the rough score that it starts from.
    shortlist: int = 80
    share_in_reranker: float = 0.5


class PreferenceSettings(NamedTuple):
    # What a person chooses is averaged with this many ordinary films.
    style_prior: float = 8.0
    year_prior: float = 10.0
    # How much of the whole history's year preference is subtracted from that of the latest films.
    past_years: float = 0.3
    # The weight of each attribute type, and below, the number of films in its smoothing prior.
    type_weights: Mapping[str, float] = MappingProxyType(
        {
            "series": 0.95,
            "directors": 0.5,
            "writers": 0.3,
            "cast": 0.7,
            "countries": 0.15,
            "languages": 0.55,
            "genres": 0.25,
            "subjects": 0.1,
            "themes": 0.3,
        }
    )
    priors: Mapping[str, float] = MappingProxyType(
        {
            "series": 1.0,
            "directors": 1.0,
            "writers": 1.0,
            "cast": 0.5,
            "countries": 2.0,
            "languages": 2.0,
            "genres": 2.0,
            "subjects": 2.0,
            "themes": 2.0,
        }
    )


class Blend(NamedTuple):
    """The weight of each part of a score."""

    prior_score: float
    style: float
    years: float
    stars: float
    attributes: float = 0.0
    affinities: float = 0.0  # estimated for a film that the affinity table does not cover
    new_film: float = 0.0  # a bonus for a film that came out after the community's ratings end
    # The weight of the collaborative rough score together with the reranker's correction.
    reranker: float = 0.0


class Blends(NamedTuple):
    """Weights for an empty history and a very long one. They are interpolated, and mixed equally at `halfway` films."""

    short: Blend
    long: Blend
    halfway: int = 300

    def at(self, films: int) -> Blend:
        share = films / (films + self.halfway)
        return Blend(*(short + share * (long - short) for short, long in zip(self.short, self.long, strict=True)))


class AffinityGuessSettings(NamedTuple):
    """A film that the affinity table does not cover gets the affinity of those that suit the person equally well."""

    # The curve is fitted on this many unseen covered films: those that suit the person best.
    fitted: int = 600
    # How steeply affinity rises with suitability, and how far above those films' average it keeps rising.
    steepness: float = 0.6
    farthest: float = 3.0
    # The weights that measure how well a film suits the person.
    suitability: Blend = Blend(prior_score=0.7, style=0.5, years=0.6, stars=0.7)


class ListSettings(NamedTuple):
    # Penalties for a certain dislike and for similarity to disliked films, in units of log chance of liking.
    per_dislike: float = 1.3
    per_dislike_similarity: float = 0.75
    # If a person gives every film the same stars, use the community's opinion instead, with this weight.
    flat_quality: float = 1.4
    # Obscure films are the least rated, which together have this share of all ratings.
    obscure_share: float = 0.07
    # The penalty for each unit by which a film's log popularity exceeds the obscurity ceiling.
    per_excess_fame: float = 2.5
    # If less than this share of the pool is allowed, score films outside it too, `widest` at a time.
    narrow: float = 0.4
    widest: int = 10_000
    # How many films at a time go on to the second stage.
    candidates: int = 320
    # What each step of obscurity adds to the weight of a predicted star.
    per_star_and_step: float = 0.35
    # The most places that one series, and the watchlist, may have in each block of the list.
    most_of_a_series: int = 2
    most_wanted: int = 3
    block_size: int = 10


class ReasonSettings(NamedTuple):
    most: int = 3
    # This many of the films that add most to a score are compared, if they add this share of what the first does.
    most_compared: int = 8
    least_share: float = 0.15
    # A film is this many times as convincing if it has a person or a theme in common with the pick.
    for_something_in_common: float = 4.0
    for_series_or_director: float = 10.0
    # Two films need this many ratings each for their fans to be compared.
    fewest_ratings: int = 10
    # Others are alike if their estimated audiences are this close, and they share more than this of their genres.
    close_likeness: float = 0.6
    close_genres: float = 0.5
    # Checking a reason means scoring again, so only this many are tried.
    most_checked: int = 4
    # Without the reranker, a contribution of this size is well above its error, and needs no check.
    clear_contribution: float = 0.3
    # A film is named only if it shares a director or a series with the pick, or a genre and this much audience.
    least_likeness: float = 0.3
    # When there is no such film, one is named whose links add this much to the score.
    least_link: float = 0.2
    # What it takes for a shared actor, director, writer or theme to be worth naming. An actor's two billings are
    # multiplied: the first and fourth names of two casts pass, and so do the second and third.
    least_billing: float = 0.65
    first_credits: int = 2
    most_central: int = 2
    least_theme: float = 0.8
    # A theme says too little if it makes up more than this share of all uses, unless it has only this many films.
    commonest_theme: float = 0.004
    always_rare: int = 30


class SimilarSettings(NamedTuple):
    # The weight of each similarity, where having the same audience counts 1.
    same_genres: float = 0.7
    same_era: float = 0.12
    strongest_link: float = 0.8
    same_director: float = 0.25
    same_attributes: float = 1.6
    same_style: float = 0.5
    # How much audience and genres count for a film that nobody rated.
    when_guessed: float = 0.5
    same_meaning: float = 0.6
    # The weight of the person's own preference for a film's style and year.
    per_preference: float = 0.08
    # This many films are also compared by attributes and synopsis.
    candidates: int = 1000
    # Of two equally similar films, the better rated comes first, and the better known unless both are well known.
    per_quality: float = 0.12
    per_fame: float = 0.1


class QuestionSettings(NamedTuple):
    # Questions are drawn from this many films that the person has most probably seen.
    candidates: int = 300
    # How much "haven't seen" counts against films of the same style and years, smoothed by `skip_prior` answers.
    per_skipped_style: float = 0.5
    per_skipped_year: float = 3.0
    skip_prior: int = 4
    # The bonus for a film that divides opinion, and the penalty for resembling an earlier question.
    per_spread: float = 1.0
    per_repetition: float = 1.0
    # With this many films the person's taste is known and they are just filling a diary, so neither applies.
    established_from: int = 30


class StarsSettings(NamedTuple):
    # What a person has watched is averaged with this many ordinary films. Training uses it too.
    watched_prior: int = 5
    # A person's own error variance is averaged with this many ratings' worth of the community's.
    scatter_prior: int = 8
    # The variance, in stars squared, of a person's liking for a director.
    director_variance: float = 0.08
    # Half the width of the 80% range, in standard deviations.
    half_width: float = 1.24
    # The range is wider for a new user, whose variance is uncertain, and for each star below the overall mean.
    new_user_half_width: float = 0.04
    half_width_per_star: float = 0.12
    # People's ratings of new films vary this much more than the community's line from IMDb's score predicts.
    new_stretch: float = 0.5
    # How far a new user is assumed to agree with IMDb where it differs from the community.
    imdb_gap: float = 0.5


class ImdbSettings(NamedTuple):
    """How IMDb's figures are used. A library learns a correction to them, so it must be recompiled after a change."""

    # The IMDb score and votes of a typically rated MovieLens film, and the stars that one point is worth.
    usual_score: float = 7.3
    usual_votes: float = 300_000.0
    stars_per_point: float = 0.45
    # A score from few votes is drawn toward that of a little-known film.
    obscure_score: float = 6.0
    prior_votes: int = 300
    # Fans alone can lift a score, so the part above this takes many more votes to be believed.
    high_score: float = 7.5
    fan_votes: int = 25_000
    # The score says as much about a film as this many of the community's ratings.
    score_as_ratings: int = 40
    # The variance, in stars squared, of the estimate for an unrated film with and without a score.
    scored_uncertainty: float = 0.1
    unscored_uncertainty: float = 0.35


WEIGHTING = WeightingSettings()
ROUGH_SCORE = RoughSettings()
LIST = ListSettings()
SIMILAR = SimilarSettings()
QUESTIONS = QuestionSettings()
STARS = StarsSettings()
IMDB = ImdbSettings()
PREFERENCES = PreferenceSettings()
AFFINITY_GUESS = AffinityGuessSettings()
REASONS = ReasonSettings()
# IMDb's votes give every film a useful prior score. Without them, only the community's ratings show quality.
WITH_VOTES = Blends(
    short=Blend(prior_score=0.72, style=0.55, years=0.8, attributes=1, stars=1.2, affinities=4.25, new_film=0.7),
    long=Blend(prior_score=1.25, style=0.5, years=1.1, attributes=0.9, stars=2.95, affinities=5, new_film=1),
)
# The front page, when there are votes. Stars count less because it has its own penalty for low ones. Attributes such
# as the director, and affinity, count more because they say most about lesser-known films.
FRONT_PAGE = Blends(
    short=WITH_VOTES.short._replace(attributes=1.3, stars=0.8),
    long=WITH_VOTES.long._replace(attributes=1.2, stars=1.8, years=0.7, affinities=5.75, new_film=0.8),
)
_BY_COMMUNITY = Blend(prior_score=0.03, style=0.05, years=0.1, attributes=0.1, stars=0.35, reranker=1)
WITHOUT_VOTES = Blends(short=_BY_COMMUNITY, long=_BY_COMMUNITY)
PROBABLY_SEEN = Blends(
    short=Blend(prior_score=1, style=0.7, years=1.5, attributes=1, stars=0, affinities=3),
    long=Blend(prior_score=1, style=0.5, years=1.5, attributes=1, stars=0, affinities=6),
)

"""The numbers that shape lists and stars for a person. Those used only while compiling are in training_settings.py."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class WeightingSettings(NamedTuple):
    """How a history is read. The combiner is trained on the result, so a change needs libraries compiled again."""

    liked_from: float = 4.0
    disliked_below: float = 3.0
    # The stars that a like, and "not for me", stand for.
    like_stars: float = 4.5
    hidden_stars: float = 1.0
    # How far a film that was seen but not rated counts as liked.
    unrated_liking: float = 0.5
    # The same for a film on the watchlist.
    wanted_liking: float = 0.5
    # The interest in those two, where a film of four stars has 1 and one of two stars none.
    unrated_interest: float = 0.7
    wanted_interest: float = 0.5
    # A person's years are read from their latest films, fading over this many, but never below `least_recency`.
    recency_fade: float = 60.0
    least_recency: float = 0.02
    # Over how many films the weighings "latest" and "recent" fade.
    latest_fade: float = 4.0
    recent_fade: float = 25.0
    # The blend of weighings with which a film pulls its neighbours into the list.
    seen_strength: float = 0.5
    liked_strength: float = 1.0
    recent_strength: float = 0.3
    # How hard the most disliked film pushes its neighbours away, where a liked one pulls with 1.
    dislike_strength: float = 0.4


class RoughSettings(NamedTuple):
    """The rough score. The combiner is trained on it, so a change needs libraries compiled again."""

    # What a "nearby" link adds to a lead, where a "together" link adds 1.
    per_nearby: float = 0.4
    # The size of lead that starts to count.
    faint_affinity: float = 0.02
    # What fame, quality and a kindred audience add.
    per_fame: float = 0.1
    per_quality: float = 0.4
    per_audience: float = 1.0
    # A film outside the core has no links, so its audience, which is all it can speak through, counts this many times.
    outside_core_weight: float = 4.0
    # How many films the combiner weighs at a time, and how much of the rough score it starts from.
    shortlist: int = 80
    share_in_reranker: float = 0.5


class PreferenceSettings(NamedTuple):
    # What a person chooses is averaged with this many ordinary films.
    style_prior: float = 8.0
    year_prior: float = 10.0
    # How much of the leaning to years over the whole history is taken off that of the latest films.
    past_years: float = 0.3
    # What each sort of tie is worth, and how many films it takes to be believed.
    type_weights: Mapping[str, float] = MappingProxyType(
        {
            "series": 0.75,
            "directors": 0.5,
            "writers": 0.5,
            "cast": 0.6,
            "countries": 0.05,
            "languages": 0.55,
            "genres": 0.25,
            "subjects": 0.1,
            "themes": 0.05,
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
    """What each part of a score counts for."""

    prior_score: float
    style: float
    years: float
    stars: float
    attributes: float = 0.0
    affinities: float = 0.0  # guessed for a film outside the core
    outside_core: float = 0.0
    # The community's own verdict: its rough score, and the combiner's correction.
    reranker: float = 0.0


class Blends(NamedTuple):
    """A history's blend lies between those for no films and for very many, and is halfway at `halfway` films."""

    short: Blend
    long: Blend
    halfway: int = 300

    def at(self, films: int) -> Blend:
        share = films / (films + self.halfway)
        return Blend(*(short + share * (long - short) for short, long in zip(self.short, self.long, strict=True)))


class AffinityGuessSettings(NamedTuple):
    """A film outside the core gets the lead of core films that suit the person as well as it does."""

    # The line is fitted on this many core films, the most suited that the person has not seen.
    fitted: int = 600
    # How steeply leads rise with the rest of the score, and how far beyond those films' average they go on rising.
    steepness: float = 0.6
    farthest: float = 3.0
    # How well a film suits.
    suitability: Blend = Blend(prior_score=0.7, style=0.5, years=0.6, stars=0.7)


class ListSettings(NamedTuple):
    # What a certain dud and a likeness to disliked films are worth, beside the community's log chance of liking.
    per_dislike: float = 1.0
    per_dislike_similarity: float = 0.75
    # When a person's stars do not tell good films from bad, the community's stand in for them, at this weight.
    flat_quality: float = 1.4
    # Obscure films are the least rated, which together have this share of all ratings.
    obscure_share: float = 0.07
    # What a film loses for each step, in logs, by which its ratings exceed the dial's ceiling.
    per_excess_fame: float = 2.5
    # Films outside the pool are weighed too when less than this share of it is allowed, and so many at a time.
    narrow: float = 0.4
    widest: int = 10_000
    # This many films at a time get their ties and stars.
    candidates: int = 320
    # What each step of the dial adds to the worth of a predicted star.
    per_star_and_step: float = 0.35
    # A series, and the watchlist, have at most so many places in each stretch of the list.
    most_of_a_series: int = 2
    most_wanted: int = 3
    block_size: int = 10


class ReasonSettings(NamedTuple):
    most: int = 3
    # Checking a reason takes a scoring of its own, so only this many are tried.
    most_checked: int = 4
    # A film is named only if it shares a director or a series with the pick, or a genre and this much audience.
    least_likeness: float = 0.3
    # When there is no such film, one is named whose links add this much to the score.
    least_link: float = 0.2
    # What it takes for a shared actor, writer or theme to be worth naming.
    least_billing: float = 0.65
    first_writers: int = 2
    least_theme: float = 0.7
    commonest_theme: float = 0.015


class SimilarSettings(NamedTuple):
    # What each thing counts for, where the same audience counts 1.
    same_genres: float = 0.7
    same_era: float = 0.12
    strongest_link: float = 0.8
    same_director: float = 0.25
    same_attributes: float = 1.6
    same_style: float = 0.5
    # How much audience and genres count for a film that nobody rated.
    when_guessed: float = 0.5
    same_meaning: float = 0.6
    # What the person's own leaning toward a film's kind and year adds.
    per_preference: float = 0.08
    # This many films are compared by ties and meaning as well.
    candidates: int = 1000
    # Of two equally like films, the better rated comes first, and the better known unless both are well known.
    per_quality: float = 0.12
    per_fame: float = 0.1


class QuestionSettings(NamedTuple):
    # Questions are drawn from this many films that the person has most probably seen.
    candidates: int = 300
    # How far "haven't seen" counts against films of the same kind and years. It is averaged with so many answers.
    per_skipped_style: float = 0.5
    per_skipped_year: float = 3.0
    skip_prior: int = 4
    # What dividing opinion adds to a question's worth, and resembling an earlier question takes away.
    per_spread: float = 1.0
    per_repetition: float = 1.0
    # From this many films on, a diary is being filled and not a taste found, so neither counts.
    established_from: int = 30


class StarsSettings(NamedTuple):
    # What a person has watched is averaged with this many ordinary films. Training uses it too.
    watched_prior: int = 5
    # A person's own scatter is averaged with this many ratings' worth of the community's.
    scatter_prior: int = 8
    # The variance, in stars squared, of a person's liking for a director.
    director_variance: float = 0.08
    # Half the width of the 80% range, in standard deviations.
    half_width: float = 1.24
    # It is wider for a stranger, whose scatter is itself unsure, and for each star that a film falls short of usual.
    new_user_half_width: float = 0.04
    half_width_per_star: float = 0.12
    # People spread the films of their own day this much wider than the community's line from IMDb's score does.
    new_stretch: float = 0.5
    # How far a stranger sides with IMDb, where it differs from the community.
    imdb_gap: float = 0.5


class ImdbSettings(NamedTuple):
    """How IMDb's figures are read. A library learns a correction to them, so a change needs it compiled again."""

    # How they compare with MovieLens's: the score and votes of an average rating's film, and the slope.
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
    # The doubt, in stars squared, about an unrated film with and without a score.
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
# With IMDb's votes every film has a standing. Without them, only the community tells a good film from junk.
WITH_VOTES = Blends(
    short=Blend(prior_score=0.72, style=0.5, years=0.7, attributes=1, stars=1.1, affinities=3.75, outside_core=0.4),
    long=Blend(prior_score=1.45, style=0.5, years=0.7, attributes=1, stars=2.6, affinities=5.5, outside_core=0.4),
)
_BY_COMMUNITY = Blend(prior_score=0.03, style=0.05, years=0.1, attributes=0.1, stars=0.35, reranker=1)
WITHOUT_VOTES = Blends(short=_BY_COMMUNITY, long=_BY_COMMUNITY)
PROBABLY_SEEN = Blends(
    short=Blend(prior_score=1, style=0.7, years=1.5, attributes=1, stars=0, affinities=3),
    long=Blend(prior_score=1, style=0.5, years=1.5, attributes=1, stars=0, affinities=6),
)

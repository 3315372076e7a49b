"""The parameters for training, which happens while a library is compiled."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CommunitySettings:
    """Which people and films the list model is trained on."""

    # A larger community is sampled: beyond this, more ratings cost time and hardly improve the lists.
    most_ratings: int = 8_000_000
    # The core is the films with `core_ratings` or more, within these bounds.
    core_ratings: int = 15
    smallest_core: int = 1300
    largest_core: int = 3000
    # Held-out members' diaries become the reranker's training examples. With too few, there is no reranker.
    held_out_ratings: int = 15
    fewest_held_out: int = 60
    fewest_examples: int = 300
    examples: int = 8000
    examples_per_member: int = 16
    epochs: int = 4
    # Each example from a large community has a different member and more accurate links, so fewer are needed. Going
    # over them again costs much less than making more.
    examples_large: int = 4000
    epochs_large: int = 8
    # With this many people, held-out members are left out of the tables altogether. With fewer, folds are used.
    large_from: int = 40_000
    most_folds: int = 8
    # The share of examples that are split by time. A large community needs fewer, because its "after" and "before"
    # links are so accurate that the reranker would ignore everything else.
    in_order_small: float = 0.33
    in_order_large: float = 0.2


@dataclass(frozen=True)
class TableSettings:
    # What a film that was seen but not liked counts for.
    unliked: float = 0.35
    # Two films are nearby when somebody rated them at most this many films apart.
    window: int = 24
    # Ridge penalties, as shares of a film's own count plus a constant that grows slowly with the community.
    together_penalty: float = 0.4
    nearby_penalty: float = 0.2
    # How many neighbours a film's genres and year count as when estimating its audience.
    genre_era_weight: int = 5
    audience_axes: int = 48
    trend_periods: int = 48
    panel_members: int = 1000


@dataclass(frozen=True)
class AffinitySettings:
    # The latest members are trained on, up to this many ratings.
    most_ratings: int = 8_000_000
    # The table covers the films that they rated most. Time grows with the cube of this, and memory with its square.
    most_films: int = 5000
    fewest_ratings: int = 5
    # What a film that was seen but not liked counts for.
    unliked: float = 0.35
    # A member with this many films counts half.
    long_diary: int = 200
    # A film's ridge penalty grows with its ratings, so that famous films do not explain everything.
    penalty: float = 50.0
    penalty_per_rating: float = 0.5


@dataclass(frozen=True)
class ExampleSettings:
    # The share of examples that show only a few films, like a new user's. The others show at least `least_shown` of a
    # diary.
    newcomers: float = 0.22
    least_shown: float = 0.6
    # The shares that are drawn from a narrow filter, made mostly of own films, and without a useful date.
    filtered: float = 0.12
    own_films: float = 0.04
    undated: float = 0.06


@dataclass(frozen=True)
class NetworkSettings:
    hidden_units: int = 64
    batch_size: int = 32
    peak_rate: float = 0.01
    weight_decay: float = 0.2


@dataclass(frozen=True)
class FactorSettings:
    """The factorisation behind predicted stars."""

    # A larger community is sampled.
    most_ratings: int = 3_000_000
    sweeps: int = 4
    # Prior variances, in stars squared, of what side information leaves unexplained.
    person_offset_variance: float = 0.15
    film_offset_variance: float = 0.05
    taste_variance: float = 0.16
    # Where each person's noise starts, and how many ratings' worth of the community's it is averaged with.
    usual_noise: float = 0.65
    noise_prior_ratings: int = 10
    # Penalties of the regressions that give the prior means.
    person_ridge: float = 100.0
    film_ridge: float = 15.0


@dataclass(frozen=True)
class SpreadSettings:
    """The standard deviation between people, in stars, of the weight of each feature."""

    offset: float = 0.25
    log_ratings: float = 0.13
    taste: float = 1.0
    audience: float = 0.16
    genre: float = 0.12
    era: float = 0.15
    unrated: float = 0.2
    imdb_gap: float = 0.5
    new_offset: float = 0.3


@dataclass(frozen=True)
class ContentSettings:
    """The parameters of the content model, which is trained on the catalogue and the facts."""

    # A film's ratings get half confidence at this many. Films with fewer than `fewest_ratings` are not trained on.
    half_confidence_ratings: int = 25
    fewest_ratings: int = 5
    # The scale of each label type, and of synopses, in the regression. Themes are left out, since new films have none.
    type_weights: dict[str, float] = field(
        default_factory=lambda: {
            "series": 0.7,
            "directors": 1.0,
            "writers": 0.7,
            "cast": 0.7,
            "countries": 1.0,
            "languages": 1.0,
            "genres": 0.7,
            "subjects": 0.5,
        }
    )
    plot_weight: float = 2.0
    ridge: float = 4.0
    steps: int = 15
    # The penalty on departing from the usual line between IMDb's score and a film's offset.
    score_ridge: float = 30.0
    # A film's extra interest is how much more the community rated it lately than its votes suggest. `lately` is the
    # share of ratings that count as recent. Films with `informative_votes` or more get full weight in training.
    lately: float = 0.2
    # A film counts as having been out for at least this share of that time.
    least_time_out: float = 0.2
    informative_votes: int = 50_000
    fewest_votes: int = 2000
    extra_interest_ridge: float = 6.0
    # For films without votes: the votes given to the most-rated one, and the share of that if other films have votes.
    most_votes: int = 2_000_000
    unvoted_share: float = 0.1
    # The weight of their recent ratings, relative to all their ratings.
    lately_in_votes: float = 6.0
    # What the prior score gains, in log votes, per unit of extra interest, per predicted star, and per year of newness.
    per_extra_interest: float = 1.6
    per_predicted_quality: float = 1.4
    per_year: float = 0.015
    oldest: int = 55
    # A score is plausible up to this far above the usual. The excess is half believed when the director's or series'
    # films have this share of the most-rated film's ratings. Each point that is not believed lowers the prior score.
    plausible_points: float = 0.3
    track_record_share: float = 0.003
    per_inflated_point: float = 2.0
    # In a film's style: the weight of its own ratings when it has facts, and of taste relative to audience.
    ratings_beside_facts: float = 0.3
    taste_in_style: float = 0.6
    # The smoothing over years gets one year wider for every this many years into the past.
    years_to_widen: float = 8.0
    # With votes, the candidate pool is the affinity table's films, plus this many with the highest prior score.
    pool: int = 5000


COMMUNITY = CommunitySettings()
TABLES = TableSettings()
AFFINITY = AffinitySettings()
EXAMPLES = ExampleSettings()
NETWORK = NetworkSettings()
FACTORISATION = FactorSettings()
SPREADS = SpreadSettings()
CONTENT = ContentSettings()

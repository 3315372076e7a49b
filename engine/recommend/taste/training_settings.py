"""The numbers that shape what a library learns while it is compiled."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CommunitySettings:
    """Who and what the lists are learned from."""

    # A larger community is sampled: beyond this, more ratings cost time and hardly improve the lists.
    most_ratings: int = 8_000_000
    # The core is the films with `core_ratings` or more, within these bounds.
    core_ratings: int = 15
    smallest_core: int = 1300
    largest_core: int = 3000
    # Teachers are the people whose diaries become the combiner's lessons. With too few, there is no combiner.
    held_out_ratings: int = 15
    fewest_held_out: int = 60
    fewest_examples: int = 300
    examples: int = 8000
    examples_per_member: int = 16
    # From this many people on, the teachers can be left out of the tables for good. Below it they take turns.
    large_from: int = 40_000
    most_folds: int = 8
    # The share of lessons in order of time. A large community's order links are so sharp that the combiner needs
    # fewer such lessons, or it trusts little else.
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
    # How many neighbours a film's genres and year are worth in placing its audience.
    genre_era_weight: int = 5
    audience_axes: int = 48
    trend_periods: int = 48
    panel_members: int = 1000


@dataclass(frozen=True)
class ExampleSettings:
    # The share of lessons that show a newcomer's few films. The others show at least `least_shown` of a diary.
    newcomers: float = 0.22
    least_shown: float = 0.6
    # The shares that are drawn from a narrow filter, made mostly of own films, and without a useful date.
    filtered: float = 0.12
    own_films: float = 0.04
    undated: float = 0.06


@dataclass(frozen=True)
class NetworkSettings:
    hidden_units: int = 64
    epochs: int = 4
    batch_size: int = 32
    peak_rate: float = 0.01
    weight_decay: float = 0.2


@dataclass(frozen=True)
class FactorSettings:
    """The factorisation behind predicted stars."""

    # A larger community is sampled.
    most_ratings: int = 3_000_000
    sweeps: int = 6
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
    """How far people differ, in stars, in what a unit of each feature is worth to them."""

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
    """What is learned from the catalogue and the facts."""

    # A film's ratings count half at this many, and teach nothing below the fewest.
    half_confidence_ratings: int = 25
    fewest_ratings: int = 5
    # The scale of each sort of label, and of synopses, in the regression. Themes are left out: new films have none.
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
    # A film's following is how much more the community lately rated it than its votes suggest. "Lately" is this share
    # of the ratings. Films teach it fully from `informative_votes` on.
    lately: float = 0.2
    # A film counts as out for at least this share of that time.
    least_time_out: float = 0.2
    informative_votes: int = 50_000
    fewest_votes: int = 2000
    extra_interest_ridge: float = 6.0
    # For films without votes: what the most-rated film stands for, and the share of that beside films with votes.
    most_votes: int = 2_000_000
    unvoted_share: float = 0.1
    # How many times as much their latest ratings count as all of them.
    lately_in_votes: float = 6.0
    # What standing gains, in log votes, by following, by a star of esteem that facts foretell, and by a year of youth.
    per_extra_interest: float = 1.6
    per_predicted_quality: float = 1.4
    per_year: float = 0.015
    oldest: int = 55
    # A score is plausible up to this far above the usual. Beyond, it is half believed when the director's or the
    # series' films have this share of the most-rated film's ratings. Each point that is not costs so much standing.
    plausible_points: float = 0.3
    track_record_share: float = 0.003
    per_inflated_point: float = 2.0
    # In a film's kind: the share of its own ratings when it has facts, and of taste beside audience.
    ratings_beside_facts: float = 0.3
    taste_in_style: float = 0.6
    # The reach of a year's neighbourhood grows by one for each so many years back.
    years_to_widen: float = 8.0
    # With the core, this many films of the highest standing make the pool.
    pool: int = 5000


COMMUNITY = CommunitySettings()
TABLES = TableSettings()
EXAMPLES = ExampleSettings()
NETWORK = NetworkSettings()
FACTORISATION = FactorSettings()
SPREADS = SpreadSettings()
CONTENT = ContentSettings()

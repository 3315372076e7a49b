"""The names and the order of the columns that a compiled library's learned numbers belong to.

Code finds and fills columns only through these names. A library records `signature()`, so any change here has it
compiled again. A column whose meaning changes needs a new name.
"""

import zlib
from collections.abc import Sequence
from typing import TypeVar

from engine.catalogue.genres import GENRES, SHOWN_GENRES

Value = TypeVar("Value")
# The parts of a block that is a single column.
ONE = ("",)


class Columns:
    """Named blocks of columns, in order. Each block is given the names of its parts."""

    def __init__(self, **blocks: Sequence[str]) -> None:
        self._blocks = blocks
        self.names = [f"{block}:{part}" if part else block for block, parts in blocks.items() for part in parts]

    def __len__(self) -> int:
        return len(self.names)

    def at(self, name: str) -> int:
        return self.names.index(name)

    def span(self, block: str) -> slice:
        """Where a block's parts are. A block inside another is named like "embedding:taste"."""
        inside = [at for at, name in enumerate(self.names) if name.startswith(f"{block}:")]
        return slice(inside[0], inside[-1] + 1)

    def ordered(self, **blocks: Value) -> list[Value]:
        """A value for every block, in the columns' order, whatever order they are given in."""
        if unmatched := blocks.keys() ^ self._blocks.keys():
            raise ValueError(f"missing or unknown columns: {', '.join(sorted(unmatched))}")
        return [blocks[block] for block in self._blocks]


def _numbered(count: int) -> list[str]:
    return [str(number) for number in range(count)]


# The ways of weighing a history's films.
WEIGHTINGS = Columns(seen=ONE, liked=ONE, surprise=ONE, latest=ONE, recent=ONE)
SEEN, LIKED, RECENT = WEIGHTINGS.at("seen"), WEIGHTINGS.at("liked"), WEIGHTINGS.at("recent")

# The kinds of link from one core film to another.
LINKS = Columns(together=ONE, nearby=ONE, after=ONE, before=ONE)
TOGETHER, NEARBY, AFTER, BEFORE = LINKS.at("together"), LINKS.at("nearby"), LINKS.at("after"), LINKS.at("before")

# What the panel's members did with a film.
PANEL_MARKS = Columns(saw=ONE, liked=ONE)
PANEL_SAW, PANEL_LIKED = PANEL_MARKS.at("saw"), PANEL_MARKS.at("liked")

FILM_STATS = Columns(
    fame=ONE,  # the log of the share of people who rated it
    quality=ONE,  # stars above what its raters usually give
    spread=ONE,
    liked_share=ONE,
    disliked_share=ONE,
    films_before=ONE,  # in its raters' diaries
    diary_stage=ONE,
    diary_size=ONE,
)
FAME, QUALITY, SPREAD = FILM_STATS.at("fame"), FILM_STATS.at("quality"), FILM_STATS.at("spread")

COMMUNITY_NORMS = Columns(mean_stars=ONE, last_year=ONE)
STARS_SCALE = Columns(lowest=ONE, mean=ONE, highest=ONE)

# What an audience is guessed from.
DECADES = range(1930, 2031, 10)
GENRE_ERA_FEATURES = Columns(genre=GENRES, decade=[str(year) for year in DECADES])

HABITS = Columns(
    films_seen=ONE,
    minutes_spanned=ONE,
    sittings=ONE,
    last_sitting=ONE,
    simultaneous_share=ONE,
    liked_share=ONE,
    generosity=ONE,
    outside_core_share=ONE,
    usual_fame=ONE,
    usual_quality=ONE,
    usual_age=ONE,
)

RERANKER_INPUTS = Columns(
    rough=ONE,
    in_core=ONE,
    together=WEIGHTINGS.names,
    nearby=WEIGHTINGS.names,
    after=WEIGHTINGS.names,
    before=WEIGHTINGS.names,
    strongest_nearby=ONE,
    strongest_after=ONE,
    strongest_before=ONE,
    neighbours_saw=ONE,
    recent_neighbours_saw=ONE,
    neighbours_liked=ONE,
    recent_neighbours_liked=ONE,
    same_audience=WEIGHTINGS.names,
    same_genres=WEIGHTINGS.names,
    same_years=WEIGHTINGS.names,
    trend_now=ONE,
    trend_over_history=ONE,
    age=ONE,
    age_when_watching=ONE,
    stat=FILM_STATS.names,
    genre=GENRES,
    habit=HABITS.names,
)
ROUGH = RERANKER_INPUTS.at("rough")
# What is kept about each input's values in training.
INPUT_LIMITS = Columns(lowest=ONE, highest=ONE, centre=ONE, scale=ONE)

# Will the person watch and like the film, will they watch it, and would it be a dud?
RERANKER_OUTPUTS = Columns(like=ONE, watch=ONE, dislike=ONE)
LIKE, WATCH, DISLIKE = RERANKER_OUTPUTS.at("like"), RERANKER_OUTPUTS.at("watch"), RERANKER_OUTPUTS.at("dislike")

# Predicted stars are linear in a film's portrait, which the community gives it, its plain facts, and three more.
FACTORS, AUDIENCE_AXES, ERAS = 32, 40, 8
EMBEDDING = Columns(
    offset=ONE,  # in the factorisation of the ratings, in stars
    log_ratings=ONE,  # halved, and zero for the film of an average rating
    taste=_numbered(FACTORS),
    audience=_numbered(AUDIENCE_AXES),
)
BASIC_FEATURES = Columns(genre=SHOWN_GENRES, era=_numbered(ERAS), constant=ONE)
STARS_FEATURES = Columns(
    embedding=EMBEDDING.names, basic=BASIC_FEATURES.names, unrated=ONE, imdb_gap=ONE, new_offset=ONE
)

# What an unrated film's offset is guessed from, with and without IMDb's score, and then the rest of its portrait.
SCORED_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE, imdb_points=ONE)
UNSCORED_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE)
EMBEDDING_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE, offset=ONE)

# The sorts of thing that films can share by name. All but the first are labels of the fact index.
ATTRIBUTE_TYPES = Columns(
    series=ONE, directors=ONE, writers=ONE, cast=ONE, countries=ONE, languages=ONE, genres=ONE, subjects=ONE, themes=ONE
)
STYLE_AXES, FIRST_YEAR = 48, 1900

# Renaming a column changes the digest but no stored number. Add the new digest here to keep libraries usable.
_SAME_LAYOUT_AS = {"e203826c": "6fb3ac3c"}


def signature() -> str:
    """A digest of every set of columns in this module: the same only while their names and order are."""
    listed = sorted((name, each.names) for name, each in globals().items() if isinstance(each, Columns))
    digest = f"{zlib.crc32(repr(listed).encode()):08x}"
    return _SAME_LAYOUT_AS.get(digest, digest)

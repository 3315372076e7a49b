"""The names and order of the columns in a compiled library's trained arrays.

Code finds and fills columns only through these names. A library records `signature()`, so a change here makes it
compile again. If a column's meaning changes, give it a new name.
"""

import zlib
from collections.abc import Sequence

from engine.catalogue.genres import GENRES, SHOWN_GENRES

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
        """The slice of a block's columns. A nested block is named like "embedding:taste"."""
        inside = [at for at, name in enumerate(self.names) if name.startswith(f"{block}:")]
        return slice(inside[0], inside[-1] + 1)

    def ordered[Value](self, **blocks: Value) -> list[Value]:
        """Put one value for every block into column order."""
        if unmatched := blocks.keys() ^ self._blocks.keys():
            raise ValueError(f"missing or unknown columns: {', '.join(sorted(unmatched))}")
        return [blocks[block] for block in self._blocks]


def _numbered(count: int) -> list[str]:
    return [str(number) for number in range(count)]


# The different weightings of a history's films.
WEIGHTINGS = Columns(seen=ONE, liked=ONE, surprise=ONE, latest=ONE, recent=ONE)
SEEN, LIKED, RECENT = WEIGHTINGS.at("seen"), WEIGHTINGS.at("liked"), WEIGHTINGS.at("recent")

# The types of link between two core films, which are the most-rated films.
LINKS = Columns(together=ONE, nearby=ONE, after=ONE, before=ONE)
TOGETHER, NEARBY, AFTER, BEFORE = LINKS.at("together"), LINKS.at("nearby"), LINKS.at("after"), LINKS.at("before")

# What each panel member did with a film. The panel is a sample of the community, used to find similar users.
PANEL_MARKS = Columns(saw=ONE, liked=ONE)
PANEL_SAW, PANEL_LIKED = PANEL_MARKS.at("saw"), PANEL_MARKS.at("liked")

FILM_STATS = Columns(
    fame=ONE,  # the log of the share of people who rated it
    quality=ONE,  # stars above what its raters usually give
    spread=ONE,
    liked_share=ONE,
    disliked_share=ONE,
    films_before=ONE,  # how many films its raters had rated before it
    diary_stage=ONE,
    diary_size=ONE,
)
FAME, QUALITY, SPREAD = FILM_STATS.at("fame"), FILM_STATS.at("quality"), FILM_STATS.at("spread")

COMMUNITY_NORMS = Columns(mean_stars=ONE, last_year=ONE)
STARS_SCALE = Columns(lowest=ONE, mean=ONE, highest=ONE)

# The features from which an unknown film's audience is estimated.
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
# The statistics of each input in training, used to normalise it.
INPUT_LIMITS = Columns(lowest=ONE, highest=ONE, centre=ONE, scale=ONE)

# Will the person watch and like the film, will they watch it, and would they dislike it?
RERANKER_OUTPUTS = Columns(like=ONE, watch=ONE, dislike=ONE)
LIKE, WATCH, DISLIKE = RERANKER_OUTPUTS.at("like"), RERANKER_OUTPUTS.at("watch"), RERANKER_OUTPUTS.at("dislike")

# Predicted stars are linear in a film's embedding, its basic features, and three extra features.
FACTORS, AUDIENCE_AXES, ERAS = 32, 40, 8
EMBEDDING = Columns(
    offset=ONE,  # the film's bias in the matrix factorisation, in stars
    log_ratings=ONE,  # halved, and centred on the average over all ratings
    taste=_numbered(FACTORS),
    audience=_numbered(AUDIENCE_AXES),
)
BASIC_FEATURES = Columns(genre=SHOWN_GENRES, era=_numbered(ERAS), constant=ONE)
STARS_FEATURES = Columns(
    embedding=EMBEDDING.names, basic=BASIC_FEATURES.names, unrated=ONE, imdb_gap=ONE, new_offset=ONE
)

# The inputs for estimating an unrated film's offset, with and without an IMDb score, and then its embedding.
SCORED_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE, imdb_points=ONE)
UNSCORED_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE)
EMBEDDING_GUESS = Columns(basic=BASIC_FEATURES.names, log_ratings=ONE, offset=ONE)

# The types of attribute that films can share. All but the first are labels in the fact index.
ATTRIBUTE_TYPES = Columns(
    series=ONE, directors=ONE, writers=ONE, cast=ONE, countries=ONE, languages=ONE, genres=ONE, subjects=ONE, themes=ONE
)
STYLE_AXES, FIRST_YEAR = 48, 1900

# Renaming a column changes the digest but no stored number. Add the new digest here to keep libraries usable.
_SAME_LAYOUT_AS = {"e203826c": "6fb3ac3c"}


def signature() -> str:
    """A digest of the names and order of every set of columns in this module."""
    listed = sorted((name, each.names) for name, each in globals().items() if isinstance(each, Columns))
    digest = f"{zlib.crc32(repr(listed).encode()):08x}"
    return _SAME_LAYOUT_AS.get(digest, digest)

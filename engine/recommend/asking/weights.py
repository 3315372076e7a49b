"""How much each kind of evidence counts. `tests/benchmarks/asking_weights.py` fits the two tables."""

from typing import Generic, NamedTuple, TypeVar

_Each = TypeVar("_Each")


class Features(NamedTuple, Generic[_Each]):
    """The evidence that a film fits: as a column for some films, or as the weight of that column."""

    # How well the words are matched in each field, by BM25, and how many of them are matched anywhere.
    plot: _Each
    topic: _Each
    title: _Each
    name: _Each
    coverage: _Each
    # How near the words are in meaning.
    plot_meaning: _Each
    topic_meaning: _Each
    # What the words spell out.
    theme: _Each
    place: _Each
    genre: _Each
    year: _Each
    # How like the films given as examples.
    example_audience: _Each
    example_links: _Each
    example_topics: _Each
    example_plot: _Each
    example_genres: _Each
    example_director: _Each
    example_era: _Each
    # What speaks for a film whatever was asked.
    fame: _Each
    renown: _Each
    quality: _Each
    recency: _Each
    # How like the films that fit best.
    leaders_audience: _Each
    leaders_topics: _Each


REQUEST_WEIGHTS = Features(
    plot=0.8,
    topic=1.0,
    title=1.2,
    name=3.0,
    coverage=2.5,
    plot_meaning=0.0,
    topic_meaning=2.4,
    theme=2.6,
    place=3.5,
    genre=1.2,
    year=1.5,
    example_audience=0.0,
    example_links=1.1,
    example_topics=6.2,
    example_plot=0.0,
    example_genres=1.1,
    example_director=0.0,
    example_era=0.0,
    fame=8.8,
    renown=3.9,
    quality=2.2,
    recency=0.8,
    leaders_audience=1.4,
    leaders_topics=0.6,
)
PLOT_WEIGHTS = Features(
    plot=3.7,
    topic=4.0,
    title=0.0,
    name=1.0,
    coverage=10.7,
    plot_meaning=4.6,
    topic_meaning=4.6,
    theme=1.7,
    place=2.1,
    genre=0.3,
    year=1.8,
    example_audience=1.2,
    example_links=0.0,
    example_topics=4.5,
    example_plot=0.0,
    example_genres=0.0,
    example_director=0.0,
    example_era=0.7,
    fame=3.0,
    renown=0.0,
    quality=0.0,
    recency=0.3,
    leaders_audience=2.2,
    leaders_topics=0.9,
)

# What a star counts for that this person would give beyond what a stranger would. It does not help to recall a film.
PER_STAR = 2.5
# Beside an example, words count for this much of their usual weight: in passing, and as in "like Heat but funny".
WORDS_BESIDE_EXAMPLES, WORDS_INSISTED_ON = 0.6, 1.3
SHORTLIST, TASTED, LEADERS = 1000, 250, 30
# A film with none of the words fits only if it is this near in meaning, and nearly as near as any.
NEAR_ENOUGH, SHARE_OF_NEAREST = 0.25, 0.6

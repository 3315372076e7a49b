"""How much each feature counts in the ranking. `tests/benchmarks/asking_weights.py` fits the two sets of weights."""

from typing import NamedTuple


class Features[Each](NamedTuple):
    """The evidence that a film matches a query. Each field holds either a value per film, or that feature's weight."""

    # How well the words are matched in each field, by BM25, and how many of them are matched anywhere.
    plot: Each
    topic: Each
    title: Each
    name: Each
    coverage: Each
    # How close the words are in meaning.
    plot_meaning: Each
    topic_meaning: Each
    # What the words name outright.
    theme: Each
    place: Each
    genre: Each
    year: Each
    # How similar the film is to the example films.
    example_audience: Each
    example_links: Each
    example_topics: Each
    example_genres: Each
    example_era: Each
    # What favours a film whatever the query is.
    fame: Each
    high_fame: Each
    quality: Each
    recency: Each
    # How similar it is to the best matches (pseudo-relevance feedback).
    feedback_audience: Each
    feedback_topics: Each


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
    example_genres=1.1,
    example_era=0.0,
    fame=8.8,
    high_fame=3.9,
    quality=2.2,
    recency=0.8,
    feedback_audience=1.4,
    feedback_topics=0.6,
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
    example_genres=0.0,
    example_era=0.7,
    fame=3.0,
    high_fame=0.0,
    quality=0.0,
    recency=0.3,
    feedback_audience=2.2,
    feedback_topics=0.9,
)

# The weight of each star that this person is predicted to give beyond what a new user would.
TASTE_PER_STAR = 2.5
# The weight of a perfect fit to the moods that were asked for, of having every word beside them, and of a genre that
# two sources agree on.
MOOD_WEIGHT, SUBJECT_WEIGHT, CONFIRMED_GENRE_WEIGHT = 14.0, 3.0, 2.5
# For a child, a film whose certificate is known is the safer choice.
CERTIFICATE_WEIGHT = 3.0
# Each subject or example film beside a mood makes the mood count for less.
MOOD_DILUTION = 0.7
# How much words count next to an example film: normally, and when they are required, as in "like Heat but funny".
WORDS_BESIDE_EXAMPLES, REQUIRED_WORDS = 0.6, 1.3
# How many of the best films get every feature, are adjusted for the person's taste, and are used as feedback.
SHORTLIST, PERSONALISED_FILMS, FEEDBACK_FILMS = 1000, 250, 30
# A film with none of the words matches only if it is this similar in meaning, and has this share of the best
# similarity.
MIN_SIMILARITY, MIN_SHARE_OF_BEST = 0.25, 0.6

"""Ranking films for a query in two passes: a rough score for every film, then every feature for a shortlist."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.catalogue.genres import genre_names
from engine.catalogue.traits import Array, Traits
from engine.library.fact_index import FIELDS, NO_AGE, unpacked
from engine.library.library import Library
from engine.query.ranges import within
from engine.query.terms import AGE
from engine.recommend.asking.countries import from_place, is_category
from engine.recommend.asking.intent import QueryIntent
from engine.recommend.asking.moods import PARTLY_FITS
from engine.recommend.asking.vocabulary import with_word
from engine.recommend.asking.weights import (
    CERTIFICATE_WEIGHT,
    CONFIRMED_GENRE_WEIGHT,
    FEEDBACK_FILMS,
    MIN_SHARE_OF_BEST,
    MIN_SIMILARITY,
    MOOD_DILUTION,
    MOOD_WEIGHT,
    PERSONALISED_FILMS,
    PLOT_WEIGHTS,
    REQUEST_WEIGHTS,
    REQUIRED_WORDS,
    SHORTLIST,
    SUBJECT_WEIGHT,
    TASTE_PER_STAR,
    WORDS_BESIDE_EXAMPLES,
    Features,
)
from engine.recommend.picks import MOST_OBSCURE
from engine.recommend.ranking import best
from engine.recommend.taste.similar import likeness
from engine.recommend.taste.tables import Tables, unit

# The stars predicted for a person, minus those predicted for a new user.
type PersonalGain = Callable[[Traits], Array]
# How many of the leading features come from the words, and how many from the query as a whole.
WORD_FEATURES = Features._fields.index("example_audience")
_QUERY_FEATURES = Features._fields.index("fame")
# Fame beyond this is a separate feature: having been heard of helps more than being known to everybody.
_HIGH_FAME = 0.65
_YEAR_DECAY = 4
_IN_FACTS = {"Sci-Fi": "science fiction", "Children": "family", "Animation": "animated", "Romance": "romantic"}
_SHORTEST_FEATURE = 40  # minutes


def word_weight(intent: QueryIntent) -> float:
    """How much the words count, compared with the example films."""
    if not intent.examples:
        return 1
    return intent.plot_score + (1 - intent.plot_score) * (
        REQUIRED_WORDS if intent.words_required else WORDS_BESIDE_EXAMPLES
    )


def quality(library: Library, films: Traits) -> Array:
    """In stars above average, from IMDb's score or, failing that, the community's."""
    counts = library.counts[films.row]
    by_community = (library.means[films.row] - library.overall_mean) * counts / (counts + 10) + 0.25
    return np.asarray(np.where(films.imdb_score > 0, (films.imdb_score - 6.5) / 2, by_community))


class _Hits(NamedTuple):
    """Every place where a word of the query occurs."""

    fields: Array
    words: Array
    rows: Array
    weights: Array


class ExampleSimilarity(NamedTuple):
    """How similar every film is to the example films, regardless of the rest of the query."""

    genres: Array
    audience: Array
    meaning: Array  # only for the films in `FactIndex.sketched_rows`

    @classmethod
    def to(cls, library: Library, tables: Tables | None, rows: tuple[int, ...]) -> Self:
        fact_index, traits, examples = library.fact_index, library.traits, np.array(rows)
        genres = np.bitwise_or.reduce(traits.genres[examples])
        columns = fact_index.sketches.shape[1]
        sketch = (
            fact_index.plot_vectors[examples, :columns].astype(np.float32)
            + fact_index.topic_vectors[examples, :columns]
        )
        audience = np.zeros(len(traits), np.float32)
        if tables:
            audience = tables.along(traits, tables.audiences_of(traits.take(examples)).mean(0))
        return cls(
            genres=np.bitwise_count(traits.genres & genres) / np.float32(max(genres.bit_count(), 1)),
            audience=audience,
            meaning=fact_index.sketches @ unit(sketch.sum(0, keepdims=True))[0],
        )


class Ranker:
    """Ranks one library's films for one intent. `tables` is None until the taste model has been trained.

    `mood` is how well every film fits the intent's moods, if it has any.
    """

    def __init__(
        self,
        library: Library,
        tables: Tables | None,
        intent: QueryIntent,
        similarity_to: Callable[[tuple[int, ...]], ExampleSimilarity],
        mood: Array | None = None,
    ) -> None:
        self._similarity_to, self._mood = similarity_to, mood
        self._library, self._fact_index, self._tables, self._intent = library, library.fact_index, tables, intent
        self._examples = np.array([example.row for example in intent.examples], np.intp)
        weights = (1 - intent.plot_score) * np.array(REQUEST_WEIGHTS) + intent.plot_score * np.array(PLOT_WEIGHTS)
        weights[:WORD_FEATURES] *= word_weight(intent)
        self._weights = Features(*weights.tolist())
        if intent.is_everyday:
            # The other words of such a request often say why it is made, so a title that has them means nothing.
            self._weights = self._weights._replace(title=0)
        rarity = self._fact_index.rarity[intent.stems]
        # Many words are more evidence than few, but not in proportion.
        self._word_weights = rarity / np.sqrt(np.square(rarity).sum() + 1e-9)

    def rank(self, allowed: Array, n: int, obscurity: int = 0, personal_gain: PersonalGain | None = None) -> Array:
        """The rows of the best `n` of the allowed films."""
        rows = self.shortlist(allowed, max(n, SHORTLIST))
        if not len(rows):
            return rows
        weights, features = self._weights, self.features(rows)
        scores = np.array(weights) @ features + self._everyday_scores[rows]
        scores -= 1.5 * weights.fame * obscurity / MOST_OBSCURE * self._library.catalogue.fame[rows]
        if personal_gain:
            leading = best(scores, PERSONALISED_FILMS)
            gains = personal_gain(self._library.traits.take(rows[leading]))
            # Shifted to be positive, so that no film falls behind one that was not personalised.
            scores[leading] += TASTE_PER_STAR * (1 - self._intent.plot_score / 2) * (gains - gains.min())
        for in_group in self.priority_groups:
            scores += np.ptp(scores) * in_group[rows]
        scores[rows == self._intent.title_row] = np.inf
        return np.asarray(rows[best(scores, n)])

    @cached_property
    def _everyday_scores(self) -> Array:
        """What an everyday request adds to each film's score."""
        scores, genres = np.zeros(len(self._library), np.float32), self._fact_index.genres
        if self._mood is not None:
            scores += np.float32(MOOD_WEIGHT / (1 + MOOD_DILUTION * self._intent.subject_count)) * self._mood
            # In "a sad robot film", a robot matters more than being the saddest.
            for word in (subjects := [word.text for word in self._intent.words if not is_category(word.text)]):
                fits_both = with_word(self._fact_index, word, whole=True) & (self._mood >= PARTLY_FITS)
                scores += np.float32(SUBJECT_WEIGHT / len(subjects)) * fits_both
        if any(term.kind is AGE for term in self._intent.terms):
            scores += np.float32(CERTIFICATE_WEIGHT) * (self._fact_index.minimum_ages != NO_AGE)
        # The catalogue gives genres freely, so one that the facts also give is more likely to be the main one.
        for name in genre_names(self._intent.genres) if self._intent.is_everyday else ():
            numbers = [genres.names.having(each, whole=True) for each in (name, _IN_FACTS.get(name, name))]
            scores += np.float32(CONFIRMED_GENRE_WEIGHT) * (genres.strengths(np.concatenate(numbers)) > 0)
        return scores

    def has_match(self, allowed: Array) -> bool:
        return bool((self._first_pass[1] & allowed).any())

    def shortlist(self, allowed: Array, n: int) -> Array:
        rough, is_match = self._first_pass
        rows = np.flatnonzero(is_match & allowed)
        return np.asarray(rows[best(rough[rows], n)])

    @cached_property
    def priority_groups(self) -> list[Array]:
        """Masks of the films that come first whatever their scores, such as those of the wanted country."""
        intent, traits, priority_groups = self._intent, self._library.traits, []
        of_genres = traits.genres & intent.genres == intent.genres
        if intent.is_everyday and not any(word.text.startswith("short") for word in intent.words):
            runtimes = self._library.catalogue.runtime
            priority_groups.append((runtimes == 0) | (runtimes >= _SHORTEST_FEATURE))
        if intent.year_words:
            priority_groups.append(within(traits.year, intent.years) & of_genres)
        elif (intent.is_everyday or intent.wants_country) and intent.genres:
            priority_groups.append(of_genres)
        if intent.wants_country:
            priority_groups.append(from_place(self._fact_index, intent.countries, intent.languages))
            priority_groups.append(self._fact_index.countries.strengths(intent.countries) >= 1)  # its main country
        if len(intent.series_rows):
            priority_groups.append(np.isin(traits.row, intent.series_rows, kind="table"))
        return priority_groups

    @cached_property
    def _first_pass(self) -> tuple[Array, Array]:
        """A rough score for every film, and whether it matches at all."""
        fact_index, weights, hits, count = self._fact_index, self._weights, self._hits, len(self._library)
        by_field = np.array([getattr(weights, name) for name in FIELDS]) + weights.coverage / 2
        rough, scores = (
            np.zeros(count, np.float32),
            hits.weights * self._word_weights[hits.words] * by_field[hits.fields],
        )
        np.add.at(rough, hits.rows, scores.astype(np.float32))
        is_match = rough > 0
        if self._meaning.any():
            similarity = fact_index.sketches @ unit(self._meaning[None, : fact_index.sketches.shape[1]])[0]
            rough[fact_index.sketched_rows] += (weights.plot_meaning + weights.topic_meaning) * similarity.clip(0)
            is_match[fact_index.sketched_rows] |= similarity >= max(
                MIN_SIMILARITY, MIN_SHARE_OF_BEST * similarity.max()
            )
        if self._intent.places:
            rough += weights.place * self._place_scores
            is_match |= self._place_scores > 0
        if self._intent.genres:
            in_genre = self._library.traits.genres & self._intent.genres != 0
            rough += np.float32(weights.genre) * in_genre
            is_match |= in_genre
        if len(self._examples):
            rough += self._rough_example_scores()
            # Required words, such as those after "but", must match however similar a film is to the examples.
            is_match |= not (self._intent.words_required and is_match.any())
        if self._intent.years:
            similarity = self._year_scores(self._library.traits.year)
            rough += weights.year * similarity
            is_match |= (similarity == 1) & (len(self._intent.stems) <= (0 if self._intent.year_words else 1))
        rough += weights.fame * self._library.catalogue.fame
        rough += self._everyday_scores
        if self._mood is not None:
            is_match = (self._mood >= PARTLY_FITS) | (is_match & (self._intent.subject_count > 1))
        elif self._intent.words_only_rank:
            is_match[:] = True
        is_match[self._examples] = False
        for in_group in self.priority_groups:
            rough += np.ptp(rough) * in_group
        rough[self._intent.series_rows], is_match[self._intent.series_rows] = np.inf, True
        if self._intent.title_row is not None:
            rough[self._intent.title_row], is_match[self._intent.title_row] = np.inf, True
        return rough, is_match

    def features(self, rows: Array) -> Array:
        """A matrix with a row for each feature and a column for each film."""
        fact_index, intent, films = self._fact_index, self._intent, self._library.traits.take(rows)
        matched, zeros = self._match_weights(rows), np.zeros(len(rows), np.float32)
        topics = unpacked(fact_index.topic_vectors[rows])
        examples = self._library.traits.take(self._examples)
        audiences = self._audiences(films)
        fame = self._library.catalogue.fame[rows]

        def like_examples(each: Array) -> Array:
            """Being very similar to one example counts, and so does being similar to them all."""
            return (each.max(1) + each.mean(1)) / 2 if len(examples) else zeros

        shared = np.bitwise_count(films.genres[:, None] & examples.genres)
        either = np.bitwise_count(films.genres[:, None] | examples.genres)
        by_field = dict(zip(FIELDS, self._word_weights @ matched, strict=True))
        features = Features(
            **by_field,
            coverage=np.square(self._word_weights) @ np.minimum(2 * matched.max(0), 1),
            plot_meaning=unpacked(fact_index.plot_vectors[rows]) @ self._meaning
            if self._weights.plot_meaning
            else zeros,
            topic_meaning=topics @ fact_index.as_topics(self._meaning),
            theme=self._theme_scores(rows),
            place=self._place_scores[rows] if intent.places else zeros,
            genre=np.bitwise_count(films.genres & intent.genres) / max(intent.genres.bit_count(), 1),
            year=self._year_scores(films.year) if intent.years else zeros,
            example_audience=like_examples(audiences @ self._audiences(examples).T),
            example_links=self._linked_to_examples(films),
            example_topics=like_examples(topics @ unpacked(fact_index.topic_vectors[self._examples]).T),
            example_genres=like_examples(shared / np.maximum(either, 1)),
            example_era=like_examples(np.exp(-abs(films.year[:, None] - examples.year) / 12)),
            fame=np.minimum(fame, _HIGH_FAME),
            high_fame=np.maximum(fame - _HIGH_FAME, 0),
            quality=quality(self._library, films),
            recency=(films.year.clip(1950, 2015) - 1990) / 30,
            feedback_audience=zeros,
            feedback_topics=zeros,
        )
        # Fame plays no part in choosing the feedback films, or every query would drift toward famous films.
        scores = np.array(self._weights[:_QUERY_FEATURES]) @ np.array(features[:_QUERY_FEATURES])
        scores += self._everyday_scores[rows]
        leaders = best(scores, FEEDBACK_FILMS)
        shares = np.exp((scores[leaders] - scores[leaders[0]]) / 3).astype(np.float32)
        shares /= shares.sum()
        return np.array(
            features._replace(
                feedback_audience=audiences @ (shares @ audiences[leaders]),
                feedback_topics=topics @ (shares @ topics[leaders]),
            )
        )

    @cached_property
    def _hits(self) -> _Hits:
        stems, parts = self._intent.stems, []
        for field, postings in enumerate(self._fact_index.postings.values()):
            at, words = postings.positions(stems), np.arange(len(stems)).repeat(postings.lengths(stems))
            parts.append(_Hits(np.full(len(at), field), words, postings.ids[at], postings.weights[at]))
        return _Hits(*map(np.concatenate, zip(*parts, strict=True)))

    def _match_weights(self, rows: Array) -> Array:
        """An array indexed by field, word and film."""
        hits, place = self._hits, np.full(len(self._library), -1, np.int32)
        place[rows] = np.arange(len(rows))
        kept = np.flatnonzero(place[hits.rows] >= 0)
        matched = np.zeros((len(FIELDS), len(self._intent.stems), len(rows)), np.float32)
        matched[hits.fields[kept], hits.words[kept], place[hits.rows[kept]]] = hits.weights[kept]
        return matched

    @cached_property
    def _meaning(self) -> Array:
        return self._fact_index.meaning_of(self._intent.stems)

    def _theme_scores(self, rows: Array) -> Array:
        """How strongly the films have the themes that the words name. Rare themes count most."""
        themes, count = self._fact_index.themes.by_label, len(self._library)
        lengths, at = themes.lengths(self._intent.themes), themes.positions(self._intent.themes)
        rarity = np.log(count / np.maximum(lengths, 5)).clip(0) / np.log(count + 1)
        found = np.zeros(count, np.float32)
        np.add.at(found, themes.ids[at], (themes.weights[at] * rarity.repeat(lengths)).astype(np.float32))
        return np.asarray(np.sqrt(found[rows]))

    @cached_property
    def _place_scores(self) -> Array:
        fact_index, intent = self._fact_index, self._intent
        country = fact_index.countries.strengths(intent.countries) ** 2
        return (
            (country + fact_index.languages.strengths(intent.languages) ** 2) / 2 if len(intent.languages) else country
        )

    def _year_scores(self, years: Array) -> Array:
        every = np.arange(int(years.max(initial=0)) + 1)
        off = np.min([np.maximum(low - every, every - high).clip(0) for low, high in self._intent.years], axis=0)
        return np.asarray(np.exp(-off / _YEAR_DECAY).astype(np.float32)[years])

    def _audiences(self, films: Traits) -> Array:
        return self._tables.audiences_of(films) if self._tables else np.zeros((len(films), 0), np.float32)

    def _linked_to_examples(self, films: Traits) -> Array:
        """The same measure as the list of similar films uses."""
        if self._tables is None or not len(self._examples):
            return np.zeros(len(films), np.float32)
        examples = (self._library.traits.take([row]) for row in self._examples.tolist())
        return np.asarray(np.max([likeness(self._tables, example, films) for example in examples], axis=0))

    def _rough_example_scores(self) -> Array:
        weights, similarity = self._weights, self._similarity_to(tuple(self._examples.tolist()))
        rough = weights.example_genres * similarity.genres + weights.example_audience * similarity.audience
        rough[self._fact_index.sketched_rows] += weights.example_topics * similarity.meaning
        return np.asarray(rough)

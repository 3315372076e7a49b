"""The films that fit a wish, best first: a rough score for all, then the whole evidence for a shortlist."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.fact_index import FIELDS, unpacked
from engine.library.library import Library
from engine.query.ranges import within
from engine.recommend.asking.countries import from_place
from engine.recommend.asking.intent import QueryIntent
from engine.recommend.asking.weights import (
    LEADERS,
    NEAR_ENOUGH,
    PER_STAR,
    PLOT_WEIGHTS,
    REQUEST_WEIGHTS,
    SHARE_OF_NEAREST,
    SHORTLIST,
    TASTED,
    WORDS_BESIDE_EXAMPLES,
    WORDS_INSISTED_ON,
    Features,
)
from engine.recommend.picks import MOST_OBSCURE
from engine.recommend.ranking import best
from engine.recommend.taste.similar import likeness
from engine.recommend.taste.tables import Tables, unit

# The stars predicted for a person, minus those predicted for a stranger.
Leaning = Callable[[Traits], Array]
OF_WORDS = Features._fields.index("example_audience")
_OF_FIT = Features._fields.index("fame")
# Fame beyond this is `renown`: having been heard of helps more than being known to everybody.
_HEARD_OF = 0.65
_YEARS_OFF = 4


def word_weight(intent: QueryIntent) -> float:
    """How much the words count, beside the films that are given as examples."""
    if not intent.examples:
        return 1
    return intent.plot_score + (1 - intent.plot_score) * (
        WORDS_INSISTED_ON if intent.words_required else WORDS_BESIDE_EXAMPLES
    )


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
    meaning: Array  # of the sketched films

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
    """One wish in one library. `tables` is None until the taste model has been trained."""

    def __init__(
        self,
        library: Library,
        tables: Tables | None,
        intent: QueryIntent,
        near: Callable[[tuple[int, ...]], ExampleSimilarity],
    ) -> None:
        self._near = near
        self._library, self._fact_index, self._tables, self._intent = library, library.fact_index, tables, intent
        self._examples = np.array([example.row for example in intent.examples], np.intp)
        weights = (1 - intent.plot_score) * np.array(REQUEST_WEIGHTS) + intent.plot_score * np.array(PLOT_WEIGHTS)
        weights[:OF_WORDS] *= word_weight(intent)
        self._weights = Features(*weights.tolist())
        rarity = self._fact_index.rarity[intent.stems]
        # Many words are more evidence than few, but not in proportion.
        self._shares = rarity / np.sqrt(np.square(rarity).sum() + 1e-9)

    def rank(self, allowed: Array, n: int, obscurity: int = 0, leaning: Leaning | None = None) -> Array:
        rows = self.shortlist(allowed, max(n, SHORTLIST))
        if not len(rows):
            return rows
        weights, features = self._weights, self.features(rows)
        scores = np.array(weights) @ features
        scores -= 1.5 * weights.fame * obscurity / MOST_OBSCURE * self._library.catalogue.fame[rows]
        if leaning:
            leading = best(scores, TASTED)
            leans = leaning(self._library.traits.take(rows[leading]))
            # Raised so that none falls behind a film whose taste was not asked.
            scores[leading] += PER_STAR * (1 - self._intent.plot_score / 2) * (leans - leans.min())
        for is_first in self.firsts:
            scores += np.ptp(scores) * is_first[rows]
        scores[rows == self._intent.title_row] = np.inf
        return np.asarray(rows[best(scores, n)])

    def fits_any(self, allowed: Array) -> bool:
        return bool((self._rough[1] & allowed).any())

    def shortlist(self, allowed: Array, n: int) -> Array:
        rough, fits = self._rough
        rows = np.flatnonzero(fits & allowed)
        return np.asarray(rows[best(rough[rows], n)])

    @cached_property
    def firsts(self) -> list[Array]:
        """The films that lead whatever their scores: those of a year that have the genre, of a country, of a series."""
        intent, traits, firsts = self._intent, self._library.traits, []
        if intent.year_words:
            firsts.append(within(traits.year, intent.years) & (traits.genres & intent.genres == intent.genres))
        if intent.wants_country:
            firsts.append(from_place(self._fact_index, intent.countries, intent.languages))
        if len(intent.series_rows):
            firsts.append(np.isin(traits.row, intent.series_rows))
        return firsts

    @cached_property
    def _rough(self) -> tuple[Array, Array]:
        """A score for every film, and whether it fits at all."""
        fact_index, weights, hits, count = self._fact_index, self._weights, self._hits, len(self._library)
        by_field = np.array([getattr(weights, name) for name in FIELDS]) + weights.coverage / 2
        rough = np.bincount(hits.rows, hits.weights * self._shares[hits.words] * by_field[hits.fields], count)
        rough = rough.astype(np.float32)
        fits = rough > 0
        if self._meaning.any():
            nearness = fact_index.sketches @ unit(self._meaning[None, : fact_index.sketches.shape[1]])[0]
            rough[fact_index.sketched_rows] += (weights.plot_meaning + weights.topic_meaning) * nearness.clip(0)
            fits[fact_index.sketched_rows] |= nearness >= max(NEAR_ENOUGH, SHARE_OF_NEAREST * nearness.max())
        if self._intent.places:
            rough += weights.place * self._from_place
            fits |= self._from_place > 0
        if self._intent.genres:
            in_genre = self._library.traits.genres & self._intent.genres != 0
            rough += np.float32(weights.genre) * in_genre
            fits |= in_genre
        if len(self._examples):
            rough += self._roughly_like_examples()
            # Required words, such as those after "but", must match however similar a film is to the examples.
            fits |= not (self._intent.words_required and fits.any())
            fits[self._examples] = False
        if self._intent.years:
            nearness = self._near_years(self._library.traits.year)
            rough += weights.year * nearness
            fits |= (nearness == 1) & (len(self._intent.stems) <= (0 if self._intent.year_words else 1))
        rough += weights.fame * self._library.catalogue.fame
        if self._intent.year_words:
            rough += np.ptp(rough) * self.firsts[0]
        rough[self._intent.series_rows], fits[self._intent.series_rows] = np.inf, True
        if self._intent.title_row is not None:
            rough[self._intent.title_row], fits[self._intent.title_row] = np.inf, True
        return rough, fits

    def features(self, rows: Array) -> Array:
        """A matrix with a row for each kind of evidence and a column for each film."""
        fact_index, intent, films = self._fact_index, self._intent, self._library.traits.take(rows)
        matched, zeros = self._matched(rows), np.zeros(len(rows), np.float32)
        plots = unpacked(fact_index.plot_vectors[rows])
        topics = unpacked(fact_index.topic_vectors[rows])
        audiences = self._tables.audiences_of(films) if self._tables else np.zeros((len(rows), 0), np.float32)
        examples = self._library.traits.take(self._examples)
        fame = self._library.catalogue.fame[rows]

        def like_examples(each: Array) -> Array:
            """Being very similar to one example counts, and so does being similar to them all."""
            return (each.max(1) + each.mean(1)) / 2 if len(examples) else zeros

        shared = np.bitwise_count(films.genres[:, None] & examples.genres)
        either = np.bitwise_count(films.genres[:, None] | examples.genres)
        by_field = dict(zip(FIELDS, self._shares @ matched, strict=True))
        features = Features(
            **by_field,
            coverage=np.square(self._shares) @ np.minimum(2 * matched.max(0), 1),
            plot_meaning=plots @ self._meaning,
            topic_meaning=topics @ self._topics,
            theme=self._themed(rows),
            place=self._from_place[rows] if intent.places else zeros,
            genre=np.bitwise_count(films.genres & intent.genres) / max(intent.genres.bit_count(), 1),
            year=self._near_years(films.year) if intent.years else zeros,
            example_audience=like_examples(audiences @ self._example_audiences.T),
            example_links=self._linked_to_examples(films),
            example_topics=like_examples(topics @ unpacked(fact_index.topic_vectors[self._examples]).T),
            example_plot=like_examples(plots @ unpacked(fact_index.plot_vectors[self._examples]).T),
            example_genres=like_examples(shared / np.maximum(either, 1)),
            example_director=like_examples((films.director[:, None] == examples.director) & (examples.director > 0)),
            example_era=like_examples(np.exp(-abs(films.year[:, None] - examples.year) / 12)),
            fame=np.minimum(fame, _HEARD_OF),
            renown=np.maximum(fame - _HEARD_OF, 0),
            quality=self._quality(films),
            recency=(films.year.clip(1950, 2015) - 1990) / 30,
            leaders_audience=zeros,
            leaders_topics=zeros,
        )
        # The leaders are chosen by fit alone, or every wish would lead to the audience of the famous.
        scores = np.array(self._weights[:_OF_FIT]) @ np.array(features[:_OF_FIT])
        leaders = best(scores, LEADERS)
        trust = np.exp((scores[leaders] - scores[leaders[0]]) / 3).astype(np.float32)
        trust /= trust.sum()
        return np.array(
            features._replace(
                leaders_audience=audiences @ (trust @ audiences[leaders]),
                leaders_topics=topics @ (trust @ topics[leaders]),
            )
        )

    @cached_property
    def _hits(self) -> _Hits:
        stems, parts = self._intent.stems, []
        for field, postings in enumerate(self._fact_index.postings.values()):
            at, words = postings.positions(stems), np.arange(len(stems)).repeat(postings.lengths(stems))
            parts.append(_Hits(np.full(len(at), field), words, postings.ids[at], postings.weights[at]))
        return _Hits(*map(np.concatenate, zip(*parts, strict=True)))

    def _matched(self, rows: Array) -> Array:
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

    @cached_property
    def _topics(self) -> Array:
        return self._fact_index.as_topics(self._meaning)

    def _themed(self, rows: Array) -> Array:
        """How strongly films have the themes that were spelled out, the rarer ones above all."""
        themes, count = self._fact_index.themes.by_label, len(self._library)
        lengths, at = themes.lengths(self._intent.themes), themes.positions(self._intent.themes)
        rarity = np.log(count / np.maximum(lengths, 5)).clip(0) / np.log(count + 1)
        found = np.bincount(themes.ids[at], themes.weights[at] * rarity.repeat(lengths), count)
        return np.asarray(np.sqrt(found[rows]))

    @cached_property
    def _from_place(self) -> Array:
        fact_index, intent = self._fact_index, self._intent
        country = fact_index.countries.strengths(intent.countries) ** 2
        return (
            (country + fact_index.languages.strengths(intent.languages) ** 2) / 2 if len(intent.languages) else country
        )

    def _near_years(self, years: Array) -> Array:
        every = np.arange(int(years.max(initial=0)) + 1)
        off = np.min([np.maximum(low - every, every - high).clip(0) for low, high in self._intent.years], axis=0)
        return np.asarray(np.exp(-off / _YEARS_OFF).astype(np.float32)[years])

    @cached_property
    def _example_audiences(self) -> Array:
        if self._tables is None:
            return np.zeros((len(self._examples), 0), np.float32)
        return self._tables.audiences_of(self._library.traits.take(self._examples))

    def _linked_to_examples(self, films: Traits) -> Array:
        """The same measure as the list of similar films uses."""
        if self._tables is None or not len(self._examples):
            return np.zeros(len(films), np.float32)
        examples = (self._library.traits.take([row]) for row in self._examples)
        return np.asarray(np.max([likeness(self._tables, example, films) for example in examples], axis=0))

    def _roughly_like_examples(self) -> Array:
        weights, near = self._weights, self._near(tuple(self._examples.tolist()))
        rough = weights.example_genres * near.genres + weights.example_audience * near.audience
        rough[self._fact_index.sketched_rows] += (weights.example_topics + weights.example_plot) * near.meaning
        return np.asarray(rough)

    def _quality(self, films: Traits) -> Array:
        """In stars above average, from IMDb's score or, failing that, the community's."""
        library = self._library
        counts = library.counts[films.row]
        by_community = (library.means[films.row] - library.overall_mean) * counts / (counts + 10) + 0.25
        return np.where(films.imdb_score > 0, (films.imdb_score - 6.5) / 2, by_community)

"""Word and film embeddings, from the WordLlama word vectors in assets/word-vectors.

They are looked up during indexing, so a query needs no model.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from engine.build.compiler.label_arrays import Pairs
from engine.catalogue.traits import Array
from engine.home import assets
from engine.library.fact_index import unpacked

_MODEL = assets() / "word-vectors"
_WORD_START = "▁"
# The model was trained so that its first columns approximate the whole embedding.
_SKETCHED_FILMS, _SKETCH_COLUMNS = 16_000, 128
_LONGEST_WORD = 24
_TITLE_SHARE = 0.7
_WELL_TAGGED, _RIDGE, _PRIOR_FILMS = 12, 3.0, 10


class _Tokens(NamedTuple):
    """The model's tokeniser."""

    numbers: dict[str, int]
    merges: dict[str, int]  # from a space-separated pair of tokens to its merge rank

    def of(self, word: str) -> list[int]:
        """Byte-pair encode a word of ASCII letters and digits."""
        if _WORD_START + word in self.numbers:
            return [self.numbers[_WORD_START + word]]
        pieces, never = [_WORD_START, *word], len(self.merges)
        while len(pieces) > 1:
            ranks = [self.merges.get(f"{left} {right}", never) for left, right in pairwise(pieces)]
            if min(ranks) == never:
                break
            at = ranks.index(min(ranks))
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return [self.numbers[piece] for piece in pieces]


@cache
def _tokens() -> _Tokens:
    def numbered_lines(name: str) -> dict[str, int]:
        return {line: number for number, line in enumerate((_MODEL / name).read_text("utf-8").splitlines())}

    return _Tokens(numbered_lines("tokens.txt"), numbered_lines("merges.txt"))


def model_words() -> list[str]:
    """The words that are a single token in the model."""
    whole = [token[1:] for token in _tokens().numbers if token.startswith(_WORD_START)]
    return [word for word in whole if len(word) > 2 and word.isascii() and word.isalpha() and word.islower()]


class _TopicRegression(NamedTuple):
    """A ridge regression from a film's synopsis to its tags, so that untagged films get topics too."""

    usual_plot: Array
    usual_topics: Array
    slopes: Array

    @classmethod
    def fitted(cls, plots: Array, topics: Array, has_plot: Array, is_tagged: Array) -> _TopicRegression:
        usual_plot, usual_topics = (
            each.sum(0, dtype=np.float32) / 127 / (len(each) + _PRIOR_FILMS)
            for each in (plots[has_plot], topics[is_tagged])
        )
        given = unpacked(plots[has_plot & is_tagged]) - usual_plot
        wanted = unpacked(topics[has_plot & is_tagged]) - usual_topics
        slopes = np.linalg.solve(given.T @ given + _RIDGE * np.eye(len(usual_plot)), given.T @ wanted)
        return cls(usual_plot, usual_topics, slopes.astype(np.float32))

    def filled_in(self, plots: Array, topics: Array, has_plot: Array) -> Array:
        """Each film's topic embedding minus the average one, plus what its synopsis predicts."""
        vectors = unpacked(topics)
        np.subtract(vectors, self.usual_topics, out=vectors, where=np.any(topics, axis=1, keepdims=True))
        vectors[has_plot] += (unpacked(plots[has_plot]) - self.usual_plot) @ self.slopes
        return _packed(vectors)


def embedding_arrays(
    spellings: Sequence[str], everyday: Array, rarity: Array, fields: Mapping[str, Pairs], fame: Array
) -> dict[str, Array]:
    """Build the embeddings. `spellings` has a word for each stem.

    A stem gets an embedding if it is in `everyday` or is used to describe films.
    """
    plot, topic, title = fields["plot"], fields["topic"], fields["title"]
    uses = np.bincount(np.concatenate([plot.ids, title.ids]), minlength=len(spellings))
    chosen = np.unique(np.concatenate([np.flatnonzero(uses > 1), topic.ids, everyday]))
    vector_of = np.full(len(spellings), -1, np.int32)
    vector_of[chosen] = np.arange(len(chosen))
    tokens = [_tokens().of(spellings[at][:_LONGEST_WORD]) for at in chosen.tolist()]
    table = np.load(_MODEL / "vectors.npy").astype(np.float32)
    vectors = _sums(Pairs.listed(tokens), table, len(chosen))
    # The model gives important words longer vectors. Cap the length, since many tokens also make a vector long.
    lengths = np.linalg.norm(vectors, axis=1)
    weights = (np.minimum(lengths / np.median(lengths), 1) * rarity[chosen]).astype(np.float32)
    stem_vectors = _packed(vectors)
    vectors = stem_vectors * weights[:, None]

    def film_vectors(pairs: Pairs) -> Array:
        pairs = pairs._replace(ids=vector_of[pairs.ids])
        return _packed(_sums(pairs.where(pairs.ids >= 0), vectors, len(fame)))

    plots = film_vectors(Pairs.joined([plot, title._replace(weights=_TITLE_SHARE * title.weights)]))
    topics = film_vectors(topic._replace(weights=topic.weights**2))
    has_plot = _counts(plot, len(fame)) > 0
    regression = _TopicRegression.fitted(plots, topics, has_plot, is_tagged=_counts(topic, len(fame)) >= _WELL_TAGGED)
    topics = regression.filled_in(plots, topics, has_plot)
    best_known = np.sort(np.argsort(-fame, kind="stable")[:_SKETCHED_FILMS])
    both = plots[best_known, :_SKETCH_COLUMNS].astype(np.float32) + topics[best_known, :_SKETCH_COLUMNS]
    return {
        "vector_of": vector_of,
        "stem_vectors": stem_vectors,
        "stem_weights": weights,
        "plot_vectors": plots,
        "topic_vectors": topics,
        "to_topics": np.eye(len(regression.slopes), dtype=np.float32) + regression.slopes,
        "to_topics_offset": -regression.usual_plot @ regression.slopes - regression.usual_topics,
        "sketches": unpacked(_packed(both)),
        "sketched_rows": best_known,
    }


def no_embeddings(stem_count: int, film_count: int) -> dict[str, Array]:
    return {
        "vector_of": np.full(stem_count, -1, np.int32),
        "stem_vectors": np.zeros((0, 0), np.int8),
        "stem_weights": np.zeros(0, np.float32),
        "plot_vectors": np.zeros((film_count, 0), np.int8),
        "topic_vectors": np.zeros((film_count, 0), np.int8),
        "to_topics": np.zeros((0, 0), np.float32),
        "to_topics_offset": np.zeros(0, np.float32),
        "sketches": np.zeros((0, 0), np.float32),
        "sketched_rows": np.zeros(0, np.intp),
    }


def _sums(pairs: Pairs, vectors: Array, row_count: int) -> Array:
    matrix = csr_array((pairs.weights.astype(np.float32), (pairs.rows, pairs.ids)), (row_count, len(vectors)))
    return np.asarray(matrix @ vectors)


def _counts(pairs: Pairs, row_count: int) -> Array:
    return np.bincount(pairs.rows, minlength=row_count)


def _packed(vectors: Array) -> Array:
    """Quantise to bytes, as unit vectors times 127. This overwrites `vectors`."""
    vectors *= (127 / np.sqrt(np.einsum("fk,fk->f", vectors, vectors) + 1e-12))[:, None]
    return np.asarray(np.rint(vectors, out=vectors).astype(np.int8))

"""Generates training examples from held-out members, and trains the reranker on them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.catalogue.traits import Array, Traits
from engine.progress import Progress
from engine.recommend.taste.combiner_training import train_reranker
from engine.recommend.taste.diaries import Diaries
from engine.recommend.taste.lessons import TrainingExample, examples
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.training_settings import CommunitySettings

STEP = "Learning what makes a good list"


class Fold(NamedTuple):
    """A group of held-out members, and how many examples to try making from them."""

    held_out: Diaries
    tables: Mapping[str, Array]  # trained without those members
    tries: int


def train_on_folds(
    folds: Iterable[Fold], films: Traits, progress: Progress, *, in_order: float, settings: CommunitySettings
) -> dict[str, Array]:
    """The reranker's arrays, or none if there are too few examples."""
    collected: list[TrainingExample] = []
    for fold in folds:
        for example in examples(Tables(fold.tables), fold.held_out, films, tries=fold.tries, in_order=in_order):
            if len(collected) % 200 == 0:
                progress(STEP, len(collected) / settings.examples)
            collected.append(example)
    return train_reranker(collected) if len(collected) >= settings.fewest_examples else {}

"""Adding a diary up: the part of a session behind Stats and the year in review."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.profiles.records import Record
from engine.recommend.filters import EVERYTHING, Filters
from engine.state.diary_filter import narrowed
from engine.state.session_state import SessionState

if TYPE_CHECKING:
    from engine.stats.diary_columns import DiaryColumns
    from engine.stats.figures import Statistics
    from engine.stats.tally import Tally
    from engine.stats.year_review.contents import Review


class Stats:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._columns: DiaryColumns | None = None

    def tally(self, year: int | None = None, filters: Filters = EVERYTHING) -> Tally:
        """With no year, all time."""
        from engine.stats.diary_columns import DiaryColumns
        from engine.stats.tally import Tally

        if self._columns is None or self._columns.is_outdated:
            self._columns = DiaryColumns(self._state)
        return Tally(self._columns, year, filters)

    def summary(self, year: int | None = None, filters: Filters = EVERYTHING) -> Statistics:
        from engine.stats.figures import statistics

        return statistics(self._state, year, filters)

    def records(self, ids: Sequence[int], filters: Filters = EVERYTHING) -> Sequence[Record]:
        """Those of a bar's films that are still there, the best rated first."""
        records = self._state.records
        positions = narrowed(self._state, filters, np.isin(records.ids, ids))
        return records.take(positions[np.argsort(-self._state.history.stars[positions], kind="stable")])

    def review(self, year: int, *, name: str = "", notes: bool = False) -> Review:
        """Raises MatineeError for a year with no viewing."""
        from engine.stats.year_summary import review

        return review(self._state, year, name=name, notes=notes)

    def as_markdown(self, review: Review) -> str:
        from engine.stats.year_review.markdown import markdown

        return markdown(review)

    def save_review(self, review: Review, path: Path, *, overwrite: bool = False) -> Path:
        """As a card, a page or Markdown, by the name's ending. Raises ReviewInTheWayError."""
        from engine.stats.year_review.saving import save_review

        return save_review(review, path, overwrite=overwrite)

"""The part of a session that provides statistics and the year in review."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.profiles.records import Record
from engine.recommend.filters import EVERYTHING, Filters
from engine.state.diary_filter import matching_positions
from engine.state.session_state import SessionState
from engine.stats.diary_columns import DiaryColumns
from engine.stats.tally import Tally
lazy from engine.stats.figures import Statistics, statistics
lazy from engine.stats.year_review.contents import YearSummary
lazy from engine.stats.year_review.markdown import markdown
lazy from engine.stats.year_review.saving import save_review
lazy from engine.stats.year_summary import year_summary


class Stats:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._columns: DiaryColumns | None = None

    def tally(self, year: int | None = None, filters: Filters = EVERYTHING) -> Tally:
        """The statistics of one year or, with no year, of all time."""
        if self._columns is None or self._columns.is_outdated:
            self._columns = DiaryColumns(self._state)
        return Tally(self._columns, year, filters)

    def statistics(self, year: int | None = None, filters: Filters = EVERYTHING) -> Statistics:
        return statistics(self._state, year, filters)

    def records(self, ids: Sequence[int], filters: Filters = EVERYTHING) -> Sequence[Record]:
        """The records with these ids that still exist and pass the filters, the best rated first."""
        records = self._state.records
        positions = matching_positions(self._state, filters, np.isin(records.ids, ids))
        return records.take(positions[np.argsort(-self._state.history.stars[positions], kind="stable")])

    def year_summary(self, year: int, *, name: str = "", notes: bool = False) -> YearSummary:
        """Raises MatineeError for a year with no viewing."""
        return year_summary(self._state, year, name=name, notes=notes)

    def as_markdown(self, summary: YearSummary) -> str:
        return markdown(summary)

    def save_review(self, summary: YearSummary, path: Path, *, overwrite: bool = False) -> Path:
        """As a card, a page or Markdown, by the name's ending. Raises FileInTheWayError."""
        return save_review(summary, path, overwrite=overwrite)

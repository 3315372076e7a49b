"""A change to many entries, which can be previewed before it is made."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Literal, NamedTuple

import numpy as np

from engine.catalogue.film import Printable
from engine.catalogue.traits import Array
from engine.diary.viewing_rows import DiaryRow, diary_rows
from engine.errors import MatineeError
from engine.profiles.viewing import Viewing
from engine.stars import drawn
from engine.state.session_state import SessionState
from engine.state.values import Marks
from engine.text import counted, one_line

type Write = Callable[[Connection], None]


class Selection(NamedTuple):
    """Ids, in list order. Selecting viewings also selects their films, and selecting films their viewings."""

    films: Array
    viewings: Array
    interpretation: str = ""  # how the query that selected them was understood


class PlanWording(NamedTuple):
    """How a plan is described. `rest` follows the verb, with {} for the number of entries."""

    verb: str
    past: str
    rest: str = "{}"


class AffectedEntry(NamedTuple):
    """An entry that a plan changes: a viewing, or else a film."""

    film: Printable
    marks: Marks
    viewing: DiaryRow | None = None

    @property
    def line(self) -> str:
        if self.viewing is None:
            return f"{self.film.label} {drawn(self.marks.rating or 0)}".strip()
        viewing = Viewing(**self.viewing.fields)
        parts = [f"{viewing.date or 'no date':<10}", self.film.label, drawn(viewing.stars or 0)]
        parts += [" ".join(f"#{tag}" for tag in viewing.tags), "has a note" if viewing.note else ""]
        return "  ".join(filter(None, parts))


class BulkPlan:
    """A change to the films or viewings with these `ids`.

    `explanation` says what it leaves alone or what else it removes. If it changes nothing, it says why.
    """

    def __init__(
        self,
        state: SessionState,
        wording: PlanWording,
        write: Write,
        *,
        ids: Array,
        noun: Literal["film", "viewing"],
        interpretation: str,
        explanation: str = "",
    ) -> None:
        self._state, self._write, self._revision, self._ids = state, write, state.profile.revision, ids
        self.count, self.noun, self.interpretation, self.explanation = len(ids), noun, interpretation, explanation
        rest = wording.rest.replace("{}", counted(self.count, noun), 1)
        self.summary, self._label = f"{wording.verb} {rest}", f"{wording.past} {rest}"

    def affected(self, most: int | None = None) -> list[AffectedEntry]:
        """The entries that it changes, with the latest viewings first. Call this before `carry_out`."""
        state = self._state
        if self.noun == "film":
            records = (state.profile.records[number] for number in self._ids[:most].tolist())
            return [AffectedEntry(film := state.linked.film(record), state.marks(film, record)) for record in records]
        viewings = state.diary.take(np.flatnonzero(np.isin(state.diary.ids, self._ids))[:most])
        return [AffectedEntry(row.film, row.marks, row) for row in diary_rows(state, viewings)] if len(viewings) else []

    def preview(self, most: int | None = None) -> list[str]:
        """Lines that say how the query was read, and list the entries."""
        lines = [f"Read as: {self.interpretation}"] if self.interpretation else []
        lines += [f"  {each.line}" for each in self.affected(most)]
        if most is not None and self.count > most:
            lines.append(f"  and {self.count - most:,} more")
        return list(map(one_line, lines))

    def carry_out(self) -> str:
        """Make the change, as one undo step. Returns a description of it."""
        if not self.count:
            return f"Nothing to change. {self.explanation}".strip()
        profile = self._state.profile
        with profile.change(self._label):
            if profile.revision != self._revision:
                raise MatineeError("The diary was changed elsewhere since that preview, so nothing was done.")
            self._write(profile.db)
        return self._label

"""Every change that would overwrite or remove something in the diary must be allowed here first."""

from collections import Counter
from typing import NamedTuple

from engine.errors import AmbiguousFileError
from engine.importing.answers import EARLIER_CHOICES
from engine.importing.batch import ImportBatch
from engine.importing.changes import Conflict, DiaryField, FieldChange
from engine.importing.merge.record_matcher import MatchedRecord
from engine.importing.report import MissingFromFile
from engine.profiles.ledger.entries import Declined, fingerprint
from engine.text import counted


class _PendingChange(NamedTuple):
    change: FieldChange
    # For a removal, the file that no longer has the entry.
    file: str | None
    needs_answer: bool


class Differences:
    """Allows what --earlier allows. Without that option it collects the changes, and `ask_if_needed` asks."""

    def __init__(self, batch: ImportBatch) -> None:
        self._name, self._answer = batch.name, batch.answers.earlier
        self._sources = " and ".join(batch.sources)
        self._of_this_film: list[_PendingChange] = []
        self._pending: list[_PendingChange] = []
        self._needs_answer = False
        self._film: MatchedRecord
        # Changes that need no question, but are listed if there is one.
        self._routine: list[FieldChange] = []
        self._absent: Counter[str] = Counter()
        self.conflicts: list[Conflict] = []

    def start_film(self, matched: MatchedRecord) -> None:
        self._film = matched

    def may_follow_rule(self, change: FieldChange) -> bool:
        """For a change that follows a documented rule. It goes ahead unless the user has chosen "keep"."""
        if self._answer == "keep" or (self._answer is None and self._declined() in self._film.ledger):
            return self.may_change(change)
        self._routine.append(change)
        return True

    def allows(self, change: FieldChange) -> bool:
        return self._answer == "replace" or (self._answer == "update" and bool(change.after))

    def may_change(self, change: FieldChange) -> bool:
        if self.allows(change):
            return True
        self._of_this_film.append(_PendingChange(change, None, needs_answer=True))
        return False

    def may_remove(self, change: FieldChange, file: str, *, ask: bool) -> bool:
        """Without `ask` the entry is kept and reported, and the import goes ahead."""
        if self._answer != "replace":
            self._of_this_film.append(_PendingChange(change, file, ask))
        return self._answer == "replace"

    def finish_film(self) -> None:
        """Record the changes that were not allowed, so that the user is not asked about the same rows again."""
        if not self._of_this_film:
            return
        pending, self._of_this_film = self._of_this_film, []
        if any(each.needs_answer for each in pending):
            self._needs_answer |= self._answer is None and self._declined() not in self._film.ledger
            self._film.ledger.add(self._declined())
        self._pending += pending
        for file in {each.file for each in pending if each.file}:
            viewings = sum(each.file == file and each.change.field is DiaryField.VIEWING for each in pending)
            self._absent[file] += viewings or 1

    def _declined(self) -> Declined:
        rows = [(entry.record, [(name, note) for name, note, _ in entry.lists]) for entry in self._film.entries]
        return Declined(origin=self._sources, rows=fingerprint(repr(rows)))

    def ask_if_needed(self) -> None:
        if not self._needs_answer:
            return
        changes = [*(each.change for each in self._pending), *self._routine]
        is_mixed = len({bool(change.after) for change in changes}) > 1
        choices = {answer: words for answer, words in EARLIER_CHOICES.items() if is_mixed or answer != "update"}
        cause = f"{self._name} has {counted(len(changes), 'difference')} from your diary. Nothing has been imported."
        raise AmbiguousFileError(cause, "earlier", choices, details=list(map(str, changes)))

    @property
    def kept(self) -> list[Conflict]:
        """The diary's values that were kept although the file differs."""
        changes = [each.change for each in self._pending if not each.file]
        return [*self.conflicts, *(Conflict(c.film, c.field, c.before, c.after, c.viewed_on) for c in changes)]

    @property
    def absent(self) -> list[MissingFromFile]:
        return [
            MissingFromFile(file, rows, tuple(each.change for each in self._pending if each.file == file))
            for file, rows in self._absent.items()
        ]

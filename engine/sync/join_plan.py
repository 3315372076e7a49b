"""The plan for joining a sync folder, and the preview that the person sees before they agree to it."""

from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.profiles.replica.differences import Difference
from engine.profiles.store.schema import VIEWING
from engine.sync import summary
from engine.sync.diaries import FolderDiary
from engine.text import counted

_ADDITIONS_SHOWN = 10
_DOUBLES_SHOWN = 20


class DiaryChoice(NamedTuple):
    """The person has to say which of these is theirs, or that none is."""

    folder: Path
    diaries: list[FolderDiary]


class JoinPlan(NamedTuple):
    folder: Path
    # None starts a new diary in the folder.
    diary: FolderDiary | None
    must_ask: bool = False
    # Whether the profile syncs with that diary already, perhaps through a folder that has been moved.
    is_own: bool = False
    size_here: str = ""
    # What would change on each side. They are worked out only if both sides have entries.
    here: tuple[Difference, ...] = ()
    there: tuple[Difference, ...] = ()
    # Whether one side still has text that the other has erased since they last synced.
    drops_erased_text: bool = False

    @property
    def possible_doubles(self) -> dict[str, list[Difference]]:
        """The films where each side has a viewing that the other does not. One may be a correction of the other."""
        ours, theirs = _new_viewings(self.there), _new_viewings(self.here)
        return {film: ours[film] + theirs[film] for film in sorted(ours.keys() & theirs.keys())}

    @property
    def preview(self) -> list[str]:
        if (diary := self.diary) is None or self.is_own:
            return []
        lines = [f"The folder has the diary of {diary}.", *(f"  {line}" for line in diary.recent)]
        if diary.missing_files:
            lines.append(f"It may hold more: {counted(diary.missing_files, 'file')} cannot be read yet.")
        lines.append(f"This machine's diary: {self.size_here or 'empty'}.")
        notes = "notes included"
        if self.drops_erased_text:
            notes = "except notes and tags that one side has erased. Those are removed from the other side too"
        if not (diary.size and self.size_here):
            return [*lines, f"Joining gives both sides everything, {notes}."]
        if not (changes := _changes("this machine", self.here) + _changes("the folder's diary", self.there)):
            return [*lines, "The two hold the same entries."]
        doubles = [
            f"  {film}: {' and '.join(map(summary.viewing_name, viewings))}"
            for film, viewings in self.possible_doubles.items()
        ]
        if doubles:
            changes += ["Kept as separate viewings, though they may be the same one:", *doubles]
        return [*lines, *changes, f"Joining deletes no entry. Both sides get everything, {notes}."]

    def advice_on_doubles(self, viewing_ids: dict[str, int]) -> list[str]:
        """Lines to show after the join. `viewing_ids` has each viewing's row id, by entry name."""
        lines = [
            f"{film}: "
            + " and ".join(f"{summary.viewing_name(each)} (id {viewing_ids.get(each.entry)})" for each in both)
            for film, both in self.possible_doubles.items()
        ]
        advice = "If these are the same viewing, delete one with `matinee diary delete ID`, or `d` in the Diary."
        return [advice, *summary.shortened(lines, _DOUBLES_SHOWN)] if lines else []


def diary_named(diaries: list[FolderDiary], name: str) -> FolderDiary:
    wanted = name.casefold()
    found = [each for each in diaries if each.name.casefold() == wanted] or [
        each for each in diaries if wanted in map(str.casefold, (*each.profiles, *each.machines))
    ]
    if len(found) != 1:
        names = ", ".join(f"“{each.name}”" for each in diaries) or "none"
        raise MatineeError(f"“{name}” does not name exactly one diary in the folder. Its diaries are: {names}.")
    return found[0]


def _new_viewings(differences: tuple[Difference, ...]) -> dict[str, list[Difference]]:
    found: dict[str, list[Difference]] = {}
    for each in differences:
        if each.entry[0] == VIEWING and each.before is None:
            found.setdefault(summary.subject_of(each), []).append(each)
    return found


def _changes(side: str, differences: tuple[Difference, ...]) -> list[str]:
    """Everything that replaces a value is listed. Of the additions, only the first few are."""
    gone = "merged with another record of the same film"
    replaced = summary.describe([each for each in differences if summary.replaces(each)], gone=gone)
    added = summary.describe([each for each in differences if not summary.replaces(each)])
    lines = []
    if added:
        lines += [f"Added to {side}:", *(f"  {line}" for line in summary.shortened(added, _ADDITIONS_SHOWN))]
    if replaced:
        lines += [f"Changed for {side}:", *(f"  {line}" for line in replaced)]
    return lines

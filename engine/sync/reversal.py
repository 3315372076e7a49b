"""Finding the sync to reverse, and what reversing it would change."""

from typing import NamedTuple

from engine.profiles.replica import progress
from engine.profiles.replica.replica import captured, compare
from engine.profiles.store.journal import Change
from engine.profiles.store.profile import Profile
from engine.sync import summary


class SyncReversal(NamedTuple):
    change: Change
    # A line for each film or list that would change.
    changes: list[str]
    # The other machines had their entries before a join, so they do not follow its reversal.
    is_join: bool

    @property
    def preview(self) -> list[str]:
        effect = "The other machines get these changes too."
        if self.is_join:
            effect = "That sync joined the folder, so this machine stops syncing. The others keep what they have."
        return [f"Reversing “{self.change.label}” changes:", *(f"  {line}" for line in self.changes), effect]


def latest_reversal(profile: Profile) -> SyncReversal | None:
    """The latest sync whose changes are still in the diary. So reversing again goes further back."""
    with profile.reading():
        syncs, joins = profile.journal.syncs(), progress.read(profile.db).joins
    for change in syncs:
        with profile.dry_run():
            before = captured(profile.db)
            profile.journal.apply(change, redo=False)
            differences = list(compare(before, captured(profile.db)))
        if changes := summary.describe(differences):
            return SyncReversal(change, changes, change.id in joins)
    return None

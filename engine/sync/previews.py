"""Dry runs that show what reversing a sync, joining a folder or ending a pause would change. Nothing is saved."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.profiles.linking.links import Links
from engine.profiles.replica import progress
from engine.profiles.replica.capture import captured
from engine.profiles.replica.differences import Difference, compare
from engine.profiles.replica.erasures import start_afresh
from engine.profiles.replica.shards import Shards
from engine.profiles.replica.versions import merge_packed
from engine.profiles.store.journal import ERASED_TEXT_NOTICE, Change
from engine.profiles.store.profile import Profile
from engine.sync import files, summary
from engine.sync.membership import Membership, list_files
from engine.sync.merging import merge_documents, new_documents


class SyncReversal(NamedTuple):
    change: Change
    # A line for each film or list that would change.
    changes: list[str]
    # The other machines had their entries before a join, so reversing one must not reach them.
    is_join: bool
    has_erased_text: bool

    @property
    def preview(self) -> list[str]:
        effect = "The other machines get these changes too."
        if self.is_join:
            effect = "That sync joined the folder, so this machine stops syncing. The others keep what they have."
        lines = [f"Reversing “{self.change.label}” changes:", *(f"  {line}" for line in self.changes)]
        if self.has_erased_text:
            lines.append(ERASED_TEXT_NOTICE)
        return [*lines, effect]


class JoinEffects(NamedTuple):
    here: list[Difference]
    there: list[Difference]
    drops_erased_text: bool


def latest_reversal(profile: Profile) -> SyncReversal | None:
    """The latest sync whose changes are still in the diary, so that reversing again goes further back."""
    with profile.reading():
        syncs, joins = profile.journal.syncs(), progress.read(profile.db).joins
    for change in syncs:
        with profile.dry_run():
            before = captured(profile.db)
            profile.journal.apply(change, redo=False)
            differences = list(compare(before, captured(profile.db)))
            has_erased_text = profile.journal.has_erased_text(change)
        if changes := summary.describe(differences):
            return SyncReversal(change, changes, change.id in joins, has_erased_text)
    return None


def preview_join(profile: Profile, links: Links, theirs: dict[str, str], *, from_scratch: bool) -> JoinEffects:
    """What joining would change here, and what it would change in the diary whose documents are `theirs`."""
    # Keep the changes in memory, so that other windows can go on reading.
    profile.db.execute("PRAGMA cache_spill = OFF")
    with profile.dry_run():
        drops_erased_text = from_scratch and start_afresh(profile.db, theirs).drops_text
        ours = captured(profile.db)
        merge_documents(profile, links, theirs, is_first=from_scratch)
        combined = captured(profile.db)
    return JoinEffects(
        summary.paired(compare(ours, combined)), summary.paired(compare(theirs, combined)), drops_erased_text
    )


def preview_keeping_this(profile: Profile, member: Membership) -> list[str]:
    """What `--keep this` would change on the other machines, as far as their files show."""
    with profile.reading():
        theirs = Shards(profile.db).texts()
    if profile.meta("restored") != member.restored:
        for name in list_files(member.subfolder):
            with suppress(OSError, files.UnreadableFileError):
                file = files.read(Path(member.subfolder, name))
                if member.is_same_diary(file.header.diary_ids):
                    merge_packed(theirs, new_documents(profile, file.documents, checked={}))
    with profile.dry_run():
        return summary.describe(compare(theirs, captured(profile.db)))

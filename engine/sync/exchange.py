"""One sync: read the files that have changed, merge them in one change, and write this machine's own.

It is safe to kill at any point: documents are stored before they are sent, and reading a file twice is harmless.
"""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from engine.errors import MatineeError
from engine.home import Home, saving
from engine.profiles.linking.links import Links
from engine.profiles.manage.profile_manager import profiles_lock
from engine.profiles.replica import progress
from engine.profiles.replica.capture import capture
from engine.profiles.replica.erasures import start_afresh
from engine.profiles.replica.shards import SHARDS, Shards
from engine.profiles.replica.versions import merge_packed
from engine.profiles.store.journal import SYNCED
from engine.profiles.store.profile import Profile
from engine.sync import files, summary
from engine.sync.membership import (
    OTHER_DIARY,
    Membership,
    check_not_paused,
    list_files,
    membership,
    remember,
    signature,
)
from engine.sync.merging import merge_documents, new_documents

# A sync that changes more films than this is backed up first.
BACK_UP_ABOVE = 50
# If a sync removes at least this many entries, the person is told how to get them back.
MANY_REMOVED = 5
_MAX_LINES_STORED = 200
_LOCK_FILE = ".sync-lock"
_NEW_ID_NOTICE = (
    "Another copy of this data folder was syncing under the same machine id, so this one has taken a new id. "
    "Nothing was lost."
)
Keep = Literal["all", "this"]


class ExchangeResult(NamedTuple):
    label: str  # of the change that it made, if it made one
    received: list[str]
    sent: bool
    notices: list[str]
    # Whether new files of another diary have turned up in this one's subfolder.
    met_other_diary: bool


class Exchange:
    """Without `links` it only sends, and leaves the diary and its undo history as they are."""

    def __init__(self, home: Home, profile: Profile, links: Links | None) -> None:
        self._home, self._profile, self._links = home, profile, links
        self._label = ""
        self._received: list[str] = []
        self._notices: list[str] = []
        # The packed documents that have something new, by key.
        self._news: dict[str, str] = {}
        # The host names of the machines that they came from, by machine id.
        self._senders: dict[str, str] = {}
        # This machine's files that no longer contain what it wrote, and must be written again.
        self._stale: set[str] = set()
        self._met_other_diary = False

    def join(
        self, member: Membership, theirs: Mapping[str, str], *, from_scratch: bool, is_merge: bool
    ) -> ExchangeResult:
        """`from_scratch` forgets all earlier syncing, so that no deletion on either side reaches the other.

        `theirs` has the packed documents of the diary that is joined.
        `is_merge` is False if the profile only follows its diary to another folder.
        """
        with profiles_lock(self._home, _LOCK_FILE):
            # With no published name, every file is written with its new header.
            self._reset(member._replace(published_name=""), theirs, from_scratch=from_scratch, forget_machines=True)
            return self._run(is_join=is_merge, is_first=from_scratch)

    def run(self, *, keep: Keep | None = None) -> ExchangeResult:
        """`keep` ends a pause."""
        with profiles_lock(self._home, _LOCK_FILE):
            member = membership(self._home, self._profile.name)
            if member is None:
                raise MatineeError(f"“{self._profile.name}” is not synced.")
            self._member = member
            was_restored = self._profile.meta("restored") != member.restored
            if keep:
                list_files(member.subfolder)
                with self._profile.reading():
                    was_undone = progress.undone(self._profile.db, progress.read(self._profile.db).joins)
                self._reset(member, {}, from_scratch=bool(was_undone) and keep == "all")
            return self._run(keep_this=keep == "this" and was_restored)

    def _reset(
        self, member: Membership, theirs: Mapping[str, str], *, from_scratch: bool, forget_machines: bool = False
    ) -> None:
        profile = self._profile
        with profile.writing():
            state = progress.read(profile.db)
            undone = progress.undone(profile.db, state.joins)
            if from_scratch:
                self._news = start_afresh(profile.db, theirs).documents
            state.files, state.joins = {}, [number for number in state.joins if number not in undone]
            if forget_machines:
                state.hosts, state.last_seen = {}, {}
            progress.save(profile.db, state)
        self._save_membership(member._replace(restored=profile.meta("restored")))

    def _save_membership(self, member: Membership) -> None:
        remember(self._home, self._profile.name, member)
        self._member = member

    def _take_new_id(self) -> None:
        self._save_membership(self._member._replace(machine=new_id(), home=self._home.folder.stat().st_ino))
        self._notices.append(_NEW_ID_NOTICE)

    def _run(self, *, is_join: bool = False, is_first: bool = False, keep_this: bool = False) -> ExchangeResult:
        profile = self._profile
        present = list_files(self._member.subfolder)
        check_not_paused(profile, self._member)
        if self._member.home != self._home.folder.stat().st_ino:
            self._take_new_id()
        with profile.reading():
            self._state = state = progress.read(profile.db)
        has_synced_before = bool(state.files)
        state.files = {name: known for name, known in state.files.items() if name in present}
        state.problems = {name: problem for name, problem in state.problems.items() if name in present}
        self._capture()
        while self._links and (unread := sorted(name for name in present if state.files.get(name) != present[name])):
            diary_ids = self._member.diary_ids
            for name in unread:
                self._read(name, present[name], has_synced_before=has_synced_before)
            if self._member.diary_ids == diary_ids:
                break
            # Another machine has merged a second diary with this one, so that diary's files count now.
            state.files = {name: known for name, known in state.files.items() if name not in state.problems}
        if self._links and self._news:
            self._receive(self._links, is_join=is_join, is_first=is_first, keep_this=keep_this)
            self._capture()
        return ExchangeResult(self._label, self._received, self._send(present), self._notices, self._met_other_diary)

    def _capture(self) -> None:
        with self._profile.writing():
            capture(self._profile.db)

    def _read(self, name: str, as_listed: str, *, has_synced_before: bool) -> None:
        """Collect a file's new documents, or record why it cannot be read. `as_listed` is its signature."""
        state, member = self._state, self._member
        is_own = name in map(member.file_name, range(SHARDS))
        state.problems.pop(name, None)
        try:
            header, documents = files.read(Path(member.subfolder, name))
            if not is_own and not member.is_same_diary(header.diary_ids):
                self._met_other_diary = True
                raise files.UnreadableFileError(OTHER_DIARY)
            is_same = is_own and documents == self._stored_shard(int(Path(name).stem))
            news = {} if is_same else new_documents(self._profile, documents, checked=self._news)
        except OSError as error:
            state.problems[name] = f"cannot be read ({error.strerror or error})"
            return
        except files.UnreadableFileError as error:
            if is_own and not isinstance(error, files.NewerFormatError):
                self._stale.add(name)
                self._notices.append(
                    f"This machine's file {name} in the sync folder could not be read, so it is written again."
                )
            else:
                state.problems[name] = str(error)
                if is_own:
                    self._take_new_id()
            state.files[name] = as_listed
            return
        state.files[name] = as_listed
        if is_own and news and has_synced_before:
            # Something else is writing this machine's files.
            self._take_new_id()
        elif is_own and not is_same:
            self._stale.add(name)
        if not set(header.diary_ids) <= set(member.diary_ids):
            self._save_membership(
                self._member._replace(diary_ids=tuple(sorted({*member.diary_ids, *header.diary_ids})))
            )
        if header.machine != self._member.machine:
            state.hosts[header.machine], state.last_seen[header.machine] = header.host, time.time()
        if news:
            self._senders[header.machine] = header.host
        merge_packed(self._news, news)

    def _stored_shard(self, shard: int) -> bytes:
        with self._profile.reading():
            return Shards(self._profile.db).stored(shard)

    def _receive(self, links: Links, *, is_join: bool, is_first: bool, keep_this: bool) -> None:
        profile, state = self._profile, self._state
        if is_join or len(self._news) > BACK_UP_ABOVE:
            profile.back_up("sync")
            # Keep the changes in memory, so that other windows can go on reading until the commit.
            profile.db.execute("PRAGMA cache_spill = OFF")
        hosts = [files.machine_name(), *state.hosts.values()]
        senders = [f"{host} ({each})" if hosts.count(host) > 1 else host for each, host in self._senders.items()]
        label = f"{SYNCED}{' and '.join(sorted(senders))}"
        with profile.change(label, bulk=True) as change:
            db = profile.db
            differences = summary.paired(merge_documents(profile, links, self._news, is_first=is_first))
            is_change = profile.journal.has_steps(change)
            if is_change and not keep_this:
                self._label, self._received = label, summary.describe(differences)
                state.change, state.label, state.received_at = change.id, label, time.time()
                state.received = summary.shortened(self._received, _MAX_LINES_STORED)
                if is_join:
                    state.joins.append(change.id)
                # The files count as read only once `_send` has finished.
                progress.save(db, replace(state, files=progress.read(db).files))
        if is_change and keep_this:
            profile.reverse_sync(change)
        elif (removed := summary.count_changes(differences, removed=True)).total() >= MANY_REMOVED:
            self._notices.append(
                f"The sync removed {summary.describe_counts(removed)}. To get them back, run "
                "`matinee sync --undo`, or press Ctrl+Y in the app."
            )

    def _send(self, present: dict[str, str]) -> bool:
        profile, state, member = self._profile, self._state, self._member
        if member.published_name != profile.name:
            with profile.writing():
                profile.db.execute("UPDATE replica SET unsent = unsent + 1")
            self._save_membership(member := member._replace(published_name=profile.name))
        with profile.reading():
            unsent: dict[int, int] = dict(profile.db.execute("SELECT shard, unsent FROM replica"))
        header = files.Header(member.machine, files.machine_name(), member.diary_ids, profile.name, len(unsent))
        sent = {}
        for shard, changes in unsent.items():
            name = member.file_name(shard)
            # A file that another program has written is not replaced until it has been read.
            if name not in present or ((changes or name in self._stale) and state.files.get(name) == present[name]):
                files.write(path := Path(member.subfolder, name), header, self._stored_shard(shard))
                with saving(path):
                    state.files[name], sent[shard] = signature(path.stat()), changes
        with profile.writing():
            query = "UPDATE replica SET unsent = 0 WHERE shard = ? AND unsent = ?"
            profile.db.executemany(query, sent.items())
            stored = progress.read(profile.db)
            stored.files, stored.problems = state.files, state.problems
            stored.hosts, stored.last_seen = state.hosts, state.last_seen
            progress.save(profile.db, stored)
        return bool(sent)


def new_id() -> str:
    return os.urandom(5).hex()

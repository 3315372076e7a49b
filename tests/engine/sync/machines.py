"""Machines with a data folder and a copy of the shared folder each, and helpers that copy files between them."""

import base64
import gzip
import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import replace

from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.viewing import Viewing
from engine.sync.syncing import Syncing
from tests.support import Diarist

HEAT, ALIEN, FARGO = "Heat (1995)", "Alien (1979)", "Fargo (1996)"


class Machine(Diarist):
    def __init__(self, library, root, folder=None):
        self.root, self.home, self.folder = root, Home(root / "home"), folder or root / "shared"
        super().__init__(library, ProfileManager(self.home).open())

    @property
    def syncing(self):
        return Syncing(self.home, self.profile, self.library)

    def plan(self, folder=None, **options):
        return self.syncing.plan_join(folder or self.folder, can_choose=False, **options)

    def join(self, folder=None, **options):
        """As with --yes."""
        return self.syncing.join(self.plan(folder, **options))

    def reverse_sync(self):
        return self.syncing.reverse(self.syncing.next_reversal())

    def sync(self, **options):
        return self.syncing.now(**options)

    def reopen(self):
        self.close()
        super().__init__(self.library, ProfileManager(self.home).open())

    def film(self, title):
        return self.finder.exactly(title)

    def record(self, title):
        return self.linked.stored(self.film(title))

    def log(self, title, day, note="", **fields):
        self.edits.log(self.film(title), Viewing(day, note=note, **fields))

    def own_files(self):
        machine = self.home.personal("sync")[self.profile.name][1]
        return sorted(self.folder.glob(f"*/{machine}/*.matinee"))

    def diary(self):
        """The whole diary and its import ledger, without row ids, which differ between machines."""
        profile = self.profile
        profile.refresh()
        db, films = profile.db, []
        for record in profile.records.values():
            row = db.execute("SELECT * FROM films WHERE id = ?", (record.id,)).fetchone()[1:]
            query = "SELECT date, stars, note, tags, rewatch, source, raw_score, edited FROM viewings WHERE film = ?"
            ledger = """SELECT fact, imported.source, date, note FROM imported
                LEFT JOIN viewings ON viewings.id = target WHERE imported.film = ?"""
            films.append(json.dumps([row, *(sorted(db.execute(q, (record.id,)), key=repr) for q in (query, ledger))]))
        query = "SELECT fact, name FROM imported LEFT JOIN lists ON lists.id = target WHERE film ISNULL"
        about = sorted((each.name, each.description, [*each.items.values()]) for each in profile.lists.values())
        return {
            "films": sorted(films),
            "about": about,
            "lists": self.lists(),
            "ledger": sorted(db.execute(query), key=repr),
        }

    def lists(self):
        records = self.profile.records
        return {
            each.name: [records[number].film.title for number in each.items] for each in self.profile.lists.values()
        }

    def titles(self):
        return sorted(record.film.title for record in self.profile.records.values())


def copy_files(source, target):
    for path in source.own_files():
        deliver(target, path.relative_to(source.folder), path.read_bytes())


def deliver(target, name, content):
    path = target.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)


def join(*machines):
    """Each has the earlier ones' files by the time that it joins."""
    for at, each in enumerate(machines):
        for earlier in machines[:at]:
            copy_files(earlier, each)
        each.join()
    settle(*machines)
    return machines


def settle(*machines):
    """Sync and copy files until nobody has anything to send, and check that all have the same diary."""
    for turn in range(8):
        sent = [each.sync().sent for each in machines]
        for source in machines:
            for target in machines:
                if source.folder != target.folder:
                    copy_files(source, target)
        if turn and not any(sent):
            break
    else:
        raise AssertionError("The machines never stop sending.")
    first, *others = (each.diary() for each in machines)
    assert all(other == first for other in others)


def undo_join(profile):
    """The first release let undo reverse a join, and a profile may still be paused because of that."""
    with profile.writing():
        (change,) = profile.journal.syncs()
        profile.journal.replay(change, redo=False)
        profile.db.execute("UPDATE meta SET value = 'undone' WHERE name = 'revision'")
    profile.refresh()


def copy_of(machine, root):
    shutil.copytree(machine.home.folder, root / "home")
    return Machine(machine.library, root, machine.folder)


def edit(machine, title=HEAT, **fields):
    machine.edits.log(machine.film(title), replace(machine.record(title).viewings[0], **fields))


def entries(machine, title=FARGO):
    machine.profile.refresh()
    return sorted((each.date, each.note) for each in machine.record(title).viewings)


def decompressed(path):
    """A file's bytes, including the decompressed form of anything compressed in it."""
    data = path.read_bytes()
    if path.suffix == ".matinee":
        return gzip.decompress(data)
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as db:
            data += b"".join(zlib.decompress(each) for (each,) in db.execute("SELECT pages FROM replica"))
            for packed in re.findall(r"[\w+/=]{40,}", str(db.execute("SELECT value FROM meta").fetchall())):
                with suppress(ValueError, zlib.error):
                    data += zlib.decompress(base64.b64decode(packed))
    return data

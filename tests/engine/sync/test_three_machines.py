"""Random edits, undos, delays, repeats, reordering, cut files, skewed clocks and kills, on three machines."""

import os
import random
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from engine.errors import MatineeError
from engine.profiles.editing import edits
from engine.profiles.replica import capture, receive, shards, versions
from engine.profiles.store import profile
from engine.sync import files
from tests.engine.sync.machines import copy_files, deliver, settle
from tests.support import bring

TITLES = ("Heat (1995)", "Alien (1979)", "Fargo (1996)", "Jaws (1975)")
DAYS = ("2024-01-01", "2024-01-02", "2024-01-03", None)
LISTS = ("Best", "Worst")
EXPORT = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n" + "".join(
    f"2020-01-01,{name},{year},https://boxd.it/{year},3,,,2020-01-01\n"
    for name, year in (("Heat", 1995), ("Zzyx", 2001))
)
SEEDS = int(os.environ.get("MATINEE_SYNC_SEEDS", 6))


class Killed(BaseException):
    pass


class World:
    """Every note and tag is a new word. It may be missing at the end only if a machine that had it removed it."""

    def __init__(self, machines, rng, monkeypatch):
        self.machines, self.rng, self.monkeypatch = machines, rng, monkeypatch
        self.skews = {each: rng.choice([0, -400, 4000]) * 86_400 for each in machines}
        self.in_transit, self.written, self.taken_away, self.count = [], set(), set(), 0

    def words(self, machine):
        return set(re.findall(r"word\d+x", str(machine.diary())))

    def word(self):
        self.count += 1
        return f"word{self.count}x"

    def step(self):
        rng, machine = self.rng, self.rng.choice(self.machines)
        skew = self.skews[machine]
        self.monkeypatch.setattr(edits, "_now", lambda: (datetime.now() + timedelta(seconds=skew)).isoformat()[:19])
        for module in (capture, receive):
            self.monkeypatch.setattr(
                module, "new_version_id", lambda at: versions.new_version_id((at or 0) + skew * 1000)
            )
        rng.choices([self.edit, self.sync, self.sync_and_die, self.deliver], [8, 4, 1, 5])[0](machine)

    def edit(self, machine):
        rng, before, change = self.rng, self.words(machine), machine.edits
        film, name = machine.film(rng.choice(TITLES)), rng.choice(LISTS)
        record, found = machine.linked.stored(film), change.find_list(name)
        choices = [
            lambda: change.rate(film, rng.choice([None, 1, 2.5, 5])),
            lambda: change.mark(film, rng.choice(["liked", "wanted", "seen", "hidden"]), rng.random() < 0.6),
            lambda: machine.log(film.label, rng.choice(DAYS), self.word()),
            lambda: change.add_to_list(film, name),
            lambda: change.add_to_list(film, name),
            lambda: change.forget(film),
            lambda: self.reverse_sync(machine),
            lambda: machine.profile.undo(redo=rng.random() < 0.3),
        ]
        if record:
            one_item = f"(SELECT max(id) FROM list_items WHERE film = {record.id})"
            choices += [
                lambda: self.write(machine, f"films SET wanted_note = ? WHERE id = {record.id}"),
                lambda: self.write(machine, f"list_items SET note = ? WHERE id = {one_item}"),
            ]
        if record and record.viewings:
            viewing = rng.choice(record.viewings)
            choices += 2 * [
                lambda: change.log(film, replace(viewing, note=self.word())),
                lambda: change.log(film, replace(viewing, tags=(*viewing.tags[1:], self.word()))),
                lambda: change.log(film, replace(viewing, date=rng.choice(DAYS))),
                lambda: change.delete_viewing(film, viewing),
            ]
        if found:
            on_it = [machine.linked.film(machine.profile.records[number]) for number in found.items]
            choices += [
                lambda: change.delete_list(found),
                lambda: self.write(machine, f"lists SET description = ? WHERE id = {found.id}"),
                lambda: change.edit_list(found, name=rng.choice(LISTS)),
                lambda: change.remove_from_list(film, found),
                *[lambda: change.move_in_list(rng.choice(on_it), found, rng.randint(1, len(on_it)))] * (len(on_it) > 1),
            ]
        with suppress(MatineeError):
            rng.choice(choices)()
        after = self.words(machine)
        self.written |= after - before
        self.taken_away |= before - after

    def reverse_sync(self, machine):
        if not (reversal := machine.syncing.next_reversal()).is_join:
            machine.syncing.reverse(reversal)

    def write(self, machine, update):
        with machine.profile.change("An edit that syncing has never heard of"):
            machine.profile.db.execute(f"UPDATE {update}", (self.word(),))

    def sync(self, machine):
        machine.sync(keep=self.rng.choice(["all", "this"]) if machine.syncing.status().paused else None)
        for path in machine.own_files():
            self.in_transit.append((machine, path.relative_to(machine.folder), path.read_bytes()))

    def sync_and_die(self, machine):
        """Just before or after any one commit or file."""
        left = self.rng.randrange(8)

        def killable(work):
            def wrapped(*args, **options):
                nonlocal left
                if (left := left - 1) < 0:
                    if self.rng.random() < 0.5:
                        work(*args, **options)
                    raise Killed
                return work(*args, **options)

            return wrapped

        with self.monkeypatch.context() as patch, suppress(Killed):
            for owner, name in ((files, "write"), (shards.Shards, "save"), (profile.Profile, "_committed")):
                patch.setattr(owner, name, killable(getattr(owner, name)))
            self.sync(machine)
        machine.reopen()

    def deliver(self, machine):
        """Mostly recent files, but also old ones again, in any order, and now and then cut short."""
        rng = self.rng
        for source, name, content in [
            *rng.sample(self.in_transit, min(2, len(self.in_transit))),
            *self.in_transit[-8:],
        ]:
            if source is not machine and rng.random() < 0.8:
                deliver(machine, name, content if rng.random() < 0.9 else content[: rng.randrange(len(content))])


# In 20 and 140, a list and its films arrive far apart.
@pytest.mark.parametrize("seed", sorted({*range(SEEDS), 20, 140}))
def test_three_machines_end_the_same_and_lose_no_confirmed_change(machine, monkeypatch, tmp_path, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(versions, "urandom", rng.randbytes)
    machines = [machine(folder=None) for _ in range(3)]
    world = World(machines, rng, monkeypatch)
    for each in machines:
        if rng.random() < 0.6:
            bring(each, tmp_path / "diary.csv", EXPORT)
        for _ in range(3):
            world.edit(each)
        if each is not machines[0]:
            copy_files(machines[0], each)
        each.join()
    for _ in range(120):
        world.step()
    for each in machines:
        world.sync(each)
    settle(*machines)
    assert world.written - world.taken_away <= world.words(machines[0])
    assert len(set(machines[0].titles())) == len(machines[0].titles())
    assert not any(each.syncing.status().problems for each in machines)
    # Whatever the clocks say, a change made after seeing all the others wins.
    last = rng.choice(machines)
    last.edits.rate(last.film(TITLES[0]), 4)
    settle(*machines)
    assert [each.record(TITLES[0]).stars for each in machines] == [4, 4, 4]

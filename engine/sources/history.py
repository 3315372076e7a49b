"""Adding what was watched on a media server to one profile's diary, through the importer.

A server keeps only a count and a last date for each film. So each list is compared with the one before it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.dates import neighbouring_days
from engine.errors import MatineeError
from engine.home import Home
from engine.importing.batch import ImportBatch, ImportEntry, RowLocation
from engine.importing.importer import import_batch
from engine.importing.merge.record_matcher import MatchedRecord, RecordMatcher
from engine.profiles.ledger.entries import MarkClaim, ViewingClaim
from engine.profiles.ledger.rows import read_rows
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record
from engine.profiles.store.stable_ids import digest
from engine.profiles.viewing import Viewing
from engine.progress import Progress, silent
from engine.sources.adapter import Watched
from engine.sources.availability import rows_version
from engine.sources.manager import SourceManager
from engine.sources.remote.sign_in import Remote
from engine.sources.store import NOT_A_FILM, Source, SourceStore
from engine.text import counted

_SETTING = "server-history"
_USUAL_MINUTES, _FIRST_YEAR = 120, 1990


class Known(NamedTuple):
    """What the server said about an item when it was last dealt with."""

    times: int
    last_at: str | None


# Stands for an item that is doubtful from the start, until the person answers.
_UNANSWERED = Known(0, None)


class Play(NamedTuple):
    """A film that the server says was watched."""

    key: str  # a checksum of the item's key
    film: Film  # as the server describes it
    shown: Film  # the catalogue's, if it has the film
    watched: Watched
    day: str | None  # None if the film can only be marked as seen

    def __str__(self) -> str:
        return f"{self.day or 'no date':<10}  {self.shown.label}"

    def question(self, source: Source) -> str:
        return f"{self.shown.label} was played again on {source.name} on {self.day}. Did you watch it to the end?"


@dataclass
class Plan:
    """What a source's last list would add."""

    source: Source
    known: dict[str, Known]  # as it will be once the plan is carried out
    new: list[Play] = field(default_factory=list)
    in_diary: list[Play] = field(default_factory=list)
    # Films that were seen before and played again, where the server cannot say whether they were finished.
    doubtful: list[Play] = field(default_factory=list)

    def __str__(self) -> str:
        dated = sum(bool(play.day) for play in self.new)
        parts = {
            f"{counted(dated, 'viewing')} to add": True,
            f"{counted(len(self.new) - dated, 'film')} to mark as seen": len(self.new) > dated,
            f"{len(self.in_diary):,} that your diary knows of": self.in_diary,
            f"{counted(len(self.doubtful), 'film')} to ask you about": self.doubtful,
        }
        return f"{self.source.adapter.location} has {', '.join(part for part, shown in parts.items() if shown)}."


class News(NamedTuple):
    source: Source
    added: list[Play]
    doubtful: list[Play]

    def __str__(self) -> str:
        if not self.added:
            return f"Nothing new was watched on {self.source.name}."
        what = self.added[0].shown.label if len(self.added) == 1 else counted(len(self.added), "film")
        return f"Added {what} to your diary from {self.source.name}."

    @property
    def doubt(self) -> str:
        """Empty if there is nothing to ask."""
        what = self.doubtful[0].shown.label if len(self.doubtful) == 1 else counted(len(self.doubtful), "film")
        return f"You may have rewatched {what} on {self.source.name}." if self.doubtful else ""


class ServerHistory:
    def __init__(self, home: Home, linked: LinkedProfile) -> None:
        self._home, self._linked, self._name = home, linked, linked.profile.name

    def is_on(self, source: Source) -> bool:
        return self._known(source) is not None

    def fresh_plan(self, sources: SourceManager, source: Source, progress: Progress = silent) -> Plan:
        """Refresh the source first. An old list may be from before somebody else signed in."""
        if not source.kind.has_history:
            raise MatineeError(f"“{source.name}” keeps no record of what was watched. Only media servers do.")
        if (source := sources.refresh(source, progress)).error:
            raise MatineeError(source.failure)
        return self._plan(source)

    def _plan(self, source: Source) -> Plan:
        """Changes nothing, and reads only the last known list."""
        before = self._known(source)
        plan = Plan(source, dict(before or {}))
        plays = list(self._changed(plan))
        days: set[tuple[MatchedRecord, str | None]] = set()
        for play, matched in zip(plays, self._records(source, plays), strict=True):
            earlier = plan.known.get(play.key)
            plan.known[play.key] = _known_after(play)
            # A server may have several copies of a film, which share one record of what was watched.
            if (matched, play.day) in days:
                continue
            days.add((matched, play.day))
            if _is_in_diary(play, matched, source.kind.label):
                plan.in_diary.append(play)
            elif play.day and _may_be_a_sample(play, earlier, matched, source.kind.label, is_first=before is None):
                plan.doubtful.append(play)
                plan.known[play.key] = earlier or _UNANSWERED
            else:
                plan.new.append(play)
        plan.new.sort(key=lambda play: play.day or "")
        return plan

    def carry_out(self, plan: Plan, progress: Progress = silent) -> News:
        """Import the plan as one change, and turn the history on if it is not."""
        source = plan.source
        # What the diary has is imported too, so that the ledger remembers it if the viewing is deleted.
        if plays := [*plan.new, *(play for play in plan.in_diary if play.day)]:
            batch = ImportBatch(f"what was watched on {source.name}", entries=_entries(source, plays))
            batch.add_source(source.kind.label)
            import_batch(self._linked, batch, progress)
        if plan.known != self._known(source):
            self._remember(source, {"account": _account(source), "known": plan.known})
        return News(source, plan.new, plan.doubtful)

    def update(self, source: Source) -> News | None:
        """None unless the history is on. What was imported and then undone is not imported again."""
        return self.carry_out(self._plan(source)) if self.is_on(source) else None

    def settle(self, source: Source, *, finished: Sequence[Play] = (), sampled: Sequence[Play] = ()) -> News:
        """Log the possible rewatches that were finished, and stop asking about those and the sampled ones."""
        if (known := self._known(source)) is None:
            raise self._not_on(source)
        known |= {play.key: _known_after(play) for play in (*finished, *sampled)}
        return self.carry_out(Plan(source, known, list(finished)))

    def stop(self, source: Source) -> str:
        if not self.is_on(source):
            raise self._not_on(source)
        self._remember(source, None)
        return f"What you watch on {source.name} is no longer added. Your diary has not changed."

    def _not_on(self, source: Source) -> MatineeError:
        return MatineeError(f"What is watched on {source.name} is not being added to “{self._name}”.")

    def _changed(self, plan: Plan) -> Iterator[Play]:
        with SourceStore(self._home.sources).reading() as tables:
            entries, corrections = tables.entries(plan.source), tables.corrections(plan.source)
            version = rows_version(self._linked.library)
            has_rows = any(each.id == plan.source.id and each.library.startswith(version) for each in tables.sources())
        for item, row in ((entry.item, entry.row) for entry in entries):
            key, watched, film = digest(item.key), item.watched, corrections.get(item.key, item.film)
            if watched is None:
                plan.known.pop(key, None)
            elif film != NOT_A_FILM and _has_changed(watched, plan.known.get(key)):
                # If a film has been started again, the date of its viewing is lost.
                is_lost = watched.is_partway and key not in plan.known
                details = Film(film.title, film.year, imdb=film.imdb, tmdb=film.tmdb, other_titles=film.other_titles)
                shown = self._linked.film_at(row) if has_rows and row is not None else details
                yield Play(key, details, shown, watched, None if is_lost else _day(watched, item.film.runtime))

    def _records(self, source: Source, plays: list[Play]) -> list[MatchedRecord]:
        """The record that the importer would give each play to."""
        if not plays:
            return []
        entries = _entries(source, plays)
        matcher = RecordMatcher(self._linked, read_rows(self._linked.profile.db), entries)
        for entry in entries:
            matcher.assign(entry)
        record_of = {entry: matched for matched in matcher.matched_records for entry in matched.entries}
        return [record_of[entry] for entry in entries]

    def _known(self, source: Source) -> dict[str, Known] | None:
        """None if the history is off, or was turned on for another account."""
        match self._settings().get(str(source.id)):
            case {"account": account, "known": dict(known)} if account == _account(source):
                return {key: Known(*value) for key, value in known.items()}
        return None

    def _settings(self) -> dict[str, object]:
        return self._home.personal(_SETTING).get(self._name) or {}

    def _remember(self, source: Source, value: object) -> None:
        settings = self._settings() | {str(source.id): value}
        self._home.remember_personal(_SETTING, {self._name: {key: each for key, each in settings.items() if each}})


def _account(source: Source) -> str:
    adapter = source.adapter
    return adapter.token_owner if isinstance(adapter, Remote) else ""


def _has_changed(watched: Watched, earlier: Known | None) -> bool:
    if earlier is None:
        return True
    if watched.counts_starts:
        return not watched.is_partway and watched.last_at != earlier.last_at
    return watched.times > earlier.times


def _known_after(play: Play) -> Known:
    # Finishing a film changes neither a count of starts nor the time of the last one.
    return Known(play.watched.times, None if play.watched.is_partway else play.watched.last_at)


def _day(watched: Watched, minutes: int | None) -> str | None:
    """The local day on which the film began. None for a time that no clock in order would give."""
    at = datetime.fromisoformat(watched.last_at) if watched.last_at else None
    if at is None or not _FIRST_YEAR <= at.year <= datetime.now().year + 1:
        return None
    # Kodi gives midnight for a date that it read from an .nfo file.
    is_only_a_date = at.tzinfo is None and at.time() == time()
    if not (watched.counts_starts or is_only_a_date):
        at -= timedelta(minutes=minutes or _USUAL_MINUTES)
    return str(at.astimezone().date()) if at.astimezone(UTC) < datetime.now(UTC) + timedelta(1) else None


def _is_in_diary(play: Play, matched: MatchedRecord, origin: str) -> bool:
    """Whether the importer will pair the play with a viewing, which may be one that the person has deleted."""
    if play.day is None:
        return matched.record.watched or any(claim.mark == "seen" for claim in matched.ledger.of(MarkClaim))
    claims = matched.ledger.of(ViewingClaim)
    own = [claim for claim in claims if claim.origin == origin]
    if any(claim.key == play.watched.last_at for claim in own):
        return True
    dates = [(each.id, each.date) for each in matched.record.viewings] + [(each.target, each.date) for each in claims]
    taken = {claim.target for claim in own}
    return any(day == play.day or (day in neighbouring_days(play.day) and number not in taken) for number, day in dates)


def _may_be_a_sample(play: Play, earlier: Known | None, matched: MatchedRecord, origin: str, *, is_first: bool) -> bool:
    """A server also changes the date of a film that was finished long ago if somebody plays a minute of it."""
    watched = play.watched
    if earlier is not None:
        return watched.counts_starts or watched.is_partway or earlier == _UNANSWERED
    if any(claim.origin == origin for claim in matched.ledger.of(ViewingClaim)):
        return True
    if watched.counts_starts:
        return is_first and watched.times > 1 and matched.record.watched
    # The diary's viewings may be all that the server has counted.
    return is_first and watched.times <= len(matched.record.viewings)


def _entries(source: Source, plays: Sequence[Play]) -> list[ImportEntry]:
    origin = source.kind.label
    return [
        ImportEntry(
            RowLocation(source.name, number),
            origin,
            Record(0, play.film, seen=not play.day, viewings=(Viewing(play.day, source=origin),) if play.day else ()),
            # The time is the viewing's id, so a machine in another time zone does not add it again.
            play.watched.last_at,
        )
        for number, play in enumerate(plays, 1)
    ]

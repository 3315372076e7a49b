"""Telling whether a spreadsheet is an earlier one corrected, a part of one, or another one altogether.

A name proves nothing: next year's log may have it too. So the rows decide, and doubt keeps what is there.
"""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from engine.catalogue.titles import split_closing_year, title_key, with_article_first
from engine.errors import AmbiguousFileError
from engine.profiles.linked import LinkedProfile
from engine.transfer import own_csv
from engine.transfer.batch import EARLIER, ENDINGS, SPREADSHEET, Batch, Entry, Memory, SkipKind
from engine.transfer.identities import Identities, Subject
from engine.transfer.ledger import Ledger
from engine.transfer.pairing import Likeness, Pair, Pairing, has_similar_titles, pair_rereading, pair_rows
from engine.transfer.report import Absent
from engine.transfer.sheet_rows import SheetRow, note_of, remembered_rows, said_by
from engine.transfer.sparing import are_few, as_part, spare_doubtful

_COMPARED, _MANY_ROWS, _SIMILAR_NOTE = 12, 10, 50
# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"( ?\(\d+\)| -? ?copy( \d+)?)$")


@dataclass(slots=True)
class Revision:
    """What one sheet said about one record, and says now."""

    sheet: str
    pairs: list[Pair] = field(default_factory=list)
    added: list[SheetRow] = field(default_factory=list)
    removed: list[SheetRow] = field(default_factory=list)
    # Not in the file, and standing all the same.
    kept: list[SheetRow] = field(default_factory=list)
    # The rows of the file, in its order.
    present: list[SheetRow] = field(default_factory=list)

    @property
    def of_export(self) -> bool:
        """An export speaks for all that the profile held, not only for what it once brought in."""
        return self.sheet.startswith(own_csv.EXPORT)

    @property
    def before(self) -> list[SheetRow]:
        return [*self.kept, *self.removed, *(pair.old for pair in self.pairs)]

    @property
    def after(self) -> list[SheetRow]:
        return [*self.kept, *self.present]

    @property
    def corrects(self) -> bool:
        return bool(self.removed) or any(pair.old.said != pair.new.said for pair in self.pairs)


@dataclass
class _Earlier:
    id: str
    name: str | None = None  # None for an export, which may be saved under any
    digest: str = ""
    columns: frozenset[str] = frozenset()
    rows: list[SheetRow] = field(default_factory=list)
    memory: Memory | None = None
    # The fingerprint of the file that it last was, and the fact that has it.
    content: str = ""
    content_memory: Memory | None = None


class _Verdict(Enum):
    CORRECTED = auto()
    REREAD = auto()
    PART = auto()
    UNCLEAR = auto()
    ANOTHER = auto()


class Versions:
    """Works out, for each spreadsheet of a batch, what it changes about each record."""

    def __init__(self, linked: LinkedProfile, batch: Batch, identities: Identities, ledger: Ledger) -> None:
        self._linked, self._batch, self._identities, self._ledger = linked, batch, identities, ledger
        self.revisions: dict[Subject, dict[str, Revision]] = defaultdict(dict)
        # The entries that say just what their sheet said last time.
        self.unchanged: set[Entry] = set()
        self.absent: list[Absent] = []
        self._earlier: dict[str, _Earlier] = {}
        self._sheets_of: dict[Subject, set[str]] = defaultdict(set)
        self._used_ids: set[str] = set()
        if batch.sheets:
            self._recall()
            files = self._rows_by_file()
            # A file that is just as it was has first claim to its earlier self.
            digests = {file: _digest(rows) for file, rows in files.items()}
            for file in [file for file, rows in files.items() if not self._is_unchanged(rows, digests[file])]:
                self._compare(file, files[file], digests[file])
        self._earlier.clear()
        self._sheets_of.clear()

    def _recall(self) -> None:
        for (sheet, name, digest, columns), memory in self._ledger.of_kind("sheet", str, str, str, str):
            self._earlier[sheet] = _Earlier(sheet, name, digest, frozenset(columns.split()), memory=memory)
        for (sheet, content), memory in self._ledger.of_kind("sheet file", str, str):
            if earlier := self._earlier.get(sheet):
                earlier.content, earlier.content_memory = content, memory
        for subject in self._identities.recorded.values():
            for row in remembered_rows(subject):
                if row.sheet not in self._earlier:
                    self._earlier[row.sheet] = _Earlier(row.sheet, _name(row.sheet.removeprefix(f"{SPREADSHEET} ")))
                self._earlier[row.sheet].rows.append(row)
                self._sheets_of[subject].add(row.sheet)
        self._used_ids = set(self._earlier)

    def _rows_by_file(self) -> dict[str, list[SheetRow]]:
        rows = defaultdict(list)
        subjects = {entry: subject for subject in self._identities.subjects for entry in subject.entries}
        for entry in self._batch.entries:
            if entry.source == SPREADSHEET:
                film = entry.record.film
                row = SheetRow("", subjects[entry], film.title, film.year, said_by(entry), entry=entry)
                rows[entry.place.file].append(row)
        return rows

    def _is_unchanged(self, rows: list[SheetRow], digest: str) -> bool:
        same = next((each for each in self._earlier.values() if each.digest == digest), None)
        if same is None or self._batch.answers.earlier == "replace" or not all(row.subject.record.id for row in rows):
            return False
        self.unchanged |= {row.entry for row in rows if row.entry}
        del self._earlier[same.id]
        return True

    def _compare(self, file: str, rows: list[SheetRow], digest: str) -> None:
        earlier, pairing, verdict = self._choose(file, rows, digest)
        if earlier.name is None and not pairing.differences:
            self.unchanged |= {row.entry for row in rows if row.entry}
            return
        self._earlier.pop(earlier.id, None)
        self._used_ids.add(earlier.id)
        self._ledger.forget(earlier.memory)
        columns = " ".join(sorted(self._batch.sheets[file].columns))
        self._ledger.learn(SPREADSHEET, "sheet", earlier.id, _name(file), digest, columns)
        self._ledger.forget(earlier.content_memory)
        if verdict is _Verdict.PART:
            pairing = as_part(pairing, renamed=earlier.name not in (None, _name(file)))
        elif not self._batch.sheets[file].is_matinees:
            self._ledger.learn(SPREADSHEET, "sheet file", earlier.id, self._batch.sheets[file].content)
        if verdict is _Verdict.CORRECTED and self._batch.answers.earlier != "replace":
            spare_doubtful(pairing)
        self._follow_new_titles(pairing)
        self._share_out(file, earlier.id, pairing, whole=verdict is not _Verdict.PART)
        for row in rows:
            self._revision(row.subject, earlier.id).present.append(row)

    def _choose(self, file: str, rows: list[SheetRow], digest: str) -> tuple[_Earlier, Pairing, _Verdict]:
        answer, name = self._batch.answers.earlier, _name(file)
        content = self._batch.sheets[file].content
        if answer != "keep" and (same := next((e for e in self._earlier.values() if e.content == content), None)):
            return same, pair_rereading(same.rows, rows), _Verdict.REREAD
        candidates = [] if answer == "keep" else self._candidates(file, rows)
        compared = [(each, pair_rows(each.rows, rows, self._is_misspelling)) for each in candidates]
        compared.sort(key=lambda each: (each[0].name not in (None, name), each[1].differences))
        for earlier, pairing in compared:
            verdict = self._verdict(file, earlier, pairing)
            if answer == "replace" and (earlier.name == name or verdict is not _Verdict.ANOTHER):
                return earlier, pairing, _Verdict.CORRECTED
            if verdict is _Verdict.UNCLEAR:
                cause = f"{file} is like an earlier sheet of that name, but every row has another date or title."
                raise AmbiguousFileError(cause, "earlier", EARLIER)
            if verdict is not _Verdict.ANOTHER:
                return earlier, pairing, verdict
        sheet = digest[:8]
        while sheet in self._used_ids or own_csv.EXPORT + sheet in self._used_ids:
            sheet += "+"
        if self._batch.sheets[file].is_matinees and answer != "keep":
            presumed = own_csv.presumed_export(self._linked, own_csv.EXPORT + sheet, rows)
            pairing = pair_rows(presumed, rows)
            telling = (Likeness.SAME,) if len(rows) >= _MANY_ROWS else (Likeness.SAME, Likeness.FIRM)
            if pairing.count(*telling) > len(rows) / 2:
                _keep_unlike_notes(pairing)
                return _Earlier(own_csv.EXPORT + sheet), pairing, _Verdict.PART
        return _Earlier(sheet, name), Pairing(missing=[], added=rows), _Verdict.ANOTHER

    def _is_misspelling(self, old: SheetRow, new: SheetRow) -> bool:
        """Of two rows of one day. A film of the library is no slip of the pen, and nor is a sequel's number."""
        linked = self._linked.links.row_of
        if old.subject.record.id in linked or re.findall(r"\d+", old.title) != re.findall(r"\d+", new.title):
            return False
        found = new.subject.match
        is_known = new.subject.record.id in linked or bool(found and (found.row is not None or found.candidates))
        return bool(old.said.date or is_known) and has_similar_titles(old, new)

    def _candidates(self, file: str, rows: list[SheetRow]) -> list[_Earlier]:
        """The likelier first, where they differ from the file alike."""
        exports = []
        if self._batch.sheets[file].is_matinees:
            db, subjects = self._linked.profile.db, self._identities.recorded
            remembered = own_csv.remembered_exports(db, subjects, self._batch.saved_at)
            exports = [_Earlier(sheet, rows=rows) for sheet, rows in remembered.items() if sheet not in self._used_ids]
        shared = Counter(sheet for row in rows for sheet in self._sheets_of.get(row.subject, ()))
        name = _name(file)
        sheets = [each for each in self._earlier.values() if shared[each.id] or each.name == name]
        sheets.sort(key=lambda each: (each.name == name, shared[each.id]))
        return [*sheets[-_COMPARED:], *exports][::-1]

    def _verdict(self, file: str, earlier: _Earlier, pairing: Pairing) -> _Verdict:
        same, firm = pairing.count(Likeness.SAME), pairing.count(Likeness.SAME, Likeness.FIRM)
        old_count, new_count = len(earlier.rows), len(pairing.pairs) + len(pairing.added)
        if earlier.name not in (None, _name(file)):
            return _Verdict.PART if firm > 1 and same >= max(old_count, new_count) / 2 else _Verdict.ANOTHER
        if earlier.columns - self._batch.sheets[file].columns:
            agreeing = sum(pair.new.said.filled_from(pair.old.said) == pair.old.said for pair in pairing.pairs)
            return _Verdict.PART if agreeing >= new_count / 2 else _Verdict.ANOTHER
        weak, missing = pairing.count(Likeness.WEAK), [row for row in pairing.missing if row.removable]
        if not firm:
            if not pairing.pairs or pairing.missing or pairing.added:
                return _Verdict.ANOTHER
            if not weak:
                return _Verdict.CORRECTED
            same_films = all(
                pair.old.subject is pair.new.subject or has_similar_titles(pair.old, pair.new) for pair in pairing.pairs
            )
            return _Verdict.UNCLEAR if same_films else _Verdict.ANOTHER
        sure = [pair for pair in pairing.pairs if pair.likeness is not Likeness.WEAK]
        few_missing = are_few(len(missing), old_count, len(pairing.pairs))
        # A new year's log may carry over the films still to see, and nothing else.
        starts_afresh = (
            any(row.said.viewed for row in missing)
            and any(row.said.date for row in pairing.added)
            and not any(pair.old.said.watched for pair in sure)
        )
        if few_missing and weak <= len(sure) and not starts_afresh:
            return _Verdict.CORRECTED
        # Somebody else's export has the same films too, but seldom the same rows.
        if earlier.name is None and same <= firm / 2:
            return _Verdict.ANOTHER
        return _Verdict.PART if firm > min(old_count, new_count) / 2 else _Verdict.ANOTHER

    def _follow_new_titles(self, pairing: Pairing) -> None:
        """An own film whose title or year was mended is the same record, with all that was done to it here."""
        old_rows = Counter(row.subject for row in [*pairing.missing, *(pair.old for pair in pairing.pairs)])
        moves = Counter((pair.old.subject, pair.new.subject) for pair in pairing.pairs)
        followed: dict[Subject, Subject] = {}
        for (old, new), count in moves.items():
            is_free = not old.entries and not new.record.id and new not in followed and new not in self.revisions
            if is_free and count == old_rows[old] and len(self._sheets_of.get(old, ())) <= 1 and self._may_retitle(old):
                self._identities.take_over(old, new)
                followed[new] = old
        for row in [*pairing.added, *(pair.new for pair in pairing.pairs)]:
            row.subject = followed.get(row.subject, row.subject)
        for pair in pairing.pairs:
            self._follow_spelling(pair.old, pair.new)

    def _follow_spelling(self, old: SheetRow, new: SheetRow) -> None:
        subject = old.subject
        respelled = subject is new.subject and (old.title, old.year) != (new.title, new.year)
        if respelled and subject.film.title == old.title and self._may_retitle(subject):
            subject.film = replace(subject.film, title=new.title, year=new.year or subject.film.year)
            subject.match = None

    def _may_retitle(self, subject: Subject) -> bool:
        record = subject.record
        is_own = record.id not in self._linked.links.row_of and not record.correction
        return is_own and all(memory.source == SPREADSHEET for memory in subject.ledger)

    def _share_out(self, file: str, sheet: str, pairing: Pairing, *, whole: bool) -> None:
        for pair in pairing.pairs:
            if pair.old.subject is pair.new.subject:
                self._revision(pair.old.subject, sheet).pairs.append(pair)
            else:
                self._revision(pair.old.subject, sheet).removed.append(pair.old)
                self._revision(pair.new.subject, sheet).added.append(pair.new)
        for row in pairing.added:
            self._revision(row.subject, sheet).added.append(row)
        # A row that could not be read is still in the file.
        unread = {
            title_key(with_article_first(split_closing_year(each.title)[0]))
            for each in (self._batch.skipped if pairing.missing else ())
            if each.kind is SkipKind.BAD_VALUE and each.place.file == file
        }
        absent = 0
        for row in pairing.missing:
            revision = self._revision(row.subject, sheet)
            if title_key(row.title[:80]) in unread:
                revision.kept.append(row)
            elif whole and (row.removable or self._batch.answers.earlier == "replace"):
                revision.removed.append(row)
            else:
                revision.kept.append(row)
                absent += 1
        if absent:
            self.absent.append(Absent(file, absent))

    def _revision(self, subject: Subject, sheet: str) -> Revision:
        revisions = self.revisions[subject]
        if sheet not in revisions:
            revisions[sheet] = Revision(sheet)
        return revisions[sheet]


def _keep_unlike_notes(pairing: Pairing) -> None:
    """With no record of what was exported, only a note that is much like the one here is a correction of it."""
    for pair in pairing.pairs:
        if pair.old.said.note != pair.new.said.note and pair.new.entry:
            here = next((each.note for each in pair.old.subject.record.viewings if each.id == pair.old.target), "")
            if fuzz.ratio(here[:2000], note_of(pair.new.entry)[:2000]) < _SIMILAR_NOTE:
                pair.old.said = pair.old.said._replace(note="")


def _name(file: str) -> str:
    """The same for a sheet in another folder, in another format or as a second copy."""
    name = PurePosixPath(file).name.casefold()
    for ending in ENDINGS:
        name = name.replace(ending, "")
    return _COPY.sub("", name)


def _digest(rows: list[SheetRow]) -> str:
    """Of what the rows say, however the file was saved."""
    said = (ascii((row.title, row.year, row.entry and row.entry.record.film.imdb, tuple(row.said))) for row in rows)
    return hashlib.sha256(f"[{', '.join(said)}]".encode()).hexdigest()[:24]

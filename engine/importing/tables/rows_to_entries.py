"""Turning a table's rows into entries. Every table goes through here, whoever wrote it."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import TypeVar

from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits, genre_names
from engine.dates import DateOrder, parse_datetime
from engine.errors import MatineeError
from engine.importing.batch import (
    SPREADSHEET,
    ImportEntry,
    MappedTable,
    OddCell,
    OnList,
    RowLocation,
    SkipKind,
    SkipRowError,
)
from engine.importing.mapping import BLANK, ColumnMapping, Meaning, Role
from engine.importing.tables import questions
from engine.importing.tables.cell_values import YES, parse_imdb_id, parse_title, parse_year, rated_record, whole_number
from engine.importing.tables.column_types import is_episode, is_year
from engine.importing.tables.infer_mapping import status_key
from engine.importing.tables.table import Service, Table, TableRow, table_fingerprint
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.stars import number
from engine.tables import BLANKS
from engine.text import LONGEST_NOTE, plain_digits, split_tags, storable

_FIRST_ROWS = 5
_SEEN = (Meaning.WATCHED, Meaning.REWATCHED, Meaning.LIKED)
# In these columns "N/A" or a dash is a real value. In any other it means a blank.
_VERBATIM = (Role.TITLE, Role.TAGS, Role.LISTS)
_TOTALS = ("total", "totals", "grand total", "average", "average rating")
Value = TypeVar("Value")


def add_entries(table: Table, service: Service, mapping: ColumnMapping) -> None:
    """A row is skipped only if it is not a film, has no title or exceeds a limit. An odd cell goes into its note."""
    batch, file, rows = table.context.batch, str(table.path), _RowReader(table, service, mapping)
    batch.add_source(service.source)
    start = len(batch.entries)
    for line_number, cells in table.rows:
        line = rows.line(RowLocation(file, line_number), cells)
        try:
            batch.entries.append(rows.entry(line))
        except MatineeError as error:
            batch.skip(line.location, line.values.get(Role.TITLE) or line.values.get(Role.IMDB, ""), error)
    if service.doubt and rows.doubtful:
        raise questions.unknown_titles(table.path, service.doubt.reason, list(rows.doubtful))
    if rows.undecided:
        raise questions.unknown_status(table.path, rows.undecided)
    batch.tables.append(MappedTable(file, service.source, mapping, tuple(batch.entries[start : start + _FIRST_ROWS])))
    has_chosen_kind = mapping.kind and mapping.kind != table.named_kind
    may_be_misread = table.context.is_one_file or has_chosen_kind or table.answers.kind or mapping.viewer
    if may_be_misread and service.source != SPREADSHEET:
        batch.file_fingerprints[file] = table_fingerprint(table)


class _RowReader:
    def __init__(self, table: Table, service: Service, mapping: ColumnMapping) -> None:
        self._table, self._service, self._mapping, self._batch = table, service, mapping, table.context.batch
        unread = (Role.NONE, Role.DETAIL, Role.NOTE)
        self._column_of = {
            role: index for index, (_, role) in reversed([*enumerate(mapping.columns)]) if role not in unread
        }
        self._notes = mapping.positions(Role.NOTE)
        order = DateOrder(mapping.dates or DateOrder.DAY_FIRST)
        self._day: Callable[[str], str] = cache(lambda text: parse_datetime(text, order)[:10])
        # A day's grace, because the table may have been kept in another time zone.
        self._latest = str(date.today() + timedelta(1))
        # The odd cells of the current row, each with its header.
        self._odd_cells: list[tuple[str, str]] = []
        self._episodes = mapping.positions(Role.EPISODE)
        # What the user must be asked about: titles that may not be films, and the films under each unclear status.
        self.doubtful: dict[str, None] = {}
        self.undecided: dict[str, list[str]] = {}

    def line(self, location: RowLocation, cells: list[str]) -> TableRow:
        width = len(self._table.labels)
        cells = self._rejoined(cells) if len(cells) > width else cells + [""] * (width - len(cells))
        values = {}
        for role, index in self._column_of.items():
            text = cells[index].strip()
            if text and (role in _VERBATIM or text.lower() not in BLANKS):
                values[role] = text
        if Role.OTHER_TITLE in values:
            values.setdefault(Role.TITLE, values[Role.OTHER_TITLE])
        for role, cleaners in self._service.cleaners.items():
            if role in values:
                values[role] = cleaners(values[role])
        return TableRow(self._table, location, cells, values)

    def _rejoined(self, cells: list[str]) -> list[str]:
        """A comma that was typed without quotes splits a last note, or a title in a table of one column."""
        last = len(self._table.labels) - 1
        if last in self._notes or not last:
            return [*cells[:last], ", ".join(filter(str.strip, cells[last:]))]
        return cells

    def entry(self, line: TableRow) -> ImportEntry:
        service, self._odd_cells = self._service, []
        if service.check:
            service.check(line)
        if self._episodes and any(is_episode(line.cells[index]) for index in self._episodes):
            raise SkipRowError(SkipKind.TELEVISION)
        values = line.values
        is_total = values.get(Role.TITLE, "").lower().strip(":*. ") in _TOTALS
        if is_total and not ("tt" in values.get(Role.IMDB, "") or is_year(values.get(Role.YEAR, ""))):
            raise MatineeError("it is a total, not a film")
        entry = self._entry(line)
        entry = service.entry(entry, line) if service.entry else entry
        if service.doubt and service.doubt.applies(entry.record.film, line):
            self._note_doubtful(entry.record.film, service.doubt.reason)
        if self._mapping.guessed_statuses:
            self._note_if_undecided(entry.record, line)
        self._batch.odd_cells += [OddCell(line.location, entry.record.film.title, *cell) for cell in self._odd_cells]
        return entry

    def _note_doubtful(self, film: Film, reason: str) -> None:
        answer = self._table.answers.unknown
        if answer == "skip":
            raise SkipRowError(SkipKind.UNCLEAR, f"a title {reason}")
        if answer is None:
            self.doubtful[film.label] = None

    def _note_if_undecided(self, record: Record, line: TableRow) -> None:
        """A rating or a like shows that a film was seen, and so does a date on a row with no status."""
        status = status_key(line.values.get(Role.STATUS, ""))
        is_seen = Role.RATING in line.values or record.liked or (status == BLANK and Role.DATE in line.values)
        if status in self._mapping.guessed_statuses and not is_seen:
            self.undecided.setdefault(status, []).append(record.film.label)

    def _entry(self, line: TableRow) -> ImportEntry:
        values, service, kind = line.values, self._service, self._mapping.kind or "watched"
        status, score = status_key(values.get(Role.STATUS, "")), plain_digits(values.get(Role.RATING, ""))
        meaning = self._meaning(status, is_bare=not (score or values.get(Role.DATE)), line=line)
        is_seen, is_unseen = meaning in _SEEN and status != BLANK, meaning in (Meaning.WATCHLIST, Meaning.HIDDEN)
        dated_by = Role.DATE if Role.DATE in values or status in self._mapping.statuses else Role.STATUS
        day = self._viewing_day(line, dated_by, allow_future=kind == "watchlist" or is_unseen)
        rated_on, added_on = self._read(line, Role.RATED, self._day), self._read(line, Role.ADDED, self._day)
        film = self._film(line, day or rated_on or added_on)
        record = Record(0, film)
        if score and not (is_unseen and number(score) == 0):
            record = self._rated(line, Role.RATING, film, self._mapping.scale or 5, rated_on or day) or record
        scored = record
        if Role.VIEWING_STARS in self._column_of:
            scored = self._rated(line, Role.VIEWING_STARS, film, 5, day) or Record(0, film)
        note = self._note(line)
        if kind == "list" or service.list_name:
            self._batch.lists.setdefault(name := service.list_name or self._table.path.stem, "")
            return ImportEntry(line.location, service.source, record, lists=(OnList(name, note, line.location.line),))

        wanted, liked, hidden, rewatch = (
            values.get(mark, "").lower() in YES for mark in (Role.WATCHLIST, Role.LIKED, Role.HIDDEN, Role.REWATCH)
        )
        liked, hidden = liked or meaning is Meaning.LIKED or kind == "likes", hidden or meaning is Meaning.HIDDEN
        is_unseen = not record.stars and (is_unseen or (status == BLANK and not day and (wanted or hidden)))
        is_listed = kind == "watchlist" and not is_seen and (not record.stars or service.keeps_rated_films_on_watchlist)
        if is_listed or (
            is_unseen and Role.WATCHLIST not in self._column_of and meaning is not Meaning.HIDDEN and not hidden
        ):
            wanted_on = added_on or day or (None if record.stars else rated_on)
            return ImportEntry(
                line.location, service.source, replace(record, wanted=True, wanted_on=wanted_on, wanted_note=note)
            )

        tags = split_tags(storable(values[Role.TAGS], "list of tags", LONGEST_NOTE)) if Role.TAGS in values else ()
        viewings: tuple[Viewing, ...] = ()
        if (day or note or tags or service.every_row_is_a_viewing) and not is_unseen:
            rewatch = rewatch or meaning is Meaning.REWATCHED
            viewings = (
                Viewing(day, scored.stars, note, tags, rewatch, source=service.source, raw_score=scored.raw_score),
            )
        # On a service a film can be liked without having been seen.
        only_liked = kind == "likes" and service.source != SPREADSHEET
        seen = not (record.stars or viewings or is_unseen or only_liked)
        record = replace(
            record,
            viewings=viewings,
            seen=seen,
            wanted=wanted,
            wanted_note=note if is_unseen else "",
            liked=liked,
            hidden=hidden,
        )
        return ImportEntry(line.location, service.source, record, lists=self._lists(line))

    def _meaning(self, status: str, *, is_bare: bool, line: TableRow) -> Meaning:
        if status == BLANK and not is_bare:
            return Meaning.WATCHED
        meaning = self._mapping.statuses.get(status, Meaning.WATCHED)
        if meaning is Meaning.SKIP:
            reason = "it has no rating, date or status" if status == BLANK else f"its status is “{status[:40]}”"
            raise SkipRowError(SkipKind.STATUS, reason)
        if meaning is Meaning.BY_DATE:
            return Meaning.WATCHED if Role.DATE in line.values and not self._is_in_future(line) else Meaning.WATCHLIST
        return meaning

    def _is_in_future(self, line: TableRow) -> bool:
        try:
            return self._day(plain_digits(line.values[Role.DATE])) > self._latest
        except MatineeError:
            return False

    def _read(self, line: TableRow, role: Role, reader: Callable[[str], Value]) -> Value | None:
        if not (text := line.values.get(role)):
            return None
        try:
            return reader(plain_digits(text))
        except MatineeError:
            self._keep_in_note(line, role)
            return None

    def _keep_in_note(self, line: TableRow, role: Role) -> None:
        self._odd_cells.append((self._table.labels[self._column_of[role]], plain_digits(line.values[role])))

    def _rated(self, line: TableRow, role: Role, film: Film, scale: int, when: str | None) -> Record | None:
        return self._read(line, role, lambda text: rated_record(film, self._service.source, text, scale, when))

    def _viewing_day(self, line: TableRow, role: Role, *, allow_future: bool) -> str | None:
        # Notion writes a span of days with an arrow. The viewing began on the first.
        day = self._read(line, role, lambda text: self._day(text.partition("→")[0].strip()))
        is_in_future = bool(day and day > self._latest and not allow_future)
        if day and (is_in_future or "→" in line.values[role]):
            self._keep_in_note(line, role)
        return None if is_in_future else day

    def _film(self, line: TableRow, day: str | None) -> Film:
        values = line.values
        imdb = parse_imdb_id(values[Role.IMDB]) if values.get(Role.IMDB) else None
        film = Film(
            parse_title(values.get(Role.TITLE, ""), imdb),
            self._read(line, Role.YEAR, self._year),
            genres=_genres(values.get(Role.GENRES, "")),
            imdb=imdb,
            tmdb=whole_number(values[Role.TMDB]) if Role.TMDB in values else None,
            letterboxd=storable(plain_digits(values[Role.LETTERBOXD]), "address")
            if Role.LETTERBOXD in values
            else None,
            directors=split_tags(storable(values.get(Role.DIRECTORS, ""), "list of directors", 10_000)),
        )
        return self._service.film(film, line, day) if self._service.film else film

    def _year(self, text: str) -> int | None:
        # A release date is not read as a moment: midnight UTC on 1 January is the year before in the Americas.
        if found := re.search(r"(?<!\d)\d{4}(?!\d)", text):
            return parse_year(found[0])
        return parse_year(self._day(text)[:4] if re.fullmatch(r"\d{5}|\d+([/.-])\d+\1\d+", text) else text)

    def _note(self, line: TableRow) -> str:
        if beyond := ", ".join(filter(str.strip, line.cells[len(self._table.labels) :])):
            self._odd_cells.append(("no header", beyond))
        if not self._notes and not self._odd_cells:
            return ""
        texts = [line.cells[index].replace("\r\n", "\n") for index in self._notes if line.cells[index].strip()]
        cleaners = self._service.cleaners.get(Role.NOTE, str)
        note = "\n\n".join(filter(None, map(cleaners, texts)))
        if self._odd_cells:
            names = {
                self._table.labels[index]: "Seen"
                for role, index in self._column_of.items()
                if role in (Role.DATE, Role.STATUS)
            }
            names["no header"] = "Also"
            odd = "\n".join(f"{names.get(header, header)}: {text}" for header, text in self._odd_cells)
            note = f"{note}\n\n{odd}".strip()
        return storable(note, "note", LONGEST_NOTE)

    def _lists(self, line: TableRow) -> tuple[OnList, ...]:
        if Role.LISTS not in line.values:
            return ()
        names = [parse_title(name) for name in line.values[Role.LISTS].split("|") if name.strip()]
        for name in names:
            self._batch.lists.setdefault(name, "")
        return tuple(OnList(name, "", line.location.line) for name in names)


def _genres(text: str) -> tuple[str, ...]:
    return genre_names(genre_bits(re.split("[,;|/]", text))) if text else ()

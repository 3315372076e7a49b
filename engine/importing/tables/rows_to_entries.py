"""Turning a table's rows into entries. Every table goes through here, whether it is a service's or a person's own."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial
from typing import Any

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
from engine.importing.tables.cell_values import YES, parse_imdb_id, parse_rating, parse_title, parse_year, whole_number
from engine.importing.tables.column_types import is_episode, is_year
from engine.importing.tables.headers import TEXT_ROLES
from engine.importing.tables.infer_mapping import status_key
from engine.importing.tables.table import Service, Table, TableRow, table_fingerprint
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.stars import number
from engine.tables import BLANKS
from engine.text import LONGEST_NOTE, plain_digits, split_tags, storable

_PREVIEW_ROWS = 5
_SEEN = (Meaning.WATCHED, Meaning.REWATCHED, Meaning.LIKED)
# In these columns "N/A" or a dash is a real value. In any other it means a blank.
_VERBATIM = (Role.TITLE, Role.TAGS, Role.LISTS)
_TOTALS = ("total", "totals", "grand total", "average", "average rating")
_UNSEEN = (Meaning.WATCHLIST, Meaning.HIDDEN)
_YES_OR_NO = (Role.WATCHLIST, Role.LIKED, Role.HIDDEN, Role.REWATCH)
_NO_HEADER = "no header"


def add_entries(table: Table, service: Service, mapping: ColumnMapping) -> None:
    """Skip a row only if it is not a film, has no title or exceeds a limit. Unreadable cells go into its note."""
    batch, file, rows = table.context.batch, str(table.path), _RowReader(table, service, mapping)
    batch.add_source(service.source)
    start = len(batch.entries)
    for line_number, cells in table.rows:
        row = rows.row(RowLocation(file, line_number), cells)
        try:
            batch.entries.append(rows.entry(row))
        except MatineeError as error:
            batch.skip(row.location, row.values.get(Role.TITLE) or row.values.get(Role.IMDB, ""), error)
    if service.doubt and rows.doubtful:
        raise questions.unknown_titles(table.path, service.doubt.reason, list(rows.doubtful))
    if rows.undecided:
        raise questions.unknown_status(table.path, rows.undecided)
    batch.tables.append(MappedTable(file, service.source, mapping, tuple(batch.entries[start : start + _PREVIEW_ROWS])))
    has_chosen_kind = mapping.kind and mapping.kind != table.named_kind
    may_be_misread = table.context.is_one_file or has_chosen_kind or table.answers.kind or mapping.viewer
    if may_be_misread and service.source != SPREADSHEET:
        batch.file_fingerprints[file] = table_fingerprint(table)


class _RowReader:
    def __init__(self, table: Table, service: Service, mapping: ColumnMapping) -> None:
        self._table, self._service, self._mapping, self._batch = table, service, mapping, table.context.batch
        self._column_of: dict[Role, int] = {}
        for index, (_, role) in enumerate(mapping.columns):
            if role not in (Role.NONE, Role.DETAIL, Role.NOTE):
                self._column_of.setdefault(role, index)
        self._width = len(table.labels)
        self._notes, self._episodes = mapping.positions(Role.NOTE), mapping.positions(Role.EPISODE)
        self._yes_or_no = [role for role in _YES_OR_NO if role in self._column_of]
        order = DateOrder(mapping.dates or DateOrder.DAY_FIRST)
        # Dates and years repeat from row to row, so each is parsed once.
        self._day: Callable[[str], str] = cache(lambda text: parse_datetime(text, order)[:10])
        self._year = cache(self._parse_year)
        self._rating = partial(parse_rating, scale=mapping.scale or 5)
        # Tomorrow is allowed, because the table may have been kept in another time zone.
        self._latest = str(date.today() + timedelta(1))
        # The unreadable cells of the current row, each with its header.
        self._odd_cells: list[tuple[str, str]] = []
        # What the user must be asked about: titles that may not be films, and the films under each unclear status.
        self.doubtful: dict[str, None] = {}
        self.undecided: dict[str, list[str]] = {}

    def row(self, location: RowLocation, cells: list[str]) -> TableRow:
        missing = self._width - len(cells)
        cells = self._rejoined(cells) if missing < 0 else cells + [""] * missing
        values = {}
        for role, index in self._column_of.items():
            text = cells[index].strip()
            if text and (role in _VERBATIM or text.lower() not in BLANKS):
                values[role] = text
        if Role.OTHER_TITLE in values:
            values.setdefault(Role.TITLE, values[Role.OTHER_TITLE])
        for role, clean in self._service.cleaners.items():
            if role in values:
                values[role] = clean(values[role])
        return TableRow(self._table, location, cells, values)

    def _rejoined(self, cells: list[str]) -> list[str]:
        """Undo an unquoted comma in a note at the end of the row, or in the title if that is the only column."""
        last = self._width - 1
        if last in self._notes or not last:
            return [*cells[:last], ", ".join(filter(str.strip, cells[last:]))]
        return cells

    def entry(self, row: TableRow) -> ImportEntry:
        service, self._odd_cells = self._service, []
        if service.check:
            service.check(row)
        if self._episodes and any(is_episode(row.cells[index]) for index in self._episodes):
            raise SkipRowError(SkipKind.TELEVISION)
        values = row.values
        is_total = values.get(Role.TITLE, "").lower().strip(":*. ") in _TOTALS
        if is_total and not ("tt" in values.get(Role.IMDB, "") or is_year(values.get(Role.YEAR, ""))):
            raise MatineeError("it is a total, not a film")
        entry = self._entry(row)
        entry = service.entry(entry, row) if service.entry else entry
        if service.doubt and service.doubt.applies(entry.record.film, row):
            self._note_doubtful(entry.record.film, service.doubt.reason)
        if self._mapping.guessed_statuses:
            self._note_if_undecided(entry.record, row)
        for header, text in self._odd_cells:
            self._batch.odd_cells.append(OddCell(row.location, entry.record.film.title, header, text))
        return entry

    def _note_doubtful(self, film: Film, reason: str) -> None:
        answer = self._table.answers.unknown
        if answer == "skip":
            raise SkipRowError(SkipKind.UNCLEAR, f"a title {reason}")
        if answer is None:
            self.doubtful[film.label] = None

    def _note_if_undecided(self, record: Record, row: TableRow) -> None:
        """A rating or a like shows that a film was seen, and so does a date on a row with no status."""
        status = status_key(row.values.get(Role.STATUS, ""))
        is_seen = Role.RATING in row.values or record.liked or (status == BLANK and Role.DATE in row.values)
        if status in self._mapping.guessed_statuses and not is_seen:
            self.undecided.setdefault(status, []).append(record.film.label)

    def _entry(self, row: TableRow) -> ImportEntry:
        values, source, kind = row.values, self._service.source, self._mapping.kind or "watched"
        status = status_key(values[Role.STATUS]) if Role.STATUS in values else BLANK
        meaning = self._meaning(row, status)
        is_unseen = meaning in _UNSEEN
        date_role = Role.DATE if Role.DATE in values or status in self._mapping.statuses else Role.STATUS
        day = self._viewing_day(row, date_role, allow_future=kind == "watchlist" or is_unseen)
        rated_on, added_on = self._read(row, Role.RATED, self._day), self._read(row, Role.ADDED, self._day)
        film = self._film(row, day or rated_on or added_on)
        # Some programs write 0 as the rating of a film that has not been seen.
        is_unrated = is_unseen and number(values.get(Role.RATING, "")) == 0
        rating = viewing_rating = None if is_unrated else self._read(row, Role.RATING, self._rating)
        if Role.VIEWING_STARS in self._column_of:
            viewing_rating = self._read(row, Role.VIEWING_STARS, partial(parse_rating, scale=5))
        note = self._note(row)
        new_record = partial(Record, 0, film)
        if rating:
            stars, raw_score = rating
            new_record = partial(
                new_record, stars=stars, rated_at=rated_on or day, rating_source=source, raw_score=raw_score
            )

        if kind == "list" or self._service.list_name:
            name = self._service.list_name or self._table.path.stem
            self._batch.lists.setdefault(name, "")
            return ImportEntry(row.location, source, new_record(), lists=(OnList(name, note, row.location.line),))

        ticked = [role for role in self._yes_or_no if values.get(role, "").lower() in YES]
        wanted, hidden = Role.WATCHLIST in ticked, Role.HIDDEN in ticked or meaning is Meaning.HIDDEN
        is_unseen = not rating and (is_unseen or (status == BLANK and not day and (wanted or hidden)))
        is_seen = (meaning in _SEEN and status != BLANK) or (
            rating and not self._service.keeps_rated_films_on_watchlist
        )
        is_planned = is_unseen and not hidden and Role.WATCHLIST not in self._column_of
        if is_planned or (kind == "watchlist" and not is_seen):
            wanted_on = added_on or day or (None if rating else rated_on)
            return ImportEntry(row.location, source, new_record(wanted=True, wanted_on=wanted_on, wanted_note=note))

        tags = split_tags(storable(values[Role.TAGS], "list of tags", LONGEST_NOTE)) if Role.TAGS in values else ()
        viewings: tuple[Viewing, ...] = ()
        # A text field is read from the column whose role has its name.
        texts: dict[str, Any] = {name: note if role is Role.NOTE else values.get(role, "") for name, role in TEXT_ROLES}
        if (day or tags or any(texts.values()) or self._service.every_row_is_a_viewing) and not is_unseen:
            viewing_stars, viewing_score = viewing_rating or (None, None)
            rewatch = Role.REWATCH in ticked or meaning is Meaning.REWATCHED
            viewings = (
                Viewing(
                    day, viewing_stars, tags=tags, rewatch=rewatch, source=source, raw_score=viewing_score, **texts
                ),
            )
        # On a service a film can be liked without having been seen.
        is_only_liked = kind == "likes" and source != SPREADSHEET
        record = new_record(
            viewings=viewings,
            seen=not (rating or viewings or is_unseen or is_only_liked),
            wanted=wanted,
            wanted_note=note if is_unseen else "",
            liked=Role.LIKED in ticked or meaning is Meaning.LIKED or kind == "likes",
            hidden=hidden,
        )
        return ImportEntry(row.location, source, record, lists=self._lists(row))

    def _meaning(self, row: TableRow, status: str) -> Meaning:
        if status == BLANK and (row.values.get(Role.RATING) or row.values.get(Role.DATE)):
            return Meaning.WATCHED
        meaning = self._mapping.statuses.get(status, Meaning.WATCHED)
        if meaning is Meaning.SKIP:
            reason = "it has no rating, date or status" if status == BLANK else f"its status is “{status[:40]}”"
            raise SkipRowError(SkipKind.STATUS, reason)
        if meaning is Meaning.BY_DATE:
            return Meaning.WATCHED if Role.DATE in row.values and not self._is_in_future(row) else Meaning.WATCHLIST
        return meaning

    def _is_in_future(self, row: TableRow) -> bool:
        try:
            return self._day(plain_digits(row.values[Role.DATE])) > self._latest
        except MatineeError:
            return False

    def _read[Parsed](self, row: TableRow, role: Role, reader: Callable[[str], Parsed]) -> Parsed | None:
        """The parsed cell, or None if it is blank or unreadable."""
        if not (text := row.values.get(role)):
            return None
        try:
            return reader(plain_digits(text))
        except MatineeError:
            self._keep_in_note(row, role)
            return None

    def _keep_in_note(self, row: TableRow, role: Role) -> None:
        self._odd_cells.append((self._table.labels[self._column_of[role]], plain_digits(row.values[role])))

    def _viewing_day(self, row: TableRow, role: Role, *, allow_future: bool) -> str | None:
        # Notion writes a span of days with an arrow. The viewing began on the first.
        day = self._read(row, role, lambda text: self._day(text.partition("→")[0].strip()))
        is_in_future = bool(day and day > self._latest and not allow_future)
        if day and (is_in_future or "→" in row.values[role]):
            self._keep_in_note(row, role)
        return None if is_in_future else day

    def _film(self, row: TableRow, day: str | None) -> Film:
        values = row.values
        imdb = parse_imdb_id(values[Role.IMDB]) if Role.IMDB in values else None
        genres, url, directors = values.get(Role.GENRES), values.get(Role.LETTERBOXD), values.get(Role.DIRECTORS)
        film = Film(
            parse_title(values.get(Role.TITLE, ""), imdb),
            self._read(row, Role.YEAR, self._year),
            genres=genre_names(genre_bits(re.split("[,;|/]", genres))) if genres else (),
            imdb=imdb,
            tmdb=whole_number(values[Role.TMDB]) if Role.TMDB in values else None,
            letterboxd=storable(plain_digits(url), "address") if url else None,
            directors=split_tags(storable(directors, "list of directors", 10_000)) if directors else (),
        )
        return self._service.film(film, row, day) if self._service.film else film

    def _parse_year(self, text: str) -> int | None:
        # Time zones are ignored here: midnight UTC on 1 January is still the year before in the Americas.
        if found := re.search(r"(?<!\d)\d{4}(?!\d)", text):
            return parse_year(found[0])
        return parse_year(self._day(text)[:4] if re.fullmatch(r"\d{5}|\d+([/.-])\d+\1\d+", text) else text)

    def _note(self, row: TableRow) -> str:
        """The row's note columns, followed by its unreadable cells."""
        extra = row.cells[self._width :]
        if extra and (text := ", ".join(filter(str.strip, extra))):
            self._odd_cells.append((_NO_HEADER, text))
        if not self._notes and not self._odd_cells:
            return ""
        texts = [row.cells[index].replace("\r\n", "\n") for index in self._notes if row.cells[index].strip()]
        clean = self._service.cleaners.get(Role.NOTE, str)
        note = "\n\n".join(filter(None, map(clean, texts)))
        if self._odd_cells:
            labels = {header: "Seen" for header, role in self._mapping.columns if role in (Role.DATE, Role.STATUS)}
            labels[_NO_HEADER] = "Also"
            lines = "\n".join(f"{labels.get(header, header)}: {text}" for header, text in self._odd_cells)
            note = f"{note}\n\n{lines}".strip()
        return storable(note, "note", LONGEST_NOTE)

    def _lists(self, row: TableRow) -> tuple[OnList, ...]:
        if Role.LISTS not in row.values:
            return ()
        names = [parse_title(name) for name in row.values[Role.LISTS].split("|") if name.strip()]
        for name in names:
            self._batch.lists.setdefault(name, "")
        return tuple(OnList(name, "", row.location.line) for name in names)

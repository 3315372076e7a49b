"""Working out what a path holds, and passing each file in it to the right reader."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from engine.catalogue.catalogue import Catalogue
from engine.decoding import decode, is_utf8
from engine.errors import AmbiguousFileError, MatineeError
from engine.home import expand_home
from engine.importing.answers import CHOICES, Answers
from engine.importing.batch import SPREADSHEET, ImportBatch, RowLocation, SheetInfo, SkipKind, SkipRowError
from engine.importing.detect import find_tables
from engine.importing.detect.files import MAX_OWN_ROWS, files_at, is_markup, is_matinee_export
from engine.importing.detect.find_tables import FoundTable
from engine.importing.services import imdb, matinee_json, netflix, spreadsheet, trakt
from engine.importing.services.own_formats import as_standard_csv
from engine.importing.tables.headings import are_list_headings
from engine.importing.tables.infer_mapping import check_all_used, infer_mapping
from engine.importing.tables.questions import NotAFilmLogError, UnknownTitlesError
from engine.importing.tables.repairs import with_titles_rejoined, with_whole_dates
from engine.importing.tables.rows_to_entries import add_entries
from engine.importing.tables.table import ImportContext
from engine.tables import MAX_ROWS, NumberedRow, check_rows, is_workbook, read_sheets, split_rows
lazy from engine.importing.detect.free_form import in_rows, in_text
lazy from engine.importing.detect.json_and_yaml import in_document, parse_yaml

_YAML_SUFFIXES = (".yml", ".yaml")
_JSON_STARTS = (b'{"', b"{\n", b"{\r", b"{ ", b"[{", b"[\n", b"[\r")
# Files that identify films by URL go first, so that the diary, which has only titles, can be matched to them.
_READ_FIRST = (netflix.FILES[0], "watched.csv", "ratings.csv", "watchlist.csv", "films.csv", "diary.csv", "reviews.csv")
_SUPPORTED_FORMATS = (
    "Matinee reads the exports of film services, tables of films (CSV, xlsx, Markdown, Org, JSON or YAML) "
    "and lists with a film on each line."
)


def read_history(
    path: Path, answers: Answers, catalogue: Catalogue | None = None, saved: Mapping[str, Answers] | None = None
) -> ImportBatch:
    """`catalogue` is used to recognise titles. `saved` has the answers saved by earlier imports, by layout."""
    path = expand_home(path).absolute()
    batch, files = ImportBatch(path.name, answers), files_at(path)
    names = frozenset(name.name.lower() for name in files)
    context = ImportContext(
        batch=batch,
        names=names,
        is_one_file=len(files) == 1,
        has_several_tables=len(files) > 1,
        catalogue=catalogue,
        saved=saved or {},
    )
    file_names = list(map(str, files))
    _FileReader(files, context).read()
    if not batch.sources:
        raise MatineeError(
            " ".join([f"{path.name} has no film history in it.", *batch.remarks[:1], _SUPPORTED_FORMATS])
        )
    known = dict.fromkeys([*file_names, *(table.file for table in batch.tables)])
    for answer in answers.by_file:
        if answer.file not in known:
            raise MatineeError(f"No table is called {answer.file}. The tables are: {', '.join(known)}.")
    check_all_used(answers, batch.tables)
    return batch


def _reading_order(name: PurePosixPath) -> tuple[bool, int, PurePosixPath]:
    return not trakt.is_list_index(name), (*_READ_FIRST, name.name.lower()).index(name.name.lower()), name


class _NamedQuestionError(AmbiguousFileError):
    """A question whose choices already start with their table's name."""


def _about_one_table(question: AmbiguousFileError, path: PurePosixPath) -> _NamedQuestionError:
    prefix = f"{path}:" if question.option in (*CHOICES, "column", "status", "encoding", "part") else ""
    choices = {prefix + value: text for value, text in question.choices.items()}
    previews = {prefix + value: text for value, text in question.previews.items()}
    return _NamedQuestionError(
        question.cause, question.option, choices, line=question.line, previews=previews, details=question.details
    )


class _FileReader:
    """Reads the files of one import, some of which affect how others are read."""

    def __init__(self, files: dict[PurePosixPath, bytes], context: ImportContext) -> None:
        self._files, self._context, self._batch = files, context, context.batch
        self._max_rows = MAX_OWN_ROWS if any(map(is_matinee_export, files.values())) else MAX_ROWS
        self._trakt = trakt.TraktExport(context.names, self._batch)
        self._guesses: list[tuple[FoundTable, str]] = []
        # The name and the fingerprint of the current file.
        self._name = self._content = ""

    def read(self) -> None:
        for name in sorted(self._files, key=_reading_order):
            with self._handling_errors(name):
                self._read_file(name, self._files.pop(name))
        self._trakt.finish()
        # A service's export also has tables that are not film logs, such as account details and comments.
        is_service_export = any(source != SPREADSHEET for source in self._batch.sources)
        for found, content in self._guesses:
            with self._handling_errors(found.table.path):
                if is_service_export:
                    raise NotAFilmLogError(f"{found.table.path} has no header that Matinee knows.")
                self._read_table(found, content)

    @contextmanager
    def _handling_errors(self, path: PurePosixPath) -> Iterator[None]:
        """Among several tables, skip one that cannot be read, and put the table's name in a question's choices."""
        try:
            yield
        except _NamedQuestionError:
            raise
        except MatineeError as error:
            if not self._context.has_several_tables:
                if isinstance(error, NotAFilmLogError):
                    raise MatineeError(f"{error} {_SUPPORTED_FORMATS}") from error
                raise
            if isinstance(error, UnknownTitlesError):
                self._batch.remarks.append(f"Not imported: {error.cause}")
            elif isinstance(error, AmbiguousFileError):
                raise _about_one_table(error, path) from error
            else:
                self._batch.remarks.append(f"Not imported: {error}")
        check_rows(len(self._batch.entries) + len(self._batch.skipped), self._batch.name, self._max_rows)

    def _read_file(self, name: PurePosixPath, data: bytes) -> None:
        self._name, self._content = str(name), hashlib.sha256(data).hexdigest()[:24]
        suffix = name.suffix.lower()
        if is_markup(data):
            raise NotAFilmLogError(
                f"{name} is HTML, XML or a similar document. A spreadsheet program can save a table in it as CSV."
            )
        if suffix in _YAML_SUFFIXES:
            self._add_tables(in_document(parse_yaml(self._decode(name, data), name), name, self._context))
        elif suffix == ".json" or data[:1000].lstrip(b"\xef\xbb\xbf \r\n\t").startswith(_JSON_STARTS):
            self._read_json(self._decode(name, data), name)
        elif is_matinee_export(data):
            self._read_rows(split_rows(self._decode(name, as_standard_csv(data)), str(name), MAX_OWN_ROWS), name)
        elif is_workbook(data):
            self._read_workbook(data, name)
        elif suffix in find_tables.CSV_SUFFIXES:
            self._read_rows(split_rows(self._decode(name, data), str(name)), name)
        else:
            self._add_tables(in_text(self._decode(name, data), name, self._context))

    def _read_workbook(self, data: bytes, name: PurePosixPath) -> None:
        tabs = {tab: rows for tab, rows in read_sheets(data, str(name)).items() if rows}
        self._context.has_several_tables |= len(tabs) > 1
        for tab, rows in tabs.items():
            path = name.with_name(f"{name.name} {tab.replace('/', ' ')}") if len(tabs) > 1 else name
            with self._handling_errors(path):
                self._read_rows(rows, path)

    def _read_rows(self, rows: list[NumberedRow], path: PurePosixPath) -> None:
        may_be_lists = rows and are_list_headings(rows[0][1])
        found = None if may_be_lists else find_tables.under_known_header(rows, path, self._context)
        if found is None:
            found = in_rows(rows, path, self._context)
        self._add_tables([found])

    def _decode(self, name: PurePosixPath, data: bytes) -> str:
        chosen = self._batch.answers.for_file(str(name)).encoding
        # Among several files, --encoding applies only to those that are not UTF-8.
        if chosen and not self._context.is_one_file and is_utf8(data) and b"\0" not in data:
            return decode(data, str(name), None)
        return decode(data, str(name), chosen or imdb.encoding_of(data))

    def _add_tables(self, tables: list[FoundTable]) -> None:
        self._context.has_several_tables |= len(tables) > 1
        for found in tables:
            content = self._content + str(found.table.path).removeprefix(self._name)
            if found.is_guess:
                self._guesses.append((found, content))
            else:
                with self._handling_errors(found.table.path):
                    self._read_table(found, content)

    def _read_table(self, found: FoundTable, content: str) -> None:
        table = with_titles_rejoined(found.table)
        if found.describe is spreadsheet.describe:
            table = with_whole_dates(table)
        service = found.describe(table)
        mapping = infer_mapping(table, service)
        add_entries(table, service, mapping)
        for line, text in found.stray_lines:
            error = SkipRowError(SkipKind.UNCLEAR, "it is not part of the list")
            self._batch.skip(RowLocation(str(table.path), line), text, error)
        if service.source == SPREADSHEET:
            self._batch.sheets[str(table.path)] = SheetInfo(spreadsheet.is_matinee_csv(table), content)

    def _read_json(self, text: str, name: PurePosixPath) -> None:
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise MatineeError(f"{name} is not valid JSON ({error}).") from error
        if matinee_json.recognises(document):
            matinee_json.read(document, str(name), self._batch)
        elif trakt.recognises(document):
            check_rows(len(document), str(name))
            self._trakt.read(document, name)
        elif trakt.is_list_index(name) and not self._context.is_one_file:
            self._trakt.read_list_index(document)
        else:
            self._add_tables(in_document(document, name, self._context))

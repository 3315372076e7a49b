"""Working out what a path holds, and handing each file in it to its reader."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from engine.catalogue.catalogue import Catalogue
from engine.decoding import decode, is_utf8
from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.answers import CHOICES, Answers
from engine.importing.batch import SPREADSHEET, ImportBatch, SheetInfo
from engine.importing.detect import find_tables, free_form, json_and_yaml
from engine.importing.detect.files import MAX_OWN_ROWS, files_at, is_matinee_export
from engine.importing.detect.find_tables import FoundTable
from engine.importing.services import imdb, matinee_json, netflix, spreadsheet, trakt
from engine.importing.services.own_formats import as_standard_csv
from engine.importing.tables.column_roles import NotAFilmLogError, UnknownTitlesError
from engine.importing.tables.infer_mapping import check_all_used, infer_mapping
from engine.importing.tables.repairs import with_titles_rejoined, with_whole_dates
from engine.importing.tables.rows_to_entries import add_entries
from engine.importing.tables.table import ImportContext
from engine.tables import MAX_ROWS, check_rows, is_workbook, read_sheets, split_rows

_JSON_STARTS = (b'{"', b"{\n", b"{\r", b"{ ", b"[{", b"[\n", b"[\r")
# Files that name films by address go first, so that the diary, which names them by title, finds them.
_READ_FIRST = (netflix.FILES[0], "watched.csv", "ratings.csv", "watchlist.csv", "films.csv", "diary.csv", "reviews.csv")
_SUPPORTED_FORMATS = (
    "Matinee reads the exports of film services, tables of films (CSV, xlsx, Markdown, Org, JSON or YAML) "
    "and lists with a film on each line."
)


def read_history(
    path: Path, answers: Answers, catalogue: Catalogue | None = None, saved: Mapping[str, Answers] | None = None
) -> ImportBatch:
    """The `catalogue` is for recognising titles. `saved` has the choices made for earlier layouts."""
    path = path.expanduser().absolute()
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
            raise MatineeError(f"No table is called {answer.file}. There are: {', '.join(known)}.")
    check_all_used(answers, batch.tables)
    return batch


def _reading_order(name: PurePosixPath) -> tuple[bool, int, PurePosixPath]:
    return not trakt.is_list_index(name), (*_READ_FIRST, name.name.lower()).index(name.name.lower()), name


class _NamedQuestionError(AmbiguousFileError):
    """Its choices already name their table."""


def _about_one_table(question: AmbiguousFileError, path: PurePosixPath) -> _NamedQuestionError:
    prefix = f"{path}:" if question.option in (*CHOICES, "column", "status", "encoding", "part") else ""
    choices = {prefix + value: text for value, text in question.choices.items()}
    previews = {prefix + value: text for value, text in question.previews.items()}
    return _NamedQuestionError(
        question.cause, question.option, choices, line=question.line, previews=previews, details=question.details
    )


class _FileReader:
    """The files that came together, some of which say how to read others."""

    def __init__(self, files: dict[PurePosixPath, bytes], context: ImportContext) -> None:
        self._files, self._context, self._batch = files, context, context.batch
        self._most_rows = MAX_OWN_ROWS if any(map(is_matinee_export, files.values())) else MAX_ROWS
        self._trakt = trakt.TraktExport(context.names, self._batch)
        self._guesses: list[tuple[FoundTable, str]] = []
        # The name and the fingerprint of the current file.
        self._name = self._content = ""

    def read(self) -> None:
        for name in sorted(self._files, key=_reading_order):
            with self._reading(name):
                self._read_file(name, self._files.pop(name))
        self._trakt.finish()
        # A service's export has other tables in it, about its member or their comments, that are not logs.
        is_an_export = any(source != SPREADSHEET for source in self._batch.sources)
        for found, content in self._guesses:
            with self._reading(found.table.path):
                if is_an_export:
                    raise NotAFilmLogError(f"{found.table.path} has no header that Matinee knows.")
                self._read_table(found, content)

    @contextmanager
    def _reading(self, path: PurePosixPath) -> Iterator[None]:
        """Among several tables, pass over one that is not a film log, and make a question name its table."""
        try:
            yield
        except _NamedQuestionError:
            raise
        except MatineeError as error:
            is_a_question = isinstance(error, AmbiguousFileError)
            if self._context.has_several_tables and isinstance(error, UnknownTitlesError):
                self._batch.remarks.append(f"Passed over: {error.cause}")
            elif self._context.has_several_tables and not is_a_question:
                self._batch.remarks.append(f"Passed over: {error}")
            elif self._context.has_several_tables and isinstance(error, AmbiguousFileError):
                raise _about_one_table(error, path) from error
            elif isinstance(error, NotAFilmLogError):
                raise MatineeError(f"{error} {_SUPPORTED_FORMATS}") from error
            else:
                raise
        check_rows(len(self._batch.entries) + len(self._batch.skipped), self._batch.name, self._most_rows)

    def _read_file(self, name: PurePosixPath, data: bytes) -> None:
        encoding, context = self._encoding(name, data), self._context
        self._name, self._content = str(name), hashlib.sha256(data).hexdigest()[:24]
        find_tables.refuse_markup(data, name)
        if name.suffix.lower() in json_and_yaml.YAML_SUFFIXES:
            self._add_tables(
                json_and_yaml.in_document(
                    json_and_yaml.parse_yaml(decode(data, str(name), encoding), name), name, context
                )
            )
        elif name.suffix.lower() == ".json" or data[:1000].lstrip(b"\xef\xbb\xbf \r\n\t").startswith(_JSON_STARTS):
            self._read_json(json_and_yaml.parse_json(decode(data, str(name), encoding), name), name)
        elif is_matinee_export(data):
            text = decode(as_standard_csv(data), str(name), encoding)
            self._add_tables([free_form.in_rows(split_rows(text, str(name), MAX_OWN_ROWS), name, context)])
        elif is_workbook(data):
            tabs = {tab: rows for tab, rows in read_sheets(data, str(name)).items() if rows}
            self._context.has_several_tables |= len(tabs) > 1
            for tab, rows in tabs.items():
                path = name.with_name(f"{name.name} {tab.replace('/', ' ')}") if len(tabs) > 1 else name
                with self._reading(path):
                    self._add_tables([free_form.in_rows(rows, path, context)])
        else:
            self._add_tables(free_form.in_text(decode(data, str(name), encoding), name, context))

    def _encoding(self, name: PurePosixPath, data: bytes) -> str | None:
        chosen = self._batch.answers.for_file(str(name)).encoding
        # Among several files, the answer is about the ones that raised the question.
        if chosen and not self._context.is_one_file and is_utf8(data) and b"\0" not in data:
            return None
        return chosen or imdb.encoding_of(data)

    def _add_tables(self, tables: list[FoundTable]) -> None:
        self._context.has_several_tables |= len(tables) > 1
        for found in tables:
            content = self._content + str(found.table.path).removeprefix(self._name)
            if found.is_guess:
                self._guesses.append((found, content))
            else:
                with self._reading(found.table.path):
                    self._read_table(found, content)

    def _read_table(self, found: FoundTable, content: str) -> None:
        table = with_titles_rejoined(found.table)
        if found.describe is spreadsheet.describe:
            table = with_whole_dates(table)
        service = found.describe(table)
        mapping = infer_mapping(table, service)
        add_entries(table, service, mapping)
        found.skip_others()
        if service.source == SPREADSHEET:
            self._batch.sheets[str(table.path)] = SheetInfo(spreadsheet.is_matinee_csv(table), content)

    def _read_json(self, document: Any, name: PurePosixPath) -> None:
        if matinee_json.recognises(document):
            matinee_json.read(document, str(name), self._batch)
        elif trakt.recognises(document):
            check_rows(len(document), str(name))
            self._trakt.read(document, name)
        elif trakt.is_list_index(name) and not self._context.is_one_file:
            self._trakt.read_list_index(document)
        else:
            self._add_tables(json_and_yaml.in_document(document, name, self._context))

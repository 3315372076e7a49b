"""Finding the tables and lists in a JSON or YAML document that is not a known export."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

lazy import yaml

from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.detect.find_tables import FoundTable, table_with_header, under_known_header
from engine.importing.detect.free_form import as_list
from engine.importing.services import known_tables, spreadsheet
from engine.importing.tables.column_types import ColumnSample
from engine.importing.tables.headers import is_film_header, is_title_header
from engine.importing.tables.headings import is_period, medium_from_headings
from engine.importing.tables.table import ImportContext, header_key, kind_from_name
from engine.importing.typed_logs.lines import TypedLine
from engine.tables import MAX_CELLS, NumberedRow, check_rows, check_size

# The YAML parser is slow.
_MAX_YAML_BYTES = 2 << 20
# What each value adds to a document's size, on top of its text.
_BYTES_PER_VALUE = 50
_MAX_DEPTH = 20
_MAX_ARRAYS, _MAX_TABLES_OFFERED = 10_000, 8


class NestedArray(NamedTuple):
    """An array in a document, with the keys and positions that lead to it."""

    keys: tuple[str, ...]
    items: list[Any]

    @property
    def name(self) -> str:
        return " ".join(self.keys).replace("/", " ").replace(":", " ")

    @property
    def is_table(self) -> bool:
        return any(isinstance(item, dict) for item in self.items)


def parse_yaml(text: str, path: PurePosixPath) -> Any:
    """Every value stays text, so that the film "No" is not false and "1917" is not a number."""
    check_size(len(text), str(path), _MAX_YAML_BYTES)
    try:
        documents = list(yaml.load_all(text, yaml.BaseLoader))
        check_size(_expanded_size(documents, {}), f"{path}, with its aliases expanded,")
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise MatineeError(f"{path} is not valid YAML ({' '.join(str(error).split())[:200]}).") from error
    return documents[0] if len(documents) == 1 else documents


def _expanded_size(value: Any, sizes: dict[int, int]) -> int:
    """An alias repeats a value without copying it, so a small file can expand to a huge one."""
    if isinstance(value, str):
        return _BYTES_PER_VALUE + len(value)
    if id(value) not in sizes:
        inner = [*value, *value.values()] if isinstance(value, dict) else value
        sizes[id(value)] = _BYTES_PER_VALUE + sum(_expanded_size(each, sizes) for each in inner)
    return sizes[id(value)]


def nested_arrays(value: Any, keys: tuple[str, ...] = ()) -> Iterator[NestedArray]:
    """The arrays that could hold films, however deep they are."""
    if len(keys) > _MAX_DEPTH:
        return
    if isinstance(value, dict):
        records = list(value.values())
        if records and all(isinstance(each, dict) and not _holds_table(each) for each in records):
            # The keys may be the titles.
            yield NestedArray(keys, [{"Key": key} | each for key, each in value.items()])
        for key, inner in value.items():
            if isinstance(inner, list | dict):
                yield from nested_arrays(inner, (*keys, key))
    elif isinstance(value, list) and value:
        if not _is_groups(value):
            yield NestedArray(keys, value)
            return
        for number, group in enumerate(value, 1):
            labels = [str(each) for each in group.values() if isinstance(each, str | int)]
            yield from nested_arrays(group, (*keys, f"{number} {labels[0][:40]}" if labels else str(number)))


def _holds_table(record: dict[str, Any]) -> bool:
    return any(isinstance(inner, list) and NestedArray((), inner).is_table for inner in record.values())


def _is_groups(items: list[Any]) -> bool:
    """Whether the items are people, years or the like, each with its own table. A film may have a table of actors."""
    if not all(isinstance(item, dict) for item in items) or not any(map(_holds_table, items)):
        return False
    first = next(filter(_holds_table, items))
    names = {header_key(name) for name, inner in _flat_fields(first) if not isinstance(inner, list)}
    return len(names) < 2 or not is_film_header(names)


def as_rows(array: NestedArray, path: PurePosixPath) -> list[NumberedRow]:
    """A header, and a row for each object."""
    check_rows(len(array.items), str(path))
    records = [dict(_flat_fields(item)) if isinstance(item, dict) else {} for item in array.items]
    header = list({name: None for record in records for name in record})
    if len(header) * len(records) > MAX_CELLS:
        raise MatineeError(f"{path} has more than {MAX_CELLS:,} cells, the most that Matinee reads.")
    rows = [[as_text(record.get(name)) for name in header] for record in records]
    return list(enumerate([header, *rows]))


def _flat_fields(record: dict[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Flatten nested objects: a "title" inside "movie" gets the header "movie title"."""
    for name, value in record.items():
        if isinstance(value, dict) and depth < _MAX_DEPTH:
            yield from _flat_fields(value, f"{prefix}{name} ", depth + 1)
        else:
            yield prefix + name, value


def as_text(value: Any, depth: int = 0) -> str:
    if isinstance(value, list | dict):
        inner = value.values() if isinstance(value, dict) else value
        return ", ".join(filter(None, (as_text(each, depth + 1) for each in inner))) if depth < _MAX_DEPTH else ""
    return "" if value in (None, "~") else str(value)


def in_document(document: Any, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    """The tables in some JSON or YAML. If it has none, its arrays of titles are read as a list."""
    if rows := known_tables.simkl_rows(document):
        check_rows(len(rows), str(path))
        return [FoundTable(table_with_header(rows, 0, path, context), known_tables.describe_simkl)]
    arrays = list(islice(nested_arrays(document), _MAX_ARRAYS + 1))
    if len(arrays) > _MAX_ARRAYS:
        raise MatineeError(f"{path} has more than {_MAX_ARRAYS:,} separate arrays, the most that Matinee reads.")
    tables = {array.name: found for array in arrays if array.is_table and (found := _table_in(array, path, context))}
    if not tables:
        return [as_list(_lines_in(arrays), path, context)]
    # If some tables have headers about films, ignore the others.
    tables = {name: found for name, found in tables.items() if is_film_header(found.table.keys)} or tables
    chosen = {name: tables[name] for name in _chosen_tables(list(tables), path, context)}
    for name, found in chosen.items():
        if len(chosen) > 1 or kind_from_name(name) or medium_from_headings([name]):
            found.table.path = path.with_name(f"{path.name} {name}")
    return list(chosen.values())


def _table_in(array: NestedArray, path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    rows = as_rows(array, path)
    if found := under_known_header(rows, path, context, within=1):
        return found._replace(is_guess=found.describe is spreadsheet.describe)
    table = table_with_header(rows, 0, path, context)
    samples = [ColumnSample(table.column(index)) for index in range(len(table.keys))]
    has_films = any(sample.years or sample.imdb_ids or sample.mostly(context.is_film) for sample in samples)
    return FoundTable(table, is_guess=True) if has_films or any(sample.dated_titles for sample in samples) else None


def _lines_in(arrays: list[NestedArray]) -> list[TypedLine]:
    lines = []
    for array in arrays:
        if not array.is_table:
            lines += [(array.name or "Films", 1), *((as_text(item), 0) for item in array.items)]
    return [
        TypedLine(index, text, is_marked=not level, heading_level=level)
        for index, (text, level) in enumerate(lines)
        if text
    ]


def _chosen_tables(names: list[str], path: PurePosixPath, context: ImportContext) -> list[str]:
    """Ask unless the tables are named for years, media or kinds of list, since they may be different people's."""
    chosen = context.batch.answers.for_file(str(path)).part
    if chosen in names:
        return [chosen]
    last_words = [name.rpartition(" ")[2] for name in names]
    are_explained = len(set(last_words)) == len(names) and all(
        kind_from_name(word) or is_period(word) or medium_from_headings([word]) or is_title_header(word)
        for word in last_words
    )
    if chosen == "all" or (chosen is None and (len(names) == 1 or are_explained)):
        return names
    choices = {"all": "Import all of them"} | {name: f"Only “{name}”" for name in names[:_MAX_TABLES_OFFERED]}
    cause = f"has no table called “{chosen}”" if chosen else f"has {len(names):,} tables of films"
    raise AmbiguousFileError(f"{path} {cause}.", "part", choices)

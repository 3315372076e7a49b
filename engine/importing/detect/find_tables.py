"""Finding the tables in a file: under a header, with none, in Markdown, Org, JSON or YAML, or as a typed list."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.catalogue.titles import split_closing_year
from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.batch import RowLocation, SkipKind, SkipRowError
from engine.importing.detect import json_and_yaml
from engine.importing.services import known_tables, netflix, spreadsheet
from engine.importing.tables.column_roles import (
    NotAFilmLogError,
    is_film_header,
    is_known_header,
    is_title_header,
    is_viewing_header,
)
from engine.importing.tables.column_types import ColumnSample, is_date, is_score, is_year
from engine.importing.tables.headings import is_period, is_specific, kind_from_heading, medium_from_headings
from engine.importing.tables.table import ImportContext, Service, Table, header_key, kind_from_name, unique_labels
from engine.importing.typed_logs import layouts, org, typed_lines
from engine.importing.typed_logs.typed_lines import TypedLine
from engine.tables import NumberedRow, check_rows, split_rows

if TYPE_CHECKING:
    from engine.importing.typed_logs.markdown import MarkdownTable

MAX_COLUMNS = 500
_HEADER_WITHIN, _MAX_PARTS, _MAX_PARTS_OFFERED = 30, 10_000, 8
_MARKUP = re.compile(
    r"\s*(<\?xml|<!doctype|<[a-z][\w:-]*(\s[^<>]*)?>\s*<|<!--.*?-->\s*<|\{\\rtf|%PDF|BEGIN:V)", re.I | re.S
)
_MARKDOWN = re.compile(r"^#{1,6} \w|^ *\|? *:?-{2,}:? *\||\]\(http|\[\[\w|\*\*\w[^*\n]*\*\*", re.MULTILINE)
_RULE = re.compile(r"[-+=|: ]*")
_SEPARATED = (".csv", ".tsv")


class FoundTable(NamedTuple):
    table: Table
    describe: Callable[[Table], Service] = spreadsheet.describe
    # Whether only its values suggest that it is a table of films.
    is_guess: bool = False
    # The lines around a list that are not part of it.
    others: tuple[TypedLine, ...] = ()

    def skip_others(self) -> None:
        for item in self.others:
            error = SkipRowError(SkipKind.UNCLEAR, "it is not part of the list")
            self.table.context.batch.skip(RowLocation(str(self.table.path), item.line), item.text, error)


def refuse_markup(data: bytes, path: PurePosixPath) -> None:
    """This looks at the bytes, so that nobody is asked for the encoding of a file that cannot be read anyway."""
    start = data[:5000].removeprefix(BOM_UTF8).lstrip(b"\xff\xfe").replace(b"\0", b"").decode("latin-1")
    if _MARKUP.match(start):
        raise NotAFilmLogError(
            f"{path} is HTML, XML or a similar document. A spreadsheet program can save a table in it as CSV."
        )


def in_text(text: str, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    start, ending = text[:5000], path.suffix.lower()
    if ending == ".org":
        check_rows(text.count("\n") // 2, str(path))
        return _in_markdown(org.as_markdown(text), path, context)
    if ending in (".md", ".markdown") or (ending not in _SEPARATED and _MARKDOWN.search(start)):
        return _in_markdown(text, path, context)
    if ending not in _SEPARATED and (blocks := layouts.blocks_as_rows(text)):
        check_rows(len(blocks), str(path))
        return [FoundTable(table_with_header(blocks, 0, path, context))]
    rows = split_rows(text, str(path))
    if ending in _SEPARATED:
        return [in_rows(rows, path, context)]
    rows = [row for row in rows if not _RULE.fullmatch("".join(row[1]))]
    return [_as_table(rows, path, context) or as_list(_items(text), path, context)]


def in_rows(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable:
    lines = ((line, ", ".join(filter(str.strip, cells))) for line, cells in rows)
    return _as_table(rows, path, context) or as_list(typed_lines.plain_items(list(lines)), path, context)


def in_document(document: Any, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    """The tables in some JSON or YAML. If it has none, its arrays of titles are read as a list."""
    if rows := known_tables.simkl_rows(document):
        check_rows(len(rows), str(path))
        return [in_rows(rows, path, context)]
    arrays = list(islice(json_and_yaml.nested_arrays(document), _MAX_PARTS + 1))
    if len(arrays) > _MAX_PARTS:
        raise MatineeError(f"{path} has more than {_MAX_PARTS:,} separate arrays, the most that Matinee reads.")
    tables = {part.name: found for part in arrays if part.is_table and (found := _table_in(part, path, context))}
    if not tables:
        return [as_list(_lines_in(arrays), path, context)]
    # Beside a table whose headers show it to be about films, other tables are not.
    tables = {name: found for name, found in tables.items() if is_film_header(found.table.keys)} or tables
    chosen = {name: tables[name] for name in _chosen_tables(list(tables), path, context)}
    for name, found in chosen.items():
        if len(chosen) > 1 or kind_from_name(name) or medium_from_headings([name]):
            found.table.path = path.with_name(f"{path.name} {name}")
    return list(chosen.values())


def _table_in(part: json_and_yaml.NestedArray, path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    rows = json_and_yaml.as_rows(part, path)
    if found := under_known_header(rows[:1], rows, path, context):
        return found._replace(is_guess=found.describe is spreadsheet.describe)
    table = table_with_header(rows, 0, path, context)
    shapes = [ColumnSample(table.column(index)) for index in range(len(table.keys))]
    has_films = any(shape.years or shape.imdb_ids or shape.mostly(context.is_film) for shape in shapes)
    return FoundTable(table, is_guess=True) if has_films or any(shape.dated_titles for shape in shapes) else None


def _lines_in(arrays: list[json_and_yaml.NestedArray]) -> list[TypedLine]:
    lines = []
    for part in arrays:
        if not part.is_table:
            lines += [(part.name or "Films", 1), *((json_and_yaml.as_text(item), 0) for item in part.items)]
    return [
        TypedLine(index, text, is_marked=not level, heading_level=level)
        for index, (text, level) in enumerate(lines)
        if text
    ]


def _chosen_tables(names: list[str], path: PurePosixPath, context: ImportContext) -> list[str]:
    """Tables that are not named for a year, a medium or a kind of list may be different people's."""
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
    choices = {"all": "Import all of them"} | {name: f"Only “{name}”" for name in names[:_MAX_PARTS_OFFERED]}
    cause = f"has no table called “{chosen}”" if chosen else f"has {len(names):,} tables of films"
    raise AmbiguousFileError(f"{path} {cause}.", "part", choices)


def _items(text: str) -> list[TypedLine]:
    return typed_lines.plain_items(list(enumerate(re.split(r"\r\n?|\n", text), 1)))


def _as_table(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    if items := layouts.lists_side_by_side(rows):
        return as_list(items, path, context)
    return under_known_header(rows[:_HEADER_WITHIN], rows, path, context) or _by_values(rows, path, context)


def under_known_header(
    first: list[NumberedRow], rows: list[NumberedRow], path: PurePosixPath, context: ImportContext
) -> FoundTable | None:
    headers = [{header_key(cell) for cell in cells} - {""} for _, cells in first]
    # A title such as "Films" above the header is not taken for one, unless the table has a single column.
    candidates = [index for index, header in enumerate(headers) if len(header) > 1]
    for index in candidates:
        if describe := known_tables.find_service(headers[index]):
            return FoundTable(table_with_header(rows, index, path, context), describe)
    if len(candidates) <= len(headers) / 2 and path.suffix.lower() != ".txt":
        candidates += [index for index, header in enumerate(headers) if len(header) == 1]
    for index in candidates:
        if is_film_header(headers[index]):
            table = table_with_header(rows, index, path, context)
            return FoundTable(table, netflix.describe_history if netflix.is_history(table) else spreadsheet.describe)
    return None


def table_with_header(rows: list[NumberedRow], index: int, path: PurePosixPath, context: ImportContext) -> Table:
    _, header = rows[index]
    below = [row for row in rows[index + 1 :] if row[1] != header]
    # A spreadsheet can write thousands of empty columns after its last.
    width = _filled_width(header)
    if width < len(header):
        width = min(max(_filled_width(cells) for _, cells in rows[index:]), len(header))
    if width > MAX_COLUMNS:
        raise MatineeError(f"{path} has more than {MAX_COLUMNS} columns, the most that Matinee reads.")
    return Table(path=path, labels=unique_labels(header[:width]), rows=below, above=rows[:index], context=context)


def _filled_width(cells: list[str]) -> int:
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def _by_values(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    """Rows of one width with a column of years, dates or scores. A first row that has none of those is the header."""
    first = [cells for _, cells in rows[: 2 * _HEADER_WITHIN]]
    if not first:
        return None
    width, count = Counter(map(len, first)).most_common(1)[0]
    start = next((index for index, cells in enumerate(first) if sum(map(bool, map(str.strip, cells))) > 1), len(first))
    body = [cells for cells in first[start:] if len(cells) > 1]
    if len(body) < 0.8 * (len(first) - start) or not body or any(typed_lines.is_marked(cells[0]) for cells in body):
        return None
    width = min(max(width, len(body[0])), MAX_COLUMNS)
    shapes = [
        ColumnSample(cells[index].strip() for cells in body[1:] or body if index < len(cells) and cells[index].strip())
        for index in range(width)
    ]
    is_typed = any(shape.years or shape.dates or shape.scores or shape.imdb_ids for shape in shapes)
    names = [cell.strip() for cell in body[0]]
    is_headed = len(body) > 1 and not any(is_year(cell) or is_date(cell) or is_score(cell) for cell in names)
    is_separated = path.suffix.lower() in (*_SEPARATED, ".xlsx", ".md") and count == len(first) > 2
    is_named = is_typed or is_separated or any(is_known_header(header_key(name)) for name in names)
    if is_headed and is_named and not any(split_closing_year(name)[1] for name in names):
        return FoundTable(table_with_header(rows, start, path, context), is_guess=True)
    # In a list, the number of commas varies from line to line.
    if not is_typed or (path.suffix.lower() == ".txt" and count < len(body)):
        return None
    table = Table(path=path, labels=unique_labels([""] * width), rows=rows[start:], context=context, has_header=False)
    return FoundTable(table, is_guess=True)


def as_list(
    items: list[TypedLine], path: PurePosixPath, context: ImportContext, *, is_beside_tables: bool = False
) -> FoundTable:
    check_rows(len(items), str(path))
    if items and not items[0].is_marked and is_title_header(header_key(items[0].text)):
        items = items[1:]
    answers = Table(path=path, labels=[], rows=[], context=context).answers
    typed = typed_lines.read_items(items, path, context, answers)
    if not typed.rows or (ColumnSample(cells[0] for _, cells in typed.rows).prose and not answers.unknown):
        raise NotAFilmLogError(f"{path} has no header that Matinee knows, and is not a list of films.")
    # A folder or a workbook may also hold notes that have nothing to do with films.
    if (is_beside_tables or context.has_several_tables) and 2 * typed.recognised < len(typed.rows):
        raise NotAFilmLogError(f"{path} has few lines that are known films. If it is a list of films, import it alone.")
    if typed.question:
        raise typed.question
    used = [
        index for index in range(len(typed_lines.HEADER)) if not index or any(cells[index] for _, cells in typed.rows)
    ]
    table = Table(
        path=path,
        labels=[typed_lines.HEADER[index] for index in used],
        rows=[(line, [cells[index] for index in used]) for line, cells in typed.rows],
        context=context,
        has_header=False,
        guessed_years=typed.guessed_years,
    )
    return FoundTable(table, is_guess=True, others=tuple(typed.others))


def _in_markdown(text: str, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    from engine.importing.typed_logs import markdown

    check_rows(text.count("\n") // 2, str(path))
    document, found = markdown.parse(text), []
    tables = _joined(document.tables)
    for number, each in enumerate(tables):
        # Like a workbook's tab, a heading can say what its table holds.
        is_named = number or _group_of(each) == "watchlist" or (len(tables) > 1 and _group_of(each))
        name = path.with_name(f"{path.name} {each.heading.replace('/', ' ')} {number + 1}") if is_named else path
        if each.addresses:
            (line, header), *below = each.rows
            below = [(index, [*cells, each.addresses.get(index, "")]) for index, cells in below]
            each.rows = [(line, [*header, "IMDb link"]), *below]
        found.append(
            under_known_header(each.rows[:1], each.rows, name, context)
            or FoundTable(table_with_header(each.rows, 0, name, context), is_guess=True)
        )
    try:
        name = path.with_name(f"{path.name} list") if found else path
        listed = as_list(document.items, name, context, is_beside_tables=bool(found))
    except NotAFilmLogError:
        if not found:
            raise
        return found
    return [*found, listed]


def _group_of(table: "MarkdownTable") -> str:
    """What its heading says about a table, or the heading itself if that may matter and is unclear."""
    kind = kind_from_heading(table.heading)
    if medium := medium_from_headings([table.heading]):
        return medium
    if kind == "watchlist":
        return kind
    is_explained = kind or any(is_viewing_header(header_key(cell)) for cell in table.rows[0][1])
    return table.heading if is_specific(table.heading) and not is_explained else ""


def _joined(tables: list["MarkdownTable"]) -> list["MarkdownTable"]:
    """Tables with the same header, such as one for each month, are one table."""
    joined: dict[tuple[str, ...], MarkdownTable] = {}
    for table in tables:
        first = joined.setdefault((_group_of(table), *table.rows[0][1]), table)
        if first is not table:
            first.rows += table.rows[1:]
            first.addresses |= table.addresses
    return list(joined.values())

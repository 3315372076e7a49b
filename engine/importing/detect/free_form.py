"""Finding films where there is no known header: in typed lists, Markdown, Org files and bare rows."""

import re
from collections import Counter
from pathlib import PurePosixPath

from engine.catalogue.titles import split_closing_year
from engine.importing.detect.find_tables import (
    CSV_SUFFIXES,
    HEADER_WITHIN,
    MAX_COLUMNS,
    FoundTable,
    table_with_header,
    under_known_header,
)
from engine.importing.tables.column_types import ColumnSample, is_date, is_score, is_year
from engine.importing.tables.headers import is_known_header, is_title_header, is_viewing_header
from engine.importing.tables.headings import is_specific, kind_from_heading, medium_from_headings
from engine.importing.tables.questions import NotAFilmLogError
from engine.importing.tables.table import ImportContext, Table, header_key, unique_labels
from engine.importing.typed_logs import layouts, org
from engine.importing.typed_logs.film_line import BRACKETED_YEAR, HEADER
from engine.importing.typed_logs.lines import TypedLine, is_marked, parse_lines
from engine.importing.typed_logs.typed_list import read_list
from engine.tables import NumberedRow, check_rows, split_rows
from engine.text import counted
lazy from engine.importing.typed_logs import markdown
lazy from engine.importing.typed_logs.markdown import MarkdownTable

_MARKDOWN = re.compile(r"^#{1,6} \w|^ *\|? *:?-{2,}:? *\||\]\(http|\[\[\w|\*\*\w[^*\n]*\*\*", re.MULTILINE)
_RULE = re.compile(r"[-+=|: ]*")


def in_text(text: str, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    """For any text file apart from CSV, JSON and YAML."""
    suffix = path.suffix.lower()
    if suffix == ".org":
        check_rows(text.count("\n") // 2, str(path))
        return _in_markdown(org.as_markdown(text), path, context)
    if suffix in (".md", ".markdown") or _MARKDOWN.search(text[:5000]):
        return _in_markdown(text, path, context)
    if blocks := layouts.blocks_as_rows(text):
        check_rows(len(blocks), str(path))
        return [FoundTable(table_with_header(blocks, 0, path, context))]
    rows = [(line, cells) for line, cells in split_rows(text, str(path)) if not _RULE.fullmatch("".join(cells))]
    if table := _as_table(rows, path, context):
        return [table]
    return [as_list(parse_lines(enumerate(re.split(r"\r\n?|\n", text), 1)), path, context)]


def in_rows(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable:
    lines = ((line, ", ".join(filter(str.strip, cells))) for line, cells in rows)
    return _as_table(rows, path, context) or as_list(parse_lines(lines), path, context)


def _as_table(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    if items := layouts.lists_side_by_side(rows):
        return as_list(items, path, context)
    return under_known_header(rows, path, context) or _by_values(rows, path, context)


def _by_values(rows: list[NumberedRow], path: PurePosixPath, context: ImportContext) -> FoundTable | None:
    """Find rows of one width with a column of years, dates or scores. A first row with none is the header."""
    first = [cells for _, cells in rows[: 2 * HEADER_WITHIN]]
    if not first:
        return None
    if path.suffix.lower() == ".txt" and any(map(_is_a_typed_line, first)):
        return None
    width, count = Counter(map(len, first)).most_common(1)[0]
    start = next((index for index, cells in enumerate(first) if sum(map(bool, map(str.strip, cells))) > 1), len(first))
    body = [cells for cells in first[start:] if len(cells) > 1]
    if len(body) < 0.8 * (len(first) - start) or not body or any(is_marked(cells[0]) for cells in body):
        return None
    width = min(max(width, len(body[0])), MAX_COLUMNS)
    samples = [
        ColumnSample(cells[index].strip() for cells in body[1:] or body if index < len(cells) and cells[index].strip())
        for index in range(width)
    ]
    has_typed_column = any(sample.years or sample.dates or sample.scores or sample.imdb_ids for sample in samples)
    names = [cell.strip() for cell in body[0]]
    may_have_header = len(body) > 1 and not any(is_year(cell) or is_date(cell) or is_score(cell) for cell in names)
    is_regular = path.suffix.lower() in (*CSV_SUFFIXES, ".xlsx", ".md") and count == len(first) > 2
    is_table_like = has_typed_column or is_regular or any(is_known_header(header_key(name)) for name in names)
    if may_have_header and is_table_like and not any(split_closing_year(name)[1] for name in names):
        return FoundTable(table_with_header(rows, start, path, context), is_guess=True)
    # In a list, the number of commas varies from line to line.
    if not has_typed_column or (path.suffix.lower() == ".txt" and count < len(body)):
        return None
    table = Table(path=path, labels=unique_labels([""] * width), rows=rows[start:], context=context, has_header=False)
    return FoundTable(table, is_guess=True)


def _is_a_typed_line(cells: list[str]) -> bool:
    """Whether "Title (Year)" is alone on its line or has a remark in the same cell, as it would not in a table."""
    year = BRACKETED_YEAR.search(cells[0]) if cells else None
    return year is not None and (len(cells) == 1 or bool(cells[0][year.end() :].strip()))


def as_list(
    items: list[TypedLine], path: PurePosixPath, context: ImportContext, *, is_beside_tables: bool = False
) -> FoundTable:
    """Read lines as a typed list of films, and return it as a table."""
    check_rows(len(items), str(path))
    if items and not items[0].is_marked and is_title_header(header_key(items[0].text)):
        items = items[1:]
    answers = Table(path=path, labels=[], rows=[], context=context).answers
    typed = read_list(items, path, context, answers)
    if not typed.rows or (ColumnSample(cells[0] for _, cells in typed.rows).prose and not answers.unknown):
        raise NotAFilmLogError(f"{path} has no header that Matinee knows, and is not a list of films.")
    # A folder or a workbook may also hold notes that have nothing to do with films.
    if (is_beside_tables or context.has_several_tables) and 2 * typed.recognised < len(typed.rows):
        raise NotAFilmLogError(f"{path} has few known films. If it is a list of films, import it on its own.")
    if typed.question:
        raise typed.question
    if lines := typed.dates_in_notes:
        context.batch.remarks.append(
            f"Left a date in the note on {counted(len(lines), 'line')} of {path}, starting at line {lines[0]}. "
            "If it is the date of a viewing, put it at the start of its own line."
        )
    used = [index for index in range(len(HEADER)) if not index or any(cells[index] for _, cells in typed.rows)]
    table = Table(
        path=path,
        labels=[HEADER[index] for index in used],
        rows=[(line, [cells[index] for index in used]) for line, cells in typed.rows],
        context=context,
        has_header=False,
        is_typed_list=True,
        guessed_years=typed.guessed_years,
    )
    return FoundTable(table, is_guess=True, stray_lines=tuple((item.line, item.text) for item in typed.stray_lines))


def _in_markdown(text: str, path: PurePosixPath, context: ImportContext) -> list[FoundTable]:
    check_rows(text.count("\n") // 2, str(path))
    document, found = markdown.parse(text), []
    tables = _join_tables(document.tables)
    for number, each in enumerate(tables):
        # Like a workbook's tab, a heading can say what its table holds.
        needs_name = number or _group_of(each) == "watchlist" or (len(tables) > 1 and _group_of(each))
        name = path.with_name(f"{path.name} {each.heading.replace('/', ' ')} {number + 1}") if needs_name else path
        if each.imdb_urls:
            (line, header), *below = each.rows
            below = [(row_line, [*cells, each.imdb_urls.get(row_line, "")]) for row_line, cells in below]
            each.rows = [(line, [*header, "IMDb link"]), *below]
        found.append(
            under_known_header(each.rows, name, context, within=1)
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


def _group_of(table: MarkdownTable) -> str:
    """What its heading says about a table. An unclear heading that may matter is returned as it is."""
    kind = kind_from_heading(table.heading)
    if medium := medium_from_headings([table.heading]):
        return medium
    if kind == "watchlist":
        return kind
    is_explained = kind or any(is_viewing_header(header_key(cell)) for cell in table.rows[0][1])
    return table.heading if is_specific(table.heading) and not is_explained else ""


def _join_tables(tables: list[MarkdownTable]) -> list[MarkdownTable]:
    """Tables with the same header, such as one for each month, are one table."""
    joined: dict[tuple[str, ...], MarkdownTable] = {}
    for table in tables:
        first = joined.setdefault((_group_of(table), *table.rows[0][1]), table)
        if first is not table:
            first.rows += table.rows[1:]
            first.imdb_urls |= table.imdb_urls
    return list(joined.values())

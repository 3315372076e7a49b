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
from engine.importing.batch import LeftOutError, Place, SkipKind
from engine.importing.detect import json_and_yaml
from engine.importing.services import known_tables, netflix, spreadsheet
from engine.importing.tables.column_roles import (
    NoFilmLogError,
    is_header,
    names_a_role,
    names_a_title,
    says_what_was_seen,
)
from engine.importing.tables.column_types import Shape, is_date, is_score, is_year
from engine.importing.tables.headings import is_period, kind_of, medium_under, says_something
from engine.importing.tables.table import Service, Setting, Table, key_of, kind_named, labelled
from engine.importing.typed_logs import layouts, org, typed_lines
from engine.importing.typed_logs.typed_lines import Item
from engine.tables import Row, check_rows, split_rows

if TYPE_CHECKING:
    from engine.importing.typed_logs.markdown import MarkdownTable

MOST_COLUMNS = 500
_HEADER_WITHIN, _MOST_PARTS, _MOST_PARTS_OFFERED = 30, 10_000, 8
_MARKUP = re.compile(
    r"\s*(<\?xml|<!doctype|<[a-z][\w:-]*(\s[^<>]*)?>\s*<|<!--.*?-->\s*<|\{\\rtf|%PDF|BEGIN:V)", re.I | re.S
)
_MARKDOWN = re.compile(r"^#{1,6} \w|^ *\|? *:?-{2,}:? *\||\]\(http|\[\[\w|\*\*\w[^*\n]*\*\*", re.MULTILINE)
_RULE = re.compile(r"[-+=|: ]*")
_SEPARATED = (".csv", ".tsv")


class Found(NamedTuple):
    table: Table
    declare: Callable[[Table], Service] = spreadsheet.declare
    # Whether only its values suggest that it is a table of films.
    is_guess: bool = False
    # The lines around a list that are not part of it.
    others: tuple[Item, ...] = ()

    def skip_others(self) -> None:
        for item in self.others:
            error = LeftOutError(SkipKind.UNCLEAR, "it is not part of the list")
            self.table.setting.batch.skip(Place(str(self.table.path), item.line), item.text, error)


def refuse_markup(data: bytes, path: PurePosixPath) -> None:
    """This looks at the bytes, so that nobody is asked for the encoding of a file that cannot be read anyway."""
    start = data[:5000].removeprefix(BOM_UTF8).lstrip(b"\xff\xfe").replace(b"\0", b"").decode("latin-1")
    if _MARKUP.match(start):
        raise NoFilmLogError(
            f"{path} is HTML, XML or a similar document. A spreadsheet program can save a table in it as CSV."
        )


def in_text(text: str, path: PurePosixPath, setting: Setting) -> list[Found]:
    start, ending = text[:5000], path.suffix.lower()
    if ending == ".org":
        check_rows(text.count("\n") // 2, str(path))
        return _in_markdown(org.as_markdown(text), path, setting)
    if ending in (".md", ".markdown") or (ending not in _SEPARATED and _MARKDOWN.search(start)):
        return _in_markdown(text, path, setting)
    if ending not in _SEPARATED and (blocks := layouts.blocks_as_rows(text)):
        check_rows(len(blocks), str(path))
        return [Found(_headed(blocks, 0, path, setting))]
    rows = split_rows(text, str(path))
    if ending in _SEPARATED:
        return [in_rows(rows, path, setting)]
    rows = [row for row in rows if not _RULE.fullmatch("".join(row[1]))]
    return [_as_table(rows, path, setting) or _as_list(_items(text), path, setting)]


def in_rows(rows: list[Row], path: PurePosixPath, setting: Setting) -> Found:
    lines = ((line, ", ".join(filter(str.strip, cells))) for line, cells in rows)
    return _as_table(rows, path, setting) or _as_list(typed_lines.plain_items(list(lines)), path, setting)


def in_document(whole: Any, path: PurePosixPath, setting: Setting) -> list[Found]:
    """The tables in some JSON or YAML. If it has none, its arrays of titles are read as a list."""
    if rows := known_tables.simkl_rows(whole):
        check_rows(len(rows), str(path))
        return [in_rows(rows, path, setting)]
    parts = list(islice(json_and_yaml.parts_of(whole), _MOST_PARTS + 1))
    if len(parts) > _MOST_PARTS:
        raise MatineeError(f"{path} has more than {_MOST_PARTS:,} separate arrays, the most that Matinee reads.")
    tables = {part.name: found for part in parts if part.is_table and (found := _in_part(part, path, setting))}
    if not tables:
        return [_as_list(_items_of_parts(parts), path, setting)]
    # Beside a table whose headers show it to be about films, other tables are not.
    tables = {name: found for name, found in tables.items() if is_header(found.table.keys)} or tables
    chosen = {name: tables[name] for name in _chosen_parts(list(tables), path, setting)}
    for name, found in chosen.items():
        if len(chosen) > 1 or kind_named(name) or medium_under([name]):
            found.table.path = path.with_name(f"{path.name} {name}")
    return list(chosen.values())


def _in_part(part: json_and_yaml.Part, path: PurePosixPath, setting: Setting) -> Found | None:
    rows = json_and_yaml.as_rows(part, path)
    if found := _under_header(rows[:1], rows, path, setting):
        return found._replace(is_guess=found.declare is spreadsheet.declare)
    table = _headed(rows, 0, path, setting)
    shapes = [Shape(table.column(at)) for at in range(len(table.keys))]
    has_films = any(shape.years or shape.imdb_ids or shape.mostly(setting.is_film) for shape in shapes)
    return Found(table, is_guess=True) if has_films or any(shape.dated_titles for shape in shapes) else None


def _items_of_parts(parts: list[json_and_yaml.Part]) -> list[Item]:
    lines = []
    for part in parts:
        if not part.is_table:
            lines += [(part.name or "Films", 1), *((json_and_yaml.as_text(item), 0) for item in part.items)]
    return [Item(at, text, is_marked=not level, heading_level=level) for at, (text, level) in enumerate(lines) if text]


def _chosen_parts(names: list[str], path: PurePosixPath, setting: Setting) -> list[str]:
    """Tables that are not named for a year, a medium or a kind of list may be different people's."""
    chosen = setting.batch.answers.for_file(str(path)).part
    if chosen in names:
        return [chosen]
    last_words = [name.rpartition(" ")[2] for name in names]
    are_explained = len(set(last_words)) == len(names) and all(
        kind_named(word) or is_period(word) or medium_under([word]) or names_a_title(word) for word in last_words
    )
    if chosen == "all" or (chosen is None and (len(names) == 1 or are_explained)):
        return names
    choices = {"all": "Import all of them"} | {name: f"Only “{name}”" for name in names[:_MOST_PARTS_OFFERED]}
    cause = f"has no table called “{chosen}”" if chosen else f"has {len(names):,} tables of films"
    raise AmbiguousFileError(f"{path} {cause}.", "part", choices)


def _items(text: str) -> list[Item]:
    return typed_lines.plain_items(list(enumerate(re.split(r"\r\n?|\n", text), 1)))


def _as_table(rows: list[Row], path: PurePosixPath, setting: Setting) -> Found | None:
    if items := layouts.lists_side_by_side(rows):
        return _as_list(items, path, setting)
    return _under_header(rows[:_HEADER_WITHIN], rows, path, setting) or _by_values(rows, path, setting)


def _under_header(first: list[Row], rows: list[Row], path: PurePosixPath, setting: Setting) -> Found | None:
    headers = [{key_of(cell) for cell in cells} - {""} for _, cells in first]
    # A title such as "Films" above the header is not taken for one, unless the table has a single column.
    candidates = [at for at, header in enumerate(headers) if len(header) > 1]
    for at in candidates:
        if declare := known_tables.declarer(headers[at]):
            return Found(_headed(rows, at, path, setting), declare)
    if len(candidates) <= len(headers) / 2 and path.suffix.lower() != ".txt":
        candidates += [at for at, header in enumerate(headers) if len(header) == 1]
    for at in candidates:
        if is_header(headers[at]):
            table = _headed(rows, at, path, setting)
            return Found(table, netflix.declare_history if netflix.is_history(table) else spreadsheet.declare)
    return None


def _headed(rows: list[Row], at: int, path: PurePosixPath, setting: Setting) -> Table:
    _, header = rows[at]
    below = [row for row in rows[at + 1 :] if row[1] != header]
    # A spreadsheet can write thousands of empty columns after its last.
    width = _filled_width(header)
    if width < len(header):
        width = min(max(_filled_width(cells) for _, cells in rows[at:]), len(header))
    if width > MOST_COLUMNS:
        raise MatineeError(f"{path} has more than {MOST_COLUMNS} columns, the most that Matinee reads.")
    return Table(path=path, labels=labelled(header[:width]), rows=below, above=rows[:at], setting=setting)


def _filled_width(cells: list[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _by_values(rows: list[Row], path: PurePosixPath, setting: Setting) -> Found | None:
    """Rows of one width with a column of years, dates or scores. A first row that has none of those is the header."""
    first = [cells for _, cells in rows[: 2 * _HEADER_WITHIN]]
    if not first:
        return None
    width, count = Counter(map(len, first)).most_common(1)[0]
    start = next((at for at, cells in enumerate(first) if sum(map(bool, map(str.strip, cells))) > 1), len(first))
    body = [cells for cells in first[start:] if len(cells) > 1]
    if len(body) < 0.8 * (len(first) - start) or not body or any(typed_lines.is_marked(cells[0]) for cells in body):
        return None
    width = min(max(width, len(body[0])), MOST_COLUMNS)
    shapes = [
        Shape(cells[at].strip() for cells in body[1:] or body if at < len(cells) and cells[at].strip())
        for at in range(width)
    ]
    is_typed = any(shape.years or shape.dates or shape.scores or shape.imdb_ids for shape in shapes)
    names = [cell.strip() for cell in body[0]]
    is_headed = len(body) > 1 and not any(is_year(cell) or is_date(cell) or is_score(cell) for cell in names)
    is_separated = path.suffix.lower() in (*_SEPARATED, ".xlsx", ".md") and count == len(first) > 2
    is_named = is_typed or is_separated or any(names_a_role(key_of(name)) for name in names)
    if is_headed and is_named and not any(split_closing_year(name)[1] for name in names):
        return Found(_headed(rows, start, path, setting), is_guess=True)
    # In a list, the number of commas varies from line to line.
    if not is_typed or (path.suffix.lower() == ".txt" and count < len(body)):
        return None
    table = Table(path=path, labels=labelled([""] * width), rows=rows[start:], setting=setting, has_header=False)
    return Found(table, is_guess=True)


def _as_list(items: list[Item], path: PurePosixPath, setting: Setting, *, is_beside_tables: bool = False) -> Found:
    check_rows(len(items), str(path))
    if items and not items[0].is_marked and names_a_title(key_of(items[0].text)):
        items = items[1:]
    answers = Table(path=path, labels=[], rows=[], setting=setting).answers
    typed = typed_lines.read_items(items, path, setting, answers)
    if not typed.rows or (Shape(cells[0] for _, cells in typed.rows).prose and not answers.unknown):
        raise NoFilmLogError(f"{path} has no header that Matinee knows, and is not a list of films.")
    # A folder or a workbook may also hold notes that have nothing to do with films.
    if (is_beside_tables or setting.has_several_tables) and 2 * typed.recognised < len(typed.rows):
        raise NoFilmLogError(f"{path} has few lines that are known films. If it is a list of films, import it alone.")
    if typed.question:
        raise typed.question
    used = [at for at in range(len(typed_lines.HEADER)) if not at or any(cells[at] for _, cells in typed.rows)]
    table = Table(
        path=path,
        labels=[typed_lines.HEADER[at] for at in used],
        rows=[(line, [cells[at] for at in used]) for line, cells in typed.rows],
        setting=setting,
        has_header=False,
        guessed_years=typed.guessed_years,
    )
    return Found(table, is_guess=True, others=tuple(typed.others))


def _in_markdown(text: str, path: PurePosixPath, setting: Setting) -> list[Found]:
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
            below = [(at, [*cells, each.addresses.get(at, "")]) for at, cells in below]
            each.rows = [(line, [*header, "IMDb link"]), *below]
        found.append(
            _under_header(each.rows[:1], each.rows, name, setting)
            or Found(_headed(each.rows, 0, name, setting), is_guess=True)
        )
    try:
        name = path.with_name(f"{path.name} list") if found else path
        listed = _as_list(document.items, name, setting, is_beside_tables=bool(found))
    except NoFilmLogError:
        if not found:
            raise
        return found
    return [*found, listed]


def _group_of(table: "MarkdownTable") -> str:
    """What its heading says about a table, or the heading itself if that may matter and is unclear."""
    kind = kind_of(table.heading)
    if medium := medium_under([table.heading]):
        return medium
    if kind == "watchlist":
        return kind
    is_explained = kind or any(says_what_was_seen(key_of(cell)) for cell in table.rows[0][1])
    return table.heading if says_something(table.heading) and not is_explained else ""


def _joined(tables: list["MarkdownTable"]) -> list["MarkdownTable"]:
    """Tables with the same header, such as one for each month, are one table."""
    joined: dict[tuple[str, ...], MarkdownTable] = {}
    for table in tables:
        first = joined.setdefault((_group_of(table), *table.rows[0][1]), table)
        if first is not table:
            first.rows += table.rows[1:]
            first.addresses |= table.addresses
    return list(joined.values())

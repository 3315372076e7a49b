"""Logs that do not have one film on each row or line."""

import re

from engine.importing.tables.column_types import ColumnSample, meaning_of
from engine.importing.tables.headers import is_film_header
from engine.importing.tables.headings import are_list_headings
from engine.importing.tables.table import header_key
from engine.importing.typed_logs.lines import TypedLine
from engine.tables import NumberedRow

_FIELD = re.compile(r"(?:- )?(?P<name>[^\W\d][^:]{0,30}?)::?(?:\s+(?P<value>.*))?")
_MAX_FIELDS = 40


def lists_side_by_side(rows: list[NumberedRow]) -> list[TypedLine]:
    """Join columns of titles headed Watched, To watch, 2024 or March into one list. Empty for other layouts."""
    line, header = rows[0] if rows else (0, [])
    headings = {index: cell.strip() for index, cell in enumerate(header) if cell.strip()}
    if not are_list_headings(header):
        return []
    items = []
    for index, heading in headings.items():
        films = [
            TypedLine(number, cells[index].strip())
            for number, cells in rows[1:]
            if "".join(cells[index : index + 1]).strip()
        ]
        sample = ColumnSample(film.text for film in films)
        if films and (not sample.words or sample.ticks or sample.mostly(lambda text: meaning_of(text.lower()))):
            return []
        items += [TypedLine(line, heading, heading_level=1), *films]
    is_all = all(index in headings for _, cells in rows for index, cell in enumerate(cells) if cell.strip())
    return items if is_all else []


def blocks_as_rows(text: str) -> list[NumberedRow]:
    """Turn blocks of `Title: Heat`, `Year: 1995` and so on into a header and rows. Empty for other layouts."""
    names: dict[str, str] = {}
    blocks: list[tuple[int, dict[str, list[str]]]] = []
    last = ""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not re.search(r"\w", line):
            continue
        value = line.strip()
        if field := _FIELD.fullmatch(value):
            last, value = header_key(field["name"]), field["value"] or ""
            names.setdefault(last, field["name"])
            # With nothing after it, the first is the heading of a list.
            if last == next(iter(names)) and value:
                blocks.append((number, {}))
        if not blocks or len(names) > _MAX_FIELDS:
            return []
        blocks[-1][1].setdefault(last, []).append(value)
    if len(names) < 2 or not is_film_header(names.keys()):
        return []
    rows = [(index, ["\n".join(values.get(key, ())).strip() for key in names]) for index, values in blocks]
    return [(0, [*names.values()]), *rows]

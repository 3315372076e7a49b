"""How a table is read, and the rows that were left out, as the import command prints them."""

from collections import Counter
from collections.abc import Iterator

from engine.importing.batch import SkipKind
from engine.importing.report import Report
from engine.importing.tables.preview import is_routine, parts, stored_row, unlike

_ROUTINE_NAMED = 10


def reading_lines(report: Report, *, with_rows: bool) -> Iterator[str]:
    for table in unlike(report.tables):
        remembered = ", with your earlier answers (--afresh forgets them)," if table.reading.is_remembered else ""
        yield f"Reading {table.file}{remembered} as:"
        yield from (f"  --{option:<7} {text}" for option, text in parts(table.reading).items())
        if with_rows:
            yield from (f"    {' · '.join(filter(None, stored_row(entry)))}" for entry in table.first_rows)


def skipped_lines(report: Report) -> Iterator[str]:
    counts: Counter[SkipKind] = Counter()
    for each in report.skipped:
        counts[each.kind] += is_routine(each)
        if counts[each.kind] <= _ROUTINE_NAMED:
            yield f"Skipped {each.place} {each.title}: {each.reason}"
    if unnamed := sum(max(count - _ROUTINE_NAMED, 0) for count in counts.values()):
        yield f"Skipped {unnamed:,} more such rows, which --json lists."

"""How a table is read, and the rows that were left out, as the import command prints them."""

from collections import Counter
from collections.abc import Iterator

from engine.importing.batch import SkipKind
from engine.importing.report import Report
from engine.importing.tables.preview import describe_mapping, distinct_tables, is_routine, preview_row

_ROUTINE_NAMED = 10


def reading_lines(report: Report, *, with_rows: bool) -> Iterator[str]:
    for table in distinct_tables(report.tables):
        remembered = ", with your earlier answers (--afresh forgets them)," if table.mapping.is_remembered else ""
        yield f"Reading {table.file}{remembered} as:"
        yield from (f"  --{option:<7} {text}" for option, text in describe_mapping(table.mapping).items())
        if with_rows:
            yield from (f"    {' · '.join(filter(None, preview_row(entry)))}" for entry in table.first_rows)


def skipped_lines(report: Report) -> Iterator[str]:
    counts: Counter[SkipKind] = Counter()
    for each in report.skipped:
        counts[each.kind] += is_routine(each)
        if counts[each.kind] <= _ROUTINE_NAMED:
            yield f"Skipped {each.location} {each.title}: {each.reason}"
    if unnamed := sum(max(count - _ROUTINE_NAMED, 0) for count in counts.values()):
        yield f"Skipped {unnamed:,} more such rows, which --json lists."

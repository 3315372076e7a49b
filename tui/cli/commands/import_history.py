"""`matinee import`: its options, the questions it asks, and its report."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from engine.errors import AmbiguousFileError
from engine.importing.answers import CHOICES, EARLIER_CHOICES, Answers, Earlier
from engine.importing.mapping import ANY_OTHER, BLANK, MEANINGS, ROLES
from engine.text import one_line
from tui.cli.options import Command, json_option, with_session
from tui.cli.output import film_json, progress_line, say, say_json
lazy from engine.importing.batch import SkipKind
lazy from engine.importing.report import Report
lazy from engine.importing.tables.preview import describe_mapping, distinct_tables, is_routine, preview_row
lazy from engine.session.session import Session

_MAX_FILMS_NAMED = 10
_MAX_ROUTINE_SKIPS_NAMED = 10


def _answer_option(name: str, about: str) -> Callable[[Command], Command]:
    """An option that answers a question about a file. It can be repeated, since each file may need its own answer."""
    return click.option(f"--{name}", metavar=f"[FILE:]{'|'.join(CHOICES[name])}", multiple=True, help=about)


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--column",
    metavar="[FILE:]ROLE=HEADER",
    multiple=True,
    help=f"What a column holds: {', '.join(ROLES)}. Leave HEADER empty if no column has that role.",
)
@click.option(
    "--status",
    metavar="[FILE:]VALUE=MEANING",
    multiple=True,
    help=f"What a status means: {', '.join(MEANINGS)}. The value {BLANK} is a row with no status, date or rating, "
    f"and {ANY_OTHER} is every status or heading that Matinee does not understand.",
)
@_answer_option("dates", "How to read 01/02/2024, if the file does not make it clear.")
@_answer_option("scale", "What the scores are out of.")
@_answer_option("kind", "What the films in a plain list are.")
@_answer_option("unknown", "What to do with titles that may not be films.")
@_answer_option("split", "Which part of a line such as “Rocky - Creed” is the title.")
@_answer_option("indented", "What the indented lines of a list are: notes, films under a group's name, or more films.")
@_answer_option("numbers", "Whether unclear numbers in a list's remarks are ratings or part of the notes.")
@click.option(
    "--part", metavar="[FILE:]NAME", multiple=True, help="Which table of a JSON or YAML file to read, or all."
)
@click.option(
    "--encoding", metavar="[FILE:]NAME", multiple=True, help="The encoding of a file that is not UTF-8, such as cp1252."
)
@click.option(
    "--earlier",
    type=click.Choice(list(EARLIER_CHOICES)),
    help="What to do where the file differs from an earlier import: keep the diary as it is and only add new rows, "
    "replace it with what the file says, or update values but remove nothing.",
)
@click.option("--restore-deleted", is_flag=True, help="Bring back entries that you imported before and then deleted.")
@click.option("--viewer", metavar="NAME", help="Whose history to import from a Netflix account's download.")
@click.option("--afresh", is_flag=True, help="Forget your earlier answers for tables with these columns.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@with_session(members=False)
@json_option
def import_history(
    session: Session,
    *,
    path: Path,
    earlier: Earlier | None,
    restore_deleted: bool,
    viewer: str | None,
    afresh: bool,
    dry_run: bool,
    as_json: bool,
    **answer_options: tuple[str, ...],
) -> None:
    """Import from another service, a spreadsheet or a list.

    If a file can be read in more than one way, Matinee asks. A script gives the answers as options. For a folder, zip
    or workbook, start an option's value with FILE: to apply it to one table only.
    """
    answers = Answers(earlier=earlier, restore_deleted=restore_deleted, viewer=viewer, afresh=afresh)
    for option, choices in answer_options.items():
        for choice in choices:
            answers = answers.with_answer(option, choice)

    def attempt(answers: Answers) -> Report:
        batch = session.read_history(path, answers)
        with progress_line() as progress:
            return session.import_batch(batch, progress, preview=dry_run)

    report = _with_questions(attempt, answers, as_json=as_json)
    if as_json:
        return say_json(report.as_json(lambda film: film_json(film, session.marks(film))))
    lines = [*_mapping_lines(report, with_rows=dry_run or len(report.tables) == 1), *_skipped_lines(report)]
    lines += map(str, report.odd_cells)
    lines += [f"Changed {change}" for change in report.changes]
    lines += map(str, report.conflicts)
    lines += report.absent_lines()
    for films, state in (
        (report.unmatched, "Unmatched, kept as your own"),
        (report.doubtful, "To review"),
    ):
        if films:
            more = f" and {len(films) - _MAX_FILMS_NAMED:,} more" if len(films) > _MAX_FILMS_NAMED else ""
            lines.append(f"{state}: {', '.join(film.label for film in films[:_MAX_FILMS_NAMED])}{more}")
    lines += [*report.remarks, *report.summary()]
    if report.absent:
        lines.append("To remove what the file no longer has, import it again with --earlier replace.")
    if report.deleted_here:
        lines.append("To get back what you deleted, import it again with --restore-deleted.")
    if report.unmatched and not session.library.is_full:
        lines.append("`matinee data get all` fetches the full catalogue, and then matches your own films to it.")
    if report.doubtful:
        lines.append("`matinee review` lists what to review, and --accept-clear accepts the clear matches.")
    if dry_run:
        lines.append("This was a dry run: nothing was changed.")
    return say(*map(one_line, lines))


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _with_questions[Result](attempt: Callable[[Answers], Result], answers: Answers, *, as_json: bool) -> Result:
    """Ask each question that `attempt` raises, and try again. A script gets the error, which names the option."""
    while True:
        try:
            return attempt(answers)
        except AmbiguousFileError as question:
            if as_json or not is_terminal():
                raise
            answers = answers.with_answer(question.option, _ask(question))


def _ask(question: AmbiguousFileError) -> str:
    """There is no default, so a stray Enter decides nothing."""
    say(question.cause, *map(one_line, question.detail_lines()))
    for number, (value, description) in enumerate(question.choices.items(), 1):
        preview = f": {question.previews[value]}" if value in question.previews else ""
        say(f"  {number}. {one_line(description + preview)}")
    chosen: int = click.prompt("Type a number, or Ctrl+C to stop", type=click.IntRange(1, len(question.choices)))
    say("")
    return list(question.choices)[chosen - 1]


def _mapping_lines(report: Report, *, with_rows: bool) -> Iterator[str]:
    for table in distinct_tables(report.tables):
        remembered = ", with your earlier answers (--afresh forgets them)," if table.mapping.is_remembered else ""
        yield f"Reading {table.file}{remembered} as:"
        yield from (f"  --{option:<7} {text}" for option, text in describe_mapping(table.mapping).items())
        if with_rows:
            yield from (f"    {' · '.join(filter(None, preview_row(entry)))}" for entry in table.first_rows)


def _skipped_lines(report: Report) -> Iterator[str]:
    counts: Counter[SkipKind] = Counter()
    for each in report.skipped:
        counts[each.kind] += is_routine(each)
        if counts[each.kind] <= _MAX_ROUTINE_SKIPS_NAMED:
            yield f"Skipped {each.location} {each.title}: {each.reason}"
    if unnamed := sum(max(count - _MAX_ROUTINE_SKIPS_NAMED, 0) for count in counts.values()):
        yield f"Skipped {unnamed:,} more rows like these. --json lists them all."

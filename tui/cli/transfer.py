"""Commands that move a history: import and export."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.importing.answers import CHOICES, EARLIER_CHOICES, Answers, Earlier
from engine.importing.mapping import ANY_OTHER, BLANK, MEANINGS, ROLES
from engine.importing.services.own_formats import FORMATS
from engine.text import counted, one_line
from tui.cli.options import Command, json_option, with_session
from tui.cli.output import progress_line, say, say_json
from tui.cli.questions import with_questions

if TYPE_CHECKING:
    from engine.importing.report import Report
    from engine.session.session import Session

_NAMED = 10


def _reading_option(name: str, about: str) -> Callable[[Command], Command]:
    """It can be given several times, since each of several files may need its own answer."""
    return click.option(f"--{name}", metavar=f"[FILE:]{'|'.join(CHOICES[name])}", multiple=True, help=about)


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--column",
    metavar="[FILE:]ROLE=HEADER",
    multiple=True,
    help=f"What a column holds: {', '.join(ROLES)}. ROLE= says that no column has the role.",
)
@click.option(
    "--status",
    metavar="[FILE:]VALUE=MEANING",
    multiple=True,
    help=f"What a status means: {', '.join(MEANINGS)}. The value {BLANK} is a row with no status, date or rating, "
    f"and {ANY_OTHER} is every status or heading that Matinee does not understand.",
)
@_reading_option("dates", "How to read 01/02/2024, if the file does not show.")
@_reading_option("scale", "What the scores are out of.")
@_reading_option("kind", "What a plain list of films is.")
@_reading_option("unknown", "What to do with titles that may not be films.")
@_reading_option("split", "Which part of a line such as “Rocky - Creed” is the title.")
@_reading_option("indented", "What the indented lines of a list are: notes, films under a group's name, or more films.")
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
@click.option("--viewer", metavar="NAME", help="Whose history to take from a Netflix account's download.")
@click.option("--afresh", is_flag=True, help="Forget what was chosen for earlier tables with these columns.")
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
    **reading_options: tuple[str, ...],
) -> None:
    """Bring in an export from another service, a spreadsheet or a list.

    If a file can be read in more than one way, Matinee asks. A script gives the answers as options. For a folder, zip
    or workbook, start an option's value with FILE: to apply it to one table only.
    """
    from tui.cli.reading import reading_lines, skipped_lines

    answers = Answers(earlier=earlier, restore_deleted=restore_deleted, viewer=viewer, afresh=afresh)
    for option, choices in reading_options.items():
        for choice in choices:
            answers = answers.with_answer(option, choice)

    def attempt(answers: Answers) -> Report:
        batch = session.read_history(path, answers)
        with progress_line() as progress:
            return session.import_batch(batch, progress, preview=dry_run)

    report = with_questions(attempt, answers, as_json=as_json)
    if as_json:
        return say_json(report.as_json())
    lines = [*reading_lines(report, with_rows=dry_run or len(report.tables) == 1), *skipped_lines(report)]
    lines += map(str, report.odd_cells)
    lines += [f"Changed {change}" for change in report.changes]
    lines += map(str, report.conflicts)
    lines += report.absent_lines()
    for films, state in (
        (report.unmatched, "Unmatched, kept as your own"),
        (report.doubtful, "To review"),
    ):
        if films:
            more = f" and {len(films) - _NAMED:,} more" if len(films) > _NAMED else ""
            lines.append(f"{state}: {', '.join(film.label for film in films[:_NAMED])}{more}")
    lines += [*report.remarks, *report.summary()]
    if report.absent:
        lines.append("To remove what the file no longer has, import it again with --earlier replace.")
    if report.deleted_here:
        lines.append("To get back what you deleted, import it again with --restore-deleted.")
    if report.unmatched and not session.library.is_full:
        lines.append("`matinee data get all` fetches the full catalogue, and your own films then link up.")
    if report.doubtful:
        lines.append("`matinee review` lists what to review, and its --accept-clear takes the clear matches.")
    if dry_run:
        lines.append("This was a dry run: nothing was changed.")
    return say(*map(one_line, lines))


@click.command()
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="What to write: json, unless the output ends in .csv.",
)
@click.option("--output", type=click.Path(path_type=Path), help="A file, a folder or a zip; else standard output.")
@click.option("--since", metavar="DATE", help="For Letterboxd: only what is new here from that day on.")
@click.option("--force", is_flag=True, help="Replace a file that is not this profile's own untouched export.")
@with_session()
@json_option
def export(
    session: Session, kind: str | None, output: Path | None, since: str | None, force: bool, as_json: bool
) -> None:
    """Write the whole diary out."""
    from engine.dates import typed_date
    from engine.exporting.letterboxd_files import UPLOAD_WARNING

    if since is not None and not (since := typed_date(since)):
        raise click.UsageError("--since needs a date, such as 2026-03-01.")
    ending = output.suffix.lower() if output else ""
    if ending in (".xlsx", ".xls", ".ods"):
        raise click.UsageError("Matinee writes no workbooks. A spreadsheet program opens its CSV: --output NAME.csv")
    kind = kind or ("csv" if ending == ".csv" else "json")
    if output and str(output) != "-":
        saved = session.save_export(kind, output, overwrite=force, since=since)
        if kind == "letterboxd":
            say(UPLOAD_WARNING, err=True)
        if as_json:
            paths = {"written": saved.written, "removed": saved.removed, "left": saved.left}
            return say_json({name: list(map(str, each)) for name, each in paths.items()})
        return say(
            *(f"Wrote {path}" for path in saved.written),
            *(f"Removed {path}, a part of the export before" for path in saved.removed),
            *(f"Left {path}, which is no part of this export" for path in saved.left),
        )
    files = session.export(kind, since)
    first, *rest = files
    click.echo(files[first].encode(), nl=False)
    if kind == "letterboxd":
        say(UPLOAD_WARNING, err=True)
    if rest:
        say(
            f"This is only {first}. Give --output to get the other {counted(len(rest), 'file')} too: {', '.join(rest)}",
            err=True,
        )
    return None


COMMANDS = (import_history, export)

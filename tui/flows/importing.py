"""Importing in the app: choose a file, answer any questions about it, see a preview, and confirm."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.batch import ImportBatch
from engine.importing.report import Report
from engine.importing.tables.preview import distinct_tables, is_routine
from engine.progress import Progress
from engine.session.app_context import AppContext
from tui.flows.column_mapping import MappingMenu, preview_lines
from tui.flows.file_picker import pick_file, resolve_ambiguity
from tui.model.requests import Destination, Go, Option, Request, RunInThread, ShowText, confirm
from tui.model.styled_text import plain
from tui.render.wording import download_hint

_MOST_DETAILS, _CHANGES_SHOWN = 2000, 3


class _ImportPreview(NamedTuple):
    path: Path
    answers: Answers
    batch: ImportBatch
    report: Report


def start_import(context: AppContext) -> Request:
    title = "Import from Letterboxd, IMDb, Netflix, a spreadsheet or a list"
    return pick_file(title, lambda path: _preview(context, path, Answers()), folders=True)


def _preview(context: AppContext, path: Path, answers: Answers, table: int = 0) -> Request:
    def dry_run(progress: Progress) -> _ImportPreview | AmbiguousFileError:
        try:
            batch = context.read_history(path, answers)
            return _ImportPreview(path, answers, batch, context.import_batch(batch, progress, preview=True))
        except AmbiguousFileError as ambiguity:
            return ambiguity

    def then(outcome: _ImportPreview | AmbiguousFileError) -> Request:
        if isinstance(outcome, _ImportPreview):
            return _confirm(context, outcome, table)
        return resolve_ambiguity(
            outcome, lambda value: _preview(context, path, answers.with_answer(outcome.option, value), table)
        )

    return RunInThread(f"Reading {path.name}", dry_run, then)


def _confirm(context: AppContext, preview: _ImportPreview, shown: int) -> Request:
    """`shown` is the position of the table to preview, if the file has several."""
    report, tables = preview.report, distinct_tables(preview.report.tables)
    work = partial(context.import_batch, preview.batch, preview=False)
    again = partial(_confirm, context, preview, shown)

    def read_with(answers: Answers) -> Request:
        return _preview(context, preview.path, answers, shown)

    def answer(option: str, choice: str) -> Request:
        return read_with(preview.answers.with_answer(option, choice))

    about = [" ".join(report.summary()), *(f"  {change}" for change in report.changes[:_CHANGES_SHOWN])]
    options = []
    if report.absent:
        remove = partial(answer, "earlier", "replace")
        options.append(Option("Also remove what the file no longer has", remove, key="r"))
    if report.deleted_here:
        restore = partial(read_with, replace(preview.answers, restore_deleted=True))
        options.append(Option("Also bring back what you deleted", restore, key="b"))
    skipped = [
        f"Skipped {each.location} {each.title}: {each.reason}" for each in sorted(report.skipped, key=is_routine)
    ]
    differences = [*map(str, (*report.changes, *report.conflicts)), *report.absent_lines()]
    if details := [*differences, *report.remarks, *map(str, report.odd_cells), *skipped]:
        options.append(Option("See the details", partial(_show_details, details, again), key="d"))
    if tables:
        table = tables[shown % len(tables)]
        about += ["", *preview_lines(table)]
        options += MappingMenu(table, answer, again).options(is_only_table=len(report.tables) == 1)
        if len(tables) > 1:
            place = f"{table.file}, {shown % len(tables) + 1} of {len(tables)}"
            options.append(
                Option("Show the next table", partial(_confirm, context, preview, shown + 1), place, key="t")
            )
        if table.mapping.is_remembered:
            afresh = partial(read_with, replace(preview.answers, afresh=True))
            options.append(Option("Forget your earlier choices for these columns", afresh, key="f"))
    else:
        about += report.remarks[:2]
    question = confirm(
        f"Import {report.name} into “{context.profile_name}”?",
        "\n".join(about),
        "Import",
        lambda: RunInThread(f"Importing {report.name}", work, partial(_finish, context)),
    )
    return question._replace(options=[*question.options, *options])


def _show_details(details: list[str], then: Callable[[], Request]) -> Request:
    lines = [[plain(text)] for text in details[:_MOST_DETAILS]]
    if len(details) > _MOST_DETAILS:
        lines.append([plain(f"And {len(details) - _MOST_DETAILS:,} more, which `matinee import --dry-run` lists.")])
    return ShowText("Changes, remarks, unreadable cells and skipped rows", lines, then)


def _finish(context: AppContext, report: Report) -> Request:
    context.refresh_profiles()
    sentences = report.summary()
    if report.doubtful:
        sentences.append("Review them in Diary, with Tab.")
    if report.unmatched:
        sentences.append(download_hint(context.session.library))
    return Go(Destination.PAST_WELCOME, " ".join(sentences))

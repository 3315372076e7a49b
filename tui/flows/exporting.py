"""Exporting in the app: choose a format and a place."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.dates import typed_date
from engine.errors import FileInTheWayError, MatineeError
from engine.exporting.letterboxd_files import UPLOAD_WARNING
from engine.session.session import Session
from engine.text import counted
from tui.model.requests import AskText, Choose, Option, Request, ShowMessage, confirm


class _ExportFormat(NamedTuple):
    kind: str
    name: str
    about: str
    file: str


_FORMATS = (
    _ExportFormat("json", "JSON", "restores this profile exactly", "matinee.json"),
    _ExportFormat("csv", "CSV", "for spreadsheets", "matinee.csv"),
    _ExportFormat("letterboxd", "Letterboxd", "files for its importer", "matinee-letterboxd"),
)


def start_export(session: Session) -> Request:
    def where(chosen: _ExportFormat, since: str | None = None) -> Request:
        return AskText("Write it to", partial(_write, session, chosen.kind, since=since), str(Path.cwd() / chosen.file))

    def only_since(typed: str) -> Request:
        if not (day := typed_date(typed)):
            raise MatineeError("Type a date, such as 2026-03-01.")
        return where(_FORMATS[-1], day)

    options = [Option(each.name, partial(where, each), each.about) for each in _FORMATS]
    options.append(
        Option("Letterboxd, since…", lambda: AskText("Since which day?", only_since), "only what is new here")
    )
    return Choose(f"Export “{session.name}”", options)


def _write(session: Session, kind: str, typed: str, *, since: str | None, overwrite: bool = False) -> Request:
    if not typed.strip():
        raise MatineeError("Type where to write it.")
    try:
        saved = session.save_export(kind, Path(typed.strip()), overwrite=overwrite, since=since)
    except FileInTheWayError as taken:
        about = f"{taken.path} is already there, and is not an untouched export of this profile."
        replace = partial(_write, session, kind, typed, since=since, overwrite=True)
        return confirm("Replace it?", about, "Replace it", replace, default_no=True)
    first, *rest = saved.written
    wrote = f"Wrote {first} and {counted(len(rest), 'more file')}." if rest else f"Wrote {first}."
    left = [f"{path.name} is no part of this export." for path in saved.left]
    advice = [UPLOAD_WARNING] if kind == "letterboxd" else []
    return ShowMessage(" ".join([wrote, *left, *advice]))

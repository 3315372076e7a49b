"""Exporting in the app: choose a format, and where to write it."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.dates import typed_date
from engine.errors import MatineeError
from engine.exporting.letterboxd_files import UPLOAD_WARNING
from engine.exporting.list_markdown import file_name
from engine.profiles.records import FilmList
from engine.session.session import Session
from engine.text import counted
from tui.flows.saving import ask_where_to_save
from tui.model.requests import AskText, Choose, Option, Request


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


def start_export(session: Session, film_list: FilmList | None = None) -> Request:
    """With `film_list`, the first option exports only that list."""

    def only_since(typed: str) -> Request:
        if not (day := typed_date(typed)):
            raise MatineeError("Type a date, such as 2026-03-01.")
        return _export_diary(session, _FORMATS[-1], day)

    options = [Option(each.name, partial(_export_diary, session, each), each.about) for each in _FORMATS]
    options.append(
        Option("Letterboxd, since…", lambda: AskText("Since which day?", only_since), "only what is new here")
    )
    if film_list:
        about = f"only “{film_list.name}”, with its notes"
        options.insert(0, Option("Markdown", partial(_export_list, session, film_list), about))
    return Choose(f"Export “{session.name}”", options)


def _export_diary(session: Session, chosen: _ExportFormat, since: str | None = None) -> Request:
    def save(path: Path, overwrite: bool) -> str:
        saved = session.save_export(chosen.kind, path, overwrite=overwrite, since=since)
        first, *rest = saved.written
        wrote = f"Wrote {first} and {counted(len(rest), 'more file')}." if rest else f"Wrote {first}."
        leftovers = [f"{each.name} is not part of this export." for each in saved.left]
        warning = [UPLOAD_WARNING] if chosen.kind == "letterboxd" else []
        return " ".join([wrote, *leftovers, *warning])

    return ask_where_to_save(chosen.file, save, "is already there, and is not an unedited export of this profile")


def _export_list(session: Session, film_list: FilmList) -> Request:
    def save(path: Path, overwrite: bool) -> str:
        return f"Wrote {session.lists.save_markdown(session.lists.named(film_list.name), path, overwrite=overwrite)}."

    return ask_where_to_save(file_name(film_list), save)

"""Writing a year in review from the app: choose a form and a place."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.errors import FileInTheWayError, MatineeError
from engine.session.session import Session
from tui.model.requests import AskText, Choose, Option, Request, ShowMessage, confirm


class _ReviewFormat(NamedTuple):
    name: str
    about: str
    suffix: str
    notes: bool = False


_FORMATS = (
    _ReviewFormat("Card", "a picture to post", "png"),
    _ReviewFormat("Page", "one HTML file, with every film", "html"),
    _ReviewFormat("Markdown", "for a blog or a forum", "md"),
    _ReviewFormat("Page with your notes", "whoever has it can read them", "html", notes=True),
    _ReviewFormat("Markdown with your notes", "whoever has it can read them", "md", notes=True),
)


def start_year_review(session: Session, year: int) -> Request:
    def where(form: _ReviewFormat) -> Request:
        suggested = Path.cwd() / f"{year}-in-film.{form.suffix}"
        return AskText("Write it to", partial(_write, session, year, form.notes), str(suggested))

    return Choose(f"{year} in review", [Option(form.name, partial(where, form), form.about) for form in _FORMATS])


def _write(session: Session, year: int, notes: bool, typed: str, *, overwrite: bool = False) -> Request:
    if not typed.strip():
        raise MatineeError("Type where to write it.")
    review = session.stats.year_summary(year, notes=notes)
    try:
        return ShowMessage(f"Wrote {session.stats.save_review(review, Path(typed.strip()), overwrite=overwrite)}.")
    except FileInTheWayError as taken:
        replace = partial(_write, session, year, notes, typed, overwrite=True)
        return confirm("Replace it?", f"{taken.path} is already there.", "Replace it", replace, default_no=True)

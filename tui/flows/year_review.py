"""Writing a year in review from the app: choose a format, and where to write it."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.session.session import Session
from tui.flows.saving import ask_where_to_save
from tui.model.requests import Choose, Option, Request


class _ReviewFormat(NamedTuple):
    name: str
    about: str
    suffix: str
    notes: bool = False


_FORMATS = (
    _ReviewFormat("Card", "a picture to post", "png"),
    _ReviewFormat("Page", "one HTML file, with every film", "html"),
    _ReviewFormat("Markdown", "for a blog or a forum", "md"),
    _ReviewFormat("Page with your notes", "anyone with the file can read them", "html", notes=True),
    _ReviewFormat("Markdown with your notes", "anyone with the file can read them", "md", notes=True),
)


def start_year_review(session: Session, year: int) -> Request:
    def write(chosen: _ReviewFormat) -> Request:
        def save(path: Path, overwrite: bool) -> str:
            summary = session.stats.year_summary(year, notes=chosen.notes)
            return f"Wrote {session.stats.save_review(summary, path, overwrite=overwrite)}."

        return ask_where_to_save(f"{year}-in-film.{chosen.suffix}", save)

    return Choose(f"{year} in review", [Option(each.name, partial(write, each), each.about) for each in _FORMATS])

"""Writing Matinee's own CSV."""

import csv
import io
import re
from collections.abc import Iterator

from engine.importing.services.own_formats import CSV_HEADER
from engine.markup.reviews import readable_note
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record, Viewing, list_names
from engine.text import printable


def write(linked: LinkedProfile) -> str:
    """A row for each viewing, and one for each film that has none."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(CSV_HEADER.split(","))
    for record, on_lists in _exported(linked):
        film = linked.film(record)
        flags = ["yes" if mark else "no" for mark in (record.watched, record.wanted, record.liked, record.hidden)]
        about = (film.imdb_id, ", ".join(film.genres), " | ".join(on_lists))
        for viewing in record.viewings or [Viewing()]:
            rewatch, tags = "yes" if viewing.rewatch else "", ", ".join(viewing.tags)
            seen = (viewing.date, stars_cell(viewing.stars), rewatch, tags, readable_note(viewing))
            cells = (film.title, film.year, stars_cell(record.stars), *seen, _rated_on(record), *flags, *about)
            writer.writerow(as_text_cell(printable(str(cell or ""))) for cell in cells)
    return text.getvalue()


def as_text_cell(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if re.match(r"'*\s*[=+\-@]", cell) else cell


def stars_cell(stars: float | None) -> str:
    return f"{stars:g}" if stars else ""


def _rated_on(record: Record) -> str | None:
    return record.rated_at[:10] if record.stars and record.rated_at else None


def _exported(linked: LinkedProfile) -> Iterator[tuple[Record, list[str]]]:
    names = list_names(linked.profile.lists.values())
    for record in linked.records:
        if record.watched or record.wanted or record.liked or record.hidden or record.id in names:
            yield record, names.get(record.id, [])

"""Writing Matinee's own CSV."""

import csv
import io
import re
from collections.abc import Iterator

from engine.importing.services.own_formats import CSV_HEADER
from engine.markup.reviews import readable_note
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record, list_names
from engine.profiles.viewing import FIELDS, Viewing, ViewingField
from engine.text import printable


def write(linked: LinkedProfile) -> str:
    """A row for each viewing, and one for each film that has none."""
    text, blank = io.StringIO(), Viewing()
    header = list(dict.fromkeys([*CSV_HEADER.split(","), *(field.column for field in FIELDS.values())]))
    writer = csv.writer(text)
    writer.writerow(header)
    for record, on_lists in _exported(linked):
        film = linked.film(record)
        marks = {"Seen": record.watched, "Watchlist": record.wanted, "Liked": record.liked, "Hidden": record.hidden}
        cells: dict[str, object] = {
            "Title": film.title,
            "Year": film.year,
            "Rating": stars_cell(record.stars),
            "Date rated": _rated_on(record),
            "IMDb": film.imdb_id,
            "Genres": ", ".join(film.genres),
            "Lists": " | ".join(on_lists),
        }
        cells |= {name: "yes" if mark else "no" for name, mark in marks.items()}
        for viewing in record.viewings or [blank]:
            cells |= {field.column: _viewing_cell(viewing, field) for field in FIELDS.values()}
            writer.writerow([escape_formula(printable(str(cells[name]))) if cells[name] else "" for name in header])
    return text.getvalue()


def _viewing_cell(viewing: Viewing, field: ViewingField) -> str:
    if not (value := getattr(viewing, field.name)):
        return ""
    return readable_note(viewing) if field.name == "note" else field.as_text(value)


def escape_formula(cell: str) -> str:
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

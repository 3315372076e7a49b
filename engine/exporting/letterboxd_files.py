"""Files for Letterboxd's importer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.catalogue.film import Film
from engine.exporting.letterboxd_since import ChangesSince
from engine.exporting.matinee_csv import stars_cell
from engine.importing.services.own_formats import LETTERBOXD_FILM_HEADER
from engine.markup.reviews import as_html, as_review
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing, merged
from engine.text import one_line

LETTERBOXD_BYTES = 1_000_000
# These files do not escape formulas, because Letterboxd would show the apostrophe that does it.
UPLOAD_WARNING = (
    "This export is for uploading to Letterboxd. Do not open it in a spreadsheet, which may run a review as a formula."
)
_DIARY_HEADER = (*LETTERBOXD_FILM_HEADER, "Rating", "WatchedDate", "Rewatch", "Tags", "Review")


def write(linked: LinkedProfile, since: str | None = None) -> dict[str, str]:
    """Letterboxd marks every imported film as watched, so the watchlist and each list get their own files."""
    changes = ChangesSince(linked.profile, since) if since else None
    records = linked.profile.records
    written = list(changes.records() if changes else linked.records)

    def film_cells(record: Record) -> list[str]:
        return _film_cells(linked.film(records[record.id]), record)

    diary = (film_cells(record) + rest for record in written for rest in _diary_cells(record))
    files = _split_into_files("diary", _DIARY_HEADER, diary)
    if wanted := [film_cells(record) for record in written if record.wanted]:
        files |= _split_into_files("watchlist", LETTERBOXD_FILM_HEADER, wanted)
    for position, each in enumerate(linked.profile.lists.values(), 1):
        items = changes.items(each) if changes else each.items
        if changes and not items:
            continue
        name = "-".join(["list", str(position), *re.findall(r"\w+", each.name.lower())])[:50]
        rows = ([*film_cells(records[number]), as_html(note)] for number, note in items.items())
        files |= _split_into_files(name, (*LETTERBOXD_FILM_HEADER, "Review"), rows)
    return files


def _film_cells(film: Film, record: Record) -> list[str]:
    url = None if record.correction else record.film.letterboxd
    return [str(cell or "") for cell in (film.imdb_id, film.tmdb, url, film.title, film.year)]


def _diary_cells(record: Record) -> Iterator[list[str]]:
    # Letterboxd keeps one entry for each film and day, so two viewings on one day are merged to lose nothing.
    on_day: dict[str, Viewing] = {}
    for viewing in record.viewings:
        day, reviewed = viewing.date or "", replace(viewing, note=as_review(viewing))
        on_day[day] = merged(on_day[day], reviewed) if day in on_day else reviewed
    stars = None
    for day, viewing in sorted(on_day.items()):
        stars = viewing.stars
        rewatch, review = "true" if viewing.rewatch else "", viewing.note.replace("\n", "<br>")
        yield [stars_cell(stars), day, rewatch, ", ".join(viewing.tags), review]
    # A row with no date adds no diary entry, but sets the film's current rating.
    if record.watched and (not on_day or record.stars not in (None, stars)):
        yield [stars_cell(record.stars), "", "", "", ""]


def _split_into_files(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> dict[str, str]:
    """Letterboxd limits the size of an upload, so a long table becomes several files."""
    parts: list[list[str]] = [[]]
    size = 0
    for line in map(_letterboxd_line, rows):
        size += len(line.encode())
        if size > LETTERBOXD_BYTES - 200 and parts[-1]:
            parts.append([])
            size = len(line.encode())
        parts[-1].append(line)
    names = (f"{name}{f'-{number}' if number > 1 else ''}.csv" for number in range(1, len(parts) + 1))
    return {file: _letterboxd_line(header) + "".join(lines) for file, lines in zip(names, parts, strict=True)}


def _letterboxd_line(cells: Sequence[str]) -> str:
    """Letterboxd's importer wants an inner quote as \\", which standard CSV does not."""
    plain = (one_line(cell).replace("\\", "/") for cell in cells)
    return ",".join('"' + cell.replace('"', '\\"') + '"' if re.search('[,"]', cell) else cell for cell in plain) + "\n"

"""Matinee's own CSV: writing it, and saying what it would hold now, so that an edited one can be compared."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator

from engine.importing.merge.viewings import fingerprints
from engine.markup.reviews import readable_note
from engine.profiles.ledger.entries import OWN_CSV, Claim, ListClaim, MarkClaim, RatingClaim, ViewingClaim
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import MARKS, Record, Viewing
from engine.text import printable

HEADER = (
    "Title,Year,Rating,Date,Viewing stars,Rewatch,Tags,Note,Date rated,Seen,Watchlist,Liked,Hidden,IMDb,Genres,Lists"
)


def write(linked: LinkedProfile) -> str:
    """A row for each viewing, and one for each film that has none."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADER.split(","))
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


def list_names(linked: LinkedProfile) -> dict[int, list[str]]:
    """By the id of each record that is on any."""
    names = defaultdict(list)
    for each in linked.profile.lists.values():
        for number in each.items:
            names[number].append(each.name)
    return names


def _exported(linked: LinkedProfile) -> Iterator[tuple[Record, list[str]]]:
    names = list_names(linked)
    for record in linked.records:
        if record.watched or record.wanted or record.liked or record.hidden or record.id in names:
            yield record, names.get(record.id, [])


def claims_of(record: Record, on_lists: list[str]) -> Iterator[Claim]:
    """What a record's rows would say if they were exported now and imported."""
    for viewing in record.viewings:
        # A row with none of these is read as "seen".
        if viewing.date or viewing.note.strip() or viewing.tags:
            yield ViewingClaim(origin=OWN_CSV, target=viewing.id, date=viewing.date, values=fingerprints(viewing))
    if record.stars:
        yield RatingClaim(origin=OWN_CSV, stars=record.stars, rated_at=record.rated_at)
    for mark in MARKS:
        if record.watched if mark == "seen" else getattr(record, mark):
            yield MarkClaim(origin=OWN_CSV, mark=mark)
    for name in on_lists:
        yield ListClaim(origin=OWN_CSV, name=name)

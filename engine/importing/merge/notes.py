"""Merging imported text into a note that may also have text from other sources."""

from engine.importing.batch import ImportEntry
from engine.importing.changes import DiaryField
from engine.importing.merge.film_import import FilmImport
from engine.importing.report import RowOutcome
from engine.profiles.ledger.entries import NoteClaim, fingerprint
from engine.text import joined_texts

_PARAGRAPH, _MAX_PARAGRAPHS = "\n\n", 100


def merged_note(film: FilmImport, note: str, imported: list[tuple[ImportEntry, str]], list_name: str = "") -> str:
    """The film's note on a list, or on the watchlist, with newly imported text replacing earlier imported text."""
    claims = [claim for claim in film.ledger.of(NoteClaim) if claim.list_name == list_name]
    if not claims and not imported:
        return note
    in_file = {fingerprint(text): (entry, text) for entry, text in imported}
    withdrawn = [claim for claim in claims if claim.note not in in_file and film.should_be_repeated(claim)]
    without_withdrawn = note
    for claim in withdrawn:
        if (shortened := replace_note_part(without_withdrawn, claim.note, "")) is not None:
            without_withdrawn = shortened
    merged, known = without_withdrawn, {claim.note for claim in claims}
    for checksum, (_, text) in in_file.items():
        if checksum not in known or film.restore:
            merged = joined_texts(merged, text)
    what = DiaryField.LIST_NOTE if list_name else DiaryField.WATCHLIST_NOTE
    if without_withdrawn != note and merged != note and not film.may_change(film.change(what, note, merged or None)):
        return note
    if without_withdrawn != note:
        film.forget(withdrawn)
    for checksum, (entry, _) in in_file.items():
        if checksum not in known:
            origin, file = film.origins.of(entry), film.origins.file_of(entry)
            film.ledger.add(NoteClaim(origin=origin, file=file, list_name=list_name, note=checksum))
            if merged != note and (note or withdrawn):
                film.count(entry, RowOutcome.UPDATED)
    return merged


def replace_note_part(note: str, part: str, text: str) -> str | None:
    """Replace the paragraphs whose fingerprint is `part` with `text`. Returns None if there are no such paragraphs.

    Notes from two sources are joined end to end, so a source's part is at the start or the end.
    """
    if fingerprint(note) == part:
        return text
    paragraphs = note.split(_PARAGRAPH, _MAX_PARAGRAPHS)
    for index in range(1, len(paragraphs)):
        start, end = _PARAGRAPH.join(paragraphs[:index]), _PARAGRAPH.join(paragraphs[index:])
        if fingerprint(start) == part:
            return _PARAGRAPH.join(filter(None, (text, end)))
        if fingerprint(end) == part:
            return _PARAGRAPH.join(filter(None, (start, text)))
    return None

"""A person's own spreadsheet: a title column, and any of year, rating, date and note."""

import html
import re
from dataclasses import replace
from typing import Any

from engine.catalogue.film import Film
from engine.catalogue.titles import read_movielens_title
from engine.dates import PartialDateError
from engine.errors import MatineeError
from engine.profiles.records import Viewing
from engine.text import split_tags, storable
from engine.transfer.batch import Entry
from engine.transfer.letterboxd import YES
from engine.transfer.sheet import Cells, Sheet, imdb_of, number, rated, title_of, whole, year_of

SOURCE = "spreadsheet"
_COLUMNS = {
    "title": "(film|movie)?titles?|(film|movie)(s|name)?|titel|titre|titolo|t[ií]tulo|pel[ií]cula",
    "name": "name",
    "year": "(release|film|movie)?year|year(of)?released?|released|jahr|ann[eé]e|anno|a[nñ]o",
    "rating": "(my|your|personal|star)?(rating|score|stars|grade|bewertung)(stars)?"
    "((out)?(of)?[01]?(to)?(?P<scale>5|100|10))?",
    "date": "(watch(ed)?|view(ed|ing)|seen)(date|on|at)|date(watched|seen|viewed|logged)?|when|datum|fecha|data",
    "rated": "daterated|rated(on|at|date)",
    "note": "(my)?(notes?|reviews?|comments?|thoughts|remarks?)|notiz(en)?|kommentar",
    "imdb": "imdb(id|url|link)?",
    "tmdb": "tmdbid",
    "tags": "tags?",
    "rewatch": "rewatch(ed)?",
    "seen": "seen|watched",
    "watchlist": "watchlist",
    "liked": "liked?",
    "hidden": "hidden",
    "viewingstars": "viewingstars",
}
_NO = ("no", "n", "false", "0")
_TITLE = ("title", "name")


def _meaning(key: str) -> str:
    return next(
        (name for name, pattern in _COLUMNS.items() if re.fullmatch(pattern, key)), f"other {key}" if key else ""
    )


def recognises(header: set[str]) -> bool:
    meant = set(map(_meaning, header - {""}))
    if "title" in meant:
        return len(meant) == 1 or bool(meant & {"year", "rating", "date", "note", "imdb", "rated", "seen"})
    return "name" in meant and bool(meant & {"year", "rating"})


def read(sheet: Sheet) -> None:
    stated = next((found["scale"] for key in sheet.header if (found := re.fullmatch(_COLUMNS["rating"], key))), None)
    # The files made for Letterboxd's importer carry their notes as HTML.
    in_html = sheet.has("imdbid", "tmdbid", "watcheddate", "review")
    unread = [key for key in sheet.header if _meaning(key).startswith("other ")]
    sheet = replace(sheet, header=list(map(_meaning, sheet.header)))
    if len(sheet.header) == 1:
        sheet.rows = [(line, [", ".join(cells)]) for line, cells in sheet.rows]
    _refuse_episodes(sheet)
    scores = [score for text in sheet.column("rating") if (score := number(text)) is not None]
    scale = int(sheet.answers.scale or stated or sheet.scale_of(scores))
    sheet.batch.remarks += [f"Ratings were read as out of {scale}."] * bool(scores)
    sheet.batch.remarks += [f"These columns were not read: {', '.join(unread)}."] * bool(unread)
    sheet.settle_dates("date", "rated", "seen")
    kind = sheet.kind() or "watched"

    def entry(cells: Cells) -> Entry:
        film, note, seen = _film(cells), _unguarded(cells.note("note")), cells.value("seen").lower()
        note = html.unescape(note.replace("<br>", "\n")) if in_html else note
        when = cells.value("date") or ("" if seen in (*YES, *_NO) else seen)
        try:
            day = sheet.day(when)
        except PartialDateError:
            day, note = None, f"{note}\n\nSeen: {when}".strip()
        record = rated(film, SOURCE, cells.value("rating"), scale, sheet.day(cells.value("rated")) or day)
        wanted, liked, hidden = (cells(mark).lower() in YES for mark in ("watchlist", "liked", "hidden"))
        if not record.stars and (kind != "watched" or (seen in _NO and not sheet.has("watchlist"))):
            return sheet.of_kind("watchlist" if kind == "watched" else kind, cells, SOURCE, film, day, note)
        scored = rated(film, SOURCE, cells.value("viewingstars"), 5, day) if sheet.has("viewingstars") else record
        tags = split_tags(_unguarded(storable(cells("tags"), "list of tags")))
        viewing = Viewing(day, scored.stars, note, tags, cells("rewatch").lower() in YES, SOURCE, scored.raw_score)
        viewings = (viewing,) if day or note or tags else ()
        unseen = seen in _NO or (not seen and (wanted or hidden))
        marks: dict[str, Any] = {
            "seen": not (record.stars or viewings or unseen),
            "wanted": wanted,
            "liked": liked,
            "hidden": hidden,
        }
        return Entry(cells.place, SOURCE, replace(record, viewings=viewings, **marks))

    sheet.read(SOURCE, _TITLE, entry)


def _film(cells: Cells) -> Film:
    # A column headed IMDb may hold the public's score, so only a real id counts.
    imdb = imdb_of(text) if "tt" in (text := cells("imdb").lower()) else None
    typed = title_of(_unguarded(cells(*_TITLE)), imdb)
    title, year, others = read_movielens_title(typed)
    stated = cells.value("year")
    year = year_of(found[0] if (found := re.search(r"\b\d{4}\b", stated)) else stated) or year
    return Film(title, year, imdb=imdb, tmdb=whole(cells("tmdb")), other_titles=others)


def _unguarded(text: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return text[1:] if re.match(r"'+\s*[=+\-@]", text) else text


def _refuse_episodes(sheet: Sheet) -> None:
    titles = list(sheet.column(*_TITLE))
    episodes = sum(title.count(":") > 1 for title in titles)
    netflix = "netflix" in sheet.path.name.lower() or (len(titles) >= 10 and episodes > len(titles) / 2)
    if netflix and not sheet.has("year") and not sheet.has("rating"):
        raise MatineeError(
            f"{sheet.path.name} looks like a Netflix history. It has no years or ids, "
            "so its films cannot be told from episodes. Matinee does not read it."
        )

"""Constants for Matinee's own export formats, shared by the exporters and the importer."""

from datetime import UTC, datetime, timedelta

FORMATS = ("json", "csv", "letterboxd")
JSON_FORMAT = 2
EPOCH, MILLISECOND = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)
CSV_HEADER = (
    "Title,Year,Rating,Date,Viewing stars,Rewatch,Tags,Note,Date rated,Seen,Watchlist,Liked,Hidden,IMDb,Genres,Lists"
)
LETTERBOXD_FILM_HEADER = ("imdbID", "tmdbID", "LetterboxdURI", "Title", "Year")
_LETTERBOXD_START = ",".join(LETTERBOXD_FILM_HEADER).encode()
OWN_STARTS = (b'{\n "matinee":', CSV_HEADER.encode(), _LETTERBOXD_START)


def as_standard_csv(data: bytes) -> bytes:
    """Letterboxd's importer wants inner quotes escaped with a backslash. Those files contain no other backslashes."""
    return data.replace(b'\\"', b'""') if data.startswith(_LETTERBOXD_START) else data

"""A MovieLens member's own ratings or wishlist."""

from engine.catalogue.film import Film
from engine.catalogue.titles import read_movielens_title
from engine.errors import MatineeError
from engine.transfer.batch import Entry
from engine.transfer.sheet import Cells, Sheet, imdb_of, rated, title_of, whole

SOURCE = "MovieLens"


def recognises(header: set[str]) -> bool:
    return {"movieid", "imdbid", "title"} <= header


def read(sheet: Sheet) -> None:
    if sheet.has("tag"):
        raise MatineeError(f"{sheet.path.name} holds MovieLens tags, which Matinee does not read.")

    def entry(cells: Cells) -> Entry:
        imdb = imdb_of(cells("imdbid"))
        title, year, others = read_movielens_title(title_of(cells("title"), imdb))
        # The site's own id is left out: it belongs to no edition.
        film = Film(title, year, imdb=imdb, tmdb=whole(cells("tmdbid")), other_titles=others)
        if score := cells.value("rating"):
            return Entry(cells.place, SOURCE, rated(film, SOURCE, score, 5, None))
        if sheet.has("rating"):
            raise MatineeError("it has no rating")
        return sheet.of_kind(sheet.answers.kind or "watchlist", cells, SOURCE, film, None)

    sheet.read(SOURCE, ("title",), entry)

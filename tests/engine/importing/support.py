"""Headers, sample files and helpers that the import and export tests share."""

import io
from datetime import datetime

from openpyxl import Workbook

from tests.support import films

DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
WATCHED = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
IMDB = "Const,Your Rating,Date Rated,Title,Title Type,Year\n"
SHEET = "Title,Year,Rating,Date,Note\nAmélie,2001,4.5,2024-01-31,Très bien\nHeat,1995,3,2024-02-03,\n"
SAMPLES = {
    "mine.csv": SHEET,
    "diary.csv": DIARY + '2020-01-11,Heat,1995,https://boxd.it/e1,4,Yes,"a, b",2020-01-10\n',
    "imdb.csv": IMDB + "tt0113277,8,2016-03-05,Heat,movie,1995\n",
    "list.csv": "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2020-01-01,Best,,u,Why\n\nPosition,Name,Year,URL,Description\n1,Heat,1995,https://boxd.it/f1,Top\n2,Alien,1979,https://boxd.it/f3,\n",
    "tmdb.csv": "TMDb ID,IMDb ID,Type,Name,Release Date,Rating,Your Rating,Date Rated\n949,,movie,Heat,1995-12-15T00:00:00Z,7.9,6.0,2020-07-07T12:18:17Z\n",
    "movielens.csv": "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n6,113277,949,2.5,3.8,Heat (1995)\n",
    "criticker.csv": 'Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n85,"Heat",1995,"Jun 21 2014, 22:06","Good",u,tt0113277\n',
    "trakt.json": '[{"rated_at":"2020-01-01T12:00:00.000Z","rating":7,"type":"movie","movie":{"title":"Heat","year":1995,"ids":{"tmdb":949}}}]',
}


def viewing_dates(film):
    return [viewing["date"] for viewing in film["viewings"]]


def summaries(diarist):
    """A short description of each film in the diary, by title."""

    def words(film):
        viewings = [f"{each['date'] or 'undated'} {each['note']}".strip() for each in film["viewings"]]
        marks = [mark for mark in ("watchlist", "liked", "hidden") if film[mark]]
        stars = [f"{film['stars']:g}*"] if film["stars"] else []
        return ", ".join([*(stars + viewings or ["seen"] * film["seen"]), *marks])

    return {title: words(film) for title, film in films(diarist).items()}


def workbook():
    book, data = Workbook(), io.BytesIO()
    for row in (
        ["My films"],
        [],
        SHEET.split("\n")[0].split(","),
        ["Amélie", 2001, 4.5, datetime(2024, 1, 31), "Très bien"],
        ["Heat", 1995.0, 3, datetime(2024, 2, 3)],
    ):
        book.active.append(row)
    book.save(data)
    return data.getvalue()

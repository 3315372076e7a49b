"""The columns that every list of films shares."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.session.session import Session
from engine.stars import drawn
from engine.state.values import Card
from tui.model.styled_text import BLANK, WATCHABLE_MARK, Line, dim, key, plain, secondary, yours
from tui.model.view import ListColumn

WATCHLIST_MARK = "⚑"
LENGTH_COLUMN = "Min"
# How wide a list must be to show its last column. Directors and running times take room from it.
_LAST_COLUMN_FROM, _LAST_COLUMN_FROM_WITH_RUNTIMES = 80, 112
# A list this wide names the source beside the mark.
_SOURCE_NAME_FROM, _WIDEST_SOURCE_NAME = 48, 8
# A row shows two genres, so those that say most about a film come first.
_GENRE_ORDER = (
    "Documentary", "Animation", "Western", "Horror", "Sci-Fi", "Film-Noir", "Musical", "Crime", "Fantasy",
    "Action", "Mystery", "Comedy", "Romance", "War", "Thriller", "Adventure", "Children", "Drama",
)  # fmt: skip


class FilmRow[Extra](NamedTuple):
    """A row of any list of films."""

    film: Film
    record: Record | None
    extra: Extra  # whatever the page's own columns show


# Takes a row and its shared marks, and gives the marks that one page shows.
type PageMarks = Callable[[FilmRow[Any], str], str]


def shared_columns(session: Session) -> list[ListColumn[FilmRow[Any]]]:
    """A column that is added here appears in every list of films. The title and year come first."""
    has_runtimes = session.library.has_runtimes
    columns: list[ListColumn[FilmRow[Any]]] = [
        ListColumn("Title", _title, width=16, share=5, widest=48),
        ListColumn("Year", lambda row: [dim(str(row.film.year or ""))], width=4),
    ]
    if has_runtimes:
        columns += [
            ListColumn(
                LENGTH_COLUMN, lambda row: [dim(str(row.film.runtime or ""))], width=3, from_width=50, right=True
            ),
            ListColumn("Director", _directors, width=14, share=2, widest=22, from_width=60),
        ]
    columns.append(ListColumn("Genre", _genres, width=11, share=2, widest=22, from_width=84 if has_runtimes else 54))
    return columns


def shared_marks(row: FilmRow[Any]) -> str:
    """The marks after the title. A mark that is added here appears in every list of films."""
    if (record := row.record) is None:
        return ""
    marks = (("✗", record.hidden), ("♥", record.liked), (WATCHLIST_MARK, record.wanted))
    return "".join(mark for mark, is_set in marks if is_set)


def film_columns(
    session: Session, marks: PageMarks | None = None, extra_width: int = 0, *, with_sources: bool = True
) -> list[ListColumn[FilmRow[Any]]]:
    """The shared columns, for a page to put among its own.

    A page whose own columns are wide gives `extra_width`, and the optional columns then wait for that much more room.
    """

    def tail(row: FilmRow[Any]) -> Line:
        shown = marks(row, shared_marks(row)) if marks else shared_marks(row)
        return [yours(f" {shown}")] if shown else BLANK

    def later(columns: list[ListColumn[FilmRow[Any]]], by: int) -> list[ListColumn[FilmRow[Any]]]:
        return [each._replace(from_width=each.from_width + by) if each.from_width else each for each in columns]

    title, year, *others = shared_columns(session)
    where = _source_columns(session) if with_sources else []
    return [title._replace(tail=tail), *later([year, *where, *later(others, _room_for(where))], extra_width)]


def _source_columns(session: Session) -> list[ListColumn[FilmRow[Any]]]:
    """A mark for a film that can be watched, and the first source that has it. None, if there are no sources."""
    available = session.availability
    if not available.sources:
        return []
    width = min(max(len(source.name) for source in available.sources), _WIDEST_SOURCE_NAME)
    return [
        ListColumn("", lambda row: [key(WATCHABLE_MARK)] if available.names(row.film) else BLANK, width=1),
        ListColumn(
            "Where",
            lambda row: [dim(name) for name in available.names(row.film)[:1]],
            width=max(width, len("Where")),
            from_width=_SOURCE_NAME_FROM,
        ),
    ]


def _room_for(columns: list[ListColumn[FilmRow[Any]]]) -> int:
    return sum(column.width + 1 for column in columns)


def last_column[Extra](
    session: Session, title: str, cell: Callable[[FilmRow[Extra]], Line]
) -> ListColumn[FilmRow[Extra]]:
    """A wide column of text, which only wide lists show."""
    return ListColumn(title, cell, width=16, share=5, from_width=last_column_from(session))


def last_column_from(session: Session) -> int:
    usual = _LAST_COLUMN_FROM_WITH_RUNTIMES if session.library.has_runtimes else _LAST_COLUMN_FROM
    return usual + _room_for(_source_columns(session))


def card_columns(session: Session, marks: PageMarks | None = None) -> list[ListColumn[FilmRow[Card]]]:
    """The usual columns: the stars, the shared columns, and the reason for a pick."""
    return [ListColumn("Stars", stars_cell, width=5), *film_columns(session, marks), last_column(session, "Why", _why)]


def card_row(card: Card) -> FilmRow[Card]:
    film = card.film if card.directors == card.film.directors else replace(card.film, directors=card.directors)
    return FilmRow(film, card.record, card)


def is_unsaved(film: Film) -> bool:
    """Whether the film is only a typed title, which is in neither the catalogue nor the diary."""
    return film.row is None and film.own_id is None


def stars_cell(row: FilmRow[Card]) -> Line:
    """A rating is drawn as stars, and a prediction is a number."""
    record = row.record
    if is_unsaved(row.film):
        return [key("+")]
    if record and record.stars:
        return [yours(drawn(record.stars))]
    if record and (record.watched or record.hidden):
        return [dim("seen" if record.watched else "hid")]
    return [secondary(f"{row.extra.pick.stars:.1f}")]


def _title(row: FilmRow[Any]) -> Line:
    return [plain(f"Add “{row.film.label}”" if is_unsaved(row.film) else row.film.title)]


def _directors(row: FilmRow[Any]) -> Line:
    return [dim(", ".join(row.film.directors))]


def _genres(row: FilmRow[Any]) -> Line:
    if not row.film.genres and row.film.own_id:
        return [dim("(own)")]
    return [dim(", ".join(sorted(row.film.genres, key=_GENRE_ORDER.index)[:2]))]


def _why(row: FilmRow[Card]) -> Line:
    """For a film that has been seen, its last viewing and its tags take the place of a reason."""
    if row.record and row.extra.is_seen:
        return [dim(" ".join([row.record.last_viewed or "", *(f"#{tag}" for tag in row.record.tags)]).strip())]
    return [dim(row.extra.reason)]

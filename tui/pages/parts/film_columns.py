"""The columns of a list of films."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.stars import drawn
from engine.state.values import Card, LibraryInfo
from tui.model.styled_text import BLANK, Line, dim, key, plain, secondary, yours
from tui.model.view import ListColumn

_Row = TypeVar("_Row")
# The widths of a row from which it has room for its last column, without and with directors and running times.
_ROOMY, _ROOMIER = 80, 112
# A row shows first the genre that says the most.
_TELLING = (
    "Documentary", "Animation", "Western", "Horror", "Sci-Fi", "Film-Noir", "Musical", "Crime", "Fantasy",
    "Action", "Mystery", "Comedy", "Romance", "War", "Thriller", "Adventure", "Children", "Drama",
)  # fmt: skip


def is_new(film: Film) -> bool:
    """Whether it is only typed, and in neither the catalogue nor the diary yet."""
    return film.row is None and film.own_id is None


def marks(record: Record | None, *, wanted: bool = True) -> str:
    if record is None:
        return ""
    shown = (("✗", record.hidden), ("♥", record.liked), ("⚑", record.wanted and wanted))
    return "".join(mark for mark, is_set in shown if is_set)


def as_tail(flags: str) -> Line:
    return [yours(f" {flags}")] if flags else BLANK


def stars(card: Card) -> Line:
    """Real stars are drawn, and predicted ones are a number."""
    record = card.record
    if is_new(card.film):
        return [key("+")]
    if record and record.stars:
        return [yours(drawn(record.stars))]
    if record and (record.watched or record.hidden):
        return [dim("seen" if record.watched else "hid")]
    return [secondary(f"{card.pick.stars:.1f}")]


def _why(card: Card) -> Line:
    if card.record and card.is_seen:
        return [dim(" ".join([card.record.last_viewed or "", *(f"#{tag}" for tag in card.record.tags)]).strip())]
    return [dim(card.reason)]


def _genres(film: Film) -> str:
    if not film.genres and film.own_id:
        return "(own)"
    return ", ".join(sorted(film.genres, key=_TELLING.index)[:2])


def _title(film: Film) -> str:
    return f"Add “{film.label}”" if is_new(film) else film.title


def about_film(
    library: LibraryInfo, film: Callable[[_Row], Film], tail: Callable[[_Row], Line]
) -> list[ListColumn[_Row]]:
    """The title and the facts, for any kind of row that has a film. A new fact's column goes here."""
    length: ListColumn[_Row] = ListColumn(
        "Min", lambda row: [dim(str(film(row).runtime or ""))], 3, from_width=50, right=True
    )
    director: ListColumn[_Row] = ListColumn(
        "Director", lambda row: [dim(", ".join(film(row).directors))], 14, share=2, widest=22, from_width=60
    )
    genres_from = 84 if library.has_runtimes else 54
    return [
        ListColumn("Title", lambda row: [plain(_title(film(row)))], width=16, share=5, widest=48, tail=tail),
        ListColumn("Year", lambda row: [dim(str(film(row).year or ""))], width=4),
        *([length, director] if library.has_runtimes else []),
        ListColumn(
            "Genre", lambda row: [dim(_genres(film(row)))], width=11, share=2, widest=22, from_width=genres_from
        ),
    ]


def last_column(library: LibraryInfo, title: str, cell: Callable[[_Row], Line]) -> ListColumn[_Row]:
    return ListColumn(title, cell, width=16, share=5, from_width=last_column_from(library))


def last_column_from(library: LibraryInfo) -> int:
    return _ROOMIER if library.has_runtimes else _ROOMY


def _with_directors(card: Card) -> Film:
    return card.film if card.directors == card.film.directors else replace(card.film, directors=card.directors)


def card_columns(library: LibraryInfo, tail: Callable[[Card], Line] | None = None) -> list[ListColumn[Card]]:
    """The last one has the reason for a pick."""
    return [
        ListColumn("Stars", stars, width=5),
        *about_film(library, _with_directors, tail or (lambda card: as_tail(marks(card.record)))),
        last_column(library, "Why", _why),
    ]

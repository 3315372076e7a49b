"""The filter form."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from textual.widget import Widget

from engine.catalogue.genres import SHOWN_GENRES, typed_genres
from engine.errors import MatineeError
from engine.recommend.filters import Filters, read_minutes, read_years
from tui.dialogs.forms import Form, Tick, field, labelled


class FilterForm(Form):
    """`extras` names the fields that only some screens have: "watchlist", "tag" and "unrated"."""

    keys = "Enter apply · Tab next field · Esc cancel"

    def __init__(self, filters: Filters, extras: tuple[str, ...], applied: Callable[[Filters], object]) -> None:
        super().__init__("Filter")
        self._filters, self._extras, self._applied = filters, extras, applied
        self._text = field(
            filters.text, "in the title or the director's name" + ", a note or a tag" * ("tag" in extras)
        )
        self._genres = field(", ".join(filters.genres), "comedy, crime: a film needs all", SHOWN_GENRES)
        self._without = field(", ".join(filters.without), "horror, war: one rules it out", SHOWN_GENRES)
        self._years = field(filters.span, "1990-1999, 1994, 90s, 2010-")
        self._shortest = field(str(filters.shortest or ""), "minutes")
        self._longest = field(str(filters.longest or ""), "minutes")
        self._tag = field(filters.tag)
        self._unrated = Tick("only films I have not rated", filters.unrated)
        self._only = Tick("only films on it", filters.watchlist is True)
        self._never = Tick("never films on it", filters.watchlist is False)

    def body(self) -> Iterable[Widget]:
        fields = (self._text, self._genres, self._without, self._years, self._shortest, self._longest)
        yield from map(labelled, ("Words", "Genres", "Without", "Years", "At least", "At most"), fields)
        if "tag" in self._extras:
            yield labelled("Tag", self._tag)
        if "unrated" in self._extras:
            yield labelled("Unrated", self._unrated)
        if "watchlist" in self._extras:
            yield from (labelled("Watchlist", self._only), labelled("", self._never))

    def save(self) -> None:
        if self._only.value and self._never.value:
            raise MatineeError("Choose only the watchlist or never the watchlist, not both.")
        self._applied(
            replace(
                self._filters,
                text=self._text.value.strip(),
                genres=self.read(self._genres, typed_genres) or (),
                without=self.read(self._without, typed_genres) or (),
                years=self.read(self._years, read_years),
                shortest=self.read(self._shortest, read_minutes),
                longest=self.read(self._longest, read_minutes),
                tag=self._tag.value.strip().removeprefix("#"),
                unrated=self._unrated.value,
                watchlist=True if self._only.value else False if self._never.value else None,
            )
        )

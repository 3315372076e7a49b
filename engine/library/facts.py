"""Facts about a film: its cast, crew, synopsis and so on."""

import json
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self
from urllib.parse import quote, unquote

from engine.text import one_line

WIKIPEDIA_ARTICLES = "https://en.wikipedia.org/wiki/"
LISTS = ("directors", "writers", "cast", "countries", "languages", "genres", "subjects", "series")


class FilmKind(StrEnum):
    UNKNOWN = "unknown"
    FILM = "film"
    SHORT = "short"
    DOCUMENTARY = "documentary"
    TV_FILM = "tv-film"
    SERIES = "series"
    MINISERIES = "miniseries"
    EPISODE = "episode"

    @property
    def is_television(self) -> bool:
        """Whether it comes in episodes. A film made for television is still a film."""
        return self in (FilmKind.SERIES, FilmKind.MINISERIES, FilmKind.EPISODE)


@dataclass(frozen=True, slots=True)
class Facts:
    """The facts about one film. An empty field means unknown."""

    imdb: int
    title: str = ""
    year: int | None = None
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()  # the leads first, as far as that is known
    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()  # finer than the catalogue's
    subjects: tuple[str, ...] = ()
    series: tuple[str, ...] = ()
    kind: FilmKind = FilmKind.UNKNOWN
    synopsis: str = ""
    wikipedia: str = ""  # the English article's name, with underscores for spaces
    poster: str = ""  # an untrusted address, which only `engine.build.wikimedia` may fetch

    @property
    def article_address(self) -> str:
        return self.wikipedia and WIKIPEDIA_ARTICLES + quote(self.wikipedia, safe="(),:!/")

    def known(self) -> dict[str, Any]:
        """The fields that are known, except the id."""
        known = {name: value for name in _FIELDS if (value := getattr(self, name))}
        if self.kind is FilmKind.UNKNOWN:
            del known["kind"]
        return known

    @classmethod
    def of_stored(cls, imdb: int, stored: str) -> Self:
        known = json.loads(stored)
        for name in LISTS:
            if name in known:
                known[name] = tuple(known[name])
        if "kind" in known:
            known["kind"] = FilmKind(known["kind"])
        return cls(imdb, **known)


_FIELDS = tuple(field.name for field in fields(Facts)[1:])


def article_name(text: str) -> str:
    """Convert an article's title or address to the form used in `Facts.wikipedia`."""
    return one_line(unquote(text.removeprefix(WIKIPEDIA_ARTICLES))).replace(" ", "_")

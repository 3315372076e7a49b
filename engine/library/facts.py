"""Facts about a film: its cast, crew, synopsis and so on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

from engine.text import one_line

WIKIPEDIA_ARTICLES = "https://en.wikipedia.org/wiki/"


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


class Holds(Enum):
    """What a list of facts holds, which decides how it is indexed."""

    PEOPLE = auto()  # they share one table of names
    TOPICS = auto()  # their words also describe the film, for requests in plain words
    NAMES = auto()  # found only by name
    TITLES = auto()


class FactList(NamedTuple):
    holds: Holds
    heading: str  # what it is called on screen. Empty for a list that is not shown by itself
    job: str  # for a credit, what the person is called
    decay: float  # how fast weights fall along the list, if its first entries matter most


def _list_of(holds: Holds, heading: str = "", job: str = "", decay: float = 0) -> tuple[str, ...]:
    declared: tuple[str, ...] = field(default=(), metadata={"list": FactList(holds, heading, job, decay)})
    return declared


@dataclass(frozen=True, slots=True)
class Facts:
    """The facts about one film. An empty field means unknown.

    The store, facts files and the index all follow these declarations.
    """

    imdb: int
    title: str = ""
    year: int | None = None
    directors: tuple[str, ...] = _list_of(Holds.PEOPLE, "Director", "director")
    writers: tuple[str, ...] = _list_of(Holds.PEOPLE, "Writer", "writer")
    cast: tuple[str, ...] = _list_of(Holds.PEOPLE, "Cast", "actor", decay=0.15)  # the leads first, if that is known
    cinematographers: tuple[str, ...] = _list_of(Holds.PEOPLE, "Camera", "cinematographer")
    composers: tuple[str, ...] = _list_of(Holds.PEOPLE, "Music", "composer")
    women_directors: tuple[str, ...] = _list_of(Holds.PEOPLE)  # those of its directors who are women
    countries: tuple[str, ...] = _list_of(Holds.TOPICS, "Country", decay=1)
    languages: tuple[str, ...] = _list_of(Holds.TOPICS, "Language", decay=1)
    genres: tuple[str, ...] = _list_of(Holds.TOPICS, "Genre")  # finer than the catalogue's
    series: tuple[str, ...] = _list_of(Holds.TOPICS, "Series")
    subjects: tuple[str, ...] = _list_of(Holds.TOPICS)  # what Wikidata says that it is about
    movements: tuple[str, ...] = _list_of(Holds.TOPICS, "Movement")
    studios: tuple[str, ...] = _list_of(Holds.NAMES, "Studio")
    awards: tuple[str, ...] = _list_of(Holds.NAMES, "Awards")  # only those that it won
    other_titles: tuple[str, ...] = _list_of(Holds.TITLES, "Also")  # in other languages
    certificate: str = ""  # American, British or German. `certificates.minimum_age` reads it
    kind: FilmKind = FilmKind.UNKNOWN
    synopsis: str = ""
    wikipedia: str = ""  # the English article's name, with underscores for spaces
    poster: str = ""  # an untrusted address, which only `engine.build.wikimedia` may fetch

    @property
    def article_address(self) -> str:
        return self.wikipedia and WIKIPEDIA_ARTICLES + quote(self.wikipedia, safe="(),:!/")

    def credited(self, directors: Sequence[str] = ()) -> dict[str, list[str]]:
        """Everybody in the credits, with their jobs. `directors` are used instead of these facts' own, if given."""
        jobs: dict[str, list[str]] = {}
        for name, job in JOBS.items():
            for person in directors if name == "directors" and directors else getattr(self, name):
                jobs.setdefault(person, []).append(job)
        return jobs

    def headed(self, *names: str) -> dict[str, tuple[str, ...]]:
        """These lists under their headings, leaving out the empty ones."""
        return {LISTS[name].heading: entries for name in names if (entries := getattr(self, name))}

    def known(self) -> dict[str, Any]:
        """The fields that are known, except the id."""
        known = {name: value for name in _FIELDS if (value := getattr(self, name))}
        if self.kind is FilmKind.UNKNOWN:
            del known["kind"]
        return known

    @classmethod
    def of_stored(cls, imdb: int, stored: str) -> Self:
        known = json.loads(stored)
        for name in known.keys() & LISTS.keys():
            known[name] = tuple(known[name])
        if "kind" in known:
            known["kind"] = FilmKind(known["kind"])
        return cls(imdb, **known)


_FIELDS = tuple(each.name for each in fields(Facts)[1:])
LISTS: dict[str, FactList] = {each.name: each.metadata["list"] for each in fields(Facts) if each.metadata}
# The lists that credit people, each with the name of its job.
JOBS = {name: each.job for name, each in LISTS.items() if each.job}


def article_name(text: str) -> str:
    """Convert an article's title or address to the form used in `Facts.wikipedia`."""
    return one_line(unquote(text.removeprefix(WIKIPEDIA_ARTICLES))).replace(" ", "_")

"""The events that a long job reports. `str` gives the wording that both the commands and the app show."""

import json
from dataclasses import asdict, dataclass
from typing import get_args

from engine.progress import ProgressUpdate, duration
from engine.text import counted


@dataclass(frozen=True)
class ProfileCoverage:
    """How many of one profile's films a library has."""

    profile: str
    in_catalogue: int
    own: int
    to_review: int

    def __str__(self) -> str:
        return (
            f"{self.profile}: {self.in_catalogue:,} in the catalogue, "
            f"{self.own:,} your own, {self.to_review:,} to review."
        )


@dataclass(frozen=True)
class LibraryInUse:
    """A library has come into use."""

    name: str
    films: int
    ratings: int
    diaries: tuple[ProfileCoverage, ...]  # for each profile that has any films
    credits: tuple[str, ...]
    preview: bool  # it has no taste model yet, and the full library will follow

    def __str__(self) -> str:
        return f"Now using {self.name}: {self.films:,} films, {self.ratings:,} ratings."


@dataclass(frozen=True)
class FactsArrived:
    """The store has new facts about these films, which can be shown at once."""

    films: tuple[int, ...]  # IMDb ids


@dataclass(frozen=True)
class FactsAdded:
    """A facts file has been added and indexed."""

    count: int

    def __str__(self) -> str:
        return f"Added facts about {counted(self.count, 'film')}."


@dataclass(frozen=True)
class FactsIndexed:
    """The newly fetched facts can now be searched."""


@dataclass(frozen=True)
class SourcePaused:
    """A source has asked for a long pause, which the job waits out."""

    name: str
    seconds: float

    def __str__(self) -> str:
        return f"{self.name} asked for a pause of {duration(self.seconds)}. The fetch will continue after it."


@dataclass(frozen=True)
class ContactNeeded:
    """Wikimedia refuses requests until the person gives a contact. A `SourceFailed` follows."""


@dataclass(frozen=True)
class SourceFailed:
    """One source could not be fetched or compiled. The job goes on with any others."""

    name: str
    message: str

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


@dataclass(frozen=True)
class Finished:
    """Always the last event."""

    succeeded: bool  # no source failed


Event = (
    ProgressUpdate
    | LibraryInUse
    | FactsArrived
    | FactsAdded
    | FactsIndexed
    | SourcePaused
    | ContactNeeded
    | SourceFailed
    | Finished
)
_KINDS: dict[str, type[Event]] = {kind.__name__: kind for kind in get_args(Event)}


def to_line(event: Event) -> bytes:
    return json.dumps({"kind": type(event).__name__, **asdict(event)}).encode() + b"\n"


def from_line(line: bytes) -> Event:
    fields = json.loads(line)
    kind = _KINDS[fields.pop("kind")]
    if kind is LibraryInUse:
        fields["diaries"] = tuple(ProfileCoverage(**each) for each in fields["diaries"])
        fields["credits"] = tuple(fields["credits"])
    if kind is FactsArrived:
        fields["films"] = tuple(fields["films"])
    return kind(**fields)

"""The user's answers about how to read a file, given as options or in reply to a question."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self, get_args

from engine.errors import MatineeError
from engine.importing.mapping import KINDS, MEANINGS, ROLES, DateOrderName, Meaning, Role, TableKind

Scale = Literal["4", "5", "10", "20", "100"]
Unknown = Literal["add", "skip"]
Split = Literal["first", "last", "whole"]
Indented = Literal["notes", "groups", "films"]
Numbers = Literal["ratings", "notes"]
Earlier = Literal["keep", "replace", "update"]

SCALES: tuple[Scale, ...] = get_args(Scale)
EARLIER_CHOICES = {
    "keep": "Keep my diary as it is, and only add what is new",
    "replace": "Follow the file: make every change listed",
    "update": "Take the file's new values, but remove nothing",
}
# The options that take one of a few values. FILE:VALUE gives the value for one table of several.
CHOICES: dict[str, tuple[str, ...]] = {
    "dates": get_args(DateOrderName),
    "scale": SCALES,
    "kind": tuple(KINDS),
    "unknown": get_args(Unknown),
    "split": get_args(Split),
    "indented": get_args(Indented),
    "numbers": get_args(Numbers),
}
_COLUMN_CHOICE = re.compile(rf"(?:(?P<file>.+?):)?? *(?P<role>{'|'.join(ROLES)}) *=(?P<header>.*)", re.IGNORECASE)


class ColumnChoice(NamedTuple):
    """A role that the user gave a column. An empty header means no column, and an empty file means all files."""

    role: Role
    header: str
    file: str = ""


class FileAnswer(NamedTuple):
    """An answer that is about one file or table of several."""

    file: str
    option: str
    choice: str


@dataclass(frozen=True)
class Answers:
    """What the user has said about how to read a file. Each field has the name of its command-line option."""

    dates: DateOrderName | None = None
    scale: Scale | None = None
    kind: TableKind | None = None
    encoding: str | None = None
    # What to do with titles that may not be films.
    unknown: Unknown | None = None
    # Which part of a line such as "Rocky - Creed" is the title, and what a list's indented lines are.
    split: Split | None = None
    indented: Indented | None = None
    # What the number is in a remark such as "4 saw it with dad".
    numbers: Numbers | None = None
    # Which of the tables in a JSON or YAML file to read, or "all".
    part: str | None = None
    # What to do where the file differs from an earlier import.
    earlier: Earlier | None = None
    restore_deleted: bool = False
    # In the order given, because a later choice overrides an earlier one.
    columns: tuple[ColumnChoice, ...] = ()
    statuses: tuple[tuple[str, Meaning], ...] = ()
    viewer: str | None = None
    # Whether to forget what was chosen for earlier tables of the same layout.
    afresh: bool = False
    by_file: tuple[FileAnswer, ...] = ()

    def with_answer(self, option: str, choice: str) -> Self:
        """A copy with one more answer, written as on the command line or in an AmbiguousFileError's choices."""
        if option == "column":
            found = _COLUMN_CHOICE.fullmatch(choice)
            if not found:
                raise MatineeError(f"“{choice}” is not ROLE=HEADER. The roles are {', '.join(ROLES)}.")
            column = ColumnChoice(Role(found["role"].lower()), found["header"].strip(), found["file"] or "")
            return replace(self, columns=(*self.columns, column))
        if option == "status":
            value, equals, meaning = choice.lower().rpartition("=")
            if not equals or (meaning := meaning.strip()) not in MEANINGS:
                raise MatineeError(f"“{choice}” is not VALUE=MEANING. The meanings are {', '.join(MEANINGS)}.")
            return replace(self, statuses=(*self.statuses, (value.strip(), Meaning(meaning))))
        if option in (*CHOICES, "encoding", "part"):
            file, _, choice = choice.rpartition(":")
            if option in CHOICES and choice not in CHOICES[option]:
                raise MatineeError(f"--{option} takes one of {', '.join(CHOICES[option])}, not “{choice}”.")
            if file:
                return replace(self, by_file=(*self.by_file, FileAnswer(file, option, choice)))
        answer: dict[str, Any] = {option: choice}
        return replace(self, **answer)

    def for_file(self, file: str) -> Self:
        """The answers that apply to one file or table: the general ones, overridden by those that name it."""
        prefix = f"{file.lower()}:"
        general = [(value, meaning) for value, meaning in self.statuses if not value.startswith(prefix)]
        own = [(value.removeprefix(prefix), meaning) for value, meaning in self.statuses if value.startswith(prefix)]
        values: dict[str, Any] = {each.option: each.choice for each in self.by_file if each.file == file}
        columns = tuple(column for column in self.columns if column.file in ("", file))
        return replace(self, columns=columns, statuses=(*general, *own), **values)

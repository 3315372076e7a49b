"""Showing a table's column mapping in the import preview, with a menu to change each of its settings."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from engine.dates import ORDER_NAMES
from engine.importing.answers import SCALES
from engine.importing.batch import SPREADSHEET, MappedTable
from engine.importing.mapping import KINDS, MEANINGS, ROLES, MappedColumn, Role
from engine.importing.tables.preview import describe_mapping, describe_status, preview_row
from engine.text import one_line
from tui.model.requests import Choose, Option, Request
from tui.model.styled_text import plain, text_of
from tui.render.fitting import cut, fitted

# The widths of the film, stars, status and note columns of the preview. Together they fill a dialog.
_WIDTHS = (27, 5, 16, 19)
_ROWS_SHOWN, _ROOM_BESIDE_KEY, _LONGEST_LINE = 3, 56, 200
_KEYS = "Key or Enter choose · Esc back"


class _Setting(NamedTuple):
    key: str
    name: str


_SETTINGS = {
    "column": _Setting("c", "Columns"),
    "scale": _Setting("s", "Scale"),
    "dates": _Setting("o", "Date order"),
    "status": _Setting("m", "Statuses"),
    "kind": _Setting("w", "These are"),
    "viewer": _Setting("p", "Profile"),
}


def preview_lines(table: MappedTable) -> list[str]:
    """The table's first rows as they will be stored, and the settings that are too long to go beside their keys."""
    rows = [
        " ".join(
            text_of(fitted([plain(text)], width)) for text, width in zip(preview_row(entry), _WIDTHS, strict=True)
        ).rstrip()
        for entry in table.first_rows[:_ROWS_SHOWN]
    ]
    described = describe_mapping(table.mapping)
    long = [f"{_SETTINGS[option].name}: {text}" for option, text in described.items() if _is_long(option, text)]
    return [*rows, *[""] * bool(rows), *(cut(one_line(text), _LONGEST_LINE) for text in long)]


def _is_long(option: str, text: str) -> bool:
    """Whether the text is too long to go beside its key."""
    return option == "column" or (option == "status" and len(text) > _ROOM_BESIDE_KEY)


class MappingMenu:
    """`on_answer` takes an option and its new value, and `back` shows the preview again."""

    def __init__(
        self, table: MappedTable, on_answer: Callable[[str, str], Request], back: Callable[[], Request]
    ) -> None:
        self._table, self._mapping, self._on_answer, self._back = table, table.mapping, on_answer, back

    def options(self, *, is_only_table: bool) -> list[Option]:
        """In a file with several tables, the rating scale of a known service cannot be changed."""
        options = []
        for option, text in describe_mapping(self._mapping).items():
            if is_only_table or option != "scale" or self._table.source == SPREADSHEET:
                key, name = _SETTINGS[option]
                words = f"Change the {name.lower()}" if _is_long(option, text) else f"{name}: {text}"
                options.append(Option(words, partial(self._menu, option), key=key))
        return options

    def _answer(self, option: str, choice: str) -> Request:
        """A change applies only to the table being shown, except for the Netflix profile."""
        return self._on_answer(option, choice if option == "viewer" else f"{self._table.file}:{choice}")

    def _menu(self, option: str) -> Request:
        mapping = self._mapping
        match option:
            case "column":
                columns = (
                    Option(each.header, partial(self._roles, each), _describe_role(each)) for each in mapping.columns
                )
                return self._choose("Which column?", columns)
            case "status":
                if len(mapping.statuses) == 1:
                    return self._meanings(next(iter(mapping.statuses)))
                statuses = (
                    Option(describe_status(value, mapping), partial(self._meanings, value), meaning)
                    for value, meaning in mapping.statuses.items()
                )
                return self._choose("Which status?", statuses)
            case "scale":
                return self._values("Scores are", option, {scale: f"Out of {scale}" for scale in SCALES})
            case "dates":
                return self._values("Dates have", option, {order.value: name for order, name in ORDER_NAMES.items()})
            case "kind":
                return self._values("These are", option, KINDS)
        return self._values("Whose history?", option, {name: name for name in mapping.viewers})

    def _roles(self, column: MappedColumn) -> Request:
        options = (
            Option(role, partial(self._answer, "column", f"{role}={column.header}"), words)
            for role, words in ROLES.items()
        )
        return self._choose(f"What does “{column.header}” hold?", options)

    def _meanings(self, value: str) -> Request:
        options = (
            Option(meaning, partial(self._answer, "status", f"{value}={meaning}"), words)
            for meaning, words in MEANINGS.items()
        )
        return self._choose(f"How should rows with {describe_status(value, self._mapping)} be read?", options)

    def _values(self, title: str, option: str, choices: Mapping[str, str]) -> Request:
        return self._choose(
            title, (Option(words, partial(self._answer, option, value)) for value, words in choices.items())
        )

    def _choose(self, title: str, options: Iterable[Option]) -> Choose:
        keys = iter("123456789abcdefghilmnopqrstuvwxyz")
        keyed = [option._replace(key=next(keys, "")) for option in options]
        return Choose(title, [*keyed, Option("Back", self._back, key="escape")], keys=_KEYS)


def _describe_role(column: MappedColumn) -> str:
    return ROLES.get(column.role, "read as its service defines it") if column.role is not Role.NOTE else "a note"

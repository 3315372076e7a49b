"""An option for each field of a viewing, which `log` and `diary edit` share."""

import sys
from contextlib import closing, suppress
from typing import Any

import click

from engine.errors import AmbiguousFileError, MatineeError
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store.draft_rows import Draft
from engine.profiles.viewing import FIELDS, YES, FieldType, ViewingField
from engine.text import LONGEST_NOTE, one_line
from tui.cli.options import Command
lazy from engine.decoding import decode


def viewing_options(command: Command) -> Command:
    """The command takes them as keyword arguments, and hands them to `typed_options`."""
    editor = click.option("--editor", is_flag=True, help="Write the note in $VISUAL or $EDITOR.")
    command = editor(command)
    for field in reversed(FIELDS.values()):
        command = _option(field)(command)
    return command


def typed_options(given: dict[str, Any]) -> Draft:
    """The options that were given, as they would be typed into the form."""
    typed = {name: _text(value) for name, value in given.items() if value not in (None, ())}
    if typed.get("note") == "-":
        typed["note"] = standard_input()
    return typed


def complete_tag(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    profile_manager, names = ProfileManager(Home()), []
    profile = ctx.params.get("profile") or ctx.find_root().params.get("profile")
    if profile_manager.names():
        with suppress(MatineeError), closing(profile_manager.open(profile)) as opened:
            names = opened.stored_tags()
    return [one_line(name) for name in names if name.casefold().startswith(typed.casefold())]


def standard_input() -> str:
    # A character takes at most four bytes, so this is enough to tell that a note is too long.
    data = sys.stdin.buffer.read(4 * LONGEST_NOTE + 4)
    try:
        return decode(data, "The note").replace("\r\n", "\n").rstrip()
    except AmbiguousFileError:
        raise MatineeError(f"The note is not UTF-8 text of up to {LONGEST_NOTE:,} characters.") from None


def _option(field: ViewingField) -> Any:
    name, about = field.name, f"{field.hint[0].upper()}{field.hint[1:]}."
    match field.type:
        case FieldType.FLAG:
            return click.option(f"--{name}/--no-{name}", default=None, help=about)
        case FieldType.TAGS:
            option, about = f"--{name.removesuffix('s')}", "A tag. Repeat it for more."
            return click.option(option, name, multiple=True, metavar="TAG", shell_complete=complete_tag, help=about)
    return click.option(f"--{name}", metavar=field.type.name, help=about)


def _text(value: str | bool | tuple[str, ...]) -> str:
    if isinstance(value, bool):
        return YES if value else ""
    return ",".join(value) if isinstance(value, tuple) else value

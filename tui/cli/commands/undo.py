"""`matinee undo` and `matinee redo`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from engine.errors import MatineeError
from engine.text import one_line
from tui.cli.options import json_option, with_session
from tui.cli.output import say, say_json

if TYPE_CHECKING:
    from engine.diary.undo import UndoAction
    from engine.session.session import Session


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask before undoing an import or the like.")
@with_session(members=False)
@json_option
def undo(session: Session, yes: bool, as_json: bool) -> None:
    """Reverse this machine's latest change, whenever it was made."""
    action = _next_undo(session, redo=False)
    if action.undoes_bulk_change and not yes:
        label = one_line(action.label)
        if not sys.stdin.isatty():
            raise MatineeError(f"The latest change is “{label}”, which is not undone unasked. --yes undoes it.")
        click.confirm(f"Undo “{label}”?", abort=True, err=True)
    session.apply_undo(action)
    if as_json:
        say_json({"undid": action.label})
    else:
        say(f"Undid: {action.label}")


@click.command()
@with_session(members=False)
@json_option
def redo(session: Session, as_json: bool) -> None:
    """Make the change that was last undone again."""
    action = _next_undo(session, redo=True)
    session.apply_undo(action)
    if as_json:
        say_json({"redid": action.label})
    else:
        say(f"Redid: {action.label}")


def _next_undo(session: Session, *, redo: bool) -> UndoAction:
    if action := session.next_undo(redo=redo):
        return action
    raise MatineeError(f"There is nothing to {'redo' if redo else 'undo'}.")

"""`matinee undo` and `matinee redo`."""

import click

from engine.errors import MatineeError
from engine.text import one_line
from tui.cli.options import json_option, with_session
from tui.cli.output import require_confirmation, say, say_json
lazy from engine.diary.undo import UndoAction
lazy from engine.session.session import Session


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask before undoing an import or another large change.")
@with_session(members=False)
@json_option
def undo(session: Session, yes: bool, as_json: bool) -> None:
    """Undo the latest change made on this machine."""
    action = _next_undo(session, redo=False)
    if action.undoes_bulk_change:
        label = one_line(action.label)
        refusal = f"The latest change is “{label}”, which is a large one. Add --yes to undo it."
        require_confirmation(f"Undo “{label}”?", refusal, yes=yes)
    session.apply_undo(action)
    if as_json:
        say_json({"undid": action.label})
    else:
        say(f"Undid: {action.label}")


@click.command()
@with_session(members=False)
@json_option
def redo(session: Session, as_json: bool) -> None:
    """Redo the change that was last undone."""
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

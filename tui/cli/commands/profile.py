"""`matinee profile`: adding, switching, deleting and restoring profiles."""

import sys
from contextlib import closing
from pathlib import Path

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store.backups import Backup
from engine.profiles.store.profile import summarize_profile
from engine.text import counted, one_line
from tui.cli.options import complete_profile, json_option
from tui.cli.output import require_confirmation, say, say_json
lazy from engine.session.erasing import Erasure
lazy from engine.sync.syncing import after_restoring, send_changes


def _when(backup: Backup) -> str:
    return f"{backup.made.astimezone():%Y-%m-%d %H:%M:%S} ({backup.reason})"


def _contents(path: Path) -> str:
    try:
        found = summarize_profile(path)
    except MatineeError as error:
        return f"cannot be read. {error}"
    return f"{counted(found.films, 'film')}, ending with “{one_line(found.last_change)}”" if found else "damaged"


@click.group()
def profile() -> None:
    """Manage profiles. Each one is a person's own diary."""


@profile.command("list")
@json_option
def list_profiles(as_json: bool) -> None:
    """List the profiles. A * marks the one in use."""
    profile_manager = ProfileManager(Home())
    current = profile_manager.current()
    names = profile_manager.names() or [current]
    if as_json:
        return say_json([{"name": name, "in_use": name == current} for name in names])
    lines = [f"{'*' if name == current else ' '} {name}" for name in names]
    if gone := profile_manager.deleted():
        lines.append(f"Deleted, and can be restored: {', '.join(gone)}")
    return say(*lines)


@profile.command()
@click.argument("name")
def add(name: str) -> None:
    """Make an empty profile."""
    say(f"Added the profile “{ProfileManager(Home()).add(name)}”. `matinee profile use` switches to it.")


@profile.command()
@click.argument("name", shell_complete=complete_profile)
def use(name: str) -> None:
    """Switch the app and the commands to this profile."""
    say(f"Now using the profile “{ProfileManager(Home()).use(name)}”.")


@profile.command()
@click.argument("name", shell_complete=complete_profile)
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a profile."""
    new_name = ProfileManager(Home()).rename(name, new_name)
    say(f"Renamed “{name}” to “{new_name}”.")
    if problem := send_changes(Home(), new_name):
        say(problem, err=True)


@profile.command()
@click.argument("name", shell_complete=complete_profile)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete a profile, keeping a backup."""
    profile_manager = ProfileManager(Home())
    name = profile_manager.find(name)
    if not yes and sys.stdin.isatty():
        click.confirm(f"Delete the profile “{name}”?", abort=True)
    say(f"Deleted the profile “{profile_manager.delete(name)}”. `matinee profile restore NAME` brings it back.")


@profile.command()
@click.argument("name", required=False, shell_complete=complete_profile)
@click.option("--list", "only_list", is_flag=True, help="List the backups instead of restoring one.")
@click.option(
    "--backup",
    "number",
    type=int,
    metavar="N",
    help="The number from --list. The default is the newest backup that differs.",
)
def restore(name: str | None, only_list: bool, number: int | None) -> None:
    """Restore a profile from a backup. Its current contents are backed up first."""
    profile_manager = ProfileManager(Home())
    if only_list:
        _, backups = profile_manager.restorable(name)
        return say(*(f"{at:>2}  {_when(each)}: {_contents(each.path)}" for at, each in enumerate(backups, 1)))
    name, backup = profile_manager.restore(name, number)
    with closing(profile_manager.open(name)) as restored:
        message = f"Restored “{name}” from {_when(backup)}: {_contents(restored.path)}."
        return say(message, *filter(None, [after_restoring(profile_manager.home, restored)]))


@profile.command()
@click.argument("name", required=False, shell_complete=complete_profile)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def erase(name: str | None, yes: bool) -> None:
    """Permanently erase deleted notes and tags.

    This also erases the undo history and the old backups.
    """
    erasure = Erasure(Home(), name)
    for line in erasure.also_removed():
        say(one_line(line), err=True)
    refusal = f"This would erase {erasure.description}, and cannot be undone. Add --yes to go ahead."
    require_confirmation(f"Erase {erasure.description}? It cannot be undone.", refusal, yes=yes)
    backup, not_reached = erasure.carry_out()
    say(f"Erased {erasure.description}. Its only backup is now {backup}.")
    for line in not_reached:
        say(line, err=True)

"""`matinee sync` and `matinee follow`: syncing between machines, and following a Letterboxd feed."""

import shlex
import sys
from pathlib import Path
from typing import Literal

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.text import counted, one_line
from tui.cli.options import current_context, json_option, with_session
from tui.cli.output import require_confirmation, say, say_json
lazy from engine.session.session import Session
lazy from engine.sync.following import Following
lazy from engine.sync.join_plan import DiaryChoice
lazy from engine.sync.syncing import Syncing, SyncResult, SyncStatus

_SHOWN = 20


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--diary", metavar="NAME", help="Which of the FOLDER's diaries to join.")
@click.option("--separate", is_flag=True, help="Keep this diary separate from those already in the FOLDER.")
@click.option("--undo", is_flag=True, help="Reverse the changes from the last sync, after showing them.")
@click.option("--status", "only_show", is_flag=True, help="Show the machines and the changes from the last sync.")
@click.option("--leave", is_flag=True, help="Stop syncing. The diary and the folder stay as they are.")
@click.option(
    "--keep",
    type=click.Choice(["all", "this"]),
    help="Resume a paused sync. `all` brings back what the other machines have, and `this` makes them match this one.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before joining, --undo or --keep this.")
@with_session(members=False)
@json_option
def sync(
    session: Session,
    *,
    folder: Path | None,
    diary: str | None,
    separate: bool,
    undo: bool,
    only_show: bool,
    leave: bool,
    keep: Literal["all", "this"] | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Sync your diary with your other machines.

    The first time, give a FOLDER that Syncthing, Dropbox, rsync or git keeps in sync. After that, run it with no
    FOLDER to sync now.
    """
    if sum(map(bool, (folder, undo, only_show, leave, keep))) > 1:
        raise click.UsageError("Give only one of FOLDER, --undo, --status, --leave and --keep.")
    if (diary or separate) and (not folder or (diary and separate)):
        raise click.UsageError("Give a FOLDER with either --diary or --separate.")
    syncing, synced = current_context().syncing, None
    if warning := syncing.home_warning:
        say(warning, err=True)
    if leave:
        lines = [syncing.leave()]
    elif only_show:
        lines = _status_lines(session.name, syncing.status())
    elif folder:
        synced = _join(syncing, folder, diary=diary, separate=separate, yes=yes)
        lines = [f"“{session.name}” now syncs through {syncing.status().folder}.", *_synced_lines(synced)]
    elif undo:
        reversal = syncing.next_reversal()
        say(*map(one_line, reversal.preview), err=True)
        require_confirmation("Reverse it?", "Nothing was changed. Add --yes to reverse that sync.", yes=yes)
        synced, lines = syncing.reverse(reversal), [f"Reversed “{reversal.change.label}”."]
    else:
        if keep == "this" and (losses := syncing.losses()):
            say(f"The other machines will get {counted(len(losses), 'change')}:", err=True)
            say(*(f"  {one_line(line)}" for line in losses), err=True)
            if not yes and sys.stdin.isatty():
                click.confirm("Make them match this machine?", abort=True, err=True)
        synced = syncing.now(keep=keep)
        lines = _synced_lines(synced)
    if as_json:
        say_json(_as_json(syncing.status(), synced))
    else:
        say(*map(one_line, lines))
    for notice in synced.notices if synced else ():
        say(notice, err=True)
    if synced and synced.problems:
        raise MatineeError("\n".join(synced.problems))


def _join(syncing: Syncing, folder: Path, *, diary: str | None, separate: bool, yes: bool) -> SyncResult:
    plan = syncing.plan_join(folder, diary=diary, separate=separate, can_choose=sys.stdin.isatty() and not yes)
    if isinstance(plan, DiaryChoice):
        diary = _choose_diary(plan)
        return _join(syncing, folder, diary=diary, separate=diary is None, yes=yes)
    for line in plan.preview:
        say(one_line(line), err=True)
    if plan.must_ask and not yes:
        if not sys.stdin.isatty():
            raise MatineeError(
                "Nothing was changed. If that diary is yours, add --yes to merge the two. "
                "If it is somebody else's, add --separate to keep yours apart in the same folder."
            )
        say("Is that diary yours? y merges the two, s keeps yours separate in the same folder, and n stops.", err=True)
        answer = click.prompt("Join it", default="n", type=click.Choice("ysn", case_sensitive=False), err=True)
        if answer == "n":
            raise click.Abort
        if answer == "s":
            return _join(syncing, folder, diary=None, separate=True, yes=yes)
    return syncing.join(plan)


def _choose_diary(choice: DiaryChoice) -> str | None:
    """The name of the diary that the user picks, or None for a separate one."""
    if not sys.stdin.isatty():
        options = [f"  --diary {shlex.quote(each.name)}  {each}" for each in choice.diaries]
        raise MatineeError("\n".join(["Say which diary is yours:", *options, "  --separate  none of them"]))
    options = [*map(str, choice.diaries), "None of them: keep mine separate"]
    say("Which diary is yours?", *(f"  {at}. {one_line(each)}" for at, each in enumerate(options, 1)), err=True)
    number: int = click.prompt("Type a number, or Ctrl+C to stop", type=click.IntRange(1, len(options)), err=True)
    return choice.diaries[number - 1].name if number < len(options) else None


def _synced_lines(synced: SyncResult) -> list[str]:
    if synced.problems and not synced.received:
        return ["Not everything in the folder could be read."]
    if len(synced.received) > 1:
        return [*synced.received[:_SHOWN], *["…"] * (len(synced.received) > _SHOWN), synced.news]
    return [
        synced.news
        or ("Nothing new was received. This machine's changes were sent." if synced.sent else "Already up to date.")
    ]


def _status_lines(name: str, status: SyncStatus) -> list[str]:
    if status.folder is None:
        return [f"“{name}” is not synced. `matinee sync FOLDER` joins a folder."]
    lines = [f"“{name}” syncs through {status.folder}.", *status.remarks]
    if status.paused:
        lines.append("`matinee sync --keep all` or `--keep this` resumes it.")
    if status.received_at:
        lines += [f"{status.label} at {status.received_at:%Y-%m-%d %H:%M}. `matinee sync --undo` reverses a sync."]
    return lines + [f"  {line}" for line in status.received]


def _as_json(status: SyncStatus, synced: SyncResult | None) -> dict[str, object]:
    last = status.received_at and {"at": status.received_at.isoformat(timespec="seconds"), "brought": status.received}
    return {
        "folder": status.folder and str(status.folder),
        "machines": [
            {"id": each.id, "name": each.name, "heard": each.heard.isoformat(timespec="seconds")}
            for each in status.machines
        ],
        "paused": status.paused or None,
        "unsent": status.has_unsent,
        "troubles": status.problems,
        "brought": synced.received if synced else (),
        "last": last,
    }


@click.command()
@click.argument("service", required=False, type=click.Choice(["letterboxd"], case_sensitive=False))
@click.argument("name", required=False)
@click.option("--stop", is_flag=True, help="Stop following.")
@with_session(members=False)
@json_option
def follow(session: Session, service: str | None, name: str | None, stop: bool, as_json: bool) -> None:
    """Import what NAME logs on Letterboxd, and keep checking.

    With no NAME, check for new entries, unless the last check was less than an hour ago.
    """
    following, news = Following(Home(), session.name, session.import_batch), None
    if stop:
        line = following.stop()
    elif not name and following.followed is None:
        raise MatineeError(f"“{session.name}” follows nobody. To start, run `matinee follow letterboxd NAME`.")
    else:
        news = following.start(name) if name else following.check()
        line = str(news) if news else f"{following.followed} The feed is read at most once an hour."
    if as_json:
        followed = following.followed
        say_json({"following": followed and followed.member, "read": news and news._asdict()})
    else:
        say(one_line(line))

"""Syncing in the app: join a folder, see or reverse the last sync, or stop syncing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import MatineeError
from engine.home import expand_home
from engine.session.app_context import AppContext
from engine.sync.join_plan import DiaryChoice, JoinPlan
from engine.sync.previews import SyncReversal
from engine.sync.syncing import Syncing, SyncResult
from engine.text import counted, one_line
from tui.flows.file_picker import unquote_path
from tui.model.requests import AskText, Choose, Option, Request, RunInThread, ShowMessage, ShowText, confirm
from tui.model.styled_text import plain

# A longer preview is shown in a dialog that scrolls, before the question.
_LINES_IN_QUESTION = 9
_ABOUT_JOINING = (
    "Name a folder that Syncthing, Dropbox, iCloud, rsync or git keeps in sync with your other machines. "
    "If it already has a diary, you will first see what joining would change."
)


def sync_menu(context: AppContext) -> Request:
    status, warning = context.syncing.status(), context.syncing.home_warning
    if status.folder is None:
        return AskText(
            f"Sync “{context.profile_name}”", partial(_join, context), about=f"{_ABOUT_JOINING} {warning}".strip()
        )
    if status.paused:
        options = [
            Option(
                "Bring back what the other machines have", partial(_run, context, lambda each: each.now(keep="all"))
            ),
            Option("Make the other machines like this one…", partial(_offer_keeping_this, context)),
        ]
    else:
        options = [Option("Sync now", partial(_run, context, Syncing.now))]
    if status.received_at:
        received = ShowText(status.label, [[plain(one_line(line))] for line in status.received])
        options.append(Option("What the last sync changed", lambda: received, f"{status.received_at:%Y-%m-%d %H:%M}"))
        options.append(Option("Reverse the last sync…", partial(_offer_reversing, context)))
    if status.has_other_diary:
        options.append(Option("Look at the other diary…", partial(_plan_join, context, status.folder)))
    options.append(Option("Stop syncing", lambda: ShowMessage(context.syncing.leave())))
    about = [f"Syncing through {status.folder}", *status.remarks, warning]
    return Choose(f"Sync “{context.profile_name}”", options, about="\n".join(filter(None, about)))


def _join(context: AppContext, typed: str) -> Request:
    if not (typed := unquote_path(typed.strip())):
        raise MatineeError("Type the folder's path.")
    return _plan_join(context, expand_home(typed))


def _plan_join(context: AppContext, folder: Path, diary: str | None = None, *, separate: bool = False) -> Request:
    make_plan = context.syncing.in_thread(lambda syncing: syncing.plan_join(folder, diary=diary, separate=separate))
    return RunInThread("Reading the folder", lambda progress: make_plan(), partial(_offer_joining, context))


def _offer_joining(context: AppContext, plan: JoinPlan | DiaryChoice) -> Request:
    keep_separate = partial(_plan_join, context, plan.folder, separate=True)
    if isinstance(plan, DiaryChoice):
        options = [Option(str(each), partial(_plan_join, context, plan.folder, each.name)) for each in plan.diaries]
        return Choose("Which diary is yours?", [*options, Option("None of them: keep mine separate", keep_separate)])
    whose = f", with the diary of {plan.diary.owner}" if plan.diary else ""
    join = partial(_run, context, lambda syncing: syncing.join(plan), done=f"Now syncing through {plan.folder}{whose}.")
    if not plan.must_ask:
        return join()
    options = [
        Option("Do not join", lambda: None, key="n"),
        Option("It is mine: merge the two", join, key="y"),
        Option("It is somebody else's: keep mine separate", keep_separate, key="s"),
    ]
    return _with_preview(Choose("Join this diary?", options), plan.preview)


def _with_preview(question: Choose, preview: list[str]) -> Request:
    lines = list(map(one_line, preview))
    if len(lines) <= _LINES_IN_QUESTION:
        return question._replace(about="\n".join(lines))
    short = question._replace(about=f"{lines[0]}\n…\n{lines[-1]}")
    return ShowText(f"{question.title} Read this, then press Enter", [[plain(line)] for line in lines], lambda: short)


def _run(context: AppContext, work: Callable[[Syncing], SyncResult], done: str = "") -> Request:
    run = context.syncing.in_thread(work)

    def report(synced: SyncResult) -> Request:
        context.refresh_profiles()
        if len(synced.notices) > 1:
            return ShowText("Synced", [[plain(one_line(line))] for line in (done, *synced.messages) if line])
        return ShowMessage(" ".join(filter(None, [done, *synced.messages])) or "Already up to date.")

    return RunInThread("Syncing", lambda progress: run(), report)


def _offer_keeping_this(context: AppContext) -> Request:
    losses = context.syncing.losses()
    keep = partial(_run, context, lambda each: each.now(keep="this"))
    question = confirm("Make the other machines like this one?", "", "Make them like this one", keep, default_no=True)
    return _with_preview(question, [f"They will get {counted(len(losses), 'change')}.", *losses])


def _offer_reversing(context: AppContext) -> Request:
    find = context.syncing.in_thread(Syncing.next_reversal)

    def offer(reversal: SyncReversal) -> Request:
        reverse = partial(
            _run, context, lambda each: each.reverse(reversal), done=f"Reversed “{reversal.change.label}”."
        )
        return _with_preview(
            confirm("Reverse this sync?", "", "Reverse it", reverse, default_no=True), reversal.preview
        )

    return RunInThread("Reading the last sync", lambda progress: find(), offer)

"""Turning on what was watched on a media server, and answering its questions, in the app."""

from collections.abc import Sequence
from functools import partial

from engine.session.app_context import AppContext
from engine.sources.history import News, Plan, Play
from engine.sources.store import Source
from tui.model.requests import Choose, Option, Request, RunInThread, ShowMessage, ShowText, confirm
from tui.model.styled_text import plain

_PLAYS_SHOWN, _MOST_LISTED = 5, 2000


def history_menu(context: AppContext, source: Source) -> Request:
    sources, in_thread = context.sources, context.with_server_history
    if context.session.server_history(context.home).is_on(source):
        update = in_thread(lambda history: history.update(source))
        return RunInThread("Reading its history", lambda progress: update(), partial(_menu, context, source))
    return RunInThread(
        f"Reading “{source.name}”",
        lambda progress: in_thread(lambda history: history.fresh_plan(sources, source, progress))(),
        partial(_preview, context),
        can_stop=True,
    )


def _menu(context: AppContext, source: Source, news: News | None) -> Request:
    context.refresh_profiles()
    history = context.session.server_history(context.home)
    options = [Option("Stop adding it", lambda: ShowMessage(history.stop(source)), key="s")]
    if news and news.doubtful:
        ask = partial(_ask, context, source, news.doubtful)
        options.insert(0, Option("Say which rewatches you finished", ask, f"{len(news.doubtful):,}", key="r"))
    about = f"What you watch on {source.name} is added to “{context.profile_name}” at each refresh. {news or ''}"
    return Choose("History", options, about=about)


def _preview(context: AppContext, plan: Plan) -> Request:
    def finish(news: News) -> Request:
        context.refresh_profiles()
        return _ask(context, plan.source, news.doubtful, str(news))

    def turn_on() -> Request:
        work = context.with_server_history(lambda history: history.carry_out(plan))
        return RunInThread("Adding them", lambda progress: work(), finish)

    latest = plan.new[::-1]
    about = [f"{plan} From now on, each refresh adds what is new.", *(f"  {play}" for play in latest[:_PLAYS_SHOWN])]
    title = f"Add what was watched on {plan.source.name} to “{context.profile_name}”?"
    question = confirm(title, "\n".join(about), "Add it", turn_on)
    if len(latest) <= _PLAYS_SHOWN:
        return question
    lines = [[plain(str(play))] for play in latest[:_MOST_LISTED]]
    see_all = Option("See them all", lambda: ShowText("To add", lines, partial(_preview, context, plan)), key="d")
    return question._replace(options=[*question.options, see_all])


def _ask(context: AppContext, source: Source, doubtful: Sequence[Play], done: str = "") -> Request:
    """Each answer is saved at once, so Esc leaves only the rest to be asked again."""
    if not doubtful:
        return ShowMessage(done)

    def answer(count: int, *, is_finished: bool) -> Request:
        finished, sampled = (doubtful[:count], ()) if is_finished else ((), doubtful[:count])
        work = context.with_server_history(lambda history: history.settle(source, finished=finished, sampled=sampled))

        def ask_the_rest(news: News) -> Request:
            context.refresh_profiles()
            return _ask(context, source, doubtful[count:], str(news) if news.added else done or "Not logged.")

        return RunInThread("Saving", lambda progress: work(), ask_the_rest)

    options = [
        Option("Yes, log it", partial(answer, 1, is_finished=True), key="y"),
        Option("No", partial(answer, 1, is_finished=False), key="n"),
    ]
    if (count := len(doubtful)) > 1:
        options.append(Option(f"Yes to all {count:,}", partial(answer, count, is_finished=True)))
        options.append(Option(f"No to all {count:,}", partial(answer, count, is_finished=False)))
    return Choose("A rewatch?", options, about=doubtful[0].question(source), keys="Enter choose · Esc answer later")

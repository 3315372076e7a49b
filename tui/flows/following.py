"""Following a Letterboxd member in the app."""

from functools import partial

from engine.session.app_context import AppContext
from engine.sync.following import FeedNews
from tui.model.requests import AskText, Choose, Option, Request, RunInThread, ShowMessage

_ABOUT = "What you log on Letterboxd is then added here. Matinee reads your public feed at most once an hour."


def follow_menu(context: AppContext) -> Request:
    asking = AskText("Your name on Letterboxd", partial(_start, context), about=_ABOUT)
    if (followed := context.following.followed) is None:
        return asking
    options = [
        Option("Follow another member…", lambda: asking),
        Option("Stop following", lambda: ShowMessage(context.following.stop())),
    ]
    return Choose("Letterboxd", options, about=str(followed))


def _start(context: AppContext, typed: str) -> Request:
    following = context.following

    def report(news: FeedNews) -> Request:
        context.refresh_profiles()
        return ShowMessage(str(news))

    return RunInThread("Reading the feed", lambda progress: following.start(typed), report)

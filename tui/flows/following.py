"""Following a Letterboxd member in the app."""

from functools import partial

from engine.session.app_context import Desk
from engine.sync.following import FeedNews
from tui.model.requests import AskText, Choose, Option, Request, RunInThread, ShowMessage

_ABOUT = "What you log there, as on your phone, then arrives here. Matinee reads your public feed, at most hourly."


def follow_menu(desk: Desk) -> Request:
    asking = AskText("Your name on Letterboxd", partial(_start, desk), about=_ABOUT)
    if (followed := desk.following.followed) is None:
        return asking
    options = [
        Option("Follow another member…", lambda: asking),
        Option("Stop following", lambda: ShowMessage(desk.following.stop())),
    ]
    return Choose("Letterboxd", options, about=str(followed))


def _start(desk: Desk, typed: str) -> Request:
    following = desk.following

    def tell(news: FeedNews) -> Request:
        desk.follow_profiles()
        return ShowMessage(str(news))

    return RunInThread("Reading the feed", lambda progress: following.start(typed), tell)

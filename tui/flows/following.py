"""Following a Letterboxd member in the app."""

from functools import partial

from engine.session.app_context import Desk
from engine.sync.following import FeedNews
from tui.model.requests import Ask, Behind, Choose, Option, Reply, Say

_ABOUT = "What you log there, as on your phone, then arrives here. Matinee reads your public feed, at most hourly."


def follow_menu(desk: Desk) -> Reply:
    asking = Ask("Your name on Letterboxd", partial(_start, desk), about=_ABOUT)
    if (followed := desk.following.followed) is None:
        return asking
    options = [
        Option("Follow another member…", lambda: asking),
        Option("Stop following", lambda: Say(desk.following.stop())),
    ]
    return Choose("Letterboxd", options, about=str(followed))


def _start(desk: Desk, typed: str) -> Reply:
    following = desk.following

    def tell(news: FeedNews) -> Reply:
        desk.follow_profiles()
        return Say(str(news))

    return Behind("Reading the feed", lambda progress: following.start(typed), tell)

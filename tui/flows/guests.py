"""Choosing who comes to a movie night, and managing its guests."""

from collections.abc import Callable
from functools import partial

from engine.session.movie_night import MovieNight
from tui.model.requests import AskText, Choose, Option, Request, ShowMessage, confirm
from tui.model.styled_text import dotted


def people_menu(night: MovieNight, add_guest: Callable[[], Request]) -> Request:
    guests, options = night.guest_names, []
    for name in night.invitable():
        coming = "coming; Enter removes them" if night.is_coming(name) else ""
        options.append(Option(name, partial(night.toggle, name), dotted("guest" if name in guests else "", coming)))
    options.append(Option("A guest…", add_guest))
    if guests:
        options.append(Option("Make a guest a profile…", partial(_choose_guest, night, _promote)))
        options.append(Option("Forget a guest…", partial(_choose_guest, night, _forget)))
    return Choose("Who is coming?", options)


def _choose_guest(night: MovieNight, then: Callable[[MovieNight, str], Request]) -> Request:
    return Choose("Which guest?", [Option(name, partial(then, night, name)) for name in night.guest_names])


def _promote(night: MovieNight, guest: str) -> Request:
    def promote(name: str) -> Request:
        return ShowMessage(f"“{night.promote_guest(guest, name)}” is a profile now. P switches to it.")

    return AskText("The profile's name", promote, guest, f"It keeps everything that {guest} has rated and logged.")


def _forget(night: MovieNight, guest: str) -> Request:
    def forget() -> Request:
        night.forget_guest(guest)
        return ShowMessage(f"Forgot “{guest}”.")

    about = "Their ratings, viewings and backups are deleted. It cannot be undone."
    return confirm(f"Forget “{guest}”?", about, "Forget them", forget, default_no=True)

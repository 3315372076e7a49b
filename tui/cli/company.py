"""`--with`, which names the other people who are watching."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

import click

from engine.home import Home
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from tui.cli.options import Command, complete_from, complete_profile, current_context
from tui.cli.output import say
lazy from engine.session.session import Session

complete_guest = complete_from(lambda: Guests(ProfileManager(Home())).names())


def _complete_anybody(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [*complete_profile(ctx, param, typed), *complete_guest(ctx, param, typed)]


def company_option(*, required: bool) -> Callable[[Command], Command]:
    return click.option(
        "--with",
        "company",
        multiple=True,
        required=required,
        metavar="NAME",
        shell_complete=_complete_anybody,
        help="A profile or a guest who is watching too. Repeat it for more.",
    )


@contextmanager
def open_company(session: Session, names: tuple[str, ...]) -> Iterator[list[Session]]:
    """Open the other people's diaries, and close them afterwards, which also backs them up."""
    others = current_context().open_others(session, names) if names else []
    try:
        with ExitStack() as opened:
            yield [opened.enter_context(closing(other)) for other in others]
    finally:
        for warning in (warning for other in others for warning in other.take_warnings()):
            say(warning, err=True)

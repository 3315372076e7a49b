"""The options that several commands share, and opening the session that they choose."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import click

from engine.catalogue.genres import SHOWN_GENRES, typed_genres
from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.recommend.filters import Filters
from engine.recommend.pick_order import PickOrder, PickSorting
from engine.recommend.picks import METHODS, MOST_OBSCURE
from engine.text import one_line
from tui.cli.output import progress_line, say
lazy from engine.build.installed.active_library import ActiveLibrary
lazy from engine.query.parsing import shorthand
lazy from engine.query.ranges import read_years
lazy from engine.query.terms import NO_RUNTIMES
lazy from engine.session.command_context import CommandContext
lazy from engine.session.session import Session

type Command = Callable[..., Any]
MAX_FILMS = 10_000


def complete_from(names: Callable[[], Sequence[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion from a list of names."""
    return lambda ctx, param, typed: [name for name in names() if name.lower().startswith(typed.lower())]


def complete_title(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    library = ActiveLibrary(Home()).ready()
    hits = library.catalogue.search.find(typed, 12) if library else []
    return [one_line(library.catalogue.film(hit.row).label) for hit in hits if library]


complete_profile = complete_from(lambda: ProfileManager(Home()).names())
profile_option = click.option("--profile", metavar="NAME", shell_complete=complete_profile, help="The profile to use.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
method_option = click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    show_default=True,
    help="The recommendation method.",
)
count_option = click.option(
    "-n", type=click.IntRange(1, MAX_FILMS), default=15, show_default=True, help="How many films to list."
)
_user_option = click.option("--user", metavar="ID", help="Use a community member's ratings instead of a profile.")
_data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    help="Use a MovieLens folder or zip, or a survey sheet (a table of several people's ratings), for this run only.",
)
_data_encoding_option = click.option(
    "--data-encoding", metavar="NAME", help="The encoding of that survey sheet, if it is not UTF-8."
)
new_option = click.option("--new", is_flag=True, help="Add it as your own film if it is not in the catalogue.")


def title_argument(name: str = "title") -> Callable[[Command], Command]:
    """A title, which may be typed as several words without quotes."""
    return click.argument(
        name,
        nargs=-1,
        required=True,
        shell_complete=complete_title,
        callback=lambda ctx, param, words: " ".join(words),
    )


def with_session(*, members: bool = True) -> Callable[[Command], Command]:
    """Adds --profile, --data and, for commands that only read, --user. The command is passed the session."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(
            profile: str | None, data: Path | None, data_encoding: str | None, user: str | None = None, **options: Any
        ) -> None:
            click_context = click.get_current_context()
            profile = profile or click_context.find_root().params["profile"]
            if profile is not None and user is not None:
                raise click.UsageError("Choose --profile or --user, not both.")
            click_context.obj = context = CommandContext(
                Home(), data=data, encoding=data_encoding, members=user is not None
            )
            with progress_line() as progress:
                session = context.open(user if context.members else profile, progress)
            try:
                with closing(session), _synced(context, click_context.command.name):
                    command(session, **options)
                    if arrivals := context.take_arrivals():
                        say(arrivals, err=True)
            finally:
                for warning in session.take_warnings():
                    say(warning, err=True)

        options = [_data_encoding_option, _data_option, profile_option]
        if members:
            options.insert(0, _user_option)
        return with_options(run, options)

    return decorate


def _synced(context: CommandContext, command: str | None) -> AbstractContextManager[None]:
    return nullcontext() if command == "sync" else context.synced()


def current_context() -> CommandContext:
    """The context that opened the running command's session."""
    context: CommandContext = click.get_current_context().obj
    return context


def ensure_facts_index() -> None:
    """Build the index that queries about facts need, if it has never been built."""
    with progress_line() as progress:
        current_context().index_facts_if_missing(progress)


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in options:
        command = option(command)
    return command


def with_filters(command: Command) -> Command:
    """Adds the options that filter a list of films. The command gets them as `filters`."""

    @wraps(command)
    def run(*args: Any, genre: tuple[str, ...], without: tuple[str, ...], years: str | None, **options: Any) -> None:
        longest, shortest, text = options.pop("max_minutes"), options.pop("min_minutes"), options.pop("text")
        if years is None and not (genre or without or longest or shortest or text):
            command(*args, filters=Filters(), **options)
            return
        query = shorthand(
            genres=typed_genres(",".join(genre)),
            without=typed_genres(",".join(without)),
            years=None if years is None else read_years(years),
            longest=longest,
            shortest=shortest,
            text=text,
        )
        command(*args, filters=Filters(query), **options)

    genres, minutes = complete_from(lambda: SHOWN_GENRES), click.IntRange(1, 100_000)
    options = (
        click.option("--text", default="", help="Only films with these words in the title or the director's name."),
        click.option("--max-minutes", type=minutes, metavar="N", help="Only films this long or shorter."),
        click.option("--min-minutes", type=minutes, metavar="N", help="Only films this long or longer."),
        click.option("--years", metavar="SPAN", help="Only films from these years: 1990-1999, 1994, 1990s or 2010-."),
        click.option("--without", multiple=True, metavar="GENRE", shell_complete=genres, help="Leave out this genre."),
        click.option(
            "--genre",
            multiple=True,
            metavar="GENRE",
            shell_complete=genres,
            help="Only this genre. Repeat it to require several.",
        ),
    )
    return with_options(run, options)


def with_sorting(command: Command) -> Command:
    """Adds the options that sort a list of picks, under `with_session`. The command gets them as `sorting`."""

    @wraps(command)
    def run(session: Session, *, sort: str, reverse: bool, **options: Any) -> None:
        if sort == PickOrder.LENGTH and not session.library.has_runtimes:
            raise MatineeError(NO_RUNTIMES)
        command(session, sorting=PickSorting(PickOrder(sort), reverse), **options)

    options = (
        click.option("--reverse", is_flag=True, help="Reverse the order."),
        click.option(
            "--sort",
            type=click.Choice([order.value for order in PickOrder]),
            default=PickOrder.BEST.value,
            help="Sort the films that were picked by predicted stars, year or length.",
        ),
    )
    return with_options(run, options)


obscurity_option = click.option(
    "--obscurity",
    type=click.IntRange(0, MOST_OBSCURE),
    default=0,
    help=f"How obscure the films are, from 0 (familiar) to {MOST_OBSCURE}.",
)

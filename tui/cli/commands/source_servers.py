"""The `matinee source` commands for media servers and streaming services: adding, signing in, and history."""

import sys
import time
from collections.abc import Callable
from typing import Any

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.sources.kinds import KINDS, Kind
from engine.text import one_line
from tui.cli.commands.source import add, add_source, name_argument, name_option, say_watched, source_group
from tui.cli.options import current_context, json_option, with_session
from tui.cli.output import film_json, progress_line, require_confirmation, say, say_json
lazy from engine.session.session import Session
lazy from engine.sources.history import Play
lazy from engine.sources.remote.sign_in import Code, Question, Remote, SignedIn, remote_of, server_at
lazy from engine.sources.remote.watchmode import Streaming
lazy from engine.sources.store import Source

# Importing this module adds its commands to the group.
__all__ = ["source_group"]

_POLL_SECONDS, _MOST_POLLS = 2, 300
_HOW_TO_SIGN_IN = {
    "jellyfin": "Sign in with a name and password, or with Quick Connect.",
    "emby": "Sign in with a name and password.",
    "plex": "Sign in with a token, or with a code at plex.tv.",
    "kodi": "Give its web server's address, its MyVideos….db, or an exported videodb.xml.",
}
_account_option = click.option("--account", metavar="NAME", help="Your user name on the server.")


def _add_server_command(kind: Kind) -> None:
    about = (
        f"Add the films of {kind.label}. Matinee never changes anything there.\n\n{_HOW_TO_SIGN_IN[kind.name]} "
        "A script gives each answer on a line of standard input."
    )

    @add.command(kind.name, help=about)
    @click.argument("address", metavar="ADDRESS_OR_FILE" if kind.name == "kodi" else "ADDRESS")
    @name_option
    @_account_option
    @with_session(members=False)
    @json_option
    def add_server(session: Session, address: str, name: str | None, account: str | None, as_json: bool) -> None:
        signed_in = _sign_in(server_at(kind, address), account)
        add_source(session, kind.name, signed_in.adapter, name, as_json, signed_in.token)


for _name in _HOW_TO_SIGN_IN:
    _add_server_command(KINDS[_name])


@add.command()
@click.argument("service", nargs=-1, required=True)
@click.option("--country", metavar="CODE", help="Where you watch it, such as GB. Needed the first time.")
@name_option
@with_session(members=False)
@json_option
def streaming(session: Session, service: tuple[str, ...], country: str | None, name: str | None, as_json: bool) -> None:
    """Add a streaming service, through Watchmode.

    It needs your own free Watchmode key, which a script gives on standard input.
    """
    if not (country := country or session.availability.country):
        raise click.UsageError("Give your country's two-letter code, such as --country GB.")
    signed_in = _sign_in(Streaming.of(" ".join(service), country))
    if len(names := [each.service for each in signed_in.choices if isinstance(each, Streaming)]) > 1:
        raise MatineeError(f"Give the service's whole name: {', '.join(names)}.")
    add_source(session, "streaming", signed_in.adapter, name, as_json, signed_in.token)


@source_group.command("sign-in")
@name_argument
@_account_option
@with_session(members=False)
@json_option
def sign_in(session: Session, name: str, account: str | None, as_json: bool) -> None:
    """Sign in to a source again, or give a new Watchmode key."""
    sources = current_context().sources
    source = sources.named(name)
    source, message = sources.sign_in_again(source, _sign_in(remote_of(source), account))
    with progress_line() as progress:
        source = sources.refresh(source, progress)
    if as_json:
        say_json({"name": source.name, "location": source.adapter.location})
    else:
        say(one_line(message))
    if source.error:
        raise MatineeError(source.failure)


@source_group.command()
@name_argument
@click.option("--yes", is_flag=True, help="Turn it on without asking.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and change no diary.")
@click.option(
    "--rewatches",
    type=click.Choice(["log", "ignore"]),
    help="What to do with films that were played again, where the server cannot say if they were finished.",
)
@click.option("--stop", is_flag=True, help="Turn it off.")
@with_session(members=False)
@json_option
def history(
    session: Session, *, name: str, yes: bool, dry_run: bool, rewatches: str | None, stop: bool, as_json: bool
) -> None:
    """Add what you watch on a media server to this profile's diary.

    The first time, it shows what it would add, and asks. After that, every refresh adds what is new.
    """
    context = current_context()
    server_history, source = context.server_history, context.sources.named(name)
    if stop:
        message = server_history.stop(source)
        return say_json(_history_json(session, source, is_on=False)) if as_json else say(one_line(message))
    with progress_line() as progress:
        plan, is_on = server_history.fresh_plan(context.sources, source, progress), server_history.is_on(source)
    if dry_run or not is_on:
        say(*(one_line(f"  {play}") for play in plan.new), one_line(str(plan)), err=as_json)
    if dry_run:
        shown = _history_json(session, source, is_on=is_on, added=plan.new, doubtful=plan.doubtful)
        return say_json(shown) if as_json else say("This was a dry run: your diary has not changed.")
    question = f"Add these to “{session.name}”, and from now on whatever is watched there?"
    require_confirmation(question, "Nothing was added. To turn this on, give --yes.", yes=yes or is_on)
    with progress_line() as progress:
        news = server_history.carry_out(plan, progress)
    if news.doubtful and (is_finished := _judge(source, rewatches)):
        finished = [play for play in news.doubtful if is_finished(play)]
        sampled = [play for play in news.doubtful if play not in finished]
        settled = server_history.settle(source, finished=finished, sampled=sampled)
        news = news._replace(added=[*news.added, *settled.added], doubtful=[])
    if as_json:
        return say_json(_history_json(session, source, is_on=True, added=news.added, doubtful=news.doubtful))
    return say_watched(news, even_if_none=True)


def _judge(source: Source, rewatches: str | None) -> Callable[[Play], bool] | None:
    """Says whether a film was finished. None if there is nobody to ask."""
    if rewatches:
        return lambda play: rewatches == "log"
    if sys.stdin.isatty():
        return lambda play: click.confirm(one_line(play.question(source)), default=None, err=True)
    return None


def _history_json(session: Session, source: Source, *, is_on: bool, **lists: list[Play]) -> dict[str, Any]:
    def play_json(play: Play) -> dict[str, Any]:
        return film_json(play.shown, session.marks(play.shown)) | {"date": play.day}

    plays = {name: list(map(play_json, lists.get(name, ()))) for name in ("added", "doubtful")}
    return {"name": source.name, "history": is_on} | plays


def _sign_in(remote: Remote, account: str | None = None) -> SignedIn:
    sign_in = remote.begin_sign_in(Home())
    if sign_in.questions:
        say(one_line(sign_in.about), err=True)
    answers: list[str] = []
    for question in sign_in.questions:
        answers.append(account if account and not question.is_secret else _answer(question))
        if sign_in.with_code and not answers[0].strip():
            return _wait_for(sign_in.with_code())
    return sign_in.with_answers(*answers)


def _answer(question: Question) -> str:
    if not sys.stdin.isatty():
        return question.default or sys.stdin.readline().rstrip("\r\n")
    answer: str = click.prompt(
        question.label, question.default, hide_input=question.is_secret, show_default=bool(question.default), err=True
    )
    return answer


def _wait_for(code: Code) -> SignedIn:
    say(one_line(code.instructions), "Waiting. Ctrl+C stops.", err=True)
    for _ in range(_MOST_POLLS):
        if signed_in := code.check():
            return signed_in
        time.sleep(_POLL_SECONDS)
    raise MatineeError("The code was not entered within ten minutes. Start again.")

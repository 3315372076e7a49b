"""`matinee source`: the folders, servers and services where films can be watched."""

import shlex
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.sources.store import NOT_A_FILM, Source, SourceStore, StoredEntry
from engine.text import counted, one_line
from tui.cli.options import complete_from, current_context, json_option, new_option, with_session
from tui.cli.output import film_json, progress_line, say, say_json
lazy from engine.catalogue.film import Film
lazy from engine.session.session import Session
lazy from engine.sources.adapter import Adapter
lazy from engine.sources.contents import Outcome, SourceContents
lazy from engine.sources.folder.adapter import Folder
lazy from engine.sources.history import News

_PROBLEMS_SHOWN = 10


def _source_names() -> list[str]:
    with SourceStore(Home().sources).reading() as tables:
        return [source.name for source in tables.sources()]


_complete_source = complete_from(_source_names)
name_argument = click.argument("name", shell_complete=_complete_source)
name_option = click.option("--name", metavar="NAME", help="What to call it, as in on:NAME.")


@click.group("source")
def source_group() -> None:
    """Tell Matinee where you can watch films.

    Sources belong to this machine, and every profile shares them.
    """


@source_group.group()
def add() -> None:
    """Add a source, and read its list of films."""


@add.command()
@click.argument("path", type=click.Path(path_type=Path))
@name_option
@with_session(members=False)
@json_option
def folder(session: Session, path: Path, name: str | None, as_json: bool) -> None:
    """Add a folder of video files. Matinee never writes to it."""
    add_source(session, "folder", Folder.at(path), name, as_json)


def add_source(session: Session, kind: str, adapter: Adapter, name: str | None, as_json: bool, token: str = "") -> None:
    """The last step of every `source add` command. A source that cannot be read is not added."""
    sources = current_context().sources
    source = sources.add(kind, adapter, name, token)
    try:
        with progress_line() as progress:
            source = sources.refresh(source, progress)
    finally:
        if source.refreshed_at is None:
            sources.remove(source)
    if source.error:
        raise MatineeError(source.error)
    contents = session.source_contents(source)
    if as_json:
        say_json(_source_json(contents))
    else:
        say(one_line(f"Added “{source.name}”: {contents}."))
        if contents.unmatched:
            say(f"`{_command('show', source)}` lists the ones to check.")
        if source.kind.has_history:
            say(f"`{_command('history', source)}` adds what you watch there to your diary.")
        if source.kind.credit:
            say(source.kind.credit)
    _say_problems(source)


@source_group.command("list")
@with_session(members=False)
@json_option
def list_sources(session: Session, as_json: bool) -> None:
    """List the sources, and how old their lists are."""
    every = [session.source_contents(source) for source in current_context().sources.all()]
    if as_json:
        say_json(list(map(_source_json, every)))
    elif not every:
        say("There are no sources yet. Add one with `matinee source add`.")
    else:
        say(*(one_line(line) for contents in every for line in _summary(contents)))


@source_group.command()
@name_argument
@with_session(members=False)
@json_option
def show(session: Session, name: str, as_json: bool) -> None:
    """List a source's films, and the files that were not matched."""
    contents = session.source_contents(current_context().sources.named(name))
    doubtful, not_films = contents.by_outcome[Outcome.DOUBTFUL], contents.by_outcome[Outcome.NOT_A_FILM]
    if as_json:
        lists = {
            "films": [_film_json(session, film) | {"paths": _paths(copies)} for film, copies in contents.films()],
            "unmatched": _paths_or_titles(contents.unmatched),
            "doubtful": [
                {
                    "path": entry.item.label,
                    "candidates": [_film_json(session, film) for film in contents.candidates(entry)],
                }
                for entry in doubtful
            ],
            "not_films": _paths_or_titles(not_films),
        }
        say_json(_source_json(contents) | lists)
        return
    sections = {
        "Films": ["  ".join([film.label, *_paths(copies)]) for film, copies in contents.films()],
        "Marked as not films": _paths_or_titles(not_films),
        "Passed over": contents.source.problems,
        "No match": _paths_or_titles(contents.by_outcome[Outcome.UNKNOWN]),
        "Doubtful": [
            f"{entry.item.label}  may be {' or '.join(film.label for film in contents.candidates(entry)[:3])}"
            for entry in doubtful
        ],
    }
    for heading, lines in sections.items():
        if lines:
            say(f"{heading}:", *(f"  {one_line(line)}" for line in lines))
    say(*map(one_line, _summary(contents)))
    if contents.unmatched:
        say(f"To say which film one is: {_command('match', contents.source)} FILE --to TITLE")


@source_group.command()
@click.argument("name", required=False, shell_complete=_complete_source)
@with_session(members=False)
@json_option
def refresh(session: Session, name: str | None, as_json: bool) -> None:
    """Read one source's list again, or all of them.

    A source that cannot be reached keeps its last list.
    """
    sources = current_context().sources
    refreshed = []
    for source in sources.all() if name is None else [sources.named(name)]:
        with progress_line() as progress:
            refreshed.append(session.source_contents(sources.refresh(source, progress)))
    if as_json:
        say_json(list(map(_source_json, refreshed)))
    elif not refreshed:
        say("There are no sources yet. Add one with `matinee source add`.")
    for contents in refreshed:
        if not contents.source.error:
            if not as_json:
                say(one_line(f"Refreshed “{contents.source.name}”: {contents}."))
            _say_problems(contents.source)
            if contents.source.kind.has_history and current_context().has_server_history:
                say_watched(current_context().server_history.update(contents.source), err=as_json)
    if failures := [each.source.failure for each in refreshed if each.source.error]:
        raise MatineeError("\n".join(failures))


@source_group.command()
@name_argument
@click.argument("file")
@click.option("--to", "title", metavar="FILM", help="The film that it is, by title and year or by IMDb id.")
@new_option
@click.option("--not-a-film", is_flag=True, help="Stop listing it as unmatched.")
@click.option("--reset", is_flag=True, help="Remove your correction, so that Matinee matches it again.")
@with_session(members=False)
@json_option
def match(
    session: Session,
    *,
    name: str,
    file: str,
    title: str | None,
    new: bool,
    not_a_film: bool,
    reset: bool,
    as_json: bool,
) -> None:
    """Say which film a file is.

    FILE is its path, or any part of the path that no other file has.
    """
    if (title is not None) + not_a_film + reset != 1:
        raise click.UsageError("Give one of --to, --not-a-film and --reset.")
    sources = current_context().sources
    source = sources.named(name)
    entry = session.source_contents(source).entry_at(file)
    film = None if title is None else session.film_named(title, new=new)
    done = sources.correct(source, entry, NOT_A_FILM if not_a_film else film)
    if as_json:
        contents = session.source_contents(source)
        film = contents.film(contents.entry_at(entry.key))
        say_json({"path": entry.item.label, "film": film and _film_json(session, film)})
    else:
        say(one_line(done))


@source_group.command()
@name_argument
@click.argument("new_name")
@with_session(members=False)
@json_option
def rename(session: Session, name: str, new_name: str, as_json: bool) -> None:
    """Give a source another name."""
    sources = current_context().sources
    source = sources.rename(sources.named(name), new_name)
    if as_json:
        say_json(_source_json(session.source_contents(source)))
    else:
        say(one_line(f"“{name}” is now called “{source.name}”."))


@source_group.command()
@name_argument
@with_session(members=False)
@json_option
def remove(session: Session, name: str, as_json: bool) -> None:
    """Forget a source and its corrections. No diary and no file changes."""
    sources = current_context().sources
    sources.remove(source := sources.named(name))
    if as_json:
        say_json({"removed": source.name})
    else:
        say(f"Removed “{source.name}”. Your diary has not changed.")


def _summary(contents: SourceContents) -> list[str]:
    source = contents.source
    lines = [
        f"{source.name}  {source.kind.label}  {source.adapter.location}",
        f"  {contents}. Last read: {source.age}.",
    ]
    return [*lines, *(f"  {note}" for note in (source.failure, source.kind.credit) if note)]


def say_watched(news: News | None, *, even_if_none: bool = False, err: bool = False) -> None:
    if news and (news.added or even_if_none):
        say(one_line(str(news)), err=err)
    if news and news.doubtful:
        say(one_line(f"{news.doubt} `{_command('history', news.source)}` asks about it."), err=err)


def _command(word: str, source: Source) -> str:
    return f"matinee source {word} {shlex.quote(source.name)}"


def _say_problems(source: Source) -> None:
    for problem in source.problems[:_PROBLEMS_SHOWN]:
        say(one_line(problem), err=True)
    if (more := len(source.problems) - _PROBLEMS_SHOWN) > 0:
        say(f"`{_command('show', source)}` lists {counted(more, 'more problem')}.", err=True)


def _paths(entries: list[StoredEntry]) -> list[str]:
    return [path for entry in entries for path in entry.item.paths]


def _paths_or_titles(entries: list[StoredEntry]) -> list[str]:
    return [each for entry in entries for each in entry.item.paths or [entry.item.label]]


def _film_json(session: Session, film: Film) -> dict[str, Any]:
    return film_json(film, session.marks(film))


def _source_json(contents: SourceContents) -> dict[str, Any]:
    source = contents.source
    refreshed = source.refreshed_at and datetime.fromtimestamp(source.refreshed_at).isoformat(timespec="seconds")
    return {
        "name": source.name,
        "kind": source.kind.name,
        "location": source.adapter.location,
        "film_count": contents.film_count,
        "unmatched_count": len(contents.unmatched),
        "refreshed": refreshed,
        "error": source.error or None,
        "problems": source.problems,
    }

"""The `matinee` group, which loads each command on demand and reports its errors."""

import io
import os
import sys
from collections.abc import Iterator
from typing import Any

import click
lazy from click.shell_completion import shell_complete

from engine.errors import MatineeError
from engine.text import printable
from tui.cli.options import profile_option
lazy from tui.cli.commands.clusters import clusters
lazy from tui.cli.commands.data import data
lazy from tui.cli.commands.diary import diary
lazy from tui.cli.commands.export import export
lazy from tui.cli.commands.film import film, review
lazy from tui.cli.commands.import_history import import_history
lazy from tui.cli.commands.lists import lists
lazy from tui.cli.commands.log import log, mark, rate
lazy from tui.cli.commands.night import guest, night
lazy from tui.cli.commands.play import play
lazy from tui.cli.commands.profile import profile
lazy from tui.cli.commands.recommend import ask, evaluate, predict, recommend, similar
lazy from tui.cli.commands.search import search, show
lazy from tui.cli.commands.setup import setup
lazy from tui.cli.commands.source_servers import source_group
lazy from tui.cli.commands.stats import stats, year_in_review
lazy from tui.cli.commands.sync import follow, sync
lazy from tui.cli.commands.tag import tag
lazy from tui.cli.commands.undo import redo, undo
lazy from tui.cli.commands.watchlist import tonight, watchlist
lazy from tui.launch import launch


def _commands(name: str | None) -> Iterator[click.Command]:
    """The commands in the same file as `name`, or all of them for None. Importing every file would slow each run."""
    if name in (None, "clusters"):
        yield clusters
    if name in (None, "data"):
        yield data
    if name in (None, "diary"):
        yield diary
    if name in (None, "export"):
        yield export
    if name in (None, "film", "review"):
        yield from (film, review)
    if name in (None, "import"):
        yield import_history
    if name in (None, "list"):
        yield lists
    if name in (None, "log", "rate", "mark"):
        yield from (log, rate, mark)
    if name in (None, "night", "guest"):
        yield from (night, guest)
    if name in (None, "play"):
        yield play
    if name in (None, "profile"):
        yield profile
    if name in (None, "recommend", "ask", "predict", "similar", "evaluate"):
        yield from (recommend, ask, predict, similar, evaluate)
    if name in (None, "search", "show"):
        yield from (search, show)
    if name in (None, "source"):
        yield source_group
    if name in (None, "setup"):
        yield setup
    if name in (None, "stats", "year"):
        yield from (stats, year_in_review)
    if name in (None, "sync", "follow"):
        yield from (sync, follow)
    if name in (None, "tag"):
        yield tag
    if name in (None, "undo", "redo"):
        yield from (undo, redo)
    if name in (None, "watchlist", "tonight"):
        yield from (watchlist, tonight)


class _Matinee(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load(None)
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load(cmd_name)
        if cmd_name not in self.commands:
            self._load(None)  # so that click can suggest the closest name
        return super().get_command(ctx, cmd_name)

    def _load(self, name: str | None) -> None:
        for command in _commands(name):
            self.add_command(command)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows gives pipes and files an old code page, which has no stars.
                stream.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
        try:
            return super().invoke(ctx)
        except MatineeError as error:
            raise click.ClickException(printable(str(error))) from error
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)
        except BrokenPipeError:
            raise  # click exits quietly on this one
        except OSError as error:
            # Discard unwritten output, or Python would try to write it again at exit and fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}.")) from error


@click.group(cls=_Matinee, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@profile_option
@click.version_option(package_name="matinee")
@click.pass_context
def matinee(ctx: click.Context, profile: str | None) -> None:
    """A film diary that knows your taste. With no command, it opens the app."""
    if ctx.invoked_subcommand is None:
        ctx.exit(launch(profile))


@matinee.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a tab completion script for your shell.

    It completes commands, film titles and names.
    """
    shell_complete(matinee, {}, "matinee", "_MATINEE_COMPLETE", f"{shell}_source")

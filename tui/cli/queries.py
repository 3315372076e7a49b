"""A query on the command line, and pointing at a mistake in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from engine.query.model import Query, QueryError
from engine.text import one_line
from tui.cli.options import Command
from tui.cli.output import say
lazy from engine.query.parsing import PREFIXES, parse_query, quoted
lazy from engine.recommend.asking.interpretation import Interpretation

_CONTEXT_CHARACTERS = 30


class QueryCommand(click.Command):
    """A query may have a term such as -genre:horror, which must not be read as a bundle of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_term(word: str) -> bool:
            return word[:1] == "-" and word[1:2] != "-" and len(word) > 2 and not word[2:].isdecimal()

        options = {name for param in self.get_params(ctx) for name in param.opts}
        for word in args:
            if is_term(word) and f"-{word}" in options:
                raise click.NoSuchOption(word, possibilities=[f"-{word}"], ctx=ctx)
        return super().parse_args(ctx, [f" {word}" if is_term(word) else word for word in args])


def _join_words(words: tuple[str, ...]) -> str:
    """Join the arguments, putting back the quotes that the shell removed from a term like by:"wong kar-wai"."""

    def restored(word: str) -> str:
        field, _, value = word.partition(":")
        is_one_term = len(words) > 1 and field.lstrip("-") in PREFIXES and not {":", '"'} & set(value)
        return f"{field}:{quoted(value)}" if is_one_term and " " in value else word

    return " ".join(restored(word.strip()) for word in words)


def _error_with_caret(error: QueryError, text: str) -> click.ClickException:
    start, end = error.span
    before, term = text[max(start - _CONTEXT_CHARACTERS, 0) : start], text[start:end][:_CONTEXT_CHARACTERS]
    line = "".join(
        each if each.isprintable() else " " for each in text[start - len(before) :][: 3 * _CONTEXT_CHARACTERS]
    )
    return click.ClickException(f"{one_line(str(error))}\n  {line}\n  {' ' * len(before)}{'^' * len(term)}")


def query_argument(name: str = "query", *, required: bool = False) -> Callable[[Command], Command]:
    """A query in one argument or several. The command gets None if there is none, and "" for an empty one."""
    return click.argument(
        name, nargs=-1, required=required, callback=lambda ctx, param, words: _join_words(words) if words else None
    )


def say_reading(query: Query, interpret: Callable[[Query], Interpretation]) -> None:
    """Say how plain words were understood, on standard error so that the list can still be piped."""
    if not query:
        return
    reading = interpret(query)
    if query.words:
        say(f"Read as: {one_line(str(reading)) or 'any film'}", err=True)
    if reading.hint:
        say(one_line(reading.hint), err=True)


@contextmanager
def parsed(text: str) -> Iterator[Query]:
    """Use the query inside the block, because some mistakes only show when it is run."""
    try:
        yield parse_query(text)
    except QueryError as error:
        raise _error_with_caret(error, text) from error

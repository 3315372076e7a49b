"""Asking at the terminal when a file can be read in more than one way."""

import sys
from collections.abc import Callable
from typing import TypeVar

import click

from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.text import one_line
from tui.cli.output import say

Result = TypeVar("Result")


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def with_questions(attempt: Callable[[Answers], Result], answers: Answers, *, as_json: bool) -> Result:
    """Ask each question that `attempt` raises, and try again. A script gets the error, which names the option."""
    while True:
        try:
            return attempt(answers)
        except AmbiguousFileError as question:
            if as_json or not is_terminal():
                raise
            answers = answers.with_answer(question.option, _ask(question))


def _ask(question: AmbiguousFileError) -> str:
    """There is no default, so a stray Enter decides nothing."""
    say(question.cause, *map(one_line, question.detail_lines()))
    for number, (value, description) in enumerate(question.choices.items(), 1):
        preview = f": {question.previews[value]}" if value in question.previews else ""
        say(f"  {number}. {one_line(description + preview)}")
    chosen: int = click.prompt("Type a number, or Ctrl+C to stop", type=click.IntRange(1, len(question.choices)))
    say("")
    return list(question.choices)[chosen - 1]
